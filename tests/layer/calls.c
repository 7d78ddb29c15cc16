/* Makes OpenCL calls through the layer and checks the answers: calls CASE. See tests/layer.bats. */
#include "tests/layer/client.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum { THREADS = 4 };

static const char two_kernels[] =
    "kernel void store(global int *out) { *out = VALUE; }\n"
    "kernel __attribute__((reqd_work_group_size(8, 2, 1)))\n"
    "void shaped(global const float4 *restrict in, local volatile int *scratch,\n"
    "            constant uint *table, ushort count) {}\n";

static cl_program built(const char *options)
{
    cl_program program = create(two_kernels);
    EXPECT(build(program, options) == CL_SUCCESS);
    return program;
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

    cl_program other = create("kernel void shaped(long n) {}");
    EXPECT(!build(other, ""));
    expect_argument(kernel_of(other, "shaped"), 0, "n", "long", CL_KERNEL_ARG_ADDRESS_PRIVATE,
                    CL_KERNEL_ARG_TYPE_NONE);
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

static void test_binary(void)
{
    cl_program program = built("-DVALUE=9 -cl-kernel-arg-info");
    Bytes binary = binary_of(program);
    cl_int status;
    cl_program copy = from_binary(binary, &status);
    EXPECT(copy && build(copy, "") == CL_SUCCESS);
    cl_kernel kernel = kernel_of(copy, "store");
    EXPECT(ASK(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM) == copy);
    EXPECT(same(TEXT(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME), "out"));
    EXPECT(stored_by(kernel) == 9);
    Bytes again = binary_of(copy);
    EXPECT(again.count == binary.count && !memcmp(again.items, binary.items, binary.count));
    binary.count = 100;
    EXPECT(!from_binary(binary, &status) && status == CL_INVALID_BINARY);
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
    EXPECT(strstr(TEXT(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION), "SPIR-V_1.0 SPIR-V_1.1"));
    EXPECT(lists(CL_DEVICE_ILS_WITH_VERSION, "SPIR-V"));
    EXPECT(lists(CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_khr_il_program"));
    EXPECT(ASK(cl_bool, clGetDeviceInfo, device, CL_DEVICE_LINKER_AVAILABLE));
    EXPECT(strstr(TEXT(clGetDeviceInfo, device, CL_DRIVER_VERSION), "+genpipe"));
    EXPECT(ASK(cl_ulong, clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE) == 65536);
}

static void test_refusals(void)
{
    static const cl_uint spirv[] = {0x07230203, 0x10000, 0, 1, 0};
    cl_int status;
    EXPECT(!from_binary((Bytes){.items = (uint8_t *)spirv, .count = sizeof spirv}, &status) &&
           status == CL_INVALID_BINARY);
    EXPECT(!clCreateProgramWithBuiltInKernels(context, 1, &device, "any", &status));
}

static const Case cases[] = {
    {"unbuilt", test_unbuilt}, {"program", test_program},   {"kernel", test_kernel},
    {"rebuild", test_rebuild}, {"callback", test_callback}, {"lifetime", test_lifetime},
    {"binary", test_binary},   {"threads", test_threads},   {"daemon", test_daemon},
    {"device", test_device},   {"refusals", test_refusals},
};

int main(int argc, char **argv)
{
    return run_case(cases, COUNT_OF(cases), argc, argv);
}
