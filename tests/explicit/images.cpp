/* Messages for images. The image `in` is 4 by 3 texels of 4 bytes. */
#include "genx.h"

IMPURE(gather4_typed);
IMPURE(scatter4_typed);
IMPURE(typed_atomic_add);
IMPURE(typed_atomic_inc);
IMPURE(typed_atomic_cmpxchg);

using Lanes = vec<int, 8>;

// launch: media_read image2d(R,UNSIGNED_INT32,4,3):ramp int:-4 int:-1 \
//     int[16] ==0,0,1,0,0,0,1,0,4,4,5,0,8,8,9,0
// launch: media_read image2d(R,UNSIGNED_INT32,4,3):ramp int:8 int:1 \
//     int[16] ==6,7,7,0,10,11,11,0,10,11,11,0,10,11,11,0
// launch: media_read image2d(R,UNSIGNED_INT8,16,1):ramp int:7 int:0 \
//     int[16] ==0x0a090807,0x0e0d0c0b,0x0f0f0f0f,0
kernel media_read(image2d_t in, int x, int y, buffer_t out)
{
    auto block = genx_media_ld<vec<int, 16>>(0, in, 0, 12, x, y);
    set_slice<4>(block, 3, vec<int, 4>(0));
    store(out, 0, block);
}

// launch: media_write image2d(R,UNSIGNED_INT32,4,3) ==0,0,0,0,0,0,1,2,0,0,5,6 int:8 int:1
// launch: media_write image2d(R,UNSIGNED_INT32,4,3) ==6,7,0,0,10,11,0,0,14,15,0,0 int:-4 int:-1
kernel media_write(image2d_t out, int x, int y)
{
    genx_media_st(0, out, 0, 12, x, y, ramp<int, 16>(1));
}

// launch: typed_read image2d(RGBA,UNSIGNED_INT8,4,3):ramp \
//     int[16] ==17,21,25,29,33,-1,41,45,19,23,27,31,35,-1,43,47
kernel typed_read(image2d_t in, buffer_t out)
{
    constexpr int GREEN_AND_ALPHA = 10;
    Lanes lane = ramp<int, 8>();
    store(out, 0,
          genx_gather4_typed<vec<int, 16>>(GREEN_AND_ALPHA, where(lane != 5), in, lane % 4,
                                           lane / 4 + 1, Lanes(0), vec<int, 16>(-1)));
}

// launch: typed_write image2d(R,SIGNED_INT32,4,3):9 ==0,-1,9,-3,-4,-5,-6,-7,9,9,9,9
kernel typed_write(image2d_t out)
{
    Lanes lane = ramp<int, 8>();
    genx_scatter4_typed(1, where(lane != 2), out, lane % 4, lane / 4, Lanes(0), -lane);
}

// launch: typed_atomics image2d(R,SIGNED_INT32,4,3):ramp ==2,4,6,8,8,10,12,14,8,-1,10,11 \
//     int[16] ==0,1,2,3,4,5,6,7,8,9,10,11,0,0,0,0
kernel typed_atomics(image2d_t image, buffer_t out)
{
    Lanes lane = ramp<int, 8>(), u = lane % 4, none = 0;
    store(out, 0, genx_typed_atomic_add<Lanes>(mask<8>(1), image, lane, u, lane / 4, none, none));
    UNROLLED (int i = 0; i < 2; i++)
        genx_typed_atomic_inc<Lanes>(where(lane < 4), image, u, none, none, none);
    store(out, 8,
          genx_typed_atomic_cmpxchg<Lanes>(mask<8>(1), image, Lanes(-1), Lanes(9), lane, Lanes(2),
                                           none, none));
}
