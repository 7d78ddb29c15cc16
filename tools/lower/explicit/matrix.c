/* The intrinsics for the systolic array, and the bfloat that it takes. */
#include "tools/lower/explicit/genx.h"
#include "tools/lower/split.h"

#include <string.h>

static Value from_bfloat(Value bits)
{
    return cast(LLVMBitCast, binary_with(LLVMShl, resize(bits, ir.i32, false), 16), ir.f32);
}

/* To nearest even, and a NaN stays one. */
static Value to_bfloat(Value x)
{
    Value bits = bits_of(x), is_odd = binary_with(LLVMAnd, binary_with(LLVMLShr, bits, 16), 1);
    Value rounded = binary(LLVMAdd, binary_with(LLVMAdd, bits, 0x7FFF), is_odd);
    rounded = choose(compare_reals(LLVMRealUNO, x, x), binary_with(LLVMOr, bits, 1 << 22), rounded);
    return resize(binary_with(LLVMLShr, rounded, 16), ir.i16, false);
}

static unsigned precision_of(uint64_t code)
{
    enum { FIRST_CODE = 3 };
    static const uint8_t precisions[] = {PRECISION_U2, PRECISION_S2, PRECISION_U4,   PRECISION_S4,
                                         PRECISION_U8, PRECISION_S8, PRECISION_BF16, PRECISION_F16};
    if (code - FIRST_CODE >= COUNT_OF(precisions))
        refuse("there is no precision %u on %s", (unsigned)code, ir.device->name);
    return precisions[code - FIRST_CODE];
}

/* The array sums in dwords. A sum of words is halves, or bfloats if the factors are. */
static Value convert_sum(Value x, Type type, bool is_real)
{
    if (!is_real)
        return resize(bits_of(x), type, true);
    if (type_of(x) == ir.i16 || type == ir.i16)
        return type == ir.i16 ? to_bfloat(x) : from_bfloat(x);
    return bit_width(type_of(x)) == bit_width(type) ? cast(LLVMBitCast, x, type)
                                                    : LLVMBuildFPCast(ir.builder, x, type, "");
}

/* A factor of narrow elements fills only the first of its `rows` registers. */
static Vector factor_of(unsigned index, unsigned rows, unsigned bits, unsigned other_bits)
{
    Vector own = reinterpret(vector_operand(index), ir.i32), all = ramp(rows * ROW_LANES, 0, 0);
    unsigned widest = MAX(MAX(bits, other_bits), 4);
    copy_elements(all, 0, slice(own, 0, all.count * bits / widest));
    return all;
}

static void lower_dpas(void)
{
    enum { B, A, DEPTH, ROWS, FACTS };
    unsigned first = strstr(genx.name, "nosrc0") ? 0 : 1, facts[FACTS];
    for (unsigned i = 0; i < FACTS; i++)
        facts[i] = genx.rule->detail ? fixed_operand(first + 2) >> 8 * i & 0xFF
                                     : fixed_operand(first + 2 + i);
    if (!ir.device->has_dpas)
        refuse("%s has no matrix instructions", ir.device->name);
    if (facts[DEPTH] != DPAS_DEPTH || !facts[ROWS] || facts[ROWS] > MAX_DPAS_ROWS)
        refuse("it has a depth of 8, and 1 to 8 rows");
    unsigned a = precision_of(facts[A]), b = precision_of(facts[B]), rows = facts[ROWS];
    bool is_real = precision_bits(a) == 16;
    if (!is_matrix_product(a, b))
        refuse("a real factor needs another of its own precision");
    Vector result = new_vector(scalar_type(type_of(position.current)), rows * ROW_LANES);
    Vector factors[] = {factor_of(first, DPAS_DEPTH, precision_bits(b), precision_bits(a)),
                        factor_of(first + 1, rows, precision_bits(a), precision_bits(b))};
    Type sum = is_real ? ir.f32 : ir.i32;
    if (is_real && (result.element == ir.i16 || (first && vector_operand(0).element == ir.i16)))
        report_rewrite("dpas-bf16");
    Value operands[MAX_GEN_OPERANDS] = {word(DPAS_PRECISIONS(a, b))}, *next = operands + 1,
          sums[MAX_DPAS_ROWS];
    for (unsigned i = 0; i < DPAS_DEPTH + rows; i++)
        *next++ = i < DPAS_DEPTH ? get_row(factors[B], i) : get_row(factors[A], i - DPAS_DEPTH);
    for (unsigned i = 0; i < rows; i++)
        *next++ =
            first ? convert_sum(get_row(vector_operand(0), i), sum, is_real) : LLVMConstNull(sum);
    call_for_parts(GEN_DPAS, LLVMVectorType(sum, rows), next - operands, operands, sums);
    for (unsigned i = 0; i < rows; i++)
        set_row(result, i, convert_sum(sums[i], result.element, is_real), false);
    define(result);
}

/* A bfloat travels as a half. */
static void convert_bfloat(const void *context, Type type, Value *x, Value *result)
{
    (void)context;
    if ((type == ir.f32) == (type_of(*x) == ir.f32) ||
        bit_width(type) + bit_width(type_of(*x)) != 48)
        refuse("it converts between float and half");
    *result = type == ir.f32 ? from_bfloat(bits_of(*x)) : cast(LLVMBitCast, to_bfloat(*x), type);
}

const Genx matrix_intrinsics[] = {
    GENX("dpas", "...#", .lower = lower_dpas,
         .detail = true /* its facts are bytes of one operand */),
    GENX("dpas.nosrc0", "..#", .lower = lower_dpas, .detail = true),
    GENX("dpas2", "...######", .lower = lower_dpas),
    GENX("bf.cvt", "f", .build = convert_bfloat),
    {0},
};
