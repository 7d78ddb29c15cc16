/* SPIR-V to LLVM IR, by llvm-spirv. */
#include "lib/build_options.h"
#include "lib/process.h"
#include "tools/link/link.h"

#include <string.h>

static const char *reason_in(const char *complaint)
{
    const char *assertion = strstr(complaint, "Assertion ");
    bool says_nothing =
        !*complaint || !strncmp(complaint, "PLEASE submit", strlen("PLEASE submit"));
    return assertion ? assertion : says_nothing ? "crashed" : complaint;
}

static Bytes run_translator(const char *name, Words words)
{
    /* It cannot read "-". In OpenCL C 1.2's builtins, atomics and barriers would lose their scope.
     */
    Command command = {0};
    ADD_WORDS(&command, "llvm-spirv-15", "-r", "/proc/self/fd/0", "-o", "-",
              "--spirv-target-env=CL2.0", "--spirv-gen-kernel-arg-name-md",
              "--preserve-ocl-kernel-arg-type-metadata-through-string");
    Bytes input = {.items = (uint8_t *)words.items, .count = words.count * sizeof *words.items};
    Bytes bitcode, complaint;
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", true); /* it reports bad input by aborting */
    bound_memory(input.count); /* an instruction with too few words can make it fill 16 GiB */
    if (!try_command(&command, &input, &bitcode, &complaint)) {
        PUSH(complaint, '\0');
        const char *reason = reason_in((const char *)complaint.items);
        fail("%s: the SPIR-V is invalid or not supported (llvm-spirv: %.*s)", name,
             (int)strcspn(reason, "\n"), reason);
    }
    lift_memory_bound();
    free(complaint.items);
    free(command.items);
    free(words.items);
    return bitcode;
}

void translate_spirv(const char *name, Span module, int effects, bool only_kernels)
{
    Bytes bitcode = run_translator(name, restate_spirv(name, module, only_kernels));
    ir.module = read_bitcode((Span){bitcode.items, bitcode.count}, false);
    free(bitcode.items);
    restore_handle_types();
    mend_calls();
    verify_module(false);
    if (!(effects & OPTION_EXACT))
        allow_inexact_division();
    /* The translator says this of a module none of whose kernels has ContractionOff. */
    static const char contracts[] = "opencl.enable.FP_CONTRACT";
    if (LLVMGetNamedMetadata(ir.module, contracts, strlen(contracts)) &&
        kernel_from(LLVMGetFirstFunction(ir.module)))
        apply_math_options(OPTION_CONTRACTS);
}
