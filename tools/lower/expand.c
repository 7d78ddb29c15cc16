/* Expansion: the walk, and the rules for integers, booleans and addresses. */
#include "lib/ir/kernel.h"
#include "lib/ir/stage.h"
#include "tools/lower/lower.h"
#include "tools/lower/split.h"

enum { UNKNOWN_SPACES = -1 };

static int generic_spaces; /* besides global, that the kernel being expanded has memory in */

Type integers_like(Value value, unsigned width)
{
    return with_scalar_type(type_of(value), integer_type(width));
}

Value build_pair(Type type, Value first, Value second)
{
    Value pair = LLVMBuildInsertValue(ir.builder, LLVMGetPoison(type), first, 0, "");
    return LLVMBuildInsertValue(ir.builder, pair, second, 1, "");
}

void return_instead_of(Value terminator)
{
    build_before(terminator);
    LLVMBuildRetVoid(ir.builder);
    replace(terminator, NULL);
}

Value negate(Value integer)
{
    return binary(LLVMSub, LLVMConstNull(type_of(integer)), integer);
}

Value magnitude_of(Value integer)
{
    return intrinsic("abs", VALUES(integer, constant(ir.i1, 0)));
}

Value narrow(Value integer, Type type, bool is_signed)
{
    Value result = resize(integer, type, false);
    if (result != integer && LLVMIsATruncInst(result))
        (is_signed ? LLVMSetNSW : LLVMSetNUW)(result, true);
    return result;
}

Value widen(Value instruction, unsigned width, bool is_signed)
{
    LLVMOpcode opcode = opcode_of(instruction);
    Type wide = integers_like(instruction, width);
    unsigned first = opcode == LLVMSelect;
    Value x = resize(operand(instruction, first), wide, is_signed);
    Value y = resize(operand(instruction, first + 1), wide, is_signed);
    if (opcode == LLVMICmp)
        return compare(LLVMGetICmpPredicate(instruction), x, y);
    Value result = first ? choose(operand(instruction, 0), x, y) : binary(opcode, x, y);
    if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl ||
        (opcode == LLVMLShr && is_signed))
        return resize(result, type_of(instruction), false);
    return narrow(result, type_of(instruction), is_signed);
}

static bool is_bytes(Value value)
{
    return kind_of(value) == LLVMVectorTypeKind && scalar_type(type_of(value)) == ir.i8;
}

static bool feeds_extension(Value value)
{
    bool found = false;
    FOR_USERS (user, value) {
        if (LLVMIsAPHINode(user))
            return false;
        found |= opcode_of(user) == LLVMZExt;
    }
    return found;
}

/* Extended bytes are read in place from the dwords that hold them, and most results need no mask.
 */
static Value widen_bytes(Value instruction, LLVMOpcode opcode)
{
    bool compares = opcode == LLVMICmp;
    if (!is_bytes(operand(instruction, 1)) || (!compares && !feeds_extension(instruction)) ||
        is_disabled("byte-widen"))
        return NULL;
    report_rewrite("byte-widen");
    return widen(instruction, 32,
                 compares ? LLVMGetICmpPredicate(instruction) >= LLVMIntSGT
                          : opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMAShr);
}

/* A shift up and back down by the same constant extends the bits that remain. */
static Value expand_shift_pair(Value instruction, LLVMOpcode opcode)
{
    Value raised = operand(instruction, 0), count = operand(instruction, 1);
    uint64_t bits;
    if (opcode_of(raised) != LLVMShl || operand(raised, 1) != count || !get_constant(count, &bits))
        return NULL;
    uint64_t kept = bit_width(type_of(count)) - bits;
    if (!bits || (kept != 8 && kept != 16 && kept != 32))
        return NULL;
    report_rewrite("shl-shr");
    return resize(resize(operand(raised, 0), integers_like(count, kept), false), type_of(count),
                  opcode == LLVMAShr);
}

/* A masked field that is shifted down and up again needs one shift. Offsets in owords are such. */
static Value expand_raised_field(Value shift)
{
    Value field = operand(shift, 0),
          lowered = opcode_of(field) == LLVMAnd ? operand(field, 0) : NULL;
    uint64_t up, down, mask;
    if (type_of(shift) != ir.i32 || !lowered || opcode_of(lowered) != LLVMLShr ||
        !has_one_use(field) || !has_one_use(lowered) || !get_constant(operand(shift, 1), &up) ||
        !get_constant(operand(lowered, 1), &down) || !get_constant(operand(field, 1), &mask) ||
        MAX(up, down) >= 32)
        return NULL;
    report_rewrite("shl-shr");
    Value x = binary_with(up > down ? LLVMShl : LLVMLShr, operand(lowered, 0),
                          up > down ? up - down : down - up);
    return binary_with(LLVMAnd, x, (mask & UINT32_MAX >> down) << up);
}

/* On words, a shift by a variable count takes ten instructions. */
static Value expand_shift(Value instruction, LLVMOpcode opcode)
{
    Value count = operand(instruction, 1);
    if (!ir.device->has_fp64 || bit_width(type_of(count)) != 64 || LLVMIsConstant(count))
        return opcode == LLVMShl ? expand_raised_field(instruction)
                                 : expand_shift_pair(instruction, opcode);
    report_rewrite("shift64");
    Value x = as_doubles(operand(instruction, 0));
    x = gen_like(gen_shift(opcode), VALUES(x, resize(count, integers_like(count, 32), false)));
    return cast(LLVMBitCast, x, type_of(instruction));
}

static Value expand_integer_resize(Value instruction, LLVMOpcode opcode)
{
    Value inner = operand(instruction, 0);
    LLVMOpcode first = LLVMGetInstructionOpcode(inner);
    if (opcode == LLVMTrunc) {
        if ((first != LLVMZExt && first != LLVMSExt) ||
            type_of(operand(inner, 0)) != type_of(instruction))
            return NULL;
        report_rewrite("trunc-ext");
        return operand(inner, 0);
    }
    if (first != LLVMTrunc || !(opcode == LLVMSExt ? LLVMGetNSW : LLVMGetNUW)(inner))
        return NULL;
    report_rewrite("ext-trunc");
    return resize(operand(inner, 0), type_of(instruction), opcode == LLVMSExt);
}

/* A select hides poison in the side that it does not take, and logic would not. */
static Value frozen(Value value)
{
    return LLVMIsAConstantInt(value) ? value : LLVMBuildFreeze(ir.builder, value, "");
}

static Value expand_boolean_select(Value select)
{
    Value condition = operand(select, 0), x = operand(select, 1), y = operand(select, 2);
    if (scalar_type(type_of(select)) != ir.i1 || type_of(condition) != type_of(select))
        return NULL;
    report_rewrite("bool-select");
    if (is_constant(x, 1) || is_constant(y, 0))
        return is_constant(x, 1) ? binary(LLVMOr, condition, frozen(y))
                                 : binary(LLVMAnd, condition, frozen(x));
    Value otherwise = invert(condition);
    if (is_constant(y, 1))
        return binary(LLVMOr, otherwise, frozen(x));
    otherwise = binary(LLVMAnd, otherwise, frozen(y));
    return is_constant(x, 0) ? otherwise
                             : binary(LLVMOr, binary(LLVMAnd, condition, frozen(x)), otherwise);
}

static Value expand_integer_operation(Value instruction, LLVMOpcode opcode)
{
    Value wide = widen_bytes(instruction, opcode);
    if (wide)
        return wide;
    switch (opcode) {
    case LLVMSelect: return expand_boolean_select(instruction);
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: return NULL;
    case LLVMUDiv:
    case LLVMSDiv: return expand_division(instruction, opcode == LLVMSDiv, false);
    case LLVMURem:
    case LLVMSRem: return expand_division(instruction, opcode == LLVMSRem, true);
    default:
        if (scalar_type(type_of(operand(instruction, 0))) == ir.i1)
            return widen(instruction, 32, true);
        return gen_shift(opcode) ? expand_shift(instruction, opcode) : NULL;
    }
}

/* Leaves one index, in bytes, as wide as that space's addresses. */
static Value expand_address(Value instruction)
{
    Value base = operand(instruction, 0);
    Type index = offset_type(space_of(instruction));
    if (LLVMGetNumOperands(instruction) == 2 && LLVMGetGEPSourceElementType(instruction) == ir.i8 &&
        type_of(operand(instruction, 1)) == index && kind_of(base) == LLVMPointerTypeKind)
        return NULL;
    Value offset = element_offset(instruction, with_scalar_type(type_of(instruction), index));
    if (kind_of(instruction) == LLVMPointerTypeKind)
        return byte_address(base, offset);
    Value addresses = LLVMGetPoison(type_of(instruction));
    for (unsigned lane = 0; lane < lane_count(type_of(instruction)); lane++) {
        Value start = element_at(base, lane);
        Value address = byte_address(start, element_at(offset, lane));
        addresses = LLVMBuildInsertElement(ir.builder, addresses, address, word(lane), "");
    }
    return addresses;
}

bool is_local_pointer(Value value)
{
    return kind_of(value) == LLVMPointerTypeKind && space_of(value) == SPACE_LOCAL;
}

static unsigned spaces_in_use(Value kernel)
{
    bool has_local = is_subroutine(kernel), has_private = has_local; /* its caller's */
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        has_local |= is_local_pointer(LLVMGetParam(kernel, i));
    FOR_GLOBALS (variable, ir.module)
        has_local |= is_local_pointer(variable);
    FOR_CODE (instruction, kernel)
        has_private |= opcode_of(instruction) == LLVMAlloca;
    return has_local << SPACE_LOCAL | has_private << SPACE_PRIVATE;
}

static Value copy_access(Value access, Value pointer)
{
    Value copy = LLVMInstructionClone(access);
    LLVMSetOperand(copy, address_index(access), pointer);
    LLVMInsertIntoBuilder(ir.builder, copy);
    return copy;
}

static Value expand_access(Value access)
{
    Value pointer = operand(access, address_index(access));
    if (space_of(pointer) != SPACE_GENERIC)
        return is_atomic_access(access) ? expand_atomic(access) : NULL;
    report_rewrite("generic");
    if (generic_spaces == UNKNOWN_SPACES)
        generic_spaces = spaces_in_use(function_of(access));
    if (generic_spaces)
        report_missed("generic", access,
                      "the pointer's space is not known, so this branches on it");
    return for_each_space(access, pointer, space_at_run_time(pointer), generic_spaces, copy_access);
}

static Value byte_of(Value dword, unsigned index, bool is_signed)
{
    return extend_word(binary_with(LLVMLShr, dword, 8 * index), 8, is_signed);
}

static Value expand_dot_product(Value call)
{
    unsigned how = constant_operand(call, 3);
    Value sum = word(0);
    report_rewrite("dp4a");
    for (unsigned i = 0; i < 4; i++) {
        Value x = byte_of(operand(call, 1), i, how & DOT_FIRST_SIGNED);
        sum = binary(LLVMAdd, sum,
                     binary(LLVMMul, x, byte_of(operand(call, 2), i, how & DOT_SECOND_SIGNED)));
    }
    return how & DOT_SATURATES ? gen_like(how == DOT_SATURATES ? GEN_UADD_SAT : GEN_SADD_SAT,
                                          VALUES(sum, operand(call, 0)))
                               : binary(LLVMAdd, sum, operand(call, 0));
}

/* What replaces the instruction, or NULL to keep it. */
static Value expand_instruction(Value instruction, LLVMOpcode opcode)
{
    switch (opcode) {
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt: return expand_integer_resize(instruction, opcode);
    case LLVMFNeg:
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFRem: return expand_real_arithmetic(instruction, opcode);
    case LLVMFCmp: return expand_real_comparison(instruction);
    case LLVMFPToSI:
    case LLVMFPToUI:
        require_real(instruction, operand(instruction, 0));
        return resize(
            convert_to_integer(type_of(instruction), operand(instruction, 0), opcode == LLVMFPToSI),
            type_of(instruction), false);
    case LLVMSIToFP:
    case LLVMUIToFP: return expand_to_real(instruction, opcode == LLVMSIToFP);
    case LLVMFPExt:
    case LLVMFPTrunc: return expand_real_resize(instruction, opcode == LLVMFPExt);
    case LLVMCall:
        return gen_op_of(instruction) == GEN_DP4A && !ir.device->has_dp4a
                   ? expand_dot_product(instruction)
                   : NULL;
    case LLVMGetElementPtr: return expand_address(instruction);
    case LLVMLoad:
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return expand_access(instruction);
    default:
        return opcode == LLVMICmp || opcode == LLVMSelect || LLVMIsABinaryOperator(instruction)
                   ? expand_integer_operation(instruction, opcode)
                   : NULL;
    }
}

static bool expand_in_place(Value instruction)
{
    Value callee = callee_of(instruction), replacement;
    build_before(instruction);
    if (callee && LLVMGetIntrinsicID(callee)) {
        replacement = expand_intrinsic(instruction);
    } else {
        replacement = expand_instruction(instruction, opcode_of(instruction));
        if (!replacement)
            return false;
    }
    replace(instruction, type_of(instruction) == ir.none ? NULL : replacement);
    return true;
}

bool expand_kernel(Value kernel)
{
    forget_local_lock();
    generic_spaces = UNKNOWN_SPACES;
    Value done = NULL; /* what an expansion builds comes after this, and is visited next */
    for (Value next = first_instruction(kernel); next;
         next = done ? next_instruction(done) : first_instruction(kernel))
        if (!expand_in_place(next))
            done = next;
    return library_was_called();
}
