/* What the simulator knows of each device. The compiler's tables are not consulted. */
#pragma once

#include "lib/device.h"

enum { MAX_FUSED = 2 };

/* In cycles. docs/simulator.md names the source of each. */
typedef struct {
    unsigned alu, accumulator, flag, math, branch;
    unsigned local_memory, global_memory, gateway;
    unsigned math_issue; /* for eight channels */
} Latencies;

typedef struct {
    const char *name;
    uint32_t iga_platform;
    uint32_t submit_register; /* the engine register whose write starts a context */
    uint32_t descriptor_register;

    unsigned subslices;
    unsigned subslice_eus;
    unsigned eu_threads;
    unsigned subslice_local_bytes;
    unsigned fused_threads; /* threads that share an instruction pointer */

    /* An in-order instruction has finished once this many more have been issued. */
    unsigned pipeline_depth;
    bool has_64_bit_types;
    bool has_dword_multiply;
    bool has_later_byte_sources;
    Latencies latency;
} Model;

const Model *model_for(const Device *device);

static inline unsigned model_eus(const Model *model)
{
    return model->subslices * model->subslice_eus;
}
