/* Lays the blocks out as one run of instructions with goto and join.
 *
 * A goto switches off the lanes that take it, and they wait at its target until a join there. When
 * no lane is left, a goto or join moves on to the nearest place where some may be waiting. A goto
 * that leads back runs its lanes first, and the others wait just after it.
 *
 * A branch that all lanes agree on is a plain jump, unless it would pass lanes that wait, or
 * threads are fused: IGC turns jmpi off there, as part of its workaround for them. */
#include "tools/emit/native.h"

/* A longer block is cheaper to jump over when no lane needs it. */
enum { MAX_PREDICATED = 6 };

/* Labels are numbered in layout order. Each block has one at its start and one after its jump back.
 */
enum { AT_START, AFTER_LOOP, LABELS_PER_BLOCK };

static uint32_t label_of(int block, int which)
{
    return LABELS_PER_BLOCK * block + which;
}

static Predicate edge_predicate(const Block *block, int edge)
{
    if (!block->branch)
        return PREDICATE_NONE;
    return edge ? opposite(block->branch->predicate) : block->branch->predicate;
}

static void add_call(Code *code, const Block *entry)
{
    const Routine *callee = entry->routine;
    add_native(code,
               (Native){.op = OP_CALL,
                        .lanes = code->kernel->simd,
                        .resume = label_of(callee->entry, AT_START),
                        .result = scalar_region(return_address(code->kernel, callee), TYPE_D)});
    switch_thread_for_call(code);
}

/* The scoreboard does not follow a return, so nothing may be in flight then. */
static void add_return(Code *code, const Routine *routine)
{
    if (ir.device->scoreboard != SCOREBOARD_IN_HARDWARE) {
        add_sync(code, SYNC_READS);
        add_sync(code, SYNC_WRITES);
    }
    add_native(code,
               (Native){.op = OP_RET,
                        .lanes = code->kernel->simd,
                        .source_count = 1,
                        .sources = {scalar_region(return_address(code->kernel, routine), TYPE_D)}});
}

/* A scalar is written whichever way the lanes go, unless the whole group goes one way. */
static void add_insts(Code *code, const Insts *insts, const Block *guard, int edge)
{
    FOR_EACH (at, *insts) {
        Inst inst = **at;
        size_t first = code->natives.count;
        if (guard && guard->branch && (!inst.is_scalar || guard->branches_uniformly)) {
            inst.predicate = edge_predicate(guard, edge);
            inst.flag = guard->branch->flag;
        }
        if (inst.op == OP_CALL)
            add_call(code, &code->kernel->blocks[inst.sources[0].value]);
        else if (inst.op != OP_BRANCH)
            expand_inst(code, &inst);
        while (first < code->natives.count)
            code->natives.items[first++].inst = *at;
    }
}

static void add_goto(Code *code, int from, int to, const Block *guard, int edge)
{
    Inst condition = {0};
    if (guard && guard->branch) {
        condition.predicate = edge_predicate(guard, edge);
        condition.flag = guard->branch->flag;
    }
    Native jump = piece_of(code, &condition, OP_GOTO, 0, code->kernel->simd);
    jump.label = label_of(to, AT_START);
    jump.jumps_back = to <= from;
    jump.is_uniform = !condition.predicate || guard->branches_uniformly;
    jump.resume = label_of(from, AFTER_LOOP);
    add_native(code, jump);
    if (jump.jumps_back)
        add_label(code, jump.resume);
}

static bool is_load(const Inst *inst)
{
    return opcode_has(inst->op, ACCESSES) && inst->result_count;
}

/* Whether the next block is a short one that only this branch enters, and that rejoins it. One that
 * may wait for a load of its own is not short. */
static bool can_predicate(const Kernel *kernel, int index, int edge)
{
    const Block *block = &kernel->blocks[index], *side = block + 1;
    if (block->branches_uniformly || block->flow->successors[edge] != index + 1 ||
        block->flow->successors[!edge] != index + 2 || side->flow->predecessors.count != 1 ||
        side->flow->successor_count != 1 || side->flow->successors[0] != index + 2 ||
        side->insts.count + side->copies[0].count > MAX_PREDICATED)
        return false;
    FOR_INSTS (inst, side)
        if (inst->predicate || inst->condition || inst->op == OP_LIVE_LANES ||
            inst->op == OP_CALL || inst->part.lanes || opcode_has(inst->op, CROSSES_LANES) ||
            acts_for_thread(inst) || (is_load(inst) && inst != LAST(side->insts)))
            return false;
    return true;
}

/* Returns the next block to lay out. */
static int add_edges(Code *code, int index)
{
    const Kernel *kernel = code->kernel;
    const Block *block = &kernel->blocks[index];
    const int *targets = block->flow->successors;
    int last = 0; /* the edge of the lanes that are left after a conditional goto */
    if (block->branch) {
        last = targets[0] <= index || (targets[1] > index && targets[0] != index + 1);
        add_insts(code, &block->copies[!last], block, !last);
        if (can_predicate(kernel, index, last)) {
            add_insts(code, &block->copies[last], block, last);
            add_insts(code, &block[1].insts, block, last);
            add_insts(code, &block[1].copies[0], block, last);
            return index + 2;
        }
        add_goto(code, index, targets[!last], block, !last);
        code->is_partial |= !block->branches_uniformly;
    }
    int target = block->flow->successor_count ? targets[last] : block->routine->exit;
    add_insts(code, &block->copies[last], NULL, 0);
    if (target != index + 1)
        add_goto(code, index, target, NULL, 0);
    return index + 1;
}

typedef LIST(uint32_t) Labels;

/* The places where lanes may wait, nearest last. */
static void expect_lanes(Labels *waiting, uint32_t label)
{
    size_t place = waiting->count;
    while (place && waiting->items[place - 1] < label)
        place--;
    if (place && waiting->items[place - 1] == label)
        return;
    PUSH(*waiting, label);
    for (size_t i = waiting->count - 1; i > place; i--)
        waiting->items[i] = waiting->items[i - 1];
    waiting->items[place] = label;
}

static void add_join(Code *code, const Labels *waiting)
{
    uint32_t resume = waiting->count ? LAST(*waiting) : code->label_count++;
    add_native(code, (Native){.op = OP_JOIN, .lanes = code->kernel->simd, .resume = resume});
    if (!waiting->count)
        add_label(code, resume);
}

static bool may_be_plain(const Native *jump)
{
    return jump->is_uniform && !ir.device->has_fused_threads;
}

/* Lanes wait after a loop if its own branch leaves them there. With none there, a join still leads
 * on to those that have left from its middle, which the start of the loop knows nothing of. */
static bool needs_join_after(const Kernel *kernel, int loop)
{
    return ir.device->has_fused_threads || kernel->blocks[loop].is_partial;
}

/* Gen9's forward goto takes the lanes that fail, so one for all of them needs a flag of zeroes. */
static void invert_predicate(Code *code, Native *jump)
{
    if (!jump->predicate) {
        Region flag = flag_region(code->kernel, jump->flag);
        add_native(code, unmasked(OP_MOV, 1, flag, immediate_region(0, flag.type), (Region){0}));
    }
    jump->predicate = opposite(jump->predicate);
}

static void resolve_goto(Code *code, Native *jump, Labels *waiting)
{
    if (may_be_plain(jump) &&
        (jump->jumps_back || !waiting->count || LAST(*waiting) >= jump->label)) {
        *jump = (Native){.op = OP_JMPI,
                         .lanes = 1,
                         .ignores_mask = true,
                         .predicate = jump->predicate,
                         .flag = jump->flag,
                         .any_lanes = jump->any_lanes,
                         .resume = jump->label};
    } else if (!jump->jumps_back) {
        expect_lanes(waiting, jump->label);
        jump->resume = LAST(*waiting);
        if (ir.device->goto_leaves_on_false)
            invert_predicate(code, jump);
    }
}

static void add_joins(Code *code)
{
    Natives plain = code->natives;
    Labels waiting = {0};
    code->natives = (Natives){0};
    RESERVE(code->natives, plain.count + code->label_count);
    FOR_EACH (native, plain) {
        if (native->op == OP_GOTO)
            resolve_goto(code, native, &waiting);
        PUSH(code->natives, *native);
        if (native->op != OP_LABEL)
            continue;
        int block = native->label / LABELS_PER_BLOCK;
        bool starts_block = native->label % LABELS_PER_BLOCK == AT_START;
        if (waiting.count && LAST(waiting) == native->label) {
            waiting.count--;
            if (!starts_block && native[1].op == OP_LABEL) /* one join serves both labels */
                expect_lanes(&waiting, native[1].label);
            else
                add_join(code, &waiting);
        }
        if (starts_block && block < code->kernel->block_count &&
            code->kernel->flow.blocks[block].loop == block && needs_join_after(code->kernel, block))
            expect_lanes(&waiting, label_of(code->kernel->flow.blocks[block].latch, AFTER_LOOP));
    }
    free(plain.items);
    free(waiting.items);
}

static void add_routine(Code *code, const Routine *routine)
{
    const Kernel *kernel = code->kernel;
    for (int i = routine->entry; i <= routine->exit;
         i = i < routine->exit ? add_edges(code, i) : i + 1) {
        code->is_partial = kernel->blocks[i].is_partial;
        add_label(code, label_of(i, AT_START));
        if (routine->level && i == routine->entry)
            switch_thread_for_call(code);
        add_insts(code, &kernel->blocks[i].insts, NULL, 0);
    }
    if (routine->level) {
        add_return(code, routine);
        return;
    }
    fence_before_end(code);
    add_end_of_thread(code);
}

void expand_kernel(Code *code)
{
    code->label_count =
        label_of(code->kernel->block_count, AT_START); /* later ones stand outside the order */
    add_prologue(code);
    FOR_EACH (routine, code->kernel->routines)
        add_routine(code, routine);
    add_joins(code);
}
