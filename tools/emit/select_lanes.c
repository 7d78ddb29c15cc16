/* Selection of what a thread's lanes do together: shuffles, reductions and matrix products. */
#include "tools/emit/select.h"

static Operand as_vector(Selector *s, Operand operand)
{
    bool was_scalar = s->is_scalar;
    s->is_scalar = false;
    operand = in_vector(s, operand);
    s->is_scalar = was_scalar;
    return operand;
}

static Inst *append_across(Selector *s, Opcode op, unsigned count, const Operand *sources)
{
    if (type_of(s->current) != ir.i32 && type_of(s->current) != ir.f32)
        fail_at(s->current, "lanes exchange only dwords");
    s->kernel->crosses_lanes = true;
    return append(s, op, 1, count, sources);
}

static Operand select_shuffle(Selector *s, GenOp op)
{
    Operand x = source(s, 0);
    if (is_uniform(s, x))
        return x;
    x = as_vector(s, x);
    if (op != GEN_SHUFFLE_REGION)
        return append_across(s, OP_SHUFFLE, OPERANDS(x, plain(s, source(s, 1))))->result;
    uint32_t shift = constant_operand(s->current, 1), start = constant_operand(s->current, 2);
    if (!is_shuffle_region(shift, start))
        fail_at(s->current, "there is no such region");
    return append_across(s, OP_REGION, OPERANDS(x, immediate(shift), immediate(start)))->result;
}

static Operand select_reduction(Selector *s)
{
    uint64_t how = constant_operand(s->current, 1);
    bool is_real = type_of(s->current) == ir.f32;
    if (how >= REDUCE_COUNT || (is_real && how > REDUCE_MAX))
        fail_at(s->current, "there is no such reduction");
    Inst *inst = append_across(s, OP_REDUCE, OPERANDS(as_vector(s, source(s, 0)), immediate(how)));
    inst->result.type = is_real ? TYPE_F : how > REDUCE_MAX ? TYPE_UD : TYPE_D;
    return inst->result;
}

/* Sub-groups are runs of local ids, unless the hardware has made those in an order of its own. */
static Operand select_sub_group_id(Selector *s)
{
    if (ir.device->loads_own_payload)
        return retype(make_operand(FILE_SCALAR, THREAD_NUMBER_BYTE), TYPE_UB);
    Operand linear = {0};
    for (int dimension = 2; dimension >= 0; dimension--) {
        Operand id = retype(make_operand(FILE_FIRST_LOCAL_ID, dimension), TYPE_UW);
        Operand size = retype(hidden_dword(s->kernel, GEN_LOCAL_SIZE, dimension), TYPE_UW);
        linear = linear.file ? multiply_add(s, linear, size, id) : id;
    }
    Operand shift = alu(s, OP_FBL, TYPE_UD, OPERANDS(make_operand(FILE_PER_LANE, 1)))->result;
    return alu(s, OP_SHR, TYPE_UD, OPERANDS(linear, shift))->result;
}

static Operand select_matrix_product(Selector *s)
{
    uint64_t pair_code = constant_operand(s->current, 0), a = pair_code % PRECISIONS,
             b = pair_code / PRECISIONS;
    bool is_real = a >= PRECISION_F16;
    if (is_real ? a != b : a / 2 != b / 2)
        fail_at(s->current, "there is no such matrix product");
    Operand sources[MAX_SOURCES];
    unsigned count = LLVMGetNumArgOperands(s->current) - 1;
    for (unsigned i = 0; i < count; i++)
        sources[i] = in_vector(s, source(s, 1 + i));
    Inst *inst = append(s, OP_DPAS, member_count(type_of(s->current)), count, sources);
    inst->function = pair_code;
    inst->result.type = is_real ? TYPE_F : TYPE_D;
    s->kernel->has_dpas = true;
    return inst->result;
}

Operand select_across_lanes(Selector *s, GenOp op)
{
    switch (op) {
    case GEN_LANE: return append(s, OP_LANE_INDEX, 1, 0, NULL)->result;
    case GEN_SUB_GROUP_ID: return select_sub_group_id(s);
    case GEN_REDUCE: return select_reduction(s);
    case GEN_DPAS: return select_matrix_product(s);
    default: return select_shuffle(s, op);
    }
}
