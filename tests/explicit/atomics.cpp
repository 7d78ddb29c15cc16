/* Every atomic of the data port. Each gets places of its own, and its old values are shown. */
// answer: tgllp
#include "genx.h"

#define BINARY(X) X(add) X(sub) X(min) X(max) X(imin) X(imax) X(and) X(or) X(xor) X(xchg)
#define DECLARE(name) \
    IMPURE(dword_atomic_##name); IMPURE(dword_atomic2_##name); IMPURE(svm_atomic_##name);
#define DECLARE_TYPED(name) IMPURE(typed_atomic_##name);
BINARY(DECLARE_TYPED);
DECLARE_TYPED(inc);
DECLARE_TYPED(dec);
DECLARE_TYPED(cmpxchg);
BINARY(DECLARE);
DECLARE(inc);
DECLARE(dec);
DECLARE(cmpxchg);
DECLARE(fmin);
DECLARE(fmax);
DECLARE(fcmpwr);

template <class T, int N> struct Test {
    using V = vec<T, N>;
    buffer_t olds;
    V x, y;
    mask<N> some = where(ramp<int, N>() % 5 != 2);
    uint slot = 0;

    ALWAYS_INLINE vec<uint, N> offsets()
    {
        return (ramp<uint, N>() * 3 % N + slot * N) * sizeof(T);
    }

    ALWAYS_INLINE void show(V old)
    {
        store(olds, slot++ * N, merge(some, old, V(0)));
    }
};

#define SURFACE(name, ...) \
    t.show(genx_dword_atomic_##name<V>(t.some, memory, t.offsets(), ##__VA_ARGS__, V(0)));
#define SURFACE2(name, ...) \
    t.show(genx_dword_atomic2_##name<V>(t.some, memory, t.offsets(), ##__VA_ARGS__));
#define SVM(name, ...) \
    t.show(genx_svm_atomic_##name<V>(t.some, convert<ulong>(t.offsets()) + memory, \
                                     ##__VA_ARGS__, V(0)));
#define TYPED(name, ...) \
    t.show(genx_typed_atomic_##name<V>(t.some, image, ##__VA_ARGS__, ramp<int, 8>(), V(t.slot), \
                                       V(0), V(0)));
#define TYPED_X(name) TYPED(name, t.x)
#define SURFACE_X(name) SURFACE(name, t.x) SURFACE2(name, t.x)
#define SVM_X(name) SVM(name, t.x)

template <class T, int N> INLINE Test<T, N> test_of(buffer_t olds, buffer_t in)
{
    return {olds, load<T, N>(in, 0), load<T, N>(in, N)};
}

INLINE void test_integers(buffer_t memory, buffer_t olds, buffer_t in)
{
    using V = vec<int, 16>;
    auto t = test_of<int, 16>(olds, in);
    BINARY(SURFACE_X);
    SURFACE(inc);
    SURFACE2(inc);
    SURFACE(dec);
    SURFACE2(dec);
    SURFACE(cmpxchg, t.x, t.y);
    SURFACE2(cmpxchg, t.x, t.y);
}

INLINE void test_floats(buffer_t memory, buffer_t olds, buffer_t in)
{
    using V = vec<float, 8>;
    auto t = test_of<float, 8>(olds, in);
    SURFACE_X(fmin);
    SURFACE_X(fmax);
    SURFACE(fcmpwr, t.x, t.y);
    SURFACE2(fcmpwr, t.x, t.y);
}

template <class T, int N> INLINE void test_svm(svmptr_t memory, buffer_t olds, buffer_t in)
{
    using V = vec<T, N>;
    auto t = test_of<T, N>(olds, in);
    BINARY(SVM_X);
    SVM(inc);
    SVM(dec);
    SVM(cmpxchg, t.x, t.y);
}

// define: INTEGERS int[512]:random(-2,2) int[512] int[32]:random(-2,2)
// define: FLOATS float[64]:1,-2,3 float[64] float[16]:3,1,-2,0.5,1

// launch: surface $INTEGERS
kernel surface(buffer_t memory, buffer_t olds, buffer_t in)
{
    test_integers(memory, olds, in);
}

// launch: surface_floats $FLOATS
kernel surface_floats(buffer_t memory, buffer_t olds, buffer_t in)
{
    test_floats(memory, olds, in);
}

// launch: local $INTEGERS
kernel local(buffer_t memory, buffer_t olds, buffer_t in) SLM(2048)
{
    store(LOCAL_MEMORY, 0, load<int, 512>(memory, 0));
    test_integers(LOCAL_MEMORY, olds, in);
    store(memory, 0, load<int, 512>(LOCAL_MEMORY, 0));
}

// launch: svm $INTEGERS
kernel svm(svmptr_t memory, buffer_t olds, buffer_t in)
{
    test_svm<int, 8>(memory, olds, in);
}

// launch: svm_qwords long[128]:random(-2,2) long[128] long[16]:random(-2,2)
kernel svm_qwords(svmptr_t memory, buffer_t olds, buffer_t in)
{
    test_svm<long, 8>(memory, olds, in);
}

// launch: typed image2d(R,SIGNED_INT32,8,13):random(-2,2) int[104] int[16]:random(-2,2)
kernel typed(image2d_t image, buffer_t olds, buffer_t in)
{
    using V = vec<int, 8>;
    auto t = test_of<int, 8>(olds, in);
    BINARY(TYPED_X);
    TYPED(inc);
    TYPED(dec);
    TYPED(cmpxchg, t.x, t.y);
}
