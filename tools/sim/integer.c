/* Integer operations. Results keep all their bits, for saturation and the accumulators. */
#include "tools/sim/alu.h"

static int64_t multiply_add(int64_t a, int64_t b, int64_t addend)
{
    return (int64_t)((uint64_t)a * (uint64_t)b + (uint64_t)addend);
}

static uint32_t rotate_left(uint32_t value, uint32_t count, unsigned bits)
{
    value &= low_bits(bits);
    count &= bits - 1;
    return (value << count | (uint32_t)((uint64_t)value >> (bits - count))) & low_bits(bits);
}

static int64_t extract_field(uint32_t width, uint32_t offset, int64_t value, bool is_signed)
{
    width &= 31;
    int64_t shifted = (is_signed ? (int64_t)(int32_t)value : (uint32_t)value) >> (offset & 31);
    if (!width)
        return 0;
    return is_signed ? sign_extend(shifted, width) : shifted & low_bits(width);
}

static uint32_t insert_field(uint32_t mask, uint32_t value, uint32_t base)
{
    return mask ? (value << __builtin_ctz(mask) & mask) | (base & ~mask) : base;
}

/* Bit a + 2b + 4c of the table is the result for those three bits. */
static int64_t boolean_function(unsigned table, int64_t a, int64_t b, int64_t c)
{
    int64_t result = 0;
    FOR_BITS (row, table)
        result |= (row & 1 ? a : ~a) & (row & 2 ? b : ~b) & (row & 4 ? c : ~c);
    return result;
}

static uint32_t reverse_bits(uint32_t value)
{
    uint32_t reversed = 0;
    FOR_BITS (bit, value)
        reversed |= 0x80000000U >> bit;
    return reversed;
}

static uint32_t leading_zeroes(uint32_t value)
{
    return value ? __builtin_clz(value) : 32;
}

/* In a signed number, the first bit that differs from the sign. */
static uint32_t first_from_top(int64_t value)
{
    uint32_t bits = value < 0 ? ~value : value;
    return bits ? leading_zeroes(bits) : UINT32_MAX;
}

static int64_t dot_product(const Operand *operands, int64_t sum, uint32_t a, uint32_t b)
{
    for (unsigned shift = 0; shift < 32; shift += 8) {
        int64_t x = operands[1].is_signed ? sign_extend(a >> shift, 8) : a >> shift & 255;
        int64_t y = operands[2].is_signed ? sign_extend(b >> shift, 8) : b >> shift & 255;
        sum += x * y;
    }
    return sum;
}

/* A mul has left the product with the low word of b in the accumulator; mach adds the rest. It
 * gives the high dword if it may write the accumulator, and else the low one (IGC's "macl"). */
static void finish_product(Operation *operation)
{
    const Instruction *instruction = operation->instruction;
    const int64_t *a = operation->sources[0].integers, *b = operation->sources[1].integers;
    int64_t *product = operation->accumulator.integers;
    unsigned shift = instruction->writes_accumulator ? 32 : 0;
    EACH_LANE(product[lane] = multiply_add(a[lane], b[lane] & ~INT64_C(0xffff), product[lane]);
              operation->result.integers[lane] = product[lane] >> shift)
}

static void divide(Operation *operation)
{
    const Instruction *instruction = operation->instruction;
    const int64_t *a = operation->sources[0].integers, *b = operation->sources[1].integers;
    for (unsigned lane = 0; lane < instruction->lanes; lane++) {
        int64_t by_zero = UINT32_MAX;
        if (instruction->operands[0].is_signed)
            by_zero = a[lane] < 0 ? INT32_MIN : INT32_MAX;
        int64_t quotient = b[lane] ? a[lane] / b[lane] : by_zero;
        int64_t remainder = b[lane] ? a[lane] % b[lane] : by_zero;
        operation->result.integers[lane] =
            instruction->function == MATH_REMAINDER ? remainder : quotient;
        operation->accumulator.integers[lane] = remainder;
    }
}

#define A operation->sources[0].integers[lane]
#define B operation->sources[1].integers[lane]
#define C operation->sources[2].integers[lane]
#define ACCUMULATOR operation->accumulator.integers[lane]
#define GIVES(value) EACH_LANE(operation->result.integers[lane] = (value)) break

void compute_integers(Operation *operation)
{
    const Operand *operands = operation->instruction->operands;
    unsigned bits = 8 * operands[0].size;
    unsigned counts = bits == 64 || operands[DESTINATION].size == 8 ? 63 : 31; /* of a shift */
    switch (operation->instruction->opcode) {
    case OP_ADD: GIVES((int64_t)((uint64_t)A + (uint64_t)B));
    case OP_ADD3: GIVES(A + B + C);
    case OP_BFN: GIVES(boolean_function(operation->instruction->function, A, B, C));
    case OP_AVG: GIVES((A + B + 1) >> 1);
    case OP_MUL: GIVES(multiply_add(A, B, 0));
    case OP_MAC: GIVES(multiply_add(A, B, ACCUMULATOR));
    case OP_MAD: GIVES(multiply_add(B, C, A));
    case OP_MACH: finish_product(operation); break;
    case OP_ADDC: EACH_LANE(ACCUMULATOR = (uint32_t)(A + B) < (uint32_t)A) GIVES(A + B);
    case OP_SUBB: EACH_LANE(ACCUMULATOR = (uint32_t)A < (uint32_t)B) GIVES(A - B);
    case OP_DP4A: GIVES(dot_product(operands, A, B, C));
    case OP_MATH: divide(operation); break;
    case OP_AND: GIVES(A & B);
    case OP_OR: GIVES(A | B);
    case OP_XOR: GIVES(A ^ B);
    case OP_NOT: GIVES(~A);
    case OP_SHL: GIVES((int64_t)((uint64_t)A << (B & counts)));
    case OP_SHR: GIVES((int64_t)((bits == 64 ? (uint64_t)A : (uint32_t)A) >> (B & counts)));
    case OP_ASR: GIVES(A >> (B & counts));
    case OP_ROL: GIVES(rotate_left(A, B, bits));
    case OP_ROR: GIVES(rotate_left(A, -B, bits));
    case OP_BFE: GIVES(extract_field(A, B, C, operands[DESTINATION].is_signed));
    case OP_BFI1: GIVES(low_bits(A & 31) << (B & 31));
    case OP_BFI2: GIVES(insert_field(A, B, C));
    case OP_BFREV: GIVES(reverse_bits(A));
    case OP_CBIT: GIVES(__builtin_popcount(A & low_bits(bits)));
    case OP_LZD: GIVES(leading_zeroes(A));
    case OP_FBH: GIVES(first_from_top(A));
    case OP_FBL: GIVES((uint32_t)(__builtin_ffs(A) - 1));
    default: fail_internal("opcode %u has no integer form", operation->instruction->opcode);
    }
}
