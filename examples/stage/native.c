/* A stage of your own: it trades the accuracy of sin and cos for the hardware's speed.
 *     genpipe cc --emit-llvm wave.cl -o - | ./native | s2s | printf | lower | match | emit */
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>

static void call_instead(LLVMModuleRef module, const char *slow_name, const char *fast_name)
{
    LLVMValueRef slow = LLVMGetNamedFunction(module, slow_name);
    LLVMValueRef fast = LLVMGetNamedFunction(module, fast_name);
    if (slow && !fast) {
        fast = LLVMAddFunction(module, fast_name, LLVMGlobalGetValueType(slow));
        LLVMSetFunctionCallConv(fast, LLVMGetFunctionCallConv(slow));
    }
    if (slow)
        LLVMReplaceAllUsesWith(slow, fast);
}

int main(void)
{
    LLVMMemoryBufferRef input;
    LLVMModuleRef module;
    char *error;
    if (LLVMCreateMemoryBufferWithSTDIN(&input, &error) ||
        LLVMParseBitcodeInContext2(LLVMContextCreate(), input, &module))
        return 1;
    call_instead(module, "_Z3sinf", "_Z10native_sinf");
    call_instead(module, "_Z3cosf", "_Z10native_cosf");
    return LLVMWriteBitcodeToFD(module, 1, 0, 0);
}
