/* Gen operations as OpenCL C functions. The names are those that lib/ir/gen.c makes. */
#pragma once

#define OVERLOAD __attribute__((overloadable))
#define GEN_PURE(name) __asm("gen." name) __attribute__((const))

/* OpenCL C 1.2, in which this library is written, lacks these two. */
typedef enum memory_order { memory_order_relaxed } memory_order;
typedef enum memory_scope { memory_scope_work_item } memory_scope;

#define SUM(a, b) (a + b) /* for a macro that takes the name of an operation */

uint gen_local_id(uint dimension) GEN_PURE("local_id.ii");
uint gen_group_id(uint dimension) GEN_PURE("group_id.ii");
uint gen_local_size(uint dimension) GEN_PURE("local_size.ii");
uint gen_enqueued_local_size(uint dimension) GEN_PURE("enqueued_local_size.ii");
uint gen_global_offset(uint dimension) GEN_PURE("global_offset.ii");
uint gen_global_size(uint dimension) GEN_PURE("global_size.ii");
uint gen_group_count(uint dimension) GEN_PURE("group_count.ii");
uint gen_work_dimensions(uint zero) GEN_PURE("work_dimensions.ii");

float gen_inv(float x) GEN_PURE("inv.ff");
float gen_sqrt(float x) GEN_PURE("sqrt.ff");
float gen_rsq(float x) GEN_PURE("rsq.ff");
float gen_exp2(float x) GEN_PURE("exp2.ff");
float gen_log2(float x) GEN_PURE("log2.ff");
float gen_sin(float x) GEN_PURE("sin.ff");
float gen_cos(float x) GEN_PURE("cos.ff");
uint gen_umulh(uint x, uint y) GEN_PURE("umulh.iii");
int gen_avg(int x, int y) GEN_PURE("avg.iii");
uint gen_uavg(uint x, uint y) GEN_PURE("uavg.iii");
uint gen_to_unsigned(float x) GEN_PURE("to_unsigned.if");

void gen_fence(uint flags) __asm("gen.fence.vi");
void gen_barrier(void) __asm("gen.barrier.v");
uint gen_opaque(uint x) __asm("gen.opaque.ii");

#define LENGTHS(define, ...)                                                                       \
    define(2, __VA_ARGS__) define(3, __VA_ARGS__) define(4, __VA_ARGS__) define(8, __VA_ARGS__)    \
    define(16, __VA_ARGS__)

/* The same, with the names of each vector's two parts. */
#define VECTORS(define, ...)                                                                       \
    define(2, s0, s1, __VA_ARGS__) define(3, s01, s2, __VA_ARGS__) define(4, lo, hi, __VA_ARGS__)  \
    define(8, lo, hi, __VA_ARGS__) define(16, lo, hi, __VA_ARGS__)

/* A vector of element(i, ...) for each index i. */
#define ELEMENTS(type, n, ...) (type##n)(ELEMENTS##n(__VA_ARGS__))
#define ELEMENTS2(f, ...) f(0, __VA_ARGS__), f(1, __VA_ARGS__)
#define ELEMENTS3(f, ...) ELEMENTS2(f, __VA_ARGS__), f(2, __VA_ARGS__)
#define ELEMENTS4(f, ...) ELEMENTS3(f, __VA_ARGS__), f(3, __VA_ARGS__)
#define FOUR_FROM(i, f, ...)                                                                       \
    f(i, __VA_ARGS__), f(i + 1, __VA_ARGS__), f(i + 2, __VA_ARGS__), f(i + 3, __VA_ARGS__)
#define ELEMENTS8(...) FOUR_FROM(0, __VA_ARGS__), FOUR_FROM(4, __VA_ARGS__)
#define ELEMENTS16(...)                                                                            \
    ELEMENTS8(__VA_ARGS__), FOUR_FROM(8, __VA_ARGS__), FOUR_FROM(12, __VA_ARGS__)

/* For LENGTHS: the vector forms of a builtin whose scalar form is declared. libclc's have its own
 * scalar code inlined. */
#define CALL1(i, name) name(x[i])
#define CALL2(i, name) name(x[i], y[i])
#define CALL3(i, name) name(x[i], y[i], z[i])
#define UNARY(n, type, name)                                                                       \
    OVERLOAD type##n name(type##n x) { return ELEMENTS(type, n, CALL1, name); }
#define BINARY(n, type, name)                                                                      \
    OVERLOAD type##n name(type##n x, type##n y) { return ELEMENTS(type, n, CALL2, name); }
#define TERNARY(n, type, name)                                                                     \
    OVERLOAD type##n name(type##n x, type##n y, type##n z)                                         \
    { return ELEMENTS(type, n, CALL3, name); }
#define WITH_INTEGER(n, type, name)                                                                \
    OVERLOAD type##n name(type##n x, int##n y) { return ELEMENTS(type, n, CALL2, name); }

/* All other forms of a builtin whose scalar form stores a second result through a private pointer.
 * Its other parameters are x, or for remquo x and y. */
#define WITH_POINTER(type, name, second) POINTER_FORMS(type, name, second, ONLY_X)
#define ONLY_X(before, after) before x after
#define X_AND_Y(before, after) before x after, before y after
#define POINTER_FORMS(type, name, second, operands)                                                \
    SHARED_POINTERS(, type, name, second, operands)                                                \
    LENGTHS(POINTER_VECTOR, type, name, second, operands)
#define CALL_WITH_POINTER(i, name, operands) name(operands(, [i]), &seconds[i])
#define SECOND(i, ...) seconds[i]
#define POINTER_VECTOR(n, type, name, second, operands)                                            \
    OVERLOAD type##n name(operands(type##n, ), private second##n *out)                             \
    {                                                                                              \
        second seconds[n];                                                                         \
        type##n first = ELEMENTS(type, n, CALL_WITH_POINTER, name, operands);                      \
        *out = ELEMENTS(second, n, SECOND, );                                                      \
        return first;                                                                              \
    }                                                                                              \
    SHARED_POINTERS(n, type, name, second, operands)
#define SHARED_POINTERS(...) POINTER_IN(global, __VA_ARGS__) POINTER_IN(local, __VA_ARGS__)
#define POINTER_IN(space, n, type, name, second, operands)                                         \
    OVERLOAD type##n name(operands(type##n, ), space second##n *out)                               \
    {                                                                                              \
        second##n own;                                                                             \
        type##n first = name(operands(, ), &own);                                                  \
        *out = own;                                                                                \
        return first;                                                                              \
    }
