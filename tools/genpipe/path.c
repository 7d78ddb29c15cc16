/* genpipe path: lets a Makefile or a test find our files, wherever the tree has been moved. */
#include "lib/process.h"
#include "lib/version.h"
#include "tools/genpipe/commands.h"

#include <string.h>

static const char *const names[] = {"genpipe.mk", "genpipe.bash"};

static const char usage[] = "usage: genpipe path NAME\n"
                            "print where genpipe.mk (for make) or genpipe.bash (for bats) is\n\n"
                            "  --help     print this text\n"
                            "  --version  print the version";

int path_command(int argc, char **argv)
{
    const char *word = argc == 2 ? argv[1] : "";
    if (!strcmp(word, "--version"))
        print_version();
    if (!strcmp(word, "--help")) {
        puts(usage);
        finish_printing();
    }
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(word, names[i])) {
            char *folder = installed_path("share/genpipe");
            printf("%s/%s\n", folder, word);
            free(folder);
            finish_printing();
        }
    fail_usage("path takes %s or %s", names[0], names[1]);
}
