/* Spread flows from operands to users. It also flows from a divergent branch to the phis where its
 * paths meet, and to the values that leave a loop which lanes leave at different times. Meeting
 * points are found by pushing a label down each path, after Rosemann, Moll and Hack (2021). */
#include "lib/ir/uniform.h"

#include "lib/ir/gen.h"

typedef struct {
    bool diverges, is_divergent_loop, is_join;
    int label;     /* the path that reached this block... */
    unsigned walk; /* ...in this walk */
} BlockState;

typedef struct {
    const Flow *flow;
    Uniformity result;
    BlockState *blocks; /* one more than the flow has: the kernel's end */
    Values raised;
    LIST(int) branches;
    unsigned walk, open_paths;
} Analysis;

static int position_of(const Analysis *a, Value instruction)
{
    return flow_position(a->flow, LLVMGetInstructionParent(instruction));
}

static void raise_spread(Analysis *a, Value instruction, Spread spread)
{
    if (spread > spread_of(&a->result, instruction)) {
        map_set_number(&a->result.spreads, instruction, spread);
        PUSH(a->raised, instruction);
    }
}

static Spread per_thread(void)
{
    return ir.device->has_fused_threads ? THREAD_UNIFORM : GROUP_UNIFORM;
}

static Spread own_spread(Value instruction)
{
    switch (gen_op_of(instruction)) {
    case GEN_LOCAL_ID:
    case GEN_LANE:
    case GEN_BLOCK_LOAD:
    case GEN_REGION:
    case GEN_MOVE:
    case GEN_NIBBLES:
    case GEN_PICK:
    case GEN_PLACE:
    case GEN_TYPED_LOAD:
    case GEN_TYPED_ATOMIC:
    case GEN_MEDIA_LOAD:
    case GEN_SAMPLE:
    case GEN_IMAGE_LOAD:
    case GEN_IMAGE_STORE:
    case GEN_DPAS:
    case GEN_ADD_WIDE:
    case GEN_MUL_WIDE: /* its results are neighbours, which scalars are not */
    case GEN_VOLATILE_LOAD:
    case GEN_ATOMIC: return VARYING;
    case GEN_LOAD:
        switch (constant_operand(instruction, ACCESS_SPACE)) {
        case SPACE_PRIVATE: return VARYING;
        case SPACE_CONSTANT: return GROUP_UNIFORM;
        default: return per_thread(); /* a store may fall between two threads' loads */
        }
    case GEN_SUB_GROUP_ID:
    case GEN_THREAD_ID:
    case GEN_HARDWARE_ID:
    case GEN_MASK:
    case GEN_REDUCE: return per_thread();
    case GEN_MAD: /* it cannot read a double from a scalar */
        return type_of(instruction) == ir.f64 ? VARYING : GROUP_UNIFORM;
    default: return GROUP_UNIFORM;
    }
}

/* What reads `value` from one lane, or from all, is the same for the whole thread. */
static bool gathers(Value user, Value value)
{
    GenOp op = gen_op_of(user);
    return op == GEN_MASK ||
           ((op == GEN_BROADCAST || op == GEN_REDUCE) && operand(user, 1) != value);
}

static void spread_to_users(Analysis *a)
{
    while (a->raised.count) {
        Value value = POP(a->raised);
        Spread spread = spread_of(&a->result, value);
        FOR_USERS (user, value) {
            if (!LLVMIsABranchInst(user)) {
                raise_spread(a, user, gathers(user, value) ? MIN(spread, per_thread()) : spread);
                continue;
            }
            int block = position_of(a, user);
            if (!a->blocks[block].diverges && a->flow->blocks[block].successor_count == 2) {
                a->blocks[block].diverges = true;
                PUSH(a->branches, block);
            }
        }
    }
}

static void reach(Analysis *a, int block, int label)
{
    BlockState *state = &a->blocks[block];
    if (state->walk != a->walk) {
        state->walk = a->walk;
        state->label = label;
        a->open_paths++;
    } else if (state->label != label) {
        state->label = block;
        if (!state->is_join && block < a->flow->count)
            FOR_PHIS (phi, a->flow->blocks[block].block)
                raise_spread(a, phi, VARYING);
        state->is_join = true;
    }
}

static bool is_used_outside(const Analysis *a, Value instruction, int loop)
{
    FOR_USERS (user, instruction)
        if (!loop_holds(a->flow, loop, position_of(a, user)))
            return true;
    return false;
}

/* Some lanes go round again while others have left, by any of the exits. */
static void diverge_loop(Analysis *a, int loop)
{
    int label = a->flow->count + 1;
    for (int i = loop; i <= a->flow->blocks[loop].latch; i++) {
        const FlowBlock *block = &a->flow->blocks[i];
        for (int s = 0; s < block->successor_count; s++)
            if (block->successors[s] > a->flow->blocks[loop].latch)
                reach(a, block->successors[s], label + i);
        a->result.is_partial[i] = true;
        if (!a->blocks[loop].is_divergent_loop)
            FOR_INSTRUCTIONS (instruction, block->block)
                if (is_used_outside(a, instruction, loop))
                    raise_spread(a, instruction, VARYING);
    }
    a->blocks[loop].is_divergent_loop = true;
}

static void leave_block(Analysis *a, int branch, int position)
{
    const FlowBlock *block = &a->flow->blocks[position];
    if (!block->successor_count)
        reach(a, a->flow->count, a->blocks[position].label);
    for (int s = 0; s < block->successor_count; s++) {
        int target = block->successors[s];
        if (target > position)
            reach(a, target, position == branch ? -1 - s : a->blocks[position].label);
        else if (target <= branch)
            diverge_loop(a, target);
    }
}

/* Whether the only open paths are now those of another divergent branch, whose own walk does the
 * rest. A chain of early exits would otherwise take quadratic time. */
static bool hands_over(const Analysis *a, int position)
{
    const FlowBlock *block = &a->flow->blocks[position];
    return a->blocks[position].diverges && a->open_paths == 2 && block->successors[0] > position &&
           block->successors[1] > position;
}

static void walk_from_branch(Analysis *a, int branch)
{
    a->walk++;
    a->open_paths = 0;
    leave_block(a, branch, branch);
    for (int i = branch + 1; i < a->flow->count && a->open_paths > 1; i++) {
        if (a->blocks[i].walk != a->walk)
            continue;
        a->open_paths--;
        a->result.is_partial[i] = true;
        leave_block(a, branch, i);
        if (hands_over(a, i))
            break;
    }
}

Uniformity uniformity_analyze(const Flow *flow)
{
    Analysis a = {.flow = flow, .blocks = NEW_ARRAY(BlockState, flow->count + 1)};
    a.result.is_partial = NEW_ARRAY(bool, flow->count);
    for (int i = 0; i < flow->count; i++)
        FOR_INSTRUCTIONS (instruction, flow->blocks[i].block)
            raise_spread(&a, instruction, own_spread(instruction));
    while (a.raised.count) {
        spread_to_users(&a);
        while (a.branches.count)
            walk_from_branch(&a, POP(a.branches));
    }
    free(a.blocks);
    free(a.raised.items);
    free(a.branches.items);
    return a.result;
}

void uniformity_release(Uniformity *uniformity)
{
    map_release(&uniformity->spreads);
    free(uniformity->is_partial);
}
