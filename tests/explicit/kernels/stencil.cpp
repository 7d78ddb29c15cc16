/* A step of the wave equation, of fourth order in space. Each thread walks down 32 columns. */
#include "../genx.h"

kernel stencil(svmptr_t next, svmptr_t now, uint pitch, uint rows, float speed)
{
    uint at = (global_id(1) * rows + 2) * pitch + global_id(0) * 32 + 4;
    vec<float, 5 * 32> column;
    UNROLLED (int row = 0; row < 4; row++)
        set_slice(column, row * 32, load<float, 32>(now, at + (row - 2) * pitch));
    ROLLED (uint row = 0; row < rows; row++, at += pitch) {
        set_slice(column, 128, load<float, 32>(now, at + 2 * pitch));
        auto centre = slice<32>(column, 64);
        vec<float, 40> line;
        set_slice(line, 0, load<float, 4>(now, at - 4));
        set_slice(line, 4, centre);
        set_slice(line, 36, load<float, 4>(now, at + 32));
        auto near =
            slice<32>(line, 3) + slice<32>(line, 5) + slice<32>(column, 32) + slice<32>(column, 96);
        auto far =
            slice<32>(line, 2) + slice<32>(line, 6) + slice<32>(column, 0) + slice<32>(column, 128);
        auto curve = near * (4.0f / 3) - far * (1.0f / 12) - centre * 5.0f;
        store(next, at, centre * 2.0f - load<float, 32>(next, at) + curve * speed);
        set_slice(column, 0, slice<128>(column, 32));
    }
}
