// What PoCL cannot judge: the launches state their results.

// launch: nan_saturates_to_zero float[]:nan,-nan long[8]:9 ==0
kernel void nan_saturates_to_zero(global float *in, global long *out)
{
    out[0] = convert_char_sat(in[0]);
    out[1] = convert_uchar_sat(in[1]);
    out[2] = convert_short_sat_rte(in[0]);
    out[3] = convert_int_sat(in[1]);
    out[4] = convert_uint_sat_rtp(in[0]);
    out[5] = convert_long_sat(in[0]);
    out[6] = convert_ulong_sat(in[1]);
    out[7] = convert_int2_sat(vload2(0, in)).y;
}

// launch: unused_dimensions global=1 uint:2 ulong[7]:9 ==0,0,0,0,1,1,1
// launch: unused_dimensions global=1 uint:3 ulong[7]:9 ==0,0,0,0,1,1,1
kernel void unused_dimensions(uint d, global ulong *out)
{
    vstore4((ulong4)(get_global_id(d), get_local_id(d), get_group_id(d), get_global_offset(d)), 0,
            out);
    vstore3((ulong3)(get_global_size(d), get_local_size(d), get_num_groups(d)), 0, out + 4);
}

// The first of local memory and of private memory is not a null pointer.
// launch: first_address_is_not_null local[4] uint:0 int[3] ==1,1,0
kernel void first_address_is_not_null(local int *argument, uint zero, global int *out)
{
    int own[2];
    local int *volatile shared = argument;
  private
    int *volatile pointers[] = {own, 0};
    out[0] = shared != 0;
    out[1] = pointers[zero] != 0;
    out[2] = pointers[zero + 1] != 0;
}

// launch: store_nothing changes=none int[1]:7 ==7
kernel void store_nothing(global int *out) {}

// launch: called int[1] ==42
kernel void called(global int *out)
{
    *out += 42;
}

// launch: calls_a_kernel int[2] ==42,42
kernel void calls_a_kernel(global int *out)
{
    called(out);
    called(out + 1);
}

// launch: exchange_float float[]:1.5,0 ==-2,1.5
kernel void exchange_float(global float *cells)
{
    cells[1] = atomic_xchg(cells, -2.0f);
}

// launch: mad_sat_long long4[1]:0,-4,3,0x4000000000000000 long4[1]:-4,0,-4,2 \
//     long4[1]:-7,7,12,-2 ==-7,7,0,0x7FFFFFFFFFFFFFFE
kernel void mad_sat_long(global long4 *a, global long4 *b, global long4 *c)
{
    *c = mad_sat(*a, *b, *c);
}

// launch: alignments global=8 local=8 local[3] local[128] uint[8]:9 ==0
kernel void alignments(local char *bytes, local long16 *wide, global uint *out)
{
    char own_bytes[3];
    int own[5] __attribute__((aligned(64)));
    local char shared_bytes[3];
    local int shared[5] __attribute__((aligned(512)));
    volatile size_t addresses[] = {(size_t)own_bytes,    (size_t)own,    (size_t)bytes,
                                   (size_t)shared_bytes, (size_t)shared, (size_t)wide};
    out[get_global_id(0)] = addresses[1] % 64 + addresses[4] % 512 + addresses[5] % 128;
}

typedef struct {
    char bytes[3];
} Odd;

typedef struct {
    int words[40];
} Large;

// launch: struct_sizes global=2 char{3}:1,2,3 char:9 char{3}:4,5,6 int{40}:ramp \
//     int[2] ==1492,39593
kernel void struct_sizes(Odd a, char c, Odd b, Large large, global int *out)
{
    int i = get_global_id(0);
    out[i] = a.bytes[i + 1] + 10 * c + 100 * b.bytes[i] + 1000 * large.words[38 * i + 1];
}

// One event can stand for copies made in a loop.
// launch: chained_copies global=3 local=3 char3[4]:1,2,3,0 int:2 int[3] ==6
kernel void chained_copies(global char3 *in, int count, global int *out)
{
    local char3 tile[4];
    event_t event = 0;
    for (int i = 0; i < count; i++)
        event = async_work_group_copy(tile + 2 * i, in + 2 * i, 2, event);
    wait_group_events(1, &event);
    out[get_global_id(0)] = tile[0].x + tile[2].y + tile[3].z;
}
