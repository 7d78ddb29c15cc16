/* Dispatch of a kernel's work-groups. */
#pragma once

#include "tools/sim/walker.h"

/* Runs a walker command to its end. */
void launch_walker(Engine *engine, Walker read_walker(Launch *, const uint32_t *),
                   const uint32_t *command);
