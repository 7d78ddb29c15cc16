/* Memory accesses as messages: their payloads, and the pieces that they take. */
#include "tools/emit/native.h"

static Region payload_region(Payload payload)
{
    return payload.length ? scalar_region(payload.byte, TYPE_UD) : (Region){0};
}

Native *add_send(Code *code, Native send, Message message, Payload result, Payload first,
                 Payload second)
{
    send.message = message;
    send.message.descriptor |= result.length << RESPONSE_SHIFT | first.length << LENGTH_SHIFT;
    send.second_length = second.length;
    send.result = payload_region(result);
    send.sources[0] = payload_region(first);
    send.sources[1] = payload_region(second);
    return add_native(code, send);
}

Native unmasked_send(unsigned lanes)
{
    return unmasked(OP_SEND, lanes, (Region){0}, (Region){0}, (Region){0});
}

static Payload in_place(const Code *code, Operand operand, unsigned lane, unsigned length)
{
    return (Payload){length ? operand_region(code->kernel, operand, lane, 1).value : 0, length};
}

/* Moves between an operand and staging registers that hold `words` dwords for each lane. */
static void move_staged(Code *code, const Inst *inst, Operand operand, unsigned byte,
                        unsigned words, unsigned first_lane, unsigned all_lanes, bool to_staging)
{
    unsigned lanes = MIN(all_lanes, 8);
    for (unsigned lane = 0; lane < all_lanes; lane += lanes) {
        Native move = piece_of(code, inst, OP_MOV, first_lane + lane, lanes);
        Region own = operand_region(code->kernel, operand, first_lane + lane, lanes);
        Region staged = scalar_region(byte + 4 * words * lane, TYPE_D);
        staged.vertical = lanes > 1 ? words : 0;
        move.result = to_staging ? as_result(staged, lanes > 1 ? words : 1)
                                 : as_result(own, operand.file == FILE_WIDE ? 2 : 1);
        move.sources[0] = to_staging ? own : staged;
        if (to_staging)
            move.predicate = PREDICATE_NONE;
        add_native(code, move);
    }
}

/* Each group of `words` operands is interleaved, and the groups follow each other. */
static Payload stage(Code *code, const Inst *inst, unsigned byte, const Operand *operands,
                     unsigned count, unsigned words, unsigned lane, unsigned lanes)
{
    unsigned grfs = (lanes + 7) / 8;
    for (unsigned i = 0; i < count; i++)
        move_staged(code, inst, operands[i],
                    byte + (i - i % words) * grfs * GRF_BYTES + i % words * 4, words, lane, lanes,
                    true);
    return (Payload){byte, count * grfs};
}

static void add_message(Code *code, const Inst *inst, unsigned lane, unsigned lanes)
{
    unsigned grfs = (lanes + 7) / 8, address_words = inst->access.address_words;
    unsigned data_count = inst->source_count - address_words;
    bool stages_address = is_wide_access(inst) || inst->is_scalar;
    bool stages_data = is_wide_access(inst) && inst->op == OP_ATOMIC;
    unsigned staged_results = stages_data && inst->result_count > 1 ? inst->result_count : 0;
    unsigned staging = take_staging(
        code, grfs * (stages_address * address_words + stages_data * data_count + staged_results));

    Payload address = stages_address ? stage(code, inst, staging, inst->sources, address_words,
                                             address_words, lane, lanes)
                                     : in_place(code, inst->sources[0], lane, grfs);
    staging += address.length * GRF_BYTES;
    const Operand *operands = inst->sources + address_words;
    Payload data = stages_data ? stage(code, inst, staging, operands, data_count,
                                       atomic_words(inst), lane, lanes)
                               : in_place(code, *operands, lane, grfs * data_count);
    Payload result = staged_results ? (Payload){staging + data.length * GRF_BYTES, staged_results}
                                    : in_place(code, inst->result, lane, grfs * inst->result_count);
    if (inst->is_scalar && ir.device->has_lsc)
        address.length = 1; /* which counts only the lanes that there are */
    add_send(code, piece_of(code, inst, OP_SEND, lane, lanes), access_message(inst, lanes), result,
             address, data);
    for (unsigned i = 0; i < staged_results; i++)
        move_staged(code, inst, make_operand(FILE_VECTOR, inst->result.value + i),
                    result.byte + 4 * i, staged_results, lane, lanes, false);
}

/* A scratch block finds the thread's space through r0. LSC wants each lane's own address. */
static Payload slot_address(Code *code, const Inst *inst, unsigned staging, unsigned byte,
                            unsigned lane, unsigned lanes)
{
    if (!ir.device->has_lsc)
        return (Payload){0, 1};
    Native add = piece_of(code, inst, OP_ADD, lane, lanes);
    add.predicate = PREDICATE_NONE;
    add.result = as_result(scalar_region(staging, TYPE_D), 1);
    add.sources[0] = packed_region(lane_offsets_address(code->kernel), TYPE_UW, lanes);
    add.sources[1] = immediate_region(byte, TYPE_D);
    add_native(code, add);
    return (Payload){staging, lanes / 8};
}

/* The mask of a slot message is by dword, so a wide value goes through staging, a half at a time.
 */
static void add_slot_messages(Code *code, const Inst *inst, unsigned lane, unsigned lanes)
{
    bool writes = inst->op == OP_SPILL;
    Operand slot = writes ? inst->result : inst->sources[0];
    Operand value = retype(writes ? inst->sources[0] : inst->result, TYPE_D);
    bool is_staged = value.file == FILE_WIDE;
    for (unsigned half = 0, grfs = lanes / 8; half <= is_staged; half++, value.byte += 4) {
        unsigned byte = 4 * ((slot.value + half) * code->kernel->simd + lane);
        unsigned staging = take_staging(code, grfs * (is_staged + ir.device->has_lsc));
        Payload data = is_staged ? (Payload){staging, grfs} : in_place(code, value, lane, grfs);
        Payload address =
            slot_address(code, inst, staging + is_staged * grfs * GRF_BYTES, byte, lane, lanes);
        if (is_staged && writes)
            move_staged(code, inst, value, staging, 1, lane, lanes, true);
        add_send(code, piece_of(code, inst, OP_SEND, lane, lanes),
                 slot_message(writes, byte, lanes), writes ? (Payload){0} : data, address,
                 writes ? data : (Payload){0});
        if (is_staged && !writes)
            move_staged(code, inst, value, staging, 1, lane, lanes, false);
    }
}

/* There is no flag to spare for a carry: it is the top bit, if the sum has cleared that. */
static void add_to_address(Code *code, Region low, unsigned offset, bool is_wide)
{
    Region high = scalar_region(low.value + 4, TYPE_UD),
           carry = scalar_region(take_staging(code, 1), TYPE_UD);
    if (is_wide)
        add_native(code, unmasked(OP_MOV, 1, carry, low, (Region){0}));
    add_native(code, unmasked(OP_ADD, 1, low, low, immediate_region(offset, TYPE_UD)));
    if (!is_wide)
        return;
    low.modifiers = MODIFY_INVERT;
    add_native(code, unmasked(OP_AND, 1, carry, carry, low));
    add_native(code, unmasked(OP_SHR, 1, carry, carry, immediate_region(31, TYPE_UD)));
    add_native(code, unmasked(OP_ADD, 1, high, high, carry));
}

/* The data port takes the address in a header, and for a write through a surface in owords. It
 * ignores the rest of the header, which IGC leaves unwritten too. */
static Payload block_address(Code *code, const Inst *inst, unsigned offset)
{
    enum { OFFSET_IN_HEADER = 8, OWORD_SHIFT = 4 };
    unsigned header = take_staging(code, 1);
    bool is_offset = !ir.device->has_lsc && !is_wide_access(inst);
    Region low = scalar_region(header + (is_offset ? OFFSET_IN_HEADER : 0), TYPE_UD), none = {0};
    Region first = operand_region(code->kernel, retype(inst->sources[0], TYPE_UD), 0, 1);
    bool in_owords = is_offset && inst->op == OP_STORE;
    bool is_copied = offset || !in_owords || is_immediate(inst->sources[0]);
    for (unsigned i = 0; is_copied && i < inst->access.address_words; i++)
        add_native(code,
                   unmasked(OP_MOV, 1, scalar_region(low.value + 4 * i, TYPE_UD),
                            operand_region(code->kernel, retype(inst->sources[i], TYPE_UD), 0, 1),
                            none));
    if (offset)
        add_to_address(code, low, offset, is_wide_access(inst));
    if (in_owords)
        add_native(code, unmasked(OP_SHR, 1, low, is_copied ? low : first,
                                  immediate_region(OWORD_SHIFT, TYPE_UD)));
    return (Payload){header, 1};
}

/* In memory each dword's lanes follow each other, as they do in registers up to SIMD16. */
static void add_block_messages(Code *code, const Inst *inst)
{
    unsigned simd = code->kernel->simd, words = inst->access.address_words;
    bool writes = inst->op == OP_STORE;
    unsigned all = (writes ? inst->source_count - words : inst->result_count) * simd / 8;
    unsigned most = simd > 16 ? 2 : ir.device->has_lsc ? 8 : 4;
    for (unsigned done = 0, grfs; done < all; done += grfs) {
        for (grfs = most; grfs > all - done;)
            grfs /= 2;
        Operand value = writes ? inst->sources[words] : inst->result;
        value.value += 8 * done / simd;
        Payload data = in_place(code, value, 8 * done % simd, grfs), none = {0};
        Payload address = block_address(code, inst, done * GRF_BYTES);
        Native send = piece_of(code, inst, OP_SEND, 0, ir.device->has_lsc ? 1 : MIN(8 * grfs, 16));
        send.ignores_mask = true;
        send.any_lanes = MAX(simd, send.lanes);
        add_send(code, send, block_message(inst, grfs), writes ? none : data, address,
                 writes ? data : none);
    }
}

/* What comes before the coordinates, if anything: a header, or each lane's level of 0. */
static Payload sampler_prefix(Code *code, const Inst *inst, unsigned lanes)
{
    if (ir.device->workarounds & WA_SAMPLER_HEADER)
        return sampler_header(code);
    if (inst->op != OP_SAMPLE || !(ir.device->workarounds & WA_SAMPLE_WITH_LEVEL))
        return (Payload){0};
    Payload levels = {take_staging(code, lanes / 8), lanes / 8};
    add_native(code, unmasked(OP_MOV, lanes, scalar_region(levels.byte, TYPE_UD),
                              immediate_region(0, TYPE_UD), (Region){0}));
    return levels;
}

static void add_image_message(Code *code, const Inst *inst, unsigned lane, unsigned lanes)
{
    Native send = piece_of(code, inst, OP_SEND, lane, lanes);
    Payload none = {0};
    if (inst->op == OP_IMAGE_STORE) {
        Payload texel = stage(code, inst, take_staging(code, inst->source_count), inst->sources,
                              inst->source_count, 1, lane, lanes);
        add_send(code, send, image_message(inst, lanes), none, texel, none);
        return;
    }
    Payload prefix = sampler_prefix(code, inst, lanes),
            at = in_place(code, *inst->sources, lane, lanes / 8 * inst->source_count);
    add_send(code, send, image_message(inst, lanes),
             in_place(code, inst->result, lane, lanes / 8 * inst->result_count),
             prefix.length ? prefix : at, prefix.length ? at : none);
}

static void add_typed_message(Code *code, const Inst *inst)
{
    Native send = piece_of(code, inst, OP_SEND, 0, ROW_LANES);
    send.ignores_mask = inst->access.is_block;
    add_send(code, send, typed_message(inst), in_place(code, inst->result, 0, inst->result_count),
             in_place(code, *inst->sources, 0, inst->source_count), (Payload){0});
}

void add_messages(Code *code, const Inst *inst)
{
    if (inst->op >= OP_TYPED_LOAD && inst->op <= OP_MEDIA) {
        add_typed_message(code, inst);
        return;
    }
    if (inst->access.is_block) {
        add_block_messages(code, inst);
        return;
    }
    unsigned all_lanes = inst->is_scalar ? 1 : code->kernel->simd;
    unsigned lanes =
        MIN(all_lanes,
            (inst->op == OP_ATOMIC && is_wide_access(inst)) || inst->op == OP_IMAGE_STORE ? 8 : 16);
    for (unsigned lane = 0; lane < all_lanes; lane += lanes)
        if (inst->op == OP_FILL || inst->op == OP_SPILL)
            add_slot_messages(code, inst, lane, lanes);
        else if (inst->op >= OP_SAMPLE && inst->op <= OP_IMAGE_STORE)
            add_image_message(code, inst, lane, lanes);
        else
            add_message(code, inst, lane, lanes);
}
