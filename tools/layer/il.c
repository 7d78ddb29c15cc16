/* Programs made of SPIR-V. A specialization constant is set by changing its default in a copy. */
#include "lib/spirv.h"
#include "tools/layer/layer.h"

#include <string.h>

static Span span_of(Blob blob)
{
    return (Span){blob.data, blob.size};
}

static cl_program CL_API_CALL create_with_il(cl_context context, const void *il, size_t size,
                                             cl_int *status)
{
    Program *program = create_program(FROM_IL, context, 0, NULL, status);
    if (!program)
        return NULL;
    cl_int error = CL_INVALID_VALUE;
    if (il && size) {
        program->il = copy_blob(il, size);
        program->specialized_il = copy_blob(il, size);
        error =
            program->il.data && program->specialized_il.data ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    }
    const char *fault = error ? NULL : spirv_fault(span_of(program->il));
    if (fault)
        error = refuse(CL_INVALID_VALUE, "clCreateProgramWithIL: %s", fault);
    if (!error)
        return program->handle;
    release_program(program->handle);
    return no_object(status, error);
}

/* The first instruction with an opcode in this range whose word `index` is `id`, or NULL. */
static uint32_t *find(Span module, SpvOp first, SpvOp last, uint32_t index, uint32_t id)
{
    FOR_SPIRV (instruction, module)
        if (spirv_opcode(instruction) >= first && spirv_opcode(instruction) <= last &&
            spirv_length(instruction) > 2 && instruction[index] == id)
            return instruction;
    return NULL;
}

static cl_int set_default(Span module, uint32_t id, size_t size, const void *value)
{
    uint32_t *constant = find(module, SpvOpSpecConstantTrue, SpvOpSpecConstant, 2, id);
    if (!constant)
        return CL_INVALID_SPEC_ID;
    size_t room = (spirv_length(constant) - 3) * sizeof *constant;
    const uint32_t *type = find(module, SpvOpTypeInt, SpvOpTypeFloat, 1, constant[1]);
    if (!value || (type ? size * 8 != type[2] || size > room : size != 1))
        return CL_INVALID_VALUE;
    if (type)
        memcpy(memset(constant + 3, 0, room), value, size);
    else
        *constant =
            spirv_first_word(*(const char *)value ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse,
                             spirv_length(constant));
    return CL_SUCCESS;
}

/* Several constants may share an id. */
static cl_int specialize(Span module, cl_uint id, size_t size, const void *value)
{
    cl_int status = CL_INVALID_SPEC_ID;
    FOR_SPIRV (decoration, module)
        if (*decoration == spirv_first_word(SpvOpDecorate, 4) &&
            decoration[2] == SpvDecorationSpecId && decoration[3] == id)
            status = set_default(module, decoration[1], size, value);
    return status;
}

static cl_int CL_API_CALL set_constant(cl_program handle, cl_uint id, size_t size,
                                       const void *value)
{
    lock_programs();
    const Program *program = find_program(handle);
    cl_int status = program && program->origin == FROM_IL
                        ? specialize(span_of(program->specialized_il), id, size, value)
                        : CL_INVALID_PROGRAM;
    unlock_programs();
    return status;
}

/* The runtime's own functions of these names would bypass the layer. */
static void *replacement(const char *name)
{
    if (name && !strcmp(name, "clSetProgramSpecializationConstant"))
        return (void *)set_constant;
    return name && !strcmp(name, "clCreateProgramWithILKHR") ? (void *)create_with_il : NULL;
}

static void *CL_API_CALL find_platform_function(cl_platform_id platform, const char *name)
{
    void *ours = replacement(name);
    return ours ? ours : runtime->clGetExtensionFunctionAddressForPlatform(platform, name);
}

static void *CL_API_CALL find_function(const char *name)
{
    void *ours = replacement(name);
    return ours ? ours : runtime->clGetExtensionFunctionAddress(name);
}

void install_il(cl_icd_dispatch *table)
{
    table->clCreateProgramWithIL = create_with_il;
    table->clSetProgramSpecializationConstant = set_constant;
    table->clGetExtensionFunctionAddressForPlatform = find_platform_function;
    table->clGetExtensionFunctionAddress = find_function;
}
