/* Selection: the walk over the routines and their blocks, and arithmetic, phis and branches. */
#include "tools/emit/select.h"

#include "lib/ir/build.h"
#include "lib/ir/kernel.h"
#include "lib/ir/unmasked.h"

#include <string.h>

/* Operations that are one instruction. Where `type` is left out it is TYPE_D. For a
 * double, each type stands for its 64-bit form. */
typedef struct {
    bool exists;
    uint8_t op, type, result_type, condition, function;
    bool converts, saturates;
} Form;

#define FORM(opcode, ...) {.exists = true, .op = OP_##opcode, __VA_ARGS__}
#define REAL .type = TYPE_F
#define UNSIGNED .type = TYPE_UD
#define TO(type) .converts = true, .result_type = TYPE_##type

static const Form instruction_forms[] = {
    [LLVMAdd] = FORM(ADD, ),
    [LLVMAnd] = FORM(AND, ),
    [LLVMOr] = FORM(OR, ),
    [LLVMXor] = FORM(XOR, ),
    [LLVMShl] = FORM(SHL, ),
    [LLVMLShr] = FORM(SHR, UNSIGNED),
    [LLVMAShr] = FORM(ASR, ),
    [LLVMUDiv] = FORM(MATH, UNSIGNED, .function = MATH_QUOTIENT),
    [LLVMURem] = FORM(MATH, UNSIGNED, .function = MATH_REMAINDER),
    [LLVMSDiv] = FORM(MATH, .function = MATH_QUOTIENT),
    [LLVMSRem] = FORM(MATH, .function = MATH_REMAINDER),
    [LLVMFAdd] = FORM(ADD, REAL),
    [LLVMFMul] = FORM(MUL, REAL),
    [LLVMSIToFP] = FORM(MOV, TO(F)),
    [LLVMUIToFP] = FORM(MOV, UNSIGNED, TO(F)),
    [LLVMFPExt] = FORM(MOV, REAL, TO(F)),
    [LLVMFPTrunc] = FORM(MOV, REAL, TO(F)),
    [LLVMFPToSI] = FORM(MOV, REAL, TO(D)),
    [LLVMFPToUI] = FORM(MOV, REAL, TO(UD)),
};

static const Form gen_forms[GEN_COUNT] = {
    [GEN_SMULH] = FORM(MACH, ),
    [GEN_UMULH] = FORM(MACH, UNSIGNED),
    [GEN_SMIN] = FORM(SEL, .condition = COND_LT),
    [GEN_SMAX] = FORM(SEL, .condition = COND_GE),
    [GEN_UMIN] = FORM(SEL, UNSIGNED, .condition = COND_LT),
    [GEN_UMAX] = FORM(SEL, UNSIGNED, .condition = COND_GE),
    [GEN_FMIN] = FORM(SEL, REAL, .condition = COND_LT),
    [GEN_FMAX] = FORM(SEL, REAL, .condition = COND_GE),
    [GEN_SADD_SAT] = FORM(ADD, .saturates = true),
    [GEN_UADD_SAT] = FORM(ADD, UNSIGNED, .saturates = true),
    [GEN_SHL] = FORM(SHL, ),
    [GEN_SHR] = FORM(SHR, UNSIGNED),
    [GEN_ASR] = FORM(ASR, ),
    [GEN_ROL] = FORM(ROL, UNSIGNED),
    [GEN_ROR] = FORM(ROR, UNSIGNED),
    [GEN_LZD] = FORM(LZD, UNSIGNED),
    [GEN_CBIT] = FORM(CBIT, UNSIGNED),
    [GEN_BFREV] = FORM(BFREV, UNSIGNED),
    [GEN_RNDD] = FORM(RNDD, REAL),
    [GEN_RNDU] = FORM(RNDU, REAL),
    [GEN_RNDE] = FORM(RNDE, REAL),
    [GEN_RNDZ] = FORM(RNDZ, REAL),
    [GEN_INV] = FORM(MATH, REAL, .function = MATH_INV),
    [GEN_SQRT] = FORM(MATH, REAL, .function = MATH_SQRT),
    [GEN_RSQ] = FORM(MATH, REAL, .function = MATH_RSQ),
    [GEN_LOG2] = FORM(MATH, REAL, .function = MATH_LOG),
    [GEN_EXP2] = FORM(MATH, REAL, .function = MATH_EXP),
    [GEN_SIN] = FORM(MATH, REAL, .function = MATH_SIN),
    [GEN_COS] = FORM(MATH, REAL, .function = MATH_COS),
    [GEN_TO_SIGNED] = FORM(MOV, REAL, TO(D)),
    [GEN_TO_UNSIGNED] = FORM(MOV, REAL, TO(UD)),
    [GEN_FROM_SIGNED] = FORM(MOV, TO(F)),
    [GEN_FROM_UNSIGNED] = FORM(MOV, UNSIGNED, TO(F)),
    [GEN_TO_HALF] = FORM(MOV, REAL, TO(HF)),
    [GEN_AVG] = FORM(AVG, ),
    [GEN_UAVG] = FORM(AVG, UNSIGNED),
    [GEN_FRC] = FORM(FRC, REAL),
    [GEN_POW] = FORM(MATH, REAL, .function = MATH_POW),
};

static void remember(Selector *s, Value value, Operand operand)
{
    uintptr_t bits;
    memcpy(&bits, &operand, sizeof bits);
    map_set_number(&s->operands, value, bits);
}

static bool is_scalar_value(const Selector *s, Value value)
{
    return s->use_scalars && spread_of(&s->uniformity, value) != VARYING;
}

static Operand operand_for(Selector *s, Value value)
{
    if (type_of(value) == ir.f64 && LLVMIsConstant(value)) {
        uint64_t bits = 0;
        get_constant(LLVMConstBitCast(value, ir.i64), &bits);
        return pooled(s, immediate(bits), immediate(bits >> 32));
    }
    if (LLVMIsAConstantInt(value))
        return immediate(LLVMConstIntGetSExtValue(value));
    if (LLVMIsAConstantFP(value))
        return operand_for(s, LLVMConstBitCast(value, ir.i32));
    if (LLVMIsUndef(value))
        return immediate(0);
    Operand operand;
    uintptr_t bits = map_number(&s->operands, value);
    if (!bits)
        fail_at(s->current, "a value is used before it is defined");
    memcpy(&operand, &bits, sizeof operand);
    return operand;
}

Operand source(Selector *s, unsigned index)
{
    return operand_for(s, operand(s->current, index));
}

static DataType sized_for(Value value, DataType type)
{
    return type_of(value) != ir.f64 ? type
           : type == TYPE_F         ? TYPE_DF
           : type == TYPE_D         ? TYPE_Q
                                    : TYPE_UQ;
}

static DataType type_for(Value value)
{
    return type_of(value) == ir.f64 ? TYPE_DF : type_of(value) == ir.f32 ? TYPE_F : TYPE_D;
}

/* A result that is narrower than its source keeps the source's pitch, so it starts out wide. */
static Operand select_conversion(Selector *s, DataType from, DataType to)
{
    Operand x = source(s, 0);
    bool widens = types[to].size == 8 && types[from].size < 8;
    if (is_field(x) && ir.device->has_rigid_floats)
        x = plain(s, x);
    Inst *inst = widens ? append(s, OP_MOV, 1, OPERANDS(retype(beside_qwords(s, x), from)))
                        : alu(s, OP_MOV, from, OPERANDS(x));
    inst->result.type = to;
    if (widens)
        make_wide(s->kernel, inst->defines);
    return types[from].size == 8 && types[to].size < 8 ? copy_dword(s, inst->result, 0)
                                                       : inst->result;
}

static Operand select_form(Selector *s, const Form *form, unsigned count)
{
    DataType type = sized_for(operand(s->current, 0), form->type);
    if (form->converts)
        return natural(s, select_conversion(s, type, sized_for(s->current, form->result_type)));
    Operand x = source(s, 0), y = count > 1 ? source(s, 1) : x;
    Inst *inst = form->condition ? alu_if(s, form->op, form->condition, type, x, y)
                                 : alu(s, form->op, type, count, (Operand[]){x, y});
    inst->function = form->function;
    inst->saturates = form->saturates;
    return inst->result;
}

static Operand select_bfn(Selector *s)
{
    Inst *inst = alu(s, OP_BFN, TYPE_UD, OPERANDS(source(s, 0), source(s, 1), source(s, 2)));
    inst->function = constant_operand(s->current, 3);
    return inst->result;
}

Comparison comparison_for(const Selector *s, uint64_t predicate)
{
    static const Comparison comparisons[] = {
        [LLVMRealOEQ] = {COND_EQ, TYPE_F}, [LLVMRealUNE] = {COND_NE, TYPE_F},
        [LLVMRealOGT] = {COND_GT, TYPE_F}, [LLVMRealOGE] = {COND_GE, TYPE_F},
        [LLVMRealOLT] = {COND_LT, TYPE_F}, [LLVMRealOLE] = {COND_LE, TYPE_F},
        [LLVMIntEQ] = {COND_EQ, TYPE_D},   [LLVMIntNE] = {COND_NE, TYPE_D},
        [LLVMIntSGT] = {COND_GT, TYPE_D},  [LLVMIntSGE] = {COND_GE, TYPE_D},
        [LLVMIntSLT] = {COND_LT, TYPE_D},  [LLVMIntSLE] = {COND_LE, TYPE_D},
        [LLVMIntUGT] = {COND_GT, TYPE_UD}, [LLVMIntUGE] = {COND_GE, TYPE_UD},
        [LLVMIntULT] = {COND_LT, TYPE_UD}, [LLVMIntULE] = {COND_LE, TYPE_UD},
    };
    if (predicate >= COUNT_OF(comparisons) || !comparisons[predicate].condition)
        fail_at(s->current, "there is no such comparison");
    return comparisons[predicate];
}

static Operand select_comparison(Selector *s, bool is_real)
{
    unsigned row = is_real ? (unsigned)LLVMGetFCmpPredicate(s->current)
                           : (unsigned)LLVMGetICmpPredicate(s->current);
    Operand x = source(s, 0), y = source(s, 1);
    Comparison comparison = comparison_for(s, row);
    DataType type = sized_for(operand(s->current, 0), comparison.type);
    return alu_if(s, OP_CMP, comparison.condition, type, x, y)->result;
}

Operand select_choice(Selector *s)
{
    Operand condition = source(s, 0), x = source(s, 1), y = source(s, 2);
    if (type_of(s->current) == ir.i1 && (x.file == FILE_IMMEDIATE || y.file == FILE_IMMEDIATE)) {
        Operand fixed = x.file == FILE_IMMEDIATE ? x : y, other = x.file == FILE_IMMEDIATE ? y : x;
        if ((x.file == FILE_IMMEDIATE) != (fixed.value != 0))
            condition = modified(s, condition, TYPE_D, MODIFY_INVERT);
        return alu(s, fixed.value ? OP_OR : OP_AND, TYPE_D, OPERANDS(condition, other))->result;
    }
    /* Floats move as integers unless a modifier says otherwise, which keeps every bit of a NaN. */
    DataType type =
        x.modifiers || y.modifiers ? type_for(s->current) : sized_for(s->current, TYPE_D);
    return alu(s, OP_SEL, type, OPERANDS(x, y, as_boolean(s, condition)))->result;
}

static Operand select_subtraction(Selector *s, DataType type)
{
    Operand x = source(s, 0), y = modified(s, source(s, 1), type, MODIFY_NEGATE);
    return alu(s, OP_ADD, type, OPERANDS(x, y))->result;
}

static Operand select_dot_product(Selector *s)
{
    unsigned how = constant_operand(s->current, 3);
    DataType type = how & (DOT_FIRST_SIGNED | DOT_SECOND_SIGNED) ? TYPE_D : TYPE_UD;
    Inst *inst = alu(s, OP_DP4A, type, OPERANDS(source(s, 0), source(s, 1), source(s, 2)));
    inst->sources[1].type = how & DOT_FIRST_SIGNED ? TYPE_D : TYPE_UD;
    inst->sources[2].type = how & DOT_SECOND_SIGNED ? TYPE_D : TYPE_UD;
    inst->saturates = how & DOT_SATURATES;
    return inst->result;
}

/* The high dword is the first result. It is made in the accumulator, or with its help. */
static Operand select_halves(Selector *s, GenOp op)
{
    Operand x = source(s, 0), y = source(s, 1);
    Inst *inst;
    if (op == GEN_MUL_WIDE) {
        inst = alu(s, OP_MACH, constant_operand(s->current, 2) ? TYPE_D : TYPE_UD, OPERANDS(x, y));
    } else {
        Operand high = plain(s, source(s, 2));
        inst = alu(s, constant_operand(s->current, 3) ? OP_SUBB : OP_ADDC, TYPE_UD, OPERANDS(x, y));
        inst->sources[inst->source_count++] = high;
    }
    VariableId low = new_variable(s->kernel, s->block, false);
    variable(s->kernel, low)->definition = inst;
    inst->result_count++;
    return inst->result;
}

static Operand select_half_arithmetic(Selector *s, GenOp op)
{
    unsigned count = gen_operations[op].operands - 1;
    Operand halves[3];
    for (unsigned i = 0; i < count; i++) {
        Operand x = source(s, i), *half = &halves[op == GEN_HALF_MAD ? (i + 1) % 3 : i];
        *half = field_of(s, x.file == FILE_LOCAL_ID ? copy(s, x) : x, 0, TYPE_HF);
        half->modifiers = constant_operand(s->current, count) >> i & 1 ? MODIFY_NEGATE : 0;
    }
    Opcode opcode = op == GEN_HALF_MAD ? OP_MAD : op == GEN_HALF_MUL ? OP_MUL : OP_ADD;
    Inst *inst = append(s, opcode, 1, count, halves);
    inst->result.type = TYPE_HF;
    variable(s->kernel, inst->defines)->alignment = count == 3 ? 2 : 1;
    return natural(s, inst->result);
}

static Operand select_modifier(Selector *s, DataType type)
{
    uint64_t how = constant_operand(s->current, 1);
    if (how > (type == TYPE_D ? MODIFY_INVERT : MODIFY_NEGATE | MODIFY_ABSOLUTE))
        fail_at(s->current, "there is no such modifier");
    return modified(s, source(s, 0), type, how);
}

static Operand select_field(Selector *s)
{
    unsigned start = constant_operand(s->current, 1), width = constant_operand(s->current, 2);
    bool is_signed = constant_operand(s->current, 3);
    if ((width != 8 && width != 16) || start % width || start >= 32)
        fail_at(s->current, "a field must be an aligned byte or word");
    return field_of(s, source(s, 0), start / 8, field_type(width, is_signed));
}

static void select_subroutine_call(Selector *s)
{
    const Routine *callee = routine_of(s->kernel, operand(s->current, 0));
    if (!callee || callee <= s->kernel->blocks[s->block].routine)
        fail_at(s->current, "a subroutine must follow its callers");
    s->is_scalar = false;
    append(s, OP_CALL, 0, OPERANDS(immediate(callee->entry)))->access =
        (Access){.memory = MEMORY_GLOBAL | MEMORY_LOCAL | MEMORY_PRIVATE, .is_ordered = true};
}

static Operand select_call(Selector *s)
{
    GenOp op = gen_op_of(s->current);
    DataType type = type_for(s->current);
    if (is_row_operation(op))
        return select_rows(s, op);
    if (op >= GEN_TYPED_LOAD && op <= GEN_MEDIA_STORE)
        return select_typed(s, op);
    if (gen_operations[op].kind == GEN_KIND_LANES || op == GEN_LANE || op == GEN_SUB_GROUP_ID)
        return select_across_lanes(s, op);
    if (is_image_operation(op))
        return select_image(s, op);
    if (gen_operations[op].kind == GEN_KIND_HIDDEN)
        return select_hidden(s, op);
    switch (op) {
    case GEN_MAD:
        if (type == TYPE_D)
            return multiply_add(s, source(s, 0), source(s, 1), source(s, 2));
        return alu(s, OP_MAD, type, OPERANDS(source(s, 2), source(s, 0), source(s, 1)))->result;
    case GEN_ADD3:
        return alu(s, OP_ADD3, TYPE_D, OPERANDS(source(s, 0), source(s, 1), source(s, 2)))->result;
    case GEN_BFN: return select_bfn(s);
    case GEN_PAIR: {
        Operand low = plain(s, source(s, 0));
        return pair(s, low, plain(s, source(s, 1)));
    }
    case GEN_WORD: return copy_dword(s, source(s, 0), constant_operand(s->current, 1) != 0);
    case GEN_ABS: return copy(s, modified(s, source(s, 0), type, MODIFY_ABSOLUTE));
    case GEN_MODIFY: return select_modifier(s, type);
    case GEN_FIELD: return select_field(s);
    case GEN_FROM_HALF: return copy(s, field_of(s, source(s, 0), 0, TYPE_HF));
    case GEN_HALF_ADD:
    case GEN_HALF_MUL:
    case GEN_HALF_MAD: return select_half_arithmetic(s, op);
    case GEN_LRP:
        return alu(s, OP_LRP, TYPE_F, OPERANDS(source(s, 0), source(s, 1), source(s, 2)))->result;
    case GEN_DP4A: return select_dot_product(s);
    case GEN_ADD_WIDE:
    case GEN_MUL_WIDE: return select_halves(s, op);
    case GEN_SATURATE:
    case GEN_NARROW:
    case GEN_PREDICATED:
    case GEN_TEST:
    case GEN_BOTH:
    case GEN_EITHER: return select_fused(s, op);
    case GEN_CANONICALIZE:
        return alu(s, OP_MUL, type,
                   OPERANDS(source(s, 0), operand_for(s, real(type_of(s->current), 1))))
            ->result;
    case GEN_OPAQUE: return source(s, 0);
    case GEN_CALL: select_subroutine_call(s); return (Operand){0};
    case GEN_BREAKPOINT:
    case GEN_FENCE:
    case GEN_BARRIER: select_synchronization(s, op); return (Operand){0};
    default:
        return gen_forms[op].exists ? select_form(s, &gen_forms[op], gen_operations[op].operands)
                                    : select_access(s, op);
    }
}

static bool is_read_in_other_block(Value instruction)
{
    FOR_USERS (user, instruction)
        if (LLVMIsAPHINode(user) ||
            LLVMGetInstructionParent(user) != LLVMGetInstructionParent(instruction))
            return true;
    return false;
}

/* A scalar load fills a register per result. One that lives on is packed among the other scalars.
 */
static Operand unpack_result(Selector *s, Operand result)
{
    Variable *loaded = variable(s->kernel, result.value);
    if (!loaded->is_scalar)
        return result;
    bool is_brief =
        has_one_use(s->current) && loaded->block == s->block && !is_read_in_other_block(s->current);
    return is_brief ? result : copy(s, result);
}

static Operand select_value(Selector *s)
{
    LLVMOpcode opcode = opcode_of(s->current);
    Operand result;
    switch (opcode) {
    case LLVMCall:
        result = select_call(s);
        return gen_op_of(s->current) == GEN_LOAD && kind_of(s->current) != LLVMStructTypeKind
                   ? unpack_result(s, result)
                   : result;
    case LLVMExtractValue:
        result = source(s, 0);
        result.value += *LLVMGetIndices(s->current);
        return unpack_result(s, result);
    case LLVMICmp:
    case LLVMFCmp: return select_comparison(s, opcode == LLVMFCmp);
    case LLVMSelect: return select_choice(s);
    case LLVMSub:
    case LLVMFSub: return select_subtraction(s, type_for(s->current));
    case LLVMMul: return multiply(s, source(s, 0), source(s, 1));
    case LLVMFNeg: return copy(s, modified(s, source(s, 0), type_for(s->current), MODIFY_NEGATE));
    case LLVMZExt: return alu(s, OP_AND, TYPE_D, OPERANDS(source(s, 0), immediate(1)))->result;
    case LLVMBitCast:
        result = source(s, 0);
        return result.region && types[result.type].size == 4 && !result.modifiers
                   ? result
                   : plain(s, result);
    case LLVMSExt:
    case LLVMFreeze: return source(s, 0);
    case LLVMXor:
        if (type_of(s->current) == ir.i1 && is_constant(operand(s->current, 1), 1))
            return modified(s, source(s, 0), TYPE_D, MODIFY_INVERT);
        break;
    default: break;
    }
    return select_form(s, &instruction_forms[opcode], LLVMGetNumOperands(s->current));
}

static void select_instruction(Selector *s, Value instruction)
{
    s->current = instruction;
    s->is_scalar = is_scalar_value(s, instruction);
    size_t variables = s->kernel->variables.count;
    Operand result = select_value(s);
    if (s->kernel->longest_group)
        fold_pick(s);
    if (result.file == FILE_VARIABLE && result.value >= variables)
        s->last_computed = instruction;
    if (!result.file)
        return;
    /* A view of a scalar must not stand for a value that outlives it, past a divergent loop. */
    if (!s->is_scalar && result.file == FILE_VARIABLE && !is_vector(s->kernel, result))
        result = copy(s, result);
    /* In a branch that only some lanes take, only their part of a register is sure to be there. */
    if (result.region && is_read_in_other_block(instruction))
        result = copy(s, result);
    remember(s, instruction, result.modifiers || is_field(result) ? result : natural(s, result));
}

static void create_phis(Selector *s, int index)
{
    Block *block = &s->kernel->blocks[index];
    FOR_PHIS (phi, block->flow->block) {
        VariableId id = new_variable(s->kernel, index, is_scalar_value(s, phi));
        PUSH(block->phis,
             (Phi){id, ARENA_ARRAY(&s->kernel->arena, Operand, block->flow->predecessors.count)});
        if (type_of(phi) == ir.f64)
            make_wide(s->kernel, id);
        remember(s, phi, natural(s, make_operand(FILE_VARIABLE, id)));
    }
}

static void feed_phis(Selector *s, const Block *target)
{
    BasicBlock from = s->kernel->blocks[s->block].flow->block;
    int edge = predecessor_index(target, s->block);
    const Phi *next = target->phis.items;
    FOR_PHIS (phi, target->flow->block) {
        unsigned i = 0;
        while (LLVMGetIncomingBlock(phi, i) != from)
            i++;
        Value incoming = LLVMGetIncomingValue(phi, i);
        if (!LLVMIsUndef(incoming))
            next->incoming[edge] = plain(s, operand_for(s, incoming));
        next++;
    }
}

/* The boolean, if all that the branch asks is whether any lane has it. Its flag then answers. */
static Value lanes_tested_by(Selector *s, Value terminator)
{
    Value test =
        s->kernel->is_explicit && LLVMIsABranchInst(terminator) && LLVMIsConditional(terminator)
            ? LLVMGetCondition(terminator)
            : NULL;
    Value mask = test && LLVMIsAICmpInst(test) ? operand(test, 0) : NULL;
    if (!mask || gen_op_of(mask) != GEN_MASK || LLVMGetICmpPredicate(test) > LLVMIntNE ||
        !LLVMIsNull(operand(test, 1)) || !has_one_use(test) || !has_one_use(mask) ||
        LLVMGetInstructionParent(mask) != LLVMGetInstructionParent(terminator) ||
        LLVMGetSuccessor(terminator, 0) == LLVMGetSuccessor(terminator, 1))
        return NULL;
    Value lanes = operand(mask, 0);
    return opcode_of(lanes) != LLVMXor && opcode_of(lanes) != LLVMFreeze &&
                   spread_of(&s->uniformity, lanes) == VARYING
               ? lanes
               : NULL;
}

static void select_terminator(Selector *s, Block *block, Value terminator)
{
    s->current = terminator;
    for (int i = 0; i < block->flow->successor_count; i++)
        feed_phis(s, &s->kernel->blocks[block->flow->successors[i]]);
    if (block->flow->successor_count < 2)
        return;
    Value condition = LLVMGetCondition(terminator);
    block->branches_uniformly =
        s->use_scalars && spread_of(&s->uniformity, condition) == GROUP_UNIFORM;
    s->is_scalar = false;
    Value lanes = lanes_tested_by(s, terminator);
    block->branch =
        append(s, OP_BRANCH, 0, OPERANDS(as_boolean(s, operand_for(s, lanes ? lanes : condition))));
    if (lanes)
        block->branch->function =
            LLVMGetICmpPredicate(condition) == LLVMIntNE ? PREDICATE_ANY : PREDICATE_NOT_ANY;
    block->branch->reads_boolean = true;
}

static void select_block(Selector *s, int index)
{
    Block *block = &s->kernel->blocks[index];
    s->block = index;
    s->block_pool.count = 0;
    if (s->outer_loop == NO_BLOCK || !loop_holds(&s->kernel->flow, s->outer_loop, index)) {
        s->outer_loop = block->flow->loop;
        s->loop_pool.count = 0;
    }
    Value end = LLVMGetBasicBlockTerminator(block->flow->block),
          test = lanes_tested_by(s, end) ? LLVMGetCondition(end) : NULL;
    FOR_INSTRUCTIONS (instruction, block->flow->block)
        if (instruction == end)
            select_terminator(s, block, instruction);
        else if (!LLVMIsAPHINode(instruction) &&
                 (!test || (instruction != test && instruction != operand(test, 0))))
            select_instruction(s, instruction);
}

static void select_routine(Selector *s, const Routine *routine)
{
    Kernel *kernel = s->kernel;
    s->block = routine->entry;
    s->outer_loop = NO_BLOCK;
    s->block_pool.count = s->loop_pool.count = 0;
    for (int i = routine->entry; i <= routine->exit; i++) {
        kernel->blocks[i].flow = &kernel->flow.blocks[i];
        kernel->blocks[i].routine = routine;
        kernel->blocks[i].is_partial =
            routine->level || (i < routine->exit && s->uniformity.is_partial[i - routine->entry]);
        if (i < routine->exit)
            create_phis(s, i);
    }
    prepare_private_memory(s, routine->function);
    for (int i = routine->entry; i < routine->exit; i++)
        select_block(s, i);
}

void select_instructions(Kernel *kernel, bool use_scalars)
{
    lift_unmasked_regions(kernel->function);
    find_routines(kernel);
    Uniformity *uniformities = ARENA_ARRAY(&kernel->arena, Uniformity, kernel->routines.count);
    FOR_EACH (routine, kernel->routines) {
        Flow flow = flow_analyze(routine->function);
        uniformities[routine - kernel->routines.items] = uniformity_analyze(&flow);
        append_routine(kernel, routine, flow);
    }
    kernel->block_count = kernel->flow.count;
    kernel->blocks = ARENA_ARRAY(&kernel->arena, Block, kernel->block_count);
    kernel->is_explicit = is_explicit(kernel->function);
    kernel->required_simd = required_simd_width(kernel->function);
    kernel->local_bytes = get_number_attribute(kernel->function, LOCAL_BYTES_ATTRIBUTE);

    Selector s = {.kernel = kernel, .use_scalars = use_scalars};
    bind_objects(&s);
    FOR_EACH (routine, kernel->routines) {
        s.uniformity = *uniformities++;
        select_routine(&s, routine);
        uniformity_release(&s.uniformity);
    }
    complete_payload(kernel);
    map_release(&s.operands);
    map_release(&s.resolved_views);
}
