/* genpipe cc: clang and all the stages in one command. OpenCL's build options follow the rules of
 * a C compiler's, not getopt's, so they are matched against a table. */
#include "lib/device.h"
#include "lib/file.h"
#include "lib/process.h"
#include "lib/stages.h"
#include "tools/genpipe/commands.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char clang[] = LLVM_BINDIR "/clang", assembler[] = LLVM_BINDIR "/llvm-as";

static const char disable_prefix[] = "--disable=";

static const char usage[] =
    "usage: genpipe cc [OPTION...] FILE -o OUTPUT\n"
    "compile OpenCL C (.cl, or - for stdin) or LLVM IR (.bc, .ll) to a zebin\n\n"
    "  -o OUTPUT         where to write; - is stdout\n"
    "  -d DEVICE         the device to compile for\n"
    "  --list-devices    print their names\n"
    "  -S                write assembly\n"
    "  --emit-llvm       stop after the front end\n"
    "  --disable=ID,...  turn optional rewrites off\n"
    "  --time            add CPU times to the reports\n"
    "  -v                print the pipeline\n"
    "  -D, -U, -I, -w, -Werror, -g, -cl-*   OpenCL's build options";

typedef enum {
    TO_CLANG,
    TO_CLANG_WITH_VALUE,
    TO_CLANG_AND_CONTRACT,
    IGNORED,
    FLUSH_DENORMALS,
    LARGE_BUFFERS
} BuildOptionUse;

static const struct {
    const char *name;
    BuildOptionUse use;
} build_options[] = {
    {"-D", TO_CLANG_WITH_VALUE},
    {"-U", TO_CLANG_WITH_VALUE},
    {"-I", TO_CLANG_WITH_VALUE},
    {"-w", TO_CLANG},
    {"-Werror", TO_CLANG},
    {"-cl-std=CL1.0", TO_CLANG},
    {"-cl-std=CL1.1", TO_CLANG},
    {"-cl-std=CL1.2", TO_CLANG},
    {"-cl-std=CL2.0", TO_CLANG},
    {"-cl-std=CL3.0", TO_CLANG},
    {"-cl-kernel-arg-info", TO_CLANG},
    {"-cl-single-precision-constant", TO_CLANG},
    {"-cl-fp32-correctly-rounded-divide-sqrt", TO_CLANG},
    {"-cl-denorms-are-zero", FLUSH_DENORMALS},
    {"-cl-mad-enable", TO_CLANG_AND_CONTRACT},
    {"-cl-no-signed-zeros", TO_CLANG},
    {"-cl-unsafe-math-optimizations", TO_CLANG_AND_CONTRACT},
    {"-cl-finite-math-only", TO_CLANG},
    {"-cl-fast-relaxed-math", TO_CLANG_AND_CONTRACT},
    {"-cl-uniform-work-group-size", TO_CLANG},
    /* These only allow something, or ask for what is done anyway. */
    {"-g", IGNORED},
    {"-cl-opt-disable", IGNORED},
    {"-cl-strict-aliasing", IGNORED},
    {"-cl-no-subgroup-ifp", IGNORED},
    {"-cl-intel-greater-than-4GB-buffer-required", LARGE_BUFFERS},
};

typedef struct {
    const char *input, *output, *device, *disable;
    bool assembly, emit_llvm, verbose, time, large_buffers;
    Command clang_options;
} Request;

static const char *take_value(char ***next)
{
    const char *option = **next;
    if (option[2])
        return option + 2;
    if (!*++*next)
        fail_usage("option '%s' needs a value", option);
    return **next;
}

static void take_build_option(Request *request, char ***next)
{
    for (size_t i = 0; i < COUNT_OF(build_options); i++) {
        const char *name = build_options[i].name;
        BuildOptionUse use = build_options[i].use;
        if ((use == TO_CLANG_WITH_VALUE ? strncmp(**next, name, 2) : strcmp(**next, name)) != 0)
            continue;
        if (use == TO_CLANG || use == TO_CLANG_WITH_VALUE || use == TO_CLANG_AND_CONTRACT)
            PUSH(request->clang_options, name);
        if (use == TO_CLANG_AND_CONTRACT) /* or clang contracts only within a statement */
            PUSH(request->clang_options, "-ffp-contract=fast-honor-pragmas");
        if (use == TO_CLANG_WITH_VALUE)
            PUSH(request->clang_options, take_value(next));
        if (use == FLUSH_DENORMALS) { /* clang takes the option itself for some targets only */
            PUSH(request->clang_options, "-Xclang");
            PUSH(request->clang_options, "-fdenormal-fp-math-f32=preserve-sign");
        }
        request->large_buffers |= use == LARGE_BUFFERS;
        return;
    }
    fail_usage("unknown option '%s'", **next);
}

static Request parse_request(char **argv)
{
    Request request = {0};
    const struct {
        const char *name;
        bool *is_set;
    } switches[] = {{"-S", &request.assembly},
                    {"--emit-llvm", &request.emit_llvm},
                    {"-v", &request.verbose},
                    {"--time", &request.time}};
    for (char **next = argv + 1; *next; next++) {
        const char *word = *next;
        size_t i = 0;
        while (i < COUNT_OF(switches) && strcmp(word, switches[i].name) != 0)
            i++;
        if (i < COUNT_OF(switches)) {
            *switches[i].is_set = true;
        } else if (!strcmp(word, "--help")) {
            puts(usage);
            exit(EXIT_SUCCESS);
        } else if (!strncmp(word, disable_prefix, strlen(disable_prefix))) {
            free(parse_disabled(word + strlen(disable_prefix)));
            request.disable = word;
        } else if (!strcmp(word, "--list-devices")) {
            device_list(stdout);
            exit(EXIT_SUCCESS);
        } else if (word[0] != '-' || !word[1]) {
            if (request.input)
                fail_usage("more than one input: '%s' and '%s'", request.input, word);
            request.input = word;
        } else if (word[1] == 'o' || word[1] == 'd') {
            *(word[1] == 'o' ? &request.output : &request.device) = take_value(&next);
        } else {
            take_build_option(&request, &next);
        }
    }
    if (!request.input || !request.output)
        fail_usage("an input file and -o OUTPUT are needed; try 'genpipe cc --help'");
    if (request.assembly && request.emit_llvm)
        fail_usage("-S and --emit-llvm exclude each other");
    return request;
}

static void add_words(Command *command, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        PUSH(*command, words[i]);
}

#define ADD_WORDS(command, ...)                                                                    \
    add_words(command, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

/* For spir64 clang would offer every extension that it knows. It defines no macro for the others,
 * nor for some under OpenCL C 1.2. */
static void offer_extensions(Command *command, const Device *device)
{
    char *option = format_text("-cl-ext=-all");
    for (const char *name = device->extensions; *name; name += strspn(name, " ")) {
        int length = strcspn(name, " ");
        char *longer = format_text("%s,+%.*s", option, length, name);
        free(option);
        option = longer;
        if (!strncmp(name, "cl_", 3))
            PUSH(*command, format_text("-D%.*s", length, name));
        name += length;
    }
    ADD_WORDS(command, "-Xclang", option, "-include", tool_path("extensions.h"));
    if (!has_word(device->extensions, "__opencl_c_images"))
        PUSH(*command, "-U__IMAGE_SUPPORT__");
}

/* -O2 without LLVM's passes gives the type and lifetime information, and leaves the work to prep.
 */
static Command clang_command(const Request *request, const Device *device)
{
    Command command = {0};
    ADD_WORDS(&command, clang, "-target", "spir64", "-x", "cl", "-c", "-emit-llvm", "-O2",
              "-Xclang", "-disable-llvm-passes", "-gline-tables-only", "-fdebug-compilation-dir=.",
              "-D__OPENCL_VERSION__=300", "-o", "-");
    offer_extensions(&command, device);
    /* Intel's compiler only warns of these, so programs written for it have them. */
    ADD_WORDS(&command, "-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion",
              "-Wno-error=implicit-int");
    add_words(&command, request->clang_options.items, request->clang_options.count);
    PUSH(command, request->input);
    return command;
}

static bool has_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    return dot && !strcmp(dot, suffix);
}

static void print_pipeline(const Command *commands, size_t count, const char *input)
{
    for (size_t i = 0; i < count; i++) {
        FOR_EACH (word, commands[i]) {
            fputs(word > commands[i].items ? " " : i ? " |\n    " : "", stderr);
            print_quoted(stderr, *word);
        }
        if (!i && input) {
            fputs(" <", stderr);
            print_quoted(stderr, input);
        }
    }
    fputc('\n', stderr);
}

static void check_paths(const Request *request)
{
    struct stat input, output;
    if (has_suffix(request->input, ".spv"))
        fail("%s: SPIR-V input is not supported", request->input);
    if (!strcmp(request->input, "-"))
        return;
    if (stat(request->input, &input))
        fail_system("cannot open %s", request->input);
    if (S_ISREG(input.st_mode) && !input.st_size)
        fail("%s: the input is empty", request->input);
    if (S_ISREG(input.st_mode) && !stat(request->output, &output) &&
        input.st_dev == output.st_dev && input.st_ino == output.st_ino)
        fail("the output %s would replace the input", request->output);
}

int cc_command(int argc, char **argv)
{
    (void)argc;
    static Command commands[1 + STAGE_COUNT];
    static Request request;
    request = parse_request(argv);
    const Device *device = device_choose(request.device);
    check_paths(&request);

    size_t count = 0;
    bool is_bitcode = has_suffix(request.input, ".bc");
    if (has_suffix(request.input, ".ll"))
        ADD_WORDS(&commands[count++], assembler, request.input, "-o", "-");
    else if (!is_bitcode)
        commands[count++] = clang_command(&request, device);
    for (StageId id = 0; id < STAGE_COUNT && !request.emit_llvm; id++) {
        if (id == STAGE_S2S && request.large_buffers)
            continue;
        Command *command = &commands[count++];
        ADD_WORDS(command, tool_path(stages[id].name), "-d", device->name);
        if (request.disable)
            PUSH(*command, request.disable);
        if (request.time)
            PUSH(*command, "--time");
        if (id == STAGE_EMIT && request.assembly)
            PUSH(*command, "-S");
    }
    if (request.verbose)
        print_pipeline(commands, count, is_bitcode ? request.input : NULL);

    Bytes bitcode = is_bitcode ? read_file(request.input) : (Bytes){0};
    Bytes output = run_pipeline(commands, count, is_bitcode ? &bitcode : NULL);
    write_file(request.output, output.items, output.count);
    free(bitcode.items);
    free(output.items);
    return EXIT_SUCCESS;
}
