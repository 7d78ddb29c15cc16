#include "tools/sim/decode.h"

#include "lib/memory.h"
#include "tools/sim/matrix.h"
#include "tools/sim/opcodes.h"

enum { SIGNED = 1, FLOAT = 2, ONLY_IN_MATRICES = 4 };

static const struct {
    uint8_t bits, traits;
} types[TYPE_COUNT] = {
    [TYPE_UB] = {8, 0},
    [TYPE_B] = {8, SIGNED},
    [TYPE_UW] = {16, 0},
    [TYPE_W] = {16, SIGNED},
    [TYPE_UD] = {32, 0},
    [TYPE_D] = {32, SIGNED},
    [TYPE_UQ] = {64, 0},
    [TYPE_Q] = {64, SIGNED},
    [TYPE_HF] = {16, SIGNED | FLOAT},
    [TYPE_F] = {32, SIGNED | FLOAT},
    [TYPE_DF] = {64, SIGNED | FLOAT},
    [TYPE_V] = {16, SIGNED},
    [TYPE_UV] = {16, 0},
    [TYPE_VF] = {32, SIGNED | FLOAT},
    [TYPE_U2] = {2, ONLY_IN_MATRICES},
    [TYPE_S2] = {2, ONLY_IN_MATRICES | SIGNED},
    [TYPE_U4] = {4, ONLY_IN_MATRICES},
    [TYPE_S4] = {4, ONLY_IN_MATRICES | SIGNED},
    [TYPE_BF] = {16, ONLY_IN_MATRICES | SIGNED | FLOAT},
};

static const struct {
    uint16_t start, register_bytes, count;
    bool is_special;
} files[FILE_GENERAL + 1] = {
    [FILE_GENERAL] = {0, REGISTER_BYTES, GENERAL_REGISTERS, false},
    [FILE_ACCUMULATOR] = {AT_ACCUMULATOR, REGISTER_BYTES, ACCUMULATORS, false},
    [FILE_ADDRESS] = {AT_ADDRESS, REGISTER_BYTES, 1, false},
    [FILE_FLAG] = {AT_FLAGS, 4, 2, false},
    [FILE_ENABLES] = {AT_ENABLES, 4, 1, true},
    [FILE_STATE] = {AT_STATE, 16, 1, true},
    [FILE_CONTROL] = {AT_CONTROL, 12, 1, true},
    [FILE_NOTIFICATION] = {AT_NOTIFICATION, 12, 1, false},
    [FILE_IP] = {AT_IP, 4, 1, true},
    [FILE_TIMESTAMP] = {AT_TIMESTAMP, 20, 1, true},
};

/* An operand as the decoder reports it. */
typedef struct {
    uint32_t kind, file, type, number, subnumber;
    uint32_t vertical, width, horizontal;
    int16_t extension;
} Fields;

static Fields destination_fields(const KernelView *view, uint32_t offset, Operand *operand)
{
    Fields fields = {
        .kind = kv_get_destination_register_kind(view, offset),
        .file = kv_get_destination_register_type(view, offset),
        .type = kv_get_destination_data_type(view, offset),
        .number = kv_get_destination_register(view, offset),
        .subnumber = kv_get_destination_sub_register(view, offset),
        .vertical = IGA_NO_VERTICAL,
    };
    kv_get_destination_region(view, offset, &fields.horizontal);
    kv_get_destination_mme_number(view, offset, &fields.extension);
    kv_get_destination_indirect_imm_off(view, offset, &operand->displacement);
    return fields;
}

static Fields source_fields(const KernelView *view, uint32_t offset, unsigned source,
                            Operand *operand)
{
    Fields fields = {
        .kind = kv_get_source_register_kind(view, offset, source),
        .file = kv_get_source_register_type(view, offset, source),
        .type = kv_get_source_data_type(view, offset, source),
        .number = kv_get_source_register(view, offset, source),
        .subnumber = kv_get_source_sub_register(view, offset, source),
    };
    /* The decoder gives no region for most architecture registers. */
    if (kv_get_source_region(view, offset, source, &fields.vertical, &fields.width,
                             &fields.horizontal))
        fields.horizontal = kv_is_source_vector(view, offset, source) == 1;
    kv_get_source_mme_number(view, offset, source, &fields.extension);
    kv_get_source_immediate(view, offset, source, &operand->immediate);
    kv_get_source_indirect_imm_off(view, offset, source, &operand->displacement);
    uint32_t modifier = kv_get_source_modifier(view, offset, source);
    operand->negate = modifier & IGA_NEGATE;
    operand->absolute = modifier & IGA_ABSOLUTE;
    return fields;
}

static void set_region(Operand *operand, Fields fields, unsigned lanes)
{
    unsigned width = fields.width;
    if (fields.vertical == IGA_NO_VERTICAL)
        width = MAX_LANES;
    else if (width == IGA_NO_WIDTH) /* three-source instructions imply it */
        width = fields.horizontal ? fields.vertical / fields.horizontal : 1;
    else
        operand->stated_width = width;
    width = width ? MIN(width, lanes) : lanes;

    operand->address_per_row = fields.vertical == IGA_VXH;
    operand->width = width;
    operand->step = fields.horizontal * operand->size;
    if (operand->address_per_row)
        return;
    if (width == 1 && lanes > 1)
        operand->step = fields.vertical * operand->size;
    if (width == 1 || width == lanes || fields.vertical == width * fields.horizontal)
        operand->width = MAX_LANES;
    else
        operand->row_step = fields.vertical * operand->size;
}

static bool has_regions(const Instruction *instruction)
{
    return instruction->kind == KIND_ALU || instruction->kind == KIND_MATH;
}

static const char *place_register(Instruction *instruction, unsigned index, Fields fields)
{
    Operand *operand = &instruction->operands[index];
    if (fields.file >= COUNT_OF(files) || fields.number >= files[fields.file].count)
        return "unknown instruction: this register is not simulated";
    unsigned start = fields.number * files[fields.file].register_bytes;
    start += fields.subnumber * operand->bits / 8;
    unsigned extent = has_regions(instruction) ? operand_extent(operand, instruction->lanes) : 8;
    if (start + extent > (unsigned)files[fields.file].register_bytes * files[fields.file].count)
        return "operand rule: a region runs past the last register of its kind";
    operand->start = files[fields.file].start + start;
    instruction->uses_special |= files[fields.file].is_special;
    instruction->uses_accumulator |= fields.file == FILE_ACCUMULATOR && index != DESTINATION;
    if (fields.file == FILE_GENERAL)
        instruction->footprint.spans[index] = (Span){start, start + extent};
    return NULL;
}

static const char *set_operand(Instruction *instruction, unsigned index, Fields fields)
{
    Operand *operand = &instruction->operands[index];
    if (fields.kind == IGA_LABEL)
        return NULL;
    if (fields.kind == IGA_MACRO) { /* it starts a register, and has no gaps */
        operand->extension = fields.extension < MACRO_EXTENSIONS ? fields.extension + 1 : 0;
        instruction->is_macro = true;
        fields.subnumber = 0;
        fields.vertical = IGA_NO_VERTICAL;
        fields.horizontal = 1;
    }
    bool is_matrix = instruction->kind == KIND_MATRIX;
    if (!has_regions(instruction)) {
        fields.type = is_matrix ? fields.type : TYPE_UD;
        fields.vertical = IGA_NO_VERTICAL;
        fields.horizontal = 0;
    }
    if (fields.type >= TYPE_COUNT || !types[fields.type].bits ||
        (types[fields.type].traits & ONLY_IN_MATRICES && !is_matrix))
        return "unknown instruction: this type is not simulated";
    operand->type = fields.type;
    operand->bits = types[fields.type].bits;
    operand->size = (operand->bits + 7) / 8;
    operand->is_signed = types[fields.type].traits & SIGNED;
    operand->is_float = types[fields.type].traits & FLOAT;
    operand->file = fields.file;
    instruction->has_64_bits |= operand->size == 8;
    set_region(operand, fields, instruction->lanes);
    switch (fields.kind) {
    case IGA_IMMEDIATE: operand->file = FILE_IMMEDIATE; return NULL;
    case IGA_INDIRECT:
        operand->file = FILE_INDIRECT;
        operand->start = AT_ADDRESS + 2 * fields.subnumber;
        instruction->is_indirect = true;
        return NULL;
    default: return fields.file == FILE_NULL ? NULL : place_register(instruction, index, fields);
    }
}

static const char *decode_operands(const KernelView *view, Instruction *instruction)
{
    uint32_t offset = instruction->offset;
    Operand *operands = instruction->operands;
    const char *problem = NULL;
    if (kv_get_has_destination(view, offset) == 1)
        problem = set_operand(instruction, DESTINATION,
                              destination_fields(view, offset, &operands[DESTINATION]));
    for (unsigned i = 0; i < instruction->source_count && !problem; i++)
        problem = set_operand(instruction, i, source_fields(view, offset, i, &operands[i]));
    return problem;
}

static void decode_descriptors(const KernelView *view, Instruction *instruction)
{
    kv_get_send_descs(view, instruction->offset, &instruction->descriptors[1],
                      &instruction->descriptors[0]);
    uint8_t numbers[2], subnumbers[2];
    kv_get_send_indirect_descs(view, instruction->offset, &numbers[1], &subnumbers[1], &numbers[0],
                               &subnumbers[0]);
    for (unsigned i = 0; i < 2; i++)
        if (numbers[i] != IGA_NO_REGISTER)
            instruction->descriptor_registers[i] = AT_ADDRESS + 4 * subnumbers[i];
    uint32_t first, second = 0, response;
    if (instruction->source_count > 1)
        kv_get_message_len(view, instruction->offset, &first, &second, &response);
    instruction->second_registers = (int8_t)second;
    instruction->has_whole_offset = kv_has_inst_opt(view, instruction->offset, IGA_WHOLE_OFFSET);
}

static void decode_targets(const KernelView *view, Instruction *instruction)
{
    int32_t targets[3] = {0};
    instruction->target_count = kv_get_inst_targets(view, instruction->offset, targets);
    instruction->jip = targets[0];
    instruction->uip = targets[1];
}

/* An smov is a mov whose predicate is its second source (createSmov in IGC's Optimizer.cpp). */
static const char *decode_scattered_move(Instruction *instruction)
{
    if (instruction->predicate || instruction->operands[1].file != FILE_IMMEDIATE)
        return "unknown instruction: this form of smov is not simulated";
    instruction->excluded_channels = ~instruction->operands[1].immediate;
    instruction->operands[1] = (Operand){0};
    instruction->source_count = 1;
    instruction->opcode = OP_MOV;
    return NULL;
}

static bool is_copy(const Instruction *instruction)
{
    bool is_select = instruction->opcode == OP_SEL && !instruction->condition;
    if ((instruction->opcode != OP_MOV && !is_select) || instruction->saturates)
        return false;
    for (unsigned i = 0; i < instruction->source_count; i++) {
        const Operand *source = &instruction->operands[i];
        if (source->type != instruction->operands[DESTINATION].type || source->negate ||
            source->absolute)
            return false;
    }
    return true;
}

/* An EU computes eight channels in a cycle, sixteen of half precision, or two of 64 bits. */
static unsigned issue_cycles(const Model *model, const Instruction *instruction)
{
    unsigned passes = (instruction->lanes + 7) / 8;
    if (instruction->kind == KIND_MATH)
        return passes * model->latency.math_issue;
    if (instruction->kind != KIND_ALU)
        return 1;
    if (instruction->has_64_bits)
        return (instruction->lanes + 1) / 2;
    bool is_half = instruction->operands[0].type == TYPE_HF &&
                   instruction->operands[DESTINATION].type == TYPE_HF;
    return is_half ? (passes + 1) / 2 : passes;
}

/* The units of `unit` bytes that hold bytes `start` to `start + size`, as a set. */
static uint32_t units_of(unsigned start, unsigned size, unsigned unit)
{
    uint32_t units = 0;
    for (unsigned at = start - start % unit; at < start + size; at += unit)
        units |= 1U << at / unit;
    return units;
}

static uint16_t named_state(const Instruction *instruction, const Operand *operand)
{
    if (operand->file != FILE_ACCUMULATOR && operand->file != FILE_FLAG)
        return 0;
    unsigned extent = operand_extent(operand, instruction->lanes);
    if (operand->file == FILE_FLAG)
        return units_of(operand->start - AT_FLAGS, extent, 1) << ACCUMULATORS;
    return units_of(operand->start - AT_ACCUMULATOR, extent, REGISTER_BYTES);
}

static void find_state(Instruction *instruction)
{
    for (unsigned i = 0; i < instruction->source_count; i++)
        instruction->state_read |= named_state(instruction, &instruction->operands[i]);
    instruction->state_written = named_state(instruction, &instruction->operands[DESTINATION]);
    unsigned first_bit = instruction->flag % 4 * 16 + instruction->first_lane % MAX_LANES;
    uint16_t flags = units_of(first_bit, instruction->lanes, 8) << ACCUMULATORS, acc0 = 1;
    instruction->state_read |= instruction->predicate ? flags : 0;
    instruction->state_read |= has_trait(instruction, READS_ACCUMULATOR) ? acc0 : 0;
    instruction->state_written |= sets_flag(instruction) ? flags : 0;
    instruction->state_written |= instruction->writes_accumulator ? acc0 : 0;
}

/* A distance that names no pipe counts in that of the sources' type, and a send has no type. */
static unsigned inferred_pipes(const Instruction *instruction)
{
    if (instruction->kind == KIND_SEND)
        return 0;
    bool has_types = has_regions(instruction) || instruction->kind == KIND_MATRIX;
    bool has_integers = has_types && !instruction->computes_floats;
    return 1 << (has_integers ? PIPE_INTEGER : PIPE_FLOAT);
}

static void assign_pipes(const Model *model, Instruction *instruction, uint32_t named)
{
    if (model->scoreboard != SCOREBOARD_PER_PIPE) {
        instruction->awaited_pipes = 1 << PIPE_INTEGER;
        return;
    }
    instruction->pipe = instruction->operands[DESTINATION].is_float ? PIPE_FLOAT : PIPE_INTEGER;
    switch (named) {
    case IGA_INFERRED_PIPE: instruction->awaited_pipes = inferred_pipes(instruction); break;
    case IGA_ALL_PIPES: instruction->awaited_pipes = (1 << PIPES) - 1; break;
    case IGA_FLOAT_PIPE: instruction->awaited_pipes = 1 << PIPE_FLOAT; break;
    case IGA_INTEGER_PIPE: instruction->awaited_pipes = 1 << PIPE_INTEGER; break;
    default: break; /* without 64-bit types, the long pipe is always empty */
    }
}

const char *decode_instruction(const KernelView *view, uint32_t offset, const Model *model,
                               Instruction *instruction)
{
    uint32_t opcode = kv_get_opcode(view, offset), function;
    if (opcode >= OP_COUNT || !opcode_facts[opcode].kind)
        return "unknown instruction: it is illegal, or its opcode is not simulated";
    kv_get_subfunction(view, offset, &function);
    IgaScoreboard waits = {0};
    kv_get_swsb_info(view, offset, 0, &waits);
    *instruction = (Instruction){
        .offset = offset,
        .size = kv_get_inst_size(view, offset),
        .opcode = opcode,
        .kind = opcode_facts[opcode].kind,
        .function = opcode == OP_WAIT ? SYNC_BARRIER : function,
        .lanes = kv_get_execution_size(view, offset),
        .first_lane = 4 * kv_get_channel_offset(view, offset),
        .predicate = kv_get_predicate(view, offset),
        .condition = kv_get_flag_modifier(view, offset),
        .flag = 2 * kv_get_flag_register(view, offset) + kv_get_flag_sub_register(view, offset),
        .source_count = kv_get_number_sources(view, offset),
        .distance = waits.pipe ? waits.distance : 0,
        .token_use = waits.token_use,
        .token = waits.token % TOKENS,
        .no_mask = kv_get_mask_control(view, offset),
        .inverts_predicate = kv_get_is_inverse_predicate(view, offset),
        .saturates = kv_get_destination_modifier(view, offset),
        .writes_accumulator = kv_has_inst_opt(view, offset, IGA_ACCUMULATOR_WRITE),
        .ends_thread = kv_has_inst_opt(view, offset, IGA_END_OF_THREAD),
        .uses_accumulator = opcode_facts[opcode].traits & READS_ACCUMULATOR,
    };
    const char *problem = decode_operands(view, instruction);
    if (opcode == OP_SMOV && !problem)
        problem = decode_scattered_move(instruction);
    if (instruction->kind == KIND_SEND)
        decode_descriptors(view, instruction);
    if (opcode == OP_MATH && function == MATH_DIVIDE) /* the remainders follow the quotients */
        instruction->footprint.spans[DESTINATION].end += REGISTER_BYTES;
    if (instruction->kind == KIND_MATRIX && !problem) {
        instruction->rows = function;
        instruction->function = function >> 8;
        instruction->is_atomic = kv_has_inst_opt(view, offset, IGA_ATOMIC);
        measure_matrices(instruction);
    }
    if (instruction->kind == KIND_BRANCH)
        decode_targets(view, instruction);
    instruction->computes_floats = instruction->operands[0].is_float;
    instruction->is_copy = is_copy(instruction);
    instruction->issue_cycles = issue_cycles(model, instruction);
    assign_pipes(model, instruction, waits.pipe);
    if (!problem)
        find_state(instruction);
    return problem;
}
