/* genpipe launch: an ordinary OpenCL client. It builds a program, launches the kernels that short
 * lines describe, and prints the buffers that each launch changed:
 *
 *     // launch: saxpy global=64 local=16 float:2 float[64]:ramp float[64]:random(0,9)
 *
 * docs/launch.md has the whole syntax. */
#include "tools/launch/launch.h"

#include "lib/version.h"

#include <getopt.h>
#include <stdio.h>

static const char usage[] =
    "usage: genpipe launch [OPTION...] PROGRAM [LAUNCH...]\n"
    "Runs kernels on the first GPU, and prints the buffers that change. PROGRAM is OpenCL C\n"
    "or a zebin. A LAUNCH is like 'scale global=4 float:2 float[]:1,2,3,4'.\n\n"
    "  --options OPTIONS  build options\n"
    "  --script FILE      without a LAUNCH, run the launch lines of FILE, not of PROGRAM\n"
    "  --only KERNEL      run only that kernel's launches\n"
    "  --help             print this text\n"
    "  --version          print the version";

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
    for (int option; (option = getopt_long(argc, argv, ":", long_options, NULL)) != -1;) {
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
        PUSH(script.lines, (Line){format_text("launch: %s", argv[optind]), NULL});

    build_program(program, script.options);
    if (!run_script(&script, only))
        fail_usage("nothing to launch");
    finish_printing();
}
