/* The state of a running launch: hardware threads, the EU pairs that run them, and their group. */
#pragma once

#include "tools/sim/bits.h"
#include "tools/sim/engine.h"
#include "tools/sim/scoreboard.h"
#include "tools/sim/stats.h"

enum { BINDING_TABLE_SIZE = 240, SCRATCH_SLOTS = 2, SURFACE_DWORDS = 10 };

typedef struct {
    bool is_known;
    uint32_t words[SURFACE_DWORDS];
} SurfaceState;

/* The cycles for which a launch keeps each resource busy. */
typedef struct {
    uint64_t issue[PIPES], math, matrix, lines, lifetime;
} Usage;

typedef struct {
    Engine *engine;
    const Model *model;
    Kernel *kernel;
    unsigned number;
    uint32_t binding_table, sampler_table;
    SurfaceState surfaces[BINDING_TABLE_SIZE];
    uint32_t local_bytes;
    uint32_t register_bytes, scratch_bytes[SCRATCH_SLOTS]; /* of each thread */
    bool has_barrier;
    unsigned group_threads;
    uint32_t random;
    Stats stats;
    Usage usage;

    /* The work-group that is running. */
    struct {
        struct Pair *items;
        unsigned count;
    } pairs;
    uint32_t group[3];
    uint32_t barrier_word; /* r0.2 */
    unsigned barrier_arrivals;
    uint64_t barrier_opens_at; /* a cycle */
    uint8_t *local_memory;
} Launch;

/* A result of a math macro, and what the register that it extends got of it. */
typedef struct {
    long double value;
    int64_t bits;
} Extended;

typedef struct {
    uint8_t registers[REGISTERS_END];
    /* An integer in an accumulator is wider than its type; by the element's offset in words. */
    int64_t wide_accumulator[ACCUMULATORS * REGISTER_BYTES / 2];
    Extended extended[MACRO_EXTENSIONS][MACRO_LANES];
    struct Pair *pair;
    unsigned index;         /* in the group */
    uint32_t dispatch_word; /* r0.5 as it was at the start */
    uint8_t *scratch;

    /* Each dispatched channel is either active or waits for the thread to reach its resume_at. */
    uint32_t active, waiting;
    uint32_t resume_at[MAX_LANES];
    uint32_t bystanders; /* or it is beyond a narrow branch that all others took; see branch.c */
    uint32_t call_mask;  /* the channels that are in the current subroutine */
    unsigned call_depth;
    bool is_on; /* its NoMask instructions run; see branch.c */
    bool at_barrier;
} Thread;

/* Fused EUs run two threads in lock step, with one instruction pointer. */
typedef struct Pair {
    Launch *launch;
    uint32_t ip;
    const Instruction *instruction; /* the one that is running */
    uint64_t executed;
    unsigned call_depth;
    bool has_ended;
    Scoreboard scoreboard;
    struct {
        Thread *items;
        unsigned count;
    } threads;
} Pair;

/* Reports the launch, the instruction at the pair's ip and the broken rule, and exits. */
_Noreturn void fault(const Pair *pair, const char *format, ...) PRINTF_LIKE(2);

/* The channels that the instruction's predicate passes; bit 0 is the thread's first channel. */
uint32_t predicated_channels(const Thread *thread, const Instruction *instruction);

/* In these two masks, bit 0 is the instruction's first channel. */
static inline uint32_t predicated_lanes(const Thread *thread, const Instruction *instruction)
{
    if (!instruction->predicate && !instruction->excluded_channels)
        return UINT32_MAX;
    return predicated_channels(thread, instruction) >> instruction->first_lane;
}

static inline uint32_t enabled_lanes(const Thread *thread, const Instruction *instruction)
{
    uint32_t lanes = instruction->no_mask ? UINT32_MAX : thread->active >> instruction->first_lane;
    if (instruction->opcode != OP_SEL) /* whose predicate picks a source instead */
        lanes &= predicated_lanes(thread, instruction);
    return thread->is_on ? lanes & low_bits(instruction->lanes) : 0;
}

/* The next of a fixed sequence of numbers that look random. */
uint32_t launch_random(Launch *launch);

void fill_with_garbage(Launch *launch, void *memory, size_t size);
