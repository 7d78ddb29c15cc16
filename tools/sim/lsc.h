/* Loads, stores, atomics and fences of the load-store cache (LSC). */
#pragma once

#include "tools/sim/send.h"

void lsc_deliver(Message *message);
