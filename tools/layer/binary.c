/* clCreateProgramWithBinary, and the binaries of compiled objects and libraries. */
#include "lib/stream.h"
#include "tools/layer/layer.h"

#include <string.h>

static ObjectHeader new_header(size_t bitcode_size)
{
    return (ObjectHeader){.magic = WRAPPER_MAGIC,
                          .offset = sizeof(ObjectHeader),
                          .size = bitcode_size,
                          .tag = "genpipe"};
}

static uint32_t product_family(cl_device_id device)
{
    const Device *target = target_of(device);
    return target ? target->product_family : 0;
}

cl_int wrap_object(Build *build, uint32_t flags)
{
    Blob bitcode = build->binary;
    ObjectHeader header = new_header(bitcode.size);
    header.product_family = product_family(build->device);
    header.type = build->type;
    header.flags = flags;
    unsigned char *object = realloc(bitcode.data, sizeof header + bitcode.size);
    if (!object)
        return CL_OUT_OF_HOST_MEMORY;
    memmove(object + sizeof header, object, bitcode.size);
    build->binary = (Blob){memcpy(object, &header, sizeof header), sizeof header + bitcode.size};
    return CL_SUCCESS;
}

ObjectHeader object_header(Blob binary)
{
    ObjectHeader header, expected = new_header(binary.size - sizeof header);
    if (binary.size <= sizeof header)
        return (ObjectHeader){0};
    memcpy(&header, binary.data, sizeof header);
    expected.product_family = header.product_family;
    bool is_object = !memcmp(&header, &expected, offsetof(ObjectHeader, type)) &&
                     (header.type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
                      header.type == CL_PROGRAM_BINARY_TYPE_LIBRARY);
    return is_object ? header : (ObjectHeader){0};
}

/* An object was compiled with its device's macros, so it is for that device alone. The runtime
 * would hand IGC whatever IR a zebin holds. */
static cl_int judge(Blob binary, cl_device_id device, bool wants_object)
{
    if (!binary.data || !binary.size)
        return CL_INVALID_VALUE;
    ObjectHeader header = object_header(binary);
    if (wants_object ? header.type && header.product_family == product_family(device)
                     : is_native_zebin(binary))
        return CL_SUCCESS;
    return refuse(CL_INVALID_BINARY,
                  "clCreateProgramWithBinary takes only a zebin that holds no SPIR-V or LLVM IR, "
                  "or an object or library that genpipe made for the device");
}

static cl_program create_with_objects(cl_context context, cl_uint count,
                                      const cl_device_id *devices, const size_t *sizes,
                                      const unsigned char **binaries, cl_int *status)
{
    Program *program = create_program(FROM_OBJECTS, context, count, devices, status);
    for (cl_uint i = 0; program && i < count; i++) {
        Build *build = &program->builds[i];
        build->given = copy_blob(binaries[i], sizes[i]);
        build->binary = copy_blob(binaries[i], sizes[i]);
        build->type = object_header(build->binary).type;
        if (!build->given.data || !build->binary.data) {
            release_program(program->handle);
            return no_object(status, CL_OUT_OF_HOST_MEMORY);
        }
    }
    return program ? program->handle : NULL;
}

static cl_program CL_API_CALL create_with_binary(cl_context context, cl_uint count,
                                                 const cl_device_id *devices, const size_t *sizes,
                                                 const unsigned char **binaries, cl_int *verdicts,
                                                 cl_int *status)
{
    if (!count || !devices || !sizes || !binaries)
        return no_object(status, CL_INVALID_VALUE);
    bool has_objects =
        binaries[0] && object_header((Blob){(unsigned char *)*binaries, *sizes}).type;
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        cl_int verdict =
            judge((Blob){(unsigned char *)binaries[i], sizes[i]}, devices[i], has_objects);
        error = error ? error : verdict;
        if (verdicts)
            verdicts[i] = verdict;
    }
    if (error)
        return no_object(status, error);
    if (has_objects)
        return create_with_objects(context, count, devices, sizes, binaries, status);
    return runtime->clCreateProgramWithBinary(context, count, devices, sizes, binaries, verdicts,
                                              status);
}

void install_binaries(cl_icd_dispatch *table)
{
    table->clCreateProgramWithBinary = create_with_binary;
}
