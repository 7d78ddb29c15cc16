#include "lib/ir/kernel.h"

#include "lib/ir/gen.h"

#include <string.h>

unsigned kernel_numbers(Value kernel, const char *name, uint64_t numbers[3])
{
    unsigned count = 0;
    for (Value item; count < 3 && (item = metadata_operand(kernel, name, count)) &&
                     get_constant(item, &numbers[count]);)
        count++;
    return count;
}

static bool is_text(Value item, const char *text)
{
    unsigned length = 0;
    const char *own = item ? LLVMGetMDString(item, &length) : NULL;
    return own && length == strlen(text) && !strncmp(own, text, length);
}

const ObjectKind *object_kind(Value kernel, unsigned index)
{
    static const ObjectKind kinds[] = {
        {"sampler_t", "texture", 0},
        {"image1d_t", "image_1d", 1},
        {"image1d_buffer_t", "image_buffer", 1},
        {"image1d_array_t", "image_1d_array", 2},
        {"image2d_t", "image_2d", 2},
        {"image2d_depth_t", "image_2d_depth", 2},
        {"image2d_array_t", "image_2d_array", 3},
        {"image2d_array_depth_t", "image_2d_array_depth", 3},
        {"image2d_media_block_t", "image_2d_media_block", 2},
        {"image3d_t", "image_3d", 3},
    };
    Value type = metadata_operand(kernel, "kernel_arg_base_type", index);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (is_text(type, kinds[i].type))
            return &kinds[i];
    return NULL;
}

char object_access(Value kernel, unsigned index)
{
    Value access = metadata_operand(kernel, "kernel_arg_access_qual", index);
    return is_text(access, "read_only")    ? ONLY_READS
           : is_text(access, "write_only") ? ONLY_WRITES
                                           : READS_AND_WRITES;
}

bool is_subroutine(Value function)
{
    return LLVMIsAFunction(function) && is_kernel(function) &&
           get_number_attribute(function, SUBROUTINE_ATTRIBUTE);
}

static Value call_operation(void)
{
    return LLVMGetNamedFunction(ir.module, "gen.call.vp0");
}

Values callees_of(Value kernel)
{
    Values callees = {0};
    if (call_operation())
        FOR_CODE (call, kernel)
            if (gen_op_of(call) == GEN_CALL && is_subroutine(operand(call, 0)))
                PUSH(callees, operand(call, 0));
    return callees;
}

static void raise_private_bytes(Value kernel, Value to_that_of)
{
    uint64_t own = get_number_attribute(kernel, PRIVATE_BYTES_ATTRIBUTE);
    set_number_attribute(kernel, PRIVATE_BYTES_ATTRIBUTE,
                         MAX(own, get_number_attribute(to_that_of, PRIVATE_BYTES_ATTRIBUTE)));
}

void reserve_for_arguments(Value kernel)
{
    Values callees = callees_of(kernel);
    if (callees.count)
        raise_private_bytes(kernel, call_operation());
    free(callees.items);
}

void place_callees_above(Value kernel)
{
    Values callees = callees_of(kernel);
    FOR_EACH (callee, callees)
        raise_private_bytes(*callee, kernel);
    free(callees.items);
}

bool is_explicit(Value kernel)
{
    return get_number_attribute(kernel, EXPLICIT_ATTRIBUTE);
}

const char *explicit_name(Value function)
{
    static const char *const prefixes[] = {"llvm.genx.", "llvm.vc.internal."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (!strncmp(name_of(function), prefixes[i], strlen(prefixes[i])))
            return name_of(function) + strlen(prefixes[i]);
    return NULL;
}

bool is_simd_width(uint64_t lanes)
{
    return lanes == 8 || lanes == 16 || lanes == 32;
}

static Value find_matrix_product(Value kernel)
{
    FOR_FUNCTIONS (function, ir.module)
        if (gen_op_of_function(function) == GEN_DPAS)
            FOR_USERS (call, function)
                if (function_of(call) == kernel)
                    return call;
    return NULL;
}

unsigned required_simd_width(Value kernel)
{
    uint64_t required[3] = {0};
    if (kernel_numbers(kernel, "intel_reqd_sub_group_size", required) &&
        !is_simd_width(required[0]))
        fail_at(kernel, "the sub-group size must be 8, 16 or 32");
    Value product = ir.device->has_dpas ? find_matrix_product(kernel) : NULL;
    if (product && required[0] > ROW_LANES)
        fail_at(product, "a matrix product needs a sub-group size of %d", ROW_LANES);
    return product || is_explicit(kernel) ? ROW_LANES : required[0];
}
