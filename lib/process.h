/* Finding our own files, and running other programs. */
#pragma once

#include "lib/memory.h"

/* A path under the installation (or build) tree that this executable belongs to, such as
 * "libexec/genpipe/lower". The tree may have been moved. */
char *installed_path(const char *relative);

/* A command's words; PUSH them, without a final NULL. */
typedef LIST(const char *) Command;

/* Runs the commands as one pipe and returns the last one's output. `input` feeds the first; with
 * NULL it reads our stdin. Each starts when the one before it has succeeded. A command that fails
 * has said why, so this then exits with its status and adds nothing. */
Bytes run_pipeline(const Command *commands, size_t count, const Bytes *input);
