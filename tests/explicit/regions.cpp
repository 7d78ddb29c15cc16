/* Regions, and shuffles and elements, for each size of element. A thread's results follow one
 * another in `out`. */
// answer: skl
#include "genx.h"

template <class T> struct Test {
    buffer_t out;
    vec<T, 128> v;
    uint next = global_id() * 2048;

    template <int N> ALWAYS_INLINE void show(vec<T, N> result)
    {
        vec<T, 128> whole = 0;
        set_slice(whole, 0, result);
        store(out, next, whole);
        next += 128;
    }

    template <int Pitch, int Width, int Stride, int N, class Index, class Mask = bool>
    ALWAYS_INLINE void show_write(Index at, vec<T, N> part, Mask m = true)
    {
        auto changed = v;
        set_region<Pitch, Width, Stride>(changed, at, part, m);
        show(changed);
    }

    ALWAYS_INLINE void direct()
    {
        show(slice<100>(v, 27));
        show(slice<21, 3>(v, 5));
        show(region<5, 20, 7, 2>(v, 3));
        show(region<12, 1, 4, 0>(v, 30));
        show(region<6, 0, 8, 4>(v, 1));
        show(region<8, 1, 8, 16>(v, 2));
        show(slice<9, 2>(region<4, 32, 5, 3>(v, 7), 1) + slice<9, 8>(v, 31));
        show<11>(__builtin_shufflevector(v, v + 1, 127, 128, 3, 3, 255, 64, 63, 62, 61, 200, 9));
        show_write<0, 37, 1>(13, slice<37>(v, 90) + slice<37, 2>(v, 1));
        show_write<0, 19, 5>(2, slice<19>(v, 3));
        show_write<24, 6, 2>(7, slice<30>(v, 60));
        show_write<1, 4, 16>(3, slice<32>(v, 0));
        show_write<0, 127, 1>(1, slice<127>(v, 0));
        show_write<0, 127, 1>(0, slice<127>(v, 1));
        show_write<16, 5, 3>(1, slice<35>(v, 2), where(slice<35>(v, 70) < slice<35>(v, 9)));
        show_write<0, 64, 2>(1, vec<T, 64>(7), where(ramp<int, 64>() % 3 == 0));
    }

    ALWAYS_INLINE void indirect(int at, vec<ushort, 32> places)
    {
        show(slice<1>(v, at));
        show(slice<40>(v, at));
        show(slice<13, 4>(v, at + 3) + slice<13>(v, at - 1));
        show(region<4, 12, 6, 2>(v, at));
        show(region<32, 0, 1, 0>(v, places));
        show(region<5, 0, 4, 2>(v, slice<5>(places, 3)));
        show(vec<T, 3>(v[at * 2]));
        show_write<0, 1, 1>(at, vec<T, 1>(5));
        show_write<0, 50, 1>(at, slice<50>(v, 30));
        show_write<16, 3, 4>(at + 1, slice<12>(v, at));
        show_write<0, 16, 2>(at, slice<16>(v, 99), where(slice<16>(v, 0) < slice<16>(v, 16)));
        auto distinct = slice<16>(places, 0) % 4 + ramp<ushort, 16>(0, 7);
        show_write<0, 1, 0>(distinct, slice<16>(v, 100));
        show_write<0, 3, 1>(slice<4, 4>(distinct, 0), slice<12>(v, 100));
        auto changed = v;
        ROLLED (int i = 0; i < at; i++)
            changed[i * 3] = changed[i * 2 + 1] + T(i);
        show(changed);
        show(v);
    }
};

template <class T> INLINE Test<T> test_of(buffer_t out, buffer_t in)
{
    return {out, load<T, 128>(in, global_id() * 128)};
}

template <class T> INLINE void test_indirect(buffer_t out, buffer_t in, buffer_t places)
{
    test_of<T>(out, in).indirect(global_id() * 9 + 3, load<ushort, 32>(places, global_id() * 32));
}

// define: THREADS global=4 local=2
// define: PLACES ushort[128]:random(0,120)

// launch: direct_bytes $THREADS char[8192] char[512]:random
kernel direct_bytes(buffer_t out, buffer_t in)
{
    test_of<char>(out, in).direct();
}

// launch: direct_words $THREADS short[8192] short[512]:random
kernel direct_words(buffer_t out, buffer_t in)
{
    test_of<short>(out, in).direct();
}

// launch: direct_dwords $THREADS int[8192] int[512]:random
kernel direct_dwords(buffer_t out, buffer_t in)
{
    test_of<int>(out, in).direct();
}

// launch: direct_qwords $THREADS long[8192] long[512]:random
kernel direct_qwords(buffer_t out, buffer_t in)
{
    test_of<long>(out, in).direct();
}

// launch: direct_halves $THREADS half[8192] half[512]:random
kernel direct_halves(buffer_t out, buffer_t in)
{
    test_of<half>(out, in).direct();
}

// launch: direct_floats $THREADS float[8192] float[512]:random
kernel direct_floats(buffer_t out, buffer_t in)
{
    test_of<float>(out, in).direct();
}

// launch: indirect_bytes $THREADS char[8192] char[512]:random $PLACES
kernel indirect_bytes(buffer_t out, buffer_t in, buffer_t places)
{
    test_indirect<char>(out, in, places);
}

// launch: indirect_words $THREADS short[8192] short[512]:random $PLACES
kernel indirect_words(buffer_t out, buffer_t in, buffer_t places)
{
    test_indirect<short>(out, in, places);
}

// launch: indirect_dwords $THREADS int[8192] int[512]:random $PLACES
kernel indirect_dwords(buffer_t out, buffer_t in, buffer_t places)
{
    test_indirect<int>(out, in, places);
}

// launch: indirect_qwords $THREADS long[8192] long[512]:random $PLACES
kernel indirect_qwords(buffer_t out, buffer_t in, buffer_t places)
{
    test_indirect<long>(out, in, places);
}

// launch: indirect_floats $THREADS float[8192] float[512]:random $PLACES
kernel indirect_floats(buffer_t out, buffer_t in, buffer_t places)
{
    test_indirect<float>(out, in, places);
}
