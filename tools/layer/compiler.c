/* Runs `genpipe cc`. Its streams are files in memory: no pipe can fill up or raise SIGPIPE. */
#include "tools/layer/layer.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, NAME_SIZE = 256 };

static char compiler_path[PATH_MAX];

void find_compiler(void)
{
    Dl_info library;
    char path[PATH_MAX];
    if (dladdr(compiler_path, &library) && realpath(library.dli_fname, path))
        snprintf(compiler_path, sizeof compiler_path, "%s/bin/genpipe",
                 dirname(dirname(dirname(path)))); /* from libexec/genpipe/layer.so */
}

void append_log(Build *build, const char *format, ...)
{
    va_list arguments;
    char *message, *log;
    va_start(arguments, format);
    int length = vasprintf(&message, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    if (asprintf(&log, "%sgenpipe run: error: %s\n", build->log ? build->log : "", message) >= 0) {
        free(build->log);
        build->log = log;
    }
    free(message);
}

void clear_build(Build *build)
{
    free(build->options);
    free(build->log);
    free(build->binary.data);
    *build = (Build){.device = build->device, .status = CL_BUILD_NONE};
}

/* Its descriptor lies above the standard three, even if the application has closed those. */
static int memory_file(void)
{
    int low = memfd_create("genpipe", MFD_CLOEXEC);
    if (low < 0)
        return low;
    int high = fcntl(low, F_DUPFD_CLOEXEC, STREAMS);
    close(low);
    return high;
}

/* The data is NULL on failure, and otherwise followed by a NUL. */
static Blob read_back(int descriptor)
{
    off_t size = lseek(descriptor, 0, SEEK_END);
    unsigned char *data = size < 0 ? NULL : calloc(size + 1, 1);
    if (data && pread(descriptor, data, size, 0) == size)
        return (Blob){data, size};
    free(data);
    return (Blob){0};
}

/* Returns an errno value. The child must not inherit what the application did to its signals. */
static int spawn(pid_t *child, char **words, const int streams[STREAMS])
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    int error = 0;
    for (int i = 0; i < STREAMS && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (!error)
        error = posix_spawn(child, words[0], &actions, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* An application that ignores SIGCHLD, or reaps every child, takes the status from us. It then
 * counts as success: the compiler writes no binary when it fails. */
static int wait_for(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static cl_int judge(Build *build, int status)
{
    if (WIFSIGNALED(status))
        append_log(build, "the compiler was ended by signal %d", WTERMSIG(status));
    else if (WEXITSTATUS(status) == EXIT_USAGE)
        return CL_INVALID_BUILD_OPTIONS;
    else if (!status && is_native_zebin(build->binary))
        return CL_SUCCESS;
    else if (!status)
        append_log(build, "the compiler gave no device binary");
    return CL_BUILD_PROGRAM_FAILURE;
}

static cl_int run_with_streams(Build *build, char **words, const int streams[STREAMS])
{
    pid_t child;
    int error = spawn(&child, words, streams);
    if (error) {
        errno = error;
        append_log(build, "cannot run %s: %m", words[0]);
        return CL_BUILD_PROGRAM_FAILURE;
    }
    int status = wait_for(child);
    build->binary = read_back(streams[STDOUT_FILENO]);
    build->log = (char *)read_back(streams[STDERR_FILENO]).data;
    return build->binary.data && build->log ? judge(build, status) : CL_OUT_OF_HOST_MEMORY;
}

static cl_int run_command(Build *build, char **words, Blob source)
{
    int streams[STREAMS];
    bool is_ready = true;
    for (int i = 0; i < STREAMS; i++)
        is_ready &= (streams[i] = memory_file()) >= 0;
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    if (is_ready && pwrite(streams[0], source.data, source.size, 0) == (ssize_t)source.size)
        status = run_with_streams(build, words, streams);
    else
        append_log(build, "cannot pass the source to the compiler: %m");
    for (int i = 0; i < STREAMS; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return status;
}

static cl_int run_compiler(Build *build, const Device *target, Blob source)
{
    const char *head[] = {compiler_path, "cc", "-d", target->name};
    const char *tail[] = {"-", "-o", "-", NULL};
    size_t count = 0;
    char **options = split_options(build->options, &count);
    char **words = calloc(COUNT_OF(head) + count + COUNT_OF(tail), sizeof *words);
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    if (options && words) {
        memcpy(words, head, sizeof head);
        memcpy(words + COUNT_OF(head), options, count * sizeof *words);
        memcpy(words + COUNT_OF(head) + count, tail, sizeof tail);
        status = run_command(build, words, source);
    }
    free(words);
    free(options);
    return status;
}

cl_int compile(Build *build, Blob source)
{
    const Device *target = target_of(build->device);
    if (target)
        return run_compiler(build, target, source);
    char name[NAME_SIZE] = "";
    runtime->clGetDeviceInfo(build->device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    append_log(build, "genpipe cannot compile for the device '%s'", name);
    return CL_BUILD_PROGRAM_FAILURE;
}
