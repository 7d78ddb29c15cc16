#include "lib/ir/legal.h"

#include "lib/ir/flow.h"
#include "lib/ir/gen.h"
#include "lib/ir/kernel.h"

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

static bool has_legal_result(Value call, GenOp op)
{
    if (kind_of(call) != LLVMStructTypeKind)
        return is_legal_type(type_of(call)) || type_of(call) == ir.none;
    return (gen_operations[op].kind >= GEN_KIND_LANES || op == GEN_MUL_WIDE ||
            op == GEN_ADD_WIDE) &&
           member_count(type_of(call)) <= (op == GEN_PLACE ? MAX_INDEXED_ROWS
                                           : op == GEN_DPAS || op == GEN_MEDIA_LOAD
                                               ? MAX_DPAS_ROWS
                                               : MAX_ACCESS_DWORDS);
}

static bool has_right_count(Value call, GenOp op)
{
    unsigned count = LLVMGetNumArgOperands(call), least = gen_operations[op].operands;
    switch (op) {
    case GEN_STORE:
    case GEN_BLOCK_STORE:
    case GEN_ATOMIC: return count >= least && count <= ACCESS_DATA + MAX_ACCESS_DWORDS;
    case GEN_TYPED_LOAD:
    case GEN_TYPED_ATOMIC:
    case GEN_MEDIA_STORE: return count >= least && count < least + MAX_DPAS_ROWS;
    case GEN_PICK: return count >= least && count < least + MAX_INDEXED_ROWS;
    case GEN_PLACE: return count == least - 1 + member_count(type_of(call));
    case GEN_DPAS: return count == 1 + DPAS_DEPTH + 2 * member_count(type_of(call));
    default: return count == least;
    }
}

static bool device_has(GenOp op)
{
    switch (op) {
    case GEN_BLOCK_READ:
    case GEN_BLOCK_WRITE: return false;
    case GEN_ROL:
    case GEN_ROR: return ir.device->has_rotate;
    case GEN_ADD3:
    case GEN_BFN: return ir.device->has_add3_and_bfn;
    case GEN_LRP: return ir.device->has_lrp;
    case GEN_POW: return ir.device->has_pow;
    case GEN_HALF_MAD: return ir.device->has_half_mad;
    case GEN_DP4A: return ir.device->has_dp4a;
    case GEN_DPAS: return ir.device->has_dpas;
    default: return true;
    }
}

static const char *why_illegal_call(Value call)
{
    GenOp op = gen_op_of(call);
    if (!op)
        return "a call that is not a Gen operation";
    unsigned count = LLVMGetNumArgOperands(call);
    if (!device_has(op))
        return "a Gen operation that the device does not have";
    if (!has_right_count(call, op))
        return "a Gen operation with the wrong number of operands";
    if (op == GEN_ADDRESS && !LLVMIsAGlobalVariable(operand(call, 0)))
        return "the address of what is not a variable";
    if (op == GEN_CALL)
        return is_subroutine(operand(call, 0)) ? NULL : "a call of what is not a subroutine";
    if (!has_legal_result(call, op) || !are_legal_operands(call, op == GEN_ADDRESS, count))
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
