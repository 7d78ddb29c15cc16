/* These keep the simulator from giving a meaning to an instruction that has none on hardware. They
 * are rules of Mesa's gen_validate.cpp that IGC's code keeps too. */
#include "tools/sim/rules.h"

#include "lib/memory.h"
#include "tools/sim/matrix.h"
#include "tools/sim/opcodes.h"

static const char *check_channels(const Instruction *instruction)
{
    unsigned end = instruction->first_lane + instruction->lanes;
    if (end > MAX_LANES || instruction->first_lane % instruction->lanes)
        return "channel rule: the channel offset is not a multiple of the execution size";
    if ((instruction->predicate || sets_flag(instruction)) && instruction->flag % 2 && end > 16)
        return "channel rule: the upper half of a flag register has only 16 channels";
    return NULL;
}

static const char *check_tokens(const Instruction *instruction)
{
    bool is_unordered = is_out_of_order(instruction);
    if (instruction->is_atomic)
        return instruction->token_use == TOKEN_SET
                   ? "scoreboard rule: only the last dpas of a macro sets a token"
                   : NULL;
    if (is_unordered && !instruction->ends_thread && instruction->token_use != TOKEN_SET)
        return "scoreboard rule: an out-of-order instruction must set a token";
    if (!is_unordered && instruction->token_use == TOKEN_SET)
        return "scoreboard rule: an in-order instruction cannot set a token";
    return NULL;
}

/* Up to four dwords may take every other element of an integer vector. */
static bool suits_vector(const Instruction *instruction, const Operand *vector)
{
    const Operand *destination = &instruction->operands[DESTINATION];
    return (destination->file != FILE_GENERAL || destination->start % 16 == 0) &&
           (destination->step == vector->size ||
            (destination->step == 4 && instruction->lanes < 8));
}

static bool has_row_across_registers(const Instruction *instruction, const Operand *operand)
{
    unsigned width = operand->stated_width;
    for (unsigned lane = 0; width && lane < instruction->lanes; lane += width)
        if ((operand->start + lane_offset(operand, lane)) / REGISTER_BYTES !=
            (operand->start + lane_offset(operand, lane + width - 1)) / REGISTER_BYTES)
            return true;
    return false;
}

static const char *check_region(const Instruction *instruction, const Operand *operand)
{
    unsigned extent = operand_extent(operand, instruction->lanes);
    if (operand->type >= TYPE_V && !suits_vector(instruction, operand))
        return "region rule: a vector immediate needs a destination that is aligned to 16 bytes "
               "and has the pitch of its elements";
    if (operand->file != FILE_GENERAL)
        return NULL;
    if (operand->stated_width > instruction->lanes)
        return "region rule: the width exceeds the execution size";
    if (operand->start % REGISTER_BYTES + extent > 2 * REGISTER_BYTES)
        return "region rule: an operand spans more than two registers";
    if (has_row_across_registers(instruction, operand))
        return "region rule: a row crosses from one register into the next";
    return NULL;
}

static const char *check_source(const Model *model, const Instruction *instruction, unsigned index)
{
    const Operand *source = &instruction->operands[index];
    const Operand *destination = &instruction->operands[DESTINATION];
    if (source->file == FILE_NULL)
        return "operand rule: a source is the null register";
    if ((source->negate || source->absolute) && has_trait(instruction, NO_MODIFIERS))
        return "operand rule: the opcode takes no source modifier";
    if (source->absolute && has_trait(instruction, IS_LOGIC))
        return "operand rule: a logic operation takes no absolute value";
    if (!has_trait(instruction, source->is_float ? TAKES_FLOATS : TAKES_INTEGERS))
        return "type rule: the opcode does not take this type";
    if (source->is_float != instruction->computes_floats ||
        (instruction->source_count == 3 && source->is_float != destination->is_float))
        return "type rule: integer and float operands are mixed";
    if (has_trait(instruction, ONLY_DWORDS) && source->size != 4 && destination->size != 4)
        return "type rule: the opcode takes only dwords";
    if (index > 0 && source->size == 1 && !model->has_later_byte_sources)
        return "type rule: only the first source can be a byte";
    return NULL;
}

/* The size of the elements that the instruction computes with. */
static unsigned execution_bytes(const Instruction *instruction)
{
    unsigned widest = instruction->is_copy ? 1 : 2;
    for (unsigned i = 0; i < instruction->source_count; i++)
        widest = MAX(widest, instruction->operands[i].size);
    return widest;
}

static const char *check_pitch(const Instruction *instruction)
{
    const Operand *destination = &instruction->operands[DESTINATION];
    if (destination->file != FILE_GENERAL || instruction->lanes == 1)
        return NULL;
    unsigned pitch = execution_bytes(instruction);
    if (instruction->computes_floats && destination->is_float && pitch < 8) {
        bool is_packed_half = destination->step == 2 && pitch == 4;
        return is_packed_half && destination->start % 16
                   ? "region rule: halves packed from floats must be aligned to 16 bytes"
                   : NULL;
    }
    /* Between integers and halves, each result takes a dword. */
    if (destination->type == TYPE_HF || instruction->operands[0].type == TYPE_HF)
        pitch = instruction->opcode == OP_MOV ? 4 : pitch;
    if (destination->step < pitch || destination->start % pitch > (destination->size == 1))
        return "region rule: a narrow destination must keep the pitch and alignment of the type "
               "that is computed";
    return NULL;
}

static const char *check_destination(const Model *model, const Instruction *instruction)
{
    const Operand *destination = &instruction->operands[DESTINATION];
    File file = destination->file;
    /* IGC widens the dispatch mask for its calls. That starts no channel. */
    if (file == FILE_STATE && destination->start == AT_DISPATCH_MASK &&
        instruction->opcode == OP_OR)
        return NULL;
    if (file == FILE_NOTIFICATION && model->has_writable_notification)
        return NULL;
    if (instruction->saturates && has_trait(instruction, NO_MODIFIERS))
        return "operand rule: the opcode cannot saturate";
    if (file == FILE_ENABLES || file == FILE_IP || file == FILE_NOTIFICATION || file == FILE_STATE)
        return "unknown instruction: writing this register is not simulated";
    return check_pitch(instruction);
}

static const char *check_product(const Model *model, const Instruction *instruction)
{
    const Operand *factors = instruction->operands + (instruction->opcode == OP_MAD);
    if (instruction->computes_floats)
        return NULL;
    if (instruction->opcode == OP_MAD && !model->has_integer_ternaries)
        return "type rule: the device's mad takes only floats";
    if (factors[0].size == 8 || factors[1].size == 8)
        return "type rule: the multiplier takes no qword";
    if (!model->has_dword_multiply && factors[1].size == 4)
        return "type rule: the device's multiplier takes at most a word as its last source";
    if (instruction->opcode == OP_MUL && factors[0].size == 4 &&
        (instruction->saturates || instruction->condition))
        return "operand rule: the product of a dword can neither saturate nor set a flag";
    return NULL;
}

static const char *check_math(const Model *model, const Instruction *instruction)
{
    const Operand *operands = instruction->operands;
    if (instruction->function >= MATH_FDIV && !model->has_binary_math)
        return "unknown instruction: the device has no pow, fdiv or integer division";
    if (instruction->computes_floats == (instruction->function >= MATH_DIVIDE))
        return "type rule: the math function does not take this type";
    if (instruction->uses_accumulator || operands[DESTINATION].file != FILE_GENERAL)
        return "operand rule: math works on general registers";
    if (instruction->computes_floats)
        return NULL;
    for (unsigned i = 0; i < instruction->source_count; i++)
        if (operands[i].size != 4 || operands[i].type != operands[0].type || operands[i].negate ||
            operands[i].absolute)
            return "operand rule: integer division takes dwords of one type, without modifiers";
    return instruction->lanes > 8 ? "channel rule: integer division has at most 8 channels" : NULL;
}

static const char *check_macro(const Model *model, const Instruction *instruction)
{
    const Operand *destination = &instruction->operands[DESTINATION];
    if (!model->has_math_macros)
        return "unknown instruction: this device's math macros are not simulated";
    if (!instruction->computes_floats || destination->size < 4 ||
        instruction->lanes * destination->size > REGISTER_BYTES)
        return "channel rule: a math macro takes one register of floats or doubles";
    return NULL;
}

static const char *check_64_bits(const Model *model, const Instruction *instruction)
{
    if (!model->has_64_bit_types)
        return "type rule: the device has no 64-bit types";
    if (!has_trait(instruction, TAKES_64_BITS) && !instruction->is_macro)
        return "type rule: the opcode takes no 64-bit type";
    const Operand *from = &instruction->operands[0], *to = &instruction->operands[DESTINATION];
    if (instruction->opcode == OP_MOV &&
        (from->size == 1 || to->size == 1 || from->type == TYPE_HF || to->type == TYPE_HF))
        return "type rule: a 64-bit type converts neither to nor from a byte or a half";
    for (unsigned i = 0; instruction->source_count > 1 && i < instruction->source_count; i++)
        if (instruction->operands[i].file == FILE_IMMEDIATE && instruction->operands[i].size == 8)
            return "operand rule: only an instruction with one source has a 64-bit immediate";
    return NULL;
}

static bool is_rigid(const Model *model, const Instruction *instruction)
{
    const Operand *operands = instruction->operands;
    bool multiplies_dwords = instruction->opcode == OP_MUL && !instruction->computes_floats &&
                             operands[0].size == 4 && operands[1].size == 4;
    return (model->has_rigid_floats && operands[DESTINATION].is_float) ||
           (model->has_rigid_64_bits && (instruction->has_64_bits || multiplies_dwords));
}

/* A mov converts between packed floats and packed halves, if each half has the place in half a
 * register that its float has in a whole one. */
static bool converts_packed_halves(const Instruction *instruction)
{
    const Operand *from = &instruction->operands[0], *to = &instruction->operands[DESTINATION];
    const Operand *half = from->type == TYPE_HF ? from : to, *single = half == from ? to : from;
    return instruction->opcode == OP_MOV && half->type == TYPE_HF && single->type == TYPE_F &&
           !from->row_step && half->step == 2 && single->step == 4 &&
           2 * half->start % REGISTER_BYTES == single->start % REGISTER_BYTES;
}

/* Some pipes cannot move an element: they only broadcast one. */
static const char *check_rigid_source(const Instruction *instruction, const Operand *source)
{
    const Operand *destination = &instruction->operands[DESTINATION];
    if (source->address_per_row && source->is_float)
        return "region rule: a float source cannot have an address for each row";
    bool is_scalar = instruction->lanes == 1 || (!source->step && !source->row_step);
    if (source->file != FILE_GENERAL || destination->file != FILE_GENERAL || is_scalar ||
        converts_packed_halves(instruction))
        return NULL;
    if (source->row_step || source->step != destination->step ||
        source->start % REGISTER_BYTES != destination->start % REGISTER_BYTES)
        return "region rule: with this type, a source that is not a scalar must have the "
               "destination's pitch and offset";
    return NULL;
}

static const char *check_operation(const Model *model, const Instruction *instruction)
{
    if (instruction->is_macro)
        return check_macro(model, instruction);
    if (instruction->opcode == OP_CSEL && !instruction->computes_floats &&
        !model->has_integer_ternaries)
        return "type rule: the device's csel takes only floats";
    switch (instruction->opcode) {
    case OP_MAD:
    case OP_MAC:
    case OP_MUL: return check_product(model, instruction);
    case OP_MATH: return check_math(model, instruction);
    case OP_MACH:
        return instruction->writes_accumulator || model->has_low_mach
                   ? NULL
                   : "operand rule: the device's mach needs AccWrEn";
    case OP_SEL:
        return !instruction->predicate == !instruction->condition
                   ? "operand rule: sel needs either a predicate or a condition"
                   : NULL;
    case OP_CMP:
    case OP_CMPN:
    case OP_CSEL:
        return instruction->condition ? NULL : "operand rule: the opcode needs a condition";
    default: return NULL;
    }
}

static const char *check_arithmetic(const Model *model, const Instruction *instruction)
{
    const char *broken = instruction->has_64_bits ? check_64_bits(model, instruction) : NULL;
    for (unsigned i = 0; i < OPERANDS && !broken; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->file != FILE_NONE)
            broken = check_region(instruction, operand);
    }
    for (unsigned i = 0; i < instruction->source_count && !broken; i++)
        broken = check_source(model, instruction, i);
    for (unsigned i = 0; i < instruction->source_count && !broken; i++)
        if (is_rigid(model, instruction))
            broken = check_rigid_source(instruction, &instruction->operands[i]);
    if (!broken)
        broken = check_destination(model, instruction);
    return broken ? broken : check_operation(model, instruction);
}

static const char *check_branch(const Instruction *instruction)
{
    bool goes_back = instruction->opcode == OP_GOTO && instruction->uip <= instruction->offset;
    if (instruction->opcode == OP_GOTO && goes_back != (instruction->function == BRANCH_CONTROL))
        return "branch rule: a goto has branch control (goto.b) exactly when it goes back";
    if ((instruction->opcode == OP_IF || instruction->opcode == OP_ELSE) &&
        instruction->function == BRANCH_CONTROL)
        return "unknown instruction: branch control on if and else is not simulated";
    return NULL;
}

const char *broken_rule(const Model *model, const Instruction *instruction)
{
    const char *broken =
        model->scoreboard == SCOREBOARD_HARDWARE ? NULL : check_tokens(instruction);
    if (broken || instruction->kind == KIND_NOP || instruction->kind == KIND_SYNC)
        return broken;
    broken = check_channels(instruction);
    if (broken || instruction->kind == KIND_SEND)
        return broken;
    if (instruction->kind == KIND_MATRIX)
        return broken_matrix_rule(model, instruction);
    return instruction->kind == KIND_BRANCH ? check_branch(instruction)
                                            : check_arithmetic(model, instruction);
}
