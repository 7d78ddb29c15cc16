/* Finding our own files, and running other programs. */
#pragma once

#include "lib/memory.h"

/* A path under the installation (or build) tree that this executable belongs to, such as
 * "libexec/genpipe/lower". The tree may have been moved. */
char *installed_path(const char *relative);

/* A command's words; PUSH them, without a final NULL. */
typedef LIST(const char *) Command;

void add_words(Command *command, const char *const *words, size_t count);
#define ADD_WORDS(command, ...)                                                                    \
    add_words(command, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

/* A path at which the commands that we start can read these bytes. */
char *share_bytes(const Bytes *bytes);

/* Runs one command, and gives what it wrote to stdout and to stderr. Returns whether it succeeded.
 */
bool try_command(const Command *command, const Bytes *input, Bytes *output, Bytes *errors);

/* Runs the commands as one pipe and returns the last one's output. `input` feeds the first; with
 * NULL it reads our stdin. Each starts when the one before it has succeeded. A command that fails
 * has said why, so this then exits with its status and adds nothing. */
Bytes run_pipeline(const Command *commands, size_t count, const Bytes *input);
