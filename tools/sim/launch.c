/* Work-groups run one after another; the threads of a group take turns of random length. */
#include "tools/sim/launch.h"

#include "tools/sim/alu.h"
#include "tools/sim/execute.h"

#include <stdatomic.h>

enum { DESCRIPTOR_BYTES = 32, BARRIER_IDS = 64, LONGEST_TURN = 256 };

/* What the walker and its interface descriptor say about each thread's start. */
typedef struct {
    uint32_t first_group[3], group_end[3];
    uint32_t last_mask; /* the channels of a group's last thread */
    uint32_t control;
    uint32_t shared_bytes, thread_bytes; /* of the payload */
    uint8_t *payload;                    /* the shared part, then each thread's */
    uint8_t *scratch;                    /* for one group */
    Thread *threads;                     /* for one group */
    uint64_t groups_done;
} Dispatch;

static atomic_uint launches;

static void read_descriptor(Launch *launch, Dispatch *dispatch, unsigned index)
{
    Engine *engine = launch->engine;
    uint32_t words[DESCRIPTOR_BYTES / 4];
    engine_read(engine, engine->bases.dynamic + engine->descriptors + index * sizeof words, words,
                sizeof words, "the interface descriptor");
    uint64_t start = engine->bases.instruction + (words[0] & ~low_bits(6));
    launch->kernel = kernel_load(&engine->kernels, launch->model, &engine->pages, start);
    launch->binding_table = field(words[4], 15, 5) << 5;
    launch->has_barrier = field(words[6], 21, 21);
    unsigned local_size = field(words[6], 20, 16);
    launch->local_bytes = local_size ? 512 << local_size : 0;
    /* Denormals are flushed until the kernel says otherwise. */
    dispatch->control = field(words[2], 16, 16) * CONTROL_ALTERNATIVE | field(words[6], 23, 22)
                                                                            << 4;
    dispatch->thread_bytes = field(words[5], 31, 16) * REGISTER_BYTES;
    dispatch->shared_bytes = field(words[7], 7, 0) * REGISTER_BYTES;
}

static Dispatch read_walker(Launch *launch, const uint32_t *words)
{
    Engine *engine = launch->engine;
    Dispatch dispatch = {
        .first_group = {words[5], words[8], words[11]},
        .group_end = {words[7], words[10], words[12]},
        .last_mask = words[13],
    };
    launch->stats.simd = 8 << field(words[4], 31, 30);
    launch->group_threads = field(words[4], 5, 0) + 1;
    read_descriptor(launch, &dispatch, field(words[1], 5, 0));
    if (REGISTER_BYTES + dispatch.thread_bytes + dispatch.shared_bytes > GENERAL_END)
        engine_fail("launch %u: the payload does not fit in the registers", launch->number);

    size_t size = dispatch.shared_bytes + launch->group_threads * dispatch.thread_bytes;
    dispatch.payload = NEW_ARRAY(uint8_t, size);
    engine_read(engine, engine->bases.indirect + (words[3] & ~low_bits(6)), dispatch.payload, size,
                "the payload");
    dispatch.scratch = allocate(launch->group_threads, engine->scratch_bytes);
    dispatch.threads = NEW_ARRAY(Thread, launch->group_threads);
    return dispatch;
}

/* Slots count down from the device's last, so that even a small launch uses large numbers. */
static unsigned hardware_slot(const Launch *launch, const Dispatch *dispatch, unsigned index)
{
    unsigned slots = model_eus(launch->model) * launch->model->eu_threads;
    return slots - 1 - (dispatch->groups_done * launch->group_threads + index) % slots;
}

/* sr0.0 of a slot: the thread in bits 2:0, the EU in bits 5:4 and 8:7, the subslice from bit 9. */
static uint32_t slot_state(const Model *model, unsigned slot)
{
    unsigned eu = slot / model->eu_threads, within = eu % model->subslice_eus;
    return slot % model->eu_threads | within % 4 << 4 | within / 4 << 7 |
           eu / model->subslice_eus << 9;
}

static void load_payload(const Launch *launch, const Dispatch *dispatch, Thread *thread)
{
    const Engine *engine = launch->engine;
    const uint32_t header[] = {
        [1] = launch->group[0],
        [2] = launch->barrier_id << 24,
        [3] = engine->scratch_bytes ? __builtin_ctz(engine->scratch_bytes / 1024) : 0,
        [4] = launch->binding_table,
        [5] = thread->dispatch_word,
        [6] = launch->group[1],
        [7] = launch->group[2],
    };
    uint8_t *own = mempcpy(thread->registers, header, sizeof header);
    const uint8_t *payloads = dispatch->payload + dispatch->shared_bytes;
    uint8_t *shared =
        mempcpy(own, payloads + thread->index * dispatch->thread_bytes, dispatch->thread_bytes);
    memcpy(shared, dispatch->payload, dispatch->shared_bytes);
}

static void start_thread(Pair *pair, const Dispatch *dispatch, unsigned index)
{
    Launch *launch = pair->launch;
    uint32_t scratch_bytes = launch->engine->scratch_bytes;
    unsigned slot = hardware_slot(launch, dispatch, index);
    uint32_t channels = low_bits(launch->stats.simd);
    if (index == launch->group_threads - 1)
        channels &= dispatch->last_mask;

    Thread *thread = &pair->threads.items[pair->threads.count++];
    *thread = (Thread){
        .pair = pair,
        .index = index,
        .dispatch_word = (launch->engine->scratch_offset + slot * scratch_bytes) | slot,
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
    store_dword(thread->registers + AT_CONTROL, dispatch->control);
    load_payload(launch, dispatch, thread);
}

static void start_group(Launch *launch, const Dispatch *dispatch)
{
    launch->barrier_id = BARRIER_IDS - 1 - dispatch->groups_done % BARRIER_IDS;
    launch->barrier_arrivals = 0;
    launch->barrier_opens_at = 0;
    fill_with_garbage(launch, launch->local_memory, launch->local_bytes);
    for (unsigned index = 0; index < launch->group_threads; index++) {
        Pair *pair = &launch->pairs.items[index / launch->model->fused_threads];
        if (index % launch->model->fused_threads == 0)
            *pair = (Pair){.launch = launch, .threads = {dispatch->threads + index, 0}};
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
        if (++launch->group[axis] < dispatch->group_end[axis])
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
    unsigned pair_slots = model->subslice_eus * model->eu_threads / model->fused_threads;
    unsigned groups = pair_slots / launch->pairs.count;
    if (launch->local_bytes)
        groups = MIN(groups, model->subslice_local_bytes / launch->local_bytes);
    uint64_t waiting =
        usage->lifetime * model->subslice_eus / (MAX(groups, 1) * launch->pairs.count);
    uint64_t computing = MAX(usage->issue, usage->math) * model->fused_threads;
    uint64_t transferring = usage->lines * model->subslice_eus;
    return MAX(waiting, MAX(computing, transferring));
}

void launch_walker(Engine *engine, const uint32_t *command)
{
    Launch launch = {
        .engine = engine,
        .model = engine->settings->model,
        .number = ++launches,
        .random = 0x2545f491,
    };
    Dispatch dispatch = read_walker(&launch, command);
    launch.pairs.count = (launch.group_threads - 1) / launch.model->fused_threads + 1;
    launch.pairs.items = NEW_ARRAY(Pair, launch.pairs.count);
    launch.local_memory = NEW_ARRAY(uint8_t, launch.local_bytes);
    memcpy(launch.group, dispatch.first_group, sizeof launch.group);

    bool has_groups = dispatch.group_end[0] && dispatch.group_end[1] && dispatch.group_end[2];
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
    free(dispatch.payload);
    free(dispatch.scratch);
}
