/* Building and running kernels on the first device of the first OpenCL platform. */
#pragma once

#include "lib/memory.h"

#include <CL/cl.h>

/* Lets a kernel name vloadN and vstoreN for scalars too. */
static const char scalar_accesses[] = "#define vload(i, p) (p)[i]\n"
                                      "#define vstore(value, i, p) ((p)[i] = (value))\n";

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

static void open_device(void)
{
    cl_platform_id platform;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &cl.device, NULL), "finding a device");
    cl.context = clCreateContext(NULL, 1, &cl.device, NULL, NULL, &status);
    check(status, "creating a context");
    cl.queue = clCreateCommandQueueWithProperties(cl.context, cl.device, NULL, &status);
    check(status, "creating a queue");
}

static cl_program build_program(const char *source, const char *options, const char *what)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(cl.context, 1, &source, NULL, &status);
    check(status, what);
    if (clBuildProgram(program, 1, &cl.device, options, NULL, NULL)) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, cl.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fail("cannot build %s:\n%s", what, log);
    }
    return program;
}

/* Each of the buffers is an argument, a null pointer if it is empty. The last one is read back. */
static void run_kernel(cl_program program, const char *name, size_t items, Bytes *buffers,
                       size_t count)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, name);
    cl_mem *memories = NEW_ARRAY(cl_mem, count);
    for (size_t i = 0; i < count; i++) {
        if (buffers[i].count)
            memories[i] = clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, buffers[i].count,
                                         buffers[i].items, &status);
        check(status, "creating a buffer");
        check(clSetKernelArg(kernel, i, sizeof(cl_mem), &memories[i]), "setting an argument");
    }
    check(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL), name);
    check(clEnqueueReadBuffer(cl.queue, memories[count - 1], CL_TRUE, 0, buffers[count - 1].count,
                              buffers[count - 1].items, 0, NULL, NULL),
          "reading the results");
    for (size_t i = 0; i < count; i++)
        if (memories[i])
            clReleaseMemObject(memories[i]);
    free(memories);
    clReleaseKernel(kernel);
}
