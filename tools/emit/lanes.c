/* Expands the instructions that read other lanes than their own. */
#include "tools/emit/native.h"

enum { PIECE_LANES = 8, QUIET_NAN = 0x7FC00000 };

static unsigned lanes_at_once(const Code *code)
{
    return MIN(code->kernel->simd, HALF_LANES);
}

void gather_lanes(Code *code, Operand from, unsigned byte)
{
    Inst vector = {0};
    for (unsigned lane = 0, lanes = lanes_at_once(code); lane < code->kernel->simd; lane += lanes) {
        Native move = piece_of(code, &vector, OP_MOV, lane, lanes);
        move.result = as_result(scalar_region(byte + 4 * lane, TYPE_D), 1);
        move.sources[0] = operand_region(code->kernel, from, lane, lanes);
        add_native(code, move);
    }
}

/* The byte where the first source's lanes lie in order. `staging` has room for them. */
static unsigned lanes_in_order(Code *code, const Inst *inst, unsigned staging)
{
    if (code->kernel->simd <= HALF_LANES)
        return operand_region(code->kernel, inst->sources[0], 0, 1).value;
    gather_lanes(code, inst->sources[0], staging);
    return staging;
}

static void move_to_result(Code *code, const Inst *inst, unsigned lane, unsigned lanes, Region from)
{
    Native move = piece_of(code, inst, OP_MOV, lane, lanes);
    move.result =
        as_result(operand_region(code->kernel, retype(inst->result, TYPE_D), lane, lanes), 1);
    move.sources[0] = from;
    add_native(code, move);
}

static void spread_to_result(Code *code, const Inst *inst, Region scalar)
{
    unsigned all_lanes = inst->is_scalar ? 1 : code->kernel->simd;
    for (unsigned lane = 0; lane < all_lanes; lane += HALF_LANES)
        move_to_result(code, inst, lane, MIN(all_lanes, HALF_LANES), scalar);
}

/* The hardware follows the addresses of lanes that are off too, so all are kept in range. */
static void point_at_lanes(Code *code, Region indices, unsigned lanes, unsigned start,
                           unsigned spare)
{
    Region offsets = packed_region(spare, TYPE_UW, lanes);
    add_native(code, unmasked(OP_AND, lanes, offsets, indices,
                              immediate_region(code->kernel->simd - 1, TYPE_UW)));
    add_native(code, unmasked(OP_SHL, lanes, offsets, offsets, immediate_region(2, TYPE_UW)));
    add_native(code, unmasked(OP_ADD, lanes, architecture_region(ARF_ADDRESS, 0, TYPE_UW), offsets,
                              immediate_region(start, TYPE_UW)));
}

static void expand_shuffle(Code *code, const Inst *inst)
{
    const Kernel *kernel = code->kernel;
    Operand index = retype(inst->sources[1], TYPE_UW);
    if (is_immediate(index)) {
        unsigned lane = operand_region(kernel, index, 0, 1).value % kernel->simd;
        spread_to_result(code, inst, operand_region(kernel, inst->sources[0], lane, 1));
        return;
    }
    unsigned spare = take_staging(code, 1 + INDIRECT_BYTES / GRF_BYTES);
    Region picked = {lanes_in_order(code, inst, spare + GRF_BYTES), REGION_INDIRECT, .width = 1};
    if (index.file != FILE_VECTOR) {
        point_at_lanes(code, operand_region(kernel, index, 0, 1), 1, picked.value, spare);
        spread_to_result(code, inst, picked);
        return;
    }
    picked.file = REGION_GATHERED;
    for (unsigned lane = 0, lanes = lanes_at_once(code); lane < kernel->simd; lane += lanes) {
        point_at_lanes(code, operand_region(kernel, index, lane, lanes), lanes, picked.value,
                       spare);
        move_to_result(code, inst, lane, lanes, picked);
    }
    name_scratch_surface(code); /* whose address register the lanes have taken */
}

/* A lane whose source lies outside the thread gets garbage, from the registers around. */
static void expand_region(Code *code, const Inst *inst)
{
    int simd = code->kernel->simd, stride = 1 << inst->sources[1].value;
    int start =
        lanes_in_order(code, inst, take_staging(code, 2 + INDIRECT_BYTES / GRF_BYTES) + GRF_BYTES);
    for (int lane = 0; lane < simd; lane += PIECE_LANES) {
        int first = (int32_t)inst->sources[2].value + lane * stride;
        Region region = scalar_region(start + 4 * first, TYPE_D);
        region.vertical = stride;
        if (first < simd && first + (PIECE_LANES - 1) * stride >= 0)
            move_to_result(code, inst, lane, PIECE_LANES, region);
    }
}

/* Lanes that are off count as the operation's neutral element. Each step halves the row. */
static void expand_reduction(Code *code, const Inst *inst)
{
    static const struct {
        uint8_t op, condition;
        uint32_t neutral, real_neutral;
    } reductions[REDUCE_COUNT] = {
        [REDUCE_ADD] = {OP_ADD, COND_NONE, 0, INT32_MIN},
        [REDUCE_MIN] = {OP_SEL, COND_LT, INT32_MAX, QUIET_NAN},
        [REDUCE_MAX] = {OP_SEL, COND_GE, INT32_MIN, QUIET_NAN},
        [REDUCE_UNSIGNED_MIN] = {OP_SEL, COND_LT, UINT32_MAX, 0},
        [REDUCE_UNSIGNED_MAX] = {OP_SEL, COND_GE, 0, 0},
    };
    __typeof__(*reductions) how = reductions[inst->sources[1].value];
    DataType type = inst->result.type;
    unsigned spare = take_staging(code, 1 + code->kernel->simd / 8), row = spare + GRF_BYTES;
    Region neutral = immediate_region(type == TYPE_F ? how.real_neutral : how.neutral, TYPE_UD);
    for (unsigned lane = 0; lane < code->kernel->simd; lane += HALF_LANES)
        add_native(code, unmasked(OP_MOV, lanes_at_once(code),
                                  scalar_region(row + 4 * lane, TYPE_UD), neutral, (Region){0}));
    gather_lanes(code, inst->sources[0], row);
    for (unsigned lanes = code->kernel->simd / 2; lanes; lanes /= 2) {
        unsigned upper = row + 4 * lanes;
        if (type == TYPE_F && ir.device->has_rigid_floats && upper % GRF_BYTES) {
            add_native(code, unmasked(OP_MOV, lanes, scalar_region(spare, TYPE_UD),
                                      packed_region(upper, TYPE_UD, lanes), (Region){0}));
            upper = spare;
        }
        Region lower = packed_region(row, type, lanes);
        add_native(code, unmasked(how.op, lanes, lower, lower, packed_region(upper, type, lanes)))
            ->condition = how.condition;
    }
    spread_to_result(code, inst, scalar_region(row, TYPE_D));
}

static void expand_matrix_product(Code *code, const Inst *inst)
{
    Native dpas = piece_of(code, inst, OP_DPAS, 0, ROW_LANES);
    Groups groups = groups_of(inst);
    dpas.function = inst->function;
    dpas.rows = inst->result_count;
    dpas.result = operand_region(code->kernel, inst->result, 0, 1);
    for (int i = 0; i < groups.count; i++)
        dpas.sources[i] = operand_region(
            code->kernel, retype(inst->sources[groups.of[i].first], inst->result.type), 0, 1);
    add_native(code, dpas);
}

/* Points a0 into the rows, which start at `first`, and returns their region. */
static Region point_into_rows(Code *code, const Inst *inst, Operand first, unsigned lanes)
{
    Region rows = operand_region(code->kernel, first, 0, 1);
    Operand offsets = retype(inst->sources[0], TYPE_UW);
    Region address = architecture_region(ARF_ADDRESS, 0, TYPE_UW),
           start = immediate_region(rows.value, TYPE_UW);
    if (is_immediate(offsets))
        add_native(code,
                   unmasked(OP_MOV, 1, address,
                            immediate_region(rows.value + offsets.value, TYPE_UW), (Region){0}));
    else
        add_native(code, unmasked(OP_ADD, lanes, address,
                                  operand_region(code->kernel, offsets, 0, lanes), start));
    rows.file = lanes > 1 ? REGION_GATHERED : REGION_INDIRECT;
    rows.rows =
        inst->source_count - first_row(inst) + (inst->op == OP_PICK); /* a read may run on */
    return rows;
}

static void copy_rows(Code *code, const Inst *inst)
{
    Inst copy = {.op = OP_MOV, .source_count = 1, .result = retype(inst->result, TYPE_D)};
    for (int i = first_row(inst); i < inst->source_count; i++, copy.result.value++) {
        copy.sources = &inst->sources[i];
        if (!same_place(copy.result, *copy.sources))
            expand_inst(code, &copy);
    }
}

/* With a stride the lanes share one offset. Without, each has its own, unless that is uniform. */
static void expand_indirect(Code *code, const Inst *inst)
{
    bool writes = inst->op == OP_PLACE,
         is_gathered = !inst->part.stride && inst->sources[0].file == FILE_VECTOR;
    if (writes)
        copy_rows(code, inst);
    Region rows =
        point_into_rows(code, inst, writes ? inst->result : inst->sources[first_row(inst)],
                        is_gathered ? ROW_LANES : 1);
    Native native = piece_of(code, inst, inst->inner, 0, writes ? inst->part.lanes : ROW_LANES);
    native.condition = inst->condition;
    native.result =
        as_result(writes ? rows : operand_region(code->kernel, inst->result, 0, ROW_LANES),
                  writes ? inst->part.stride : 1);
    native.result.type = !writes || inst->part.size == 4 ? inst->result.type
                                                         : field_type(8 * inst->part.size, false);
    rows.vertical = native.lanes > 1 ? inst->part.stride : 0;
    for (int i = 0; i < native.source_count; i++) {
        Operand own = inst->sources[1 + i];
        native.sources[i] = own.file ? operand_region(code->kernel, own, 0, native.lanes) : rows;
        native.sources[i].type = own.type;
        native.sources[i].modifiers = own.modifiers;
    }
    add_native(code, native);
    if (is_gathered)
        name_scratch_surface(code);
}

static void expand_flag_read(Code *code, const Inst *inst)
{
    Native read = piece_of(code, inst, OP_AND, 0, inst->is_scalar ? 1 : ROW_LANES);
    read.predicate = PREDICATE_NONE;
    read.result = as_result(operand_region(code->kernel, inst->result, 0, read.lanes), 1);
    read.sources[0] = flag_region(code->kernel, read.flag);
    read.sources[1] = immediate_region((1 << ROW_LANES) - 1, TYPE_D);
    add_native(code, read);
    read.op = OP_XOR;
    read.sources[0] = operand_region(code->kernel, inst->result, 0, read.lanes);
    if (inst->predicate == PREDICATE_CLEAR)
        add_native(code, read);
}

void expand_across_lanes(Code *code, const Inst *inst)
{
    switch (inst->op) {
    case OP_SHUFFLE: expand_shuffle(code, inst); break;
    case OP_DPAS: expand_matrix_product(code, inst); break;
    case OP_PICK:
    case OP_PLACE: expand_indirect(code, inst); break;
    case OP_READ_FLAG: expand_flag_read(code, inst); break;
    case OP_REGION: expand_region(code, inst); break;
    default: expand_reduction(code, inst);
    }
}
