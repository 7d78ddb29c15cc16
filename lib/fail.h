/* Errors. Each prints one line to stderr, prefixed with the tool's name, and ends the process. */
#pragma once

#define PRINTF_LIKE(n) __attribute__((format(printf, n, (n) + 1)))

enum { EXIT_USAGE = 2 };

/* The name that messages and reports carry. */
extern const char *tool_name;

/* The file that is being read, for messages to name; or NULL. */
extern const char *input_name;

/* "PLACE: KIND: TEXT". The place is like "file:line:column", or NULL for the tool's name. */
void print_message(const char *place, const char *kind, const char *text);

_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void fail_in(const char *place, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void fail_usage(const char *format, ...) PRINTF_LIKE(1);

/* Appends the text of errno. */
_Noreturn void fail_system(const char *format, ...) PRINTF_LIKE(1);

/* A broken invariant of ours, never a fault of the input. */
_Noreturn void fail_internal(const char *format, ...) PRINTF_LIKE(1);

/* Ends the process after --help or the like: with success, if stdout took the text. */
_Noreturn void finish_printing(void);
