/* A histogram in registers: each thread counts its bytes through indirect regions. */
#include "../genx.h"

IMPURE(dword_atomic_add);

kernel tally(buffer_t counts, buffer_t in, uint blocks)
{
    vec<uint, 256> own = 0;
    ROLLED (uint block = 0; block < blocks; block++) {
        auto bytes = load<uchar, 32>(in, (global_id() * blocks + block) * 32);
        UNROLLED (int i = 0; i < 32; i++)
            set_slice(own, bytes[i], slice<1>(own, bytes[i]) + 1);
    }
    UNROLLED (int i = 0; i < 256; i += 16)
        genx_dword_atomic_add<vec<uint, 16>>(mask<16>(1), counts, ramp<uint, 16>(i) * 4,
                                             slice<16>(own, i), undefined<uint, 16>());
}
