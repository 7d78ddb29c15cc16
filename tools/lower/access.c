/* A message moves up to four aligned dwords, or one byte, word or dword at any alignment. Private
 * memory interleaves the lanes dword by dword, so there no access may cross a dword. */
#include "tools/lower/split.h"

typedef struct {
    const Value *address;
    unsigned space, alignment;
    bool is_volatile, is_invariant;
} Access;

typedef struct {
    unsigned bytes, count, detail; /* `count` elements of `bytes` each */
} Chunk;

static Access describe_access(Value instruction, const Value *address)
{
    unsigned space = space_of(operand(instruction, address_index(instruction)));
    if (space >= SPACE_GENERIC && space < SPACE_SURFACE)
        fail_at(instruction, "there is no address space %u", space);
    return (Access){address, space, LLVMGetAlignment(instruction),
                    is_atomic_access(instruction) || LLVMGetVolatile(instruction),
                    is_invariant_load(instruction)};
}

void offset_address(Value *result, const Value *address, unsigned space, const Value *offset)
{
    if (has_wide_addresses(space)) {
        combine_words(LLVMAdd, result, address, offset, 64);
        return;
    }
    result[0] = binary(LLVMAdd, address[0], offset[0]);
    if (space < SPACE_SURFACE)
        result[1] = address[1];
}

static void set_header(Value *operands, const Access *access, unsigned offset, unsigned detail)
{
    offset_address(operands + ACCESS_LOW, access->address, access->space,
                   (Value[]){word(offset), word(0)});
    if (!has_wide_addresses(access->space))
        operands[ACCESS_HIGH] = word(0);
    operands[ACCESS_SPACE] = word(access->space);
    operands[ACCESS_DETAIL] = word(detail);
}

static Chunk next_chunk(const Access *access, unsigned offset, unsigned left)
{
    unsigned alignment = alignment_at(access->alignment, offset);
    bool is_private = access->space == SPACE_PRIVATE;
    if (alignment >= 4 && left >= 4)
        return (Chunk){4, is_private ? 1 : MIN(left / 4, MAX_ACCESS_DWORDS), 4};
    unsigned bytes = left >= 4 ? 4 : MIN(left, 2);
    if (is_private)
        bytes = MIN(bytes, alignment);
    return (Chunk){bytes, 1, bytes == 4 ? UNALIGNED_DWORD : bytes};
}

static Type result_type(Type element, unsigned count)
{
    Type fields[MAX_INDEXED_ROWS];
    for (unsigned i = 0; i < count; i++)
        fields[i] = element;
    return count == 1 ? element : LLVMStructTypeInContext(ir.context, fields, count, false);
}

static void add_results(Pieces *pieces, Value call, unsigned byte, Chunk chunk)
{
    for (unsigned i = 0; i < chunk.count; i++) {
        Value value = chunk.count == 1 ? call : LLVMBuildExtractValue(ir.builder, call, i, "");
        PUSH(*pieces, (Piece){value, 8 * (byte + i * chunk.bytes), 8 * chunk.bytes});
    }
}

static void load_value(const Access *access, unsigned offset, Type type, Value *result)
{
    if (is_aggregate(type)) {
        for (unsigned i = 0; i < member_count(type); i++)
            load_value(access, offset + member_offset(type, i), member_type(type, i),
                       result + first_part_of_member(type, i));
        return;
    }
    Pieces pieces = {0};
    for (unsigned done = 0, size = stored_bytes(type); done < size;) {
        Chunk chunk = next_chunk(access, offset + done, size - done);
        Type element = scalar_type(type) == ir.f32 && chunk.bytes == 4 ? ir.f32 : ir.i32;
        Value operands[ACCESS_DATA];
        set_header(operands, access, offset + done, chunk.detail);
        Value call = gen_call(access->is_volatile ? GEN_VOLATILE_LOAD : GEN_LOAD,
                              result_type(element, chunk.count), ACCESS_DATA, operands);
        if (access->is_invariant && !access->is_volatile) /* as if it read no memory */
            LLVMAddCallSiteAttribute(
                call, LLVMAttributeFunctionIndex,
                LLVMCreateEnumAttribute(ir.context, attribute_kind("memory"), 0));
        add_results(&pieces, call, done, chunk);
        done += chunk.count * chunk.bytes;
    }
    take_parts(&pieces, type, result);
    free(pieces.items);
}

static void store_value(const Access *access, unsigned offset, Type type, const Value *data)
{
    if (is_aggregate(type)) {
        for (unsigned i = 0; i < member_count(type); i++)
            store_value(access, offset + member_offset(type, i), member_type(type, i),
                        data + first_part_of_member(type, i));
        return;
    }
    Pieces pieces = pieces_of(type, data);
    for (unsigned done = 0, size = stored_bytes(type); done < size;) {
        Chunk chunk = next_chunk(access, offset + done, size - done);
        Value operands[ACCESS_DATA + MAX_ACCESS_DWORDS];
        set_header(operands, access, offset + done, chunk.detail);
        for (unsigned i = 0; i < chunk.count; i++, done += chunk.bytes)
            operands[ACCESS_DATA + i] = take_bits(&pieces, 8 * done, 8 * chunk.bytes);
        gen_call(GEN_STORE, ir.none, ACCESS_DATA + chunk.count, operands);
    }
    free(pieces.items);
}

/* A release needs a fence before it, and an acquisition one after it. */
static void fence_for(LLVMAtomicOrdering side, Value instruction, unsigned space)
{
    LLVMAtomicOrdering ordering = ordering_of(instruction);
    bool fails_stronger = side == LLVMAtomicOrderingAcquire &&
                          LLVMIsAAtomicCmpXchgInst(instruction) &&
                          LLVMGetCmpXchgFailureOrdering(instruction) >= side;
    if (space != SPACE_PRIVATE &&
        (ordering == side || ordering >= LLVMAtomicOrderingAcquireRelease || fails_stronger))
        gen_call(GEN_FENCE, ir.none,
                 VALUES(word(space == SPACE_LOCAL ? FENCE_LOCAL : FENCE_GLOBAL)));
}

void split_load(Value instruction, const Value *address, Value *result)
{
    Access access = describe_access(instruction, address);
    fence_for(LLVMAtomicOrderingRelease, instruction, access.space);
    load_value(&access, 0, type_of(instruction), result);
    fence_for(LLVMAtomicOrderingAcquire, instruction, access.space);
}

void split_store(Value instruction, const Value *address, const Value *data)
{
    Access access = describe_access(instruction, address);
    fence_for(LLVMAtomicOrderingRelease, instruction, access.space);
    store_value(&access, 0, type_of(operand(instruction, 0)), data);
    fence_for(LLVMAtomicOrderingAcquire, instruction, access.space);
}

void call_for_parts(GenOp op, Type type, unsigned count, Value *operands, Value *result)
{
    unsigned parts = part_count(type);
    Value call =
        gen_call(op, parts ? result_type(part_type(type, 0), parts) : ir.none, count, operands);
    for (unsigned i = 0; i < parts; i++)
        result[i] = parts == 1 ? call : LLVMBuildExtractValue(ir.builder, call, i, "");
}

void split_block(Value call, const Value *address, const Value *data, Value *result)
{
    Type type = type_of(data ? operand(call, 1) : call);
    Access access = {.address = address, .space = space_of(operand(call, 0))};
    if (scalar_type(type) != ir.i32 || lane_count(type) > MAX_ACCESS_DWORDS ||
        (!is_buffer_space(access.space) && access.space < SPACE_SURFACE))
        fail_at(call, "a block is one to four dwords for each work-item, in global memory");
    Value operands[ACCESS_DATA + MAX_ACCESS_DWORDS];
    unsigned count = ACCESS_DATA;
    set_header(operands, &access, 0, 4);
    for (unsigned i = 0; data && i < lane_count(type); i++)
        operands[count++] = data[i];
    call_for_parts(data ? GEN_BLOCK_STORE : GEN_BLOCK_LOAD, type_of(call), count, operands, result);
}

void split_atomic(Value instruction, const Value *address, const Value *first, const Value *second,
                  Value *result)
{
    Access access = describe_access(instruction, address);
    Type type = type_of(operand(instruction, 1));
    unsigned width = bit_width(type), words = width / 32, count = ACCESS_DATA;
    if (width != 32 && (width != 64 || !has_wide_addresses(access.space)))
        fail_at(instruction, "%u-bit atomics are not supported in this address space", width);
    Value operands[ACCESS_DATA + MAX_ACCESS_DWORDS];
    set_header(operands, &access, 0, atomic_operation(instruction));
    for (unsigned i = 0; i < words; i++)
        operands[count++] = first[i];
    for (unsigned i = 0; second && i < words; i++)
        operands[count++] = second[i];

    Pieces pieces = {0};
    fence_for(LLVMAtomicOrderingRelease, instruction, access.space);
    add_results(&pieces, gen_call(GEN_ATOMIC, result_type(ir.i32, words), count, operands), 0,
                (Chunk){.bytes = 4, .count = words});
    fence_for(LLVMAtomicOrderingAcquire, instruction, access.space);
    take_parts(&pieces, type, result);
    if (second)
        result[words] = compare_words(LLVMIntEQ, result, first, width);
    free(pieces.items);
}
