/* Which device we compile for, and what it tells the application about itself. Applications pick
 * their kernels by these answers, so the device promises only what our compiler accepts. */
#include "lib/spirv.h"
#include "tools/layer/layer.h"

#include <stdio.h>
#include <string.h>

enum { INTEL_VENDOR_ID = 0x8086, VERSION_SIZE = 256 };

/* The loader takes a binary only for its own product family, which only the PCI id tells: the IP
 * version is the same for a whole generation. */
static const struct {
    cl_uint first_id, last_id;
    const char *name;
} products[] = {
    {0x0a84, 0x0a84, "apl"},   {0x1902, 0x193d, "skl"},   {0x1a84, 0x1a85, "apl"},
    {0x3184, 0x3185, "glk"},   {0x3e90, 0x3ea9, "cfl"},   {0x4626, 0x462a, "adl-p"},
    {0x4680, 0x4693, "adl-s"}, {0x46a0, 0x46c3, "adl-p"}, {0x46d0, 0x46d2, "adl-n"},
    {0x4905, 0x4908, "dg1"},   {0x4c80, 0x4c9a, "rkl"},   {0x4f80, 0x4f88, "dg2"},
    {0x5690, 0x56c1, "dg2"},   {0x5902, 0x593d, "kbl"},   {0x5a84, 0x5a85, "apl"},
    {0x9905, 0x9905, "skl"},   {0x9906, 0x9908, "apl"},   {0x9a40, 0x9a78, "tgllp"},
    {0x9b21, 0x9bf6, "cfl"},   {0xa720, 0xa721, "adl-p"}, {0xa780, 0xa78b, "adl-s"},
    {0xa7a0, 0xa7a9, "adl-p"}, {0xff20, 0xff20, "tgllp"},
};

/* Extensions that ask nothing of the compiler. */
static const char host_extensions[] =
    "cl_khr_create_command_queue cl_khr_device_uuid cl_khr_extended_versioning cl_khr_icd "
    "cl_khr_pci_bus_info cl_khr_priority_hints cl_khr_suggested_local_work_size "
    "cl_khr_throttle_hints cl_intel_command_queue_families cl_intel_create_buffer_with_properties "
    "cl_intel_device_attribute_query cl_intel_driver_diagnostics cl_intel_mem_force_host_memory "
    "cl_intel_unified_shared_memory";

static const char spirv_extensions[] =
    "cl_khr_il_program cl_khr_spirv_linkonce_odr cl_khr_spirv_no_integer_wrap_decoration";

static const char language_features[] = "__opencl_c_int64";

/* What OpenCL 3.0 has a device answer when it lacks an optional feature: zeros of this size. */
static const struct {
    const char *feature; /* NULL if the device table has no name for it */
    cl_device_info name;
    size_t size;
} lacks[] = {
    {"__opencl_c_images", CL_DEVICE_IMAGE_SUPPORT, sizeof(cl_bool)},
    {"__opencl_c_images", CL_DEVICE_MAX_READ_IMAGE_ARGS, sizeof(cl_uint)},
    {"__opencl_c_images", CL_DEVICE_MAX_WRITE_IMAGE_ARGS, sizeof(cl_uint)},
    {"__opencl_c_images", CL_DEVICE_MAX_SAMPLERS, sizeof(cl_uint)},
    {"__opencl_c_read_write_images", CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, sizeof(cl_uint)},
    {"cl_khr_fp16", CL_DEVICE_HALF_FP_CONFIG, sizeof(cl_device_fp_config)},
    {"cl_khr_fp16", CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, sizeof(cl_uint)},
    {"cl_khr_fp16", CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, sizeof(cl_uint)},
    {"__opencl_c_subgroups", CL_DEVICE_MAX_NUM_SUB_GROUPS, sizeof(cl_uint)},
    {"cl_khr_subgroups", CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, sizeof(cl_bool)},
    {"__opencl_c_work_group_collective_functions",
     CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, sizeof(cl_bool)},
    {"__opencl_c_generic_address_space", CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, sizeof(cl_bool)},
    {"__opencl_c_pipes", CL_DEVICE_PIPE_SUPPORT, sizeof(cl_bool)},
    {"__opencl_c_program_scope_global_variables", CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE,
     sizeof(size_t)},
    {"__opencl_c_program_scope_global_variables", CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE,
     sizeof(size_t)},
    {NULL, CL_DEVICE_BUILT_IN_KERNELS, sizeof ""},
    {NULL, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, 0},
};

/* The atomic orders and scopes that are optional. */
static const struct {
    const char *feature;
    cl_device_atomic_capabilities capability;
} atomic_features[] = {
    {"__opencl_c_atomic_order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
    {"__opencl_c_atomic_order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST},
    {"__opencl_c_atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE},
    {"__opencl_c_atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES},
};

static cl_uint device_number(cl_device_id device, cl_device_info name)
{
    cl_uint number = 0;
    runtime->clGetDeviceInfo(device, name, sizeof number, &number, NULL);
    return number;
}

const Device *target_of(cl_device_id device)
{
    if (device_number(device, CL_DEVICE_VENDOR_ID) != INTEL_VENDOR_ID)
        return NULL;
    cl_uint pci_id = device_number(device, CL_DEVICE_ID_INTEL);
    for (size_t i = 0; i < COUNT_OF(products); i++)
        if (pci_id >= products[i].first_id && pci_id <= products[i].last_id)
            return device_find(products[i].name);
    return NULL;
}

bool includes(const cl_device_id *devices, cl_uint count, cl_device_id device)
{
    while (count && devices[count - 1] != device)
        count--;
    return count;
}

static bool is_offered(const Device *target, const char *name)
{
    return has_word(target->extensions, name) || has_word(host_extensions, name) ||
           has_word(spirv_extensions, name) || has_word(language_features, name);
}

/* Each filter drops from `list` what we do not offer, and returns the new size. */
typedef size_t Filter(const Device *target, void *list, size_t size);

static size_t filter_words(const Device *target, void *list, size_t size)
{
    (void)size;
    char *text = list, *end = text, *rest;
    for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (!is_offered(target, word))
            continue;
        size_t length = strlen(word);
        memmove(end, word, length);
        end += length;
        *end++ = ' ';
    }
    end -= end > text;
    *end = '\0';
    return end - text + 1;
}

static size_t filter_versions(const Device *target, void *list, size_t size)
{
    cl_name_version *entries = list;
    size_t kept = 0;
    for (size_t i = 0; i < size / sizeof *entries; i++)
        if (is_offered(target, entries[i].name))
            entries[kept++] = entries[i];
    return kept * sizeof *entries;
}

static cl_int reply_filtered(Reply reply, cl_device_id device, cl_device_info name, Filter *filter)
{
    size_t size = 0;
    runtime->clGetDeviceInfo(device, name, 0, NULL, &size);
    void *list = calloc(size + 1, 1);
    if (!list)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int status = runtime->clGetDeviceInfo(device, name, size, list, NULL);
    if (!status)
        status = reply_bytes(reply, list, filter(target_of(device), list, size));
    free(list);
    return status;
}

static cl_int reply_atomics(Reply reply, cl_device_id device, cl_device_info name)
{
    cl_device_atomic_capabilities theirs = 0, ours = CL_DEVICE_ATOMIC_ORDER_RELAXED |
                                                     CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    if (name == CL_DEVICE_ATOMIC_FENCE_CAPABILITIES)
        ours |= CL_DEVICE_ATOMIC_ORDER_ACQ_REL;
    for (size_t i = 0; i < COUNT_OF(atomic_features); i++)
        if (is_offered(target_of(device), atomic_features[i].feature))
            ours |= atomic_features[i].capability;
    cl_int status = runtime->clGetDeviceInfo(device, name, sizeof theirs, &theirs, NULL);
    ours &= theirs;
    return status ? status : reply_bytes(reply, &ours, sizeof ours);
}

static cl_int reply_spirv_versions(Reply reply, cl_device_info name)
{
    cl_name_version versions[SPIRV_LAST_MINOR + 1];
    char text[VERSION_SIZE], *end = text;
    for (int minor = 0; minor <= SPIRV_LAST_MINOR; minor++) {
        versions[minor] = (cl_name_version){CL_MAKE_VERSION(1, minor, 0), "SPIR-V"};
        end += sprintf(end, "%sSPIR-V_1.%d", minor ? " " : "", minor);
    }
    return name == CL_DEVICE_IL_VERSION ? reply_text(reply, text)
                                        : reply_bytes(reply, versions, sizeof versions);
}

/* Applications key their caches of binaries by this, so ours and IGC's stay apart. */
static cl_int reply_driver_version(Reply reply, cl_device_id device)
{
    char theirs[VERSION_SIZE] = "", ours[2 * VERSION_SIZE];
    cl_int status =
        runtime->clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof theirs, theirs, NULL);
    snprintf(ours, sizeof ours, "%s+genpipe", theirs);
    return status ? status : reply_text(reply, ours);
}

static cl_int CL_API_CALL get_device_info(cl_device_id device, cl_device_info name, size_t room,
                                          void *value, size_t *size)
{
    const Device *target = target_of(device);
    if (!target)
        return runtime->clGetDeviceInfo(device, name, room, value, size);
    Reply reply = {room, value, size};
    for (size_t i = 0; i < COUNT_OF(lacks); i++)
        if (lacks[i].name == name && !(lacks[i].feature && is_offered(target, lacks[i].feature)))
            return reply_bytes(reply, &(uint64_t){0}, lacks[i].size);
    switch (name) {
    case CL_DEVICE_EXTENSIONS: return reply_filtered(reply, device, name, filter_words);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
    case CL_DEVICE_OPENCL_C_FEATURES: return reply_filtered(reply, device, name, filter_versions);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES: return reply_atomics(reply, device, name);
    case CL_DEVICE_IL_VERSION:
    case CL_DEVICE_ILS_WITH_VERSION: return reply_spirv_versions(reply, name);
    case CL_DRIVER_VERSION: return reply_driver_version(reply, device);
    default: return runtime->clGetDeviceInfo(device, name, room, value, size);
    }
}

/* Intel's platform lists the extensions of its first device. */
static cl_int CL_API_CALL get_platform_info(cl_platform_id platform, cl_platform_info name,
                                            size_t room, void *value, size_t *size)
{
    cl_device_info same = name == CL_PLATFORM_EXTENSIONS ? CL_DEVICE_EXTENSIONS
                          : name == CL_PLATFORM_EXTENSIONS_WITH_VERSION
                              ? CL_DEVICE_EXTENSIONS_WITH_VERSION
                              : 0;
    cl_device_id device;
    if (same && !runtime->clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL) &&
        target_of(device))
        return get_device_info(device, same, room, value, size);
    return runtime->clGetPlatformInfo(platform, name, room, value, size);
}

void install_devices(cl_icd_dispatch *table)
{
    table->clGetDeviceInfo = get_device_info;
    table->clGetPlatformInfo = get_platform_info;
}
