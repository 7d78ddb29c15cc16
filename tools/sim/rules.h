/* The rules that an instruction must keep whatever its data are. */
#pragma once

#include "tools/sim/instruction.h"
#include "tools/sim/model.h"

/* The first rule that the instruction breaks, or NULL. */
const char *broken_rule(const Model *model, const Instruction *instruction);
