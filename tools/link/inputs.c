/* Reads an input, whichever kind it is, and refuses a module that cannot be linked. */
#include "lib/file.h"
#include "lib/spirv.h"
#include "tools/link/link.h"

#include <string.h>

LLVMModuleRef read_module(const Input *input, bool lazy)
{
    input_name = input_label(input->path);
    distrust_input(input->bytes.count);
    LLVMModuleRef module = read_bitcode(stream_split(&input->bytes).payload, lazy);
    trust_input();
    input_name = NULL;
    return module;
}

void load_input(Input *input, int effects, bool only_kernels)
{
    const char *name = strcmp(input->path, "-") ? input->path : "<stdin>";
    input->bytes = read_file(input->path);
    Span whole = {input->bytes.items, input->bytes.count};
    if (is_spirv(whole)) {
        translate_spirv(name, whole, effects, only_kernels && inputs.count == 1);
    } else if (is_bitcode(&input->bytes)) {
        input->is_lazy = only_kernels;
        ir.module = read_module(input, input->is_lazy);
    } else {
        fail("%s: the input is neither SPIR-V nor LLVM bitcode", name);
    }
    const char *target = LLVMGetTarget(ir.module);
    if (strncmp(target, "spir64", strlen("spir64")) != 0)
        fail("%s: the module is for the target '%s', not for spir64", name, target);
    if (LLVMGetNamedMetadataNumOperands(ir.module, "genpipe.stages"))
        fail("%s: the module has been through a stage, and can no longer be linked", name);
    input->module = ir.module;
}
