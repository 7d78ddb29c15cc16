/* A decoded instruction. Enumerations with explicit values are numbered as in libiga64. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_LANES = 32, REGISTER_BYTES = 32, TOKENS = 16 };

/* A thread has the usual number of general registers, or in the large mode all. */
enum { USUAL_REGISTERS = 128, GENERAL_REGISTERS = 256, ACCUMULATORS = 8 };

enum { MACRO_EXTENSIONS = 8, MACRO_LANES = 8 };

/* A thread's registers lie in one array of bytes, at these places. */
enum {
    GENERAL_END = GENERAL_REGISTERS * REGISTER_BYTES,
    AT_ACCUMULATOR = GENERAL_END,
    AT_ADDRESS = AT_ACCUMULATOR + ACCUMULATORS * REGISTER_BYTES,
    AT_FLAGS = AT_ADDRESS + REGISTER_BYTES,
    AT_ENABLES = AT_FLAGS + 8,
    AT_STATE = AT_ENABLES + 4,
    AT_DISPATCH_MASK = AT_STATE + 8,
    AT_CONTROL = AT_STATE + 16,
    AT_NOTIFICATION = AT_CONTROL + 12,
    AT_IP = AT_NOTIFICATION + 12,
    AT_TIMESTAMP = AT_IP + 4,
    REGISTERS_END = AT_TIMESTAMP + 20,
};

typedef enum {
    FILE_NONE = 0,
    FILE_NULL = 1,
    FILE_ADDRESS = 2,
    FILE_ACCUMULATOR = 3,
    FILE_FLAG = 5,
    FILE_ENABLES = 6,
    FILE_STATE = 9,
    FILE_CONTROL = 10,
    FILE_NOTIFICATION = 11,
    FILE_IP = 12,
    FILE_TIMESTAMP = 14,
    FILE_GENERAL = 17,
    FILE_INDIRECT,
    FILE_IMMEDIATE,
} File;

typedef enum {
    TYPE_U2 = 2,
    TYPE_U4 = 3,
    TYPE_S2 = 4,
    TYPE_S4 = 5,
    TYPE_UB = 6,
    TYPE_B = 7,
    TYPE_UW = 8,
    TYPE_W = 9,
    TYPE_UD = 10,
    TYPE_D = 11,
    TYPE_UQ = 12,
    TYPE_Q = 13,
    TYPE_HF = 14,
    TYPE_BF = 16,
    TYPE_F = 20,
    TYPE_DF = 21,
    TYPE_V = 23,
    TYPE_UV = 24,
    TYPE_VF = 25,
    TYPE_COUNT,
} Type;

typedef enum {
    OP_ADD = 1,
    OP_ADD3 = 2,
    OP_ADDC = 3,
    OP_AND = 4,
    OP_ASR = 5,
    OP_AVG = 6,
    OP_BFE = 7,
    OP_BFI1 = 8,
    OP_BFI2 = 9,
    OP_BFN = 10,
    OP_BFREV = 11,
    OP_BREAK = 14,
    OP_CALL = 15,
    OP_CBIT = 17,
    OP_CMP = 18,
    OP_CMPN = 19,
    OP_CONT = 20,
    OP_CSEL = 21,
    OP_DP4A = 26,
    OP_DPAS = 27,
    OP_DPASW = 28,
    OP_ELSE = 30,
    OP_ENDIF = 31,
    OP_FBH = 34,
    OP_FBL = 35,
    OP_FRC = 36,
    OP_GOTO = 39,
    OP_IF = 41,
    OP_JMPI = 43,
    OP_JOIN = 44,
    OP_LRP = 46,
    OP_LZD = 47,
    OP_MAC = 48,
    OP_MACH = 49,
    OP_MAD = 51,
    OP_MADM = 52,
    OP_MATH = 55,
    OP_MOV = 56,
    OP_MUL = 58,
    OP_NOP = 59,
    OP_NOT = 60,
    OP_OR = 61,
    OP_RET = 63,
    OP_RNDD = 64,
    OP_RNDE = 65,
    OP_RNDU = 66,
    OP_RNDZ = 67,
    OP_ROL = 68,
    OP_ROR = 69,
    OP_SEL = 74,
    OP_SEND = 75,
    OP_SENDS = 79,
    OP_SHL = 82,
    OP_SHR = 83,
    OP_SMOV = 84,
    OP_SUBB = 86,
    OP_SYNC = 87,
    OP_WAIT = 88,
    OP_WHILE = 89,
    OP_XOR = 90,
    OP_COUNT,
} Opcode;

/* The values of Instruction.function. */
enum {
    MATH_INV = 1,
    MATH_LOG,
    MATH_EXP,
    MATH_SQRT,
    MATH_RSQ,
    MATH_SIN,
    MATH_COS,
    MATH_FDIV,
    MATH_POW,
    MATH_DIVIDE,
    MATH_QUOTIENT,
    MATH_REMAINDER,
    MATH_INVERSE_MACRO,
    MATH_ROOT_MACRO,
};
enum { BRANCH_CONTROL = 1 };
enum { SYNC_NOP = 0, SYNC_ALL_READS = 2, SYNC_ALL_WRITES = 3, SYNC_BARRIER = 14 };
enum {
    PORT_SAMPLER = 2,
    PORT_GATEWAY = 3,
    PORT_SPAWNER = 7,
    PORT_CONSTANT = 9,
    PORT_DATA0 = 10,
    PORT_DATA1 = 12,
    PORT_LSC_LOCAL = 14,
    PORT_LSC_GLOBAL = 15,
    PORT_LSC_TYPED = 18,
};

typedef enum {
    CONDITION_NONE = 0,
    CONDITION_EQ,
    CONDITION_NE,
    CONDITION_GT,
    CONDITION_GE,
    CONDITION_LT,
    CONDITION_LE,
    CONDITION_OVERFLOW = 8,
    CONDITION_UNORDERED,
    CONDITION_EARLY_OUT = 0xff,
} Condition;

/* From PREDICATE_ANY2 on, `any` and `all` alternate, over groups of 2, 4, 8, 16 and 32. */
typedef enum {
    PREDICATE_NONE = 0,
    PREDICATE_EACH,
    PREDICATE_ANY_FLAG,
    PREDICATE_ALL_FLAGS,
    PREDICATE_ANY2,
} Predicate;

/* The in-order pipes. A device with only one calls it the integer pipe. */
typedef enum { PIPE_INTEGER, PIPE_FLOAT, PIPES } PipeName;

typedef enum { TOKEN_NONE = 0, TOKEN_SET, TOKEN_SOURCES, TOKEN_DESTINATION } TokenUse;

typedef enum {
    KIND_UNKNOWN,
    KIND_ALU,
    KIND_MATH,
    KIND_MATRIX,
    KIND_SEND,
    KIND_BRANCH,
    KIND_SYNC,
    KIND_NOP
} Kind;

/* Bytes begin to end (exclusive) of the registers. */
typedef struct {
    uint16_t begin, end;
} Span;

static inline bool spans_overlap(Span a, Span b)
{
    return a.begin < b.end && b.begin < a.end;
}

enum { DESTINATION = 3, OPERANDS };

/* The general registers that an instruction touches: three sources, then the destination. */
typedef struct {
    Span spans[OPERANDS];
} Footprint;

typedef struct {
    uint8_t file, type;
    uint8_t size, bits; /* of an element */
    bool is_float, is_signed;
    bool negate, absolute;
    uint8_t extension;    /* of a math macro: 1 to 8 for mme0 to mme7, or 0 */
    bool address_per_row; /* indirect: each row has an address register of its own */
    /* Lane i is at start + i / width * row_step + i % width * step. The width is a power of two;
     * a region with an even step throughout is one row. */
    uint8_t width, step;
    uint8_t stated_width; /* as encoded; 0 for an operand that has none */
    uint16_t row_step;
    uint16_t start; /* indirect: the place of the first address register */
    int16_t displacement;
    uint64_t immediate;
} Operand;

typedef struct Instruction {
    uint32_t offset;
    uint8_t size;
    uint8_t opcode, kind, function;
    uint8_t lanes, first_lane;
    uint8_t predicate, condition;
    uint32_t excluded_channels; /* by an smov */
    uint8_t flag;               /* f0.0, f0.1, f1.0, f1.1 are 0 to 3 */
    uint8_t source_count;
    uint8_t distance, token_use, token;
    uint8_t pipe, awaited_pipes; /* where it runs; the set in which its distance counts */
    uint8_t issue_cycles;
    bool no_mask, inverts_predicate, saturates, writes_accumulator, ends_thread;
    bool computes_floats; /* the sources are floats */
    bool is_copy;         /* a mov or sel that passes bits on unchanged */
    bool is_macro;
    bool has_64_bits;      /* in any operand */
    bool is_indirect;      /* the footprint depends on the address register */
    bool uses_accumulator; /* reads it */
    bool uses_special;     /* a register that the hardware does not keep coherent */
    Operand operands[OPERANDS];
    Footprint footprint;
    /* Sets of the eight accumulators, then of the eight bytes of the flag registers. */
    uint16_t state_read, state_written;

    /* A dpas has its depth in `function`. An Atomic one forms a macro with the next, which then
     * `follows` it; the token of a macro's last instruction stands for all of them. */
    uint8_t rows;
    bool is_atomic;
    const struct Instruction *follows;

    uint8_t target_count;
    uint32_t jip, uip;

    /* A send's descriptor and extended descriptor; the place of the address register, if one holds
     * it, or else 0. */
    uint32_t descriptors[2];
    uint16_t descriptor_registers[2];
    int8_t second_registers; /* of the second payload; -1 if the extended descriptor says */
    bool has_whole_offset;   /* ExBSO: the extended descriptor is a surface state's offset */
} Instruction;

static inline bool is_out_of_order(const Instruction *instruction)
{
    return instruction->kind == KIND_SEND || instruction->kind == KIND_MATH ||
           instruction->kind == KIND_MATRIX;
}

static inline unsigned lane_offset(const Operand *operand, unsigned lane)
{
    unsigned row = lane >> __builtin_ctz(operand->width);
    return row * operand->row_step + (lane & (operand->width - 1)) * operand->step;
}

/* The bytes from a direct operand's first element to the end of its last. */
static inline unsigned operand_extent(const Operand *operand, unsigned lanes)
{
    return lane_offset(operand, lanes - 1) + operand->size;
}
