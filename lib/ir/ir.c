#include "lib/ir/ir.h"

#include <inttypes.h>
#include <string.h>

bool is_kernel(Value function)
{
    return LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv &&
           !LLVMIsDeclaration(function);
}

Value kernel_from(Value function)
{
    while (function && !is_kernel(function))
        function = LLVMGetNextFunction(function);
    return function;
}

Value next_kernel(Value kernel)
{
    return kernel_from(LLVMGetNextFunction(kernel));
}

Value first_instruction(Value function)
{
    BasicBlock entry = LLVMGetFirstBasicBlock(function);
    return entry ? LLVMGetFirstInstruction(entry) : NULL;
}

Value next_instruction(Value instruction)
{
    Value next = LLVMGetNextInstruction(instruction);
    if (next)
        return next;
    BasicBlock block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

Value next_phi(Value phi)
{
    return LLVMIsAPHINode(LLVMGetNextInstruction(phi));
}

const char *name_of(Value value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

Value function_of(Value instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMOpcode opcode_of(Value value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return !opcode && LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : opcode;
}

Value callee_of(Value value)
{
    return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool is_intrinsic_named(Value function, const char *name)
{
    unsigned id = LLVMGetIntrinsicID(function);
    if (!id)
        return false;
    size_t length;
    return !strcmp(LLVMIntrinsicGetName(id, &length) + strlen("llvm."), name);
}

bool calls_intrinsic(Value value, const char *name)
{
    Value callee = callee_of(value);
    return callee && is_intrinsic_named(callee, name);
}

bool calls_function(Value value, const char *name)
{
    Value callee = callee_of(value);
    return callee && !strcmp(name_of(callee), name);
}

bool is_printf(Value function)
{
    return !strcmp(name_of(function), "printf") || !strcmp(name_of(function), PRINTF_TO_BUFFER);
}

bool get_constant(Value value, uint64_t *number)
{
    if (LLVMIsConstant(value) && kind_of(value) == LLVMVectorTypeKind) {
        Value first = LLVMGetAggregateElement(value, 0);
        for (unsigned i = 1; i < lane_count(type_of(value)); i++)
            if (LLVMGetAggregateElement(value, i) != first)
                return false;
        value = first;
    }
    if (!LLVMIsAConstantInt(value) || LLVMGetIntTypeWidth(type_of(value)) > 64)
        return false;
    *number = LLVMConstIntGetZExtValue(value);
    return true;
}

bool is_constant(Value value, uint64_t number)
{
    uint64_t actual;
    return get_constant(value, &actual) && actual == number;
}

uint64_t constant_operand(Value user, unsigned index)
{
    uint64_t number;
    if (!get_constant(operand(user, index), &number))
        fail_at(user, "operand %u must be a constant", index);
    return number;
}

bool is_null(Value value)
{
    return LLVMIsNull(opcode_of(value) == LLVMAddrSpaceCast ? operand(value, 0) : value);
}

bool has_one_use(Value value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use);
}

unsigned metadata_kind(const char *name)
{
    return LLVMGetMDKindIDInContext(ir.context, name, strlen(name));
}

bool has_mark(Value instruction, const char *kind)
{
    return LLVMGetMetadata(instruction, metadata_kind(kind));
}

void set_mark(Value instruction, const char *kind, unsigned count, Value *operands)
{
    LLVMSetMetadata(instruction, metadata_kind(kind),
                    LLVMMDNodeInContext(ir.context, operands, count));
}

bool may_approximate(Value instruction)
{
    return (LLVMGetFastMathFlags(instruction) & LLVMFastMathApproxFunc) ||
           has_mark(instruction, "fpmath");
}

bool is_invariant_load(Value load)
{
    if (!LLVMIsACallInst(load))
        return has_mark(load, "invariant.load");
    LLVMAttributeRef effects =
        LLVMGetCallSiteEnumAttribute(load, LLVMAttributeFunctionIndex, attribute_kind("memory"));
    return effects && !LLVMGetEnumAttributeValue(effects);
}

unsigned space_of(Value pointer)
{
    return LLVMGetPointerAddressSpace(scalar_type(type_of(pointer)));
}

bool is_buffer_space(unsigned space)
{
    return space == SPACE_GLOBAL || space == SPACE_CONSTANT;
}

Type scalar_type(Type type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

LLVMTypeKind element_kind(Value value)
{
    return LLVMGetTypeKind(scalar_type(type_of(value)));
}

unsigned lane_count(Type type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

Type with_scalar_type(Type shape, Type scalar)
{
    return LLVMGetTypeKind(shape) == LLVMVectorTypeKind ? LLVMVectorType(scalar, lane_count(shape))
                                                        : scalar;
}

unsigned bit_width(Type type)
{
    return LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(ir.module), scalar_type(type));
}

uint64_t size_in_memory(Type type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(ir.module), type);
}

unsigned alignment_in_memory(Type type)
{
    return LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(ir.module), type);
}

unsigned member_count(Type type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind: return LLVMGetArrayLength2(type);
    default: return lane_count(type);
    }
}

Type member_type(Type type, unsigned index)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

unsigned member_offset(Type type, unsigned index)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind
               ? LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir.module), type, index)
               : index * size_in_memory(member_type(type, index));
}

unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool has_attribute(Value function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

LLVMAttributeRef parameter_attribute(Value function, unsigned index, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, index + 1, attribute_kind(name));
}

void add_attribute(Value function, const char *name, uint64_t value)
{
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(ir.context, attribute_kind(name), value));
}

Type by_value_type(Value kernel, unsigned index)
{
    LLVMAttributeRef byval = parameter_attribute(kernel, index, "byval");
    return byval ? LLVMGetTypeAttributeValue(byval) : NULL;
}

const char *get_text_attribute(Value function, const char *name)
{
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
    unsigned length = 0;
    const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return length ? text : "";
}

uint64_t get_number_attribute(Value function, const char *name)
{
    return strtoull(get_text_attribute(function, name), NULL, 10);
}

void set_text_attribute(Value function, const char *name, const char *text)
{
    LLVMAddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(ir.context, name, strlen(name), text, strlen(text)));
}

void set_number_attribute(Value function, const char *name, uint64_t number)
{
    char *text = format_text("%" PRIu64, number);
    set_text_attribute(function, name, text);
    free(text);
}
