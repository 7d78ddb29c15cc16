/* Work-groups run one after another; the threads of a group take turns of random length. */
#include "tools/sim/launch.h"

#include "tools/sim/execute.h"
#include "tools/sim/space.h"

#include <stdatomic.h>

enum { LONGEST_TURN = 256 };

typedef struct {
    Walker walker;
    uint8_t *scratch; /* for one group */
    Thread *threads;  /* for one group */
    uint64_t groups_done;
} Dispatch;

static atomic_uint launches;

/* Threads share out the EU's registers. */
static unsigned eu_threads(const Launch *launch)
{
    return launch->model->eu_threads * USUAL_REGISTERS * REGISTER_BYTES / launch->register_bytes;
}

static uint32_t thread_scratch_bytes(const Launch *launch)
{
    return launch->scratch_bytes[0] + launch->scratch_bytes[1];
}

/* Slots count down from the device's last, so that even a small launch uses large numbers. */
static unsigned hardware_slot(const Launch *launch, const Dispatch *dispatch, unsigned index)
{
    unsigned slots = model_eus(launch->model) * eu_threads(launch);
    unsigned rank = slots - 1 - (dispatch->groups_done * launch->group_threads + index) % slots;
    return rank / eu_threads(launch) * launch->model->eu_threads + rank % eu_threads(launch);
}

/* sr0.0 of a slot: the thread in bits 2:0, the EU in bits 5:4 and 8:7, the subslice from bit 9. */
static uint32_t slot_state(const Model *model, unsigned slot)
{
    unsigned eu = slot / model->eu_threads, within = eu % model->subslice_eus;
    return slot % model->eu_threads | within % 4 << 4 | within / 4 << 7 |
           eu / model->subslice_eus << 9;
}

static void load_payload(const Launch *launch, const Walker *walker, Thread *thread)
{
    uint32_t header[] = {
        [1] = launch->group[0],      [2] = launch->barrier_word,  [3] = launch->sampler_table,
        [4] = launch->binding_table, [5] = thread->dispatch_word, [6] = launch->group[1],
        [7] = launch->group[2],
    };
    if (launch->model->has_scratch_surfaces) {
        header[0] = walker->payload_offset;
        header[2] |= thread->index;
    } else {
        header[3] |= launch->scratch_bytes[0] ? __builtin_ctz(launch->scratch_bytes[0] / 1024) : 0;
    }
    memcpy(mempcpy(thread->registers, header, sizeof header),
           walker->payloads + thread->index * walker->payload_bytes, walker->payload_bytes);
}

/* r0.5: the thread's own scratch space, or the surface that all share; and its slot. */
static uint32_t dispatch_word(const Launch *launch, unsigned slot)
{
    uint32_t own = launch->model->has_scratch_surfaces ? 0 : slot * launch->scratch_bytes[0];
    return (launch->engine->scratch_pointer + own) | slot;
}

/* r0.2: an id, counting down from the last, or the number of threads. */
static uint32_t barrier_word(const Launch *launch, const Dispatch *dispatch)
{
    uint32_t bits = launch->model->barrier_id_bits;
    return bits ? ~dispatch->groups_done << 24 & bits : launch->group_threads << 24;
}

static void start_thread(Pair *pair, const Dispatch *dispatch, unsigned index)
{
    Launch *launch = pair->launch;
    uint32_t scratch_bytes = thread_scratch_bytes(launch);
    unsigned slot = hardware_slot(launch, dispatch, index);
    uint32_t channels = low_bits(launch->stats.simd);
    if (index == launch->group_threads - 1)
        channels &= dispatch->walker.last_mask;

    Thread *thread = &pair->threads.items[pair->threads.count++];
    *thread = (Thread){
        .pair = pair,
        .index = index,
        .dispatch_word = dispatch_word(launch, slot),
        .scratch = dispatch->scratch + (size_t)index * scratch_bytes,
        .active = channels,
        .call_mask = channels,
        .is_on = true,
    };
    fill_with_garbage(launch, thread->registers, AT_ENABLES);
    fill_with_garbage(launch, thread->wide_accumulator, sizeof thread->wide_accumulator);
    fill_with_garbage(launch, thread->scratch, scratch_bytes);
    const uint32_t state[] = {slot_state(launch->model, slot), 0, channels, channels};
    memcpy(thread->registers + AT_STATE, state, sizeof state);
    store_dword(thread->registers + AT_CONTROL, dispatch->walker.control);
    load_payload(launch, &dispatch->walker, thread);
}

static void start_group(Launch *launch, const Dispatch *dispatch)
{
    launch->barrier_word = barrier_word(launch, dispatch);
    launch->barrier_arrivals = 0;
    launch->barrier_opens_at = 0;
    fill_with_garbage(launch, launch->local_memory, launch->local_bytes);
    for (unsigned index = 0; index < launch->group_threads; index++) {
        Pair *pair = &launch->pairs.items[index / launch->model->fused_threads];
        if (index % launch->model->fused_threads == 0)
            *pair = (Pair){.launch = launch,
                           .ip = dispatch->walker.entry,
                           .threads = {dispatch->threads + index, 0}};
        start_thread(pair, dispatch, index);
    }
}

static void run_group(Launch *launch)
{
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        unsigned first = launch_random(launch) % launch->pairs.count;
        for (unsigned i = 0; i < launch->pairs.count; i++)
            has_moved |= pair_run(&launch->pairs.items[(first + i) % launch->pairs.count],
                                  1 + launch_random(launch) % LONGEST_TURN);
    }
    FOR_EACH (pair, launch->pairs) {
        if (!pair->has_ended)
            fault(pair, "barrier deadlock: only %u of the group's %u threads have arrived",
                  launch->barrier_arrivals, launch->group_threads);
        launch->usage.lifetime += pair->scoreboard.cycle;
    }
    launch->stats.threads += launch->group_threads;
}

static bool next_group(Launch *launch, const Dispatch *dispatch)
{
    for (size_t axis = 0; axis < COUNT_OF(launch->group); axis++) {
        if (++launch->group[axis] < dispatch->walker.group_end[axis])
            return true;
        launch->group[axis] = 0;
    }
    return false;
}

/* The EU cycles that the launch takes from a device that is full of such groups: the busiest
 * resource sets the pace. docs/simulator.md explains the model. */
static uint64_t launch_cycles(const Launch *launch)
{
    const Model *model = launch->model;
    const Usage *usage = &launch->usage;
    unsigned pair_slots = model->subslice_eus * eu_threads(launch) / model->fused_threads;
    unsigned groups = pair_slots / launch->pairs.count;
    if (launch->local_bytes)
        groups = MIN(groups, model->subslice_local_bytes / launch->local_bytes);
    uint64_t waiting =
        usage->lifetime * model->subslice_eus / (MAX(groups, 1) * launch->pairs.count);
    uint64_t issuing = MAX(usage->issue[PIPE_INTEGER], usage->issue[PIPE_FLOAT]);
    uint64_t computing = MAX(issuing, MAX(usage->math, usage->matrix)) * model->fused_threads;
    uint64_t transferring = usage->lines * model->subslice_eus;
    return MAX(waiting, MAX(computing, transferring));
}

void launch_walker(Engine *engine, Walker read_walker(Launch *, const uint32_t *),
                   const uint32_t *command)
{
    Launch launch = {
        .engine = engine,
        .model = engine->settings->model,
        .number = ++launches,
        .register_bytes =
            (engine->has_large_registers ? GENERAL_REGISTERS : USUAL_REGISTERS) * REGISTER_BYTES,
        .random = 0x2545f491,
    };
    Dispatch dispatch = {.walker = read_walker(&launch, command)};
    measure_scratch(&launch);
    dispatch.scratch = allocate(launch.group_threads, thread_scratch_bytes(&launch));
    dispatch.threads = NEW_ARRAY(Thread, launch.group_threads);
    launch.pairs.count = (launch.group_threads - 1) / launch.model->fused_threads + 1;
    launch.pairs.items = NEW_ARRAY(Pair, launch.pairs.count);
    launch.local_memory = NEW_ARRAY(uint8_t, launch.local_bytes);
    memcpy(launch.group, dispatch.walker.first_group, sizeof launch.group);

    const uint32_t *end = dispatch.walker.group_end;
    bool has_groups = end[0] && end[1] && end[2];
    for (; has_groups; has_groups = next_group(&launch, &dispatch), dispatch.groups_done++) {
        start_group(&launch, &dispatch);
        run_group(&launch);
    }
    launch.stats.code = launch.kernel->hash;
    launch.stats.cycles = launch_cycles(&launch);
    stats_add(&launch.stats);
    engine->clock += launch.stats.cycles / model_eus(launch.model);

    free(launch.pairs.items);
    free(dispatch.threads);
    free(launch.local_memory);
    free(dispatch.walker.payloads);
    free(dispatch.scratch);
}
