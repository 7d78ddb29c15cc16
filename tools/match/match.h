#pragma once

#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "lib/ir/report.h"
#include "lib/ir/stage.h"

/* NULL if the rewrite is turned off; what was built for it then dies. */
static inline Value matched(const char *id, Value replacement)
{
    if (is_disabled(id))
        return NULL;
    report_rewrite(id);
    return replacement;
}

/* Folding work from another block could move it into a loop. */
static inline bool can_fold(Value value, Value user)
{
    return LLVMIsAInstruction(value) && has_one_use(value) &&
           LLVMGetInstructionParent(value) == LLVMGetInstructionParent(user);
}

/* One gen.bfn for a bitwise operation and those that feed it, or NULL. */
Value match_bfn(Value value);
