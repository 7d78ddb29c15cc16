/* The pull of all bodies on each. A body is x, y, z and a mass; each thread takes 32. */
#include "../genx.h"

PURE(rsqrt);

kernel nbody(buffer_t pulls, buffer_t bodies, uint count, float softening)
{
    using Lanes = vec<float, 32>;
    auto own = load<float, 128>(bodies, global_id() * 128);
    Lanes x = slice<32, 4>(own, 0), y = slice<32, 4>(own, 1), z = slice<32, 4>(own, 2);
    Lanes pull_x = 0, pull_y = 0, pull_z = 0;
    ROLLED (uint first = 0; first < count; first += 8) {
        auto others = load<float, 32>(bodies, first * 4);
        UNROLLED (int i = 0; i < 32; i += 4) {
            Lanes dx = others[i] - x, dy = others[i + 1] - y, dz = others[i + 2] - z;
            auto inverse = genx_rsqrt<Lanes>(softening + dx * dx + dy * dy + dz * dz);
            Lanes strength = others[i + 3] * inverse * inverse * inverse;
            pull_x += dx * strength;
            pull_y += dy * strength;
            pull_z += dz * strength;
        }
    }
    vec<float, 128> result = 0;
    set_slice<4>(result, 0, pull_x);
    set_slice<4>(result, 1, pull_y);
    set_slice<4>(result, 2, pull_z);
    store(pulls, global_id() * 128, result);
}
