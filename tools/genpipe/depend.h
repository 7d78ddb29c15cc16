#pragma once

#include "lib/process.h"

/* The output's name with .d for its suffix, as C compilers have it. */
char *dependency_path(const char *output);

void ask_for_dependencies(Command *clang, const char *output);

/* After the commands have run. An input that clang has not read depends on nothing else. */
void write_dependencies(const char *path, const char *output, const char *input);
