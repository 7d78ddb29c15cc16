/* Each thread transposes a tile of 16 by 16 floats, in four perfect shuffles. */
#include "../genx.h"

kernel transpose(buffer_t out, buffer_t in, uint width, uint height)
{
    uint x = global_id(0) * 16, y = global_id(1) * 16;
    vec<float, 256> tile, next;
    UNROLLED (int row = 0; row < 16; row++)
        set_slice(tile, row * 16, load<float, 16>(in, (y + row) * width + x));
    UNROLLED (int pass = 0; pass < 4; pass++) {
        set_slice(next, 0, slice<128, 2>(tile, 0));
        set_slice(next, 128, slice<128, 2>(tile, 1));
        tile = next;
    }
    UNROLLED (int row = 0; row < 16; row++)
        store(out, (x + row) * height + y, slice<16>(tile, row * 16));
}
