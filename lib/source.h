/* The lines of the source files that line tables name. */
#pragma once

#include "lib/stream.h"

typedef LIST(Span) Lines;

/* Without their line ends; none if the path is not a file that can be read. Each is read once. */
const Lines *source_lines(const char *path);
