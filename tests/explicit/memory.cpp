/* The data port's blocks, gathers, scatters and atomics, on surfaces, SVM and local memory. */
// answer: skl
#include "genx.h"

IMPURE(gather_scaled2);
IMPURE(gather_masked_scaled2);
IMPURE(gather4_scaled);
IMPURE(gather4_scaled2);
IMPURE(gather4_masked_scaled2);
IMPURE(scatter4_scaled);
IMPURE(svm_gather4_scaled);
IMPURE(svm_scatter4_scaled);

// define: THREADS global=2 local=2
// define: DATA uint[2048] uint[1024]:random

enum Channels { RED = 1, RED_GREEN = 3, GREEN_ALPHA = 10, ALL = 15 };
constexpr short UNSCALED = 0;

template <int N> INLINE vec<uint, N> scrambled(uint scale)
{
    return ((ramp<uint, N>() * 5 + global_id()) % 32) * scale;
}

template <int N> INLINE mask<N> some()
{
    return where((ramp<uint, N>() + global_id()) % 3 != 0);
}

template <class Out, class In> INLINE void test_blocks(Out out, In in)
{
    uint own = global_id() * 256;
    store(out, own, load<uint, 4>(in, own + 12));
    store(out, own + 4, load<uint, 8>(in, own + 4));
    store(out, own + 12, load<uint, 16, false>(in, own + 3));
    store(out, own + 32, load<uint, 32, false>(in, own + 101));
    store(out, own + 64, load<uint, 64>(in, own + 64) + 1);
    store(out, own + 128, load<uint, 4, false>(in, own + 1));
    store(out, own * 2 + 400, slice<16, 2>(load<ushort, 32>(in, own), 1));
}

/* Each thread has its own part of local memory, which it fills from `in` and copies to `out`. */
template <class Test> INLINE void in_local_memory(buffer_t out, buffer_t in, Test test)
{
    ROLLED (uint at = local_id() * 1024; at < local_id() * 1024 + 1024; at += 32)
        store(LOCAL_MEMORY, at, load<uint, 32>(in, at % 1024));
    barrier();
    test();
    barrier();
    ROLLED (uint at = local_id() * 1024; at < local_id() * 1024 + 1024; at += 32)
        store(out, at, load<uint, 32>(LOCAL_MEMORY, at));
}

// launch: surface_blocks $THREADS $DATA
kernel surface_blocks(buffer_t out, buffer_t in)
{
    test_blocks(out, in);
}

// launch: svm_blocks $THREADS $DATA
kernel svm_blocks(svmptr_t out, svmptr_t in)
{
    test_blocks(out, in);
}

// launch: local_blocks $THREADS $DATA
kernel local_blocks(buffer_t out, buffer_t in) SLM(8192)
{
    in_local_memory(out, in, [=]() ALWAYS_INLINE { test_blocks(LOCAL_MEMORY, in); });
}

// launch: local_reads $THREADS $DATA
kernel local_reads(buffer_t out, buffer_t in) SLM(2048)
{
    store(LOCAL_MEMORY, local_id() * 256, load<uint, 256>(in, local_id() * 256));
    barrier();
    test_blocks(out, LOCAL_MEMORY);
}

/* Of bytes and words, only the low part of each dword is defined. */
template <int N, int LogBytes> INLINE void test_scaled(buffer_t out, buffer_t in, uint at)
{
    using V = vec<uint, N>;
    uint defined = ~0U >> (32 - (8 << LogBytes));
    V offsets = scrambled<N>(1 << LogBytes);
    V v = genx_gather_scaled<V>(some<N>(), LogBytes, UNSCALED, in, 12, offsets, V(7)) & defined;
    v += genx_gather_scaled2<V>(LogBytes, UNSCALED, in, global_id() * 4, offsets) & defined;
    V masked = genx_gather_masked_scaled2<V>(LogBytes, UNSCALED, in, 200, offsets, some<N>());
    genx_scatter_scaled(~some<N>() | where(v % 2 == 0), LogBytes, UNSCALED, out, at, offsets,
                        v + merge(some<N>(), masked & defined, V(0)));
}

template <int N, int Count> INLINE void test_channels(buffer_t out, buffer_t in, uint at, int read)
{
    using V = vec<uint, N * Count>;
    auto offsets = scrambled<N>(16);
    V v = genx_gather4_scaled<V>(some<N>(), read, UNSCALED, in, 8, offsets, V(7));
    v += genx_gather4_scaled2<V>(read, UNSCALED, in, 4, offsets);
    v += genx_gather4_masked_scaled2<V>(read, UNSCALED, in, 0, offsets, mask<N>(1));
    genx_scatter4_scaled(where(slice<N>(v, 0) % 4 != 0), (1 << Count) - 1, UNSCALED, out, at,
                         offsets, v);
}

INLINE void test_scatters(buffer_t out, buffer_t in)
{
    uint own = global_id() * 4096;
    test_scaled<1, 2>(out, in, own);
    test_scaled<2, 1>(out, in, own + 128);
    test_scaled<4, 0>(out, in, own + 256);
    test_scaled<8, 2>(out, in, own + 384);
    test_scaled<16, 0>(out, in, own + 512);
    test_scaled<16, 1>(out, in, own + 640);
    test_scaled<32, 2>(out, in, own + 768);
    test_channels<8, 1>(out, in, own + 1024, RED);
    test_channels<8, 4>(out, in, own + 1536, ALL);
    test_channels<16, 2>(out, in, own + 2048, GREEN_ALPHA);
    test_channels<32, 2>(out, in, own + 2560, RED_GREEN);
}

// launch: surface_scatters $THREADS $DATA
kernel surface_scatters(buffer_t out, buffer_t in)
{
    test_scatters(out, in);
}

// launch: local_scatters $THREADS $DATA
kernel local_scatters(buffer_t out, buffer_t in) SLM(8192)
{
    in_local_memory(out, in, [=]() ALWAYS_INLINE { test_scatters(LOCAL_MEMORY, in); });
}

// launch: local_gathers $THREADS $DATA
kernel local_gathers(buffer_t out, buffer_t in) SLM(2048)
{
    store(LOCAL_MEMORY, local_id() * 256, load<uint, 256>(in, local_id() * 256));
    barrier();
    test_scatters(out, LOCAL_MEMORY);
}

/* An address has 1, 2 or 4 elements. Bytes and words take a dword for each address. */
template <class T, int N, int LogCount> INLINE void test_svm(svmptr_t out, svmptr_t in)
{
    using V = vec<T, sizeof(T) < 4 ? 4 / sizeof(T) * N : N << LogCount>;
    auto offsets = convert<ulong>(scrambled<N>(sizeof(T) << LogCount));
    V v = genx_svm_gather<V>(some<N>(), LogCount, offsets + in, V(7));
    genx_svm_scatter(where(ramp<int, N>() != 5), LogCount, offsets + out, v + 1);
}

// launch: svm_scatters $THREADS $DATA
kernel svm_scatters(svmptr_t out, svmptr_t in)
{
    out += global_id() * 4096;
    test_svm<uchar, 16, 0>(out, in + 1);
    test_svm<uchar, 8, 1>(out + 64, in);
    test_svm<uchar, 8, 2>(out + 128, in);
    test_svm<ushort, 16, 0>(out + 1792, in + 2);
    test_svm<uint, 1, 0>(out + 256, in);
    test_svm<uint, 32, 0>(out + 384, in);
    test_svm<uint, 8, 2>(out + 512, in);
    test_svm<uint, 16, 1>(out + 1024, in);
    test_svm<ulong, 16, 0>(out + 1280, in);
    test_svm<ulong, 8, 1>(out + 1536, in);
    using V = vec<uint, 32>;
    auto offsets = convert<ulong>(scrambled<16>(16));
    V v = genx_svm_gather4_scaled<V>(some<16>(), (int)GREEN_ALPHA, UNSCALED, in, offsets, V(7));
    genx_svm_scatter4_scaled(mask<16>(1), (int)RED_GREEN, UNSCALED, out + 2048, offsets, v);
}

// launch: pointers $THREADS $DATA
kernel pointers(svmptr_t out, svmptr_t in)
{
    using Global = __attribute__((address_space(1))) uint;
    typedef vec<uint, 16> Unaligned __attribute__((aligned(4)));
    using Wide = __attribute__((address_space(1))) Unaligned;
    uint table[40], id = global_id();
    ROLLED (uint i = 0; i < 40; i++)
        table[i] = ((Global *)in)[i * 3 + id];
    vec<uint, 16> v = *(Wide *)(in + 4 + id * 12);
    *(Wide *)(out + 20 + id * 128) = v + table[v[3] % 40];
    ((Global *)out)[id] = table[id + 7];
}
