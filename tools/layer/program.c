/* The list of source programs, and their lifetime. */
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

static Program *new_program(cl_program handle)
{
    cl_uint count;
    if (runtime->clGetProgramInfo(handle, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL))
        return NULL;
    cl_device_id devices[count];
    if (runtime->clGetProgramInfo(handle, CL_PROGRAM_DEVICES, sizeof devices, devices, NULL))
        return NULL;
    Program *program = calloc(1, sizeof *program + count * sizeof(Build));
    if (!program)
        return NULL;
    program->handle = handle;
    program->references = 1;
    program->device_count = count;
    for (cl_uint i = 0; i < count; i++)
        program->builds[i] = (Build){.device = devices[i], .status = CL_BUILD_NONE};
    return program;
}

static cl_program CL_API_CALL create_with_source(cl_context context, cl_uint count,
                                                 const char **strings, const size_t *lengths,
                                                 cl_int *status)
{
    cl_program handle =
        runtime->clCreateProgramWithSource(context, count, strings, lengths, status);
    if (!handle)
        return NULL;
    Program *program = new_program(handle);
    if (!program) {
        runtime->clReleaseProgram(handle);
        return no_object(status, CL_OUT_OF_HOST_MEMORY);
    }
    lock_programs();
    program->next = programs;
    programs = program;
    unlock_programs();
    return handle;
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
    for (cl_uint i = 0; i < program->device_count; i++)
        clear_build(&program->builds[i]);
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
    table->clRetainProgram = retain_handle;
    table->clReleaseProgram = release_program;
}
