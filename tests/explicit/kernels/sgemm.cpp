/* c = alpha a b + beta c. Each thread keeps a tile of 16 by 16 in its registers. */
#include "../genx.h"

kernel sgemm(buffer_t c, buffer_t a, buffer_t b, uint width, uint depth, float alpha, float beta)
{
    uint x = global_id(0) * 16, y = global_id(1) * 16;
    vec<float, 256> tile = 0;
    ROLLED (uint step = 0; step < depth; step += 8) {
        vec<float, 16 * 8> left;
        UNROLLED (int row = 0; row < 16; row++)
            set_slice(left, row * 8, load<float, 8>(a, (y + row) * depth + step));
        UNROLLED (int k = 0; k < 8; k++) {
            auto right = load<float, 16>(b, (step + k) * width + x);
            UNROLLED (int row = 0; row < 16; row++)
                set_slice(tile, row * 16,
                          slice<16>(tile, row * 16) + right * slice<16, 0>(left, row * 8 + k));
        }
    }
    UNROLLED (int row = 0; row < 16; row++) {
        uint at = (y + row) * width + x;
        store(c, at, slice<16>(tile, row * 16) * alpha + load<float, 16>(c, at) * beta);
    }
}
