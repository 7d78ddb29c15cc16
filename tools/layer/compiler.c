/* Runs genpipe. Its streams are files in memory: no pipe can fill up or raise SIGPIPE. */
#include "lib/stream.h"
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

static void append_text(Build *build, const char *text)
{
    char *log;
    if (asprintf(&log, "%s%s", build->log ? build->log : "", text) >= 0) {
        free(build->log);
        build->log = log;
    }
}

void append_log(Build *build, const char *format, ...)
{
    va_list arguments;
    char *message;
    va_start(arguments, format);
    int length = vasprintf(&message, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    append_text(build, "genpipe run: error: ");
    append_text(build, message);
    append_text(build, "\n");
    free(message);
}

void clear_build(Build *build)
{
    free(build->options);
    free(build->log);
    free(build->binary.data);
    *build = (Build){.device = build->device, .status = CL_BUILD_NONE, .given = build->given};
}

/* Its descriptor lies above the standard three, even if the application has closed those. */
static int memory_file(Blob content)
{
    int low = memfd_create("genpipe", MFD_CLOEXEC);
    if (low < 0)
        return low;
    bool is_filled = pwrite(low, content.data, content.size, 0) == (ssize_t)content.size;
    int high = is_filled ? fcntl(low, F_DUPFD_CLOEXEC, STREAMS) : -1;
    close(low);
    return high;
}

/* The first word is the executable's, and a NULL follows the last. */
void add_word(Call *call, const char *word)
{
    char **words = reallocarray(call->words, call->count + 3, sizeof *words);
    call->words = words ? words : call->words;
    int *files = reallocarray(call->files, call->count + 1, sizeof *files);
    call->files = files ? files : call->files;
    char *copy = words && files && word ? strdup(word) : NULL;
    call->has_failed |= !copy;
    if (!copy)
        return;
    files[call->count] = 0;
    words[0] = compiler_path;
    words[++call->count] = copy;
    words[call->count + 1] = NULL;
}

void add_file(Call *call, Blob content)
{
    char path[sizeof "/proc/self/fd/-2147483648"];
    int file = content.data ? memory_file(content) : -1;
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    add_word(call, file >= 0 ? path : NULL);
    if (!call->has_failed)
        call->files[call->count - 1] = file;
    else if (file >= 0)
        close(file);
}

static void release_call(Call *call)
{
    for (size_t i = 0; i < call->count; i++) {
        free(call->words[i + 1]);
        if (call->files[i])
            close(call->files[i]);
    }
    free(call->words);
    free(call->files);
    *call = (Call){0};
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
static int spawn(pid_t *child, const Call *call, const int streams[STREAMS])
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
    for (size_t i = 0; i < call->count && !error; i++)
        if (call->files[i]) /* onto itself, which keeps it open in this child alone */
            error = posix_spawn_file_actions_adddup2(&actions, call->files[i], call->files[i]);
    if (!error)
        error = posix_spawn(child, compiler_path, &actions, &attributes, call->words, environ);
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
    bool is_executable = build->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    Blob binary = build->binary;
    if (WIFSIGNALED(status))
        append_log(build, "the compiler was ended by signal %d", WTERMSIG(status));
    else if (WEXITSTATUS(status) == EXIT_USAGE)
        return CL_INVALID_BUILD_OPTIONS;
    else if (!status &&
             (is_executable ? is_native_zebin(binary)
                            : is_bitcode(&(Bytes){.items = binary.data, .count = binary.size})))
        return CL_SUCCESS;
    else if (!status)
        append_log(build, "the compiler gave no %s", is_executable ? "device binary" : "bitcode");
    return CL_BUILD_PROGRAM_FAILURE;
}

static cl_int run_with_streams(const Call *call, Build *build, const int streams[STREAMS])
{
    pid_t child;
    int error = spawn(&child, call, streams);
    if (error) {
        errno = error;
        append_log(build, "cannot run %s: %m", compiler_path);
        return CL_BUILD_PROGRAM_FAILURE;
    }
    int status = wait_for(child);
    free(build->binary.data);
    build->binary = read_back(streams[STDOUT_FILENO]);
    char *messages = (char *)read_back(streams[STDERR_FILENO]).data;
    if (!messages)
        return CL_OUT_OF_HOST_MEMORY;
    append_text(build, messages);
    free(messages);
    return build->binary.data ? judge(build, status) : CL_OUT_OF_HOST_MEMORY;
}

cl_int run_call(Call *call, Blob input, Build *build, cl_program_binary_type type)
{
    int streams[STREAMS];
    bool is_ready = !call->has_failed;
    for (int i = 0; i < STREAMS; i++)
        is_ready &= (streams[i] = memory_file(i == STDIN_FILENO ? input : (Blob){0})) >= 0;
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    build->type = type;
    if (is_ready)
        status = run_with_streams(call, build, streams);
    else
        append_log(build, "cannot pass the program to the compiler: %m");
    for (int i = 0; i < STREAMS; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    release_call(call);
    return status;
}

cl_int start_cc(Call *call, Build *build)
{
    const Device *target = target_of(build->device);
    if (!target) {
        char name[NAME_SIZE] = "";
        runtime->clGetDeviceInfo(build->device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
        append_log(build, "genpipe cannot compile for the device '%s'", name);
        return CL_BUILD_PROGRAM_FAILURE;
    }
    add_word(call, "cc");
    add_word(call, "-d");
    add_word(call, target->name);
    return CL_SUCCESS;
}

cl_int finish_cc(Call *call, Blob input, Build *build, cl_program_binary_type type)
{
    call->has_failed |= !input.data;
    if (!input.size) /* cc refuses empty input, and OpenCL does not */
        input = (Blob){(unsigned char *)"\n", 1};
    add_word(call, "-");
    add_word(call, "-o");
    add_word(call, "-");
    return run_call(call, input, build, type);
}
