/* Selection of what explicit-SIMD code does with a register as a row of bytes. A region is a view,
 * which the instruction that reads it takes as its source. */
#include "tools/emit/select.h"

#include <string.h>

static DataType type_of_size(const Selector *s, unsigned size)
{
    if (size != 1 && size != 2 && size != 4)
        fail_at(s->current, "there is no such region");
    return size == 4 ? TYPE_D : field_type(8 * size, false);
}

/* A whole register, of which only `size` bytes in each dword may count. */
static Operand row_for(Selector *s, unsigned index, unsigned size)
{
    return in_vector(s, low_bytes(source(s, index), size));
}

static Operand select_region(Selector *s)
{
    uint64_t start = constant_operand(s->current, 2), size = constant_operand(s->current, 3);
    RegionShape shape = {constant_operand(s->current, 4), constant_operand(s->current, 5),
                         constant_operand(s->current, 6)};
    if (start >= GRF_BYTES || !is_region_shape(shape, start, size))
        fail_at(s->current, "there is no such region");
    /* An extension changes only the bytes that a region of its own elements leaves out. */
    bool keeps_lanes =
        !(start % 4) && !(shape.vertical * size % 4) && !(shape.horizontal * size % 4);
    Operand view = row_for(s, 0, keeps_lanes ? size : 4);
    if (!LLVMIsUndef(operand(s->current, 1))) {
        Operand next = row_for(s, 1, keeps_lanes ? size : 4);
        int64_t distance = (int64_t)next.value - view.value;
        if (!distance || distance < -MAX_PARTNER_DISTANCE || distance > MAX_PARTNER_DISTANCE) {
            view = copy(s, view);
            next = copy(s, next);
        }
        view.partner = next.value - view.value;
    }
    view.byte = start;
    view.region = region_code(shape);
    return retype(view, type_of_size(s, size));
}

static Part part_of(const Selector *s, unsigned first)
{
    Part part = {.size = constant_operand(s->current, first),
                 .stride = constant_operand(s->current, first + 1),
                 .lanes = constant_operand(s->current, first + 2)};
    type_of_size(s, part.size);
    if (!part.lanes || part.lanes > ROW_LANES || part.lanes & (part.lanes - 1) || !part.stride ||
        part.stride == 3 || part.stride > 4)
        fail_at(s->current, "there is no such region");
    return part;
}

/* The low bytes of each lane, as a source of that size. */
static Operand source_of_size(Selector *s, Operand x, unsigned size)
{
    DataType type = type_of_size(s, size);
    if (is_immediate(x) && size == 1)
        x = pooled(s, x, (Operand){0});
    if (x.modifiers || x.file == FILE_SYMBOL || types[x.type].size < size ||
        (x.region && types[x.type].size != size))
        x = copy(s, x);
    if (x.file == FILE_IMMEDIATE && size == 2)
        x.value &= UINT16_MAX;
    return retype(x, type);
}

static Operand select_move(Selector *s)
{
    Part part = part_of(s, 3);
    part.byte = constant_operand(s->current, 2);
    if (part.byte % part.size ||
        part.byte + ((part.lanes - 1) * part.stride + 1) * part.size > GRF_BYTES)
        fail_at(s->current, "there is no such region");
    Inst *inst = part.size == 4 ? take_producer(s, 1, PREDICATES) : NULL;
    if (inst && (opcodes[inst->op].sources == 3 ||
                 (inst->result.type == TYPE_F && ir.device->has_rigid_floats))) {
        put_back(s, inst);
        inst = NULL;
    }
    Operand old = LLVMIsUndef(operand(s->current, 0)) ? (Operand){0} : plain(s, source(s, 0));
    if (inst)
        put_back(s, inst);
    else
        inst = append(s, OP_MOV, 1, OPERANDS(source_of_size(s, source(s, 1), part.size)));
    inst->part = part;
    inst->has_otherwise = old.file;
    if (old.file)
        inst->sources[inst->source_count++] = old;
    return natural(s, inst->result);
}

/* An operation on dwords that can have an indirect source or result. */
static bool can_be_indirect(const Inst *inst)
{
    bool is_real = types[inst->result.type].is_real;
    if (inst->op == OP_SEL ? !inst->condition : !opcode_has(inst->op, PREDICATES))
        return false;
    return inst->source_count == 2 && opcodes[inst->op].sources == 2 && !inst->is_scalar &&
           !inst->saturates && !inst->part.lanes && types[inst->result.type].size == 4 &&
           (is_real ? !ir.device->has_rigid_floats : inst->op != OP_MUL);
}

/* Takes out the pick that makes `x`, if only the current value reads it and its rows stay as they
 * are. */
static Inst *take_pick(Selector *s, Operand x)
{
    enum { FARTHEST = 16 };
    Insts *insts = &s->kernel->blocks[s->block].insts;
    Inst *pick =
        x.file == FILE_VARIABLE && !is_field(x) ? variable(s->kernel, x.value)->definition : NULL;
    if (!pick || pick->op != OP_PICK || pick->inner || pick->part.size != 4 ||
        !has_one_use(pick->origin))
        return NULL;
    Value reader = LLVMGetUser(LLVMGetFirstUse(pick->origin));
    if (opcode_of(reader) == LLVMBitCast && has_one_use(reader))
        reader = LLVMGetUser(LLVMGetFirstUse(reader));
    for (size_t back = 1; reader == s->current && back <= MIN(insts->count, FARTHEST); back++) {
        size_t i = insts->count - back;
        const Inst *other = insts->items[i];
        if (other == pick) {
            memmove(insts->items + i, insts->items + i + 1,
                    (--insts->count - i) * sizeof *insts->items);
            return pick;
        }
        if (other->op == OP_PLACE || (other->origin == s->current && other != LAST(*insts)))
            break;
    }
    return NULL;
}

void fold_pick(Selector *s)
{
    Insts *insts = &s->kernel->blocks[s->block].insts;
    Inst *inst = insts->count ? LAST(*insts) : NULL;
    if (!inst || inst->origin != s->current || !can_be_indirect(inst) ||
        same_place(inst->sources[0], inst->sources[1]))
        return;
    for (int i = 0; i < 2; i++) {
        const Inst *maker = inst->sources[i].file == FILE_VARIABLE
                                ? variable(s->kernel, inst->sources[i].value)->definition
                                : NULL;
        /* Only the first source can have an address for each lane, and only for integers. */
        bool is_gathered = maker && maker->op == OP_PICK && !maker->part.stride &&
                           is_vector(s->kernel, maker->sources[0]);
        Inst *pick = is_gathered && (i || types[inst->result.type].is_real)
                         ? NULL
                         : take_pick(s, inst->sources[i]);
        if (!pick)
            continue;
        Operand *sources = ARENA_ARRAY(&s->kernel->arena, Operand, pick->source_count + 1);
        memcpy(sources + 1, pick->sources, pick->source_count * sizeof *sources);
        sources[0] = pick->sources[0];
        sources[1] = inst->sources[0];
        sources[2] = inst->sources[1];
        sources[1 + i].file = FILE_NONE;
        inst->inner = inst->op;
        inst->op = OP_PICK;
        inst->part = pick->part;
        inst->sources = sources;
        inst->source_count = pick->source_count + 1;
        return;
    }
}

/* Whether `pick` reads just what a place with these operands writes. */
static bool picks_own_place(const Inst *pick, Part part, Operand offset, const Operand *rows,
                            unsigned count)
{
    bool is_same =
        same_place(pick->sources[0], offset) && !(offset.file == FILE_VARIABLE && offset.byte) &&
        pick->source_count - first_row(pick) == (int)count && pick->part.size == part.size &&
        (part.lanes == 1 || pick->part.stride == part.stride);
    for (unsigned i = 0; is_same && i < count; i++)
        is_same = same_place(pick->sources[first_row(pick) + i], rows[i]);
    return is_same;
}

/* The rows follow the other operands, and must lie in order. */
static Operand select_indirect(Selector *s, bool writes)
{
    Part part = writes ? part_of(s, 1)
                       : (Part){.size = constant_operand(s->current, 1),
                                .stride = constant_operand(s->current, 2)};
    unsigned first = gen_operations[gen_op_of(s->current)].operands - 1,
             count = LLVMGetNumArgOperands(s->current) - first;
    Inst *maker = writes && part.size == 4 ? take_producer(s, first - 1, ANY_OPERATION) : NULL;
    Operand offset = plain(s, low_bytes(source(s, 0), 2)), rows[MAX_INDEXED_ROWS];
    for (unsigned i = 0; i < count; i++)
        rows[i] = in_vector(s, source(s, first + i));
    if (maker &&
        !(maker->op == OP_PICK ? maker->inner && picks_own_place(maker, part, offset, rows, count)
                               : can_be_indirect(maker))) {
        put_back(s, maker);
        maker = NULL;
    }
    Operand sources[MAX_SOURCES] = {offset, retype((Operand){0}, type_of_size(s, part.size))};
    if (maker)
        memcpy(sources + 1, maker->sources + (maker->op == OP_PICK), 2 * sizeof *sources);
    else if (writes)
        sources[1] = source_of_size(s, source(s, first - 1), part.size);
    if (sources[1].partner)
        sources[1] = source_of_size(s, copy(s, sources[1]), part.size);
    unsigned leading = maker ? 3 : 2;
    memcpy(sources + leading, rows, count * sizeof *rows);
    Inst *inst =
        append(s, writes ? OP_PLACE : OP_PICK, writes ? count : 1, leading + count, sources);
    inst->part = part;
    if (maker) {
        inst->inner = maker->op == OP_PICK ? maker->inner : maker->op;
        inst->condition = maker->condition;
        inst->result.type = maker->result.type;
    }
    s->kernel->crosses_lanes = true;
    s->kernel->longest_group = MAX(s->kernel->longest_group, count);
    return natural(s, inst->result);
}

static Operand select_mask(Selector *s)
{
    Operand boolean = source(s, 0);
    if (is_uniform(s, boolean))
        return alu(s, OP_AND, TYPE_D, OPERANDS(boolean, immediate((1 << ROW_LANES) - 1)))->result;
    Inst *inst = append(s, OP_READ_FLAG, 1, OPERANDS(boolean));
    inst->reads_boolean = true;
    return inst->result;
}

Operand select_rows(Selector *s, GenOp op)
{
    if (!s->kernel->is_explicit)
        fail_at(s->current, "only an explicit-SIMD kernel has regions");
    switch (op) {
    case GEN_REGION: return select_region(s);
    case GEN_MOVE: return select_move(s);
    case GEN_MASK: return select_mask(s);
    case GEN_NIBBLES: {
        Inst *inst = append(s, OP_MOV, 1,
                            OPERANDS(retype(immediate(constant_operand(s->current, 0)), TYPE_V)));
        inst->part = (Part){.size = 2, .stride = 1, .lanes = ROW_LANES};
        return inst->result;
    }
    default: return select_indirect(s, op == GEN_PLACE);
    }
}
