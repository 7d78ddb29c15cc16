/* A group of 8 threads counts bytes in local memory, then adds its counts to the result. */
#include "../genx.h"

IMPURE(dword_atomic_inc);
IMPURE(dword_atomic_add);

kernel histogram(buffer_t counts, buffer_t in, uint blocks) SLM(1024)
{
    using Lanes = vec<uint, 16>;
    uint own = local_id() * 32;
    store(LOCAL_MEMORY, own, vec<uint, 32>(0));
    barrier();
    ROLLED (uint block = 0; block < blocks; block++) {
        auto bytes = load<uchar, 128>(in, (global_id() * blocks + block) * 128);
        UNROLLED (int i = 0; i < 128; i += 16)
            genx_dword_atomic_inc<Lanes>(mask<16>(1), LOCAL_MEMORY,
                                         convert<uint>(slice<16>(bytes, i)) * 4,
                                         undefined<uint, 16>());
    }
    barrier();
    auto totals = load<uint, 32>(LOCAL_MEMORY, own);
    UNROLLED (int i = 0; i < 32; i += 16) {
        Lanes part = slice<16>(totals, i);
        genx_dword_atomic_add<Lanes>(where(part != 0), counts, ramp<uint, 16>(own + i) * 4, part,
                                     undefined<uint, 16>());
    }
}
