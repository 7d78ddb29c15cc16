/* A stage ends its reports with a checksum of the stream, as a YAML comment. While that holds, the
 * next stage need not spend time on verifying its input. It guards against accidents only. */
#pragma once

#include "lib/stream.h"

void add_seal(Span bitcode, Bytes *reports);

/* Takes the seal off the reports. Returns whether there was one, and it held. */
bool remove_seal(Stream *stream);
