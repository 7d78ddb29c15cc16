/* Explicit SIMD in C++, in the manner of CM and ESIMD. module.awk turns each call of genx_a_b into
 * one of llvm.genx.a.b. */
#pragma once

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;
using half = _Float16;
using buffer_t = uint;
using image2d_t = uint;
using svmptr_t = ulong;

template <class T, int N> using vec = T __attribute__((ext_vector_type(N)));
template <int N> using mask = vec<unsigned _BitInt(1), N>;

constexpr buffer_t LOCAL_MEMORY = 254;

#define kernel extern "C" void
#define SLM(bytes)
#define ALWAYS_INLINE __attribute__((always_inline))
#define INLINE static inline ALWAYS_INLINE
#define UNROLLED _Pragma("unroll") for
#define ROLLED _Pragma("nounroll") for
#define PURE(name) \
    template <class R, class... A> __attribute__((const)) R genx_##name(A...) noexcept
#define IMPURE(name) template <class R = void, class... A> R genx_##name(A...) noexcept

PURE(rdregioni);
PURE(rdregionf);
PURE(wrregioni);
PURE(wrregionf);
PURE(any);
PURE(all);
PURE(group_id_x);
PURE(group_id_y);
PURE(local_id);
PURE(local_size);
IMPURE(oword_ld);
IMPURE(oword_ld_unaligned);
IMPURE(oword_st);
IMPURE(svm_block_ld);
IMPURE(svm_block_ld_unaligned);
IMPURE(svm_block_st);
IMPURE(media_ld);
IMPURE(media_st);
IMPURE(gather_scaled);
IMPURE(scatter_scaled);
IMPURE(svm_gather);
IMPURE(svm_scatter);
IMPURE(fence);
IMPURE(barrier);

/* Values */

template <class T> constexpr bool is_real = T(0.5) != 0;

template <class To, class T, int N> INLINE vec<To, N> convert(vec<T, N> v)
{
    return __builtin_convertvector(v, vec<To, N>);
}

template <class To, class T, int N> INLINE auto view(vec<T, N> v)
{
    return __builtin_bit_cast(vec<To, N * sizeof(T) / sizeof(To)>, v);
}

template <class T, int N> INLINE vec<T, N> ramp(T start = 0, T step = 1)
{
    vec<T, N> v;
    UNROLLED (int i = 0; i < N; i++)
        v[i] = i * step;
    return v + start;
}

template <class T, int N> INLINE vec<T, N> undefined()
{
    vec<T, N> v;
    return v;
}

template <class T, int N> INLINE mask<N> where(vec<T, N> comparison)
{
    return __builtin_convertvector(comparison, mask<N>);
}

template <class T, int N> INLINE vec<T, N> merge(mask<N> m, vec<T, N> yes, vec<T, N> no)
{
    return __builtin_convertvector(m, decltype(yes == no)) != 0 ? yes : no;
}

/* Regions. An index counts elements; a vector of indices has one for each row. */

template <class T> INLINE ushort offset_of(int index)
{
    return index * sizeof(T);
}

template <class T, int N> INLINE vec<ushort, N> offset_of(vec<ushort, N> index)
{
    return index * (ushort)sizeof(T);
}

template <int Rows, int Pitch, int Width, int Stride, class T, int N, class Index>
INLINE vec<T, Rows * Width> region(vec<T, N> v, Index at)
{
    if constexpr (is_real<T>)
        return genx_rdregionf<vec<T, Rows * Width>>(v, Pitch, Width, Stride, offset_of<T>(at), 0);
    else
        return genx_rdregioni<vec<T, Rows * Width>>(v, Pitch, Width, Stride, offset_of<T>(at), 0);
}

template <int Pitch, int Width, int Stride, class T, int N, int M, class Index, class Mask = bool>
INLINE void set_region(vec<T, N> &v, Index at, vec<T, M> part, Mask m = true)
{
    if constexpr (is_real<T>)
        v = genx_wrregionf<vec<T, N>>(v, part, Pitch, Width, Stride, offset_of<T>(at), 0, m);
    else
        v = genx_wrregioni<vec<T, N>>(v, part, Pitch, Width, Stride, offset_of<T>(at), 0, m);
}

template <int Count, int Stride = 1, class T, int N> INLINE vec<T, Count> slice(vec<T, N> v, int at)
{
    return region<1, 0, Count, Stride>(v, at);
}

template <int Stride = 1, class T, int N, int M, class Mask = bool>
INLINE void set_slice(vec<T, N> &v, int at, vec<T, M> part, Mask m = true)
{
    set_region<0, M, Stride>(v, at, part, m);
}

template <class T, int N> INLINE T sum(vec<T, N> v)
{
    if constexpr (N == 1)
        return v[0];
    else
        return sum(slice<N / 2>(v, 0) + slice<N / 2>(v, N / 2));
}

/* Threads */

INLINE uint group_id(int axis = 0)
{
    return axis ? genx_group_id_y<uint>() : genx_group_id_x<uint>();
}

INLINE uint local_id(int axis = 0)
{
    return genx_local_id<vec<uint, 3>>()[axis];
}

INLINE uint local_size(int axis = 0)
{
    return genx_local_size<vec<uint, 3>>()[axis];
}

INLINE uint global_id(int axis = 0)
{
    return group_id(axis) * local_size(axis) + local_id(axis);
}

INLINE void barrier()
{
    constexpr char COMMIT = 1, LOCAL = 32;
    genx_fence(char(COMMIT | LOCAL));
    genx_barrier();
}

/* Memory. An index counts elements, and a block longer than a message takes several. */

template <class T, int N, bool IsAligned = true, class Memory>
INLINE vec<T, N> load(Memory memory, uint index)
{
    constexpr int MOST = 128 / sizeof(T);
    uint offset = index * sizeof(T);
    if constexpr (N > MOST) {
        vec<T, N> v;
        UNROLLED (int i = 0; i < N; i += MOST)
            set_slice(v, i, load<T, MOST, IsAligned>(memory, index + i));
        return v;
    } else if constexpr (__is_same(Memory, svmptr_t)) {
        return IsAligned ? genx_svm_block_ld<vec<T, N>>(memory + offset)
                         : genx_svm_block_ld_unaligned<vec<T, N>>(memory + offset);
    } else {
        return IsAligned ? genx_oword_ld<vec<T, N>>(0, memory, offset / 16)
                         : genx_oword_ld_unaligned<vec<T, N>>(0, memory, offset);
    }
}

template <class T, int N, class Memory> INLINE void store(Memory memory, uint index, vec<T, N> v)
{
    constexpr int MOST = 128 / sizeof(T);
    uint offset = index * sizeof(T);
    if constexpr (N > MOST)
        UNROLLED (int i = 0; i < N; i += MOST)
            store(memory, index + i, slice<MOST>(v, i));
    else if constexpr (__is_same(Memory, svmptr_t))
        genx_svm_block_st(memory + offset, v);
    else
        genx_oword_st(memory, offset / 16, v);
}

/* Of dwords. */
template <class T, int N, class Memory>
INLINE vec<T, N> gather(Memory memory, vec<uint, N> index, mask<N> m = 1,
                        vec<T, N> old = undefined<T, N>())
{
    if constexpr (__is_same(Memory, svmptr_t))
        return genx_svm_gather<vec<T, N>>(m, 0, convert<ulong>(index * 4) + memory, old);
    else
        return genx_gather_scaled<vec<T, N>>(m, 2, short(0), memory, 0, index * 4, old);
}

template <class T, int N, class Memory>
INLINE void scatter(Memory memory, vec<uint, N> index, vec<T, N> v, mask<N> m = 1)
{
    if constexpr (__is_same(Memory, svmptr_t))
        genx_svm_scatter(m, 0, convert<ulong>(index * 4) + memory, v);
    else
        genx_scatter_scaled(m, 2, short(0), memory, 0, index * 4, v);
}
