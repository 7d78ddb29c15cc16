/* Kernels come from the hidden executable, and keep the application's program alive. */
#include "tools/layer/layer.h"

/* `program` is NULL for the kernels of a program made from a binary. */
static void hold_for_kernels(Program *program, cl_uint count)
{
    for (cl_uint i = 0; program && i < count; i++) {
        program->kernel_references++;
        retain_program(program);
    }
}

/* Where there is no executable, the unbuilt handle gives the right error. */
static cl_program kernel_source(const Program *program, cl_program handle)
{
    return program && program->executable && !program->is_building ? program->executable : handle;
}

static cl_kernel CL_API_CALL create_kernel(cl_program handle, const char *name, cl_int *status)
{
    lock_programs();
    Program *program = find_program(handle);
    cl_kernel kernel = runtime->clCreateKernel(kernel_source(program, handle), name, status);
    hold_for_kernels(program, kernel != NULL);
    unlock_programs();
    return kernel;
}

static cl_int CL_API_CALL create_kernels(cl_program handle, cl_uint room, cl_kernel *kernels,
                                         cl_uint *count)
{
    lock_programs();
    Program *program = find_program(handle);
    cl_program source = kernel_source(program, handle);
    cl_uint found = 0;
    /* Intel's runtime finds no kernel in an unbuilt program, and calls that success. */
    cl_int status = program && source == handle
                        ? CL_INVALID_PROGRAM_EXECUTABLE
                        : runtime->clCreateKernelsInProgram(source, room, kernels, &found);
    if (!status && kernels)
        hold_for_kernels(program, found);
    unlock_programs();
    if (!status && count)
        *count = found;
    return status;
}

static cl_kernel CL_API_CALL clone_kernel(cl_kernel original, cl_int *status)
{
    lock_programs();
    cl_kernel kernel = runtime->clCloneKernel(original, status);
    hold_for_kernels(find_program_of_kernel(kernel), 1);
    unlock_programs();
    return kernel;
}

static cl_int CL_API_CALL retain_kernel(cl_kernel kernel)
{
    lock_programs();
    hold_for_kernels(find_program_of_kernel(kernel), 1);
    unlock_programs();
    return runtime->clRetainKernel(kernel);
}

static cl_int CL_API_CALL release_kernel(cl_kernel kernel)
{
    lock_programs();
    Program *program = find_program_of_kernel(kernel);
    if (program)
        program->kernel_references--;
    unlock_programs();
    cl_int status = runtime->clReleaseKernel(kernel);
    if (program)
        release_program(program->handle);
    return status;
}

static cl_int CL_API_CALL get_kernel_info(cl_kernel kernel, cl_kernel_info name, size_t room,
                                          void *value, size_t *size)
{
    lock_programs();
    const Program *program = name == CL_KERNEL_PROGRAM ? find_program_of_kernel(kernel) : NULL;
    unlock_programs();
    if (program)
        return reply_bytes((Reply){room, value, size}, &program->handle, sizeof program->handle);
    return runtime->clGetKernelInfo(kernel, name, room, value, size);
}

void install_kernels(cl_icd_dispatch *table)
{
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCloneKernel = clone_kernel;
    table->clRetainKernel = retain_kernel;
    table->clReleaseKernel = release_kernel;
    table->clGetKernelInfo = get_kernel_info;
}
