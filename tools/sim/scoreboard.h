/* The scoreboard: which instructions may still be running, and until when. Results appear
 * at once in the simulator, so a missing wait is found by bookkeeping, whatever the data are. */
#pragma once

#include "tools/sim/instruction.h"
#include "tools/sim/model.h"

struct Pair;

enum { IN_ORDER_HISTORY = 16 };

typedef struct {
    Footprint footprint;
    const Instruction *instruction;
    uint64_t done_at; /* a cycle */
} InOrder;

/* Byte i of a result belongs to lane i / pitch % lanes. With a pitch of 0, it belongs to all. */
typedef struct {
    uint8_t pitch, lanes;
} Layout;

typedef struct {
    Footprint footprint;
    const Instruction *instruction;
    Layout layout;
    uint32_t channels[MAX_FUSED]; /* those that were active in each thread */
    uint32_t queue;
    uint64_t issued_at, read_at, done_at;
} Token;

typedef struct {
    uint64_t issued, retired; /* counts of instructions */
    InOrder history[IN_ORDER_HISTORY];
    /* For each register, the value of `issued` after the last in-order write to it. */
    uint64_t last_write[GENERAL_REGISTERS];
} Pipe;

/* All zeroes is the scoreboard of a thread that starts. */
typedef struct {
    Pipe pipes[PIPES];
    bool follows_special;

    uint32_t reading, running; /* sets of tokens */
    Token tokens[TOKENS];

    /* For a hardware scoreboard: the cycles at which each register is free. */
    uint64_t written_at[USUAL_REGISTERS], read_at[USUAL_REGISTERS];

    uint64_t cycle;
    uint64_t flag_ready_at[4], accumulator_ready_at;
} Scoreboard;

/* What an out-of-order instruction costs, in cycles, and which queue it joins. */
typedef struct {
    unsigned read_cycles, latency;
    unsigned unit;
    Layout layout;
} Work;

/* Does the waits that the running instruction asks for, and faults if it needs one more. */
void scoreboard_admit(struct Pair *pair, const Footprint *footprint);

/* One of these follows, when it has run. */
void scoreboard_add_in_order(struct Pair *pair, const Footprint *footprint);
void scoreboard_add_token(struct Pair *pair, const Footprint *footprint, Work work);

void scoreboard_take_branch(struct Pair *pair);
