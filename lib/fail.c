#include "lib/fail.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *tool_name = "genpipe";

static void print(const char *kind, const char *cause, const char *format, va_list arguments)
{
    fprintf(stderr, "%s: %s: ", tool_name, kind);
    vfprintf(stderr, format, arguments);
    if (cause)
        fprintf(stderr, ": %s", cause);
    fputc('\n', stderr);
}

#define DEFINE_FAILURE(name, kind, cause, status)                                                  \
    _Noreturn void name(const char *format, ...)                                                   \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        print(kind, cause, format, arguments);                                                     \
        va_end(arguments);                                                                         \
        exit(status);                                                                              \
    }

DEFINE_FAILURE(fail, "error", NULL, EXIT_FAILURE)
DEFINE_FAILURE(fail_usage, "error", NULL, EXIT_USAGE)
DEFINE_FAILURE(fail_system, "error", strerror(errno), EXIT_FAILURE)
DEFINE_FAILURE(fail_internal, "internal error", NULL, EXIT_FAILURE)
