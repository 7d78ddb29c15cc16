/* What launch and the tests' OpenCL clients share. One file of each includes it. */
#pragma once

#include "lib/file.h"

#include <CL/cl.h>
#include <stdio.h>
#include <string.h>

static struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} cl;

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS)
        fail("%s: OpenCL error %d", what, status);
}

/* The first GPU, or else the first device. */
static void open_first_device(void)
{
    enum { MAX_PLATFORMS = 16 };
    static const cl_device_type kinds[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count;
    check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "finding a platform");
    cl_int status = CL_DEVICE_NOT_FOUND;
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (size_t i = 0; i < MIN(count, MAX_PLATFORMS) && status; i++)
            status = clGetDeviceIDs(platforms[i], kinds[kind], 1, &cl.device, NULL);
    check(status, "finding a device");
    cl.context = clCreateContext(NULL, 1, &cl.device, NULL, NULL, &status);
    check(status, "creating a context");
    cl.queue = clCreateCommandQueueWithProperties(cl.context, cl.device, NULL, &status);
    check(status, "creating a queue");
}

static void build_or_fail(cl_program program, const char *options, const char *what)
{
    cl_int status = clBuildProgram(program, 1, &cl.device, options, NULL, NULL);
    if (status == CL_SUCCESS)
        return;
    size_t size = 0;
    clGetProgramBuildInfo(program, cl.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = allocate(size + 1, 1);
    clGetProgramBuildInfo(program, cl.device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    fputs(log, stderr);
    free(log);
    fail("building %s: OpenCL error %d", what, status);
}

/* From a file of OpenCL C, or a device binary. */
static inline cl_program load_program(const char *path, const char *options)
{
    cl_program program;
    Bytes file = read_file(path);
    cl_int status;
    if (!file.count) /* OpenCL would search it for the end of a string */
        fail("%s is empty", path);
    if (file.count >= 4 && !memcmp(file.items, "\177ELF", 4))
        program = clCreateProgramWithBinary(cl.context, 1, &cl.device, &file.count,
                                            (const uint8_t **)&file.items, NULL, &status);
    else
        program = clCreateProgramWithSource(cl.context, 1, (const char **)&file.items, &file.count,
                                            &status);
    check(status, path);
    build_or_fail(program, options, path);
    return program;
}
