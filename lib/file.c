#include "lib/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 64 * 1024 };

Bytes read_descriptor(int descriptor, const char *name)
{
    Bytes bytes = {0};
    for (;;) {
        RESERVE(bytes, bytes.count + READ_SIZE);
        ssize_t size = read(descriptor, bytes.items + bytes.count, bytes.capacity - bytes.count);
        if (size == 0)
            return bytes;
        if (size > 0)
            bytes.count += size;
        else if (errno != EINTR)
            fail_system("cannot read %s", name);
    }
}

Bytes read_file(const char *path)
{
    if (!strcmp(path, "-"))
        return read_descriptor(STDIN_FILENO, "stdin");
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        fail_system("cannot open %s", path);
    Bytes bytes = read_descriptor(descriptor, path);
    close(descriptor);
    return bytes;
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
}
