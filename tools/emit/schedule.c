/* List scheduling, from a block's end to its start. Below the pressure limit it takes whatever
 * would not stall, which floats loads up as far as their latency asks; at the limit it takes what
 * frees the most registers. It looks at few candidates, so its time is linear. */
#include "tools/emit/mir.h"

#include <string.h>

enum { CANDIDATES = 16 };

typedef struct {
    uint32_t first_edge; /* up to the next node's, the nodes that must come earlier */
    uint32_t waiting;    /* later nodes that are not placed yet */
    uint32_t ready_at;   /* in cycles before the block's end */
} Node;

typedef struct {
    Kernel *kernel;
    Block *block;
    LIST(Node) nodes;
    LIST(uint32_t) edges, ready, reads[MEMORY_KINDS];
    Insts order;
    Pressure limit, pressure;
    unsigned live_flags, cycle;
} Scheduler;

static unsigned latency(const Inst *inst)
{
    const Latencies *cycles = &ir.device->latencies;
    if (inst->op == OP_SAMPLE || inst->op == OP_IMAGE_LOAD)
        return cycles->sampler;
    if (opcode_has(inst->op, ACCESSES))
        return !inst->result_count                   ? 0
               : inst->access.memory == MEMORY_LOCAL ? cycles->local
                                                     : cycles->global;
    return inst->op == OP_MATH ? cycles->math : inst->op == OP_CMP ? cycles->flag : cycles->alu;
}

static void depend_on(Scheduler *s, uint32_t earlier)
{
    PUSH(s->edges, earlier);
    s->nodes.items[earlier].waiting++;
}

static void order_access(Scheduler *s, const Inst *inst, int64_t last_write[MEMORY_KINDS])
{
    for (int kind = 0; kind < MEMORY_KINDS; kind++) {
        if (!(inst->access.memory >> kind & 1))
            continue;
        if (last_write[kind] >= 0)
            depend_on(s, last_write[kind]);
        if (!inst->access.is_ordered) {
            PUSH(s->reads[kind], inst->position);
            continue;
        }
        while (s->reads[kind].count)
            depend_on(s, POP(s->reads[kind]));
        last_write[kind] = inst->position;
    }
}

static void build_graph(Scheduler *s)
{
    int64_t last_write[MEMORY_KINDS] = {-1, -1, -1};
    s->nodes.count = s->edges.count = s->ready.count = 0;
    for (int kind = 0; kind < MEMORY_KINDS; kind++)
        s->reads[kind].count = 0;
    FOR_INSTS (inst, s->block) {
        inst->position = s->nodes.count;
        PUSH(s->nodes, (Node){.first_edge = s->edges.count});
        FOR_SOURCES (source, inst) {
            const Variable *v = variable(s->kernel, source->value);
            if (v->definition && &s->kernel->blocks[v->block] == s->block)
                depend_on(s, v->definition->position);
        }
        order_access(s, inst, last_write);
    }
    for (uint32_t i = 0; i < s->nodes.count; i++)
        if (!s->nodes.items[i].waiting)
            PUSH(s->ready, i);
    PUSH(s->nodes, (Node){.first_edge = s->edges.count});
}

static bool is_flag(const Scheduler *s, VariableId id)
{
    const Variable *v = variable(s->kernel, id);
    return !v->takes_register && !v->is_scalar;
}

static int flag_change(const Scheduler *s, const Inst *inst)
{
    bool sets =
        inst->op == OP_CMP && is_flag(s, inst->defines) && is_live(s->kernel, inst->defines);
    VariableId boolean = inst->reads_boolean ? inst->sources[inst->source_count - 1].value : 0;
    return (boolean && is_flag(s, boolean) && !is_live(s->kernel, boolean)) - sets;
}

/* Lower is better. Every comparison needs a flag, even one whose result goes to a register. */
static int64_t cost_of(const Scheduler *s, uint32_t node)
{
    const Inst *inst = s->block->insts.items[node];
    Pressure change = pressure_change(s->kernel, inst);
    unsigned flags =
        s->live_flags + flag_change(s, inst) + (inst->op == OP_CMP && !inst->reads_boolean);
    int64_t cost = flags > flag_count(s->kernel->simd) ? INT64_C(1) << 48 : 0;
    if (exceeds(plus(plus(s->pressure, change), (Pressure){{inst->result_count}}), s->limit))
        return cost + ((int64_t)(total(change) + 2 * MAX_SOURCES) << 32);
    return cost + MAX(s->nodes.items[node].ready_at, s->cycle) - s->cycle;
}

/* The ready list is in source order, and the latest wins a tie. */
static uint32_t take_best(Scheduler *s)
{
    size_t best = s->ready.count - 1;
    if (s->block->insts.items[s->ready.items[best]] != s->block->branch && best) {
        int64_t lowest = cost_of(s, s->ready.items[best]);
        for (size_t i = best, seen = 1; lowest && i-- && seen < CANDIDATES; seen++) {
            int64_t cost = cost_of(s, s->ready.items[i]);
            if (cost < lowest) {
                lowest = cost;
                best = i;
            }
        }
    }
    uint32_t *slot = &s->ready.items[best], node = *slot;
    memmove(slot, slot + 1, (--s->ready.count - best) * sizeof *slot);
    return node;
}

static void make_ready(Scheduler *s, uint32_t node)
{
    PUSH(s->ready, node);
    uint32_t *slot = &LAST(s->ready);
    for (; slot > s->ready.items && slot[-1] > node; slot--)
        *slot = slot[-1];
    *slot = node;
}

static void place(Scheduler *s, uint32_t index)
{
    Inst *inst = s->block->insts.items[index];
    const Node *node = &s->nodes.items[index];
    s->pressure = plus(s->pressure, pressure_change(s->kernel, inst));
    s->live_flags += flag_change(s, inst);
    step_backward(s->kernel, inst);
    s->cycle = MAX(s->cycle, node->ready_at);
    for (uint32_t edge = node->first_edge; edge < node[1].first_edge; edge++) {
        uint32_t from = s->edges.items[edge];
        Node *earlier = &s->nodes.items[from];
        const Inst *maker = s->block->insts.items[from];
        bool is_offset =
            (inst->op == OP_PICK || inst->op == OP_PLACE) && maker->defines == inst->sources->value;
        earlier->ready_at =
            MAX(earlier->ready_at, s->cycle + latency(maker) + (is_offset ? 2 * latency(inst) : 0));
        if (!--earlier->waiting)
            make_ready(s, from);
    }
    s->cycle += inst->is_scalar ? 1 : s->kernel->simd / 8;
}

static void swap_orders(Scheduler *s)
{
    Insts other = s->block->insts;
    s->block->insts = s->order;
    s->order = other;
    measure_block(s->kernel, s->block);
}

/* Greed can mislead, so the old order stays if the new one needs too many registers. */
static void schedule_block(Scheduler *s, Block *block)
{
    s->block = block;
    build_graph(s);
    RESERVE(s->order, block->insts.count);
    s->order.count = block->insts.count;
    s->pressure = start_backward_walk(s->kernel, block);
    s->live_flags = s->cycle = 0;
    for (size_t i = block->insts.count; i--;) {
        uint32_t node = take_best(s);
        place(s, node);
        s->order.items[i] = block->insts.items[node];
    }
    Pressure allowed = larger(s->limit, block->pressure);
    swap_orders(s);
    if (exceeds(block->pressure, allowed))
        swap_orders(s);
}

static void schedule(Kernel *kernel, Pressure limit, int above)
{
    Scheduler s = {.kernel = kernel, .limit = limit};
    FOR_MIR_BLOCKS (block, kernel)
        if (total(block->pressure) >= above && block->insts.count > 2)
            schedule_block(&s, block);
    free(s.nodes.items);
    free(s.edges.items);
    free(s.ready.items);
    free(s.order.items);
    for (int kind = 0; kind < MEMORY_KINDS; kind++)
        free(s.reads[kind].items);
}

void schedule_for_pressure(Kernel *kernel, int above)
{
    schedule(kernel, (Pressure){0}, above + 1);
}

void schedule_for_latency(Kernel *kernel, Pressure limit)
{
    schedule(kernel, limit, 0);
}
