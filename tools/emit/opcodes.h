/* The machine IR's operations and types. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    COMMUTES = 1 << 0,     /* in its last two sources */
    NEGATES = 1 << 1,      /* its sources take negate and absolute */
    INVERTS = 1 << 2,      /* its sources take bitwise not */
    READS_FIELDS = 1 << 3, /* its sources may be bytes or words */
    SATURATES = 1 << 4,
    OUT_OF_ORDER = 1 << 5,
    JUMPS = 1 << 6,
    ACCESSES = 1 << 7, /* a macro that becomes messages to memory */
    CROSSES_LANES = 1 << 8,
    PREDICATES = 1 << 9, /* it can stand for one side of a select */
    TESTS = 1 << 10,     /* it can compare its result with 0 */
    COMPARES = 1 << 11,

    ARITHMETIC = NEGATES | READS_FIELDS | SATURATES,
    LOGIC = INVERTS | READS_FIELDS | COMMUTES | PREDICATES | TESTS,
};

/* X(id, name, sources, Gen9's code, Xe's code, properties). Those with no code are macros. */
#define OPCODES(X)                                                                                 \
    X(MOV, "mov", 1, 1, 97, ARITHMETIC)                                                            \
    X(SEL, "sel", 2, 2, 98, ARITHMETIC | COMMUTES)                                                 \
    X(NOT, "not", 1, 4, 100, 0)                                                                    \
    X(AND, "and", 2, 5, 101, LOGIC)                                                                \
    X(OR, "or", 2, 6, 102, LOGIC)                                                                  \
    X(XOR, "xor", 2, 7, 103, LOGIC)                                                                \
    X(SHR, "shr", 2, 8, 104, PREDICATES)                                                           \
    X(SHL, "shl", 2, 9, 105, READS_FIELDS | PREDICATES)                                            \
    X(ASR, "asr", 2, 12, 108, PREDICATES)                                                          \
    X(ROR, "ror", 2, 0, 110, 0)                                                                    \
    X(ROL, "rol", 2, 0, 111, 0)                                                                    \
    X(CMP, "cmp", 2, 16, 112, NEGATES | READS_FIELDS | COMMUTES | COMPARES)                        \
    X(CSEL, "csel", 3, 0, 114, 0)                                                                  \
    X(BFREV, "bfrev", 1, 23, 119, 0)                                                               \
    X(ADD, "add", 2, 64, 64, ARITHMETIC | COMMUTES | PREDICATES | TESTS)                           \
    X(MUL, "mul", 2, 65, 65, ARITHMETIC | COMMUTES | PREDICATES)                                   \
    X(RNDU, "rndu", 1, 68, 68, NEGATES | SATURATES)                                                \
    X(RNDD, "rndd", 1, 69, 69, NEGATES | SATURATES)                                                \
    X(RNDE, "rnde", 1, 70, 70, NEGATES | SATURATES)                                                \
    X(RNDZ, "rndz", 1, 71, 71, NEGATES | SATURATES)                                                \
    X(MACH, "mach", 2, 73, 73, COMMUTES)                                                           \
    X(LZD, "lzd", 1, 74, 74, 0)                                                                    \
    X(CBIT, "cbit", 1, 77, 77, 0)                                                                  \
    X(MAD, "mad", 3, 91, 91, ARITHMETIC | COMMUTES | PREDICATES)                                   \
    X(ADD3, "add3", 3, 0, 82, NEGATES | READS_FIELDS | COMMUTES | PREDICATES)                      \
    X(BFN, "bfn", 3, 0, 107, 0)                                                                    \
    X(AVG, "avg", 2, 66, 66, READS_FIELDS | COMMUTES)                                              \
    X(ADDC, "addc", 2, 78, 78, COMMUTES)                                                           \
    X(SUBB, "subb", 2, 79, 79, 0)                                                                  \
    X(FRC, "frc", 1, 67, 67, NEGATES)                                                              \
    X(LRP, "lrp", 3, 92, 0, NEGATES | SATURATES)                                                   \
    X(DP4A, "dp4a", 3, 0, 88, SATURATES)                                                           \
    X(DPAS, "dpas", 3, 0, 89, OUT_OF_ORDER | CROSSES_LANES)                                        \
    X(FBL, "fbl", 1, 76, 76, 0)                                                                    \
    X(MATH, "math", 2, 56, 56, NEGATES | OUT_OF_ORDER | SATURATES)                                 \
    X(SEND, "send", 2, 49, 49, OUT_OF_ORDER)                                                       \
    X(SYNC, "sync", 0, 0, 1, 0)                                                                    \
    X(NOP, "nop", 0, 126, 96, 0)                                                                   \
    X(WAIT, "wait", 0, 48, 0, 0)                                                                   \
    X(JMPI, "jmpi", 0, 32, 32, JUMPS)                                                              \
    X(GOTO, "goto", 0, 46, 46, JUMPS)                                                              \
    X(JOIN, "join", 0, 47, 47, JUMPS)                                                              \
    X(CALL, "call", 0, 44, 44, JUMPS)                                                              \
    X(RET, "ret", 0, 45, 45, 0)                                                                    \
    X(LABEL, "label", 0, 0, 0, 0)                                                                  \
    X(BRANCH, "branch", 0, 0, 0, 0)                                                                \
    X(PAIR, "pair", 0, 0, 0, 0)                                                                    \
    X(LANE_INDEX, "lane_index", 0, 0, 0, 0)                                                        \
    X(LIVE_LANES, "live_lanes", 0, 0, 0, 0)                                                        \
    X(SHUFFLE, "shuffle", 0, 0, 0, CROSSES_LANES)                                                  \
    X(REGION, "region", 0, 0, 0, CROSSES_LANES)                                                    \
    X(REDUCE, "reduce", 0, 0, 0, CROSSES_LANES)                                                    \
    X(PICK, "pick", 0, 0, 0, CROSSES_LANES)                                                        \
    X(PLACE, "place", 0, 0, 0, CROSSES_LANES)                                                      \
    X(READ_FLAG, "read_flag", 0, 0, 0, CROSSES_LANES)                                              \
    X(STATE, "state", 0, 0, 0, 0)                                                                  \
    X(BREAKPOINT, "breakpoint", 0, 0, 0, 0)                                                        \
    X(LOAD, "load", 0, 0, 0, ACCESSES)                                                             \
    X(STORE, "store", 0, 0, 0, ACCESSES)                                                           \
    X(ATOMIC, "atomic", 0, 0, 0, ACCESSES)                                                         \
    X(SAMPLE, "sample", 0, 0, 0, ACCESSES)                                                         \
    X(IMAGE_LOAD, "image_load", 0, 0, 0, ACCESSES)                                                 \
    X(IMAGE_STORE, "image_store", 0, 0, 0, ACCESSES)                                               \
    X(TYPED_LOAD, "typed_load", 0, 0, 0, ACCESSES)                                                 \
    X(TYPED_ATOMIC, "typed_atomic", 0, 0, 0, ACCESSES)                                             \
    X(MEDIA, "media", 0, 0, 0, ACCESSES)                                                           \
    X(FILL, "fill", 0, 0, 0, ACCESSES)                                                             \
    X(SPILL, "spill", 0, 0, 0, ACCESSES)                                                           \
    X(FENCE, "fence", 0, 0, 0, ACCESSES)                                                           \
    X(BARRIER, "barrier", 0, 0, 0, ACCESSES)

#define OPCODE_ENUMERATOR(id, name, sources, gen9, xe, properties) OP_##id,
typedef enum { OPCODES(OPCODE_ENUMERATOR) OPCODE_COUNT } Opcode;

typedef struct {
    const char *name;
    uint8_t sources, gen9_code, xe_code;
    uint16_t properties;
} OpcodeInfo;

extern const OpcodeInfo opcodes[OPCODE_COUNT];

static inline bool opcode_has(Opcode op, unsigned properties)
{
    return opcodes[op].properties & properties;
}

/* TYPE_V is an immediate of eight 4-bit integers. */
typedef enum {
    TYPE_D,
    TYPE_UD,
    TYPE_F,
    TYPE_W,
    TYPE_UW,
    TYPE_B,
    TYPE_UB,
    TYPE_HF,
    TYPE_DF,
    TYPE_Q,
    TYPE_UQ,
    TYPE_V
} DataType;

typedef struct {
    const char *name;
    uint8_t size, gen9_code, xe_code;
    bool is_signed, is_real;
} TypeInfo;

extern const TypeInfo types[];

static inline DataType field_type(unsigned width, bool is_signed)
{
    return width == 8 ? (is_signed ? TYPE_B : TYPE_UB) : (is_signed ? TYPE_W : TYPE_UW);
}

typedef struct {
    const char *name;
    uint8_t type_code, split_code; /* the second tells how a byte is divided */
} PrecisionInfo;

extern const PrecisionInfo precisions[]; /* by PRECISION_* */

/* The values of these three are the hardware's. */
typedef enum { COND_NONE, COND_EQ, COND_NE, COND_GT, COND_GE, COND_LT, COND_LE } Condition;

typedef enum {
    MATH_INV = 1,
    MATH_LOG,
    MATH_EXP,
    MATH_SQRT,
    MATH_RSQ,
    MATH_SIN,
    MATH_COS,
    MATH_POW = 10,
    MATH_QUOTIENT = 12,
    MATH_REMAINDER,
} MathFunction;

typedef enum { SYNC_NOP = 0, SYNC_READS = 2, SYNC_WRITES = 3, SYNC_BARRIER = 14 } SyncFunction;

extern const char *const condition_names[], *const math_names[], *const sync_names[];
