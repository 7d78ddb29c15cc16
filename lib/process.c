#include "lib/process.h"

#include "lib/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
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

static int file_holding(const Bytes *bytes)
{
    int descriptor = memory_file();
    if (pwrite(descriptor, bytes->items, bytes->count, 0) != (ssize_t)bytes->count)
        fail_system("cannot pass on the input");
    return descriptor;
}

char *share_bytes(const Bytes *bytes)
{
    int descriptor = file_holding(bytes);
    fcntl(descriptor, F_SETFD, 0);
    return format_text("/proc/self/fd/%d", descriptor);
}

static Bytes read_and_close(int descriptor)
{
    lseek(descriptor, 0, SEEK_SET);
    Bytes bytes = read_descriptor(descriptor, "a command's output");
    close(descriptor);
    return bytes;
}

void add_words(Command *command, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        PUSH(*command, words[i]);
}

/* Waits for the child, and passes on to it a signal that would have ended us alone. */
static int wait_for(pid_t child, const sigset_t *awaited, int *interrupt)
{
    int status;
    pid_t ended;
    while (!(ended = waitpid(child, &status, WNOHANG))) {
        int number = sigwaitinfo(awaited, NULL);
        if (number > 0 && number != SIGCHLD)
            kill(child, *interrupt = number);
    }
    if (ended < 0)
        fail_system("cannot wait for a command");
    /* A terminal signals both at once, and the child may have been quicker. */
    for (int number; (number = sigtimedwait(awaited, NULL, &(struct timespec){0})) > 0;)
        *interrupt = number == SIGCHLD ? *interrupt : number;
    return status;
}

static sigset_t awaited_signals(void)
{
    static const int interrupts[] = {SIGHUP, SIGINT, SIGTERM};
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* an inherited SIG_IGN would discard the exit status */
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction action;
        if (!sigaction(interrupts[i], NULL, &action) && action.sa_handler != SIG_IGN)
            sigaddset(&awaited, interrupts[i]);
    }
    return awaited;
}

/* Returns the wait status. After an interrupt we end by its signal, so that a shell's loop stops.
 */
static int run_command(const Command *command, int input, int output, int errors)
{
    const char *name = command->items[0];
    char **words = NEW_ARRAY(char *, command->count + 1);
    memcpy(words, command->items, command->count * sizeof *words);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (errors != STDERR_FILENO)
        posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    sigset_t awaited = awaited_signals(), before;
    sigprocmask(SIG_BLOCK, &awaited, &before);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &before);
    pid_t child;
    errno = posix_spawnp(&child, name, &actions, &attributes, words, environ);
    if (errno)
        fail_system("cannot run %s", name);
    int interrupt = 0, status = wait_for(child, &awaited, &interrupt);
    if (interrupt && errors == STDERR_FILENO)
        print_message(NULL, "error", "interrupted");
    if (interrupt)
        raise(interrupt);
    sigprocmask(SIG_SETMASK, &before, NULL);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(words);
    return status;
}

bool try_command(const Command *command, const Bytes *input, Bytes *output, Bytes *errors)
{
    int source = file_holding(input), sink = memory_file(), log = memory_file();
    int status = run_command(command, source, sink, log);
    close(source);
    *output = read_and_close(sink);
    *errors = read_and_close(log);
    return !status;
}

Bytes run_pipeline(const Command *commands, size_t count, const Bytes *input)
{
    int source = input ? file_holding(input) : STDIN_FILENO;
    for (size_t i = 0; i < count; i++) {
        int sink = memory_file(), status = run_command(&commands[i], source, sink, STDERR_FILENO);
        if (WIFSIGNALED(status))
            fail("%s was ended by a signal: %s", commands[i].items[0], strsignal(WTERMSIG(status)));
        if (WEXITSTATUS(status))
            exit(WEXITSTATUS(status));
        if (source != STDIN_FILENO)
            close(source);
        lseek(sink, 0, SEEK_SET);
        source = sink;
    }
    return read_and_close(source);
}
