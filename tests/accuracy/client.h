/* Building and running the kernels of a sweep. */
#pragma once

#include "lib/opencl.h"

/* Lets a kernel name vloadN and vstoreN for scalars too. */
static const char scalar_accesses[] = "#define vload(i, p) (p)[i]\n"
                                      "#define vstore(value, i, p) ((p)[i] = (value))\n";

static cl_program build_program(const char *source, const char *options, const char *what)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(cl.context, 1, &source, NULL, &status);
    check(status, what);
    build_or_fail(program, options, what);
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
