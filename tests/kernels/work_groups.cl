// Work-group functions, against loops over the same values. `wrong` gets a bit for each function
// that differs in any work-item, and one to show that the kernel ran. T is the type under test.
// options: -cl-std=CL3.0
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

// Sums of these are exact in every type, and the wide integers need both their words.
T value(global int *seeds, uint i)
{
    T small = seeds[(i + 7 * get_group_id(0)) % 1024];
    return sizeof(T) == 8 ? small * 0x1234567891 : small;
}

#define SUM(a, b) (a + b)
#define CHECK(holds) failures |= !(holds) << bit++
#define OPERATION(name, combine, neutral)                                                          \
    {                                                                                              \
        T all = neutral, before, through;                                                          \
        for (uint i = 0; i < items; i++) {                                                         \
            before = i == id ? all : before;                                                       \
            all = combine(all, value(seeds, i));                                                   \
            through = i == id ? all : through;                                                     \
        }                                                                                          \
        CHECK(work_group_reduce_##name(own) == all);                                               \
        CHECK(work_group_scan_inclusive_##name(own) == through);                                   \
        CHECK(work_group_scan_exclusive_##name(own) == before);                                    \
    }

// define: rest int[1024]:random(-40,40) int[1] ==1
// launch: collectives global=2 local=1 $rest
// launch: collectives global=10 local=5 $rest
// launch: collectives global=64 local=32 $rest
// launch: collectives global=67 local=67 $rest
// launch: collectives global=256 local=256 $rest
// launch: collectives global=8,8 local=4,8 $rest
// launch: collectives global=3,4,4 local=3,4,4 $rest
// launch: collectives global=7,5,7 local=7,5,7 $rest
// launch: collectives global=100 local=64 $rest
// launch: collectives global=10,7 local=8,4 $rest
// launch: collectives global=1,129 local=1,129 $rest
kernel void collectives(global int *seeds, global int *wrong)
{
    uint width = get_local_size(0), height = get_local_size(1), depth = get_local_size(2);
    uint id = get_local_linear_id(), items = width * height * depth, failures = 1, bit = 1;
    T own = value(seeds, id);
    OPERATION(add, SUM, 0)
    OPERATION(min, min, MOST)
    OPERATION(max, max, LEAST)
    CHECK(work_group_broadcast(own, width - 1, height / 2, depth - 1) ==
          value(seeds, width - 1 + width * (height / 2 + height * (depth - 1))));
    if (depth == 1)
        CHECK(work_group_broadcast(own, 0, height - 1) == value(seeds, width * (height - 1)));
    if (items == width)
        CHECK(work_group_broadcast(own, width / 2) == value(seeds, width / 2));
    CHECK(work_group_all(-2 - (int)id));
    CHECK(!work_group_all(id != items - 1));
    CHECK(work_group_any(id == items - 1 ? -8 : 0));
    CHECK(!work_group_any(0));
    atomic_or(wrong, failures);
}

// A second kernel has its own slots, beside local memory of its own.
// launch: beside_local global=40 local=40 int[1] ==820
kernel void beside_local(global int *out)
{
    local int own[40];
    own[get_local_id(0)] = get_local_id(0) + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    int last = work_group_broadcast(own[get_local_id(0)], 39);
    *out = work_group_reduce_add(own[last - 1 - get_local_id(0)]);
}
