/* The calls that llvm-spirv writes otherwise than clang would. */
#include "lib/ir/build.h"
#include "tools/link/link.h"

#include <string.h>

static bool calls_builtin(Value value, const char *prefix)
{
    Value callee = callee_of(value);
    if (!callee || !LLVMIsDeclaration(callee) || strncmp(name_of(callee), "_Z", 2) != 0)
        return false;
    const char *name = name_of(callee) + 2;
    return !strncmp(name + strspn(name, "0123456789"), prefix, strlen(prefix));
}

/* SPIR-V has a vector for each work-item function, which has nothing past the third dimension. The
 * translator builds it from three calls. */
static void ask_one_dimension(Value extract)
{
    Value vector = operand(extract, 0), function = NULL;
    for (int i = 2; i >= 0; i--, vector = operand(vector, 0)) {
        Value call = LLVMIsAInsertElementInst(vector) ? operand(vector, 1) : NULL;
        if (!call || !calls_builtin(call, "get_") || (function && callee_of(call) != function) ||
            !is_constant(operand(call, 0), i) || !is_constant(operand(vector, 2), i))
            return;
        function = callee_of(call);
    }
    build_before(extract);
    Value dimension = resize(operand(extract, 1), ir.i32, false);
    Value call =
        LLVMBuildCall2(ir.builder, LLVMGlobalGetValueType(function), function, &dimension, 1, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    replace(extract, call);
}

/* clang gives OpAny and OpAll the integers themselves, and the translator cuts off their signs. */
static void keep_signs(Value call)
{
    Value narrowed = operand(call, 0);
    if (!calls_builtin(narrowed, "convert_char"))
        return;
    build_before(call);
    Value signs = compare_with(LLVMIntSLT, operand(narrowed, 0), 0);
    LLVMSetOperand(call, 0, cast(LLVMSExt, signs, type_of(narrowed)));
}

/* The translator leaves these under SPIR-V's names. */
static const struct {
    const char *operation, *builtin;
    unsigned operands;
} dot_products[] = {
    {"__spirv_SDotKHR", "_Z20dot_4x8packed_ss_intjj", 2},
    {"__spirv_UDotKHR", "_Z21dot_4x8packed_uu_uintjj", 2},
    {"__spirv_SUDotKHR", "_Z20dot_4x8packed_su_intjj", 2},
    {"__spirv_SDotAccSatKHR", "_Z28dot_acc_sat_4x8packed_ss_intjji", 3},
    {"__spirv_UDotAccSatKHR", "_Z29dot_acc_sat_4x8packed_uu_uintjjj", 3},
    {"__spirv_SUDotAccSatKHR", "_Z28dot_acc_sat_4x8packed_su_intjji", 3},
};

static void call_packed_product(Value call, const char *name, unsigned count)
{
    Value words[3];
    if (type_of(call) != ir.i32 || LLVMGetNumArgOperands(call) < count)
        return;
    build_before(call);
    for (unsigned i = 0; i < count; i++) {
        Type type = type_of(operand(call, i));
        if (type != ir.i32 && type != LLVMVectorType(ir.i8, 4))
            return;
        words[i] = cast(LLVMBitCast, operand(call, i), ir.i32);
    }
    Type signature = LLVMFunctionType(ir.i32, (Type[]){ir.i32, ir.i32, ir.i32}, count, false);
    Value function = LLVMGetNamedFunction(ir.module, name);
    function = function ? function : LLVMAddFunction(ir.module, name, signature);
    replace(call, LLVMBuildCall2(ir.builder, signature, function, words, count, ""));
}

static void mend(Value instruction)
{
    for (size_t i = 0; i < COUNT_OF(dot_products); i++)
        if (calls_builtin(instruction, dot_products[i].operation)) {
            call_packed_product(instruction, dot_products[i].builtin, dot_products[i].operands);
            return;
        }
    if (LLVMIsAExtractElementInst(instruction))
        ask_one_dimension(instruction);
    else if (calls_builtin(instruction, "anyDv") || calls_builtin(instruction, "allDv"))
        keep_signs(instruction);
    else if (callee_of(instruction) && is_kernel(callee_of(instruction)))
        /* LLVM refuses a call with a kernel's convention. */
        LLVMSetInstructionCallConv(instruction, LLVMSPIRFUNCCallConv);
}

void mend_calls(void)
{
    FOR_FUNCTIONS (function, ir.module)
        FOR_CODE (instruction, function)
            mend(instruction);
}
