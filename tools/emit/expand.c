/* Expands ALU instructions of the machine IR into as many pieces as the hardware needs. */
#include "tools/emit/native.h"

static unsigned widest_type(const Inst *inst)
{
    unsigned widest = MAX(types[inst->result.type].size, 4);
    for (int i = 0; i < inst->source_count; i++)
        widest = MAX(widest, types[inst->sources[i].type].size);
    return widest;
}

static unsigned piece_lanes(const Inst *inst)
{
    bool converts_half = (inst->result.type == TYPE_HF) != (inst->sources[0].type == TYPE_HF);
    bool divides = inst->op == OP_MATH && inst->function >= MATH_QUOTIENT;
    return inst->op == OP_MACH || inst->result_count > 1 || divides || converts_half ||
                   widest_type(inst) == 8 || inst->sources[0].file == FILE_WIDE
               ? 8
               : 16;
}

/* Three-source instructions have fewer regions. Gen9's take only scalars and packed vectors. */
static Region for_three_sources(Region region, int index)
{
    if (!region.vertical || ir.device->encoding == ENCODING_GEN9)
        return region;
    unsigned stride = region.width == 1 ? region.vertical : region.horizontal;
    if (stride == 1 && region.width == 1 && index < 2)
        return region;
    region.horizontal = stride;
    region.vertical = 8;
    region.width = 8 / stride;
    return region;
}

/* The shorter type lets more instructions be compacted. */
static void narrow_immediate(Native *native)
{
    Region *last = &native->sources[1];
    if (ir.device->encoding != ENCODING_GEN9 && native->source_count == 2 &&
        last->file == REGION_IMMEDIATE && last->type == TYPE_D &&
        native->sources[0].type == TYPE_D && (int32_t)last->value == (int16_t)last->value &&
        native->op != OP_MACH)
        last->type = TYPE_W;
}

static Native alu_piece(const Code *code, const Inst *inst, unsigned first_lane, unsigned lanes)
{
    Native native = piece_of(code, inst, inst->inner ? inst->inner : inst->op, first_lane, lanes);

    native.source_count = MIN(native.source_count, inst->source_count - inst->has_otherwise);
    native.condition = inst->condition;
    native.function = inst->function;
    native.saturates = inst->saturates;
    native.result = as_result(operand_region(code->kernel, inst->result, first_lane, lanes),
                              widest_type(inst) / types[inst->result.type].size);
    if (inst->part.lanes) {
        native.result.value += inst->part.byte;
        native.result.horizontal = inst->part.stride;
        native.result.type =
            inst->part.size == 4 ? inst->result.type : field_type(8 * inst->part.size, false);
    }
    for (int i = 0; i < MIN(native.source_count, (int)COUNT_OF(native.sources)); i++) {
        Region region = operand_region(code->kernel, inst->sources[i], first_lane, lanes);
        native.sources[i] = native.source_count == 3 ? for_three_sources(region, i) : region;
    }
    if (inst->sources[0].file == FILE_SYMBOL)
        native.symbol = inst->sources[0].value + 1;
    narrow_immediate(&native);
    return native;
}

static Region second_result(const Code *code, const Inst *inst, const Native *piece)
{
    Operand second = inst->result;
    second.value++;
    return as_result(operand_region(code->kernel, second, piece->first_lane, piece->lanes), 1);
}

static Region accumulator(DataType type, unsigned lanes)
{
    Region region = packed_region(ARF_ACCUMULATOR * GRF_BYTES, type, lanes);
    region.file = REGION_ARF;
    return region;
}

/* addc and subb leave the carry in the accumulator. */
static void add_with_carry(Code *code, const Inst *inst, Native low)
{
    Native high = piece_of(code, inst, OP_ADD, low.first_lane, low.lanes);
    high.result = low.result;
    high.result.type = TYPE_D;
    high.sources[0] = accumulator(TYPE_UD, low.lanes);
    high.sources[0].modifiers = inst->op == OP_SUBB ? MODIFY_NEGATE : 0;
    high.sources[1] = operand_region(code->kernel, inst->sources[2], low.first_lane, low.lanes);
    low.result = second_result(code, inst, &low);
    low.writes_accumulator = true;
    add_native(code, low);
    add_native(code, high);
}

/* mach completes the product whose first half, by the low word, is in the accumulator. */
static void add_high_product(Code *code, const Inst *inst, Native high)
{
    Native low = high;
    Operand factor = retype(inst->sources[1], TYPE_UW);
    if (factor.file == FILE_IMMEDIATE)
        factor.value &= UINT16_MAX;
    low.op = OP_MUL;
    low.ignores_mask = true; /* as IGC has it: only the first eight lanes are sure to reach acc0 */
    low.first_lane = low.predicate = 0;
    low.result = as_result(architecture_region(ARF_ACCUMULATOR, 0, high.result.type), 1);
    low.sources[1] = operand_region(code->kernel, factor, high.first_lane, high.lanes);
    high.writes_accumulator = true;
    add_native(code, low);
    add_native(code, high);
    if (inst->result_count == 1)
        return;
    Native move = piece_of(code, inst, OP_MOV, high.first_lane, high.lanes);
    move.result = second_result(code, inst, &high);
    move.sources[0] = accumulator(high.result.type, high.lanes);
    add_native(code, move);
}

static void add_pieces(Code *code, const Inst *inst, unsigned all_lanes)
{
    unsigned lanes = MIN(all_lanes, piece_lanes(inst));
    for (unsigned lane = 0; lane < all_lanes; lane += lanes) {
        Native native = alu_piece(code, inst, lane, lanes);
        if (inst->op == OP_MACH)
            add_high_product(code, inst, native);
        else if (inst->result_count > 1)
            add_with_carry(code, inst, native);
        else
            add_native(code, native);
    }
}

/* Some comparisons can only set a flag, so their boolean is made from that. */
static void expand_flag_comparison(Code *code, const Inst *inst)
{
    Inst step = *inst;
    step.result.file = FILE_NONE;
    expand_inst(code, &step);
    step = (Inst){.op = OP_MOV,
                  .is_scalar = inst->is_scalar,
                  .flag = inst->flag,
                  .source_count = 1,
                  .result = retype(inst->result, TYPE_D),
                  .sources = (Operand[]){immediate(0)}};
    expand_inst(code, &step);
    step.predicate = PREDICATE_SET;
    step.sources[0] = immediate(-1);
    expand_inst(code, &step);
}

static void expand_pair(Code *code, const Inst *inst)
{
    unsigned all_lanes = inst->is_scalar ? 1 : code->kernel->simd, lanes = MIN(all_lanes, 8);
    for (int i = 0; i < inst->source_count; i++)
        for (unsigned lane = 0; lane < all_lanes; lane += lanes) {
            Native move = piece_of(code, inst, OP_MOV, lane, lanes);
            Operand half = retype(inst->result, TYPE_D);
            half.byte = 4 * i;
            move.result =
                as_result(operand_region(code->kernel, half, lane, lanes), inst->is_scalar ? 1 : 2);
            move.sources[0] =
                operand_region(code->kernel, retype(inst->sources[i], TYPE_D), lane, lanes);
            add_native(code, move);
        }
}

/* Gives the result what it keeps where the instruction does not write. */
static void copy_otherwise(Code *code, const Inst *inst, Predicate predicate)
{
    if (!inst->has_otherwise)
        return;
    Inst move = {.op = OP_MOV,
                 .predicate = predicate,
                 .flag = inst->flag,
                 .source_count = 1,
                 .result = retype(inst->result, TYPE_D),
                 .sources = &inst->sources[inst->source_count - 1]};
    if (!same_place(move.result, *move.sources))
        expand_inst(code, &move);
}

/* It is masked, as a fused thread with no lanes must not change their registers. */
static void expand_partial(Code *code, const Inst *inst)
{
    copy_otherwise(code, inst, PREDICATE_NONE);
    add_native(code, alu_piece(code, inst, 0, inst->part.lanes));
}

static void expand_alu(Code *code, const Inst *inst)
{
    if (inst->part.lanes) {
        expand_partial(code, inst);
        return;
    }
    if (inst->op == OP_CMP && inst->result.file &&
        (widest_type(inst) == 8 || inst->inner || inst->predicate)) {
        expand_flag_comparison(code, inst);
        return;
    }
    if (inst->sets_all_lanes) {
        Inst flag_only = *inst;
        flag_only.result.file = FILE_NONE;
        add_pieces(code, &flag_only, code->kernel->simd);
        if (!inst->result.file)
            return;
    }
    add_pieces(code, inst, inst->is_scalar ? 1 : code->kernel->simd);
    copy_otherwise(code, inst, opposite(inst->predicate));
}

void add_lane_numbers(Code *code, unsigned byte)
{
    Region first = packed_region(byte, TYPE_UW, 8);
    add_native(code, unmasked(OP_MOV, 8, first, immediate_region(0x76543210, TYPE_V), (Region){0}));
    add_native(code, unmasked(OP_ADD, 8, scalar_region(byte + 16, TYPE_UW), first,
                              immediate_region(8, TYPE_UW)));
}

static void expand_lane_index(Code *code, const Inst *inst)
{
    unsigned numbers = take_staging(code, 1), lanes = MIN(code->kernel->simd, 16);
    add_lane_numbers(code, numbers);
    for (unsigned lane = 0; lane < code->kernel->simd; lane += lanes) {
        Native add = piece_of(code, inst, OP_ADD, lane, lanes);
        add.result = as_result(operand_region(code->kernel, inst->result, lane, lanes), 1);
        add.sources[0] = packed_region(numbers, TYPE_UW, lanes);
        add.sources[1] = immediate_region(lane, TYPE_D);
        add_native(code, add);
    }
}

/* A comparison that is always true sets the bits of the active lanes and leaves the others. */
void add_live_lanes(Code *code, const Inst *inst)
{
    Native compare = piece_of(code, inst, OP_CMP, 0, code->kernel->simd);
    Region flag = flag_region(code->kernel, compare.flag);
    add_native(code, unmasked(OP_MOV, 1, flag, immediate_region(0, flag.type), (Region){0}));
    compare.predicate = PREDICATE_NONE;
    compare.condition = COND_EQ;
    compare.result = as_result((Region){.type = TYPE_UW}, 1);
    compare.sources[0] = compare.sources[1] = scalar_region(0, TYPE_UW);
    add_native(code, compare);
}

/* A region's second register is known to follow its first. */
static bool expand_without_partners(Code *code, const Inst *inst)
{
    Operand sources[MAX_SOURCES];
    Inst bare = *inst;
    bare.sources = sources;
    bare.source_count = 0;
    for (int i = 0; i < inst->source_count; i += inst->sources[i].partner ? 2 : 1) {
        sources[bare.source_count] = inst->sources[i];
        sources[bare.source_count++].partner = 0;
    }
    if (bare.source_count < inst->source_count)
        expand_inst(code, &bare);
    return bare.source_count < inst->source_count;
}

static void expand_state(Code *code, const Inst *inst)
{
    Native move = piece_of(code, inst, OP_MOV, 0, inst->is_scalar ? 1 : ROW_LANES);
    move.result = as_result(operand_region(code->kernel, inst->result, 0, move.lanes), 1);
    move.sources[0] = architecture_region(ARF_STATE, 0, TYPE_D);
    add_native(code, move);
}

void expand_inst(Code *code, const Inst *inst)
{
    if (code->kernel->is_explicit && expand_without_partners(code, inst))
        return;
    switch (inst->op) {
    case OP_PAIR: expand_pair(code, inst); break;
    case OP_LANE_INDEX: expand_lane_index(code, inst); break;
    case OP_LIVE_LANES: add_live_lanes(code, inst); break;
    case OP_FENCE: add_fence(code, inst, true); break;
    case OP_STATE: expand_state(code, inst); break;
    case OP_BREAKPOINT: add_breakpoint(code, inst); break;
    case OP_BARRIER:
        if (code->kernel->has_barrier)
            add_barrier(code);
        break;
    default:
        if (inst->loops_on_address)
            add_address_loop(code, inst);
        else if (opcode_has(inst->op, CROSSES_LANES))
            expand_across_lanes(code, inst);
        else if (opcode_has(inst->op, ACCESSES))
            add_messages(code, inst);
        else
            expand_alu(code, inst);
    }
}
