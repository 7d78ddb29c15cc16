/* What the application may ask about a program. */
#include "tools/layer/layer.h"

#include <string.h>

static cl_int reply_binary_sizes(Reply reply, const Program *program)
{
    size_t sizes[program->device_count];
    for (cl_uint i = 0; i < program->device_count; i++)
        sizes[i] = program->builds[i].binary.size;
    return reply_bytes(reply, sizes, sizeof sizes);
}

/* The reply holds the application's pointers, which say where each binary goes. */
static cl_int reply_binaries(Reply reply, const Program *program)
{
    unsigned char **places = reply.value;
    size_t size = program->device_count * sizeof *places;
    if (places && reply.room < size)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; places && i < program->device_count; i++) {
        Blob binary = program->builds[i].binary;
        if (places[i] && binary.size)
            memcpy(places[i], binary.data, binary.size);
    }
    return reply_bytes((Reply){.size = reply.size}, NULL, size);
}

static cl_int reply_devices(Reply reply, const Program *program)
{
    cl_device_id devices[program->device_count];
    for (cl_uint i = 0; i < program->device_count; i++)
        devices[i] = program->builds[i].device;
    return reply_bytes(reply, devices, sizeof devices);
}

/* For questions about the code. Before a build, the handle gives the right error. */
static cl_program code_of(const Program *program)
{
    return program->executable ? program->executable : program->handle;
}

static cl_int program_info(const Program *program, cl_program_info name, Reply reply)
{
    cl_program asked = program->handle;
    switch (name) {
    case CL_PROGRAM_NUM_DEVICES: return reply_uint(reply, program->device_count);
    case CL_PROGRAM_DEVICES: return reply_devices(reply, program);
    case CL_PROGRAM_IL: return reply_bytes(reply, program->il.data, program->il.size);
    case CL_PROGRAM_SOURCE:
        if (program->origin != FROM_SOURCE)
            return reply_text(reply, "");
        break;
    case CL_PROGRAM_BINARY_SIZES: return reply_binary_sizes(reply, program);
    case CL_PROGRAM_BINARIES: return reply_binaries(reply, program);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: asked = code_of(program); break;
    default: break;
    }
    return runtime->clGetProgramInfo(asked, name, reply.room, reply.value, reply.size);
}

static cl_int CL_API_CALL get_program_info(cl_program handle, cl_program_info name, size_t room,
                                           void *value, size_t *size)
{
    lock_programs();
    const Program *program = find_program(handle);
    cl_int status = program ? program_info(program, name, (Reply){room, value, size})
                            : runtime->clGetProgramInfo(handle, name, room, value, size);
    unlock_programs();
    return status;
}

static cl_int build_info(const Program *program, const Build *build, cl_program_build_info name,
                         Reply reply)
{
    if (!build)
        return CL_INVALID_DEVICE;
    bool is_built = build->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return reply_bytes(reply, &build->status, sizeof build->status);
    case CL_PROGRAM_BUILD_OPTIONS: return reply_text(reply, build->options);
    case CL_PROGRAM_BUILD_LOG: return reply_text(reply, build->log);
    case CL_PROGRAM_BINARY_TYPE: return reply_uint(reply, build->type);
    default:
        return runtime->clGetProgramBuildInfo(is_built ? code_of(program) : program->handle,
                                              build->device, name, reply.room, reply.value,
                                              reply.size);
    }
}

static cl_int CL_API_CALL get_build_info(cl_program handle, cl_device_id device,
                                         cl_program_build_info name, size_t room, void *value,
                                         size_t *size)
{
    lock_programs();
    Program *program = find_program(handle);
    cl_int status =
        program ? build_info(program, find_build(program, device), name, (Reply){room, value, size})
                : runtime->clGetProgramBuildInfo(handle, device, name, room, value, size);
    unlock_programs();
    return status;
}

void install_queries(cl_icd_dispatch *table)
{
    table->clGetProgramInfo = get_program_info;
    table->clGetProgramBuildInfo = get_build_info;
}
