/* Message descriptors, for the data port and for the load/store cache (LSC) that follows it. */
#include "tools/emit/native.h"

/* The data port's has a surface (bits 0-7), controls (8-13) and a type (14-18). */
enum { CONTROL_SHIFT = 8, TYPE_SHIFT = 14, HAS_HEADER = 1 << 19 };
enum { ATOMIC_QWORDS = 0x10, ATOMIC_RETURNS = 0x20 };
enum {
    SCRATCH_BLOCK = 1 << 18,
    SCRATCH_WRITE = 1 << 17,
    SCRATCH_BY_LANE = 1 << 16,
    SCRATCH_SIZE_SHIFT = 12
};
enum { FENCE_TYPE = 7, FENCE_COMMITS = 0x20, FENCE_FLUSHES_L1 = 0x01 };
enum {
    BLOCK_READ_TYPE = 1,
    BLOCK_WRITE_TYPE = 8,
    WIDE_BLOCK_READ_TYPE = 0x14,
    WIDE_BLOCK_WRITE_TYPE = 0x15
};
enum {
    BLOCK_OF_ONE_OWORD = 0,
    BLOCK_OF_ONE_GRF = 2,
    WIDE_BLOCK_UNALIGNED = 8,
    SURFACE_NONCOHERENT = 253
};

enum { READ_DWORDS, WRITE_DWORDS, READ_BYTES, WRITE_BYTES, UPDATE };

/* By the address's words, less one. */
static const struct {
    uint8_t unit, type;
    uint8_t simd8, simd16; /* the controls that say the width */
} kinds[2][UPDATE + 1] = {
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
        [UPDATE] = {UNIT_DATA1, 0x12, 0x00, 0x00}, /* 8 lanes only */
    },
};

enum { LSC_LOAD = 0, LSC_STORE = 4, LSC_FENCE = 0x1F };
enum { LSC_A32 = 2 << 7, LSC_A64 = 3 << 7 };
enum {
    LSC_D32 = 2 << 9,
    LSC_D64 = 3 << 9,
    LSC_D8_IN_32 = 4 << 9,
    LSC_D16_IN_32 = 5 << 9,
    LSC_COUNT_SHIFT = 12,
    LSC_COUNT_OF_ONE_GRF = 4,
    LSC_TRANSPOSED = 1 << 15
};
enum { LSC_PAST_L1 = 2 << 17, LSC_CACHED = 4 << 17, LSC_WRITE_BACK = 7 << 17 };
enum { LSC_BY_SURFACE_STATE = 2 << 29, LSC_BY_BINDING_TABLE = 3 << 29 };

/* Wa_14012437816: a fence that flushes nothing would shrink to the work-group's scope, so it
 * invalidates, or else takes flush type 6, which does nothing but keep the scope. */
enum {
    LSC_TILE_SCOPE = 2 << 9,
    LSC_EVICTS = 1 << 12,
    LSC_INVALIDATES = 2 << 12,
    LSC_KEEPS_SCOPE = 6 << 12
};

static const struct {
    uint8_t data_port, lsc;
} atomic_codes[] = {
    [ATOMIC_INCREMENT] = {5, 0x08},
    [ATOMIC_DECREMENT] = {6, 0x09},
    [ATOMIC_AND] = {1, 0x18},
    [ATOMIC_OR] = {2, 0x19},
    [ATOMIC_XOR] = {3, 0x1A},
    [ATOMIC_EXCHANGE] = {4, 0x0B},
    [ATOMIC_ADD] = {7, 0x0C},
    [ATOMIC_SUB] = {8, 0x0D},
    [ATOMIC_SMAX] = {10, 0x0F},
    [ATOMIC_SMIN] = {11, 0x0E},
    [ATOMIC_UMAX] = {12, 0x11},
    [ATOMIC_UMIN] = {13, 0x10},
    [ATOMIC_COMPARE_EXCHANGE] = {14, 0x12},
};

unsigned atomic_words(const Inst *inst)
{
    unsigned data = inst->source_count - inst->access.address_words;
    return inst->access.detail == ATOMIC_COMPARE_EXCHANGE ? data / 2 : data;
}

static unsigned element_count(const Inst *inst)
{
    return inst->op == OP_STORE ? inst->source_count - inst->access.address_words
                                : inst->result_count;
}

static Message data_port_message(const Inst *inst, unsigned lanes)
{
    unsigned detail = inst->access.detail, row, control;
    if (inst->op == OP_ATOMIC) {
        row = UPDATE;
        control = atomic_codes[detail].data_port | (inst->result_count ? ATOMIC_RETURNS : 0) |
                  (atomic_words(inst) == 2 ? ATOMIC_QWORDS : 0);
    } else if (detail == 4) {
        row = READ_DWORDS + (inst->op == OP_STORE);
        control = 0xF << element_count(inst) & 0xF; /* the dwords that are left out */
    } else {
        row = READ_BYTES + (inst->op == OP_STORE);
        control = (detail == UNALIGNED_DWORD ? 2 : detail - 1) << 2;
    }
    __typeof__(**kinds) kind = kinds[is_wide_access(inst)][row];
    control |= lanes > 8 ? kind.simd16 : kind.simd8;
    return (Message){inst->access.surface | control << CONTROL_SHIFT | kind.type << TYPE_SHIFT,
                     .unit = kind.unit};
}

static uint32_t lsc_operation(const Inst *inst)
{
    unsigned detail = inst->access.detail;
    if (inst->op == OP_ATOMIC)
        return atomic_codes[detail].lsc | (atomic_words(inst) == 2 ? LSC_D64 : LSC_D32);
    uint32_t operation = (inst->access.is_block ? LSC_D32
                          : detail == 1         ? LSC_D8_IN_32
                          : detail == 2         ? LSC_D16_IN_32
                                                : LSC_D32) |
                         (inst->access.is_block ? 0 : element_count(inst) - 1) << LSC_COUNT_SHIFT |
                         (inst->op == OP_STORE ? LSC_STORE : LSC_LOAD);
    if (inst->access.memory == MEMORY_LOCAL)
        return operation;
    /* A volatile load must see other work-groups' writes, which another L1 cache would not. */
    bool is_volatile = inst->access.is_ordered && inst->access.memory == MEMORY_GLOBAL;
    return operation | (inst->op == OP_STORE ? LSC_WRITE_BACK
                        : is_volatile        ? LSC_PAST_L1
                                             : LSC_CACHED);
}

static Message lsc_message(const Inst *inst)
{
    Message message = {lsc_operation(inst) | (is_wide_access(inst) ? LSC_A64 : LSC_A32),
                       .unit = UNIT_LSC_GLOBAL};
    if (inst->access.memory == MEMORY_LOCAL) {
        message.unit = UNIT_LSC_LOCAL;
    } else if (inst->access.memory == MEMORY_PRIVATE) {
        message.descriptor |= LSC_BY_SURFACE_STATE;
        message.uses_scratch = true;
    } else if (!is_wide_access(inst)) {
        message.descriptor |= LSC_BY_BINDING_TABLE;
        message.surface = inst->access.surface;
    }
    return message;
}

Message access_message(const Inst *inst, unsigned lanes)
{
    return ir.device->has_lsc ? lsc_message(inst) : data_port_message(inst, lanes);
}

Message block_message(const Inst *inst, unsigned grfs)
{
    int size = inst->access.detail == HALF_A_ROW ? -1 : __builtin_ctz(grfs);
    if (ir.device->has_lsc) {
        Message message = lsc_message(inst);
        message.descriptor |= LSC_TRANSPOSED | (LSC_COUNT_OF_ONE_GRF + size) << LSC_COUNT_SHIFT;
        return message;
    }
    bool writes = inst->op == OP_STORE, is_wide = is_wide_access(inst);
    unsigned type = is_wide ? (writes ? WIDE_BLOCK_WRITE_TYPE : WIDE_BLOCK_READ_TYPE)
                            : (writes ? BLOCK_WRITE_TYPE : BLOCK_READ_TYPE);
    unsigned control = (size < 0 ? BLOCK_OF_ONE_OWORD : BLOCK_OF_ONE_GRF + size) |
                       (is_wide && !writes ? WIDE_BLOCK_UNALIGNED : 0);
    return (Message){HAS_HEADER | type << TYPE_SHIFT | control << CONTROL_SHIFT |
                         inst->access.surface,
                     .unit = is_wide ? UNIT_DATA1 : UNIT_DATA0};
}

/* The sampler's has a surface (bits 0-7), a sampler (8-11), a type (12-16) and a width (17-18). */
enum {
    SAMPLER_SHIFT = 8,
    SAMPLER_TYPE_SHIFT = 12,
    SAMPLER_WIDTH_SHIFT = 17,
    SAMPLER_ANY_WIDTH = 3
};
enum { SAMPLE_AT_LEVEL = 0x02, SAMPLE_AT_TOP = 0x18, LOAD_AT_TOP = 0x1A, FLUSH_SAMPLER = 0x1F };
enum {
    MEDIA_READ_TYPE = 0x04,
    TYPED_READ_TYPE = 0x05,
    TYPED_ATOMIC_TYPE = 0x06,
    MEDIA_WRITE_TYPE = 0x0A
};
enum { TYPED_WRITE_TYPE = 0x0D, TYPED_LOW_SLOTS = 0x10 };

Message image_message(const Inst *inst, unsigned lanes)
{
    if (inst->op == OP_IMAGE_STORE)
        return (Message){inst->access.surface | TYPED_LOW_SLOTS << CONTROL_SHIFT |
                             TYPED_WRITE_TYPE << TYPE_SHIFT,
                         .unit = UNIT_DATA1};
    unsigned type = inst->op == OP_IMAGE_LOAD                       ? LOAD_AT_TOP
                    : ir.device->workarounds & WA_SAMPLE_WITH_LEVEL ? SAMPLE_AT_LEVEL
                                                                    : SAMPLE_AT_TOP;
    return (Message){inst->access.surface | inst->access.detail << SAMPLER_SHIFT |
                         type << SAMPLER_TYPE_SHIFT | lanes / 8 << SAMPLER_WIDTH_SHIFT |
                         (ir.device->workarounds & WA_SAMPLER_HEADER ? HAS_HEADER : 0),
                     .unit = UNIT_SAMPLER};
}

Message typed_message(const Inst *inst)
{
    uint32_t bits =
        inst->op == OP_MEDIA
            ? HAS_HEADER | (inst->result_count ? MEDIA_READ_TYPE : MEDIA_WRITE_TYPE) << TYPE_SHIFT
        : inst->op == OP_TYPED_LOAD
            ? TYPED_READ_TYPE << TYPE_SHIFT | (TYPED_LOW_SLOTS | (0xF << inst->result_count & 0xF))
                                                  << CONTROL_SHIFT
            : TYPED_ATOMIC_TYPE << TYPE_SHIFT |
                  (atomic_codes[inst->access.detail].data_port | ATOMIC_RETURNS) << CONTROL_SHIFT;
    return (Message){bits | inst->access.surface, .unit = UNIT_DATA1};
}

Message image_fence_message(void)
{
    return (Message){LSC_FENCE | LSC_A32 | LSC_TILE_SCOPE | LSC_EVICTS, .unit = UNIT_LSC_TYPED};
}

Message sampler_flush_message(void)
{
    return (Message){HAS_HEADER | SAMPLER_ANY_WIDTH << SAMPLER_WIDTH_SHIFT |
                         FLUSH_SAMPLER << SAMPLER_TYPE_SHIFT,
                     .unit = UNIT_SAMPLER};
}

Message slot_message(bool writes, unsigned byte, unsigned lanes)
{
    if (ir.device->has_lsc)
        return lsc_message(
            &(Inst){.op = writes ? OP_STORE : OP_LOAD,
                    .result_count = 1,
                    .source_count = 2,
                    .access = {.detail = 4, .address_words = 1, .memory = MEMORY_PRIVATE}});
    return (Message){HAS_HEADER | SCRATCH_BLOCK | SCRATCH_BY_LANE | writes * SCRATCH_WRITE |
                         (lanes / 8 - 1) << SCRATCH_SIZE_SHIFT | byte / GRF_BYTES,
                     .unit = UNIT_DATA0};
}

Message fence_message(bool is_local, bool acquires)
{
    if (ir.device->has_lsc && is_local)
        return (Message){LSC_FENCE | LSC_A32, .unit = UNIT_LSC_LOCAL};
    if (ir.device->has_lsc)
        return (Message){LSC_FENCE | LSC_A32 | LSC_TILE_SCOPE |
                             (acquires ? LSC_INVALIDATES : LSC_KEEPS_SCOPE),
                         .unit = UNIT_LSC_GLOBAL};
    uint32_t descriptor = HAS_HEADER | FENCE_TYPE << TYPE_SHIFT | FENCE_COMMITS << CONTROL_SHIFT;
    if (ir.device->has_local_fence) /* older devices have one fence, and no L1 cache for data */
        descriptor |= is_local ? SURFACE_LOCAL : acquires * FENCE_FLUSHES_L1 << CONTROL_SHIFT;
    return (Message){descriptor, .unit = UNIT_DATA0};
}

/* Reads 1, 2 or 4 registers from the byte offset in the header's third dword. */
Message payload_message(unsigned grfs)
{
    unsigned size = BLOCK_OF_ONE_GRF + __builtin_ctz(grfs);
    return (Message){HAS_HEADER | BLOCK_READ_TYPE << TYPE_SHIFT | size << CONTROL_SHIFT |
                         SURFACE_NONCOHERENT,
                     .unit = UNIT_DATA0};
}
