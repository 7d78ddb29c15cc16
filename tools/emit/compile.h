/* From a kernel's legal IR to machine IR whose registers are assigned. */
#pragma once

#include "tools/emit/width.h"

/* With `prints`, the machine IR goes to stderr after each pass. */
void compile_kernel(Kernel *kernel, Limits limits, bool prints);
