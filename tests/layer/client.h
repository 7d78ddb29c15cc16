/* Shared by the programs that make OpenCL calls and check the answers. */
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "lib/memory.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <string.h>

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

enum { TEXT_SIZE = 16384 };

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static char text[TEXT_SIZE] __attribute__((unused));

static inline bool same(const char *a, const char *b)
{
    return !strcmp(a, b);
}

static inline cl_program create(const char *source)
{
    /* Two pieces, one of them ended by its length. */
    const char *pieces[] = {"/* start */ ignored", source};
    size_t lengths[] = {strlen("/* start */"), 0};
    cl_program program = clCreateProgramWithSource(context, 2, pieces, lengths, NULL);
    EXPECT(program);
    return program;
}

static inline cl_int build(cl_program program, const char *options)
{
    return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

static inline cl_kernel kernel_of(cl_program program, const char *name)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    EXPECT(kernel);
    return kernel;
}

/* Runs `store`, releases it, and gives what it stored. */
static inline int stored_by(cl_kernel kernel)
{
    int value = 0;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
    EXPECT(!clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    EXPECT(!clEnqueueTask(queue, kernel, 0, NULL, NULL));
    EXPECT(!clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    EXPECT(!clReleaseMemObject(buffer) && !clReleaseKernel(kernel));
    return value;
}

static inline Bytes binary_of(cl_program program)
{
    size_t size = ASK(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    Bytes binary = {allocate(size, 1), size, size};
    EXPECT(
        !clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary.items, &binary.items, NULL));
    return binary;
}

static inline cl_program from_binary(Bytes binary, cl_int *status)
{
    cl_int verdict;
    cl_program program = clCreateProgramWithBinary(
        context, 1, &device, &binary.count, (const uint8_t **)&binary.items, &verdict, status);
    EXPECT(verdict == *status);
    return program;
}

typedef struct {
    const char *name;
    void (*test)(void);
} Case;

/* Runs the case that the program's argument names. */
static inline int run_case(const Case *cases, size_t count, int argc, char **argv)
{
    tool_name = argv[0];
    size_t chosen = 0;
    while (argc != 2 || !same(cases[chosen].name, argv[1]))
        if (++chosen == count)
            fail_usage("usage: %s CASE", argv[0]);
    EXPECT(!clGetPlatformIDs(1, &platform, NULL));
    EXPECT(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    EXPECT(context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
    EXPECT(queue = clCreateCommandQueue(context, device, 0, NULL));
    cases[chosen].test();
    return EXIT_SUCCESS;
}
