/* The sum and the largest of many numbers, in groups of 8 threads. */
#include "../genx.h"

PURE(smax);
IMPURE(svm_atomic_add);
IMPURE(svm_atomic_imax);

template <int N> INLINE vec<int, 1> largest(vec<int, N> v)
{
    if constexpr (N == 1)
        return v;
    else
        return largest(genx_smax<vec<int, N / 2>>(slice<N / 2>(v, 0), slice<N / 2>(v, N / 2)));
}

kernel reduce(svmptr_t out, svmptr_t in, uint blocks) SLM(64)
{
    vec<int, 64> totals = 0, peaks = 1 << 31;
    ROLLED (uint block = 0; block < blocks; block++) {
        auto v = load<int, 64>(in, (global_id() * blocks + block) * 64);
        totals += v;
        peaks = genx_smax<vec<int, 64>>(peaks, v);
    }
    scatter(LOCAL_MEMORY, ramp<uint, 2>(local_id(), 8),
            vec<int, 2>{sum(totals), largest(peaks)[0]});
    barrier();
    if (local_id())
        return;
    auto parts = load<int, 16>(LOCAL_MEMORY, 0);
    using One = vec<int, 1>;
    genx_svm_atomic_add<One>(mask<1>(1), vec<ulong, 1>(out), One(sum(slice<8>(parts, 0))),
                             undefined<int, 1>());
    genx_svm_atomic_imax<One>(mask<1>(1), vec<ulong, 1>(out + 4), largest(slice<8>(parts, 8)),
                              undefined<int, 1>());
}
