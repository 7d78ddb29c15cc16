/* Completes the allocation: spill slots, the stores to them, and the copies that take each live
 * variable and each phi's value from where an edge starts to where it ends. */
#include "tools/emit/allocate.h"

/* A scratch message names its slot by a 12-bit offset in registers. */
enum { REACHABLE_SCRATCH_BYTES = 4096 * GRF_BYTES };

typedef struct {
    Operand to, from;
} Move;

typedef struct {
    Kernel *kernel;
    int16_t *before, *after; /* by variable: its register + 1 at the two ends of the edge */
    LIST(Move) moves;
    Insts *copies;
} Connector;

static void assign_slots(Kernel *kernel)
{
    VariableIds ids = {0};
    for (VariableId id = 1; id < kernel->variables.count; id++)
        if (variable(kernel, id)->is_spilled)
            PUSH(ids, id);
    unsigned limit = REACHABLE_SCRATCH_BYTES / (4 * kernel->simd) - first_spill_slot(kernel);
    kernel->spill_slots = pack_intervals(kernel, &ids, limit);
    if (kernel->spill_slots > limit)
        fail_at(kernel->function, "more than %u values are live at once", limit);
    free(ids.items);
}

static Operand slot_of(const Kernel *kernel, VariableId id)
{
    return make_operand(FILE_SLOT, first_spill_slot(kernel) + variable(kernel, id)->place);
}

static void store_if_spilled(Kernel *kernel, Insts *insts, VariableId id, unsigned index)
{
    if (variable(kernel, id)->is_spilled)
        PUSH(*insts, new_copy(kernel, slot_of(kernel, id), make_operand(FILE_VECTOR, index)));
}

static void add_stores(Kernel *kernel, Block *block, const VariableId *entry)
{
    Insts insts = {0};
    for (unsigned i = 0; i < kernel->vector_registers; i++)
        if (entry[i] && &kernel->blocks[variable(kernel, entry[i])->block] == block)
            store_if_spilled(kernel, &insts, entry[i], i);
    FOR_INSTS (inst, block) {
        FOR_SOURCES (source, inst)
            *source = slot_of(kernel, source->value);
        PUSH(insts, inst);
        FOR_RESULTS (id, inst)
            store_if_spilled(kernel, &insts, id, inst->result.value + id - inst->defines);
    }
    free(block->insts.items);
    block->insts = insts;
}

static Operand place_at(const Connector *c, const int16_t *registers, Operand operand)
{
    if (operand.file != FILE_VARIABLE)
        return operand;
    VariableId id = operand.value;
    return variable(c->kernel, id)->is_scalar ? scalar_place(c->kernel, id)
           : registers[id]                    ? make_operand(FILE_VECTOR, registers[id] - 1)
                                              : slot_of(c->kernel, id);
}

static bool same_place(Operand a, Operand b)
{
    return a.file == b.file && a.value == b.value;
}

static void add_move(Connector *c, VariableId id, Operand from)
{
    Move move = {place_at(c, c->after, make_operand(FILE_VARIABLE, id)),
                 place_at(c, c->before, from)};
    if (from.file && !same_place(move.to, move.from))
        PUSH(c->moves, move);
}

static void emit_move(Connector *c, Operand to, Operand from)
{
    if (to.file == FILE_SLOT && from.file != FILE_VECTOR) {
        Operand spare = make_operand(FILE_VECTOR, c->kernel->vector_registers + 1);
        emit_move(c, spare, from);
        from = spare;
    }
    PUSH(*c->copies, new_copy(c->kernel, to, from));
}

static bool is_still_read(const Connector *c, Operand place)
{
    FOR_EACH (move, c->moves)
        if (same_place(move->from, place))
            return true;
    return false;
}

/* The moves happen at once, so a place is written only when nothing has still to read it. What is
 * left then are cycles, and one of those is opened through a spare register. */
static void order_moves(Connector *c)
{
    while (c->moves.count) {
        size_t before = c->moves.count;
        for (size_t i = c->moves.count; i--;)
            if (!is_still_read(c, c->moves.items[i].to)) {
                emit_move(c, c->moves.items[i].to, c->moves.items[i].from);
                c->moves.items[i] = POP(c->moves);
            }
        if (c->moves.count < before)
            continue;
        Operand blocked = c->moves.items[0].to;
        Operand spare = blocked.file == FILE_SCALAR
                            ? make_operand(FILE_SCALAR, (GRF_COUNT - 1) * GRF_BYTES) /* staging */
                            : make_operand(FILE_VECTOR, c->kernel->vector_registers);
        emit_move(c, spare, blocked);
        FOR_EACH (move, c->moves)
            if (same_place(move->from, blocked))
                move->from = spare;
    }
}

static void index_registers(const Kernel *kernel, int16_t *by_variable, const VariableId *holders,
                            bool present)
{
    for (unsigned i = 0; i < kernel->vector_registers; i++)
        by_variable[holders[i]] = present ? i + 1 : 0;
}

static void connect_edge(Connector *c, int from, const Block *target, const VariableId *entry)
{
    index_registers(c->kernel, c->after, entry, true);
    FOR_EACH (id, target->live_in)
        if (c->after[*id])
            add_move(c, *id, make_operand(FILE_VARIABLE, *id));
    int edge = predecessor_index(target, from);
    FOR_EACH (phi, target->phis)
        add_move(c, phi->result, phi->incoming[edge]);
    order_moves(c);
    index_registers(c->kernel, c->after, entry, false);
}

void connect_blocks(Kernel *kernel, const BlockRegisters *registers)
{
    assign_slots(kernel);
    Connector c = {.kernel = kernel,
                   .before = ARENA_ARRAY(&kernel->arena, int16_t, kernel->variables.count + 1),
                   .after = ARENA_ARRAY(&kernel->arena, int16_t, kernel->variables.count + 1)};
    for (int i = 0; i < kernel->block_count; i++) {
        Block *block = &kernel->blocks[i];
        if (kernel->spill_slots)
            add_stores(kernel, block, registers[i].entry);
        index_registers(kernel, c.before, registers[i].exit, true);
        for (int s = 0; s < block->flow->successor_count; s++) {
            int target = block->flow->successors[s];
            c.copies = &block->copies[s];
            connect_edge(&c, i, &kernel->blocks[target], registers[target].entry);
        }
        index_registers(kernel, c.before, registers[i].exit, false);
    }
    free(c.moves.items);
}
