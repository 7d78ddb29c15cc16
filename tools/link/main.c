/* link: joins modules of SPIR-V or LLVM bitcode into one module of bitcode. */
#include "lib/build_options.h"
#include "lib/file.h"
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

Inputs inputs;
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

static void link_into(LLVMModuleRef destination, LLVMModuleRef source)
{
    if (LLVMLinkModules2(destination, source))
        fail("cannot link the modules");
}

/* Leaves the input, ready to be joined, as ir.module. */
static void prepare(const Input *input)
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
        load_input(input, effects_on(input), only_kernels);
    size_t size = 0;
    FOR_EACH (input, inputs)
        size += input->bytes.count;
    distrust_input(size); /* the linker goes on reading, and nothing has been verified */
    resolve_symbols();
    LLVMModuleRef whole = NULL;
    FOR_EACH (input, inputs) {
        prepare(input);
        if (whole)
            link_into(whole, ir.module);
        else
            whole = ir.module;
    }
    Span bitcode = write_bitcode(whole);
    write_file(output_path, bitcode.data, bitcode.size);
    return EXIT_SUCCESS;
}
