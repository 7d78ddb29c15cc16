/* A step of k-means for pixels: each takes the nearest of up to 64 colours, kept in registers. */
#include "../genx.h"

kernel kmeans(buffer_t out, buffer_t pixels, buffer_t centres, uint count, uint blocks)
{
    auto colours = load<uchar, 256>(centres, 0);
    ROLLED (uint block = 0; block < blocks; block++) {
        uint first = (global_id() * blocks + block) * 32;
        auto bytes = load<uchar, 128>(pixels, first * 4);
        vec<int, 32> least = 1 << 30;
        vec<ushort, 32> nearest = 0;
        ROLLED (uint k = 0; k < count; k++) {
            auto colour = convert<short>(slice<4>(colours, k * 4));
            vec<int, 32> distance = 0;
            UNROLLED (int channel = 0; channel < 3; channel++) {
                auto own = convert<short>(slice<32, 4>(bytes, channel));
                auto gap = convert<int>(own - colour[channel]);
                distance += gap * gap;
            }
            auto is_nearer = where(distance < least);
            least = merge(is_nearer, distance, least);
            nearest = merge(is_nearer, vec<ushort, 32>(k), nearest);
        }
        store(out, first, region<32, 0, 1, 0>(view<uint>(colours), nearest));
    }
}
