/* Each thread sorts 256 keys in its registers. */
#include "../genx.h"

PURE(umin);
PURE(umax);

/* Orders keys that are Gap apart; every other run of Run keys descends. */
template <int Run, int Gap> INLINE void exchange(vec<uint, 256> &keys)
{
    constexpr int WIDTH = Gap < 32 ? Gap : 32;
    UNROLLED (int pair = 0; pair < 128; pair += 32) {
        int at = pair / Gap * 2 * Gap + pair % Gap;
        auto a = region<32 / WIDTH, 2 * Gap, WIDTH, 1>(keys, at);
        auto b = region<32 / WIDTH, 2 * Gap, WIDTH, 1>(keys, at + Gap);
        auto low = genx_umin<vec<uint, 32>>(a, b), high = genx_umax<vec<uint, 32>>(a, b);
        auto ascends = where((ramp<int, 32>(pair) & Run / 2) == 0);
        set_region<2 * Gap, WIDTH, 1>(keys, at, merge(ascends, low, high));
        set_region<2 * Gap, WIDTH, 1>(keys, at + Gap, merge(ascends, high, low));
    }
    if constexpr (Gap > 1)
        exchange<Run, Gap / 2>(keys);
    else if constexpr (Run < 256)
        exchange<2 * Run, Run>(keys);
}

kernel bitonic(buffer_t data)
{
    auto keys = load<uint, 256>(data, global_id() * 256);
    exchange<2, 1>(keys);
    store(data, global_id() * 256, keys);
}
