/* What every generated program starts with. */
#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

typedef struct {
    short2 pair;
    ulong wide;
} Given;

/* `memory` and `alias` are one buffer, in which `first` and `second` may overlap. */
#define PARAMETERS                                                                                 \
    global uchar *memory, global uchar *alias, global uchar *restrict out,                         \
        global const uchar *restrict in, constant uchar *table, local uchar *shared, uint first,   \
        uint second, uint u0, char u1, Given u2, uint which
#define HELPER_PARAMETERS uint gid, uint u0, global const uchar *in, global uchar *g0, global uchar *g1, private uchar *p0

#define OWN_IDS                                                                                    \
    (uint4)(get_global_id(1) * get_global_size(0) + get_global_id(0),                              \
            get_local_id(1) * get_local_size(0) + get_local_id(0), get_group_id(1),                \
            get_local_size(0) * get_local_size(1))
#define KERNEL(n) kernel void case##n(PARAMETERS)
#define NOINLINE __attribute__((noinline))
#define SUB_GROUPS_OF(lanes) __attribute__((intel_reqd_sub_group_size(lanes)))

/* PoCL runs a linker for each kernel, so it gets the cases without barriers as functions of one. */
#ifdef ONE_KERNEL
#define CASE(n) static NOINLINE void case##n(PARAMETERS, uint4 ids)
#define CALL(n) if (which == n) case##n(memory, alias, out, in, table, shared, first, second, u0, u1, u2, which, ids)
#define GIVEN_IDS ids
#define GROUPS_OF(width, height)
#else
#define CASE KERNEL
#define GIVEN_IDS OWN_IDS
#define GROUPS_OF(width, height) __attribute__((reqd_work_group_size(width, height, 1)))
#endif
#define IDS(from) uint4 four = from; uint gid = four.x, lid = four.y, group = four.z, size = four.w

#define PUNNED(T)                                                                                  \
    typedef T __attribute__((may_alias)) aligned_##T;                                              \
    typedef T __attribute__((may_alias, aligned(1))) loose_##T;
#define ALL_PUNNED(T) PUNNED(T) PUNNED(T##2) PUNNED(T##4) PUNNED(T##8) PUNNED(T##16)
// clang-format off
ALL_PUNNED(char) ALL_PUNNED(short) ALL_PUNNED(int) ALL_PUNNED(long) ALL_PUNNED(float)
ALL_PUNNED(uchar) ALL_PUNNED(ushort) ALL_PUNNED(uint) ALL_PUNNED(ulong)
#ifdef cl_khr_fp64
ALL_PUNNED(double)
#endif
typedef global int global_int;
// clang-format on
typedef global ulong global_ulong;

#define AT(space, T, base, offset) (*(space aligned_##T *)(base + (offset)))
#define NEAR(space, T, base, offset) (*(space loose_##T *)(base + (offset)))
#define SHOW(T, offset) AT(global, T, out + first + 128 * gid, offset)
#define STUB(n) (AT(global const, uint, in, 4 * (gid + n % 128)))
#define WITHOUT_NAN(x) ({ __auto_type once = (x); once == once ? once : (__typeof__(once))7; })
#define QUIET(x) ({ __auto_type once = (x); once == once ? once : (__typeof__(once))NAN; })

#define GLOBAL_MEMORY                                                                              \
    global uchar *g0 = memory + first + 128 * gid, *g1 = alias + second + 128 * gid, *gp = g0;     \
    global uint *totals = (global uint *)(memory + first - 128)
#define PRIVATE_MEMORY(rows)                                                                       \
    uint8 one = AT(global const, uint8, in, 32 * (gid & 15)), many[rows];                          \
    many[u0 % rows] = AT(global const, uint8, in, 512);                                            \
    private uchar *p0 = (private uchar *)&one, *p1 = (private uchar *)&many[u0 % rows], *pp = p0
#define LOCAL_MEMORY                                                                               \
    local uchar *l0 = shared + 32 * lid;                                                           \
    AT(local, uint8, l0, 0) = AT(global const, uint8, in, 32 * (gid & 31))
#define STRUCTS(S) S r = ((global const S *)in)[gid & 7], s[2] = {((global const S *)in)[8]}, *sp = s

constant uchar digits[64] __attribute__((aligned(32))) =
    "3.14159265358979323846\xff\x80\x00\x7f 2.71828182845904523536\xfe\xc0 1.4142135623";

static uint folded(ulong x)
{
    return x ^ x >> 32;
}

static float through_half(float x)
{
    ushort bits;
    vstore_half_rte(x, 0, (private half *)&bits);
    return vload_half(0, (private half *)&bits);
}

/* On small numbers this is exact, whether it is contracted or not. */
static float contracted(float a, float b, float c)
{
#pragma clang fp contract(fast)
    return c - a * b;
}
