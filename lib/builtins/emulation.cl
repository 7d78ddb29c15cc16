/* What lower calls for the operations that the device lacks. */
#include "gen.h"

#pragma OPENCL FP_CONTRACT OFF

float __genpipe_uitofp(ulong x)
{
    uint high = x >> 32;
    uint dropped = high ? 32 - __builtin_clz(high) : 0;
    /* The lowest bit remembers whether anything was dropped, which is all that rounding needs. */
    uint kept = (uint)(x >> dropped) | ((uint)(x << (32 - dropped)) != 0);
    return (float)kept * as_float((127 + dropped) << 23);
}

float __genpipe_sitofp(long x)
{
    float magnitude = __genpipe_uitofp(x < 0 ? -(ulong)x : x);
    return x < 0 ? -magnitude : magnitude;
}

/* Both conversions saturate, and give 0 for NaN. */
ulong __genpipe_fptoui(float x)
{
    uint high = gen_to_unsigned(x * 0x1p-32f);
    uint low = gen_to_unsigned(__builtin_fmaf(high, -0x1p32f, x));
    return (ulong)high << 32 | (x >= 0x1p64f ? UINT_MAX : low);
}

long __genpipe_fptosi(float x)
{
    ulong magnitude = __genpipe_fptoui(__builtin_fabsf(x));
    if ((long)magnitude < 0)
        return x < 0 ? LONG_MIN : LONG_MAX;
    return x < 0 ? -magnitude : magnitude;
}

/* Each round takes away a float estimate of the quotient that is sure not to be too large, and
 * gains 19 bits. */
ulong __genpipe_udiv(ulong rest, ulong divisor)
{
    float reciprocal = gen_inv(__genpipe_uitofp(divisor)) * (1 - 0x1p-20f);
    ulong quotient = 0;
    while (divisor && rest >= divisor) {
        ulong step = __genpipe_fptoui(__genpipe_uitofp(rest) * reciprocal);
        step += !step;
        quotient += step;
        rest -= step * divisor;
    }
    return quotient;
}

long __genpipe_sdiv(long x, long y)
{
    ulong quotient = __genpipe_udiv(x < 0 ? -(ulong)x : x, y < 0 ? -(ulong)y : y);
    return (x ^ y) < 0 ? -quotient : quotient;
}

/* A float gives 20 bits of 2^32 / y, from below, and one step of Newton's method the rest. The
 * quotient is then at most 2 too small. */
uint __genpipe_udiv32(uint x, uint y)
{
    uint reciprocal = gen_to_unsigned(gen_inv(y) * (0x1p32f - 0x1p12f));
    reciprocal += gen_umulh(reciprocal, -y * reciprocal);
    uint quotient = gen_umulh(x, reciprocal), rest = x - quotient * y;
    return quotient + (rest >= y) + (rest >> 1 >= y);
}

int __genpipe_sdiv32(int x, int y)
{
    uint quotient = __genpipe_udiv32(x < 0 ? -(uint)x : x, y < 0 ? -(uint)y : y);
    return (x ^ y) < 0 ? -quotient : quotient;
}

float __genpipe_round(float x)
{
    float whole = __builtin_truncf(x);
    return whole + __builtin_copysignf(__builtin_fabsf(x - whole) >= 0.5f, x);
}

/* The cases are those of GenAtomic, in its order. */
static ulong apply_atomic(uint operation, ulong old, ulong operand, ulong expected)
{
    switch (operation) {
    case 0: return operand;
    case 1: return old + operand;
    case 2: return old - operand;
    case 3: return old & operand;
    case 4: return old | operand;
    case 5: return old ^ operand;
    case 6: return (long)old > (long)operand ? old : operand;
    case 7: return (long)old < (long)operand ? old : operand;
    case 8: return old > operand ? old : operand;
    case 9: return old < operand ? old : operand;
    default: return old == expected ? operand : old;
    }
}

/* Local memory has no 64-bit atomics, so they take a lock. The lane that holds it must release it
 * inside the loop, as it cannot leave before the others: gen_opaque keeps LLVM from moving that. */
ulong __genpipe_local_atomic(volatile local ulong *address, uint operation, ulong operand,
                             ulong expected, volatile local uint *lock)
{
    ulong old = 0;
    uint locked;
    do {
        locked = __atomic_exchange_n(lock, 1, __ATOMIC_RELAXED) == 0;
        if (locked) {
            old = *address;
            *address = apply_atomic(operation, old, operand, expected);
            gen_fence(CLK_LOCAL_MEM_FENCE);
            __atomic_exchange_n(lock, 0, __ATOMIC_RELAXED);
        }
    } while (!gen_opaque(locked));
    return old;
}
