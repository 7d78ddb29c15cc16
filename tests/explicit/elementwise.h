/* Kernels that are tables, and compile both as explicit SIMD and as OpenCL C. A row applies an
 * operation to N elements of a, b and c, and gives its definition for one element. Thread t puts
 * the result of row r in slot 4 r + t of `integers`, of 512 bytes, or of `reals`, of 64 elements.
 */

// define: THREADS global=4 local=2

#ifdef __OPENCL_VERSION__

#define kernel __kernel void
#define buffer_t global void *
#define PURE(name)
#define CAST(R, x) ((R)(x))
#define SATURATED(R, x) convert_##R##_sat(x)
#define BEGIN int integer_slot = get_global_id(0), real_slot = integer_slot;

/* Integers are widened, so that a definition need not mind overflow. */
#define WIDE(T) __typeof__(__builtin_choose_expr((T)-1 < 0, 0L, 0UL))
#define READ(T, buffer) ((global T *)buffer)[get_global_id(0) * 64 + i]
#define EACH(N, V, read, T, statement)                                                             \
    _Pragma("clang loop unroll(disable) vectorize(disable)") for (int i = 0; i < N; i++) {         \
        V a = read(T, in_a), b = read(T, in_b), c = read(T, in_c);                                 \
        statement;                                                                                 \
    }
#define READ_HALF(T, buffer) vload_half(get_global_id(0) * 64 + i, (global half *)buffer)
#define EACH_integer(N, T, statement) EACH(N, WIDE(T), READ, T, statement)
#define EACH_real(N, T, statement) EACH(N, T, READ, T, statement)
#define EACH_half(N, T, statement) EACH(N, float, READ_HALF, T, statement)

#define INTEGER_ROW(kind, N, R, T, operation, definition)                                          \
    EACH_##kind(N, T, ((global R *)integers)[integer_slot * 512 / sizeof(R) + i] = definition)     \
    integer_slot += 4;
#define REAL_ROW(kind, N, T, operation, definition)                                                \
    EACH_##kind(N, T, ((global REAL *)reals)[real_slot * 64 + i] = definition) real_slot += 4;

float rounded_to_half(float x)
{
    ushort bits;
    vstore_half_rte(x, 0, (private half *)&bits);
    return vload_half(0, (private half *)&bits);
}

#else

#include "genx.h"

#define CAST(R, x) convert<R>(x)
#define BEGIN [[maybe_unused]] uint integer_slot = global_id(), real_slot = integer_slot;
#define INPUTS(N, T)                                                                               \
    auto a = input<T, N>(in_a), b = input<T, N>(in_b), c = input<T, N>(in_c);                      \
    (void)a, (void)b, (void)c;
#define INTEGER_ROW(kind, N, R, T, operation, definition)                                          \
    {                                                                                              \
        using Result = vec<R, N>;                                                                  \
        INPUTS(N, T) output(integers, integer_slot * 512 / sizeof(R), Result(operation));          \
        integer_slot += 4;                                                                         \
    }
#define REAL_ROW(kind, N, T, operation, definition)                                                \
    {                                                                                              \
        using Result [[maybe_unused]] = vec<T, N>;                                                 \
        INPUTS(N, T) output(reals, real_slot * 64, convert<REAL>(operation));                      \
        real_slot += 4;                                                                            \
    }

template <class T, int N> INLINE vec<T, N> input(buffer_t buffer)
{
    return slice<N>(load<T, (N <= 16 ? 16 : N <= 32 ? 32 : 64)>(buffer, global_id() * 64), 0);
}

template <class T, int N> INLINE void output(buffer_t buffer, uint index, vec<T, N> v)
{
    vec<T, (N <= 16 ? 16 : N <= 32 ? 32 : 64)> whole = 0;
    set_slice(whole, 0, v);
    store(buffer, index, whole);
}

#endif

#define ROW(N, R, T, operation, definition) INTEGER_ROW(integer, N, R, T, operation, definition)
#define PLAIN(N, R, T, expression) ROW(N, R, T, expression, expression)
