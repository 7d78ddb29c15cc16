#include "lib/ir/build.h"

#include "lib/ir/gen.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

void build_before(Value instruction)
{
    LLVMPositionBuilderBefore(ir.builder, instruction);
    LLVMSetCurrentDebugLocation2(ir.builder, LLVMInstructionGetDebugLoc(instruction));
}

void build_at_entry(Value function)
{
    build_before(first_instruction(function));
}

void replace(Value instruction, Value replacement)
{
    if (replacement)
        LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

void erase_all(Values instructions)
{
    while (instructions.count) {
        Value last = POP(instructions);
        replace(last, LLVMGetFirstUse(last) ? LLVMGetPoison(type_of(last)) : NULL);
    }
    free(instructions.items);
}

static Value splat(Type type, Value element)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return element;
    unsigned count = lane_count(type);
    Value *elements = NEW_ARRAY(Value, count);
    for (unsigned i = 0; i < count; i++)
        elements[i] = element;
    Value vector = LLVMConstVector(elements, count);
    free(elements);
    return vector;
}

Value constant(Type type, int64_t number)
{
    Type element = scalar_type(type);
    unsigned width = LLVMGetIntTypeWidth(element);
    uint64_t bits = width < 64 ? number & ((UINT64_C(1) << width) - 1) : (uint64_t)number;
    return splat(type, LLVMConstInt(element, bits, width > 64));
}

Value word(uint32_t number)
{
    return LLVMConstInt(ir.i32, number, false);
}

Value real(Type type, double number)
{
    return splat(type, LLVMConstReal(scalar_type(type), number));
}

static bool commutes(LLVMOpcode opcode)
{
    return opcode == LLVMAdd || opcode == LLVMMul || opcode == LLVMAnd || opcode == LLVMOr ||
           opcode == LLVMXor;
}

/* The result of an integer operation with a constant right side, if no instruction is needed. */
static Value identity(LLVMOpcode opcode, Value left, Value right)
{
    bool zero = LLVMIsNull(right);
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMXor:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return zero ? left : NULL;
    case LLVMMul: return zero ? right : is_constant(right, 1) ? left : NULL;
    case LLVMAnd: return zero ? right : right == LLVMConstAllOnes(type_of(right)) ? left : NULL;
    case LLVMOr: return zero ? left : right == LLVMConstAllOnes(type_of(right)) ? right : NULL;
    default: return NULL;
    }
}

Value binary(LLVMOpcode opcode, Value left, Value right)
{
    if (LLVMIsConstant(left) && !LLVMIsConstant(right) && commutes(opcode))
        return binary(opcode, right, left);
    if ((opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) && LLVMIsNull(left))
        return left;
    Value same = LLVMIsConstant(right) ? identity(opcode, left, right) : NULL;
    if (same)
        return same;
    uint64_t factor;
    if (opcode == LLVMMul && get_constant(right, &factor) && !(factor & (factor - 1)))
        return binary_with(LLVMShl, left, __builtin_ctzll(factor));
    return LLVMBuildBinOp(ir.builder, opcode, left, right, "");
}

Value binary_with(LLVMOpcode opcode, Value left, int64_t right)
{
    return binary(opcode, left, constant(type_of(left), right));
}

Value compare(LLVMIntPredicate predicate, Value left, Value right)
{
    if (left == right) /* decided by whether it holds for any two equal numbers */
        left = right = LLVMConstNull(type_of(left));
    if (predicate == LLVMIntULT && LLVMIsNull(right))
        left = right;
    return LLVMBuildICmp(ir.builder, predicate, left, right, "");
}

Value compare_with(LLVMIntPredicate predicate, Value left, int64_t right)
{
    return compare(predicate, left, constant(type_of(left), right));
}

Value compare_reals(LLVMRealPredicate predicate, Value left, Value right)
{
    return LLVMBuildFCmp(ir.builder, predicate, left, right, "");
}

Value choose(Value condition, Value if_true, Value if_false)
{
    if (if_true == if_false || is_constant(condition, 1))
        return if_true;
    if (is_constant(condition, 0))
        return if_false;
    return LLVMBuildSelect(ir.builder, condition, if_true, if_false, "");
}

Value invert(Value value)
{
    return binary_with(LLVMXor, value, -1);
}

Value cast(LLVMOpcode opcode, Value value, Type type)
{
    if (opcode == LLVMBitCast && opcode_of(value) == LLVMBitCast &&
        type_of(operand(value, 0)) == type)
        return operand(value, 0);
    return LLVMBuildCast(ir.builder, opcode, value, type, "");
}

Value resize(Value integer, Type type, bool is_signed)
{
    return LLVMBuildIntCast2(ir.builder, integer, type, is_signed, "");
}

Value element_at(Value vector, unsigned lane)
{
    return kind_of(vector) == LLVMVectorTypeKind
               ? LLVMBuildExtractElement(ir.builder, vector, word(lane), "")
               : vector;
}

Value broadcast(Value scalar, Type type)
{
    if (type_of(scalar) == type)
        return scalar;
    Value first = LLVMBuildInsertElement(ir.builder, LLVMGetPoison(type), scalar, word(0), "");
    return LLVMBuildShuffleVector(ir.builder, first, first,
                                  LLVMConstNull(with_scalar_type(type, ir.i32)), "");
}

Value byte_address(Value pointer, Value offset)
{
    return LLVMIsNull(offset) ? pointer : LLVMBuildGEP2(ir.builder, ir.i8, pointer, &offset, 1, "");
}

Value load(Type type, Value pointer, unsigned alignment)
{
    Value instruction = LLVMBuildLoad2(ir.builder, type, pointer, "");
    LLVMSetAlignment(instruction, alignment);
    return instruction;
}

Value store(Value value, Value pointer, unsigned alignment)
{
    Value instruction = LLVMBuildStore(ir.builder, value, pointer);
    LLVMSetAlignment(instruction, alignment);
    return instruction;
}

Value with_flags_of(Value original, Value result)
{
    if (LLVMCanValueUseFastMathFlags(original) && LLVMCanValueUseFastMathFlags(result))
        LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(original));
    return result;
}

Value binary_like(Value original, LLVMOpcode opcode, Value left, Value right)
{
    Value result = binary(opcode, left, right);
    if (result == left || result == right || !LLVMIsAInstruction(result))
        return result;
    if (LLVMGetInstructionOpcode(original) != opcode || opcode_of(result) != opcode)
        return with_flags_of(original, result);
    if (opcode == LLVMOr)
        LLVMSetIsDisjoint(result, LLVMGetIsDisjoint(original));
    if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl) {
        LLVMSetNSW(result, LLVMGetNSW(original));
        LLVMSetNUW(result, LLVMGetNUW(original));
    }
    return with_flags_of(original, result);
}

Value declare(const char *name, Type signature)
{
    Value function = LLVMGetNamedFunction(ir.module, name);
    return function ? function : LLVMAddFunction(ir.module, name, signature);
}

Value redeclare(Value old, Type signature)
{
    char *name = format_text("%s", name_of(old));
    LLVMSetValueName2(old, "", 0);
    Value function = LLVMAddFunction(ir.module, name, signature);
    free(name);
    return function;
}

Value call_intrinsic(unsigned id, unsigned type_count, Type *types, unsigned count,
                     Value *arguments)
{
    Value function = LLVMGetIntrinsicDeclaration(ir.module, id, types, type_count);
    return LLVMBuildCall2(ir.builder, LLVMGlobalGetValueType(function), function, arguments, count,
                          "");
}

Value intrinsic_for(Type first, Type second, const char *name, unsigned count, Value *arguments)
{
    char *full_name = format_text("llvm.%s", name);
    unsigned id = LLVMLookupIntrinsicID(full_name, strlen(full_name));
    free(full_name);
    return call_intrinsic(id, second ? 2 : 1, (Type[]){first, second}, count, arguments);
}

Value intrinsic(const char *name, unsigned count, Value *arguments)
{
    return intrinsic_for(type_of(arguments[0]), NULL, name, count, arguments);
}

unsigned alignment_at(unsigned alignment, uint64_t offset)
{
    uint64_t bits = alignment | offset;
    return bits & -bits;
}

Value element_offset(Value element_pointer, Type type)
{
    Type outer = LLVMGetGEPSourceElementType(element_pointer);
    Value sum = constant(type, 0);
    uint64_t fixed = 0, number;
    for (int i = 1; i < LLVMGetNumOperands(element_pointer); i++) {
        Value index = operand(element_pointer, i);
        if (i > 1 && LLVMGetTypeKind(outer) == LLVMStructTypeKind) {
            unsigned field = constant_operand(element_pointer, i);
            fixed += member_offset(outer, field);
            outer = LLVMStructGetTypeAtIndex(outer, field);
            continue;
        }
        if (i > 1)
            outer = LLVMGetElementType(outer);
        index = broadcast(resize(index, with_scalar_type(type_of(index), scalar_type(type)), true),
                          type);
        if (get_constant(index, &number))
            fixed += number * size_in_memory(outer);
        else
            sum = binary(LLVMAdd, sum, binary_with(LLVMMul, index, size_in_memory(outer)));
    }
    return binary_with(LLVMAdd, sum, fixed);
}

Value printf_buffer(void)
{
    Value low = resize(gen_like(GEN_PRINTF_BUFFER, VALUES(word(0))), ir.i64, false);
    Value high = resize(gen_like(GEN_PRINTF_BUFFER, VALUES(word(1))), ir.i64, false);
    return cast(LLVMIntToPtr, binary(LLVMOr, low, binary_with(LLVMShl, high, 32)),
                pointer_type(SPACE_GLOBAL));
}

bool is_printf_buffer(Value pointer)
{
    static const LLVMOpcode steps[] = {LLVMIntToPtr, LLVMOr, LLVMZExt};
    for (size_t i = 0; i < COUNT_OF(steps); pointer = operand(pointer, 0), i++)
        if (opcode_of(pointer) != steps[i])
            return false;
    return gen_op_of(pointer) == GEN_PRINTF_BUFFER;
}

Value expand_funnel_shift(Value call)
{
    Value high = operand(call, 0), low = operand(call, 1), count = operand(call, 2);
    unsigned width = bit_width(type_of(call));
    bool left = calls_intrinsic(call, "fshl");
    uint64_t bits;
    if (width == 1)
        return left ? high : low;
    if (get_constant(count, &bits)) {
        if (bits % width == 0)
            return left ? high : low;
        bits = left ? bits % width : width - bits % width;
        Value upper = binary_with(LLVMShl, high, bits);
        return binary(LLVMOr, upper, binary_with(LLVMLShr, low, width - bits));
    }
    count = width & (width - 1) ? binary_with(LLVMURem, count, width)
                                : binary_with(LLVMAnd, count, width - 1);
    /* Shifting by 1 and then by the rest keeps a count of 0 from shifting by the full width. */
    Value rest = binary(LLVMSub, constant(type_of(call), width - 1), count);
    high = binary(LLVMShl, left ? high : binary_with(LLVMShl, high, 1), left ? count : rest);
    low = binary(LLVMLShr, left ? binary_with(LLVMLShr, low, 1) : low, left ? rest : count);
    return binary(LLVMOr, high, low);
}

bool is_native_rotation(Value call)
{
    unsigned width = bit_width(type_of(call));
    return ir.device->has_rotate && operand(call, 0) == operand(call, 1) &&
           (width == 16 || width == 32);
}
