/* link: joins modules of SPIR-V or LLVM bitcode into one module of bitcode. */
#include "lib/build_options.h"
#include "lib/file.h"
#include "lib/spirv.h"
#include "lib/version.h"
#include "tools/link/link.h"

#include <llvm-c/Linker.h>
#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: genpipe link [OPTION...] FILE...\n"
    "join modules of SPIR-V or LLVM bitcode into one module of bitcode; - is stdin\n\n"
    "  -o OUTPUT       where to write, instead of stdout\n"
    "  --only-kernels  leave out functions that no kernel can reach\n"
    "  -cl-*           OpenCL's math options\n"
    "  --as-is FILE    an input that they do not apply to\n"
    "  --help          print this text\n"
    "  --version       print the version";

typedef struct {
    const char *path;
    bool is_as_is;
    Bytes bytes;
    LLVMModuleRef module;
    bool is_lazy;
} Input;

static LIST(Input) inputs;
static const char *output_path = "-";
static bool only_kernels;
static int option_effects;

static _Noreturn void print_help(void)
{
    puts(usage);
    finish_printing();
}

static void parse_arguments(char **argv)
{
    for (char **word = argv + 1; *word; word++) {
        const BuildOption *option = find_build_option(*word);
        if (!strcmp(*word, "--help"))
            print_help();
        else if (!strcmp(*word, "--version"))
            print_version();
        else if ((!strcmp(*word, "-o") || !strcmp(*word, "--as-is")) && !word[1])
            fail_usage("option '%s' needs a value", *word);
        else if (!strncmp(*word, "-o", 2))
            output_path = (*word)[2] ? *word + 2 : *++word;
        else if (!strcmp(*word, "--only-kernels"))
            only_kernels = true;
        else if (option && option->effects & OPTION_CHANGES_IR)
            option_effects |= option->effects;
        else if (!strcmp(*word, "--as-is"))
            PUSH(inputs, (Input){.path = *++word, .is_as_is = true});
        else if (**word == '-' && (*word)[1])
            fail_usage("unknown option '%s'", *word);
        else
            PUSH(inputs, (Input){.path = *word});
    }
    if (!inputs.count)
        fail_usage("no input given; try 'genpipe link --help'");
    FOR_EACH (input, inputs)
        refuse_overwriting(input->path, output_path);
    refuse_terminal(output_path);
}

static int effects_on(const Input *input)
{
    return input->is_as_is ? 0 : option_effects;
}

static LLVMModuleRef read_module(const Input *input, bool lazy)
{
    input_name = input_label(input->path);
    distrust_input(input->bytes.count);
    LLVMModuleRef module = read_bitcode(stream_split(&input->bytes).payload, lazy);
    trust_input();
    input_name = NULL;
    return module;
}

static void load(Input *input)
{
    const char *name = strcmp(input->path, "-") ? input->path : "<stdin>";
    input->bytes = read_file(input->path);
    Span whole = {input->bytes.items, input->bytes.count};
    if (is_spirv(whole)) {
        translate_spirv(name, whole, effects_on(input), only_kernels && inputs.count == 1);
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

/* "file:line", or NULL. */
static char *line_of(Value symbol, ptrdiff_t *input_number)
{
    const Input *input = inputs.items;
    while (input->module != LLVMGetGlobalParent(symbol))
        input++;
    if (input->is_lazy && LLVMIsAFunction(symbol)) /* its line is read with its body */
        symbol = LLVMGetNamedFunction(read_module(input, false), name_of(symbol));
    *input_number = input - inputs.items + 1;
    return LLVMGetDebugLocLine(symbol) ? location_of(symbol) : NULL;
}

/* Every program that comes through the layer is "<stdin>", so the inputs' numbers are given too. */
static _Noreturn void fail_clash(Value symbol, const char *how, Value other)
{
    ptrdiff_t number, other_number;
    char *line = line_of(symbol, &number), *other_line = line_of(other, &other_number);
    fail_in(line, "'%s' of input %td %s in %s%sinput %td", name_of(symbol), number, how,
            other_line ? other_line : "", other_line ? " of " : "", other_number);
}

static bool is_strong_definition(Value symbol)
{
    return !LLVMIsDeclaration(symbol) && LLVMGetLinkage(symbol) == LLVMExternalLinkage;
}

/* The symbols that more than one input has. */
static Map shared;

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
    if (other) {
        map_set_number(&shared, other, true);
        map_set_number(&shared, symbol, true);
    }
    if (other && is_strong_definition(symbol) && is_strong_definition(other))
        fail_clash(symbol, "is defined twice; first", other);
    if (other && LLVMIsDeclaration(symbol) != LLVMIsDeclaration(other) &&
        (LLVMIsAFunction(symbol) || LLVMIsAFunction(other)
             ? LLVMGlobalGetValueType(symbol) != LLVMGlobalGetValueType(other)
             : space_of(symbol) != space_of(other)))
        fail_clash(symbol, "has another type", other);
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

static void link_into(LLVMModuleRef destination, LLVMModuleRef source)
{
    if (LLVMLinkModules2(destination, source))
        fail("cannot link the modules");
}

/* The linker reads, and takes, a function that is not exported only if something calls it. */
static void choose_exports(const Input *input)
{
    FOR_FUNCTIONS (function, input->module) {
        if (LLVMIsDeclaration(function))
            continue;
        if (!map_number(&shared, function) && input->is_lazy && !is_kernel(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
        else if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage)
            LLVMSetLinkage(function, LLVMWeakODRLinkage);
    }
}

/* Leaves the input, ready to be joined, as ir.module. */
static void finish(const Input *input)
{
    ir.module = input->module;
    input_name = input_label(input->path);
    if (input->is_lazy) {
        ir.module = LLVMModuleCreateWithNameInContext("", ir.context);
        link_into(ir.module, input->module);
    }
    if (effects_on(input)) {
        verify_module(false); /* prep would, but we change it first */
        apply_math_options(effects_on(input));
    }
    input_name = NULL;
}

int main(int argc, char **argv)
{
    (void)argc;
    tool_name = "link";
    parse_arguments(argv);
    ir_initialize();
    FOR_EACH (input, inputs)
        load(input);
    size_t size = 0;
    FOR_EACH (input, inputs)
        size += input->bytes.count;
    distrust_input(size); /* the linker goes on reading, and nothing has been verified */
    if (inputs.count > 1)
        check_symbols();
    FOR_EACH (input, inputs)
        choose_exports(input);
    LLVMModuleRef whole = NULL;
    FOR_EACH (input, inputs) {
        finish(input);
        if (whole)
            link_into(whole, ir.module);
        else
            whole = ir.module;
    }
    Span bitcode = write_bitcode(whole);
    write_file(output_path, bitcode.data, bitcode.size);
    return EXIT_SUCCESS;
}
