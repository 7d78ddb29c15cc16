/* From the fields that libiga64 reports to an Instruction. */
#pragma once

#include "tools/sim/iga.h"
#include "tools/sim/instruction.h"
#include "tools/sim/model.h"

/* Fills in the instruction. Returns why the simulator cannot run it, or NULL. */
const char *decode_instruction(const KernelView *view, uint32_t offset, const Model *model,
                               Instruction *instruction);
