/* Gen operations that change the instruction which makes their operand: it then saturates, sets a
 * flag, or is predicated. Where that cannot be, each is an instruction of its own. */
#include "tools/emit/select.h"

Inst *take_producer(Selector *s, unsigned index, unsigned property)
{
    Value value = operand(s->current, index);
    Operand x = source(s, index);
    Insts *insts = &s->kernel->blocks[s->block].insts;
    Inst *inst = insts->count ? LAST(*insts) : NULL;
    if (!inst || value != s->last_computed || !has_one_use(value) || x.file != FILE_VARIABLE ||
        x.modifiers || is_field(x) || inst->defines != x.value ||
        variable(s->kernel, x.value)->is_shared || inst->is_scalar != s->is_scalar ||
        (property && !opcode_has(inst->op, property)) || inst->reads_boolean || inst->saturates ||
        inst->part.lanes || types[inst->result.type].size != 4 ||
        is_wide(s->kernel, inst->sources[0]) ||
        (inst->op == OP_ADD && types[inst->sources[0].type].size < 4 &&
         types[inst->sources[1].type].size < 4))
        return NULL;
    insts->count--;
    return inst;
}

Operand put_back(Selector *s, Inst *inst)
{
    PUSH(s->kernel->blocks[s->block].insts, inst);
    s->last_computed = s->current;
    return inst->result;
}

static void add_condition(Inst *inst, Operand boolean)
{
    inst->sources[inst->source_count++] = boolean;
    inst->reads_boolean = true;
}

static Operand select_saturation(Selector *s)
{
    Inst *inst = take_producer(s, 0, SATURATES);
    if (inst)
        put_back(s, inst);
    if (!inst || inst->result.type != TYPE_F)
        inst = alu(s, OP_MOV, TYPE_F, OPERANDS(source(s, 0)));
    inst->saturates = true;
    return inst->result;
}

/* The result is a field: the rest of its dword is never written. */
static Operand select_narrowing(Selector *s)
{
    unsigned width = constant_operand(s->current, 1), how = constant_operand(s->current, 2);
    if (width != 8 && width != 16)
        fail_at(s->current, "a value can be narrowed only to a byte or a word");
    Value wide = operand(s->current, 0);
    DataType from = type_of(wide) == ir.f32      ? TYPE_F
                    : how & NARROW_FROM_UNSIGNED ? TYPE_UD
                                                 : TYPE_D;
    Operand x = is_field(source(s, 0)) ? plain(s, source(s, 0)) : source(s, 0);
    Inst *inst = how & NARROW_EXACT_SUM && opcode_of(wide) == LLVMAdd
                     ? take_producer(s, 0, SATURATES)
                     : NULL;
    if (inst)
        put_back(s, inst);
    else
        inst = alu(s, OP_MOV, from, OPERANDS(x));
    inst->saturates = true;
    inst->result.type = field_type(width, how & NARROW_TO_SIGNED);
    return inst->result;
}

static Operand select_predicated(Selector *s)
{
    Inst *inst = s->is_scalar ? NULL : take_producer(s, 1, PREDICATES);
    if (!inst)
        return select_choice(s);
    inst->sources[inst->source_count++] = plain(s, source(s, 2));
    inst->has_otherwise = true;
    add_condition(inst, as_boolean(s, source(s, 0)));
    return put_back(s, inst);
}

static Operand select_test(Selector *s)
{
    Comparison test = comparison_for(s, constant_operand(s->current, 1));
    Inst *inst = s->is_scalar ? NULL : take_producer(s, 0, TESTS);
    if (inst && types[inst->result.type].is_real != (test.type == TYPE_F)) {
        put_back(s, inst);
        inst = NULL;
    }
    if (!inst)
        return alu_if(s, OP_CMP, test.condition, test.type, source(s, 0), immediate(0))->result;
    inst->inner = inst->op;
    inst->op = OP_CMP;
    inst->condition = test.condition;
    return put_back(s, inst);
}

/* A comparison that is predicated leaves the flag's other bits as they are. */
static Operand select_chain(Selector *s, bool is_both)
{
    Operand earlier = source(s, 0);
    Inst *inst = s->is_scalar || earlier.file != FILE_VARIABLE || earlier.modifiers
                     ? NULL
                     : take_producer(s, 1, COMPARES);
    if (!inst)
        return alu(s, is_both ? OP_AND : OP_OR, TYPE_D, OPERANDS(earlier, source(s, 1)))->result;
    earlier.modifiers = is_both ? 0 : MODIFY_INVERT;
    add_condition(inst, earlier);
    return put_back(s, inst);
}

Operand select_fused(Selector *s, GenOp op)
{
    switch (op) {
    case GEN_SATURATE: return select_saturation(s);
    case GEN_NARROW: return select_narrowing(s);
    case GEN_PREDICATED: return select_predicated(s);
    case GEN_TEST: return select_test(s);
    default: return select_chain(s, op == GEN_BOTH);
    }
}
