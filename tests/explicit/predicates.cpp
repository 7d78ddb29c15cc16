/* Predicates, and scalar branches at which the two threads of a fused pair disagree. */
// answer: skl
#include "genx.h"

// define: THREADS global=4 local=4

template <int N> INLINE void test_logic(buffer_t out, vec<int, 128> v, uint slot)
{
    auto a = slice<N>(v, 0), b = slice<N>(v, 64);
    mask<N> p = where(a < b), q = where(convert<short>(a) > 0), r = where(convert<char>(b) < 9);
    vec<int, 64> result = 0;
    set_slice(result, 0, merge((p & q) | (~p & r), a, b) + convert<int>(p ^ r));
    result[63] += genx_any<bool>(p & q & r) + 2 * genx_all<bool>(p | q | r) +
                  4 * genx_all<bool>(where(a != 12345)) + 8 * genx_any<bool>(where(a == 12345));
    store(out, (global_id() * 7 + slot) * 64, result);
}

// launch: logic $THREADS int[1792] int[512]:random
kernel logic(buffer_t out, buffer_t in)
{
    auto v = load<int, 128>(in, global_id() * 128);
    test_logic<1>(out, v, 0);
    test_logic<3>(out, v, 1);
    test_logic<8>(out, v, 2);
    test_logic<20>(out, v, 3);
    test_logic<32>(out, v, 4);
    test_logic<45>(out, v, 5);
    test_logic<64>(out, v, 6);
}

/* More predicates are live across the loop than there are flags. */
// launch: many $THREADS short[128] short[128]:random int:5
kernel many(buffer_t out, buffer_t in, int count)
{
    auto v = load<short, 32>(in, global_id() * 32);
    mask<32> bits[7];
    UNROLLED (int i = 0; i < 7; i++)
        bits[i] = where((v & short(1 << i)) != 0);
    ROLLED (int step = 0; step < count; step++) {
        UNROLLED (int i = 0; i < 7; i++)
            v = merge(bits[i], v * 3 + short(i), v);
        bits[2] ^= where(v < 0);
    }
    store(out, global_id() * 32, v);
}

// launch: branches $THREADS int[512] int[256]:random(1,99)
kernel branches(buffer_t out, buffer_t in)
{
    uint id = global_id();
    auto v = load<int, 64>(in, id * 64), other = v;
    ROLLED (uint step = 0; step < id * 3 + 1; step++) {
        if (v[step] & 1) {
            set_slice<2>(v, 1, slice<32>(other, 8) + slice<32, 2>(v, 0));
            store(out, 256 + id * 64, v);
        } else if (genx_any<bool>(where(slice<4>(v, 8) > 150))) {
            break;
        } else {
            auto old = v;
            v = other + 1;
            other = old;
        }
    }
    if (id == 2)
        return;
    store(out, id * 64, v - other * 2);
}

/* The vectors do not fit in the registers. */
// launch: spills global=2 local=2 int[2560] int[2560]:random int:3
kernel spills(buffer_t out, buffer_t in, int count)
{
    vec<int, 256> parts[5];
    UNROLLED (int i = 0; i < 5; i++)
        parts[i] = load<int, 256>(in, (global_id() * 5 + i) * 256);
    ROLLED (int step = 0; step < count + (int)global_id(); step++)
        UNROLLED (int i = 0; i < 5; i++)
            set_slice<2>(parts[i], 1, slice<128>(parts[(i + 2) % 5], 64) + slice<128>(parts[i], 0));
    UNROLLED (int i = 0; i < 5; i++)
        store(out, (global_id() * 5 + i) * 256, parts[i]);
}
