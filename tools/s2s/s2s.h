#pragma once

#include "lib/ir/ir.h"

/* access.c: records in the kernel's attributes what it may do through each argument, and whether it
 * reaches memory in any other way. Returns the arguments' letters, to be freed. */
char *record_accesses(Value kernel);

/* sign.c: whether a getelementptr is proven not to move its pointer backward. */
bool moves_forward(Value element_pointer);
