/* genpipe launch: an ordinary OpenCL client. It builds a program, launches the kernels that short
 * lines describe, and prints the buffers that each launch changed:
 *
 *     // launch: saxpy global=64 local=16 float:2 float[64]:ramp float[64]:random(0,9)
 *
 * docs/launch.md has the whole syntax. */
#include "tools/launch/launch.h"

#include "lib/file.h"
#include "lib/version.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

enum { ROW_LENGTH = 8 };

static const char usage[] =
    "usage: genpipe launch [OPTION...] PROGRAM [LAUNCH...]\n"
    "Runs kernels on the first GPU, and prints the buffers that change. PROGRAM is OpenCL C\n"
    "or a zebin. A LAUNCH is like 'scale global=4 float:2 float[]:1,2,3,4'.\n\n"
    "  --options OPTIONS  build options\n"
    "  --script FILE      without a LAUNCH, run the launch lines of FILE, not of PROGRAM\n"
    "  --only KERNEL      run only that kernel's launches\n"
    "  --help             print this text\n"
    "  --version          print the version";

/* Results */

static void print_value(const Value *value)
{
    for (size_t row = 0; row < value->count; row += ROW_LENGTH) {
        printf("%s %s[%zu]:", value->name, value->type->name, row);
        for (size_t i = row; i < MIN(row + ROW_LENGTH, value->count); i++) {
            char *text = scalar_text(value, i);
            printf(" %s", text);
            free(text);
        }
        putchar('\n');
    }
}

static void check_expected(const Launch *launch, const Argument *argument)
{
    Value expected = *argument->value;
    uint64_t state = seed_of(expected.name);
    fill_value(&expected, argument->expected, &state);
    for (size_t i = 0; i < expected.count; i++) {
        char *want = scalar_text(&expected, i), *got = scalar_text(argument->value, i);
        if (strcmp(want, got) != 0)
            fail("%s: %s[%zu] is %s, not %s", launch->kernel, expected.name, i, got, want);
        free(want);
        free(got);
    }
}

/* Two runs that both did nothing would agree, so a launch must show that it worked. */
static void check_changes(const Launch *launch, Words changed)
{
    if (!launch->changes && !changed.count)
        fail("%s changed no buffer", launch->kernel);
    if (!launch->changes || !strcmp(launch->changes, "none"))
        return;
    Words required = split(launch->changes, ",");
    FOR_EACH (name, required) {
        bool found = false;
        FOR_EACH (other, changed)
            found |= !strcmp(*name, *other);
        if (!found)
            fail("%s left %s unchanged", launch->kernel, *name);
    }
}

static void run_launch(Launch *launch)
{
    printf("== %s", launch->kernel);
    FOR_EACH (tolerance, launch->tolerances)
        printf(" %s", *tolerance);
    putchar('\n');
    fflush(stdout); /* the kernel's printf may bypass our buffer */
    execute(launch);

    Words changed = {0};
    FOR_EACH (argument, launch->arguments) {
        if (!argument->value)
            continue;
        if (argument->value->is_buffer && download(argument->value)) {
            print_value(argument->value);
            PUSH(changed, (char *)argument->value->name);
        }
        if (argument->expected)
            check_expected(launch, argument);
    }
    check_changes(launch, changed);
}

/* Scripts */

typedef struct {
    char *options;
    Words lines; /* each starts with its keyword */
} Script;

static char *strip_comment(char *line)
{
    line += strspn(line, " \t");
    line += after(line, "//") ? 2 : 0;
    return line + strspn(line, " \t");
}

static char *beside(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    return format_text("%.*s%s", slash ? (int)(slash + 1 - path) : 0, path,
                       name + strspn(name, " \t"));
}

/* Keeps the lines that have a keyword, with their continuations. */
static void read_script(Script *script, const char *path, bool skip_launches)
{
    Bytes file = read_file(path);
    PUSH(file, '\0');
    Words lines = split((char *)file.items, "\r\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *line = strip_comment(lines.items[i]);
        while (*line && line[strlen(line) - 1] == '\\' && i + 1 < lines.count)
            line = format_text("%.*s %s", (int)strlen(line) - 1, line,
                               strip_comment(lines.items[++i]));
        if (after(line, "options:"))
            script->options = format_text("%s %s", after(line, "options:"), script->options);
        else if (after(line, "include:"))
            read_script(script, beside(path, after(line, "include:")), skip_launches);
        else if (after(line, "define:") || after(line, "data:") ||
                 (after(line, "launch:") && !skip_launches))
            PUSH(script->lines, line);
    }
}

/* Returns whether the line launched a kernel. */
static bool run_line(char *line, const char *only)
{
    char *text = cut(line, ':');
    Launch launch = {.dimensions = 1, .global = {1}};
    if (!strcmp(line, "data")) {
        parse_words(&launch, text, 0);
        return false;
    }
    char *name = text + strspn(text, " \t");
    text = cut(name, ' ');
    if (!strcmp(line, "define")) {
        define_macro(name, text ? text : "");
        return false;
    }
    launch.kernel = name;
    parse_words(&launch, text ? text : "", 0);
    if (only && strcmp(only, name) != 0)
        return false;
    run_launch(&launch);
    return true;
}

int main(int argc, char **argv)
{
    static const struct option long_options[] = {
        {"options", required_argument, NULL, 'o'}, {"script", required_argument, NULL, 's'},
        {"only", required_argument, NULL, 'k'},    {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},       {0},
    };
    tool_name = "launch";
    Script script = {.options = ""};
    const char *script_path = NULL, *only = NULL;
    for (int option; (option = getopt_long(argc, argv, ":o:s:k:", long_options, NULL)) != -1;) {
        switch (option) {
        case 'o': script.options = optarg; break;
        case 's': script_path = optarg; break;
        case 'k': only = optarg; break;
        case 'h': puts(usage); finish_printing();
        case 'v': print_version();
        case ':': fail_usage("option '%s' needs a value", argv[optind - 1]);
        default: fail_usage("unknown option '%s'; try --help", argv[optind - 1]);
        }
    }
    if (optind == argc)
        fail_usage("no program given; try --help");
    const char *program = argv[optind++];
    read_script(&script, script_path ? script_path : program, optind < argc);
    for (; optind < argc; optind++)
        PUSH(script.lines, format_text("launch: %s", argv[optind]));

    build_program(program, script.options);
    bool launched = false;
    FOR_EACH (line, script.lines)
        launched |= run_line(*line, only);
    if (!launched)
        fail_usage("nothing to launch");
    if (fflush(stdout))
        fail_system("cannot write stdout");
}
