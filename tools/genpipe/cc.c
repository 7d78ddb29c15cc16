/* genpipe cc: clang and all the stages in one command. OpenCL's build options follow the rules of
 * a C compiler's, not getopt's, so they are matched against a table. */
#include "lib/build_options.h"
#include "lib/device.h"
#include "lib/file.h"
#include "lib/process.h"
#include "lib/spirv.h"
#include "lib/stages.h"
#include "lib/version.h"
#include "lib/yaml.h"
#include "tools/genpipe/commands.h"
#include "tools/genpipe/depend.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char clang[] = LLVM_BINDIR "/clang", assembler[] = LLVM_BINDIR "/llvm-as";

static const char disable_prefix[] = "--disable=";

static const char usage[] =
    "usage: genpipe cc [OPTION...] FILE -o OUTPUT\n"
    "compile OpenCL C (.cl), SPIR-V (.spv) or LLVM IR (.bc, .ll) to a zebin; - is stdin\n\n"
    "  -o OUTPUT           where to write; - is stdout\n"
    "  -d DEVICE           the device to compile for\n"
    "  --list-devices      print their names\n"
    "  -S                  write assembly\n"
    "  -g                  add source lines to the assembly and to the reports\n"
    "  -MD                 write the output's dependencies for make, to its name with .d\n"
    "  -MF FILE            write them to FILE\n"
    "  --emit-llvm         stop after the front end\n"
    "  --header NAME FILE  let #include \"NAME\" find FILE\n"
    "  --assume-positive   take it that no access lies before its argument\n"
    "  --stack=BYTES       each work-item's room for allocas of variable size\n"
    "  --disable=ID,...    turn optional rewrites off\n"
    "  --time              add CPU times to the reports\n"
    "  -v                  print the pipeline\n"
    "  --help              print this text\n"
    "  --version           print the version\n"
    "  -D, -U, -I, -w, -Werror, -cl-*   OpenCL's build options";

/* What cc hands on to one stage. A name that ends in '=' has a value after it. */
static const struct {
    const char *name;
    StageId stage;
} stage_options[] = {
    {"--assume-positive", STAGE_S2S},
    {"-w", STAGE_PRINTF},
    {"-Werror", STAGE_PRINTF},
    {"--stack=", STAGE_LOWER},
};

typedef struct {
    const char *name, *path;
} Header;

typedef struct {
    const char *input, *output, *device, *disable, *rule_path;
    bool writes_rule, assembly, emit_llvm, verbose, time;
    int effects;
    Command clang_options, link_options, stage_options[STAGE_COUNT];
    LIST(Header) headers;
} Request;

static const char *take_value(char ***next, size_t name_length)
{
    const char *option = **next;
    if (option[name_length])
        return option + name_length;
    if (!*++*next)
        fail_usage("option '%s' needs a value", option);
    return **next;
}

static bool take_stage_option(Request *request, const char *word)
{
    for (size_t i = 0; i < COUNT_OF(stage_options); i++) {
        const char *name = stage_options[i].name;
        if (!strncmp(word, name, strlen(name) + !strchr(name, '='))) {
            PUSH(request->stage_options[stage_options[i].stage], word);
            return true;
        }
    }
    return false;
}

static void take_build_option(Request *request, char ***next)
{
    const BuildOption *option = find_build_option(**next);
    if (take_stage_option(request, **next) && !option)
        return;
    if (!option)
        fail_usage("unknown option '%s'", **next);
    request->effects |= option->effects;
    if (option->effects & OPTION_FOR_CLANG)
        PUSH(request->clang_options, option->name);
    if (option->effects & OPTION_HAS_VALUE)
        PUSH(request->clang_options, take_value(next, strlen(option->name)));
    if (option->effects & OPTION_CHANGES_IR)
        PUSH(request->link_options, option->name);
    if (option->effects & OPTION_LARGE_BUFFERS)
        PUSH(request->stage_options[STAGE_S2S], "--large-buffers");
}

static Request parse_request(char **argv)
{
    Request request = {0};
    const struct {
        const char *name;
        bool *is_set;
    } switches[] = {{"-S", &request.assembly},     {"--emit-llvm", &request.emit_llvm},
                    {"-MD", &request.writes_rule}, {"-MMD", &request.writes_rule},
                    {"-MP", &(bool){0}}, /* which it always is */
                    {"-v", &request.verbose},      {"--time", &request.time}};
    for (char **next = argv + 1; *next; next++) {
        const char *word = *next;
        size_t i = 0;
        while (i < COUNT_OF(switches) && strcmp(word, switches[i].name) != 0)
            i++;
        if (i < COUNT_OF(switches)) {
            *switches[i].is_set = true;
        } else if (!strcmp(word, "--help")) {
            puts(usage);
            finish_printing();
        } else if (!strcmp(word, "--version")) {
            print_version();
        } else if (!strncmp(word, "-MF", 3)) {
            request.rule_path = take_value(&next, 3);
        } else if (!strncmp(word, disable_prefix, strlen(disable_prefix))) {
            free(parse_disabled(word + strlen(disable_prefix)));
            request.disable = word;
        } else if (!strcmp(word, "--list-devices")) {
            device_list(stdout);
            finish_printing();
        } else if (!strcmp(word, "--header")) {
            if (!next[1] || !next[2])
                fail_usage("option '--header' needs a name and a file");
            PUSH(request.headers, (Header){next[1], next[2]});
            next += 2;
        } else if (word[0] != '-' || !word[1]) {
            if (request.input)
                fail_usage("more than one input: '%s' and '%s'", request.input, word);
            request.input = word;
        } else if (word[1] == 'o' || word[1] == 'd') {
            *(word[1] == 'o' ? &request.output : &request.device) = take_value(&next, 2);
        } else {
            take_build_option(&request, &next);
        }
    }
    if (!request.input || !request.output)
        fail_usage("an input file and -o OUTPUT are needed; try 'genpipe cc --help'");
    if (request.assembly && request.emit_llvm)
        fail_usage("-S and --emit-llvm exclude each other");
    if (request.writes_rule && !request.rule_path)
        request.rule_path = dependency_path(request.output);
    if (request.rule_path && !strcmp(request.output, "-"))
        fail_usage("-MD needs an output file");
    if (request.rule_path && !strcmp(request.rule_path, request.output))
        fail_usage("the dependencies would replace the output %s", request.output);
    return request;
}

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

/* clang sees the headers in the working folder, laid over what is really there. Of two with one
 * name, it finds the first. */
static void offer_headers(Command *command, const Request *request)
{
    char *folder = getcwd(NULL, 0);
    Bytes overlay = {0};
    Yaml *yaml = yaml_open(&overlay);
    yaml_begin_map(yaml, NULL, YAML_BLOCK);
    yaml_number(yaml, "version", 0);
    yaml_boolean(yaml, "use-external-names", false);
    yaml_begin_list(yaml, "roots", YAML_BLOCK);
    FOR_EACH (header, request->headers) {
        if (!folder || access(header->path, R_OK))
            fail_system("cannot open %s", folder ? header->path : "the working folder");
        char *path = format_text("%s/%s", *header->name == '/' ? "" : folder, header->name);
        yaml_begin_map(yaml, NULL, YAML_BLOCK);
        yaml_text(yaml, "type", "file");
        yaml_text(yaml, "name", path);
        yaml_text(yaml, "external-contents", header->path);
        yaml_end_map(yaml);
        free(path);
    }
    yaml_end_list(yaml);
    yaml_end_map(yaml);
    yaml_close(yaml);
    ADD_WORDS(command, "-ivfsoverlay", share_bytes(&overlay), "-I.");
    free(overlay.items);
    free(folder);
}

/* -O2 without LLVM's passes gives the variables' lifetimes, and leaves the work to prep. */
static Command clang_command(const Request *request, const Device *device)
{
    Command command = {0};
    ADD_WORDS(&command, clang, "-target", "spir64", "-x", "cl", "-c", "-emit-llvm", "-O2",
              "-Xclang", "-disable-llvm-passes", "-gline-tables-only", "-fdebug-compilation-dir=.",
              "-D__OPENCL_VERSION__=300", "-cl-kernel-arg-info", "-o", "-");
    offer_extensions(&command, device);
    /* Intel's compiler only warns of these, so programs written for it have them. */
    ADD_WORDS(&command, "-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion",
              "-Wno-error=implicit-int");
    PUSH(command, "-fno-strict-aliasing");   /* nor does it hold a cast pointer against them */
    PUSH(command, "-Wno-format");            /* the printf stage knows more, and warns */
    if (request->effects & OPTION_CONTRACTS) /* or clang contracts only within a statement */
        PUSH(command, "-ffp-contract=fast-honor-pragmas");
    if (request->effects & OPTION_FLUSHES) /* clang takes the option itself for some targets only */
        ADD_WORDS(&command, "-Xclang", "-fdenormal-fp-math-f32=preserve-sign");
    if (request->effects & OPTION_LINES) /* the module tells the stages, in a pipe of any shape */
        ADD_WORDS(&command, "-Xclang", "-record-command-line", "-Xclang", "-g");
    if (request->headers.count)
        offer_headers(&command, request);
    if (request->rule_path)
        ask_for_dependencies(&command, request->output);
    add_words(&command, request->clang_options.items, request->clang_options.count);
    PUSH(command, request->input);
    return command;
}

static Command link_command(const Request *request)
{
    Command command = {0};
    ADD_WORDS(&command, tool_path("link"));
    if (!request->emit_llvm)
        PUSH(command, "--only-kernels");
    add_words(&command, request->link_options.items, request->link_options.count);
    PUSH(command, request->input);
    return command;
}

static bool has_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    return dot && !strcmp(dot, suffix);
}

static void print_pipeline(const Command *commands, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        FOR_EACH (word, commands[i]) {
            fputs(word > commands[i].items ? " " : i ? " |\n    " : "", stderr);
            print_quoted(stderr, *word);
        }
    }
    fputc('\n', stderr);
}

static void check_paths(const Request *request)
{
    if (!request->assembly)
        refuse_terminal(request->output);
    refuse_overwriting(request->input, request->output);
    if (request->rule_path)
        refuse_overwriting(request->input, request->rule_path);
    struct stat input;
    if (!strcmp(request->input, "-"))
        return;
    if (stat(request->input, &input))
        fail_system("cannot open %s", request->input);
    if (S_ISREG(input.st_mode) && !input.st_size)
        fail("%s: the input is empty", request->input);
}

int cc_command(int argc, char **argv)
{
    (void)argc;
    static Command commands[1 + STAGE_COUNT];
    static Request request;
    request = parse_request(argv);
    const Device *device = device_choose(request.device);
    check_paths(&request);

    /* Stdin has no suffix to tell its language. */
    bool is_stdin = !strcmp(request.input, "-"), is_ready = has_suffix(request.input, ".bc");
    bool is_fed = is_stdin || (is_ready && request.emit_llvm);
    Bytes input = is_fed ? read_file(request.input) : (Bytes){0};
    if (is_stdin && !input.count) /* what a command that has failed leaves in a pipe */
        fail("the input is empty");
    is_ready |= is_stdin && is_bitcode(&input);

    size_t count = 0;
    if (has_suffix(request.input, ".ll"))
        ADD_WORDS(&commands[count++], assembler, request.input, "-o", "-");
    else if (has_suffix(request.input, ".spv") ||
             (is_stdin && is_spirv((Span){input.items, input.count})))
        commands[count++] = link_command(&request);
    else if (!is_ready)
        commands[count++] = clang_command(&request, device);
    for (StageId id = 0; id < STAGE_COUNT && !request.emit_llvm; id++) {
        Command *command = &commands[count++];
        ADD_WORDS(command, tool_path(stages[id].name), "-d", device->name);
        add_words(command, request.stage_options[id].items, request.stage_options[id].count);
        if (request.disable)
            PUSH(*command, request.disable);
        if (request.effects & OPTION_LINES)
            PUSH(*command, "-g");
        if (request.time)
            PUSH(*command, "--time");
        if (id == STAGE_EMIT && request.assembly)
            PUSH(*command, "-S");
        if (count == 1 && !is_fed)
            PUSH(*command, request.input);
    }
    if (request.verbose)
        print_pipeline(commands, count);

    Bytes output = run_pipeline(commands, count, is_fed ? &input : NULL);
    if (request.rule_path)
        write_dependencies(request.rule_path, request.output, request.input);
    write_file(request.output, output.items, output.count);
    free(input.items);
    free(output.items);
    return EXIT_SUCCESS;
}
