/* genpipe: runs a subcommand, as git does. */
#include "lib/process.h"

#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 2)
        fail_usage("no command given");
    execv(installed_path(format_text("libexec/genpipe/%s", argv[1])), argv + 1);
    fail_system("cannot run %s", argv[1]);
}
