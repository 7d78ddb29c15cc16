#include "tools/emit/native.h"

Region scalar_region(unsigned byte, DataType type)
{
    return (Region){.value = byte, .file = REGION_GRF, .type = type, .width = 1};
}

Region packed_region(unsigned byte, DataType type, unsigned lanes)
{
    Region region = scalar_region(byte, type);
    if (lanes > 1 && ir.device->encoding == ENCODING_XE_HP) {
        region.vertical = 1; /* the same elements, in the form that is compacted there */
    } else if (lanes > 1) {
        region.vertical = region.width = MIN(lanes, GRF_BYTES / types[type].size);
        region.horizontal = 1;
    }
    return region;
}

Region immediate_region(uint32_t bits, DataType type)
{
    return (Region){.value = bits, .file = REGION_IMMEDIATE, .type = type};
}

Region architecture_region(unsigned number, unsigned byte, DataType type)
{
    Region region = scalar_region(number * GRF_BYTES + byte, type);
    region.file = REGION_ARF;
    return region;
}

Region flag_region(const Kernel *kernel, unsigned flag)
{
    return architecture_region(ARF_FLAG + flag / 2, flag % 2 * 2,
                               kernel->simd > 16 ? TYPE_UD : TYPE_UW);
}

Region as_result(Region region, unsigned stride)
{
    region.vertical = region.width = 0;
    region.horizontal = stride;
    return region;
}

static Region place_operand(const Kernel *kernel, Operand operand, unsigned first_lane,
                            unsigned lanes)
{
    unsigned ids = kernel->is_explicit ? 2 : (payload_start(kernel, kernel->simd) - GRF_BYTES) / 3;
    Region region;
    switch (operand.file) {
    case FILE_IMMEDIATE: return immediate_region(operand.value, operand.type);
    case FILE_PER_LANE:
        return immediate_region(operand.value * kernel->simd + (int8_t)operand.byte, operand.type);
    case FILE_PRIVATE_START: return immediate_region(private_start(kernel), operand.type);
    case FILE_SYMBOL: return immediate_region(0, operand.type);
    case FILE_PAYLOAD:
        return scalar_region(payload_start(kernel, kernel->simd) + operand.value, operand.type);
    case FILE_SCALAR: return scalar_region(operand.value, operand.type);
    case FILE_FIRST_LOCAL_ID: return scalar_region(GRF_BYTES + operand.value * ids, operand.type);
    case FILE_LOCAL_ID:
        region = packed_region(GRF_BYTES + operand.value * ids + 2 * first_lane, TYPE_UW, lanes);
        break;
    case FILE_VECTOR:
        region =
            packed_region(vector_address(kernel, NARROW, operand.value, first_lane), TYPE_D, lanes);
        break;
    case FILE_WIDE:
        region =
            packed_region(vector_address(kernel, WIDE, operand.value, first_lane), TYPE_UQ, lanes);
        break;
    default: return (Region){.type = operand.type, .width = 1};
    }
    if (operand.region) {
        RegionShape shape = shape_of(operand);
        region = scalar_region(region.value, operand.type);
        region.width = MIN(shape.width, lanes);
        region.horizontal = region.width > 1 ? shape.horizontal : 0;
        region.vertical = region.width < lanes ? shape.vertical : region.width * region.horizontal;
        if (!region.vertical && !region.horizontal)
            region.width = 1;
        return region;
    }
    unsigned stride = types[region.type].size / types[operand.type].size;
    if (stride > 1)
        region = (Region){region.value, REGION_GRF, .vertical = lanes > 1 ? stride : 0, .width = 1};
    region.type = operand.type;
    return region;
}

Region operand_region(const Kernel *kernel, Operand operand, unsigned first_lane, unsigned lanes)
{
    Region region = place_operand(kernel, operand, first_lane, lanes);
    if (region.file == REGION_GRF)
        region.value += operand.byte;
    region.modifiers = operand.modifiers;
    return region;
}

Extent extent_of(const Native *native, int index)
{
    const Region *region = index < 0 ? &native->result : &native->sources[index];
    if (is_indirect(region))
        return (Extent){region->value,
                        region->value + (region->rows ? region->rows * GRF_BYTES : INDIRECT_BYTES)};
    if (region->file != REGION_GRF || index >= native->source_count)
        return (Extent){0};
    if (native->op == OP_CALL || native->op == OP_RET) /* an address and a mask */
        return (Extent){region->value, region->value + 8};
    if (native->op == OP_DPAS)
        return (Extent){region->value,
                        region->value + (index == 1 ? DPAS_DEPTH : native->rows) * GRF_BYTES};
    if (native->op == OP_SEND) {
        unsigned length = index < 0 ? response_length(native)
                          : index   ? native->second_length
                                    : message_length(native);
        return (Extent){region->value, region->value + length * GRF_BYTES};
    }
    unsigned last = native->lanes - 1;
    last = index < 0 ? last * region->horizontal
                     : last / region->width * region->vertical +
                           last % region->width * region->horizontal;
    return (Extent){region->value, region->value + (last + 1) * types[region->type].size};
}

Native *add_native(Code *code, Native native)
{
    native.is_partial = code->is_partial;
    PUSH(code->natives, native);
    return &LAST(code->natives);
}

Native *add_label(Code *code, uint32_t label)
{
    return add_native(code, (Native){.op = OP_LABEL, .label = label});
}

Native *add_sync(Code *code, SyncFunction function)
{
    return add_native(
        code, (Native){.op = OP_SYNC, .lanes = 1, .ignores_mask = true, .function = function});
}

Native unmasked(Opcode op, unsigned lanes, Region result, Region first, Region second)
{
    return (Native){.op = op,
                    .source_count = opcodes[op].sources,
                    .lanes = lanes,
                    .ignores_mask = true,
                    .result = as_result(result, 1),
                    .sources = {first, second}};
}

Native piece_of(const Code *code, const Inst *inst, Opcode op, unsigned first_lane, unsigned lanes)
{
    return (Native){.op = op,
                    .source_count = opcodes[op].sources,
                    .lanes = lanes,
                    .first_lane = first_lane,
                    .ignores_mask = inst->is_scalar,
                    .predicate = inst->predicate,
                    .any_lanes = code->kernel->simd,
                    .flag = inst->flag * (4 / flag_count(code->kernel->simd))};
}

/* In turn, so that a new payload need not wait until the last one has been read. */
unsigned take_staging(Code *code, unsigned count)
{
    unsigned all = staging_grfs(code->kernel);
    if (code->next_staging + count > all)
        code->next_staging = 0;
    code->next_staging += count;
    return staging_start(code->kernel) + (code->next_staging - count) * GRF_BYTES;
}
