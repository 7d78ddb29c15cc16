/* The subcommands that are part of the genpipe executable. `argv[0]` is the subcommand's name. */
#pragma once

#include <stdio.h>

int cc_command(int argc, char **argv);
int report_command(int argc, char **argv);
int path_command(int argc, char **argv);
int env_command(int argc, char **argv);

/* Prints a word so that a POSIX shell reads it back as it is. */
void print_quoted(FILE *file, const char *word);
