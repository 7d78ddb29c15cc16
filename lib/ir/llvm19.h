/* What LLVM 19's C API lacks of the later ones. The Makefile puts it before every file. */
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Its bitcode cannot hold these. */
#define LLVMAtomicRMWBinOpUSubCond (LLVMAtomicRMWBinOpUDecWrap + 1)
#define LLVMAtomicRMWBinOpUSubSat (LLVMAtomicRMWBinOpUDecWrap + 2)
#define LLVMAtomicRMWBinOpFMaximum (LLVMAtomicRMWBinOpUDecWrap + 3)
#define LLVMAtomicRMWBinOpFMinimum (LLVMAtomicRMWBinOpUDecWrap + 4)
#pragma GCC diagnostic ignored "-Wswitch"

/* It runs passes on whole modules only, but they skip a function that is marked optnone. */
static inline LLVMErrorRef LLVMRunPassesOnFunction(LLVMValueRef function, const char *passes,
                                                   LLVMTargetMachineRef machine,
                                                   LLVMPassBuilderOptionsRef options)
{
    enum { WHOLE = LLVMAttributeFunctionIndex };
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    unsigned kind = LLVMGetEnumAttributeKindForName("optnone", sizeof "optnone" - 1);
    LLVMAttributeRef skip = LLVMCreateEnumAttribute(LLVMGetModuleContext(module), kind, 0);
    size_t count = 0;
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        count++;
    LLVMValueRef *marked = calloc(count, sizeof *marked);
    char *pipeline;
    if (!marked || asprintf(&pipeline, "function(%s)", passes) < 0)
        abort();
    /* It has no name for this pass. sccp removes those blocks too. */
    char *unknown = strstr(pipeline, ",unreachableblockelim");
    if (unknown) {
        char *rest = unknown + strlen(",unreachableblockelim");
        memmove(stpcpy(unknown, ",sccp"), rest, strlen(rest) + 1);
    }
    count = 0;
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        if (f != function && !LLVMIsDeclaration(f) && !LLVMGetEnumAttributeAtIndex(f, WHOLE, kind))
            LLVMAddAttributeAtIndex(marked[count++] = f, WHOLE, skip);
    LLVMErrorRef error = LLVMRunPasses(module, pipeline, machine, options);
    while (count)
        LLVMRemoveEnumAttributeAtIndex(marked[--count], WHOLE, kind);
    free(pipeline);
    free(marked);
    return error;
}
