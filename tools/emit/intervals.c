/* Live intervals along the layout. A thread only moves forward through it, but for the jump back
 * at the end of a loop, so these hold whatever its lanes do. They place scalars and spill slots,
 * which never move. An instruction reads at its position and writes one later; but a wide result
 * may be written in halves, so it stays clear of the sources. */
#include "tools/emit/mir.h"

static int loop_around(const Kernel *kernel, int loop)
{
    return kernel->flow.blocks[loop].outer_loop;
}

/* What enters a loop must last to its end, and what leaves one must be safe from its start. */
static void note_use(Kernel *kernel, Operand source, int block, uint32_t position)
{
    if (source.file != FILE_VARIABLE)
        return;
    Variable *v = variable(kernel, source.value);
    const Flow *flow = &kernel->flow;
    if (block != v->block) {
        for (int loop = flow->blocks[block].loop;
             loop != NO_BLOCK && !loop_holds(flow, loop, v->block);
             loop = loop_around(kernel, loop))
            position = kernel->blocks[flow->blocks[loop].latch].end;
        for (int loop = flow->blocks[v->block].loop;
             loop != NO_BLOCK && !loop_holds(flow, loop, block); loop = loop_around(kernel, loop))
            v->start = MIN(v->start, kernel->blocks[loop].start);
    }
    v->end = MAX(v->end, position);
}

/* Sets positions, and each variable's start and end. */
static void find_intervals(Kernel *kernel)
{
    uint32_t position = 0;
    for (VariableId id = 1; id < kernel->variables.count; id++)
        variable(kernel, id)->start = variable(kernel, id)->end = 0;
    FOR_MIR_BLOCKS (block, kernel) {
        block->start = position += 2;
        FOR_EACH (phi, block->phis)
            variable(kernel, phi->result)->start = variable(kernel, phi->result)->end = position;
        FOR_INSTS (inst, block) {
            inst->position = position += 2;
            FOR_RESULTS (id, inst)
                variable(kernel, id)->start = variable(kernel, id)->end =
                    position + !variable(kernel, id)->is_wide;
        }
        block->end = position += 2;
    }
    FOR_MIR_BLOCKS (block, kernel) {
        FOR_EACH (phi, block->phis)
            for (size_t i = 0; i < block->flow->predecessors.count; i++) {
                int from = block->flow->predecessors.items[i];
                note_use(kernel, phi->incoming[i], from, kernel->blocks[from].end);
            }
        FOR_INSTS (inst, block)
            FOR_SOURCES (source, inst)
                note_use(kernel, *source, block - kernel->blocks, inst->position);
    }
}

/* A phi is written at the end of each predecessor, which is a use from there. */
static void extend_phi_intervals(Kernel *kernel)
{
    FOR_MIR_BLOCKS (block, kernel)
        FOR_EACH (phi, block->phis) {
            Variable *v = variable(kernel, phi->result);
            FOR_EACH (from, block->flow->predecessors) {
                uint32_t written = kernel->blocks[*from].end;
                for (int loop = kernel->flow.blocks[*from].loop;
                     loop != NO_BLOCK && !loop_holds(&kernel->flow, loop, v->block);
                     loop = loop_around(kernel, loop))
                    written = kernel->blocks[loop].start;
                v->start = MIN(v->start, written);
                v->end = MAX(v->end, kernel->blocks[*from].end);
            }
        }
}

static int compare_starts(const void *left, const void *right, void *kernel)
{
    VariableId a = *(const VariableId *)left, b = *(const VariableId *)right;
    int64_t order = (int64_t)variable(kernel, a)->start - variable(kernel, b)->start;
    return order ? (order > 0) - (order < 0) : (a > b) - (a < b);
}

/* A scalar load writes whole registers, one after the other. */
static unsigned dwords_written(const Variable *v)
{
    bool is_load = v->is_scalar && v->definition && v->definition->op == OP_LOAD;
    return is_load ? GRF_DWORDS * v->definition->result_count : 1U + v->is_wide;
}

typedef LIST(uint32_t) Positions;

static unsigned first_free(const Positions *busy_until, unsigned place, unsigned size,
                           unsigned step, uint32_t now)
{
    for (unsigned n = 0; n < size && place + n < busy_until->count;)
        if (busy_until->items[place + n] >= now) {
            place += step;
            n = 0;
        } else {
            n++;
        }
    return place;
}

unsigned pack_intervals(Kernel *kernel, VariableIds *ids, unsigned limit)
{
    Positions busy_until = {0};
    RESERVE(busy_until, GRF_DWORDS);
    if (ids->count)
        qsort_r(ids->items, ids->count, sizeof *ids->items, compare_starts, kernel);
    for (size_t i = 0; i < ids->count && busy_until.count <= limit; i++) {
        Variable *first = variable(kernel, ids->items[i]);
        unsigned size = dwords_written(first),
                 step = first->is_scalar ? MAX(first->alignment, 1 + first->is_wide) : 1;
        unsigned count = MAX(size / GRF_DWORDS, 1), place = 0;
        VariableId id = count > 1 ? first->definition->defines : ids->items[i];
        if (count > 1 && first->place != UNPLACED)
            continue;
        unsigned spread = first->is_scalar ? kernel->scalar_spread : 0;
        if (spread)
            place = first_free(&busy_until, i % spread * GRF_DWORDS, size, step, first->start);
        if (!spread || place + size > spread * GRF_DWORDS)
            place = first_free(&busy_until, 0, size, step, first->start);
        while (busy_until.count < place + size)
            PUSH(busy_until, 0);
        for (unsigned n = size; n--;) {
            Variable *v = variable(kernel, id + n / GRF_DWORDS);
            busy_until.items[place + n] = v->end;
            v->place = place + n;
        }
    }
    free(busy_until.items);
    return busy_until.count;
}

/* A loop's counter and its next value can share a place if the old value is dead by then. */
static VariableId next_value_of(const Kernel *kernel, const Block *header, const Phi *phi)
{
    int loop = header - kernel->blocks;
    const Variable *old = variable(kernel, phi->result);
    if (header->flow->loop != loop || !old->is_scalar)
        return 0;
    Operand next = phi->incoming[predecessor_index(header, header->flow->latch)];
    const Variable *v = next.file == FILE_VARIABLE ? variable(kernel, next.value) : NULL;
    return v && v->definition && v->place == UNPLACED && dwords_written(v) == 1 &&
                   kernel->flow.blocks[v->block].loop == loop && old->end < v->start
               ? next.value
               : 0;
}

void assign_scalars(Kernel *kernel)
{
    VariableIds ids = {0}, pairs = {0};
    find_intervals(kernel);
    for (VariableId id = 1; id < kernel->variables.count; id++)
        variable(kernel, id)->place = UNPLACED;
    FOR_MIR_BLOCKS (block, kernel)
        FOR_EACH (phi, block->phis) {
            VariableId next = next_value_of(kernel, block, phi);
            if (!next)
                continue;
            Variable *old = variable(kernel, phi->result), *v = variable(kernel, next);
            old->end = v->end;
            old->alignment = MAX(old->alignment, v->alignment);
            v->place = 0;
            PUSH(pairs, next);
            PUSH(pairs, phi->result);
        }
    extend_phi_intervals(kernel);
    for (VariableId id = 1; id < kernel->variables.count; id++) {
        const Variable *v = variable(kernel, id);
        if (v->is_scalar && v->start && v->place == UNPLACED)
            PUSH(ids, id);
    }
    unsigned dwords = pack_by_level(kernel, &ids, GRF_DWORDS, USUAL_GRFS * GRF_DWORDS);
    while (pairs.count) {
        uint32_t place = variable(kernel, POP(pairs))->place;
        variable(kernel, POP(pairs))->place = place;
    }
    kernel->scalar_grfs = dwords / GRF_DWORDS;
    free(ids.items);
    free(pairs.items);
}
