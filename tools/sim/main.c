/* genpipe sim: runs an OpenCL program on a simulated Intel GPU. See docs/simulator.md. */
#include "lib/version.h"
#include "tools/sim/program.h"
#include "tools/sim/server.h"
#include "tools/sim/stats.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <poll.h>
#include <stdio.h>

enum { DEFAULT_LIMIT = 50000000 };

static _Noreturn void print_help(void)
{
    printf(
        "usage: genpipe sim [-d DEVICE] [--stats FILE] [--limit COUNT] -- PROGRAM [ARGUMENT...]\n"
        "\n"
        "Runs an OpenCL program on a simulated Intel GPU, through Intel's runtime. Ends with\n"
        "the program's exit status, or with 1 when a kernel breaks a rule of the hardware.\n"
        "\n"
        "  -d, --device DEVICE  the GPU (default: $GENPIPE_DEVICE, or tgllp)\n"
        "      --stats FILE     write each launch's counts and cycles as YAML\n"
        "      --limit COUNT    the most instructions one thread may run (default: %d)\n"
        "  -h, --help           print this text\n"
        "      --version        print the version\n",
        DEFAULT_LIMIT);
    finish_printing();
}

static uint64_t parse_limit(const char *text)
{
    char *end;
    errno = 0;
    uint64_t limit = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || !limit)
        fail_usage("--limit needs a positive number, not '%s'", text);
    return limit;
}

/* Points Intel's runtime at our server. */
static void set_environment(const Model *model, unsigned port)
{
    char port_text[8];
    snprintf(port_text, sizeof port_text, "%u", port);
    const char *const variables[][2] = {
        {"OCL_ICD_VENDORS", "intel.icd"},
        {"NEOReadDebugKeys", "1"},
        {"SetCommandStreamReceiver", "2"},
        {"TbxServer", "127.0.0.1"},
        {"TbxPort", port_text},
        {"ProductFamilyOverride", model->runtime_name},
        {"HardwareInfoOverride", model->topology ? model->topology : "default"},
        {"OverrideMaxWorkgroupSize", model->lacks_thread_count ? "512" : "-1"},
        /* A discrete card's own memory and copy engines are not simulated. */
        {"EnableLocalMemory", "0"},
        {"EnableBlitterOperationsSupport", "0"},
        /* Without it, the runtime uploads stale host copies over results in SVM. */
        {"MakeEachEnqueueBlocking", "1"},
        /* Without it, the runtime reads its copy of the data back into memory that may be const. */
        {"DoCpuCopyOnWriteBuffer", "1"},
        {"DoCpuCopyOnReadBuffer", "1"}, /* saves a launch, and reading the buffer back again */
        /* A `genpipe run` inside compiles for the device that we simulate. */
        {"GENPIPE_DEVICE", model->name},
    };
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (setenv(variables[i][0], variables[i][1], true))
            fail_system("cannot set %s", variables[i][0]);
}

static _Noreturn void serve(const Settings *settings, char **arguments)
{
    unsigned port;
    int listener = server_listen(&port);
    set_environment(settings->model, port);
    struct pollfd watched[] = {{.fd = listener, .events = POLLIN},
                               {.fd = program_start(arguments), .events = POLLIN}};
    for (;;) {
        if (poll(watched, COUNT_OF(watched), -1) < 0 && errno != EINTR)
            fail_system("cannot wait for %s", arguments[0]);
        if (watched[0].revents)
            server_accept(listener, settings);
        if (watched[1].revents)
            program_attend();
    }
}

int main(int count, char **arguments)
{
    static const struct option options[] = {
        {"device", required_argument, NULL, 'd'}, {"stats", required_argument, NULL, 's'},
        {"limit", required_argument, NULL, 'l'},  {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},      {0},
    };
    tool_name = "sim";
    static Settings settings = {.instruction_limit = DEFAULT_LIMIT};
    const char *device = NULL, *stats_path = NULL;
    for (int option; (option = getopt_long(count, arguments, "+:d:h", options, NULL)) != -1;) {
        switch (option) {
        case 'd': device = optarg; break;
        case 's': stats_path = optarg; break;
        case 'l': settings.instruction_limit = parse_limit(optarg); break;
        case 'h': print_help();
        case 'v': print_version();
        case ':': fail_usage("%s needs a value", arguments[optind - 1]);
        default: fail_usage("unknown option '%s'; see genpipe sim --help", arguments[optind - 1]);
        }
    }
    static Model model;
    model = model_choose(device);
    settings.model = &model;
    if (optind == count)
        fail_usage("no program to run; see genpipe sim --help");
    if (stats_path)
        stats_write_at_exit(stats_path);
    serve(&settings, arguments + optind);
}
