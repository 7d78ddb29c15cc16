/* Loads, stores, atomics and fences of the data cache ports. */
#pragma once

#include "tools/sim/space.h"

void dataport_deliver(Message *message);
