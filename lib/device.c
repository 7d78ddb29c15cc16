#include "lib/device.h"

#include "lib/memory.h"

#include <string.h>

#define EXTENSIONS                                                                                 \
    "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "                              \
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "                        \
    "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics " \
    "cl_intel_subgroups cl_intel_required_subgroup_size __opencl_c_subgroups "                     \
    "cl_khr_integer_dot_product __opencl_c_images __opencl_c_read_write_images "                   \
    "__opencl_c_3d_image_writes cl_khr_3d_image_writes cl_khr_depth_images "                       \
    "cl_khr_image2d_from_buffer __opencl_c_work_group_collective_functions cl_khr_fp16 "           \
    "__opencl_c_generic_address_space __opencl_c_program_scope_global_variables "                  \
    "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "                             \
    "__opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices"

#define GEN9                                                                                       \
    .extensions = EXTENSIONS " cl_khr_fp64 __opencl_c_fp64 cl_khr_subgroups",                      \
    .encoding = ENCODING_GEN9, .latencies = {14, 14, 22, 400, 400, 300},                           \
    .scoreboard = SCOREBOARD_IN_HARDWARE,                                                          \
    .workarounds = WA_READ_FLAGS_AT_END | WA_RESET_NOTIFICATION | WA_SAMPLER_HEADER |              \
                   WA_SWITCH_AT_CALL,                                                              \
    .local_bytes = 64 << 10, .scratch_bytes = 2 << 20, .barrier_id_bits = 0x8F000000,              \
    .thread_id_bits = 0x1FF, .media_id_bits = {0x7FF, 0x7FF0000}, .has_fp64 = true,                \
    .has_integer_division = true, .has_lrp = true, .has_pow = true, .goto_leaves_on_false = true

#define XE                                                                                         \
    .local_bytes = 64 << 10, .has_rotate = true, .has_integer_mad = true, .has_dp4a = true,        \
    .has_half_mad = true, .has_local_blocks = true, .has_fused_threads = true,                     \
    .has_local_fence = true

#define XE_LP                                                                                      \
    XE, .extensions = EXTENSIONS, .encoding = ENCODING_XE, .scoreboard = SCOREBOARD_OF_ONE_PIPE,   \
    .latencies = {10, 16, 21, 28, 146, 214},                                                       \
    .workarounds = WA_READ_SUPPRESSION | WA_FENCE_WRITES_AT_END | WA_FENCE_LOCAL_AT_END |          \
                   WA_UNIFORM_HIGH_ADDRESS | WA_CLEAR_ACCUMULATOR | WA_NOP_AFTER_END |             \
                   WA_SHARED_SOURCE_REGISTER,                                                      \
    .scratch_bytes = 2 << 20, .barrier_id_bits = 0x7F000000, .thread_id_bits = 0x3FF,              \
    .media_id_bits = {0xFFF, 0xFFF000}, .has_integer_division = true

#define XE_HPG                                                                                     \
    XE, .extensions = EXTENSIONS " cl_intel_subgroup_matrix_multiply_accumulate",                  \
    .encoding = ENCODING_XE_HP, .scoreboard = SCOREBOARD_OF_TWO_PIPES,                             \
    .latencies = {10, 16, 21, 28, 200, 214},                                                       \
    .workarounds = WA_FENCE_ATOMICS_AT_END | WA_FENCE_LOCAL_AT_END | WA_NOP_AFTER_END |            \
                   WA_SAMPLE_WITH_LEVEL,                                                           \
    .scratch_bytes = 256 << 10, .has_add3_and_bfn = true, .has_dpas = true, .has_lsc = true,       \
    .has_large_grf = true, .loads_own_payload = true, .ends_at_gateway = true,                     \
    .has_rigid_floats = true

/* The first row is the default. */
static const Device devices[] = {
    {"tgllp", "tgl", 29, XE_LP},
    {"rkl", "", 30, XE_LP},
    {"adl-s", "", 31, XE_LP},
    {"adl-p", "", 32, XE_LP},
    {"adl-n", "", 33, XE_LP},
    {"dg1", "", 1210, XE_LP},
    {"skl", "", 18, GEN9, .has_dword_multiply = true},
    {"kbl", "aml", 19, GEN9, .has_dword_multiply = true},
    {"cfl", "whl cml", 20, GEN9, .has_dword_multiply = true},
    {"apl", "bxt", 22, GEN9, .has_rigid_64_bits = true},
    {"glk", "", 23, GEN9, .has_rigid_64_bits = true},
    {"dg2", "acm-g10 acm-g11 acm-g12 dg2-g10 dg2-g11 dg2-g12 ats-m150 ats-m75", 1270, XE_HPG},
};

bool has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at += length)
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

const Device *device_find(const char *name)
{
    for (const Device *device = devices; device < devices + COUNT_OF(devices); device++)
        if (!strcmp(name, device->name) || has_word(device->aliases, name))
            return device;
    return NULL;
}

static void print_names(FILE *file, char after_each)
{
    for (const Device *device = devices; device < devices + COUNT_OF(devices); device++)
        fprintf(file, "%s%s%s%c", device->name, *device->aliases ? " " : "", device->aliases,
                after_each);
}

void device_list(FILE *file)
{
    print_names(file, '\n');
}

const Device *device_choose(const char *name)
{
    if (!name)
        name = getenv("GENPIPE_DEVICE");
    if (!name || !*name)
        return devices;
    const Device *device = device_find(name);
    if (device)
        return device;
    char known[1024] = "";
    FILE *file = fmemopen(known, sizeof known, "w");
    if (file) {
        print_names(file, ' ');
        fclose(file);
    }
    fail_usage("unknown device '%s'; the devices are: %.*s", name, (int)strlen(known) - 1, known);
}
