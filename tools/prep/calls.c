/* Calls to builtins that are replaced before the library is linked. */
#include "lib/ir/build.h"
#include "lib/ir/builtins.h"
#include "tools/prep/prep.h"

#include <string.h>

#define RELAXED "relaxed_"

const char *plain_name(Value function, int *length)
{
    const char *name = name_of(function);
    char *plain;
    if (strncmp(name, "_Z", 2) != 0)
        return NULL;
    unsigned long claimed = strtoul(name + 2, &plain, 10);
    *length = MIN(claimed, strlen(plain));
    return plain;
}

bool has_plain_name(Value function, const char *name)
{
    int length;
    const char *plain = plain_name(function, &length);
    return plain && !strncmp(plain, name, length) && !name[length];
}

/* The intrinsic that does what a math builtin does, if that may be approximate. */
static const char *intrinsic_of(Value function)
{
    static const struct {
        const char *builtin, *intrinsic;
        unsigned operands;
    } forms[] = {
        {"sqrt", "sqrt", 1},   {"exp", "exp", 1},     {"exp2", "exp2", 1},   {"exp10", "exp10", 1},
        {"log", "log", 1},     {"log2", "log2", 1},   {"log10", "log10", 1}, {"sin", "sin", 1},
        {"cos", "cos", 1},     {"tan", "tan", 1},     {"pow", "pow", 2},     {"pown", "powi", 2},
        {"fmin", "minnum", 2}, {"fmax", "maxnum", 2}, {"fabs", "fabs", 1},   {"floor", "floor", 1},
        {"ceil", "ceil", 1},   {"trunc", "trunc", 1}, {"fma", "fma", 3},     {"mad", "fmuladd", 3},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (has_plain_name(function, forms[i].builtin) &&
            LLVMCountParams(function) == forms[i].operands)
            return forms[i].intrinsic;
    return NULL;
}

/* Inlining would lose the flags that allow an approximation, and the absence of the mark that lets
 * a root be inexact. OpenCL relaxes only floats, and lets every root of a half be inexact. */
static bool keep_accuracy(Value call, const char *name)
{
    LLVMTypeKind kind = element_kind(call);
    if (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)
        return false;
    bool is_fast =
        LLVMGetFastMathFlags(call) & LLVMFastMathApproxFunc && kind != LLVMDoubleTypeKind;
    if (!is_fast && (strcmp(name, "sqrt") != 0 || may_approximate(call)))
        return false;
    bool takes_integer = !strcmp(name, "powi");
    Value operands[3];
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++) {
        operands[i] = operand(call, i);
        if (type_of(operands[i]) != (takes_integer && i ? ir.i32 : type_of(call)))
            return false;
    }
    replace(call, with_flags_of(call, intrinsic_for(type_of(call), takes_integer ? ir.i32 : NULL,
                                                    name, count, operands)));
    return true;
}

/* The library has faster forms of some functions, for where an approximation is allowed. */
static void relax(Value call)
{
    int length;
    Value function = callee_of(call);
    const char *plain = plain_name(function, &length);
    if (!plain || !LLVMCanValueUseFastMathFlags(call) ||
        !(LLVMGetFastMathFlags(call) & LLVMFastMathApproxFunc))
        return;
    char *name = format_text("_Z%zu" RELAXED "%s", length + strlen(RELAXED), plain);
    if (has_builtin(name))
        LLVMSetOperand(call, LLVMGetNumOperands(call) - 1,
                       declare(name, LLVMGlobalGetValueType(function)));
    free(name);
}

/* Before version 17, clang's events are pointers. The library only hands an event back. */
static void retype_events(Value old)
{
    enum { MOST_OPERANDS = 5 };
    Type signature = LLVMGlobalGetValueType(old), types[MOST_OPERANDS];
    unsigned count = LLVMCountParamTypes(signature);
    if (!count || count > MOST_OPERANDS)
        return;
    LLVMGetParamTypes(signature, types);
    if (LLVMGetTypeKind(types[count - 1]) != LLVMPointerTypeKind ||
        LLVMGetReturnType(signature) != types[count - 1])
        return;
    Type event = LLVMTargetExtTypeInContext(ir.context, "spirv.Event", NULL, 0, NULL, 0);
    types[count - 1] = event;
    Value function = redeclare(old, LLVMFunctionType(event, types, count, false));
    FOR_USERS (call, old) {
        if (callee_of(call) != old || LLVMGetCalledFunctionType(call) != signature)
            continue;
        Value operands[MOST_OPERANDS];
        for (unsigned i = 0; i < count; i++)
            operands[i] = i + 1 < count ? operand(call, i) : LLVMConstNull(event);
        build_before(call);
        LLVMBuildCall2(ir.builder, LLVMGlobalGetValueType(function), function, operands, count, "");
        replace(call, operand(call, count - 1));
    }
}

void replace_builtin_calls(void)
{
    FOR_FUNCTIONS (function, ir.module) {
        if (!LLVMIsDeclaration(function) || LLVMGetIntrinsicID(function))
            continue;
        if (has_plain_name(function, "async_work_group_copy") ||
            has_plain_name(function, "async_work_group_strided_copy"))
            retype_events(function);
        const char *name = intrinsic_of(function);
        FOR_USERS (call, function) {
            if (callee_of(call) != function ||
                LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(function))
                continue;
            build_before(call);
            if (!(name && keep_accuracy(call, name)) && !replace_c11_atomic(call) &&
                !replace_generic_call(call))
                relax(call);
        }
    }
}
