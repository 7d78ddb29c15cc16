/* Gen operations: calls to declared functions "gen.NAME.TYPES". docs/ir.md defines each. */
#pragma once

#include "lib/ir/ir.h"

/* X(id, name, operands, kind); the operand count is the least for those that take a list. */
#define GEN_OPERATIONS(X)                                                                          \
    X(ARGUMENT, "argument", 2, HIDDEN)                                                             \
    X(BUFFER_OFFSET, "buffer_offset", 1, HIDDEN)                                                   \
    X(LOCAL_ID, "local_id", 1, HIDDEN)                                                             \
    X(GROUP_ID, "group_id", 1, HIDDEN)                                                             \
    X(LOCAL_SIZE, "local_size", 1, HIDDEN)                                                         \
    X(ENQUEUED_LOCAL_SIZE, "enqueued_local_size", 1, HIDDEN)                                       \
    X(GLOBAL_OFFSET, "global_offset", 1, HIDDEN)                                                   \
    X(GLOBAL_SIZE, "global_size", 1, HIDDEN)                                                       \
    X(GROUP_COUNT, "group_count", 1, HIDDEN)                                                       \
    X(WORK_DIMENSIONS, "work_dimensions", 1, HIDDEN)                                               \
    X(PRINTF_BUFFER, "printf_buffer", 1, HIDDEN)                                                   \
    X(ADDRESS, "address", 2, HIDDEN)                                                               \
    X(SIMD_WIDTH, "simd_width", 2, HIDDEN)                                                         \
    X(LANE, "lane", 1, HIDDEN)                                                                     \
    X(SUB_GROUP_ID, "sub_group_id", 1, HIDDEN)                                                     \
    X(THREAD_ID, "thread_id", 1, HIDDEN)                                                           \
    X(HARDWARE_ID, "hardware_id", 1, HIDDEN)                                                       \
    X(DP4A, "dp4a", 4, PURE)                                                                       \
    X(CANONICALIZE, "canonicalize", 1, PURE)                                                       \
    X(MAD, "mad", 3, PURE)                                                                         \
    X(ADD3, "add3", 3, PURE)                                                                       \
    X(BFN, "bfn", 4, PURE)                                                                         \
    X(SMULH, "smulh", 2, PURE)                                                                     \
    X(UMULH, "umulh", 2, PURE)                                                                     \
    X(SMIN, "smin", 2, PURE)                                                                       \
    X(SMAX, "smax", 2, PURE)                                                                       \
    X(UMIN, "umin", 2, PURE)                                                                       \
    X(UMAX, "umax", 2, PURE)                                                                       \
    X(FMIN, "fmin", 2, PURE)                                                                       \
    X(FMAX, "fmax", 2, PURE)                                                                       \
    X(SADD_SAT, "sadd_sat", 2, PURE)                                                               \
    X(UADD_SAT, "uadd_sat", 2, PURE)                                                               \
    X(ABS, "abs", 1, PURE)                                                                         \
    X(SHL, "shl", 2, PURE)                                                                         \
    X(SHR, "shr", 2, PURE)                                                                         \
    X(ASR, "asr", 2, PURE)                                                                         \
    X(ROL, "rol", 2, PURE)                                                                         \
    X(ROR, "ror", 2, PURE)                                                                         \
    X(LZD, "lzd", 1, PURE)                                                                         \
    X(CBIT, "cbit", 1, PURE)                                                                       \
    X(BFREV, "bfrev", 1, PURE)                                                                     \
    X(RNDD, "rndd", 1, PURE)                                                                       \
    X(RNDU, "rndu", 1, PURE)                                                                       \
    X(RNDE, "rnde", 1, PURE)                                                                       \
    X(RNDZ, "rndz", 1, PURE)                                                                       \
    X(INV, "inv", 1, PURE)                                                                         \
    X(SQRT, "sqrt", 1, PURE)                                                                       \
    X(RSQ, "rsq", 1, PURE)                                                                         \
    X(LOG2, "log2", 1, PURE)                                                                       \
    X(EXP2, "exp2", 1, PURE)                                                                       \
    X(SIN, "sin", 1, PURE)                                                                         \
    X(COS, "cos", 1, PURE)                                                                         \
    X(TO_SIGNED, "to_signed", 1, PURE)                                                             \
    X(TO_UNSIGNED, "to_unsigned", 1, PURE)                                                         \
    X(FROM_SIGNED, "from_signed", 1, PURE)                                                         \
    X(FROM_UNSIGNED, "from_unsigned", 1, PURE)                                                     \
    X(PAIR, "pair", 2, PURE)                                                                       \
    X(WORD, "word", 2, PURE)                                                                       \
    X(TO_HALF, "to_half", 1, PURE)                                                                 \
    X(FROM_HALF, "from_half", 1, PURE)                                                             \
    X(HALF_ADD, "half_add", 3, PURE) \
    X(HALF_MUL, "half_mul", 3, PURE) \
    X(HALF_MAD, "half_mad", 4, PURE) \
    X(SATURATE, "saturate", 1, PURE)                                                               \
    X(MODIFY, "modify", 2, PURE)                                                                   \
    X(FIELD, "field", 4, PURE)                                                                     \
    X(AVG, "avg", 2, PURE)                                                                         \
    X(UAVG, "uavg", 2, PURE)                                                                       \
    X(FRC, "frc", 1, PURE)                                                                         \
    X(LRP, "lrp", 3, PURE)                                                                         \
    X(POW, "pow", 2, PURE)                                                                         \
    X(MUL_WIDE, "mul_wide", 3, PURE)                                                               \
    X(ADD_WIDE, "add_wide", 4, PURE)                                                               \
    X(NARROW, "narrow", 3, PURE)                                                                   \
    X(PREDICATED, "predicated", 3, PURE)                                                           \
    X(TEST, "test", 2, PURE)                                                                       \
    X(BOTH, "both", 2, PURE)                                                                       \
    X(EITHER, "either", 2, PURE)                                                                   \
    X(SHUFFLE, "shuffle", 2, LANES)                                                                \
    X(BROADCAST, "broadcast", 2, LANES)                                                            \
    X(SHUFFLE_REGION, "shuffle_region", 3, LANES)                                                  \
    X(REDUCE, "reduce", 2, LANES)                                                                  \
    X(DPAS, "dpas", 11, LANES)                                                                     \
    X(REGION, "region", 7, LANES)                                                                  \
    X(MOVE, "move", 6, LANES)                                                                      \
    X(NIBBLES, "nibbles", 1, LANES)                                                                \
    X(MASK, "mask", 1, LANES)                                                                      \
    X(PICK, "pick", 4, LANES)                                                                      \
    X(PLACE, "place", 6, LANES)                                                                    \
    X(LOAD, "load", 4, READ)                                                                       \
    X(VOLATILE_LOAD, "volatile_load", 4, WRITE)                                                    \
    X(STORE, "store", 5, WRITE)                                                                    \
    X(ATOMIC, "atomic", 5, WRITE)                                                                  \
    X(IMAGE_INFO, "image_info", 2, HIDDEN)                                                         \
    X(SAMPLE, "sample", 5, READ)                                                                   \
    X(IMAGE_LOAD, "image_load", 4, READ)                                                           \
    X(IMAGE_STORE, "image_store", 8, WRITE)                                                        \
    X(TYPED_LOAD, "typed_load", 2, READ)                                                           \
    X(TYPED_ATOMIC, "typed_atomic", 3, WRITE)                                                      \
    X(MEDIA_LOAD, "media_load", 2, CONVERGENT)                                                     \
    X(MEDIA_STORE, "media_store", 3, CONVERGENT)                                                   \
    X(CALL, "call", 1, WRITE)                                                                      \
    X(BREAKPOINT, "breakpoint", 0, WRITE)                                                          \
    X(BLOCK_READ, "block_read", 1, CONVERGENT)                                                     \
    X(BLOCK_WRITE, "block_write", 2, CONVERGENT)                                                   \
    X(BLOCK_LOAD, "block_load", 4, CONVERGENT)                                                     \
    X(BLOCK_STORE, "block_store", 5, CONVERGENT)                                                   \
    X(UNMASKED, "unmasked", 1, CONVERGENT)                                                         \
    X(FENCE, "fence", 1, CONVERGENT)                                                               \
    X(BARRIER, "barrier", 0, CONVERGENT)                                                           \
    X(OPAQUE, "opaque", 1, CONVERGENT)

#define GEN_ENUMERATOR(id, name, operands, kind) GEN_##id,
typedef enum { GEN_NONE, GEN_OPERATIONS(GEN_ENUMERATOR) GEN_COUNT } GenOp;

typedef enum {
    GEN_KIND_HIDDEN, /* reads what the runtime passes; its operands are constants */
    GEN_KIND_PURE,   /* a function of its operands, lane by lane */
    GEN_KIND_LANES,  /* a function of its operands in all active lanes */
    GEN_KIND_READ,
    GEN_KIND_WRITE,
    GEN_KIND_CONVERGENT,
} GenKind;

typedef struct {
    const char *name;
    uint8_t operands;
    GenKind kind;
} GenInfo;

extern const GenInfo gen_operations[GEN_COUNT];

/* The operands of loads, stores and atomics. The detail is the element's size in bytes, or for an
 * atomic its GenAtomic. */
enum { ACCESS_SPACE, ACCESS_DETAIL, ACCESS_LOW, ACCESS_HIGH, ACCESS_DATA };

/* An element size that stands for a dword at any alignment; 4 is an aligned one. */
enum { UNALIGNED_DWORD = 5, MAX_ACCESS_DWORDS = 4 };

/* The size of an explicit-SIMD block that is only the first four dwords of its one row. */
enum { HALF_A_ROW = 2 };

typedef enum {
    ATOMIC_EXCHANGE,
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_SMAX,
    ATOMIC_SMIN,
    ATOMIC_UMAX,
    ATOMIC_UMIN,
    ATOMIC_COMPARE_EXCHANGE,
    ATOMIC_COUNT
} GenAtomic;

/* The second operand of gen.modify. The absolute value is taken first. */
enum { MODIFY_NEGATE = 1, MODIFY_ABSOLUTE = 2, MODIFY_INVERT = 4 };

/* The last operand of gen.narrow. An exact sum is an `add` that cannot wrap. */
enum { NARROW_TO_SIGNED = 1, NARROW_FROM_UNSIGNED = 2, NARROW_EXACT_SUM = 4 };

/* The last operand of gen.reduce. Floats have the first three. */
enum { REDUCE_ADD, REDUCE_MIN, REDUCE_MAX, REDUCE_UNSIGNED_MIN, REDUCE_UNSIGNED_MAX, REDUCE_COUNT };

/* Whether eight lanes find (lane << shift) + start within two registers. */
static inline bool is_shuffle_region(uint32_t shift, int32_t start)
{
    return start > -32 && start < 32 && (!shift || (shift == 1 && start >= 0 && start % 8 < 2));
}

/* The last operand of gen.dp4a. */
enum { DOT_FIRST_SIGNED = 1, DOT_SECOND_SIGNED = 2, DOT_SATURATES = 4 };

/* gen.dpas takes its precisions, DPAS_DEPTH dwords of B, then a dword of A and of the sum per row.
 */
enum {
    PRECISION_U8,
    PRECISION_S8,
    PRECISION_U4,
    PRECISION_S4,
    PRECISION_F16,
    PRECISION_BF16,
    PRECISION_U2,
    PRECISION_S2,
    PRECISIONS
};
#define DPAS_PRECISIONS(a, b) ((a) + PRECISIONS * (b))
enum { DPAS_DEPTH = 8, MAX_DPAS_ROWS = 8 };

static inline unsigned precision_bits(unsigned precision)
{
    return (const uint8_t[]){8, 4, 16, 2}[precision / 2];
}

static inline bool is_matrix_product(uint64_t a, uint64_t b)
{
    return a < PRECISIONS && b < PRECISIONS &&
           (a == b || (precision_bits(a) < 16 && precision_bits(b) < 16));
}

/* A row is a register of an explicit-SIMD kernel. gen.pick and gen.place take a list of them. */
enum {
    ROW_LANES = 8,
    ROW_BYTES = 32,
    MAX_INDEXED_ROWS = 32,
    MAX_GEN_OPERANDS = 5 + MAX_INDEXED_ROWS
};

/* Lane i reads element i / width * vertical + i % width * horizontal. */
typedef struct {
    unsigned vertical, width, horizontal;
} RegionShape;

/* Whether the hardware can read that, from `start` bytes into a row, within that row and the next.
 */
bool is_region_shape(RegionShape shape, unsigned start, unsigned size);

static inline unsigned region_element(RegionShape shape, unsigned lane)
{
    return lane / shape.width * shape.vertical + lane % shape.width * shape.horizontal;
}

static inline bool is_row_operation(GenOp op)
{
    return op >= GEN_REGION && op <= GEN_PLACE;
}

/* Kernel attribute: a letter for each argument, which tells what the kernel may do through it. */
#define ACCESS_ATTRIBUTE "gen.access"
enum { ACCESSES_NOTHING = '-', ONLY_READS = 'r', ONLY_WRITES = 'w', READS_AND_WRITES = 'b' };

/* The operand of gen.fence, as in OpenCL C. */
enum { FENCE_LOCAL = 1, FENCE_GLOBAL = 2, FENCE_IMAGE = 4 };

/* The second operand of gen.image_info. */
enum {
    IMAGE_WIDTH,
    IMAGE_HEIGHT,
    IMAGE_DEPTH,
    IMAGE_LAYERS,
    IMAGE_DATA_TYPE,
    IMAGE_ORDER,
    SAMPLER_SNAPS,
    SAMPLER_NORMALIZED,
    SAMPLER_ADDRESSING,
    IMAGE_FACTS
};

/* A sampler is an argument's index, or this with its flags as in OpenCL C. */
enum { INLINE_SAMPLER = 1 << 16 };

static inline bool is_image_operation(GenOp op)
{
    return op >= GEN_IMAGE_INFO && op <= GEN_IMAGE_STORE;
}

GenOp gen_op_of_function(Value function);
GenOp gen_op_of(Value value);
GenOp gen_shift(LLVMOpcode opcode); /* GEN_NONE for what is no shift */

/* Gives a declaration that came from elsewhere the attributes of its operation. */
void gen_set_attributes(Value function, GenOp op);

Value gen_call(GenOp op, Type result, unsigned count, Value *operands);

/* The same, where the result has the first operand's type. */
Value gen_like(GenOp op, unsigned count, Value *operands);
