/* Runs LAUNCHES kernels, and one of the runtime's copies, over shared virtual memory with no visit
 * from the host between them. Prints the sum of the results and whether time passed on the GPU. */
#include "lib/fail.h"

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 64, SIZE = COUNT * sizeof(cl_uint) };

static const char *source = "kernel void bump(global uint *data)"
                            "{ data[get_global_id(0)] += get_global_id(0); }";

static cl_int status;

static void check(cl_int result, const char *action)
{
    if (result != CL_SUCCESS)
        fail("cannot %s: OpenCL error %d", action, result);
}

static cl_kernel build_kernel(cl_context context)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, "", NULL, NULL), "build");
    cl_kernel kernel = clCreateKernel(program, "bump", &status);
    check(status, "find the kernel");
    return kernel;
}

static cl_ulong time_of(cl_event event, cl_profiling_info moment)
{
    cl_ulong time;
    check(clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL), "read a time");
    return time;
}

/* The runtime must not try to read the data back into the constant. */
static void write_constant(cl_context context, cl_command_queue queue)
{
    static _Alignas(64) const cl_uint constant[COUNT] = {1};
    cl_mem buffer = clCreateBuffer(context, 0, SIZE, NULL, &status);
    check(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, SIZE, constant, 0, NULL, NULL), "write");
}

int main(int count, char **arguments)
{
    tool_name = "svm";
    long launches = count == 2 ? strtol(arguments[1], NULL, 10) : 0;
    if (launches < 1)
        fail_usage("usage: svm LAUNCHES");
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL), "find a GPU");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    const cl_queue_properties timed[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, timed, &status);
    check(status, "create a queue");
    cl_kernel kernel = build_kernel(context);

    write_constant(context, queue);

    cl_uint *data = clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE, 0);
    cl_uint *copy = clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE, 0);
    check(clEnqueueSVMMemFill(queue, data, &(cl_uint){1}, sizeof *data, SIZE, 0, NULL, NULL),
          "fill");
    check(clSetKernelArgSVMPointer(kernel, 0, data), "set the argument");
    cl_event first = NULL;
    for (long i = 0; i < launches; i++)
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL,
                                     i ? NULL : &first),
              "launch");
    check(clEnqueueSVMMemcpy(queue, CL_FALSE, copy, data, SIZE, 0, NULL, NULL), "copy");
    check(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, copy, SIZE, 0, NULL, NULL), "map");

    cl_uint sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += copy[i];
    int took_time =
        time_of(first, CL_PROFILING_COMMAND_END) > time_of(first, CL_PROFILING_COMMAND_START);
    printf("%u %s\n", sum, took_time ? "timed" : "untimed");
    return EXIT_SUCCESS;
}
