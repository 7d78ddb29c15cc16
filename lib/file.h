/* Whole-file input and output. The path "-" is stdin or stdout. */
#pragma once

#include "lib/memory.h"

Bytes read_descriptor(int descriptor, const char *name);
Bytes read_file(const char *path); /* of at most 1 GiB */

/* What messages call an input: its path, or NULL for stdin. */
const char *input_label(const char *path);

/* For an output that is not text. */
void refuse_terminal(const char *output);
void refuse_overwriting(const char *input, const char *output);

/* Replaces the file in one step, so that a failure leaves the earlier one whole. */
void write_file(const char *path, const void *data, size_t size);
