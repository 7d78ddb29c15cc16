/* Whole-file input and output. The path "-" is stdin or stdout. */
#pragma once

#include "lib/memory.h"

Bytes read_descriptor(int descriptor, const char *name);
Bytes read_file(const char *path);

/* Replaces the file in one step, so that a failure leaves the earlier one whole. */
void write_file(const char *path, const void *data, size_t size);
