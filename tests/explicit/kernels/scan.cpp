/* An inclusive prefix sum of 2048 numbers, in a group of 8 threads. */
#include "../genx.h"

/* The second half of each run of 2 * Half gains the last element of the first. */
template <int Half> INLINE void spread(vec<uint, 256> &v)
{
    constexpr int RUNS = 128 / Half;
    set_region<2 * Half, Half, 1>(v, Half,
                                  region<RUNS, 2 * Half, Half, 1>(v, Half) +
                                      region<RUNS, 2 * Half, Half, 0>(v, Half - 1));
    if constexpr (RUNS > 1)
        spread<2 * Half>(v);
}

kernel scan(buffer_t out, buffer_t in) SLM(32)
{
    auto v = load<uint, 256>(in, global_id() * 256);
    spread<1>(v);
    scatter(LOCAL_MEMORY, vec<uint, 1>(local_id()), slice<1>(v, 255));
    barrier();
    auto threads = ramp<uint, 8>();
    auto before = gather(LOCAL_MEMORY, threads, where(threads < local_id()), vec<uint, 8>(0));
    store(out, global_id() * 256, v + sum(before));
}
