#include "lib/ir/stage.h"

#include "lib/file.h"
#include "lib/ir/admit.h"
#include "lib/ir/kernel.h"
#include "lib/ir/legal.h"
#include "lib/ir/report.h"
#include "lib/ir/seal.h"
#include "lib/ir/startup.h"
#include "lib/process.h"
#include "lib/version.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

#define STAGES_METADATA "genpipe.stages"
#define DEVICE_METADATA "genpipe.device"
#define OPTIONS_METADATA "llvm.commandline" /* where clang can leave a -g too */

enum { MAX_OPTIONS = 16, FIRST_LONG_OPTION = 256 };

static StageId running;
static Bytes reports;
static Span sealed_reports, unread_bitcode;
static bool (*is_concern)(Value function);
static const char *device_option, *disable_option, *time_option, *help_option, *version_option;
static const char *input_path = "-", *output_path = "-";
static const char *disabled = "", *lines_option;

static const StageOption common_options[] = {
    {"output", 'o', "OUTPUT", "where to write, instead of stdout", &output_path},
    {"device", 'd', "DEVICE", "the device to compile for", &device_option},
    {"disable", 0, "ID,...",
     "turn optional rewrites off, here and in the stages that this one starts", &disable_option},
    {"lines", 'g', NULL, "add source lines to the reports and the assembly, from here on",
     &lines_option},
    {"time", 0, NULL, "add the CPU time to the report", &time_option},
    {"help", 0, NULL, "print this text", &help_option},
    {"version", 0, NULL, "print the version", &version_option},
};

static _Noreturn void print_help(const StageOption *options, size_t count)
{
    printf("usage: genpipe %s [OPTION...] [FILE]\n%s\n\n", tool_name, stages[running].summary);
    for (const StageOption *option = options; option < options + count; option++) {
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->parameter ? option->parameter : "");
        printf("%*s%s\n", 26 - width, "", option->help);
    }
    if (stages[running].rewrites->id)
        puts("\nRewrites; --disable takes those with a star:");
    for (const Rewrite *rewrite = stages[running].rewrites; rewrite->id; rewrite++)
        printf("  %c %-22s%s\n", rewrite->need == OPTIONAL ? '*' : '-', rewrite->id,
               rewrite->summary);
    finish_printing();
}

static void parse_options(int argc, char **argv, const StageOption *own)
{
    StageOption options[MAX_OPTIONS];
    size_t count = 0;
    while (own && own->name)
        options[count++] = *own++;
    for (size_t i = 0; i < COUNT_OF(common_options); i++)
        options[count++] = common_options[i];

    struct option long_options[MAX_OPTIONS + 1] = {0};
    char letters[2 * MAX_OPTIONS + 2] = ":", *next_letter = letters + 1;
    for (size_t i = 0; i < count; i++) {
        char letter = options[i].letter;
        long_options[i] = (struct option){options[i].name, options[i].parameter != NULL, NULL,
                                          letter ? letter : FIRST_LONG_OPTION + (int)i};
        if (letter)
            next_letter += sprintf(next_letter, "%c%s", letter, options[i].parameter ? ":" : "");
    }
    for (int code; (code = getopt_long(argc, argv, letters, long_options, NULL)) != -1;) {
        if (code == '?' && optopt && optopt < FIRST_LONG_OPTION && !strchr(letters, optopt))
            fail_usage("unknown option '-%c'", optopt); /* optind may not have passed its word */
        if (code == ':' || code == '?')
            fail_usage(code == ':' ? "option '%s' needs a value" : "unknown option '%s'",
                       argv[optind - 1]);
        for (size_t i = 0; i < count; i++)
            if (long_options[i].val == code)
                *options[i].value = options[i].parameter ? optarg : "";
    }
    if (help_option)
        print_help(options, count);
    if (version_option)
        print_version();
    if (disable_option)
        disabled = parse_disabled(disable_option);
    if (optind + 1 < argc)
        fail_usage("more than one input: '%s' and '%s'", argv[optind], argv[optind + 1]);
    if (optind < argc)
        input_path = argv[optind];
}

/* The text of the named metadata's entry `index`, or NULL. To be freed. */
static char *recorded(const char *name, unsigned index)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(ir.module, name);
    if (index >= count)
        return NULL;
    Value *nodes = NEW_ARRAY(Value, count);
    LLVMGetNamedMetadataOperands(ir.module, name, nodes);
    Value string = LLVMGetNumOperands(nodes[index]) == 1 ? operand(nodes[index], 0) : NULL;
    free(nodes);
    return text_from_metadata(string);
}

static void record(const char *name, const char *text)
{
    LLVMMetadataRef string = text_to_metadata(text);
    LLVMAddNamedMetadataOperand(
        ir.module, name,
        LLVMMetadataAsValue(ir.context, LLVMMDNodeInContext2(ir.context, &string, 1)));
}

static bool is_recorded(const char *list, const char *text)
{
    bool found = false;
    char *name;
    for (unsigned i = 0; !found && (name = recorded(list, i)); i++) {
        found = !strcmp(name, text);
        free(name);
    }
    return found;
}

/* A stage that passes the bitcode on unread leaves only its report. */
static bool has_run(StageId id)
{
    char *line = format_text("\ntool: %s\n", stages[id].name);
    bool has_report =
        sealed_reports.size && memmem(sealed_reports.data, sealed_reports.size, line, strlen(line));
    free(line);
    return has_report || is_recorded(STAGES_METADATA, stages[id].name);
}

/* Another tool in the pipe, such as opt, can bring back what a stage has removed. */
static bool is_done(StageId id)
{
    if (!has_run(id))
        return false;
    if (id == STAGE_INTRIN)
        return !has_memory_intrinsics();
    return id != STAGE_LOWER || !find_illegal().where;
}

static void choose_device(void)
{
    const char *named = device_option ? device_option : getenv("GENPIPE_DEVICE");
    char *earlier = recorded(DEVICE_METADATA, 0);
    if (earlier && named && *named && strcmp(earlier, ir.device->name) != 0)
        fail("the module is compiled for %s, not for %s", earlier, named);
    if (earlier)
        ir.device = device_find(earlier);
    if (!ir.device)
        fail("the module is compiled for the unknown device '%s'", earlier);
    free(earlier);
}

static Stream load(const Bytes *input, bool lazy)
{
    Stream stream = stream_split(input);
    if (stream.kind != STREAM_BITCODE)
        fail("the input is a finished zebin, not LLVM bitcode");
    distrust_input(input->count);
    ir.module = read_bitcode(stream.payload, lazy);
    const char *target = LLVMGetTarget(ir.module);
    if (strncmp(target, "spir64", strlen("spir64")) != 0 &&
        strncmp(target, EXPLICIT_TARGET, strlen(EXPLICIT_TARGET)) != 0)
        fail("the module is for the target '%s', not for spir64 or " EXPLICIT_TARGET, target);
    choose_device();
    if (remove_seal(&stream)) {
        sealed_reports = stream.reports;
    } else {
        check_reports(stream.reports);
        /* What has been through no stage goes to prep, which verifies as much as it uses. */
        if (!lazy && LLVMGetNamedMetadataNumOperands(ir.module, STAGES_METADATA))
            admit_module();
        if (has_run(STAGE_PREP))
            admit_layout();
    }
    if (!lazy) /* whose reading goes on in prep */
        trust_input();
    return stream;
}

/* Whether this stage has nothing to change. The module is then loaded without its code. */
static bool is_idle(const Bytes *input)
{
    Stream stream = stream_split(input);
    if (!is_concern || stream.kind != STREAM_BITCODE || !remove_seal(&stream))
        return false;
    load(input, true);
    bool has_work = !has_run(STAGE_PREP) || (lines_option && !is_recorded(OPTIONS_METADATA, "-g"));
    FOR_FUNCTIONS (function, ir.module)
        has_work |= is_concern(function);
    if (has_work)
        LLVMDisposeModule(ir.module);
    else
        unread_bitcode = stream.payload;
    return !has_work;
}

void stage_concerns_only(bool (*test)(Value function))
{
    is_concern = test;
}

static size_t missing_stages(Command *commands)
{
    size_t count = 0;
    for (StageId id = 0; id < running; id++)
        if (stages[running].needs >> id & 1 && !is_done(id)) {
            Command *command = &commands[count++];
            PUSH(*command, tool_path(stages[id].name));
            PUSH(*command, "-d");
            PUSH(*command, ir.device->name);
            if (disable_option)
                PUSH(*command, format_text("--disable=%s", disable_option));
            if (time_option)
                PUSH(*command, "--time");
            if (lines_option)
                PUSH(*command, "-g");
        }
    return count;
}

void stage_begin(StageId id, int argc, char **argv, const StageOption *options)
{
    static Bytes input; /* a lazy module goes on reading it */
    running = id;
    tool_name = stages[id].name;
    parse_options(argc, argv, options);
    ir.device = device_choose(device_option);
    refuse_overwriting(input_path, output_path);
    if (id != STAGE_EMIT) /* which may write text */
        refuse_terminal(output_path);
    ir_initialize();

    input = read_file(input_path);
    input_name = input_label(input_path);
    Stream stream = is_idle(&input) ? (Stream){STREAM_BITCODE, unread_bitcode, sealed_reports}
                                    : load(&input, id == STAGE_PREP);
    input_name = NULL;
    if (is_done(id)) {
        write_file(output_path, input.items, input.count);
        exit(EXIT_SUCCESS);
    }
    static Command commands[STAGE_COUNT];
    size_t count = missing_stages(commands);
    if (count) {
        LLVMDisposeModule(ir.module);
        Bytes given = input;
        input = run_pipeline(commands, count, &given);
        free(given.items);
        stream = load(&input, false);
    }
    bytes_append(&reports, stream.reports.data, stream.reports.size);
    reports_lines = lines_option || is_recorded(OPTIONS_METADATA, "-g");
}

bool is_disabled(const char *id)
{
    return *disabled && has_word(disabled, id);
}

bool extra_checks(void)
{
    return getenv("GENPIPE_CHECK") != NULL;
}

static Span finish_module(void)
{
    if (!LLVMGetNamedMetadataNumOperands(ir.module, DEVICE_METADATA))
        record(DEVICE_METADATA, ir.device->name);
    for (StageId id = 0; id < STAGE_COUNT; id++)
        if (!is_recorded(STAGES_METADATA, stages[id].name) && (id == running || has_run(id)))
            record(STAGES_METADATA, stages[id].name);
    if (lines_option && !is_recorded(OPTIONS_METADATA, "-g"))
        record(OPTIONS_METADATA, "-g");
    if (extra_checks())
        verify_module(true);
    return write_bitcode(ir.module);
}

int stage_end(void)
{
    Span bitcode = unread_bitcode.data ? unread_bitcode : finish_module();
    report_write(&reports, running, time_option);
    add_seal(bitcode, &reports);
    Bytes stream = stream_join(bitcode, &reports);
    write_file(output_path, stream.items, stream.count);
    exit_quickly();
}

int stage_end_with_binary(Bytes binary)
{
    report_write(&reports, running, time_option);
    bytes_append(&binary, reports.items, reports.count);
    refuse_terminal(output_path);
    write_file(output_path, binary.items, binary.count);
    exit_quickly();
}

void stage_end_with_text(const char *text, size_t size)
{
    write_file(output_path, text, size);
}
