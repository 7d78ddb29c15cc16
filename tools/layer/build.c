/* The course of a build, a compilation or a link. The lock is free while the compiler runs, so
 * threads build side by side. The work is done on a draft of the program's builds, which replaces
 * them at the end. */
#include "tools/layer/layer.h"

#include <string.h>

static bool is_requested(const BuildRequest *request, cl_device_id device)
{
    return !request->devices || includes(request->devices, request->device_count, device);
}

static cl_int check_request(const BuildRequest *request, Program *program)
{
    if (!request->devices != !request->device_count || (request->user_data && !request->callback))
        return CL_INVALID_VALUE;
    if (!program)
        return unlisted_error(request->handle);
    for (cl_uint i = 0; i < request->device_count; i++)
        if (!find_build(program, request->devices[i]))
            return CL_INVALID_DEVICE;
    bool is_busy = program->is_building || program->kernel_references;
    return is_busy || !(request->origins >> program->origin & 1) ? CL_INVALID_OPERATION
                                                                 : CL_SUCCESS;
}

/* Makes the program ours until finish_build. */
static cl_int start_build(const BuildRequest *request, Program **started)
{
    lock_programs();
    Program *program = *started = find_program(request->handle);
    cl_int status = check_request(request, program);
    if (!status) {
        retain_program(program);
        program->is_building = true;
        for (cl_uint i = 0; i < program->device_count; i++) {
            Build *build = &program->builds[i];
            if (is_requested(request, build->device)) {
                clear_build(build);
                build->status = CL_BUILD_IN_PROGRESS;
            }
        }
    }
    unlock_programs();
    return status;
}

static void finish_build(Program *program, const Build *draft, cl_program executable)
{
    lock_programs();
    cl_program earlier = program->executable;
    memcpy(program->builds, draft, program->device_count * sizeof *draft);
    program->executable = executable;
    program->is_building = false;
    unlock_programs();
    if (earlier)
        runtime->clReleaseProgram(earlier);
}

static void mark_failed(Build *build)
{
    build->status = CL_BUILD_ERROR;
    free(build->binary.data);
    build->binary = (Blob){0};
    build->type = CL_PROGRAM_BINARY_TYPE_NONE;
}

/* Hands the runtime every executable there is. Gives no executable if there is none. */
static cl_int load(const Program *program, const Build *draft, cl_program *executable)
{
    cl_device_id devices[program->device_count];
    const unsigned char *binaries[program->device_count];
    size_t sizes[program->device_count];
    cl_uint count = 0;
    for (const Build *build = draft; build < draft + program->device_count; build++) {
        if (build->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
            devices[count] = build->device;
            binaries[count] = build->binary.data;
            sizes[count++] = build->binary.size;
        }
    }
    if (!count)
        return CL_SUCCESS;
    cl_context context;
    cl_int status = runtime->clGetProgramInfo(program->handle, CL_PROGRAM_CONTEXT, sizeof context,
                                              &context, NULL);
    if (!status)
        *executable = runtime->clCreateProgramWithBinary(context, count, devices, sizes, binaries,
                                                         NULL, &status);
    if (status)
        return status;
    status = runtime->clBuildProgram(*executable, 0, NULL, "", NULL, NULL);
    if (status) {
        runtime->clReleaseProgram(*executable);
        *executable = NULL;
    }
    return status;
}

/* Settles the builds in progress by the runtime's verdict on their binaries. */
static cl_int settle(const Program *program, Build *draft, cl_int verdict)
{
    for (Build *build = draft; build < draft + program->device_count; build++) {
        if (build->status != CL_BUILD_IN_PROGRESS)
            continue;
        build->status = CL_BUILD_SUCCESS;
        if (verdict) {
            append_log(build, "the runtime refused the binary (OpenCL error %d)", verdict);
            mark_failed(build);
        }
    }
    return verdict ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

static cl_int make_builds(const BuildRequest *request, Program *program)
{
    Build draft[program->device_count];
    memcpy(draft, program->builds, sizeof draft);
    cl_int status = CL_SUCCESS;
    for (Build *build = draft; build < draft + program->device_count; build++) {
        if (build->status != CL_BUILD_IN_PROGRESS)
            continue;
        build->options = strdup(request->options ? request->options : "");
        cl_int outcome = build->options ? request->step(request, build) : CL_OUT_OF_HOST_MEMORY;
        if (outcome) {
            mark_failed(build);
            status = outcome;
        }
    }

    cl_program executable = NULL;
    cl_int loaded = settle(program, draft, load(program, draft, &executable));
    finish_build(program, draft, executable);
    return status ? status : loaded;
}

cl_int run_build(const BuildRequest *request)
{
    Program *program;
    cl_int status = start_build(request, &program);
    if (status)
        return status;
    status = make_builds(request, program);
    if (request->callback)
        request->callback(request->handle, request->user_data);
    release_program(request->handle);
    return status;
}

cl_int rename_error(cl_int status, cl_int bad_options, cl_int failure)
{
    return status == CL_INVALID_BUILD_OPTIONS   ? bad_options
           : status == CL_BUILD_PROGRAM_FAILURE ? failure
                                                : status;
}
