/* link: joins modules of SPIR-V or LLVM bitcode into one module of bitcode. */
#include "lib/build_options.h"
#include "lib/file.h"
#include "lib/spirv.h"
#include "tools/link/link.h"

#include <llvm-c/Linker.h>
#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: genpipe link [OPTION...] FILE... >OUTPUT\n"
    "join modules of SPIR-V or LLVM bitcode into one module of bitcode; - is stdin\n\n"
    "  --only-kernels  of a single module of SPIR-V, read only what its kernels reach\n"
    "  -cl-*           OpenCL's math options\n"
    "  --as-is FILE    an input that they do not apply to";

typedef struct {
    const char *path;
    bool is_as_is;
    LLVMModuleRef module;
} Input;

static LIST(Input) inputs;
static bool only_kernels;
static int option_effects;

static void parse_arguments(char **argv)
{
    for (char **word = argv + 1; *word; word++) {
        const BuildOption *option = find_build_option(*word);
        if (!strcmp(*word, "--help"))
            exit(puts(usage) == EOF);
        else if (!strcmp(*word, "--only-kernels"))
            only_kernels = true;
        else if (option && option->effects & OPTION_CHANGES_IR)
            option_effects |= option->effects;
        else if (!strcmp(*word, "--as-is") && word[1])
            PUSH(inputs, (Input){.path = *++word, .is_as_is = true});
        else if (**word == '-' && (*word)[1])
            fail_usage("unknown option '%s'", *word);
        else
            PUSH(inputs, (Input){.path = *word});
    }
    if (!inputs.count)
        fail_usage("no input given; try 'genpipe link --help'");
    if (only_kernels && inputs.count > 1)
        fail_usage("--only-kernels takes a single input");
}

static void load(Input *input)
{
    const char *name = strcmp(input->path, "-") ? input->path : "<stdin>";
    int effects = input->is_as_is ? 0 : option_effects;
    Bytes bytes = read_file(input->path);
    Span whole = {bytes.items, bytes.count};
    if (is_spirv(whole)) {
        translate_spirv(name, whole, effects, only_kernels);
    } else if (is_bitcode(&bytes)) {
        blame_input_for_crashes(true);
        ir.module = read_bitcode(stream_split(&bytes).payload, false);
        blame_input_for_crashes(false);
    } else {
        fail("%s: the input is neither SPIR-V nor LLVM bitcode", name);
    }
    free(bytes.items);
    const char *target = LLVMGetTarget(ir.module);
    if (strncmp(target, "spir64", strlen("spir64")) != 0)
        fail("%s: the module is for the target '%s', not for spir64", name, target);
    if (LLVMGetNamedMetadataNumOperands(ir.module, "genpipe.stages"))
        fail("%s: the module has been through a stage, and can no longer be linked", name);
    if (effects)
        apply_math_options(effects);
    input->module = ir.module;
}

/* Every program that comes through the layer is "<stdin>", so the input's number is given too. */
static char *place_of(Value symbol)
{
    const Input *input = inputs.items;
    while (input->module != LLVMGetGlobalParent(symbol))
        input++;
    ptrdiff_t number = input - inputs.items + 1;
    return LLVMGetDebugLocLine(symbol) ? format_text("%s of input %td", location_of(symbol), number)
                                       : format_text("input %td", number);
}

static bool is_strong_definition(Value symbol)
{
    return !LLVMIsDeclaration(symbol) && LLVMGetLinkage(symbol) == LLVMExternalLinkage;
}

/* LLVM's linker does not say where a clash is, and lets types differ. `names` holds the symbols
 * seen so far, by their interned names. */
static void check_symbol(Map *names, Value symbol)
{
    const char *name = name_of(symbol);
    LLVMLinkage linkage = LLVMGetLinkage(symbol);
    if (linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage || !*name)
        return;
    LLVMMetadataRef key = LLVMMDStringInContext2(ir.context, name, strlen(name));
    Value other = map_get(names, key);
    if (other && is_strong_definition(symbol) && is_strong_definition(other))
        fail("%s: '%s' is defined twice; first in %s", place_of(symbol), name, place_of(other));
    if (other && LLVMIsDeclaration(symbol) != LLVMIsDeclaration(other) &&
        (LLVMIsAFunction(symbol) || LLVMIsAFunction(other)
             ? LLVMGlobalGetValueType(symbol) != LLVMGlobalGetValueType(other)
             : space_of(symbol) != space_of(other)))
        fail("%s: '%s' has another type in %s", place_of(symbol), name, place_of(other));
    if (!other || is_strong_definition(symbol))
        map_set(names, key, symbol);
}

static void check_symbols(void)
{
    Map names = {0};
    FOR_EACH (input, inputs) {
        FOR_FUNCTIONS (function, input->module)
            check_symbol(&names, function);
        FOR_GLOBALS (variable, input->module)
            check_symbol(&names, variable);
    }
    map_release(&names);
}

int main(int argc, char **argv)
{
    (void)argc;
    tool_name = "link";
    parse_arguments(argv);
    ir_initialize();
    FOR_EACH (input, inputs)
        load(input);
    if (inputs.count > 1)
        check_symbols();
    ir.module = inputs.items[0].module;
    for (size_t i = 1; i < inputs.count; i++)
        if (LLVMLinkModules2(ir.module, inputs.items[i].module))
            fail("cannot link %s", inputs.items[i].path);
    Span bitcode = write_bitcode(ir.module);
    write_file("-", bitcode.data, bitcode.size);
    return EXIT_SUCCESS;
}
