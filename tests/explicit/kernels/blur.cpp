/* A box filter of 3 by 3 on an image of RGBA bytes. Each thread makes 6 rows of 6 pixels. */
#include "../genx.h"

kernel blur(image2d_t out, image2d_t in)
{
    int x = global_id(0) * 24, y = global_id(1) * 6;
    auto block = genx_media_ld<vec<uchar, 8 * 32>>(0, in, 0, 32, x - 4, y - 1);
    vec<ushort, 6 * 24> total = 4;
    UNROLLED (int row = 0; row < 3; row++)
        UNROLLED (int column = 0; column < 3; column++)
            total += convert<ushort>(region<6, 32, 24, 1>(block, row * 32 + column * 4));
    vec<uchar, 6 * 32> result;
    set_region<32, 24, 1>(result, 0, convert<uchar>(convert<float>(total) * 0.11112f));
    genx_media_st(0, out, 0, 24, x, y, result);
}
