#include "lib/ir/kernel.h"

#include "lib/ir/gen.h"

#include <string.h>

Value metadata_operand(Value kernel, const char *name, unsigned index)
{
    unsigned kind = LLVMGetMDKindIDInContext(ir.context, name, strlen(name));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(kernel, &count);
    Value node = NULL;
    for (size_t i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
            node = LLVMMetadataAsValue(ir.context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node && (int)index < LLVMGetNumOperands(node) ? operand(node, index) : NULL;
}

unsigned kernel_numbers(Value kernel, const char *name, uint64_t numbers[3])
{
    unsigned count = 0;
    for (Value item; count < 3 && (item = metadata_operand(kernel, name, count)) &&
                     get_constant(item, &numbers[count]);)
        count++;
    return count;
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
    if (product && required[0] > DPAS_LANES)
        fail_at(product, "a matrix product needs a sub-group size of %d", DPAS_LANES);
    return product ? DPAS_LANES : required[0];
}
