#include "lib/process.h"

#include "lib/file.h"

#include <errno.h>
#include <libgen.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

char *installed_path(const char *relative)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        fail_system("cannot find this executable");
    char *folder = dirname(self);
    /* We are in bin/ or in libexec/genpipe/. */
    char *root = strcmp(strrchr(folder, '/'), "/bin") ? dirname(dirname(folder)) : dirname(folder);
    char *path = format_text("%s/%s", root, relative);
    free(self);
    return path;
}

/* Every stage reads all its input before it writes, so a file in memory loses no overlap against a
 * pipe, and a failure is reported by one stage alone. */
static int memory_file(void)
{
    int descriptor = memfd_create("genpipe", MFD_CLOEXEC);
    if (descriptor < 0)
        fail_system("cannot create a file in memory");
    return descriptor;
}

static void run_command(const Command *command, int input, int output)
{
    const char *name = command->items[0];
    char **words = NEW_ARRAY(char *, command->count + 1);
    memcpy(words, command->items, command->count * sizeof *words);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t child;
    int status;
    errno = posix_spawnp(&child, name, &actions, NULL, words, environ);
    if (errno || waitpid(child, &status, 0) < 0)
        fail_system("cannot run %s", name);
    posix_spawn_file_actions_destroy(&actions);
    free(words);

    if (WIFSIGNALED(status))
        fail("%s was ended by a signal: %s", name, strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status))
        exit(WEXITSTATUS(status));
}

Bytes run_pipeline(const Command *commands, size_t count, const Bytes *input)
{
    int source = STDIN_FILENO;
    if (input) {
        source = memory_file();
        if (pwrite(source, input->items, input->count, 0) != (ssize_t)input->count)
            fail_system("cannot pass on the input");
    }
    for (size_t i = 0; i < count; i++) {
        int sink = memory_file();
        run_command(&commands[i], source, sink);
        if (source != STDIN_FILENO)
            close(source);
        lseek(sink, 0, SEEK_SET);
        source = sink;
    }
    Bytes output = read_descriptor(source, "the pipeline's output");
    close(source);
    return output;
}
