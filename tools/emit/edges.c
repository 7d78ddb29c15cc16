/* Completes the allocation: spill slots, the stores to them, and the copies that take each live
 * variable and each phi's value from where an edge starts to where it ends. */
#include "tools/emit/allocate.h"

/* A scratch block message names its slot by a 12-bit offset in registers. */
enum { REACHABLE_SCRATCH_BYTES = 4096 * GRF_BYTES };

typedef struct {
    Operand to, from;
} Move;

typedef struct {
    Kernel *kernel;
    BlockRegisters *const *registers; /* by size */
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
    unsigned reach = ir.device->has_lsc ? ir.device->scratch_bytes : REACHABLE_SCRATCH_BYTES;
    unsigned limit = reach / (4 * kernel->simd) - first_spill_slot(kernel);
    kernel->spill_slots = pack_by_level(kernel, &ids, 1, limit);
    if (kernel->spill_slots > limit)
        fail_at(kernel->function, "more than %u values are live at once", limit);
    free(ids.items);
}

static Operand slot_of(const Kernel *kernel, VariableId id)
{
    const Variable *v = variable(kernel, id);
    return retype(make_operand(FILE_SLOT, first_spill_slot(kernel) + v->place),
                  v->is_wide ? TYPE_UQ : TYPE_D);
}

static void store_if_spilled(Kernel *kernel, Insts *insts, VariableId id, unsigned index)
{
    if (variable(kernel, id)->is_spilled)
        PUSH(*insts, new_copy(kernel, slot_of(kernel, id),
                              vector_place(variable(kernel, id)->is_wide, index)));
}

static void add_stores(const Connector *c, int index)
{
    Kernel *kernel = c->kernel;
    Block *block = &kernel->blocks[index];
    Insts insts = {0};
    for (Size size = NARROW; size < SIZES; size++)
        for (int i = 0; i < kernel->vector_registers.of[size]; i++) {
            VariableId id = c->registers[size][index].entry[i];
            if (id && variable(kernel, id)->block == index)
                store_if_spilled(kernel, &insts, id, i);
        }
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
           : registers[id] ? vector_place(variable(c->kernel, id)->is_wide, registers[id] - 1)
                           : slot_of(c->kernel, id);
}

static void add_move(Connector *c, VariableId id, Operand from)
{
    Move move = {place_at(c, c->after, make_operand(FILE_VARIABLE, id)),
                 place_at(c, c->before, from)};
    if (from.file && !same_place(move.to, move.from))
        PUSH(c->moves, move);
}

/* The first spare register opens cycles, and the second takes values to slots. */
static Operand spare_like(const Connector *c, Operand place, int which)
{
    Size size = place.file == FILE_WIDE || types[place.type].size == 8;
    if (place.file == FILE_SCALAR)
        return retype(make_operand(FILE_SCALAR, staging_start(c->kernel)), place.type);
    return vector_place(size, c->kernel->vector_registers.of[size] + which);
}

static void emit_move(Connector *c, Operand to, Operand from)
{
    if (to.file == FILE_SLOT && from.file != FILE_VECTOR && from.file != FILE_WIDE) {
        Operand spare = spare_like(c, to, 1);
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
        Operand spare = spare_like(c, blocked, 0);
        emit_move(c, spare, blocked);
        FOR_EACH (move, c->moves)
            if (same_place(move->from, blocked))
                move->from = spare;
    }
}

static void index_registers(const Connector *c, int block, bool at_entry, bool present)
{
    for (Size size = NARROW; size < SIZES; size++) {
        const BlockRegisters *registers = &c->registers[size][block];
        for (int i = 0; i < c->kernel->vector_registers.of[size]; i++)
            *(at_entry ? &c->after[registers->entry[i]] : &c->before[registers->exit[i]]) =
                present ? i + 1 : 0;
    }
}

static void connect_edge(Connector *c, int from, int to)
{
    const Block *target = &c->kernel->blocks[to];
    index_registers(c, to, true, true);
    FOR_EACH (id, target->live_in)
        if (c->after[*id])
            add_move(c, *id, make_operand(FILE_VARIABLE, *id));
    int edge = predecessor_index(target, from);
    FOR_EACH (phi, target->phis)
        add_move(c, phi->result, phi->incoming[edge]);
    order_moves(c);
    index_registers(c, to, true, false);
}

void connect_blocks(Kernel *kernel, BlockRegisters *const registers[SIZES])
{
    assign_slots(kernel);
    Connector c = {.kernel = kernel,
                   .registers = registers,
                   .before = ARENA_ARRAY(&kernel->arena, int16_t, kernel->variables.count + 1),
                   .after = ARENA_ARRAY(&kernel->arena, int16_t, kernel->variables.count + 1)};
    for (int i = 0; i < kernel->block_count; i++) {
        Block *block = &kernel->blocks[i];
        if (kernel->spill_slots)
            add_stores(&c, i);
        index_registers(&c, i, false, true);
        for (int s = 0; s < block->flow->successor_count; s++) {
            c.copies = &block->copies[s];
            connect_edge(&c, i, block->flow->successors[s]);
        }
        index_registers(&c, i, false, false);
    }
    free(c.moves.items);
}
