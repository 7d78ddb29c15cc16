/* The systolic array, in each form and precision. */
// devices: dg2
// answer: dg2
#include "genx.h"

PURE(dpas);
PURE(dpas2);
PURE(dpas_nosrc0);

enum { U2 = 3, S2, U4, S4, U8, S8, BF16, HALF };

constexpr int shape(int of_b, int of_a, int rows)
{
    return of_b | of_a << 8 | 8 << 16 | rows << 24;
}

template <int N> INLINE vec<int, N> operand(buffer_t in, int which)
{
    return slice<N>(load<int, 64>(in, (global_id() * 2 + which) * 64), 0);
}

template <class T, int N> INLINE void show(buffer_t out, int slot, vec<T, N> v)
{
    vec<T, 64> whole = 0;
    set_slice(whole, 0, v);
    store(out, (global_id() * 8 + slot) * 64, whole);
}

/* Each sum feeds the next, or IGC would put unlike precisions in one macro. */
// launch: integers global=2 local=2 int[1024] int[256]:random
kernel integers(buffer_t out, buffer_t in)
{
    using V = vec<int, 64>;
    V b = operand<64>(in, 0), a = operand<64>(in, 1), sums = ramp<int, 64>();
    show(out, 0, sums = genx_dpas<V>(sums, b, a, shape(S8, U8, 8)));
    show(out, 1, sums = genx_dpas2<V>(sums, b, a, (int)U8, (int)S8, 8, 8, 1, 1));
    show(out, 2, genx_dpas_nosrc0<vec<int, 24>>(b, slice<24>(a, 8), shape(S8, S8, 3)));
    show(out, 3, genx_dpas<vec<int, 8>>(slice<8>(sums, 3), b, slice<8>(a, 1), shape(U8, U8, 1)));
    show(out, 4, sums = genx_dpas<V>(sums, b, a, shape(S4, U4, 8)));
    show(out, 5, sums = genx_dpas<V>(sums, slice<16>(b, 0), a, shape(S2, S8, 8)));
    show(out, 6, sums = genx_dpas<V>(sums, b, slice<32>(a, 0), shape(U8, S4, 8)));
    show(out, 7,
         genx_dpas_nosrc0<vec<int, 24>>(slice<32>(b, 0), slice<12>(sums, 32), shape(U2, S2, 3)));
}

// launch: reals global=2 local=2 float[1024] half[512]:random
kernel reals(buffer_t out, buffer_t in)
{
    using V = vec<float, 64>;
    auto b = operand<64>(in, 0), a = operand<64>(in, 1);
    V sums = genx_dpas_nosrc0<V>(b, a, shape(HALF, HALF, 8));
    show(out, 0, sums);
    show(out, 1, genx_dpas<V>(sums, a, b, shape(HALF, HALF, 8)));
    show(out, 2,
         genx_dpas2<vec<float, 32>>(slice<32>(sums, 16), b | 0x3c003c00,
                                    slice<32>(a, 0) | 0x3c003c00, (int)BF16, (int)BF16, 8, 4, 1,
                                    1));
}
