/* Between gen.unmasked(1) and gen.unmasked(0), shuffles and reductions see every lane. */
#pragma once

#include "lib/ir/ir.h"

/* Removes the markers of a legal kernel, and returns how many regions there were. */
unsigned lift_unmasked_regions(Value kernel);
