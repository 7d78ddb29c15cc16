/* Dominators follow Cooper, Harvey and Kennedy. In a reducible graph one pass in reverse postorder
 * finds them, and a graph is reducible if each retreating edge then leads to a dominator. */
#include "lib/ir/flow.h"

int flow_position(const Flow *flow, BasicBlock block)
{
    return (int)map_number(&flow->positions, block) - 1;
}

/* Successors are entered last to first, so that a branch's true side is laid out first. */
static void order_blocks(Flow *flow, Value function)
{
    typedef struct {
        BasicBlock block;
        unsigned left;
    } Visit;
    LIST(Visit) path = {0};
    LIST(BasicBlock) postorder = {0};
    BasicBlock next = LLVMGetEntryBasicBlock(function);
    do {
        if (next && !map_number(&flow->positions, next)) {
            map_set_number(&flow->positions, next, 1);
            PUSH(path, (Visit){next, LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(next))});
        }
        if (!path.count)
            break;
        Visit *top = &LAST(path);
        next = top->left ? LLVMGetSuccessor(LLVMGetBasicBlockTerminator(top->block), --top->left)
                         : NULL;
        if (!next)
            PUSH(postorder, POP(path).block);
    } while (path.count);

    flow->count = postorder.count;
    flow->blocks = NEW_ARRAY(FlowBlock, flow->count);
    for (int i = 0; i < flow->count; i++)
        flow->blocks[i].block = POP(postorder);
    free(path.items);
    free(postorder.items);
}

static bool link_blocks(Flow *flow)
{
    for (int i = 0; i < flow->count; i++) {
        FlowBlock *block = &flow->blocks[i];
        map_set_number(&flow->positions, block->block, i + 1);
        block->predecessors.count = block->successor_count = 0;
        block->loop = block->outer_loop = block->latch = NO_BLOCK;
    }
    for (int i = 0; i < flow->count; i++) {
        FlowBlock *block = &flow->blocks[i];
        Value terminator = LLVMGetBasicBlockTerminator(block->block);
        unsigned count = LLVMGetNumSuccessors(terminator);
        if (count && !LLVMIsABranchInst(terminator))
            return false;
        for (unsigned s = 0; s < count; s++) {
            int target = flow_position(flow, LLVMGetSuccessor(terminator, s));
            if (s && target == block->successors[0])
                continue;
            block->successors[block->successor_count++] = target;
            PUSH(flow->blocks[target].predecessors, i);
        }
    }
    return true;
}

static int common_dominator(const Flow *flow, int a, int b)
{
    while (a != b)
        if (a > b)
            a = flow->blocks[a].dominator;
        else
            b = flow->blocks[b].dominator;
    return a;
}

static void find_dominators(Flow *flow)
{
    flow->blocks[0].dominator = NO_BLOCK;
    for (int i = 1; i < flow->count; i++) {
        FlowBlock *block = &flow->blocks[i];
        int dominator = NO_BLOCK;
        /* Latest first, so that a long chain of early exits is climbed once. */
        for (size_t p = block->predecessors.count; p--;) {
            int from = block->predecessors.items[p];
            if (from < i)
                dominator = dominator == NO_BLOCK ? from : common_dominator(flow, dominator, from);
        }
        block->dominator = dominator;
    }
}

/* Walks back from the latch. Inner loops are known already, and are taken whole. */
static void collect_loop(Flow *flow, int header)
{
    LIST(int) work = {0};
    flow->blocks[header].loop = header;
    PUSH(work, flow->blocks[header].latch);
    while (work.count) {
        int found = POP(work);
        FlowBlock *block = &flow->blocks[found];
        if (block->loop == NO_BLOCK) {
            block->loop = header;
        } else {
            for (found = block->loop; flow->blocks[found].outer_loop != NO_BLOCK;)
                found = flow->blocks[found].outer_loop;
            if (found == header)
                continue;
            block = &flow->blocks[found];
            block->outer_loop = header;
        }
        FOR_EACH (from, block->predecessors)
            PUSH(work, *from);
    }
    free(work.items);
}

static bool find_loops(Flow *flow)
{
    for (int header = flow->count - 1; header > 0; header--) {
        FlowBlock *block = &flow->blocks[header];
        FOR_EACH (from, block->predecessors) {
            if (*from < header)
                continue;
            if (block->latch != NO_BLOCK || flow->blocks[*from].loop != NO_BLOCK ||
                common_dominator(flow, header, *from) != header)
                return false;
            block->latch = *from;
        }
        if (block->latch != NO_BLOCK)
            collect_loop(flow, header);
    }
    return true;
}

/* Reorders the blocks so that each loop's stand together where its header stood. */
static void gather_loops(Flow *flow)
{
    int *sizes = NEW_ARRAY(int, flow->count), *next_free = NEW_ARRAY(int, flow->count + 1);
    BasicBlock *order = NEW_ARRAY(BasicBlock, flow->count);
    for (int i = flow->count; i--;) {
        const FlowBlock *block = &flow->blocks[i];
        int parent = block->loop == i ? block->outer_loop : block->loop;
        sizes[i]++;
        if (parent != NO_BLOCK)
            sizes[parent] += sizes[i];
    }
    for (int i = 0; i < flow->count; i++) {
        const FlowBlock *block = &flow->blocks[i];
        int *place = &next_free[1 + (block->loop == i ? block->outer_loop : block->loop)];
        order[*place] = block->block;
        next_free[1 + i] = *place + 1;
        *place += sizes[i];
    }
    for (int i = 0; i < flow->count; i++)
        flow->blocks[i].block = order[i];
    free(sizes);
    free(next_free);
    free(order);
}

static bool analyze_order(Flow *flow)
{
    if (!link_blocks(flow))
        return false;
    find_dominators(flow);
    return find_loops(flow);
}

Flow flow_analyze(Value function)
{
    Flow flow = {0};
    order_blocks(&flow, function);
    if (analyze_order(&flow)) {
        gather_loops(&flow);
        flow.is_regular = analyze_order(&flow);
    }
    return flow;
}

void flow_release(Flow *flow)
{
    for (int i = 0; i < flow->count; i++)
        free(flow->blocks[i].predecessors.items);
    free(flow->blocks);
    map_release(&flow->positions);
}

bool has_regular_flow(Value function)
{
    Flow flow = flow_analyze(function);
    bool is_regular = flow.is_regular && flow.count == (int)LLVMCountBasicBlocks(function);
    flow_release(&flow);
    return is_regular;
}
