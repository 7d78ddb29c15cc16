/* Build options, applied to IR: the marks that clang would have left on the same source. */
#include "lib/build_options.h"
#include "tools/link/link.h"

#include <string.h>

static const struct {
    OptionEffect effect;
    LLVMFastMathFlags flags;
} instruction_flags[] = {
    {OPTION_CONTRACTS, LLVMFastMathAllowContract},
    {OPTION_UNSIGNED_ZEROS, LLVMFastMathNoSignedZeros},
    {OPTION_FINITE, LLVMFastMathNoNaNs | LLVMFastMathNoInfs},
    {OPTION_UNSAFE,
     LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal | LLVMFastMathApproxFunc},
};

static const struct {
    OptionEffect effect;
    const char *name, *value;
} function_attributes[] = {
    {OPTION_FLUSHES, "denormal-fp-math-f32", "preserve-sign,preserve-sign"},
    {OPTION_UNIFORM_GROUPS, "uniform-work-group-size", "true"},
};

static void add_attributes(Value function, int effects)
{
    for (size_t i = 0; i < COUNT_OF(function_attributes); i++) {
        const char *name = function_attributes[i].name, *value = function_attributes[i].value;
        if (effects & function_attributes[i].effect)
            LLVMAddAttributeAtIndex(
                function, LLVMAttributeFunctionIndex,
                LLVMCreateStringAttribute(ir.context, name, strlen(name), value, strlen(value)));
    }
}

void apply_math_options(int effects)
{
    LLVMFastMathFlags flags = 0;
    for (size_t i = 0; i < COUNT_OF(instruction_flags); i++)
        if (effects & instruction_flags[i].effect)
            flags |= instruction_flags[i].flags;
    FOR_FUNCTIONS (function, ir.module) {
        if (!LLVMIsDeclaration(function))
            add_attributes(function, effects);
        FOR_CODE (instruction, function)
            if (flags && LLVMCanValueUseFastMathFlags(instruction))
                LLVMSetFastMathFlags(instruction, LLVMGetFastMathFlags(instruction) | flags);
    }
}

static void allow_error(Value instruction, double ulps)
{
    LLVMMetadataRef bound = LLVMValueAsMetadata(LLVMConstReal(ir.f32, ulps));
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(ir.context, "fpmath", strlen("fpmath")),
                    LLVMMetadataAsValue(ir.context, LLVMMDNodeInContext2(ir.context, &bound, 1)));
}

/* In SPIR-V, division and sqrt have OpenCL's accuracy. In LLVM IR they are exact unless marked. */
void allow_inexact_division(void)
{
    FOR_FUNCTIONS (function, ir.module)
        FOR_CODE (instruction, function) {
            if (scalar_type(type_of(instruction)) != ir.f32)
                continue;
            Value callee = callee_of(instruction);
            if (opcode_of(instruction) == LLVMFDiv)
                allow_error(instruction, 2.5);
            else if (callee && !strncmp(name_of(callee), "_Z4sqrt", strlen("_Z4sqrt")))
                allow_error(instruction, 3);
        }
}
