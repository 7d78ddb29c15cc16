#include "lib/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 64 * 1024, LARGEST_INPUT = 1 << 30 };

static Bytes read_at_most(size_t limit, int descriptor, const char *name)
{
    struct stat status;
    size_t known = !fstat(descriptor, &status) && S_ISREG(status.st_mode) ? status.st_size : 0;
    Bytes bytes = {0};
    while (MAX(known, bytes.count) <= limit) {
        RESERVE(bytes, MAX(known, bytes.count) + READ_SIZE);
        size_t room = MIN(bytes.capacity - bytes.count - 1, limit - bytes.count) + 1;
        ssize_t size = read(descriptor, bytes.items + bytes.count, room);
        if (size == 0)
            return bytes;
        if (size > 0)
            bytes.count += size;
        else if (errno != EINTR)
            fail_system("cannot read %s", name);
    }
    fail("%s is larger than 1 GiB", name);
}

Bytes read_descriptor(int descriptor, const char *name)
{
    return read_at_most(SIZE_MAX, descriptor, name);
}

Bytes read_file(const char *path)
{
    if (!strcmp(path, "-"))
        return read_at_most(LARGEST_INPUT, STDIN_FILENO, "stdin");
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        fail_system("cannot open %s", path);
    Bytes bytes = read_at_most(LARGEST_INPUT, descriptor, path);
    close(descriptor);
    return bytes;
}

const char *input_label(const char *path)
{
    return strcmp(path, "-") ? path : NULL;
}

void refuse_terminal(const char *output)
{
    if (!strcmp(output, "-") && isatty(STDOUT_FILENO))
        fail_usage("will not write a binary to a terminal; use a pipe, or -o FILE");
}

void refuse_overwriting(const char *input, const char *output)
{
    struct stat read, written;
    if (strcmp(input, "-") != 0 && strcmp(output, "-") != 0 && !stat(input, &read) &&
        S_ISREG(read.st_mode) && !stat(output, &written) && read.st_dev == written.st_dev &&
        read.st_ino == written.st_ino)
        fail("the output %s would replace the input", output);
}

static bool write_all(int descriptor, const char *data, size_t size)
{
    while (size) {
        ssize_t written = write(descriptor, data, size);
        if (written < 0 && errno != EINTR)
            return false;
        data += MAX(written, 0);
        size -= MAX(written, 0);
    }
    return true;
}

static mode_t default_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool replace(const char *path, mode_t mode, const void *data, size_t size)
{
    /* An interrupt must not leave the temporary file behind. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);

    char *temporary = format_text("%s.XXXXXX", path);
    int descriptor = mkstemp(temporary);
    bool done = descriptor >= 0 && !fchmod(descriptor, mode) && write_all(descriptor, data, size) &&
                !close(descriptor) && !rename(temporary, path);
    int cause = errno;
    if (!done && descriptor >= 0)
        unlink(temporary);
    free(temporary);
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return done;
}

void write_file(const char *path, const void *data, size_t size)
{
    struct stat status;
    bool done;
    /* A closed pipe, or a limit on the size of files, is then an error like any other. */
    sighandler_t on_pipe = signal(SIGPIPE, SIG_IGN), on_size = signal(SIGXFSZ, SIG_IGN);
    if (!strcmp(path, "-")) {
        path = "stdout";
        done = write_all(STDOUT_FILENO, data, size);
    } else if (stat(path, &status)) {
        done = replace(path, default_mode(), data, size);
    } else if (S_ISREG(status.st_mode)) {
        char *target = realpath(path, NULL); /* a symbolic link stays one */
        done = target && replace(target, status.st_mode & 0777, data, size);
        free(target);
    } else {
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        done = descriptor >= 0 && write_all(descriptor, data, size) && !close(descriptor);
    }
    if (!done)
        fail_system("cannot write %s", path);
    signal(SIGPIPE, on_pipe);
    signal(SIGXFSZ, on_size);
}
