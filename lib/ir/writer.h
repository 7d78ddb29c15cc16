/* Which LLVM wrote some bitcode. Its reader does not ask, and takes newer bitcode for its own
 * wherever the encoding allows, although the meaning may have changed. */
#pragma once

#include "lib/stream.h"

/* The major version, or 0 if the bitcode names none. */
unsigned writer_version(Span bitcode);
