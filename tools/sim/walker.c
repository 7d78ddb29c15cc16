/* Field positions are those of the runtime's hw_cmds_generated_*.inl. */
#include "tools/sim/walker.h"

#include "tools/sim/alu.h"

enum { DESCRIPTOR_DWORDS = 8, COMPUTE_DESCRIPTOR = 18, COMPUTE_INLINE_DATA = 31 };

/* Both kinds of interface descriptor have these fields; only the dword `group` moves. */
static void read_descriptor(Launch *launch, Walker *walker, const uint32_t *words, uint32_t group)
{
    Engine *engine = launch->engine;
    uint64_t start = engine->bases.instruction + (words[0] & ~low_bits(6));
    launch->kernel =
        kernel_load(&engine->kernels, launch->model, &engine->pages, start, &walker->entry);
    launch->sampler_table = words[3] & ~low_bits(5);
    unsigned local_size = field(group, 20, 16);
    launch->local_bytes = local_size ? 512 << local_size : 0;
    /* Denormals are flushed until the kernel says otherwise. */
    uint32_t rounding = field(group, 23, 22) << 4;
    walker->control = field(words[2], 16, 16) * CONTROL_ALTERNATIVE | rounding;
}

static void allocate_payloads(const Launch *launch, Walker *walker, uint32_t bytes)
{
    if (!launch->group_threads)
        engine_fail("launch %u: its groups have no threads", launch->number);
    if (REGISTER_BYTES + bytes > launch->register_bytes)
        engine_fail("launch %u: the payload does not fit in the registers", launch->number);
    walker->payload_bytes = bytes;
    walker->payloads = allocate(launch->group_threads, bytes);
}

/* In memory the shared part comes first; in the registers, the thread's own. */
static void read_payloads(const Launch *launch, Walker *walker, uint64_t address,
                          uint32_t shared_bytes, uint32_t own_bytes)
{
    allocate_payloads(launch, walker, own_bytes + shared_bytes);
    for (unsigned thread = 0; thread < launch->group_threads; thread++) {
        uint8_t *payload = walker->payloads + thread * walker->payload_bytes;
        engine_read(launch->engine, address + shared_bytes + thread * own_bytes, payload, own_bytes,
                    "the payload");
        engine_read(launch->engine, address, payload + own_bytes, shared_bytes, "the payload");
    }
}

Walker read_gpgpu_walker(Launch *launch, const uint32_t *words)
{
    Engine *engine = launch->engine;
    Walker walker = {
        .first_group = {words[5], words[8], words[11]},
        .group_end = {words[7], words[10], words[12]},
        .last_mask = words[13],
    };
    launch->stats.simd = 8 << field(words[4], 31, 30);
    launch->group_threads = field(words[4], 5, 0) + 1;

    uint32_t descriptor[DESCRIPTOR_DWORDS];
    uint64_t descriptors = engine->bases.dynamic + engine->descriptors;
    engine_read(engine, descriptors + field(words[1], 5, 0) * sizeof descriptor, descriptor,
                sizeof descriptor, "the interface descriptor");
    read_descriptor(launch, &walker, descriptor, descriptor[6]);
    launch->binding_table = field(descriptor[4], 15, 5) << 5;
    launch->has_barrier = field(descriptor[6], 21, 21);
    read_payloads(launch, &walker, engine->bases.indirect + (words[3] & ~low_bits(6)),
                  field(descriptor[7], 7, 0) * REGISTER_BYTES,
                  field(descriptor[5], 31, 16) * REGISTER_BYTES);
    return walker;
}

/* Each axis takes a word for each lane, in whole registers. */
static unsigned axis_bytes(const Launch *launch)
{
    return round_up(2 * launch->stats.simd, REGISTER_BYTES);
}

static void generate_local_ids(const Launch *launch, Walker *walker, const uint32_t *words)
{
    /* The axes, from the fastest to the slowest. */
    static const uint8_t orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                        {2, 0, 1}, {1, 2, 0}, {2, 1, 0}};
    unsigned order = field(words[4], 24, 22), simd = launch->stats.simd;
    if (order >= COUNT_OF(orders) || field(words[4], 21, 19) || field(words[4], 28, 26) != 7)
        engine_fail("launch %u: this layout of local ids is not simulated", launch->number);
    for (unsigned item = 0; item < launch->group_threads * simd; item++) {
        uint8_t *lane = walker->payloads + item / simd * walker->payload_bytes + item % simd * 2;
        for (unsigned i = 0, rest = item; i < 3; i++) {
            unsigned axis = orders[order][i], size = field(words[6] >> 10 * axis, 9, 0) + 1;
            uint16_t id = rest % size;
            memcpy(lane + axis * axis_bytes(launch), &id, sizeof id);
            rest /= size;
        }
    }
}

Walker read_compute_walker(Launch *launch, const uint32_t *words)
{
    const uint32_t *descriptor = words + COMPUTE_DESCRIPTOR;
    Walker walker = {
        .first_group = {words[10], words[11], words[12]},
        .group_end = {words[7], words[8], words[9]},
        .last_mask = words[5],
        .payload_offset = words[3] & ~low_bits(6),
    };
    launch->stats.simd = 8 << field(words[4], 31, 30);
    launch->group_threads = field(descriptor[5], 9, 0);
    read_descriptor(launch, &walker, descriptor, descriptor[5]);
    launch->binding_table = field(descriptor[4], 20, 5) << 5;
    launch->has_barrier = field(descriptor[5], 30, 28);

    unsigned id_bytes = field(words[4], 29, 29) * 3 * axis_bytes(launch);
    unsigned inline_bytes = field(words[4], 25, 25) * REGISTER_BYTES;
    allocate_payloads(launch, &walker, id_bytes + inline_bytes);
    if (id_bytes)
        generate_local_ids(launch, &walker, words);
    for (unsigned thread = 0; thread < launch->group_threads; thread++)
        memcpy(walker.payloads + thread * walker.payload_bytes + id_bytes,
               words + COMPUTE_INLINE_DATA, inline_bytes);
    return walker;
}
