/* Selection of what a thread's lanes do together: shuffles, reductions and matrix products. */
#include "lib/ir/kernel.h"
#include "tools/emit/payload.h"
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
    if (op != GEN_SHUFFLE_REGION) {
        /* A field of the lanes is the same field of what they exchange. */
        bool keeps_field = x.file == FILE_VARIABLE && is_field(x) && !x.region && !x.modifiers;
        Operand lanes = as_vector(s, keeps_field ? make_operand(FILE_VARIABLE, x.value) : x);
        Operand result =
            append_across(s, OP_SHUFFLE, OPERANDS(lanes, plain(s, source(s, 1))))->result;
        x.value = result.value;
        return keeps_field ? x : result;
    }
    x = as_vector(s, x);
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

static bool has_only_images(Value kernel)
{
    bool has_image = false;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        if (is_pointer_argument(kernel, i))
            return false;
        has_image |= object_kind(kernel, i) && object_kind(kernel, i)->axes;
    }
    return has_image;
}

static Operand first_local_id(int dimension)
{
    return retype(make_operand(FILE_FIRST_LOCAL_ID, dimension), TYPE_UW);
}

static Operand local_size(Selector *s, int dimension)
{
    return retype(hidden_dword(s->kernel, GEN_LOCAL_SIZE, dimension), TYPE_UW);
}

static Operand integer(Selector *s, Opcode op, Operand x, Operand y)
{
    return alu(s, op, TYPE_D, OPERANDS(x, y))->result;
}

static Operand least(Selector *s, Operand x, Operand y)
{
    return alu_if(s, OP_SEL, COND_LT, TYPE_D, x, y)->result;
}

/* For a kernel with images and no buffers, the runtime cuts a flat group into tiles where it can:
 * two by four for SIMD8, and else four wide. This is the rows of the thread's tile, or 1. */
static Operand tile_height(Selector *s)
{
    Operand quarter = integer(s, OP_ASR, make_operand(FILE_PER_LANE, 1), immediate(2));
    Operand width_bits = integer(s, OP_ADD, least(s, quarter, immediate(4)), immediate(-1));
    Operand odd = integer(s, OP_OR, integer(s, OP_AND, local_size(s, 0), width_bits),
                          integer(s, OP_AND, local_size(s, 1), immediate(3)));
    odd = integer(s, OP_OR, odd, integer(s, OP_XOR, local_size(s, 2), immediate(1)));
    Operand rows_left =
        integer(s, OP_ADD, local_size(s, 1), modified(s, first_local_id(1), TYPE_D, MODIFY_NEGATE));
    Operand height =
        least(s, alu_if(s, OP_SEL, COND_GE, TYPE_D, quarter, immediate(4))->result, rows_left);
    Operand is_tiled = alu_if(s, OP_CMP, COND_EQ, TYPE_D, odd, immediate(0))->result;
    return alu(s, OP_SEL, TYPE_D, OPERANDS(height, immediate(1), is_tiled))->result;
}

/* It is the work-items before the thread's first, in threads, unless the hardware tells it. */
static Operand select_sub_group_id(Selector *s)
{
    if (ir.device->loads_own_payload)
        return retype(make_operand(FILE_SCALAR, THREAD_NUMBER_BYTE), TYPE_UB);
    Operand before = first_local_id(0);
    if (has_only_images(s->kernel->function))
        before = multiply(s, tile_height(s), before);
    Operand rows = multiply_add(s, first_local_id(2), local_size(s, 1), first_local_id(1));
    before = multiply_add(s, rows, local_size(s, 0), before);
    Operand shift = alu(s, OP_FBL, TYPE_UD, OPERANDS(make_operand(FILE_PER_LANE, 1)))->result;
    return alu(s, OP_SHR, TYPE_UD, OPERANDS(before, shift))->result;
}

static Operand select_matrix_product(Selector *s)
{
    uint64_t pair_code = constant_operand(s->current, 0), a = pair_code % PRECISIONS,
             b = pair_code / PRECISIONS;
    if (!is_matrix_product(a, b))
        fail_at(s->current, "there is no such matrix product");
    Operand sources[MAX_SOURCES];
    unsigned count = LLVMGetNumArgOperands(s->current) - 1;
    for (unsigned i = 0; i < count; i++)
        sources[i] = in_vector(s, source(s, 1 + i));
    Inst *inst = append(s, OP_DPAS, member_count(type_of(s->current)), count, sources);
    inst->function = pair_code;
    inst->result.type = precision_bits(a) == 16 ? TYPE_F : TYPE_D;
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
