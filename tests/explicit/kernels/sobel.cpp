/* Edges in a buffer of grey bytes. Each thread walks down a strip of 64 columns. */
#include "../genx.h"

PURE(absi);
PURE(ustrunc_sat);

struct Row {
    vec<short, 64> smooth, slope;
};

INLINE Row read_row(buffer_t in, uint at)
{
    vec<uchar, 80> bytes;
    set_slice(bytes, 0, load<uchar, 64>(in, at));
    set_slice(bytes, 64, load<uchar, 16>(in, at + 64));
    auto left = convert<short>(slice<64>(bytes, 0)), right = convert<short>(slice<64>(bytes, 2));
    return {left + right + convert<short>(slice<64>(bytes, 1)) * 2, right - left};
}

kernel sobel(buffer_t out, buffer_t in, uint pitch, uint rows)
{
    uint at = global_id(1) * rows * pitch + global_id(0) * 64;
    Row above = read_row(in, at), middle = read_row(in, at + pitch);
    ROLLED (uint row = 0; row < rows; row++, at += pitch) {
        Row below = read_row(in, at + 2 * pitch);
        auto across = genx_absi<vec<short, 64>>(above.slope + middle.slope * 2 + below.slope);
        auto down = genx_absi<vec<short, 64>>(below.smooth - above.smooth);
        store(out, at, genx_ustrunc_sat<vec<uchar, 64>>(across + down));
        above = middle;
        middle = below;
    }
}
