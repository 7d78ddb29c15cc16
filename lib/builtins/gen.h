/* Gen operations as OpenCL C functions. The names are those that lib/ir/gen.c makes. */
#pragma once

#define OVERLOAD __attribute__((overloadable))
#define GEN_PURE(name) __asm("gen." name) __attribute__((const))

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
uint gen_to_unsigned(float x) GEN_PURE("to_unsigned.if");

void gen_fence(uint flags) __asm("gen.fence.vi");
void gen_barrier(void) __asm("gen.barrier.v");
uint gen_opaque(uint x) __asm("gen.opaque.ii");

#define LENGTHS(define, ...)                                                                       \
    define(2, __VA_ARGS__) define(3, __VA_ARGS__) define(4, __VA_ARGS__) define(8, __VA_ARGS__)    \
    define(16, __VA_ARGS__)

/* The vector forms of a builtin whose scalar form is defined: libclc's have its own inlined. */
#define VECTORS(define, ...)                                                                       \
    define(2, s0, s1, __VA_ARGS__) define(3, s01, s2, __VA_ARGS__) define(4, lo, hi, __VA_ARGS__)  \
    define(8, lo, hi, __VA_ARGS__) define(16, lo, hi, __VA_ARGS__)
#define UNARY(n, a, b, type, name)                                                                 \
    OVERLOAD type##n name(type##n x) { return (type##n)(name(x.a), name(x.b)); }
#define BINARY(n, a, b, type, name)                                                                \
    OVERLOAD type##n name(type##n x, type##n y)                                                    \
    { return (type##n)(name(x.a, y.a), name(x.b, y.b)); }
#define TERNARY(n, a, b, type, name)                                                               \
    OVERLOAD type##n name(type##n x, type##n y, type##n z)                                         \
    { return (type##n)(name(x.a, y.a, z.a), name(x.b, y.b, z.b)); }
