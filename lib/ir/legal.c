#include "lib/ir/legal.h"

#include "lib/ir/flow.h"
#include "lib/ir/gen.h"

bool is_memory_intrinsic(Value function)
{
    static const char *const names[] = {"memcpy", "memcpy.inline", "memmove", "memset",
                                        "memset.inline"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_intrinsic_named(function, names[i]))
            return true;
    return false;
}

bool has_memory_intrinsics(void)
{
    FOR_FUNCTIONS (function, ir.module)
        if (LLVMGetFirstUse(function) && is_memory_intrinsic(function))
            return true;
    return false;
}

bool is_legal_type(Type type)
{
    return type == ir.i32 || type == ir.f32 || type == ir.i1 ||
           (type == ir.f64 && ir.device->has_fp64);
}

static bool is_legal_operand(Value value)
{
    return is_legal_type(type_of(value)) && !LLVMIsAArgument(value) && !LLVMIsAConstantExpr(value);
}

static bool are_legal_operands(Value user, unsigned first, unsigned end)
{
    for (unsigned i = first; i < end; i++)
        if (!is_legal_operand(operand(user, i)))
            return false;
    return true;
}

static bool has_legal_result(Value call, GenKind kind)
{
    if (kind_of(call) != LLVMStructTypeKind)
        return is_legal_type(type_of(call)) || type_of(call) == ir.none;
    return (kind == GEN_KIND_READ || kind == GEN_KIND_WRITE) &&
           LLVMCountStructElementTypes(type_of(call)) <= MAX_ACCESS_DWORDS;
}

static const char *why_illegal_call(Value call)
{
    GenOp op = gen_op_of(call);
    if (!op)
        return "a call that is not a Gen operation";
    const GenInfo *info = &gen_operations[op];
    unsigned count = LLVMGetNumArgOperands(call);
    unsigned most =
        op == GEN_STORE || op == GEN_ATOMIC ? ACCESS_DATA + MAX_ACCESS_DWORDS : info->operands;
    if (count < info->operands || count > most)
        return "a Gen operation with the wrong number of operands";
    if (op == GEN_ADDRESS && !LLVMIsAGlobalVariable(operand(call, 0)))
        return "the address of what is not a variable";
    if (!has_legal_result(call, info->kind) || !are_legal_operands(call, op == GEN_ADDRESS, count))
        return "a Gen operation on an illegal type";
    return NULL;
}

static bool is_native_comparison(LLVMRealPredicate predicate)
{
    return predicate == LLVMRealUNE || (predicate >= LLVMRealOEQ && predicate <= LLVMRealOLE);
}

const char *why_illegal(Value instruction)
{
    bool legal;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMRet:
    case LLVMUnreachable: return NULL;
    case LLVMCall: return why_illegal_call(instruction);
    case LLVMBr:
        return !LLVMIsConditional(instruction) || is_legal_operand(LLVMGetCondition(instruction))
                   ? NULL
                   : "a branch on an illegal operand";
    case LLVMExtractValue:
        return gen_op_of(operand(instruction, 0)) && is_legal_type(type_of(instruction))
                   ? NULL
                   : "an aggregate";
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMICmp:
    case LLVMSIToFP:
    case LLVMUIToFP: legal = type_of(operand(instruction, 0)) == ir.i32; break;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem: legal = type_of(instruction) == ir.i32 && ir.device->has_integer_division; break;
    case LLVMFPToSI:
    case LLVMFPToUI: legal = type_of(instruction) == ir.i32; break;
    case LLVMFCmp: legal = is_native_comparison(LLVMGetFCmpPredicate(instruction)); break;
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMFNeg:
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMBitCast:
    case LLVMFPExt:
    case LLVMFPTrunc:
    case LLVMFreeze:
    case LLVMSelect:
    case LLVMPHI: legal = true; break;
    default: legal = false;
    }
    if (!legal)
        return "an operation that the device does not have";
    return is_legal_type(type_of(instruction)) &&
                   are_legal_operands(instruction, 0, LLVMGetNumOperands(instruction))
               ? NULL
               : "an illegal type or operand";
}

Illegal find_illegal(void)
{
    FOR_KERNELS (kernel) {
        FOR_CODE (instruction, kernel) {
            const char *why = why_illegal(instruction);
            if (why)
                return (Illegal){instruction, why};
        }
        if (!has_regular_flow(kernel))
            return (Illegal){kernel, "irregular control flow"};
    }
    return (Illegal){0};
}
