/* A sparse matrix times a vector. Each lane takes a row, for as long as any has entries. */
#include "../genx.h"

kernel spmv(svmptr_t y, svmptr_t starts, svmptr_t lengths, svmptr_t columns, svmptr_t values,
            svmptr_t x)
{
    uint first = global_id() * 16;
    auto at = load<uint, 16>(starts, first), end = at + load<uint, 16>(lengths, first);
    vec<float, 16> total = 0;
    for (auto left = where(at < end); genx_any<bool>(left); left = where(at < end)) {
        auto entry = gather<float>(values, at, left);
        auto factor = gather<float>(x, gather<uint>(columns, at, left), left);
        total = merge(left, total + entry * factor, total);
        at += 1;
    }
    store(y, first, total);
}
