/* What the simulator knows of each device. The compiler's tables are not consulted. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_FUSED = 2 };

/* In cycles. docs/simulator.md names the source of each. */
typedef struct {
    unsigned alu, accumulator, flag, math, branch;
    unsigned local_memory, global_memory, sampler, gateway;
    unsigned math_issue; /* for eight channels */
} Latencies;

typedef enum {
    SCOREBOARD_HARDWARE,
    SCOREBOARD_ONE_PIPE,
    SCOREBOARD_PER_PIPE,
} ScoreboardKind;

typedef struct {
    const char *name;
    const char *runtime_name; /* its ProductFamilyOverride */
    const char *topology;     /* its HardwareInfoOverride, if the runtime has no default */
    bool lacks_thread_count;  /* in the runtime's table, so that it would allow no group */
    uint32_t iga_platform;
    uint32_t submit_register; /* the engine register that starts a context... */
    unsigned submit_writes;   /* ...at every so many writes */
    uint32_t descriptor_register;

    unsigned subslices;
    unsigned subslice_eus;
    unsigned eu_threads; /* of 128 registers each */
    unsigned subslice_local_bytes;
    unsigned fused_threads; /* threads that share an instruction pointer */
    unsigned float_accumulators, integer_accumulators;

    ScoreboardKind scoreboard;
    /* An in-order instruction has finished once its pipe has taken this many more. */
    unsigned pipeline_depth;

    /* The bits of r0.2 that a barrier message repeats. With none, it counts threads instead. */
    uint32_t barrier_id_bits;
    unsigned final_port; /* takes the end-of-thread message */

    bool has_64_bit_types;
    bool has_dword_multiply;
    bool has_low_mach; /* without AccWrEn, mach gives the low dword */
    bool has_later_byte_sources;
    bool has_integer_ternaries; /* mad and csel */
    bool has_binary_math;       /* pow, fdiv and integer division */
    bool has_math_macros;
    bool has_matrix_unit;
    bool has_lsc;
    bool has_tile_4; /* and tile 64, in place of tile Y */
    bool has_scratch_surfaces;
    bool has_writable_notification;
    bool has_r127_erratum;
    bool has_fusion_erratum;   /* see branch.c */
    bool goto_leaves_on_false; /* a forward goto takes the channels that fail its predicate */
    bool jumps_from_next;      /* a jmpi's register counts from the instruction after it */
    bool has_rigid_floats;     /* the float pipe cannot move an element within its register */
    bool has_rigid_64_bits;    /* nor can 64-bit operations and products of dwords */
    Latencies latency;
} Model;

/* The device called `name`; for NULL, that of GENPIPE_DEVICE, or else the default. An unknown name
 * is a usage error. */
Model model_choose(const char *name);

static inline unsigned model_eus(const Model *model)
{
    return model->subslices * model->subslice_eus;
}
