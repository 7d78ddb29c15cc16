/* The arguments that the runtime passes in registers. */
#pragma once

#include "tools/emit/mir.h"

typedef struct {
    const char *name; /* in .ze_info */
    uint32_t size;
} HiddenArgument;

/* By GenOp; those without a name are not in the payload under a name of their own. */
extern const HiddenArgument hidden_arguments[GEN_COUNT];

bool is_pointer_argument(Value kernel, unsigned index);
