#pragma once

#include "lib/ir/ir.h"

/* Fails on a kernel argument or a call that no later stage can compile. */
void check_arguments(Value kernel);
void check_calls(Value kernel);
