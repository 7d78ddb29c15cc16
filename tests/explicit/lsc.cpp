/* The load/store cache's messages, which other devices do with their own. */
// answer: dg2
#include "genx.h"

#define DECLARE(name) \
    IMPURE(lsc_##name##_bti); IMPURE(lsc_##name##_slm); IMPURE(lsc_##name##_stateless)
DECLARE(load);
DECLARE(load_merge);
DECLARE(load_quad);
DECLARE(load_merge_quad);
DECLARE(store);
DECLARE(store_quad);
DECLARE(prefetch);
DECLARE(xatomic);
IMPURE(lsc_fence);

enum Operation : char { LOAD, LOAD_QUAD = 2, STORE = 4, STORE_QUAD = 6, FIRST_ATOMIC = 8 };
enum Size : char { DWORD = 3, QWORD, BYTE_IN_DWORD, WORD_IN_DWORD };
enum Count : char { OF_1 = 1, OF_2, OF_3, OF_4, OF_8, OF_16, OF_32, OF_64 };
enum Order : char { BY_LANE = 1, TRANSPOSED };
enum Space { SURFACE, LOCAL, FLAT };

/* The operands from the operation to the addresses. */
#define MESSAGE(operation, offset, size, count, order, channels, offsets)                          \
    operation, char(0), char(0), short(1), offset, size, count, order, char(channels),             \
        addresses<In>(memory, offsets)
#define SEND(name, R, ...)                                                                         \
    (In == SURFACE ? genx_lsc_##name##_bti<R>(__VA_ARGS__)                                         \
     : In == LOCAL ? genx_lsc_##name##_slm<R>(__VA_ARGS__)                                         \
                   : genx_lsc_##name##_stateless<R>(__VA_ARGS__))
#define INDEX (In == SURFACE ? (uint)memory : 0)

template <Space In, int N> INLINE auto addresses(ulong memory, vec<uint, N> offsets)
{
    if constexpr (In == FLAT)
        return convert<ulong>(offsets) + memory;
    else
        return offsets;
}

template <int N> INLINE mask<N> some()
{
    return where((ramp<uint, N>() + group_id()) % 3 != 1);
}

/* Each test reads from the first 1024 bytes, and writes at `to`. IGC gets the offset of a flat,
 * predicated store wrong. */

template <Space In, class T, int N, int Elements>
INLINE void test_lanes(ulong memory, uint to, Size size, Count count)
{
    using V = vec<T, N * Elements>;
    auto offsets = ramp<uint, N>() * 5 % N * uint(Elements * sizeof(T));
    V v = SEND(load, V, mask<N>(1), MESSAGE(LOAD, 16, size, count, BY_LANE, 0, offsets), INDEX);
    v = v * 3 + SEND(load_merge, V, some<N>(), MESSAGE(LOAD, 0, size, count, BY_LANE, 0, offsets),
                     INDEX, ~v);
    SEND(store, void, where(ramp<int, N>() != 2),
         MESSAGE(STORE, In == FLAT ? 0 : 8, size, count, BY_LANE, 0, offsets + to), v, INDEX);
}

template <Space In, class T, int N> INLINE void test_block(ulong memory, uint to, Count count)
{
    using V = vec<T, N>;
    Size size = sizeof(T) == 4 ? DWORD : QWORD;
    vec<uint, 1> from = 24;
    V v = SEND(load, V, mask<1>(1), MESSAGE(LOAD, 0, size, count, TRANSPOSED, 0, from), INDEX);
    SEND(store, void, mask<1>(1), MESSAGE(STORE, 0, size, count, TRANSPOSED, 0, from + to), v + 1,
         INDEX);
}

template <Space In> INLINE void test_transfers(ulong memory)
{
    test_lanes<In, uint, 16, 1>(memory, 1024, BYTE_IN_DWORD, OF_1);
    test_lanes<In, uint, 8, 1>(memory, 1152, WORD_IN_DWORD, OF_1);
    test_lanes<In, uint, 4, 1>(memory, 1280, DWORD, OF_1);
    test_lanes<In, uint, 16, 1>(memory, 1408, DWORD, OF_1);
    test_lanes<In, uint, 8, 3>(memory, 1536, DWORD, OF_3);
    test_lanes<In, uint, 16, 4>(memory, 1664, DWORD, OF_4);
    test_lanes<In, ulong, 16, 2>(memory, 2048, QWORD, OF_2);
    test_block<In, uint, 1>(memory, 2432, OF_1);
    test_block<In, uint, 3>(memory, 2448, OF_3);
    test_block<In, uint, 16>(memory, 2560, OF_16);
    test_block<In, uint, 64>(memory, 2688, OF_64);
    test_block<In, ulong, 8>(memory, 3072, OF_8);

    using V = vec<uint, 32>;
    auto offsets = ramp<uint, 16>(0, 16);
    if constexpr (In != LOCAL)
        SEND(prefetch, void, mask<16>(1), MESSAGE(LOAD, 0, DWORD, OF_1, BY_LANE, 0, offsets),
             INDEX);
    V v = SEND(load_quad, V, mask<16>(1), MESSAGE(LOAD_QUAD, 0, DWORD, OF_2, BY_LANE, 10, offsets),
               INDEX);
    v += SEND(load_merge_quad, V, some<16>(),
              MESSAGE(LOAD_QUAD, 0, DWORD, OF_2, BY_LANE, 5, offsets), INDEX, ~v);
    SEND(store_quad, void, some<16>(),
         MESSAGE(STORE_QUAD, 0, DWORD, OF_2, BY_LANE, 3, offsets + 3328), v, INDEX);
}

/* Operations 8 to 26, but for the sums of floats where the device lacks them. */
template <Space In> INLINE void test_atomics(ulong memory, buffer_t olds, buffer_t in)
{
    using V = vec<uint, 16>;
    V x = load<uint, 16>(in, 0), y = load<uint, 16>(in, 16), none = undefined<uint, 16>();
    UNROLLED (int i = 0; i < 19; i++) {
        if (In == LOCAL && (i == 11 || i == 12))
            continue;
        auto offsets = ramp<uint, 16>(i * 64, 4);
        V old = SEND(xatomic, V, some<16>(),
                     MESSAGE(char(FIRST_ATOMIC + i), 0, DWORD, OF_1, BY_LANE, 0, offsets),
                     i < 3 ? none : x, i == 10 || i == 15 ? y : none, INDEX, none);
        store(olds, i * 16, merge(some<16>(), old, V(0)));
    }
}

template <class Test> INLINE void in_local_memory(buffer_t memory, Test test)
{
    constexpr char SLM = 3, NO_FLUSH = 0, GROUP = 0;
    ROLLED (uint at = 0; at < 1024; at += 32)
        store(LOCAL_MEMORY, at, load<uint, 32>(memory, at));
    genx_lsc_fence(mask<1>(1), SLM, NO_FLUSH, GROUP);
    test();
    genx_lsc_fence(mask<1>(1), SLM, NO_FLUSH, GROUP);
    ROLLED (uint at = 0; at < 1024; at += 32)
        store(memory, at, load<uint, 32>(LOCAL_MEMORY, at));
}

// launch: surface uint[1024]:random
kernel surface(buffer_t memory)
{
    test_transfers<SURFACE>(memory);
}

// launch: flat uint[1024]:random
kernel flat(svmptr_t memory)
{
    constexpr char GLOBAL = 0, EVICT = 1, DEVICE = 3;
    test_transfers<FLAT>(memory);
    genx_lsc_fence(mask<16>(1), GLOBAL, EVICT, DEVICE);
}

// launch: local uint[1024]:random
kernel local(buffer_t memory) SLM(4096)
{
    in_local_memory(memory, []() ALWAYS_INLINE { test_transfers<LOCAL>(0); });
}

// define: ATOMICS float[1024]:1,-2,3 uint[304] float[32]:3,1,-2,0.5,1

// launch: surface_atomics $ATOMICS
kernel surface_atomics(buffer_t memory, buffer_t olds, buffer_t in)
{
    test_atomics<SURFACE>(memory, olds, in);
}

// launch: flat_atomics $ATOMICS
kernel flat_atomics(svmptr_t memory, buffer_t olds, buffer_t in)
{
    test_atomics<FLAT>(memory, olds, in);
}

// launch: local_atomics $ATOMICS
kernel local_atomics(buffer_t memory, buffer_t olds, buffer_t in) SLM(4096)
{
    in_local_memory(memory, [=]() ALWAYS_INLINE { test_atomics<LOCAL>(0, olds, in); });
}
