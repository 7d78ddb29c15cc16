/* The builtins of our extensions that clang does not declare. Every compilation reads this. */
#pragma clang system_header

#define __GEN_LANES __attribute__((overloadable, convergent))

#define __GEN_SHUFFLES(T)                                                                          \
    __GEN_LANES T intel_sub_group_shuffle(T, uint);                                                \
    __GEN_LANES T intel_sub_group_shuffle_xor(T, uint);                                            \
    __GEN_LANES T intel_sub_group_shuffle_down(T, T, uint);                                        \
    __GEN_LANES T intel_sub_group_shuffle_up(T, T, uint);
#define __GEN_VECTOR_SHUFFLES(T)                                                                   \
    __GEN_SHUFFLES(T) __GEN_SHUFFLES(T##2) __GEN_SHUFFLES(T##3) __GEN_SHUFFLES(T##4)               \
    __GEN_SHUFFLES(T##8) __GEN_SHUFFLES(T##16)
#define __GEN_BLOCKS(n)                                                                            \
    __GEN_LANES uint##n intel_sub_group_block_read##n(const global uint *);                        \
    __GEN_LANES void intel_sub_group_block_write##n(global uint *, uint##n);

// clang-format off
__GEN_VECTOR_SHUFFLES(int) __GEN_VECTOR_SHUFFLES(uint) __GEN_VECTOR_SHUFFLES(float)
__GEN_SHUFFLES(long) __GEN_SHUFFLES(ulong)
#ifdef cl_khr_fp64
__GEN_SHUFFLES(double)
#endif
__GEN_BLOCKS() __GEN_BLOCKS(2) __GEN_BLOCKS(4) __GEN_BLOCKS(8)

/* With these, clang declares the dot products itself. */
#define __opencl_c_integer_dot_product_input_4x8bit 1
#define __opencl_c_integer_dot_product_input_4x8bit_packed 1

#ifdef cl_intel_subgroup_matrix_multiply_accumulate
#define __GEN_MATRIX(name, R, A, B)                                                                \
    __GEN_LANES R intel_sub_group_##name(A, B##8, R);                                              \
    __GEN_LANES R##2 intel_sub_group_##name(A##2, B##8, R##2);                                     \
    __GEN_LANES R##4 intel_sub_group_##name(A##4, B##8, R##4);                                     \
    __GEN_LANES R##8 intel_sub_group_##name(A##8, B##8, R##8);
__GEN_MATRIX(i8_i8_matrix_mad_k32, int, int, int) __GEN_MATRIX(i8_u8_matrix_mad_k32, int, int, uint)
__GEN_MATRIX(u8_i8_matrix_mad_k32, int, uint, int) __GEN_MATRIX(u8_u8_matrix_mad_k32, int, uint, uint)
__GEN_MATRIX(i4_i4_matrix_mad_k64, int, int, int) __GEN_MATRIX(i4_u4_matrix_mad_k64, int, int, uint)
__GEN_MATRIX(u4_i4_matrix_mad_k64, int, uint, int) __GEN_MATRIX(u4_u4_matrix_mad_k64, int, uint, uint)
__GEN_MATRIX(f16_f16_matrix_mad_k16, float, int, int) __GEN_MATRIX(bf16_bf16_matrix_mad_k16, float, int, int)
#endif
    // clang-format on
