/* Memory accesses, fences, barriers and the thread's end, as messages to the shared units. */
#include "tools/emit/native.h"

/* A descriptor is a surface (bits 0-7), controls (8-13), a type (14-18), and then these. */
enum {
    CONTROL_SHIFT = 8,
    TYPE_SHIFT = 14,
    HAS_HEADER = 1 << 19,
    RESPONSE_SHIFT = 20,
    LENGTH_SHIFT = 25
};

typedef struct {
    uint8_t unit, type;
    uint8_t simd8, simd16; /* the controls that say the width; no simd16 means at most 8 lanes */
} MessageKind;

enum { READ_DWORDS, WRITE_DWORDS, READ_BYTES, WRITE_BYTES, UPDATE };

/* By the address's words, less one. */
static const MessageKind kinds[2][UPDATE + 1] = {
    {
        [READ_DWORDS] = {UNIT_DATA1, 0x01, 0x20, 0x10},
        [WRITE_DWORDS] = {UNIT_DATA1, 0x09, 0x20, 0x10},
        [READ_BYTES] = {UNIT_DATA0, 0x04, 0x00, 0x01},
        [WRITE_BYTES] = {UNIT_DATA0, 0x0C, 0x00, 0x01},
        [UPDATE] = {UNIT_DATA1, 0x02, 0x10, 0x00},
    },
    {
        [READ_DWORDS] = {UNIT_DATA1, 0x11, 0x20, 0x10},
        [WRITE_DWORDS] = {UNIT_DATA1, 0x19, 0x20, 0x10},
        [READ_BYTES] = {UNIT_DATA1, 0x10, 0x00, 0x10},
        [WRITE_BYTES] = {UNIT_DATA1, 0x1A, 0x00, 0x10},
        [UPDATE] = {UNIT_DATA1, 0x12, 0x00, 0x00},
    },
};

static const uint8_t atomic_codes[ATOMIC_COUNT] = {
    [ATOMIC_AND] = 1,
    [ATOMIC_OR] = 2,
    [ATOMIC_XOR] = 3,
    [ATOMIC_EXCHANGE] = 4,
    [ATOMIC_ADD] = 7,
    [ATOMIC_SUB] = 8,
    [ATOMIC_SMAX] = 10,
    [ATOMIC_SMIN] = 11,
    [ATOMIC_UMAX] = 12,
    [ATOMIC_UMIN] = 13,
    [ATOMIC_COMPARE_EXCHANGE] = 14,
};

enum { ATOMIC_QWORDS = 0x10, ATOMIC_RETURNS = 0x20 };
enum {
    SCRATCH_BLOCK = 1 << 18,
    SCRATCH_WRITE = 1 << 17,
    SCRATCH_BY_LANE = 1 << 16,
    SCRATCH_SIZE_SHIFT = 12
};
enum { FENCE_TYPE = 7, FENCE_COMMITS = 0x20, FENCE_FLUSHES_L1 = 0x01 };
enum { SIGNAL_BARRIER = 4, BARRIER_ID_BYTE = 8, BARRIER_ID_MASK = 0x7F000000, END_THREAD = 0x10 };

typedef struct {
    unsigned byte, length; /* in registers; 0 for none */
} Payload;

static Region payload_region(Payload payload)
{
    return payload.length ? scalar_region(payload.byte, TYPE_UD) : (Region){0};
}

static Native *add_send(Code *code, Native send, SharedUnit unit, uint32_t descriptor,
                        Payload result, Payload first, Payload second)
{
    send.unit = unit;
    send.descriptor = descriptor | result.length << RESPONSE_SHIFT | first.length << LENGTH_SHIFT;
    send.second_length = second.length;
    send.result = payload_region(result);
    send.sources[0] = payload_region(first);
    send.sources[1] = payload_region(second);
    return add_native(code, send);
}

static Native unmasked_send(unsigned lanes)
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
        move.result = to_staging ? as_result(staged, lanes > 1 ? words : 1) : as_result(own, 1);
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

static unsigned atomic_words(const Inst *inst)
{
    unsigned data = inst->source_count - inst->access.address_words;
    return inst->access.detail == ATOMIC_COMPARE_EXCHANGE ? data / 2 : data;
}

static uint32_t describe(const Inst *inst, unsigned lanes, SharedUnit *unit)
{
    unsigned detail = inst->access.detail, row, control;
    bool writes = inst->op == OP_STORE;
    if (inst->op == OP_ATOMIC) {
        row = UPDATE;
        control = atomic_codes[detail] | (inst->result_count ? ATOMIC_RETURNS : 0) |
                  (atomic_words(inst) == 2 ? ATOMIC_QWORDS : 0);
    } else if (detail == 4) {
        unsigned count =
            writes ? inst->source_count - inst->access.address_words : inst->result_count;
        row = READ_DWORDS + writes;
        control = 0xF << count & 0xF; /* the dwords that are left out */
    } else {
        row = READ_BYTES + writes;
        control = (detail == UNALIGNED_DWORD ? 2 : detail - 1) << 2;
    }
    const MessageKind *kind = &kinds[is_wide_access(inst)][row];
    *unit = kind->unit;
    control |= lanes > 8 ? kind->simd16 : kind->simd8;
    return inst->access.surface | control << CONTROL_SHIFT | kind->type << TYPE_SHIFT;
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
    SharedUnit unit;
    uint32_t descriptor = describe(inst, lanes, &unit);
    add_send(code, piece_of(code, inst, OP_SEND, lane, lanes), unit, descriptor, result, address,
             data);
    for (unsigned i = 0; i < staged_results; i++)
        move_staged(code, inst, make_operand(FILE_VECTOR, inst->result.value + i),
                    result.byte + 4 * i, staged_results, lane, lanes, false);
}

/* r0 is the header, which tells the unit where this thread's scratch space is. */
static void add_slot_message(Code *code, const Inst *inst, unsigned lane, unsigned lanes)
{
    bool writes = inst->op == OP_SPILL;
    unsigned slot = writes ? inst->result.value : inst->sources[0].value, grfs = lanes / 8;
    uint32_t descriptor = HAS_HEADER | SCRATCH_BLOCK | SCRATCH_BY_LANE | writes * SCRATCH_WRITE |
                          (grfs - 1) << SCRATCH_SIZE_SHIFT | (slot * code->kernel->simd + lane) / 8;
    add_send(code, piece_of(code, inst, OP_SEND, lane, lanes), UNIT_DATA0, descriptor,
             in_place(code, inst->result, lane, writes ? 0 : grfs), (Payload){0, 1},
             in_place(code, inst->sources[0], lane, writes ? grfs : 0));
}

/* The fence is complete when its response has come, so that is read. */
void add_fence(Code *code, const Inst *inst, bool flushes)
{
    bool is_local = inst->access.detail == FENCE_LOCAL;
    unsigned control = FENCE_COMMITS | (flushes && !is_local ? FENCE_FLUSHES_L1 : 0);
    Payload response = {take_staging(code, 1), 1};
    if (flushes) /* a load from before the fence must not see what comes after it */
        add_sync(code, SYNC_WRITES);
    add_send(code, piece_of(code, inst, OP_SEND, 0, 8), UNIT_DATA0,
             HAS_HEADER | FENCE_TYPE << TYPE_SHIFT | control << CONTROL_SHIFT |
                 (is_local ? SURFACE_LOCAL : 0),
             response, (Payload){0, 1}, (Payload){0});
    add_native(code, unmasked(OP_MOV, 8, (Region){.type = TYPE_UD},
                              packed_region(response.byte, TYPE_UD, 8), (Region){0}));
}

static void add_barrier(Code *code)
{
    Payload header = {take_staging(code, 1), 1};
    add_native(code,
               unmasked(OP_AND, 8, payload_region(header), scalar_region(BARRIER_ID_BYTE, TYPE_UD),
                        immediate_region(BARRIER_ID_MASK, TYPE_UD)));
    add_send(code, unmasked_send(1), UNIT_GATEWAY, SIGNAL_BARRIER, (Payload){0}, header,
             (Payload){0});
    add_sync(code, SYNC_BARRIER);
}

void expand_access(Code *code, const Inst *inst)
{
    if (inst->op == OP_FENCE) {
        add_fence(code, inst, true);
        return;
    }
    if (inst->op == OP_BARRIER) {
        add_barrier(code);
        return;
    }
    unsigned all_lanes = inst->is_scalar ? 1 : code->kernel->simd;
    unsigned lanes = MIN(all_lanes, inst->op == OP_ATOMIC && is_wide_access(inst) ? 8 : 16);
    for (unsigned lane = 0; lane < all_lanes; lane += lanes)
        if (inst->op == OP_FILL || inst->op == OP_SPILL)
            add_slot_message(code, inst, lane, lanes);
        else
            add_message(code, inst, lane, lanes);
}

/* The payload, a copy of r0, must be in the last sixteen registers. */
void add_end_of_thread(Code *code)
{
    Payload header = {(GRF_COUNT - 1) * GRF_BYTES, 1};
    add_native(code, unmasked(OP_MOV, 8, payload_region(header), packed_region(0, TYPE_UD, 8),
                              (Region){0}));
    add_send(code, unmasked_send(8), UNIT_SPAWNER, END_THREAD, (Payload){0}, header, (Payload){0})
        ->ends_thread = true;
}
