/* genpipe run: starts a program with our OpenCL layer between it and Intel's runtime. */
#include "lib/process.h"
#include "lib/version.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char help[] = "usage: genpipe run [--] PROGRAM [ARGUMENT...]\n"
                           "\n"
                           "Runs an OpenCL program with genpipe as its kernel compiler.\n"
                           "\n"
                           "  -h, --help     print this text\n"
                           "      --version  print the version\n";

static bool is_listed(const char *layers, const char *layer)
{
    char *list = format_text(":%s:", layers), *entry = format_text(":%s:", layer);
    bool found = strstr(list, entry);
    free(list);
    free(entry);
    return found;
}

/* The loader passes over a layer that it cannot open, which would leave IGC in charge. */
static char *find_layer(void)
{
    char *layer = installed_path("libexec/genpipe/layer.so");
    if (access(layer, R_OK))
        fail_system("cannot read %s", layer);
    if (strchr(layer, ':'))
        fail("the OpenCL loader cannot take a path with a colon in it: %s", layer);
    return layer;
}

/* The first layer of the list is next to the runtime, so the others see the program's own calls. */
static void add_layer(const char *layer)
{
    const char *others = getenv("OPENCL_LAYERS");
    if (others && is_listed(others, layer))
        return;
    char *layers = others && *others ? format_text("%s:%s", layer, others) : NULL;
    if (setenv("OPENCL_LAYERS", layers ? layers : layer, true))
        fail_system("cannot set OPENCL_LAYERS");
    free(layers);
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'v'}, {0}};
    tool_name = "genpipe run";
    opterr = 0;
    switch (getopt_long(argc, argv, "+h", options, NULL)) {
    case -1: break;
    case 'h': fputs(help, stdout); finish_printing();
    case 'v': print_version();
    default: fail_usage("unknown option '%s'; try --help", argv[1]);
    }
    if (optind == argc)
        fail_usage("no program given; try --help");
    add_layer(find_layer());
    execvp(argv[optind], argv + optind);
    fail_system("cannot run %s", argv[optind]);
}
