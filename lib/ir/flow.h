/* A function's control flow: layout order, dominators and loops. */
#pragma once

#include "lib/ir/ir.h"

enum { NO_BLOCK = -1 };

/* Blocks are named by their position in the layout. There every edge goes forward, except from a
 * loop's last block to its first, the header; a loop is named by its header. */
typedef struct {
    BasicBlock block;
    int successors[2];
    int successor_count; /* 0 where the kernel ends; the two successors differ */
    LIST(int) predecessors;
    int dominator;
    int loop;       /* the innermost one that holds this block, or NO_BLOCK */
    int outer_loop; /* of a header: the loop around its own */
    int latch;      /* of a header: its loop's last block */
} FlowBlock;

typedef struct {
    FlowBlock *blocks; /* the reachable ones */
    int count;
    Map positions;
    /* False if there is a switch, an irreducible cycle, or a loop without a single latch of its
     * own. Then only `block` and `count` hold, in reverse postorder. */
    bool is_regular;
} Flow;

Flow flow_analyze(Value function);
void flow_release(Flow *flow);

/* The flow is regular, and reaches every block. */
bool has_regular_flow(Value function);

/* NO_BLOCK for an unreachable block. */
int flow_position(const Flow *flow, BasicBlock block);

static inline bool loop_holds(const Flow *flow, int loop, int block)
{
    return loop <= block && block <= flow->blocks[loop].latch;
}
