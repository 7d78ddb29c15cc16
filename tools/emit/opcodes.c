#include "tools/emit/opcodes.h"

#define OPCODE_ROW(id, name, sources, gen9, xe, properties) {name, sources, gen9, xe, properties},
const OpcodeInfo opcodes[OPCODE_COUNT] = {OPCODES(OPCODE_ROW)};

const TypeInfo types[] = {
    [TYPE_D] = {"d", 4, 1, 6, true, false},    [TYPE_UD] = {"ud", 4, 0, 2, false, false},
    [TYPE_F] = {"f", 4, 7, 10, true, true},    [TYPE_W] = {"w", 2, 3, 5, true, false},
    [TYPE_UW] = {"uw", 2, 2, 1, false, false}, [TYPE_B] = {"b", 1, 5, 4, true, false},
    [TYPE_UB] = {"ub", 1, 4, 0, false, false}, [TYPE_HF] = {"hf", 2, 10, 9, true, true},
    [TYPE_DF] = {"df", 8, 6, 11, true, true},  [TYPE_Q] = {"q", 8, 9, 7, true, false},
    [TYPE_UQ] = {"uq", 8, 8, 3, false, false}, [TYPE_V] = {"v", 2, 6, 4, true, false},
};

const PrecisionInfo precisions[] = {{"ub", 0, 0}, {"b", 4, 0},  {"u4", 0, 1}, {"s4", 4, 1},
                                    {"hf", 1, 0}, {"bf", 5, 0}, {"u2", 0, 2}, {"s2", 4, 2}};

const char *const condition_names[] = {"", "eq", "ne", "gt", "ge", "lt", "le"};

const char *const math_names[] = {
    [MATH_INV] = "inv",       [MATH_LOG] = "log",        [MATH_EXP] = "exp", [MATH_SQRT] = "sqt",
    [MATH_RSQ] = "rsqt",      [MATH_SIN] = "sin",        [MATH_COS] = "cos", [MATH_POW] = "pow",
    [MATH_QUOTIENT] = "iqot", [MATH_REMAINDER] = "irem",
};

const char *const sync_names[] = {
    [SYNC_NOP] = "nop", [SYNC_READS] = "allrd", [SYNC_WRITES] = "allwr", [SYNC_BARRIER] = "bar"};
