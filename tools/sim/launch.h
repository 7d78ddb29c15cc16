/* Dispatch of a kernel's work-groups. */
#pragma once

#include "tools/sim/engine.h"

/* Runs a GPGPU_WALKER command to its end. */
void launch_walker(Engine *engine, const uint32_t *command);
