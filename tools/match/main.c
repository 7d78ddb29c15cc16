/* match: replaces patterns of legal IR by Gen operations. Three sweeps go from the largest patterns
 * to the smallest, so that a small one never takes a part of a large one. */
#include "lib/ir/kernel.h"
#include "lib/ir/legal.h"
#include "lib/ir/unmasked.h"
#include "tools/match/match.h"

static const char *precise_option;

static const StageOption options[] = {
    {"precise", 0, NULL, "make no float mad, lrp or pred-add, whatever the flags allow",
     &precise_option},
    {0},
};

static unsigned required_width;
static Uniformity uniformity;

Value matched(const char *id, Value replacement)
{
    if (is_disabled(id))
        return NULL;
    report_rewrite(id);
    return replacement;
}

bool is_precise(void)
{
    return precise_option;
}

bool is_varying(Value value)
{
    return LLVMIsAInstruction(value) && spread_of(&uniformity, value) == VARYING;
}

Value keep_varying(Value new_value)
{
    map_set_number(&uniformity.spreads, new_value, VARYING);
    return new_value;
}

#define FIRST_OF(first, second) ((found = (first)) ? found : (second))

static Value match_real_sum(Value value)
{
    Value found;
    return FIRST_OF(match_fraction(value),
                    FIRST_OF(match_interpolation(value), match_conditional_add(value)));
}

static Value match_idiom(Value value)
{
    Value found;
    switch (gen_op_of(value)) {
    case GEN_SMIN:
    case GEN_SMAX:
    case GEN_UMIN: return FIRST_OF(match_real_clamp(value), match_integer_clamp(value));
    case GEN_FMIN:
    case GEN_FMAX:
    case GEN_TO_SIGNED:
    case GEN_TO_UNSIGNED: return match_real_clamp(value);
    case GEN_MAD: return match_real_sum(value);
    case GEN_EXP2: return match_power(value);
    case GEN_INV: return match_reciprocal(value);
    case GEN_CANONICALIZE: return match_canonicalize(value);
    case GEN_SIMD_WIDTH: return match_width(value, required_width);
    case GEN_SHUFFLE: return match_shuffle(value);
    case GEN_DP4A: return match_dot_product(value);
    case GEN_SADD_SAT:
    case GEN_UADD_SAT: return match_dot_sum(value);
    default: break;
    }
    switch (opcode_of(value)) {
    case LLVMSelect: return FIRST_OF(match_real_clamp(value), match_extreme(value));
    case LLVMFAdd:
    case LLVMFSub: return match_real_sum(value);
    case LLVMAdd: return FIRST_OF(match_width(value, required_width), match_dot_sum(value));
    case LLVMSub:
    case LLVMMul:
    case LLVMShl: return match_width(value, required_width);
    case LLVMLShr:
    case LLVMAShr: return match_average(value);
    default: return NULL;
    }
}

static Value match_operation(Value value)
{
    Value found;
    switch (gen_op_of(value)) {
    case GEN_DP4A:
        return ir.device->has_dpas && required_width == ROW_LANES ? match_matrix_row(value) : NULL;
    case GEN_ABS: return match_sign(value);
    case GEN_MAD: return type_of(value) == ir.i32 ? NULL : matched("fma", NULL);
    case GEN_LOAD:
    case GEN_STORE:
    case GEN_BLOCK_LOAD:
    case GEN_BLOCK_STORE: return match_address(value);
    default: break;
    }
    switch (opcode_of(value)) {
    case LLVMFNeg: return match_sign(value);
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: return type_of(value) == ir.i32 ? match_logic(value) : NULL;
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return match_shift(value);
    case LLVMMul: return match_multiply(value);
    case LLVMAdd: return match_integer_add(value);
    case LLVMSub: return FIRST_OF(match_sign(value), match_integer_add(value));
    case LLVMFAdd:
    case LLVMFSub: return match_real_add(value);
    case LLVMSelect:
    case LLVMSIToFP:
    case LLVMUIToFP: return match_boolean_real(value);
    default: return NULL;
    }
}

/* These save instructions only where there is a value for each lane. */
static Value match_across_instructions(Value value)
{
    if (!is_varying(value))
        return NULL;
    Value found = NULL;
    switch (opcode_of(value)) {
    case LLVMICmp:
    case LLVMFCmp: found = match_test(value); break;
    case LLVMAnd:
    case LLVMOr: found = match_chain(value); break;
    case LLVMSelect:
        found = type_of(value) == ir.i1 ? match_chain(value) : match_choice(value);
        break;
    case LLVMAdd:
    case LLVMSub: found = match_carry(value); break;
    default:
        found = gen_op_of(value) == GEN_SHUFFLE   ? match_uniform_shuffle(value)
                : gen_op_of(value) == GEN_TO_HALF ? match_half_arithmetic(value)
                                                  : match_wide_product(value);
    }
    return found ? keep_varying(found) : NULL;
}

/* What a pattern has used up must go at once, or it would count as a use of its operands. */
static void erase_with_operands(Value instruction)
{
    static Values unused;
    PUSH(unused, instruction);
    while (unused.count) {
        Value user = POP(unused);
        for (int i = 0, count = LLVMGetNumOperands(user); i < count; i++) {
            Value used = LLVMIsAInstruction(operand(user, i));
            if (!used)
                continue;
            LLVMSetOperand(user, i, LLVMGetPoison(type_of(used)));
            if (!LLVMGetFirstUse(used) && !LLVMIsAPHINode(used) &&
                gen_operations[gen_op_of(used)].kind < GEN_KIND_READ)
                PUSH(unused, used);
        }
        LLVMInstructionEraseFromParent(user);
    }
}

static void sweep(const Flow *flow, Value (*match)(Value))
{
    for (int i = 0; i < flow->count; i++)
        FOR_INSTRUCTIONS (instruction, flow->blocks[i].block) {
            build_before(instruction);
            Value replacement = match(instruction);
            if (replacement) {
                LLVMReplaceAllUsesWith(instruction, replacement);
                erase_with_operands(instruction);
            }
        }
}

/* emit fuses some operations with the instruction just before, so their operand moves there. */
static void bring_operand(Value call)
{
    GenOp op = gen_op_of(call);
    bool fuses_second =
        op == GEN_MOVE || op == GEN_PREDICATED || op == GEN_BOTH || op == GEN_EITHER;
    if (!fuses_second && op != GEN_PLACE && op != GEN_SATURATE && op != GEN_NARROW &&
        op != GEN_TEST)
        return;
    Value fused = operand(call, op == GEN_PLACE ? 4 : fuses_second);
    if (!can_fold(fused, call) || LLVMIsAPHINode(fused) ||
        gen_operations[gen_op_of(fused)].kind > GEN_KIND_PURE)
        return;
    LLVMInstructionRemoveFromParent(fused);
    build_before(call);
    LLVMInsertIntoBuilder(ir.builder, fused);
    bring_operand(fused);
}

static void match_kernel(Value kernel)
{
    report_select(kernel);
    required_width = required_simd_width(kernel);
    for (unsigned regions = lift_unmasked_regions(kernel); regions; regions--)
        report_rewrite("unmasked");
    Flow flow = flow_analyze(kernel);
    sweep(&flow, match_idiom);
    sweep(&flow, match_operation);
    uniformity = uniformity_analyze(&flow);
    sweep(&flow, match_across_instructions);
    remove_dead_code(kernel);
    FOR_CODE (instruction, kernel)
        bring_operand(instruction);
    count_forms(kernel);
    uniformity_release(&uniformity);
    flow_release(&flow);
}

int main(int argc, char **argv)
{
    stage_begin(STAGE_MATCH, argc, argv, options);
    FOR_KERNELS (kernel)
        match_kernel(kernel);
    Illegal illegal = find_illegal();
    if (illegal.where)
        fail_internal("%s: match has made %s", location_of(illegal.where), illegal.why);
    return stage_end();
}
