/* The devices we compile for. Passes test features, never names. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum { ENCODING_GEN9, ENCODING_XE, ENCODING_XE_HP } Encoding;
typedef enum {
    SCOREBOARD_IN_HARDWARE,
    SCOREBOARD_OF_ONE_PIPE,
    SCOREBOARD_OF_TWO_PIPES
} ScoreboardKind;

/* The workarounds that not every device needs. docs/workarounds.md describes them. */
enum {
    WA_READ_FLAGS_AT_END = 1 << 0,
    WA_RESET_NOTIFICATION = 1 << 1,
    WA_READ_SUPPRESSION = 1 << 2,
    WA_FENCE_WRITES_AT_END = 1 << 3,
    WA_FENCE_ATOMICS_AT_END = 1 << 4,
    WA_FENCE_LOCAL_AT_END = 1 << 5,
    WA_UNIFORM_HIGH_ADDRESS = 1 << 6,
    WA_CLEAR_ACCUMULATOR = 1 << 7,
    WA_NOP_AFTER_END = 1 << 8,
    WA_SHARED_SOURCE_REGISTER = 1 << 9,
    WA_SAMPLER_HEADER = 1 << 10,
    WA_SAMPLE_WITH_LEVEL = 1 << 11,
    WA_SWITCH_AT_CALL = 1 << 12,
};

/* In cycles, as IGC's scheduler has them. */
typedef struct {
    uint16_t alu, flag, math, local, global, sampler;
} Latencies;

typedef struct {
    const char *name;        /* as ocloc spells it */
    const char *aliases;     /* Intel's other names for products that load the same binary */
    uint32_t product_family; /* Intel's PRODUCT_FAMILY, which the loader checks */
    const char *extensions;  /* the OpenCL extensions and features we offer */

    Encoding encoding;
    ScoreboardKind scoreboard;
    Latencies latencies;
    uint32_t workarounds;
    uint32_t local_bytes;      /* of one work-group */
    uint32_t scratch_bytes;    /* the most that one thread can have */
    uint32_t thread_id_bits;   /* of r0.5; 0 where the state register tells it instead */
    uint32_t barrier_id_bits;  /* of r0.2; 0 where a barrier message counts threads instead */
    uint32_t media_id_bits[2]; /* x and y, of r0.1; 0 without a media walker */

    bool has_fp64; /* and 64-bit integers */
    bool has_rotate, has_integer_mad, has_dword_multiply, has_integer_division, has_add3_and_bfn;
    bool has_lrp, has_pow, has_dp4a, has_dpas, has_local_blocks;
    bool has_half_mad;      /* on halves that lie a dword apart */
    bool has_fused_threads; /* two threads may share one instruction pointer */
    bool has_lsc;           /* load/store cache messages, and scratch space as a surface */
    bool has_local_fence;   /* apart from the global one */
    bool has_large_grf;     /* 256 registers, for half as many threads */
    bool loads_own_payload;
    bool ends_at_gateway;      /* rather than at the thread spawner */
    bool goto_leaves_on_false; /* if it leads forward */
    /* With a float result, or a 64-bit operand, a source must lie as the result does. */
    bool has_rigid_floats, has_rigid_64_bits;
} Device;

/* The device called `name`, or NULL. */
const Device *device_find(const char *name);

/* The device called `name`; for NULL, that of GENPIPE_DEVICE, or else the default. An unknown name
 * is a usage error. */
const Device *device_choose(const char *name);

/* One line for each: its name, then its aliases. */
void device_list(FILE *file);

/* Whether a list of words with spaces between them holds this one. */
bool has_word(const char *list, const char *word);
