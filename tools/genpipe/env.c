/* genpipe env: shell functions that give the stages their bare names. */
#include "lib/memory.h"
#include "lib/stages.h"
#include "lib/version.h"
#include "tools/genpipe/commands.h"

#include <string.h>

/* Succeeds if every word is one of a stage's options, so that the call cannot be the shell's. */
static const char only_stage_options[] =
    "genpipe_only_stage_options() {\n"
    "    while [ $# -gt 0 ]; do\n"
    "        case $1 in\n"
    "        -d | -o | --device | --output | --disable) [ $# -gt 1 ] || return 1; shift ;;\n"
    "        -d?* | -o?* | --device=* | --output=* | --disable=*) ;;\n"
    "        -g | -w | -Werror | --no-warnings | --warnings=*) ;;\n"
    "        --lines | --time | --help | --version) ;;\n"
    "        *) return 1 ;;\n"
    "        esac\n"
    "        shift\n"
    "    done\n"
    "}\n";

void print_quoted(FILE *file, const char *word)
{
    static const char safe[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+,-./:=@_";
    if (*word && !word[strspn(word, safe)]) {
        fputs(word, file);
        return;
    }
    fputc('\'', file);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", file);
        else
            fputc(*word, file);
    fputc('\'', file);
}

int env_command(int argc, char **argv)
{
    if (argc == 2 && !strcmp(argv[1], "--help")) {
        puts("usage: eval \"$(genpipe env)\"\ndefine the bare stage names in a POSIX shell");
        return EXIT_SUCCESS;
    }
    if (argc == 2 && !strcmp(argv[1], "--version"))
        print_version();
    if (argc > 1)
        fail_usage("env takes no argument");
    fputs(only_stage_options, stdout);
    for (int i = 0; i < STAGE_COUNT; i++) {
        char *path = tool_path(stages[i].name);
        printf("%s() { %s", stages[i].name,
               i == STAGE_PRINTF ? "if genpipe_only_stage_options \"$@\"; then " : "");
        print_quoted(stdout, path);
        printf(" \"$@\"; %s}\n", i == STAGE_PRINTF ? "else command printf \"$@\"; fi; " : "");
        free(path);
    }
    return EXIT_SUCCESS;
}
