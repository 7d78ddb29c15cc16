/* SPIR-V to LLVM IR, by llvm-spirv. */
#include "lib/build_options.h"
#include "lib/process.h"
#include "tools/link/link.h"

#include <string.h>
#include <sys/resource.h>

/* The translator needs about 30 bytes for each of its input. */
enum { BASE_MEMORY = 1 << 30, MEMORY_PER_BYTE = 256 };

static const char *reason_in(const char *complaint)
{
    const char *assertion = strstr(complaint, "Assertion ");
    bool says_nothing =
        !*complaint || !strncmp(complaint, "PLEASE submit", strlen("PLEASE submit"));
    return assertion ? assertion : says_nothing ? "crashed" : complaint;
}

/* An instruction with too few words can make it fill 16 GiB. It inherits our limit. */
static bool try_in_bounds(const Command *command, const Bytes *input, Bytes *output, Bytes *errors)
{
    struct rlimit before;
    getrlimit(RLIMIT_DATA, &before);
    rlim_t bytes = BASE_MEMORY + MEMORY_PER_BYTE * input->count;
    setrlimit(RLIMIT_DATA, &(struct rlimit){MIN(bytes, before.rlim_cur), before.rlim_max});
    bool has_succeeded = try_command(command, input, output, errors);
    setrlimit(RLIMIT_DATA, &before);
    return has_succeeded;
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
    if (!try_in_bounds(&command, &input, &bitcode, &complaint)) {
        PUSH(complaint, '\0');
        const char *reason = reason_in((const char *)complaint.items);
        fail("%s: the SPIR-V is invalid or not supported (llvm-spirv: %.*s)", name,
             (int)strcspn(reason, "\n"), reason);
    }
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
