/* Makes OpenCL calls through the layer and checks the answers: calls CASE. See tests/layer.bats. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "lib/memory.h"

#include <CL/cl_ext.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail("line %d: %s", __LINE__, #condition))

/* The answer to a query that must succeed; its first arguments follow the function. */
#define ASK(type, function, ...)                                                                   \
    __extension__({                                                                                \
        type answer_;                                                                              \
        EXPECT(function(__VA_ARGS__, sizeof answer_, &answer_, NULL) == CL_SUCCESS);               \
        answer_;                                                                                   \
    })
#define TEXT(function, ...)                                                                        \
    __extension__({                                                                                \
        size_t size_;                                                                              \
        EXPECT(function(__VA_ARGS__, 0, NULL, &size_) == CL_SUCCESS && size_ <= sizeof text);      \
        EXPECT(function(__VA_ARGS__, size_, text, NULL) == CL_SUCCESS);                            \
        EXPECT(strlen(text) + 1 == size_);                                                         \
        text;                                                                                      \
    })
#define BUILD_TEXT(program, name) TEXT(clGetProgramBuildInfo, program, device, name)
#define BUILD_NUMBER(program, name) ASK(cl_int, clGetProgramBuildInfo, program, device, name)

enum { THREADS = 4, TEXT_SIZE = 16384 };

static const char two_kernels[] =
    "kernel void store(global int *out) { *out = VALUE; }\n"
    "kernel __attribute__((reqd_work_group_size(8, 2, 1)))\n"
    "void shaped(global const float4 *restrict in, local volatile int *scratch,\n"
    "            constant uint *table, ushort count) {}\n";

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static char text[TEXT_SIZE];

static bool same(const char *a, const char *b)
{
    return !strcmp(a, b);
}

static cl_program create(const char *source)
{
    /* Two pieces, one of them ended by its length. */
    const char *pieces[] = {"/* start */ ignored", source};
    size_t lengths[] = {strlen("/* start */"), 0};
    cl_program program = clCreateProgramWithSource(context, 2, pieces, lengths, NULL);
    EXPECT(program);
    return program;
}

static cl_int build(cl_program program, const char *options)
{
    return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

static cl_program built(const char *options)
{
    cl_program program = create(two_kernels);
    EXPECT(build(program, options) == CL_SUCCESS);
    return program;
}

static cl_kernel kernel_of(cl_program program, const char *name)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    EXPECT(kernel);
    return kernel;
}

/* Runs `store`, releases it, and gives what it stored. */
static int stored_by(cl_kernel kernel)
{
    int value = 0;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
    EXPECT(!clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    EXPECT(!clEnqueueTask(queue, kernel, 0, NULL, NULL));
    EXPECT(!clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    EXPECT(!clReleaseMemObject(buffer) && !clReleaseKernel(kernel));
    return value;
}

static void test_unbuilt(void)
{
    cl_program program = create(two_kernels);
    cl_int status;
    cl_uint count;
    size_t kernels;
    EXPECT(BUILD_NUMBER(program, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_NONE);
    EXPECT(BUILD_NUMBER(program, CL_PROGRAM_BINARY_TYPE) == CL_PROGRAM_BINARY_TYPE_NONE);
    EXPECT(same(BUILD_TEXT(program, CL_PROGRAM_BUILD_LOG), ""));
    EXPECT(ASK(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES) == 0);
    EXPECT(!clCreateKernel(program, "store", &status) && status == CL_INVALID_PROGRAM_EXECUTABLE);
    EXPECT(clCreateKernelsInProgram(program, 0, NULL, &count) == CL_INVALID_PROGRAM_EXECUTABLE);
    EXPECT(clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL) ==
           CL_INVALID_PROGRAM_EXECUTABLE);

    EXPECT(clBuildProgram(program, 1, NULL, "", NULL, NULL) == CL_INVALID_VALUE);
    EXPECT(clBuildProgram(program, 0, NULL, "", NULL, text) == CL_INVALID_VALUE);
    EXPECT(clBuildProgram(program, 1, &(cl_device_id){NULL}, "", NULL, NULL) == CL_INVALID_DEVICE);
}

static void test_program(void)
{
    cl_program program = built("-D VALUE=7");
    EXPECT(BUILD_NUMBER(program, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_SUCCESS);
    EXPECT(BUILD_NUMBER(program, CL_PROGRAM_BINARY_TYPE) == CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    EXPECT(same(BUILD_TEXT(program, CL_PROGRAM_BUILD_OPTIONS), "-D VALUE=7"));
    EXPECT(same(TEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE) + strlen("/* start */"),
                two_kernels));
    EXPECT(same(TEXT(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "store;shaped"));
    EXPECT(ASK(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS) == 2);
    EXPECT(ASK(cl_context, clGetProgramInfo, program, CL_PROGRAM_CONTEXT) == context);
    EXPECT(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, 2, text, NULL) ==
           CL_INVALID_VALUE);

    cl_int status;
    EXPECT(!clCreateKernel(program, "absent", &status) && status == CL_INVALID_KERNEL_NAME);
    cl_kernel kernels[2];
    cl_uint count;
    EXPECT(!clCreateKernelsInProgram(program, 2, kernels, &count) && count == 2);
    EXPECT(ASK(cl_program, clGetKernelInfo, kernels[1], CL_KERNEL_PROGRAM) == program);
    EXPECT(stored_by(kernels[0]) == 7);
}

static void expect_argument(cl_kernel kernel, cl_uint i, const char *name, const char *type,
                            cl_uint address, cl_bitfield qualifiers)
{
    EXPECT(same(TEXT(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_NAME), name));
    EXPECT(same(TEXT(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME), type));
    EXPECT(ASK(cl_uint, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER) == address);
    EXPECT(ASK(cl_bitfield, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER) ==
           qualifiers);
    EXPECT(ASK(cl_uint, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER) ==
           CL_KERNEL_ARG_ACCESS_NONE);
}

static void test_kernel(void)
{
    cl_kernel kernel = kernel_of(built("-DVALUE=1 -cl-kernel-arg-info"), "shaped");
    EXPECT(ASK(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS) == 4);
    EXPECT(strstr(TEXT(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES),
                  "reqd_work_group_size(8, 2, 1)"));
    size_t shape[3];
    EXPECT(!clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                     sizeof shape, shape, NULL));
    EXPECT(shape[0] == 8 && shape[1] == 2 && shape[2] == 1);

    expect_argument(kernel, 0, "in", "float4*", CL_KERNEL_ARG_ADDRESS_GLOBAL,
                    CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
    expect_argument(kernel, 1, "scratch", "int*", CL_KERNEL_ARG_ADDRESS_LOCAL,
                    CL_KERNEL_ARG_TYPE_VOLATILE);
    expect_argument(kernel, 2, "table", "uint*", CL_KERNEL_ARG_ADDRESS_CONSTANT,
                    CL_KERNEL_ARG_TYPE_CONST);
    expect_argument(kernel, 3, "count", "ushort", CL_KERNEL_ARG_ADDRESS_PRIVATE,
                    CL_KERNEL_ARG_TYPE_NONE);
    EXPECT(clGetKernelArgInfo(kernel, 4, CL_KERNEL_ARG_NAME, 0, NULL, NULL) ==
           CL_INVALID_ARG_INDEX);
}

static void test_rebuild(void)
{
    cl_program program = built("-DVALUE=1");
    cl_kernel kernel = kernel_of(program, "store");
    EXPECT(build(program, "-DVALUE=2") == CL_INVALID_OPERATION);
    EXPECT(stored_by(kernel) == 1);

    EXPECT(build(program, NULL) == CL_BUILD_PROGRAM_FAILURE);
    EXPECT(BUILD_NUMBER(program, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_ERROR);
    EXPECT(strstr(BUILD_TEXT(program, CL_PROGRAM_BUILD_LOG), "undeclared identifier 'VALUE'"));
    EXPECT(!clCreateKernel(program, "store", NULL));

    EXPECT(build(program, "-DVALUE=3") == CL_SUCCESS);
    EXPECT(same(BUILD_TEXT(program, CL_PROGRAM_BUILD_LOG), ""));
    EXPECT(stored_by(kernel_of(program, "store")) == 3);
}

static void CL_CALLBACK note_status(cl_program program, void *status)
{
    *(cl_build_status *)status = BUILD_NUMBER(program, CL_PROGRAM_BUILD_STATUS);
}

static void test_callback(void)
{
    cl_program program = create(two_kernels);
    cl_build_status status = CL_BUILD_NONE;
    EXPECT(clBuildProgram(program, 1, &device, "", note_status, &status) != CL_SUCCESS);
    EXPECT(status == CL_BUILD_ERROR);
    EXPECT(clBuildProgram(program, 1, &device, "-DVALUE=1", note_status, &status) == CL_SUCCESS);
    EXPECT(status == CL_BUILD_SUCCESS);
}

static void CL_CALLBACK note_end(cl_context ended, void *is_gone)
{
    (void)ended;
    *(bool *)is_gone = true;
}

static void test_lifetime(void)
{
    cl_program program = built("-DVALUE=5");
    EXPECT(!clRetainProgram(program));
    EXPECT(ASK(cl_uint, clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT) == 2);
    cl_kernel kernel = kernel_of(program, "store"), clone = clCloneKernel(kernel, NULL);
    EXPECT(!clReleaseProgram(program) && !clReleaseProgram(program));
    EXPECT(!clRetainKernel(clone) && !clReleaseKernel(clone) && !clReleaseKernel(kernel));

    EXPECT(ASK(cl_program, clGetKernelInfo, clone, CL_KERNEL_PROGRAM) == program);
    EXPECT(same(BUILD_TEXT(program, CL_PROGRAM_BUILD_OPTIONS), "-DVALUE=5"));
    EXPECT(stored_by(clone) == 5);

    /* A program that we leaked would keep the context alive. */
    static bool is_gone;
    EXPECT(!clSetContextDestructorCallback(context, note_end, &is_gone));
    EXPECT(!clReleaseCommandQueue(queue) && !clReleaseContext(context));
    EXPECT(is_gone);
}

static cl_program from_binary(const unsigned char *binary, size_t size, cl_int *status)
{
    cl_int verdict;
    cl_program program =
        clCreateProgramWithBinary(context, 1, &device, &size, &binary, &verdict, status);
    EXPECT(verdict == *status);
    return program;
}

static void test_binary(void)
{
    cl_program program = built("-DVALUE=9 -cl-kernel-arg-info");
    size_t size = ASK(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    unsigned char *binary = allocate(size, 1);
    EXPECT(!clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));

    cl_int status;
    cl_program copy = from_binary(binary, size, &status);
    EXPECT(copy && build(copy, "") == CL_SUCCESS);
    cl_kernel kernel = kernel_of(copy, "store");
    EXPECT(ASK(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM) == copy);
    EXPECT(same(TEXT(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME), "out"));
    EXPECT(stored_by(kernel) == 9);
    EXPECT(!from_binary(binary, 100, &status) && status == CL_INVALID_BINARY);
}

static void *build_in_thread(void *number)
{
    char *options = format_text("-DVALUE=%d", *(int *)number);
    cl_program program = built(options);
    cl_kernel kernel = kernel_of(program, "store");
    EXPECT(!clReleaseProgram(program));
    free(options);
    return kernel;
}

static void test_threads(void)
{
    pthread_t threads[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = 10 + i;
        EXPECT(!pthread_create(&threads[i], NULL, build_in_thread, &numbers[i]));
    }
    for (int i = 0; i < THREADS; i++) {
        void *kernel;
        EXPECT(!pthread_join(threads[i], &kernel));
        EXPECT(stored_by(kernel) == numbers[i]);
    }
}

static void test_daemon(void)
{
    EXPECT(signal(SIGCHLD, SIG_IGN) != SIG_ERR && !chdir("/"));
    EXPECT(!close(STDIN_FILENO) && !close(STDOUT_FILENO));
    EXPECT(build(create(two_kernels), "") == CL_BUILD_PROGRAM_FAILURE);
    EXPECT(stored_by(kernel_of(built("-DVALUE=4"), "store")) == 4);
}

static void test_refusals(void)
{
    static const cl_uint spirv[] = {0x07230203, 0x10000, 0, 1, 0};
    cl_int status;
    EXPECT(!clCreateProgramWithIL(context, spirv, sizeof spirv, &status) &&
           status == CL_INVALID_OPERATION);
    clCreateProgramWithILKHR_fn create_with_il =
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
    EXPECT(!create_with_il(context, spirv, sizeof spirv, &status) &&
           status == CL_INVALID_OPERATION);
    EXPECT(!from_binary((const unsigned char *)spirv, sizeof spirv, &status) &&
           status == CL_INVALID_BINARY);
    EXPECT(!clCreateProgramWithBuiltInKernels(context, 1, &device, "any", &status));

    cl_program program = create(two_kernels);
    EXPECT(clCompileProgram(program, 0, NULL, "-DVALUE=1", 0, NULL, NULL, NULL, NULL) ==
           CL_COMPILE_PROGRAM_FAILURE);
    EXPECT(strstr(BUILD_TEXT(program, CL_PROGRAM_BUILD_LOG), "clCompileProgram is not supported"));
    EXPECT(!clLinkProgram(context, 0, NULL, "", 1, &program, NULL, NULL, &status) &&
           status == CL_LINKER_NOT_AVAILABLE);
}

static bool lists(cl_device_info query, const char *name)
{
    cl_name_version entries[TEXT_SIZE / sizeof(cl_name_version)];
    size_t size;
    EXPECT(!clGetDeviceInfo(device, query, sizeof entries, entries, &size));
    for (size_t i = 0; i < size / sizeof *entries; i++)
        if (same(entries[i].name, name))
            return true;
    return false;
}

static bool is_defined(const char *macro)
{
    char *source = format_text("#ifndef %s\n#error\n#endif\n", macro);
    bool found = build(create(source), "-cl-std=CL3.0") == CL_SUCCESS;
    free(source);
    return found;
}

/* A feature's query, its name in the device's lists and its macro all say the same. */
static void expect_agreement(cl_device_info query, const char *name)
{
    cl_ulong answer = 0;
    EXPECT(!clGetDeviceInfo(device, query, sizeof answer, &answer, NULL));
    bool is_listed =
        lists(CL_DEVICE_EXTENSIONS_WITH_VERSION, name) || lists(CL_DEVICE_OPENCL_C_FEATURES, name);
    if (is_listed != (answer != 0) || (is_listed && !is_defined(name)))
        fail("the answers about %s disagree", name);
}

static void test_device(void)
{
    const char *extensions = TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
    EXPECT(strstr(extensions, "cl_khr_int64_base_atomics") && strstr(extensions, "cl_khr_icd"));
    EXPECT(!strstr(extensions, "cl_khr_spir "));
    EXPECT(!strstr(TEXT(clGetPlatformInfo, platform, CL_PLATFORM_EXTENSIONS), "cl_khr_spir "));
    EXPECT(lists(CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_khr_byte_addressable_store"));
    EXPECT(!lists(CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_khr_spir"));
    EXPECT(lists(CL_DEVICE_OPENCL_C_FEATURES, "__opencl_c_int64"));
    EXPECT(!lists(CL_DEVICE_OPENCL_C_FEATURES, "__opencl_c_pipes"));
    EXPECT(!is_defined("__opencl_c_pipes"));
    expect_agreement(CL_DEVICE_DOUBLE_FP_CONFIG, "cl_khr_fp64");
    expect_agreement(CL_DEVICE_DOUBLE_FP_CONFIG, "__opencl_c_fp64");
    expect_agreement(CL_DEVICE_HALF_FP_CONFIG, "cl_khr_fp16");
    expect_agreement(CL_DEVICE_IMAGE_SUPPORT, "__opencl_c_images");
    expect_agreement(CL_DEVICE_PIPE_SUPPORT, "__opencl_c_pipes");
    expect_agreement(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, "__opencl_c_generic_address_space");
    EXPECT(ASK(cl_bool, clGetDeviceInfo, device, CL_DEVICE_IMAGE_SUPPORT) ==
           is_defined("__IMAGE_SUPPORT__"));
    EXPECT(same(TEXT(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION), ""));
    EXPECT(strstr(TEXT(clGetDeviceInfo, device, CL_DRIVER_VERSION), "+genpipe"));
    EXPECT(ASK(cl_ulong, clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE) == 65536);
}

static const struct {
    const char *name;
    void (*test)(void);
} cases[] = {
    {"unbuilt", test_unbuilt}, {"program", test_program},   {"kernel", test_kernel},
    {"rebuild", test_rebuild}, {"callback", test_callback}, {"lifetime", test_lifetime},
    {"binary", test_binary},   {"threads", test_threads},   {"daemon", test_daemon},
    {"device", test_device},   {"refusals", test_refusals},
};

int main(int argc, char **argv)
{
    tool_name = "calls";
    size_t chosen = 0;
    while (argc != 2 || !same(cases[chosen].name, argv[1]))
        if (++chosen == COUNT_OF(cases))
            fail_usage("usage: calls CASE");
    EXPECT(!clGetPlatformIDs(1, &platform, NULL));
    EXPECT(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    EXPECT(context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
    EXPECT(queue = clCreateCommandQueue(context, device, 0, NULL));
    cases[chosen].test();
}
