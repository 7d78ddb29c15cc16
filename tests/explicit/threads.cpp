/* Arguments, ids, barriers and fences, with stated results. */
#include "genx.h"

PURE(group_id_z);
PURE(group_count);
PURE(local_id16);
IMPURE(sbarrier);
IMPURE(slm_init);

// launch: arguments char:-3 long:0x500000004 \
//     int[32] ==6,4,5,5,0,1,2,3,1,2,3,4,5,6,7,8,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 \
//     short8:1,2,3,4,5,6,7,8 float:2.5 int[4]:ramp \
//     int16:1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 short:9
kernel arguments(char c, long l, buffer_t out, vec<short, 8> words, float f, svmptr_t in,
                 vec<int, 16> dwords, short s)
{
    store(out, 0, vec<int, 4>{c + s, (int)l, (int)(l >> 32), (int)(f * 2)});
    store(out, 4, load<int, 4>(in, 0));
    store(out, 8, convert<int>(words));
    store(out, 16, dwords);
}

/* Each thread finds its number from its ids, and writes it there. */
// launch: ids global=6,4,6 local=3,2,2 int[144] ==ramp int[8] ==3,2,2,2,2,3,0,0
// launch: ids global=8,2,1 local=8,2,1 int[16] ==ramp int[8] ==8,2,1,1,1,1,0,0
kernel ids(buffer_t out, buffer_t sizes)
{
    using Three = vec<uint, 3>;
    Three size = genx_local_size<Three>(), count = genx_group_count<Three>();
    Three group = {group_id(0), group_id(1), genx_group_id_z<uint>()};
    Three id = group * size + genx_local_id<Three>(), all = size * count;
    vec<uint, 1> number = (id.z * all.y + id.y) * all.x + id.x;
    scatter(out, number, number);
    store(sizes, 0, vec<uint, 8>{size.x, size.y, size.z, count.x, count.y, count.z});
}

// launch: short_ids global=3,2,2 local=3,2,2 int[12] ==ramp
kernel short_ids(buffer_t out)
{
    auto id = genx_local_id16<vec<ushort, 3>>();
    vec<uint, 1> number = (id.z * 2 + id.y) * 3 + id.x;
    scatter(out, number, number);
}

/* The threads add up their ids, a bit at a time. */
template <class Wait> INLINE void pass_round(buffer_t out, buffer_t shared, Wait wait)
{
    vec<uint, 4> v = local_id();
    ROLLED (uint step = 1; step < local_size(); step *= 2) {
        store(shared, local_id() * 4, v);
        wait();
        v += load<uint, 4>(shared, (local_id() ^ step) * 4);
        wait();
    }
    store(out, global_id() * 4, v);
}

// launch: barriers global=32 local=16 int[128] ==120
kernel barriers(buffer_t out) SLM(256)
{
    pass_round(out, LOCAL_MEMORY, barrier);
}

// launch: split_barriers global=16 local=8 int[64] ==28
kernel split_barriers(buffer_t out)
{
    genx_slm_init(128);
    pass_round(out, LOCAL_MEMORY, []() ALWAYS_INLINE {
        genx_fence(char(33));
        genx_sbarrier(char(1));
        genx_sbarrier(char(0));
    });
}

// launch: fences global=4 local=4 int[16] ==6 int[16]
kernel fences(buffer_t out, buffer_t shared)
{
    pass_round(out, shared, []() ALWAYS_INLINE {
        constexpr char COMMIT = 1, FLUSH_L1 = 64, SCHEDULING_ONLY = -128;
        genx_fence(char(0));
        genx_fence(SCHEDULING_ONLY);
        genx_fence(char(COMMIT | FLUSH_L1));
        genx_barrier();
    });
}
