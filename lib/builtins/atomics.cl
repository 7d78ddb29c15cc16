/* The 64-bit atomics and the fences with a scope, which libclc does not have. prep makes C11's
 * atomics itself. */
#include "gen.h"

#define UPDATE(space, type, name, builtin)                                                         \
    OVERLOAD type atom_##name(volatile space type *address, type operand)                          \
    { return __atomic_##builtin(address, operand, __ATOMIC_RELAXED); }

#define ATOMICS(space, type)                                                                       \
    UPDATE(space, type, add, fetch_add)                                                            \
    UPDATE(space, type, sub, fetch_sub)                                                            \
    UPDATE(space, type, and, fetch_and)                                                            \
    UPDATE(space, type, or, fetch_or)                                                              \
    UPDATE(space, type, xor, fetch_xor)                                                            \
    UPDATE(space, type, min, fetch_min)                                                            \
    UPDATE(space, type, max, fetch_max)                                                            \
    UPDATE(space, type, xchg, exchange_n)                                                          \
    OVERLOAD type atom_inc(volatile space type *address) { return atom_add(address, (type)1); }    \
    OVERLOAD type atom_dec(volatile space type *address) { return atom_sub(address, (type)1); }    \
    OVERLOAD type atom_cmpxchg(volatile space type *address, type expected, type desired)          \
    {                                                                                              \
        __atomic_compare_exchange_n(address, &expected, desired, false, __ATOMIC_RELAXED,          \
                                    __ATOMIC_RELAXED);                                             \
        return expected;                                                                           \
    }

ATOMICS(global, long)
ATOMICS(global, ulong)
ATOMICS(local, long)
ATOMICS(local, ulong)

/* Every scope is taken as the whole device. */
OVERLOAD void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                     memory_scope scope)
{
    (void)scope;
    if (order != memory_order_relaxed)
        mem_fence(flags);
}

OVERLOAD void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    (void)scope;
    barrier(flags);
}
