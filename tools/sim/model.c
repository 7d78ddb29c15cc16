#include "tools/sim/model.h"

#include "lib/memory.h"
#include "tools/sim/instruction.h"

#include <string.h>

#define GEN9                                                                                       \
    .iga_platform = 9 << 16, .submit_register = 0x230, .submit_writes = 4,                         \
    .descriptor_register = 0x230, .subslice_local_bytes = 64 * 1024, .fused_threads = 1,           \
    .float_accumulators = 2, .integer_accumulators = 1, .scoreboard = SCOREBOARD_HARDWARE,         \
    .barrier_id_bits = 0x8f000000, .final_port = PORT_SPAWNER, .has_64_bit_types = true,           \
    .has_dword_multiply = true, .has_later_byte_sources = true, .has_binary_math = true,           \
    .has_math_macros = true, .has_writable_notification = true, .has_r127_erratum = true,          \
    .goto_leaves_on_false = true, .jumps_from_next = true,                                         \
    .latency = {.alu = 14, .accumulator = 14, .flag = 14, .math = 22, .branch = 14,                \
                .local_memory = 400, .global_memory = 400, .sampler = 300, .gateway = 200,         \
                .math_issue = 4}

#define XE                                                                                         \
    .submit_register = 0x550, .submit_writes = 1, .descriptor_register = 0x510,                    \
    .subslice_eus = 16, .fused_threads = 2, .pipeline_depth = 10, .has_low_mach = true,            \
    .has_integer_ternaries = true

#define XE_LATENCIES                                                                               \
    .alu = 10, .accumulator = 6, .flag = 16, .math = 17, .branch = 23, .local_memory = 28,         \
    .sampler = 214, .gateway = 30, .math_issue = 4

static const Model gen9 = {GEN9, .subslice_eus = 8, .eu_threads = 7};

static const Model gen9_lp = {GEN9, .subslice_eus = 6, .eu_threads = 6, .has_rigid_64_bits = true};

static const Model xe_lp = {
    XE,
    .iga_platform = 1 << 24,
    .eu_threads = 7,
    .subslice_local_bytes = 64 * 1024,
    .float_accumulators = 2,
    .integer_accumulators = 1,
    .scoreboard = SCOREBOARD_ONE_PIPE,
    .barrier_id_bits = 0x7f000000,
    .final_port = PORT_SPAWNER,
    .has_binary_math = true,
    .has_fusion_erratum = true,
    .latency = {XE_LATENCIES, .global_memory = 146},
};

static const Model xe_hpg = {
    XE,
    .iga_platform = 1 << 24 | 2,
    .eu_threads = 8,
    .subslice_local_bytes = 128 * 1024,
    .float_accumulators = 4,
    .integer_accumulators = 4,
    .scoreboard = SCOREBOARD_PER_PIPE,
    .final_port = PORT_GATEWAY,
    .has_matrix_unit = true,
    .has_lsc = true,
    .has_tile_4 = true,
    .has_scratch_surfaces = true,
    .has_rigid_floats = true,
    .latency = {XE_LATENCIES, .global_memory = 200},
};

/* Names are ocloc's, and the first is the default. The runtime sizes private memory by a product's
 * threads, so none may have more subslices here than there. To the runtime, plain "dg2" is a
 * stepping that was never sold. */
static const struct {
    const char *name;
    const Model *generation;
    unsigned subslices;
    const char *runtime_name; /* if it differs */
    const char *topology;
    bool lacks_thread_count;
} products[] = {
    {"tgllp", &xe_lp, .subslices = 6},
    {"tgl", &xe_lp, .subslices = 6, .runtime_name = "tgllp"},
    {"rkl", &xe_lp, .subslices = 2},
    {"adl-s", &xe_lp, .subslices = 2},
    {"adl-p", &xe_lp, .subslices = 6, .topology = "1x6x16", .lacks_thread_count = true},
    {"adl-n", &xe_lp, .subslices = 2, .topology = "1x2x16"},
    {"dg1", &xe_lp, .subslices = 6},
    {"skl", &gen9, .subslices = 3},
    {"kbl", &gen9, .subslices = 3},
    {"aml", &gen9, .subslices = 3},
    {"cfl", &gen9, .subslices = 3},
    {"whl", &gen9, .subslices = 3},
    {"cml", &gen9, .subslices = 3},
    {"apl", &gen9_lp, .subslices = 3},
    {"bxt", &gen9_lp, .subslices = 3},
    {"glk", &gen9_lp, .subslices = 3},
    {"dg2", &xe_hpg, .subslices = 8, .runtime_name = "acm-g10", .topology = "2x4x16"},
    {"acm-g10", &xe_hpg, .subslices = 8, .topology = "2x4x16"},
    {"dg2-g10", &xe_hpg, .subslices = 8, .topology = "2x4x16"},
    {"ats-m150", &xe_hpg, .subslices = 8, .topology = "2x4x16"},
    {"acm-g11", &xe_hpg, .subslices = 8, .topology = "2x4x16"},
    {"dg2-g11", &xe_hpg, .subslices = 8, .topology = "2x4x16"},
    {"ats-m75", &xe_hpg, .subslices = 8, .topology = "2x4x16"},
    {"acm-g12", &xe_hpg, .subslices = 8, .topology = "2x4x16"},
    {"dg2-g12", &xe_hpg, .subslices = 8, .topology = "2x4x16"},
};

static _Noreturn void refuse_name(const char *name)
{
    Bytes known = {0};
    for (size_t i = 0; i < COUNT_OF(products); i++) {
        PUSH(known, ' ');
        bytes_append(&known, products[i].name, strlen(products[i].name));
    }
    fail_usage("unknown device '%s'; the devices are:%.*s", name, (int)known.count, known.items);
}

Model model_choose(const char *name)
{
    if (!name)
        name = getenv("GENPIPE_DEVICE");
    for (size_t i = 0; i < COUNT_OF(products); i++) {
        if (name && *name && strcmp(name, products[i].name) != 0)
            continue;
        Model model = *products[i].generation;
        model.name = products[i].name;
        model.runtime_name = products[i].runtime_name ? products[i].runtime_name : model.name;
        model.topology = products[i].topology;
        model.lacks_thread_count = products[i].lacks_thread_count;
        model.subslices = products[i].subslices;
        return model;
    }
    refuse_name(name);
}
