/* An operand such as r2.mme3 is a register's value, extended by a special accumulator. Here the
 * accumulator holds the whole value as a long double, beside the bits that the register got. */
#include "tools/sim/macro.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

/* Too few for a float, so code that skips the refinement does not pass. */
enum { ESTIMATE_BITS = 22 };

static long double source_value(const Thread *thread, const Operation *operation, unsigned index,
                                unsigned lane)
{
    const Operand *operand = &operation->instruction->operands[index];
    if (!operand->extension)
        return operation->sources[index].floats[lane];
    const Extended *extended = &thread->extended[operand->extension - 1][lane];
    const uint8_t *element = thread->registers + lane_place(thread, operand, lane);
    if (memcmp(element, &extended->bits, operand->size) != 0)
        fault(thread->pair, "operand rule: mme%u was not written together with this register",
              operand->extension - 1);
    return operand->negate ? -extended->value : extended->value;
}

static long double estimate(long double value)
{
    int exponent;
    long double fraction = frexpl(value, &exponent);
    return ldexpl(truncl(ldexpl(fraction, ESTIMATE_BITS)), exponent - ESTIMATE_BITS);
}

/* An inexact result gets an odd last bit, so that rounding it again is like rounding once. */
static long double multiply_add_to_odd(long double a, long double b, long double addend)
{
    volatile long double factor = a; /* or the compiler would compute it in one mode only */
    int mode = fegetround();
    fesetround(FE_DOWNWARD);
    volatile long double below = fmal(factor, b, addend);
    fesetround(FE_UPWARD);
    volatile long double above = fmal(factor, b, addend);
    fesetround(mode);
    if (below == above)
        return fmal(factor, b, addend);
    int exponent;
    return fmodl(ldexpl(frexpl(below, &exponent), LDBL_MANT_DIG), 2) != 0 ? below : above;
}

static bool is_ordinary(long double value)
{
    return isfinite(value) && value != 0;
}

static long double lane_result(const Instruction *instruction, const long double *sources,
                               bool *is_final)
{
    long double a = sources[0], b = sources[1];
    if (instruction->opcode == OP_MADM)
        return instruction->operands[DESTINATION].extension ? fmal(b, sources[2], a)
                                                            : multiply_add_to_odd(b, sources[2], a);
    if (instruction->function == MATH_INVERSE_MACRO) {
        *is_final = !is_ordinary(a) || !is_ordinary(b);
        return *is_final ? a / b : estimate(1 / b);
    }
    *is_final = !is_ordinary(a) || a < 0;
    return *is_final ? sqrtl(a) : estimate(1 / sqrtl(a));
}

uint32_t compute_macro(Thread *thread, Operation *operation, uint32_t enabled)
{
    const Instruction *instruction = operation->instruction;
    const Operand *destination = &instruction->operands[DESTINATION];
    uint32_t done = 0;
    FOR_BITS (lane, enabled) {
        long double sources[3] = {0};
        for (unsigned i = 0; i < instruction->source_count; i++)
            sources[i] = source_value(thread, operation, i, lane);
        bool is_final = false;
        long double result = lane_result(instruction, sources, &is_final);
        done |= (uint32_t)is_final << lane;
        operation->result.floats[lane] = destination->size == 4 ? (float)result : (double)result;
        if (destination->extension)
            thread->extended[destination->extension - 1][lane].value = result;
    }
    return done;
}

void finish_macro(Thread *thread, const Operation *operation, uint32_t enabled)
{
    unsigned extension = operation->instruction->operands[DESTINATION].extension;
    FOR_BITS (lane, extension ? enabled : 0)
        thread->extended[extension - 1][lane].bits = operation->result.integers[lane];
}
