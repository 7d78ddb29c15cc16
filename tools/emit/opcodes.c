#include "tools/emit/opcodes.h"

#define OPCODE_ROW(id, name, sources, encoding, properties) {name, sources, encoding, properties},
const OpcodeInfo opcodes[OPCODE_COUNT] = {OPCODES(OPCODE_ROW)};

const TypeInfo types[] = {
    [TYPE_D] = {"d", 4, 6, true, false},    [TYPE_UD] = {"ud", 4, 2, false, false},
    [TYPE_F] = {"f", 4, 10, true, true},    [TYPE_W] = {"w", 2, 5, true, false},
    [TYPE_UW] = {"uw", 2, 1, false, false}, [TYPE_B] = {"b", 1, 4, true, false},
    [TYPE_UB] = {"ub", 1, 0, false, false}, [TYPE_HF] = {"hf", 2, 9, true, true},
    [TYPE_V] = {"v", 2, 4, true, false},
};

const char *const condition_names[] = {"", "eq", "ne", "gt", "ge", "lt", "le"};

const char *const math_names[] = {
    [MATH_INV] = "inv",  [MATH_LOG] = "log",       [MATH_EXP] = "exp",
    [MATH_SQRT] = "sqt", [MATH_RSQ] = "rsqt",      [MATH_SIN] = "sin",
    [MATH_COS] = "cos",  [MATH_QUOTIENT] = "iqot", [MATH_REMAINDER] = "irem",
};

const char *const sync_names[] = {
    [SYNC_NOP] = "nop", [SYNC_READS] = "allrd", [SYNC_WRITES] = "allwr", [SYNC_BARRIER] = "bar"};
