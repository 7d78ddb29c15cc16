/* c = a b on the systolic array, for halves that are packed in its blocks: a in 8 rows by 16, and b
 * in 8 pairs of rows by 8. Each thread makes a tile of 16 by 32. */
#include "../genx.h"

PURE(dpas2);
IMPURE(lsc_load_stateless);
IMPURE(lsc_store_stateless);

enum Lsc : char {
    LOAD = 0,
    STORE = 4,
    CACHED = 2,
    DWORDS = 3,
    TRANSPOSED = 2,
    OF_32 = 7,
    OF_64 = 8
};

INLINE vec<uint, 64> load_block(svmptr_t memory, uint block)
{
    return genx_lsc_load_stateless<vec<uint, 64>>(mask<1>(1), LOAD, CACHED, CACHED, short(1), 0,
                                                  DWORDS, OF_64, TRANSPOSED, char(0),
                                                  vec<ulong, 1>(memory + block * 256), 0);
}

kernel dpas_gemm(svmptr_t c, svmptr_t a, svmptr_t b, uint width, uint steps)
{
    constexpr int HALF = 10;
    uint x = global_id(0) * 4, y = global_id(1) * 2;
    vec<float, 64> tiles[2][4] = {};
    ROLLED (uint step = 0; step < steps; step++) {
        vec<uint, 64> left[2];
        UNROLLED (int i = 0; i < 2; i++)
            left[i] = load_block(a, (y + i) * steps + step);
        UNROLLED (int j = 0; j < 4; j++) {
            auto right = load_block(b, (x + j) * steps + step);
            UNROLLED (int i = 0; i < 2; i++)
                tiles[i][j] =
                    genx_dpas2<vec<float, 64>>(tiles[i][j], right, left[i], HALF, HALF, 8, 8, 1, 1);
        }
    }
    UNROLLED (int row = 0; row < 16; row++) {
        vec<float, 32> line;
        UNROLLED (int j = 0; j < 4; j++)
            set_slice(line, j * 8, slice<8>(tiles[row / 8][j], row % 8 * 8));
        genx_lsc_store_stateless(mask<1>(1), STORE, char(0), char(0), short(1), 0, DWORDS, OF_32,
                                 TRANSPOSED, char(0),
                                 vec<ulong, 1>(c + ((y * 8 + row) * width + x * 8) * 4), line, 0);
    }
}
