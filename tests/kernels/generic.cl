// OpenCL C 2.0's generic pointers and program-scope variables. The launches state their results.
// options: -cl-std=CL2.0

static void add(int *to, const int *from, int count)
{
    for (const int *end = from + count; from != end; from++)
        *to++ += *from;
}

// launch: known global=4 local=4 int[8]:ramp int[8] ==2,4,8,10,14,16,20,22 local[32] int:2
kernel void known(global int *in, global int *out, local int *shared, int two)
{
    int i = 2 * get_local_id(0), own[2] = {1, 1};
    shared[i] = shared[i + 1] = i / 2 * 2 + 1;
    add(own, in + i, 2);
    add(shared + i, own, 2);
    add(out + i, shared + i, two);
    out[i + 1] += in[i + 1];
    out[i] += in[i];
}

// Each work-item reaches another space, through a pointer that has been in memory.
#define ANY(type, place)                                                                           \
    local type shared[3][4];                                                                       \
    type own[4] = {0};                                                                             \
    int i = get_local_id(0);                                                                       \
    type *volatile places[] = {own, shared[i], place};                                             \
    type *any = places[i]

// launch: unknown global=3 local=3 int[4] ==0,7,8,0 int[12] ==15,0,0,1,15,0,1,0,15,1,0,0
kernel void unknown(global int *cells, global int *out)
{
    ANY(int, cells);
    (any - 1)[2] = 7;
    any[2] = 8;
    out += 4 * i;
    out[0] = i == 0 ? own[1] + own[2] : i == 1 ? shared[1][1] + shared[1][2] : cells[1] + cells[2];
    out[1] = to_global(any) == cells;
    out[2] = to_local(any) == shared[i] && get_fence(any) == CLK_LOCAL_MEM_FENCE;
    out[3] = to_private(any) != NULL;
}

// launch: builtins global=3 local=3 float[4] ==2,0,3,-2 float[3] ==3.875
kernel void builtins(global float *cells, global float *out)
{
    ANY(float, cells);
    int exponent;
    float sum = fract(2.25f + i - i, any) + frexp(0.625f, &exponent) + exponent;
    vstore2((float2)(3, -2), 1, any);
    sum += sincos(0.0f, any + 1);
    any[1] -= 1;
    out[i] = sum + dot(vload4(0, any), 1.0f);
}

// launch: more_builtins global=3 local=3 int[4] ==0x40003C00,3,0,0 int[3] ==12
kernel void more_builtins(global int *cells, global int *out)
{
    ANY(int, cells);
    float4 whole, *to_whole = &whole;
    vstore_half2_rtz((float2)(1, 2), 0, (half *)any);
    float rest = remquo(7.0f + i - i, 2.5f, any + 1) + modf((float4)4.5f, to_whole).w;
    float sum = rest + whole.x + vload_half(1, (half *)any) + any[1] + lgamma_r(1.0f, any + 2);
    out[i] = sum + any[2] + vloada_half2(0, (half *)any).y;
    any[2] = 0;
}

// launch: waits global=2 local=2 int[]:4,5 ==5,4
kernel void waits(global int *cells)
{
    local int shared[2];
    event_t event = async_work_group_copy(shared, cells, 2, 0), *any = &event;
    wait_group_events(1, any);
    cells[get_local_id(0)] = shared[!get_local_id(0)];
}

typedef struct {
    int values[4];
} Four;

// launch: copies global=3 local=3 int[4] ==5,5,6,7 int[4]:ramp(5,1) int[12] ==5,5,6,7 int:12
kernel void copies(global int *cells, global Four *in, global Four *out, int bytes)
{
    ANY(int, cells);
    *(Four *)any = *in;
    __builtin_memmove(any + 1, any, bytes);
    out[i] = *(Four *)any;
}

static __attribute__((noinline)) void increment(int *any)
{
    ++*any;
}

// launch: called global=3 local=3 int[4] ==6,0,0,0 int[3] ==6
kernel void called(global int *cells, global int *out)
{
    ANY(int, cells);
    *any = 5;
    increment(any);
    out[i] = *any;
}

// launch: nulls int[3] ==1,0,1 int:1
kernel void nulls(global int *out, int one)
{
    int own;
    int *volatile places[] = {&own, NULL};
    out[0] = places[one] == NULL && !to_private(places[one]) && !to_global(places[one]);
    out[1] = places[!one] == NULL;
    out[2] = to_private(places[!one]) == &own;
}

typedef struct Node {
    struct Node *next;
    int value;
} Node;

extern global Node last;
global Node first = {&last, 1}, last = {&first, 20};
global int counter, table[] = {3, 4, 5};
global int *global middle = table + 1;
constant int fixed = 600;
constant int *global to_fixed = &fixed;

global int *global nowhere = NULL;
int *global anywhere = &table[2];
global atomic_int cell = ATOMIC_VAR_INIT(4);

// launch: initial_values int[3] ==1,5,4
kernel void initial_values(global int *out)
{
    out[0] = !nowhere;
    out[1] = *anywhere;
    out[2] = atomic_fetch_add(&cell, 1);
}

// launch: changes_variables global=8 changes=none
// launch: reads_variables int[4] ==42,8,604,2
// launch: reads_variables int[4] ==42,8,604,3
kernel void changes_variables(void)
{
    atomic_inc(&counter);
    last.value = 40;
}

kernel void reads_variables(global int *out)
{
    static global int calls = 1;
    out[0] = first.value + first.next->value + first.next->next->value;
    out[1] = counter;
    out[2] = *middle + *to_fixed;
    out[3] = ++calls;
}
