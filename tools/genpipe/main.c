/* genpipe: runs a subcommand, as git does. */
#include "lib/memory.h"
#include "lib/stages.h"
#include "lib/version.h"
#include "tools/genpipe/commands.h"

#include <string.h>
#include <unistd.h>

static const struct {
    const char *name, *summary;
    int (*run)(int argc, char **argv); /* NULL for an executable of its own */
} commands[] = {
    {"cc", "compile OpenCL C, SPIR-V or LLVM IR to a zebin, through all the stages", cc_command},
    {"link", "join modules of SPIR-V or LLVM bitcode into one", NULL},
    {"report", "show what the stages did: as YAML, as tables or as a web page", report_command},
    {"env", "define the bare stage names in a shell: eval \"$(genpipe env)\"", env_command},
    {"path", "print where genpipe.mk or genpipe.bash is", path_command},
    {"run", "run an OpenCL program with genpipe as its compiler", NULL},
    {"sim", "run an OpenCL program on a simulated GPU", NULL},
    {"launch", "run kernels on given arguments, and print the buffers that change", NULL},
};

static _Noreturn void print_help(void)
{
    puts("usage: genpipe COMMAND [ARGUMENT...]\n\nCommands, each with its own --help:");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        printf("  %-8s%s\n", commands[i].name, commands[i].summary);
    puts("\nStages, from a file or stdin to stdout:");
    for (int i = 0; i < STAGE_COUNT; i++)
        printf("  %-8s%s\n", stages[i].name, stages[i].summary);
    puts("\nOptions:\n  --help     print this text\n  --version  print the version");
    finish_printing();
}

static _Noreturn void run_tool(char **argv)
{
    char *path = tool_path(argv[0]);
    execv(path, argv);
    fail_system("cannot run %s", path);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        fail_usage("no command given; try 'genpipe --help'");
    if (!strcmp(argv[1], "--help"))
        print_help();
    if (!strcmp(argv[1], "--version"))
        print_version();
    for (int i = 0; i < STAGE_COUNT; i++)
        if (!strcmp(argv[1], stages[i].name))
            run_tool(argv + 1);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i].name) != 0)
            continue;
        if (!commands[i].run)
            run_tool(argv + 1);
        int status = commands[i].run(argc - 1, argv + 1);
        if (fflush(stdout))
            fail_system("cannot write stdout");
        return status;
    }
    fail_usage("unknown command '%s'; try 'genpipe --help'", argv[1]);
}
