/* Expansion of instructions: division, conversions, comparisons, addresses, atomics. */
#include "lib/ir/stage.h"
#include "tools/lower/lower.h"
#include "tools/lower/split.h"

#include <math.h>
#include <string.h>

enum { MAX_LIBRARY_OPERANDS = 5 };

static bool library_called;
static Value local_lock; /* of the kernel being expanded */

Type integers_like(Value value, unsigned width)
{
    return with_scalar_type(type_of(value), LLVMIntTypeInContext(ir.context, width));
}

static bool has_kind(Value value, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(scalar_type(type_of(value))) == kind;
}

bool is_double(Value value)
{
    return has_kind(value, LLVMDoubleTypeKind);
}

/* The name of a function's form for doubles: OpenCL's are mangled, and ours have a suffix. */
static char *name_for(const char *name, Value first)
{
    bool is_mangled = !strncmp(name, "_Z", 2);
    char *own = format_text("%s%s", name, is_double(first) && !is_mangled ? "_double" : ""),
         *letter;
    if (is_double(first) && is_mangled) {
        long length = strtol(own + 2, &letter, 10);
        for (letter += length; *letter == 'f'; letter++)
            *letter = 'd';
    }
    return own;
}

Value call_library(const char *name, Type result, unsigned count, Value *operands)
{
    Type types[MAX_LIBRARY_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        types[i] = scalar_type(type_of(operands[i]));
    Type signature = LLVMFunctionType(scalar_type(result), types, count, false);
    char *own_name = name_for(name, operands[0]);
    Value function = LLVMGetNamedFunction(ir.module, own_name);
    if (!function)
        function = LLVMAddFunction(ir.module, own_name, signature);
    free(own_name);
    library_called = true;
    if (result == scalar_type(result))
        return LLVMBuildCall2(ir.builder, signature, function, operands, count, "");

    Value vector = LLVMGetPoison(result), elements[MAX_LIBRARY_OPERANDS];
    for (unsigned lane = 0; lane < lane_count(result); lane++) {
        for (unsigned i = 0; i < count; i++)
            elements[i] = kind_of(operands[i]) == LLVMVectorTypeKind
                              ? LLVMBuildExtractElement(ir.builder, operands[i], word(lane), "")
                              : operands[i];
        Value element = LLVMBuildCall2(ir.builder, signature, function, elements, count, "");
        vector = LLVMBuildInsertElement(ir.builder, vector, element, word(lane), "");
    }
    return vector;
}

static void require_float(Value instruction, Value value)
{
    if (is_double(value) && !ir.device->has_fp64)
        fail_at(instruction, "double is not supported on %s", ir.device->name);
    if (has_kind(value, LLVMHalfTypeKind))
        fail_at(instruction, "arithmetic on half (cl_khr_fp16) is not supported");
    if (!has_kind(value, LLVMFloatTypeKind) && !is_double(value))
        fail_at(instruction, "this floating-point type is not supported");
}

static unsigned machine_width(Value instruction, Value integer)
{
    unsigned width = bit_width(type_of(integer));
    if (width > 64)
        fail_at(instruction, "this operation is not supported on %u-bit integers", width);
    return round_up(width, 32);
}

/* x / d is the high half of x times a scaled reciprocal (Granlund and Montgomery, 1994). */
static Value divide_unsigned_by(Value x, uint32_t divisor)
{
    if (!(divisor & (divisor - 1)))
        return binary_with(LLVMLShr, x, __builtin_ctz(divisor));
    unsigned shift = 31 - __builtin_clz(divisor);
    uint64_t scale = UINT64_C(1) << (32 + shift), factor = scale / divisor + 1;
    if (factor * divisor - scale <= UINT64_C(1) << shift)
        return binary_with(LLVMLShr, gen_like(GEN_UMULH, VALUES(x, constant(type_of(x), factor))),
                           shift);
    /* The factor needs 33 bits, and its top one is added by hand. */
    factor = (((UINT64_C(2) << shift) - divisor) << 32) / divisor + 1;
    Value high = gen_like(GEN_UMULH, VALUES(x, constant(type_of(x), factor)));
    Value half = binary_with(LLVMLShr, binary(LLVMSub, x, high), 1);
    return binary_with(LLVMLShr, binary(LLVMAdd, half, high), shift);
}

static Value divide_signed_by(Value x, uint64_t divisor)
{
    unsigned width = bit_width(type_of(x)), shift = 63 - __builtin_clzll(divisor);
    Value sign = binary_with(LLVMAShr, x, width - 1);
    if (!(divisor & (divisor - 1))) {
        Value bias = binary_with(LLVMAnd, sign, divisor - 1);
        return binary_with(LLVMAShr, binary(LLVMAdd, x, bias), shift);
    }
    uint64_t factor = (UINT64_C(1) << (32 + shift)) / divisor + 1;
    Value high = gen_like(GEN_SMULH, VALUES(x, constant(type_of(x), factor)));
    return binary(LLVMSub, binary_with(LLVMAShr, binary(LLVMAdd, high, x), shift), sign);
}

/* NULL where the hardware's own division serves. */
static Value build_quotient(Value x, Value y, bool is_signed)
{
    unsigned width = bit_width(type_of(x));
    uint64_t divisor;
    if (get_constant(y, &divisor) && divisor && !is_disabled("divide-constant") &&
        !(is_signed && divisor >> (width - 1)) && (width == 32 || !(divisor & (divisor - 1)))) {
        report_rewrite("divide-constant");
        return is_signed     ? divide_signed_by(x, divisor)
               : width == 32 ? divide_unsigned_by(x, divisor)
                             : binary_with(LLVMLShr, x, __builtin_ctzll(divisor));
    }
    if (width == 32 && ir.device->has_integer_division)
        return NULL;
    if (width == 32) {
        report_rewrite("div32");
        return call_library(is_signed ? "__genpipe_sdiv32" : "__genpipe_udiv32", type_of(x),
                            VALUES(x, y));
    }
    report_rewrite("div64");
    return call_library(is_signed ? "__genpipe_sdiv" : "__genpipe_udiv", type_of(x), VALUES(x, y));
}

/* The same binary operation or comparison, on wider integers. */
static Value widen(Value instruction, unsigned width, bool is_signed)
{
    Type wide = integers_like(instruction, width);
    Value x = resize(operand(instruction, 0), wide, is_signed);
    Value y = resize(operand(instruction, 1), wide, is_signed);
    if (LLVMIsAICmpInst(instruction))
        return compare(LLVMGetICmpPredicate(instruction), x, y);
    return resize(binary(opcode_of(instruction), x, y), type_of(instruction), false);
}

static Value expand_division(Value instruction, bool is_signed, bool is_remainder)
{
    Value x = operand(instruction, 0), y = operand(instruction, 1);
    unsigned width = machine_width(instruction, x);
    if (width != bit_width(type_of(x)))
        return widen(instruction, width, is_signed);
    Value quotient = build_quotient(x, y, is_signed);
    return quotient && is_remainder ? binary(LLVMSub, x, binary(LLVMMul, quotient, y)) : quotient;
}

/* The reciprocal of a divisor outside 2^+-126 is not a normal float, so such a one is scaled. */
static Value expand_real_division(Value instruction)
{
    Value x = operand(instruction, 0), y = operand(instruction, 1);
    Type type = type_of(x);
    LLVMBool inexact;
    int exponent;
    double divisor = LLVMIsAConstantFP(y) ? fabs(LLVMConstRealGetDouble(y, &inexact)) : 0;
    if (divisor >= 0x1p-126 && divisor <= 0x1p126 &&
        (frexp(divisor, &exponent) == 0.5 || (may_approximate(instruction) && !is_double(x))))
        return binary(LLVMFMul, x, binary(LLVMFDiv, real(type, 1), y));
    if (!may_approximate(instruction) || is_double(x)) {
        report_rewrite("fdiv-ieee");
        return call_library("__genpipe_fdiv", type, VALUES(x, y));
    }
    report_rewrite("fdiv-fast");
    if (x == real(type, 1))
        return gen_like(GEN_INV, VALUES(y));
    if (LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowReciprocal)
        return binary(LLVMFMul, x, gen_like(GEN_INV, VALUES(y)));

    Value size = gen_like(GEN_ABS, VALUES(y));
    Value tiny = compare_reals(LLVMRealOLT, size, real(type, 0x1p-126));
    Value scale = choose(tiny, real(type, 0x1p32), real(type, 1));
    Value huge = compare_reals(LLVMRealOGT, size, real(type, 0x1p126));
    scale = choose(huge, real(type, 0x1p-32), scale);
    Value reciprocal = gen_like(GEN_INV, VALUES(binary(LLVMFMul, y, scale)));
    return binary(LLVMFMul, binary(LLVMFMul, x, reciprocal), scale);
}

static Value expand_real_comparison(Value instruction)
{
    Value x = operand(instruction, 0), y = operand(instruction, 1), result;
    LLVMRealPredicate predicate = LLVMGetFCmpPredicate(instruction);
    /* Each predicate that is true for NaN is the inverse of one that is not. */
    bool inverted = predicate >= LLVMRealUNO && predicate != LLVMRealUNE;
    LLVMRealPredicate ordered = inverted ? LLVMRealPredicateTrue - predicate : predicate;
    if (ordered == LLVMRealPredicateFalse) {
        result = LLVMConstNull(type_of(instruction));
    } else if (ordered == LLVMRealORD) {
        report_rewrite(inverted ? "fcmp-uno" : "fcmp-ord");
        result = compare_reals(LLVMRealOEQ, x, x);
        result = binary(LLVMAnd, result, compare_reals(LLVMRealOEQ, y, y));
    } else if (ordered == LLVMRealONE) {
        report_rewrite(inverted ? "fcmp-ueq" : "fcmp-one");
        result = compare_reals(LLVMRealOLT, x, y);
        result = binary(LLVMOr, result, compare_reals(LLVMRealOGT, x, y));
    } else if (inverted) {
        report_rewrite("fcmp-unordered");
        result = compare_reals(ordered, x, y);
    } else {
        return NULL;
    }
    return inverted ? invert(result) : result;
}

/* To a Gen operation, a 64-bit integer is a double with the same bits. */
static Value as_doubles(Value integers)
{
    return cast(LLVMBitCast, integers, with_scalar_type(type_of(integers), ir.f64));
}

/* On words, a shift by a variable count takes ten instructions. */
static Value expand_shift(Value instruction, LLVMOpcode opcode)
{
    Value count = operand(instruction, 1);
    if (!ir.device->has_fp64 || bit_width(type_of(count)) != 64 || LLVMIsConstant(count))
        return NULL;
    report_rewrite("shift64");
    Value x = as_doubles(operand(instruction, 0));
    x = gen_like(gen_shift(opcode), VALUES(x, resize(count, integers_like(count, 32), false)));
    return cast(LLVMBitCast, x, type_of(instruction));
}

/* The hardware saturates, as do the library's 64-bit conversions. */
Value convert_to_integer(Value instruction, Value real, bool is_signed)
{
    GenOp op = is_signed ? GEN_TO_SIGNED : GEN_TO_UNSIGNED;
    if (machine_width(instruction, instruction) == 32)
        return gen_call(op, integers_like(real, 32), VALUES(real));
    if (ir.device->has_fp64)
        return cast(LLVMBitCast,
                    gen_call(op, with_scalar_type(type_of(real), ir.f64), VALUES(real)),
                    integers_like(real, 64));
    report_rewrite("convert64");
    return call_library(is_signed ? "__genpipe_fptosi" : "__genpipe_fptoui",
                        integers_like(real, 64), VALUES(real));
}

static Value expand_to_real(Value instruction, bool is_signed)
{
    Value x = operand(instruction, 0);
    Type type = type_of(instruction);
    unsigned width = machine_width(instruction, x);
    if (bit_width(type_of(x)) == 32)
        return NULL;
    if (bit_width(type_of(x)) == 1) {
        report_rewrite("bool-ext");
        return choose(x, real(type, is_signed ? -1 : 1), real(type, 0));
    }
    x = resize(x, integers_like(x, width), is_signed);
    if (width == 32)
        return cast(opcode_of(instruction), x, type);
    if (ir.device->has_fp64)
        return gen_call(is_signed ? GEN_FROM_SIGNED : GEN_FROM_UNSIGNED, type,
                        VALUES(as_doubles(x)));
    report_rewrite("convert64");
    return call_library(is_signed ? "__genpipe_sitofp" : "__genpipe_uitofp", type, VALUES(x));
}

/* half is only a way to store floats. */
static Value expand_real_resize(Value instruction, bool widens)
{
    Value x = operand(instruction, 0);
    Type floats = with_scalar_type(type_of(x), ir.f32);
    require_float(instruction, widens ? instruction : x);
    if (!has_kind(widens ? x : instruction, LLVMHalfTypeKind)) {
        require_float(instruction, widens ? x : instruction);
        return NULL;
    }
    if (widens) {
        Value bits =
            resize(cast(LLVMBitCast, x, integers_like(x, 16)), integers_like(x, 32), false);
        return LLVMBuildFPCast(ir.builder, gen_call(GEN_FROM_HALF, floats, VALUES(bits)),
                               type_of(instruction), "");
    }
    if (is_double(x))
        x = call_library("__genpipe_narrow", floats, VALUES(x));
    Value bits = gen_call(GEN_TO_HALF, integers_like(x, 32), VALUES(x));
    return cast(LLVMBitCast, resize(bits, integers_like(x, 16), false), type_of(instruction));
}

/* Leaves one index, in bytes, as wide as that space's addresses. */
static Value expand_address(Value instruction)
{
    if (kind_of(instruction) != LLVMPointerTypeKind)
        fail_at(instruction, "vectors of addresses are not supported");
    Type index = has_wide_addresses(space_of(instruction)) ? ir.i64 : ir.i32;
    if (LLVMGetNumOperands(instruction) == 2 && LLVMGetGEPSourceElementType(instruction) == ir.i8 &&
        type_of(operand(instruction, 1)) == index)
        return NULL;
    return byte_address(operand(instruction, 0), element_offset(instruction, index));
}

static void create_local_lock(Value kernel)
{
    local_lock = LLVMAddGlobalInAddressSpace(ir.module, ir.i32, "lock", SPACE_LOCAL);
    LLVMSetInitializer(local_lock, LLVMGetPoison(ir.i32));
    LLVMSetLinkage(local_lock, LLVMInternalLinkage);
    build_at_entry(kernel);
    LLVMSetVolatile(store(word(0), local_lock, 4), true);
    gen_call(GEN_FENCE, ir.none, VALUES(word(FENCE_LOCAL)));
    gen_call(GEN_BARRIER, ir.none, 0, NULL);
}

Value build_pair(Type type, Value first, Value second)
{
    Value pair = LLVMBuildInsertValue(ir.builder, LLVMGetPoison(type), first, 0, "");
    return LLVMBuildInsertValue(ir.builder, pair, second, 1, "");
}

/* An increment or decrement that wraps at the type's own limit is a plain one. */
static void simplify_wrapping(Value update)
{
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(update);
    Type type = type_of(update);
    if ((operation == LLVMAtomicRMWBinOpUIncWrap || operation == LLVMAtomicRMWBinOpUDecWrap) &&
        operand(update, 1) == constant(type, -1)) {
        LLVMSetAtomicRMWBinOp(update, LLVMAtomicRMWBinOpAdd);
        LLVMSetOperand(update, 1, constant(type, operation == LLVMAtomicRMWBinOpUIncWrap ? 1 : -1));
    }
}

static Value expand_atomic(Value instruction)
{
    if (LLVMIsAAtomicRMWInst(instruction))
        simplify_wrapping(instruction);
    Value address = operand(instruction, 0), expected = operand(instruction, 1);
    if (space_of(address) != SPACE_LOCAL || type_of(expected) != ir.i64)
        return NULL;
    report_rewrite("local-atomic64");
    if (!local_lock)
        create_local_lock(function_of(instruction));
    build_before(instruction);
    GenAtomic atomic = atomic_operation(instruction);
    bool compares = atomic == ATOMIC_COMPARE_EXCHANGE;
    Value old = call_library(
        "__genpipe_local_atomic", ir.i64,
        VALUES(address, word(atomic), operand(instruction, 1 + compares), expected, local_lock));
    return compares ? build_pair(type_of(instruction), old, compare(LLVMIntEQ, old, expected))
                    : old;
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
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMICmp:
        if (scalar_type(type_of(operand(instruction, 0))) == ir.i1)
            return widen(instruction, 32, true);
        return gen_shift(opcode) ? expand_shift(instruction, opcode) : NULL;
    case LLVMUDiv:
    case LLVMSDiv: return expand_division(instruction, opcode == LLVMSDiv, false);
    case LLVMURem:
    case LLVMSRem: return expand_division(instruction, opcode == LLVMSRem, true);
    case LLVMFNeg:
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul: require_float(instruction, instruction); return NULL;
    case LLVMFDiv:
        require_float(instruction, instruction);
        return expand_real_division(instruction);
    case LLVMFRem:
        require_float(instruction, instruction);
        return call_library("_Z4fmodff", type_of(instruction),
                            VALUES(operand(instruction, 0), operand(instruction, 1)));
    case LLVMFCmp:
        require_float(instruction, operand(instruction, 0));
        return expand_real_comparison(instruction);
    case LLVMFPToSI:
    case LLVMFPToUI:
        require_float(instruction, operand(instruction, 0));
        return resize(
            convert_to_integer(instruction, operand(instruction, 0), opcode == LLVMFPToSI),
            type_of(instruction), false);
    case LLVMSIToFP:
    case LLVMUIToFP:
        require_float(instruction, instruction);
        return expand_to_real(instruction, opcode == LLVMSIToFP);
    case LLVMFPExt:
    case LLVMFPTrunc: return expand_real_resize(instruction, opcode == LLVMFPExt);
    case LLVMCall:
        return gen_op_of(instruction) == GEN_DP4A && !ir.device->has_dp4a
                   ? expand_dot_product(instruction)
                   : NULL;
    case LLVMGetElementPtr: return expand_address(instruction);
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return expand_atomic(instruction);
    default: return NULL;
    }
}

static bool expand_in_place(Value instruction)
{
    Value callee = callee_of(instruction), replacement;
    build_before(instruction);
    if (callee && LLVMGetIntrinsicID(callee)) {
        if (LLVMGetNumArgOperands(instruction) &&
            (is_double(operand(instruction, 0)) ||
             has_kind(operand(instruction, 0), LLVMHalfTypeKind)))
            require_float(instruction, operand(instruction, 0));
        replacement = expand_intrinsic(instruction);
    } else {
        replacement = expand_instruction(instruction, opcode_of(instruction));
        if (!replacement)
            return false;
    }
    replace(instruction, replacement);
    return true;
}

bool expand_kernel(Value kernel)
{
    library_called = false;
    local_lock = NULL;
    FOR_BLOCKS (block, kernel) {
        Value done = NULL; /* what an expansion builds comes after this, and is visited next */
        for (Value next = LLVMGetFirstInstruction(block); next;
             next = done ? LLVMGetNextInstruction(done) : LLVMGetFirstInstruction(block))
            if (!expand_in_place(next))
                done = next;
    }
    return library_called;
}
