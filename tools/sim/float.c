/* Float operations, computed in double and then rounded to the destination's type. A double has
 * more than twice the bits of a float, so for a sum or a product that is the same as rounding
 * once. */
#include "tools/sim/alu.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_QUIET = 0x200, HALF_SMALLEST = 0x400 };

static const uint32_t SINGLE_SIGN = 0x80000000, SINGLE_EXPONENT = 0x7f800000;

void set_rounding(uint32_t control)
{
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fesetround(modes[field(control, 5, 4)]);
}

uint32_t flush_single(uint32_t bits)
{
    return bits & SINGLE_EXPONENT ? bits : bits & SINGLE_SIGN;
}

static uint32_t flush_half(uint32_t bits)
{
    return bits & HALF_INFINITY ? bits : bits & HALF_SIGN;
}

static void flush_doubles(const Operation *operation, Lanes *values)
{
    if (!(operation->control & CONTROL_DOUBLE_DENORMALS))
        EACH_LANE(if (fabs(values->floats[lane]) < DBL_MIN) values->floats[lane] =
                      copysign(0, values->floats[lane]))
}

double from_single(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint32_t to_single(double value)
{
    float rounded = (float)value;
    return load_dword(&rounded);
}

double from_half(uint32_t bits)
{
    uint32_t exponent = field(bits, 14, 10), mantissa = field(bits, 9, 0);
    double magnitude;
    if (exponent == 31)
        magnitude = from_single(SINGLE_EXPONENT | mantissa << 13);
    else if (exponent)
        magnitude = ldexp(HALF_SMALLEST + mantissa, (int)exponent - 25);
    else
        magnitude = ldexp(mantissa, -24);
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

uint32_t to_half(double value)
{
    uint32_t sign = signbit(value) ? HALF_SIGN : 0;
    if (isnan(value))
        return sign | HALF_INFINITY | HALF_QUIET | field(to_single(value), 22, 13);
    if (isinf(value))
        return sign | HALF_INFINITY;
    /* Just short of 65536, a value rounds to infinity or to the largest half, as the mode says. */
    value = copysign(fmin(fabs(value), 65535), value);
    int exponent = value ? MAX(ilogb(value), -14) : -14;
    uint32_t significand = fabs(nearbyint(ldexp(value, 10 - exponent)));
    return sign | (((exponent + 14) << 10) + significand);
}

void unpack_floats(const Operation *operation, const Operand *operand, Lanes *values)
{
    if (operand->size == 4) {
        if (!(operation->control & CONTROL_SINGLE_DENORMALS))
            EACH_LANE(values->integers[lane] = flush_single(values->integers[lane]))
        EACH_LANE(values->floats[lane] = from_single(values->integers[lane]))
    } else if (operand->size == 2) {
        if (!(operation->control & CONTROL_HALF_DENORMALS))
            EACH_LANE(values->integers[lane] = flush_half(values->integers[lane]))
        EACH_LANE(values->floats[lane] = from_half(values->integers[lane]))
    } else {
        flush_doubles(operation, values);
    }
}

void pack_floats(const Operation *operation, const Operand *operand, Lanes *values)
{
    if (operand->size == 4) {
        EACH_LANE(values->integers[lane] = to_single(values->floats[lane]))
        if (!(operation->control & CONTROL_SINGLE_DENORMALS))
            EACH_LANE(values->integers[lane] = flush_single(values->integers[lane]))
    } else if (operand->size == 2) {
        EACH_LANE(values->integers[lane] = to_half(values->floats[lane]))
        if (!(operation->control & CONTROL_HALF_DENORMALS))
            EACH_LANE(values->integers[lane] = flush_half(values->integers[lane]))
    } else {
        flush_doubles(operation, values);
    }
}

static double fused_multiply_add(const Operation *operation, double a, double b, double addend)
{
    if (operation->instruction->operands[DESTINATION].size == 4)
        return fmaf((float)a, (float)b, (float)addend);
    return fma(a, b, addend);
}

/* The math unit does not round correctly, and code must not pass here by relying on it. So drop the
 * bits that a float cannot hold: exact results stay, and others are up to 1 ulp too small. */
static double truncate_to_single(double value)
{
    int exponent;
    double fraction = frexp(value, &exponent);
    return ldexp(trunc(ldexp(fraction, FLT_MANT_DIG)), exponent - FLT_MANT_DIG);
}

/* Sine and cosine have an absolute error, which is large beside a small result. */
static double truncate_to_fixed(double value)
{
    return trunc(value * 0x1p20) * 0x1p-20;
}

static double math_function(unsigned function, double a, const double *b)
{
    switch (function) {
    case MATH_INV: return 1 / a;
    case MATH_LOG: return log2(a);
    case MATH_EXP: return exp2(a);
    case MATH_SQRT: return sqrt(a);
    case MATH_RSQ: return 1 / sqrt(a);
    case MATH_SIN: return truncate_to_fixed(sin(a));
    case MATH_COS: return truncate_to_fixed(cos(a));
    case MATH_FDIV: return a / *b;
    default: return pow(fabs(a), *b);
    }
}

#define A operation->sources[0].floats[lane]
#define B operation->sources[1].floats[lane]
#define C operation->sources[2].floats[lane]
#define GIVES(value) EACH_LANE(operation->result.floats[lane] = (value)) break

void compute_floats(Operation *operation)
{
    switch (operation->instruction->opcode) {
    case OP_ADD: GIVES(A + B);
    case OP_MUL: GIVES(A * B);
    case OP_MAD: GIVES(fused_multiply_add(operation, B, C, A));
    case OP_MAC: GIVES(fused_multiply_add(operation, A, B, operation->accumulator.floats[lane]));
    case OP_LRP: GIVES(A * B + (1 - A) * C);
    case OP_FRC: GIVES(A - floor(A));
    case OP_RNDD: GIVES(floor(A));
    case OP_RNDU: GIVES(ceil(A));
    case OP_RNDZ: GIVES(trunc(A));
    case OP_RNDE: GIVES(roundeven(A));
    case OP_MATH: GIVES(truncate_to_single(math_function(operation->instruction->function, A, &B)));
    default: fail_internal("opcode %u has no float form", operation->instruction->opcode);
    }
}
