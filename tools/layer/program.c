/* The list of our programs, and their lifetime. */
#include "tools/layer/layer.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Program *programs;

void lock_programs(void)
{
    pthread_mutex_lock(&lock);
}

void unlock_programs(void)
{
    pthread_mutex_unlock(&lock);
}

Program *find_program(cl_program handle)
{
    Program *program = programs;
    while (program && program->handle != handle)
        program = program->next;
    return program;
}

Program *find_program_of_kernel(cl_kernel kernel)
{
    cl_program executable;
    if (runtime->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof executable, &executable, NULL))
        return NULL;
    Program *program = programs;
    while (program && program->executable != executable)
        program = program->next;
    return program;
}

Build *find_build(Program *program, cl_device_id device)
{
    for (cl_uint i = 0; i < program->device_count; i++)
        if (program->builds[i].device == device)
            return &program->builds[i];
    return NULL;
}

/* Takes over the handle, which is for all the devices of its context. */
static Program *list_program(Origin origin, cl_program handle, cl_uint count,
                             const cl_device_id *devices, cl_int *status)
{
    cl_uint all_count = 1;
    runtime->clGetProgramInfo(handle, CL_PROGRAM_NUM_DEVICES, sizeof all_count, &all_count, NULL);
    cl_device_id all[all_count];
    cl_int error = runtime->clGetProgramInfo(handle, CL_PROGRAM_DEVICES, sizeof all, all, NULL);
    if (!devices)
        devices = all, count = all_count;
    for (cl_uint i = 0; i < count && !error; i++)
        if (!includes(all, all_count, devices[i]) || includes(devices, i, devices[i]))
            error = CL_INVALID_DEVICE;
    Program *program = error ? NULL : calloc(1, sizeof *program + count * sizeof(Build));
    if (!program) {
        runtime->clReleaseProgram(handle);
        return no_object(status, error ? error : CL_OUT_OF_HOST_MEMORY);
    }
    *program =
        (Program){.handle = handle, .origin = origin, .references = 1, .device_count = count};
    for (cl_uint i = 0; i < count; i++)
        program->builds[i] = (Build){.device = devices[i], .status = CL_BUILD_NONE};
    lock_programs();
    program->next = programs;
    programs = program;
    unlock_programs();
    return program;
}

Program *create_program(Origin origin, cl_context context, cl_uint count,
                        const cl_device_id *devices, cl_int *status)
{
    cl_program handle =
        runtime->clCreateProgramWithSource(context, 1, &(const char *){" "}, NULL, status);
    return handle ? list_program(origin, handle, count, devices, status) : NULL;
}

static cl_program CL_API_CALL create_with_source(cl_context context, cl_uint count,
                                                 const char **strings, const size_t *lengths,
                                                 cl_int *status)
{
    cl_program handle =
        runtime->clCreateProgramWithSource(context, count, strings, lengths, status);
    return handle && list_program(FROM_SOURCE, handle, 0, NULL, status) ? handle : NULL;
}

/* Their code is IGC's. */
static cl_program CL_API_CALL create_with_built_in_kernels(cl_context context, cl_uint count,
                                                           const cl_device_id *devices,
                                                           const char *names, cl_int *status)
{
    (void)context, (void)count, (void)devices, (void)names;
    return no_object(
        status, refuse(CL_INVALID_VALUE, "clCreateProgramWithBuiltInKernels is not supported"));
}

cl_int unlisted_error(cl_program handle)
{
    bool is_program =
        handle && !runtime->clGetProgramInfo(handle, CL_PROGRAM_NUM_DEVICES, 0, NULL, NULL);
    return is_program ? CL_INVALID_OPERATION : CL_INVALID_PROGRAM;
}

cl_int retain_program(Program *program)
{
    program->references++;
    return runtime->clRetainProgram(program->handle);
}

static cl_int CL_API_CALL retain_handle(cl_program handle)
{
    lock_programs();
    Program *program = find_program(handle);
    cl_int status = program ? retain_program(program) : runtime->clRetainProgram(handle);
    unlock_programs();
    return status;
}

static void unlist(const Program *program)
{
    Program **link = &programs;
    while (*link != program)
        link = &(*link)->next;
    *link = program->next;
}

static void destroy(Program *program)
{
    if (program->executable)
        runtime->clReleaseProgram(program->executable);
    for (cl_uint i = 0; i < program->device_count; i++) {
        clear_build(&program->builds[i]);
        free(program->builds[i].given.data);
    }
    free(program->il.data);
    free(program->specialized_il.data);
    free(program);
}

cl_int release_program(cl_program handle)
{
    lock_programs();
    Program *program = find_program(handle);
    bool is_last = program && !--program->references;
    if (is_last)
        unlist(program);
    unlock_programs();
    if (is_last)
        destroy(program);
    return runtime->clReleaseProgram(handle);
}

void install_programs(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create_with_source;
    table->clCreateProgramWithBuiltInKernels = create_with_built_in_kernels;
    table->clRetainProgram = retain_handle;
    table->clReleaseProgram = release_program;
}
