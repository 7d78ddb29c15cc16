/* clang makes each kernel a stub that calls its body. Inlining would copy all of it, and give every
 * instruction a new source location; moving the blocks costs nothing. */
#include "lib/ir/build.h"
#include "tools/prep/prep.h"

#include <llvm-c/DebugInfo.h>

/* NULL if another kernel calls it too. */
static Value body_of(Value kernel)
{
    char *name = format_text("__clang_ocl_kern_imp_%s", name_of(kernel));
    Value body = LLVMGetNamedFunction(ir.module, name);
    free(name);
    LLVMUseRef use = body && !LLVMIsDeclaration(body) ? LLVMGetFirstUse(body) : NULL;
    if (!use || LLVMGetNextUse(use) || LLVMCountBasicBlocks(kernel) != 1 ||
        LLVMGlobalGetValueType(body) != LLVMGlobalGetValueType(kernel))
        return NULL;
    Value call = LLVMGetUser(use);
    return callee_of(call) == body && function_of(call) == kernel ? body : NULL;
}

void replace_stub(Value kernel)
{
    Value body = body_of(kernel);
    if (!body)
        return;
    LLVMDeleteBasicBlock(LLVMGetEntryBasicBlock(kernel));
    for (BasicBlock block; (block = LLVMGetFirstBasicBlock(body));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(kernel, block);
    }
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(body, i), LLVMGetParam(kernel, i));
    LLVMSetSubprogram(kernel, LLVMGetSubprogram(body));
    LLVMDeleteFunction(body);
}
