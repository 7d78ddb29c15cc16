#include "lib/fail.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *tool_name = "genpipe", *input_name;

enum { LONGEST_MESSAGE = 8192 };

/* A name from the input may hold any bytes, and must not break the line or drive the terminal. */
void print_message(const char *place, const char *kind, const char *text)
{
    char line[LONGEST_MESSAGE];
    const char *input = place ? NULL : input_name;
    snprintf(line, sizeof line, "%s: %s: %s%s%s", place ? place : tool_name, kind,
             input ? input : "", input ? ": " : "", text);
    for (char *c = line; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = '?';
    fprintf(stderr, "%s\n", line);
}

#define FORMAT(text, format)                                                                       \
    char text[LONGEST_MESSAGE];                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(text, sizeof(text), format, arguments);                                              \
    va_end(arguments)

static _Noreturn void end(int status, const char *place, const char *text)
{
    print_message(place, "error", text);
    exit(status);
}

_Noreturn void fail(const char *format, ...)
{
    FORMAT(text, format);
    end(EXIT_FAILURE, NULL, text);
}

_Noreturn void fail_in(const char *place, const char *format, ...)
{
    FORMAT(text, format);
    end(EXIT_FAILURE, place, text);
}

_Noreturn void fail_usage(const char *format, ...)
{
    FORMAT(text, format);
    end(EXIT_USAGE, NULL, text);
}

_Noreturn void fail_system(const char *format, ...)
{
    const char *cause = strerror(errno);
    FORMAT(text, format);
    fail("%s: %s", text, cause);
}

_Noreturn void fail_internal(const char *format, ...)
{
    FORMAT(text, format);
    fprintf(stderr, "%s: internal error: %s\n", tool_name, text);
    exit(EXIT_FAILURE);
}

_Noreturn void finish_printing(void)
{
    if (fflush(stdout) || ferror(stdout))
        fail_system("cannot write stdout");
    exit(EXIT_SUCCESS);
}
