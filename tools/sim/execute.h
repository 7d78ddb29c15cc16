/* The instruction loop of an EU pair. */
#pragma once

#include "tools/sim/thread.h"

/* Runs at most `count` instructions, and returns whether it ran any. It stops early at the end of
 * the threads and at a barrier that is not open. */
bool pair_run(Pair *pair, unsigned count);
