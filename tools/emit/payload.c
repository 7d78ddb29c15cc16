/* Lays out the payload as the kernel asks for its parts, so that what is unused takes no room. */
#include "tools/emit/payload.h"

#include "lib/ir/kernel.h"
#include "tools/emit/data.h"
#include "tools/emit/select.h"

const HiddenArgument hidden_arguments[GEN_COUNT] = {
    [GEN_BUFFER_OFFSET] = {"buffer_offset", 4},
    [GEN_LOCAL_SIZE] = {"local_size", 12},
    [GEN_ENQUEUED_LOCAL_SIZE] = {"enqueued_local_size", 12},
    [GEN_GLOBAL_OFFSET] = {"global_id_offset", 12},
    [GEN_GLOBAL_SIZE] = {"global_size", 12},
    [GEN_GROUP_COUNT] = {"group_count", 12},
    [GEN_WORK_DIMENSIONS] = {"work_dimensions", 4},
    [GEN_PRINTF_BUFFER] = {"printf_buffer", 8},
};

bool is_pointer_argument(Value kernel, unsigned index)
{
    return kind_of(LLVMGetParam(kernel, index)) == LLVMPointerTypeKind &&
           !by_value_type(kernel, index) && !object_kind(kernel, index);
}

static uint32_t reserve_payload(Kernel *kernel, uint32_t size)
{
    uint32_t offset = round_up(kernel->payload_bytes, size == 8 ? 8 : 4);
    kernel->payload_bytes = offset + size;
    return offset;
}

static uint32_t place_entry(Kernel *kernel, PayloadEntry entry)
{
    FOR_EACH (placed, kernel->payload)
        if (placed->kind == entry.kind && placed->index == entry.index &&
            placed->source_offset == entry.source_offset)
            return placed->offset;
    entry.offset = reserve_payload(kernel, entry.size);
    PUSH(kernel->payload, entry);
    return entry.offset;
}

/* The entry that holds this byte of an argument: a whole pointer, or one dword of a value. */
static PayloadEntry argument_entry(Value kernel, unsigned index, unsigned byte)
{
    Value argument = LLVMGetParam(kernel, index);
    PayloadEntry entry = {.kind = GEN_ARGUMENT, .index = index};
    if (is_pointer_argument(kernel, index)) {
        entry.size = space_of(argument) == SPACE_LOCAL ? 4 : 8;
    } else {
        Type held = by_value_type(kernel, index);
        uint64_t size = size_in_memory(held ? held : type_of(argument));
        entry.source_offset = byte;
        entry.size = byte < size ? MIN(size - byte, 4) : 0;
    }
    return entry;
}

Operand hidden_dword(Kernel *kernel, GenOp op, unsigned index)
{
    PayloadEntry entry = {.kind = op, .size = hidden_arguments[op].size};
    return make_operand(FILE_PAYLOAD, place_entry(kernel, entry) + 4 * index);
}

Operand image_fact(Kernel *kernel, unsigned argument, unsigned fact)
{
    PayloadEntry entry = {
        .kind = GEN_IMAGE_INFO, .index = argument, .source_offset = fact, .size = 4};
    return make_operand(FILE_PAYLOAD, place_entry(kernel, entry));
}

Operand select_hidden(Selector *s, GenOp op)
{
    static const uint8_t group_id_bytes[] = {4, 24, 28}; /* in r0 */
    if (op == GEN_ADDRESS)
        return make_operand(FILE_SYMBOL, 2 * symbol_for(operand(s->current, 0)) +
                                             (constant_operand(s->current, 1) != 0));
    if (op == GEN_SIMD_WIDTH)
        return (Operand){.value = constant_operand(s->current, 0),
                         .file = FILE_PER_LANE,
                         .byte = constant_operand(s->current, 1)};

    Kernel *kernel = s->kernel;
    uint64_t index = constant_operand(s->current, 0), byte = 0;
    bool of_argument = op == GEN_ARGUMENT || op == GEN_BUFFER_OFFSET;
    PayloadEntry entry = {.kind = op, .size = hidden_arguments[op].size};
    if (index >= (of_argument  ? LLVMCountParams(kernel->function)
                  : entry.size ? entry.size / 4
                               : 3))
        fail_at(s->current, "there is no such argument");
    switch (op) {
    case GEN_LOCAL_ID: return retype(make_operand(FILE_LOCAL_ID, index), TYPE_UW);
    case GEN_THREAD_ID: return retype(make_operand(FILE_FIRST_LOCAL_ID, index), TYPE_UW);
    case GEN_HARDWARE_ID:
        return ir.device->thread_id_bits ? make_operand(FILE_SCALAR, SCRATCH_POINTER_BYTE)
                                         : append(s, OP_STATE, 1, 0, NULL)->result;
    case GEN_GROUP_ID: return make_operand(FILE_SCALAR, group_id_bytes[index]);
    case GEN_BUFFER_OFFSET: entry.index = index; break;
    case GEN_ARGUMENT:
        byte = constant_operand(s->current, 1);
        entry = argument_entry(kernel->function, index, byte);
        if (byte % 4 || (is_pointer_argument(kernel->function, index) && byte >= entry.size))
            fail_at(s->current, "the argument has no such dword");
        byte -= entry.source_offset;
        break;
    default: return hidden_dword(kernel, op, index);
    }
    return make_operand(FILE_PAYLOAD, place_entry(kernel, entry) + byte);
}

/* The runtime wants a place for every argument. Those that are never read share one, except local
 * pointers: it reads each of those back to place the next. */
void complete_payload(Kernel *kernel)
{
    unsigned count = LLVMCountParams(kernel->function);
    bool *is_placed = ARENA_ARRAY(&kernel->arena, bool, count);
    FOR_EACH (entry, kernel->payload)
        if (entry->kind == GEN_ARGUMENT)
            is_placed[entry->index] = true;
    int64_t shared = -1;
    for (unsigned i = 0; i < count; i++) {
        if (object_kind(kernel->function, i))
            continue;
        PayloadEntry entry = argument_entry(kernel->function, i, 0);
        if (is_pointer_argument(kernel->function, i) &&
            space_of(LLVMGetParam(kernel->function, i)) == SPACE_LOCAL) {
            place_entry(kernel, entry);
        } else if (!is_placed[i]) {
            if (shared < 0)
                shared = reserve_payload(kernel, 8);
            entry.offset = shared;
            PUSH(kernel->payload, entry);
        }
    }
}
