/* Large vectors under variable indices, private arrays, and arguments by value. */
// answer: skl
#include "genx.h"

// define: THREADS global=4 local=4

/* It is longer than the address register reaches, and regions cross each part's end. */
// launch: long_vector $THREADS int[2048] int[512]:random ushort[64]:random(0,511)
kernel long_vector(buffer_t out, buffer_t in, buffer_t places)
{
    auto v = load<int, 512>(in, 0);
    auto each = load<ushort, 16>(places, global_id() * 16);
    int at = 245 + global_id() * 3;
    set_slice(v, at, slice<16>(v, at * 2 - 20) + region<16, 0, 1, 0>(v, each));
    set_slice(v, at / 8 * 8, slice<8, 3>(v, at), where(ramp<int, 8>() != 2));
    v[each[0]] += v[each[1]];
    store(out, global_id() * 512, v);
}

// launch: long_bytes $THREADS char[8192] char[2048]:random
kernel long_bytes(buffer_t out, buffer_t in)
{
    auto v = load<char, 2048>(in, 0);
    ROLLED (uint at = 1001 + global_id(); at < 1040; at += 13)
        set_slice(v, at, slice<11>(v, at + 900) + slice<11, 2>(v, at));
    store(out, global_id() * 2048, v);
}

// launch: arrays $THREADS int[128] int[512]:random(0,999)
kernel arrays(buffer_t out, buffer_t in)
{
    vec<int, 16> rows[6];
    ROLLED (uint i = 0; i < 6; i++)
        rows[i] = load<int, 16>(in, (global_id() * 6 + i) * 16);
    uint at = rows[global_id()][3] % 6;
    rows[at] += rows[5 - at];
    ((int *)rows)[rows[0][1] % 96] = -1;
    store(out, global_id() * 32, rows[(at + 2) % 6]);
    store(out, global_id() * 32 + 16, rows[at] + ((short *)rows)[at * 7]);
}

struct Settings {
    char step;
    long start;
    int table[8];
};

// launch: structs $THREADS int[32] int{12}:random(1,99) char:3
kernel structs(buffer_t out, Settings settings, char extra)
{
    store(out, global_id() * 8,
          ramp<int, 8>() * settings.step + (int)(settings.start >> 20) +
              settings.table[global_id() + extra]);
}
