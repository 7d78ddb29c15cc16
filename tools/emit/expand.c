/* Expands ALU instructions of the machine IR into as many pieces as the hardware needs. */
#include "tools/emit/native.h"

#include <string.h>

/* Bits of cr0. */
enum { DOUBLE_DENORMALS = 1 << 6, FLOAT_DENORMALS = 1 << 7, HALF_DENORMALS = 1 << 10 };

static unsigned piece_lanes(const Inst *inst)
{
    bool has_half = inst->result.type == TYPE_HF || inst->sources[0].type == TYPE_HF;
    bool divides = inst->op == OP_MATH && inst->function >= MATH_QUOTIENT;
    return inst->op == OP_MACH || divides || has_half ? 8 : 16;
}

/* Three-source instructions have no width field: it is the vertical stride over the horizontal. */
static Region for_three_sources(Region region)
{
    if (region.vertical) {
        region.horizontal = MAX(region.horizontal, region.width == 1 ? region.vertical : 1);
        region.vertical = 8;
        region.width = 8 / region.horizontal;
    }
    return region;
}

/* The shorter type lets more instructions be compacted. */
static void narrow_immediate(Native *native)
{
    Region *last = &native->sources[1];
    if (native->source_count == 2 && last->file == REGION_IMMEDIATE && last->type == TYPE_D &&
        native->sources[0].type == TYPE_D && (int32_t)last->value == (int16_t)last->value &&
        native->op != OP_MACH)
        last->type = TYPE_W;
}

static Native alu_piece(const Code *code, const Inst *inst, unsigned first_lane, unsigned lanes)
{
    Native native = piece_of(code, inst, inst->op, first_lane, lanes);
    native.source_count = inst->source_count;
    native.condition = inst->condition;
    native.function = inst->function;
    native.saturates = inst->saturates;
    native.result = as_result(operand_region(code->kernel, inst->result, first_lane, lanes),
                              4 / types[inst->result.type].size);
    for (int i = 0; i < inst->source_count; i++) {
        Region region = operand_region(code->kernel, inst->sources[i], first_lane, lanes);
        native.sources[i] = inst->source_count == 3 ? for_three_sources(region) : region;
    }
    if (inst->sources[0].file == FILE_SYMBOL)
        native.symbol = inst->sources[0].value + 1;
    narrow_immediate(&native);
    return native;
}

/* mach completes the product whose first half, by the low word, is in the accumulator. */
static void add_high_product(Code *code, const Inst *inst, Native high)
{
    Native low = high;
    Operand factor = retype(inst->sources[1], TYPE_UW);
    if (factor.file == FILE_IMMEDIATE)
        factor.value &= UINT16_MAX;
    low.op = OP_MUL;
    low.result = as_result(architecture_region(ARF_ACCUMULATOR, 0, high.result.type), 1);
    low.sources[1] = operand_region(code->kernel, factor, high.first_lane, high.lanes);
    high.writes_accumulator = true;
    add_native(code, low);
    add_native(code, high);
}

static void add_pieces(Code *code, const Inst *inst, unsigned all_lanes)
{
    unsigned lanes = MIN(all_lanes, piece_lanes(inst));
    for (unsigned lane = 0; lane < all_lanes; lane += lanes) {
        Native native = alu_piece(code, inst, lane, lanes);
        if (inst->op == OP_MACH)
            add_high_product(code, inst, native);
        else
            add_native(code, native);
    }
}

static void expand_alu(Code *code, const Inst *inst)
{
    if (inst->sets_all_lanes) {
        Inst flag_only = *inst;
        flag_only.result.file = FILE_NONE;
        add_pieces(code, &flag_only, code->kernel->simd);
        if (!inst->result.file)
            return;
    }
    add_pieces(code, inst, inst->is_scalar ? 1 : code->kernel->simd);
}

static void expand_lane_index(Code *code, const Inst *inst)
{
    Region first_eight = packed_region(take_staging(code, 1), TYPE_UW, 8);
    add_native(code,
               unmasked(OP_MOV, 8, first_eight, immediate_region(0x76543210, TYPE_V), (Region){0}));
    for (unsigned lane = 0; lane < code->kernel->simd; lane += 8) {
        Native add = piece_of(code, inst, OP_ADD, lane, 8);
        add.result = as_result(operand_region(code->kernel, inst->result, lane, 8), 1);
        add.sources[0] = first_eight;
        add.sources[1] = immediate_region(lane, TYPE_D);
        add_native(code, add);
    }
}

/* A comparison that is always true sets the bits of the active lanes and leaves the others. */
static void expand_live_lanes(Code *code, const Inst *inst)
{
    unsigned simd = code->kernel->simd;
    Native compare = piece_of(code, inst, OP_CMP, 0, simd);
    DataType type = simd > 16 ? TYPE_UD : TYPE_UW;
    Region flag = architecture_region(ARF_FLAG + compare.flag / 2, compare.flag % 2 * 2, type);
    add_native(code, unmasked(OP_MOV, 1, flag, immediate_region(0, type), (Region){0}));
    compare.condition = COND_EQ;
    compare.result = as_result((Region){.type = TYPE_UW}, 1);
    compare.sources[0] = compare.sources[1] = scalar_region(0, TYPE_UW);
    add_native(code, compare);
}

void expand_inst(Code *code, const Inst *inst)
{
    if (opcode_has(inst->op, ACCESSES))
        expand_access(code, inst);
    else if (inst->op == OP_LANE_INDEX)
        expand_lane_index(code, inst);
    else if (inst->op == OP_LIVE_LANES)
        expand_live_lanes(code, inst);
    else
        expand_alu(code, inst);
}

/* Wa_14015360517 also holds by this: the first instruction has a mask that is not empty. */
void add_prologue(Code *code)
{
    const char *mode = get_text_attribute(code->kernel->function, "denormal-fp-math-f32");
    bool flushes = !strncmp(mode, "preserve-sign", strlen("preserve-sign"));
    uint32_t kept = DOUBLE_DENORMALS | HALF_DENORMALS | (flushes ? 0 : FLOAT_DENORMALS);
    Region control = architecture_region(ARF_CONTROL, 0, TYPE_UD);
    add_native(code, unmasked(OP_OR, 1, control, control, immediate_region(kept, TYPE_UW)));
}
