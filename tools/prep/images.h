#pragma once

#include "lib/ir/ir.h"

/* Before the builtins are linked, and once all is inlined. */
void pass_images_by_handle(void);
void resolve_images(Value kernel);
