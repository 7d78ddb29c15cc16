/* These keep the simulator from giving a meaning to an instruction that has none on hardware. */
#include "tools/sim/rules.h"

#include "lib/memory.h"
#include "tools/sim/opcodes.h"

static const char *check_channels(const Instruction *instruction)
{
    unsigned end = instruction->first_lane + instruction->lanes;
    if (end > MAX_LANES || instruction->first_lane % instruction->lanes)
        return "channel rule: the channel offset is not a multiple of the execution size";
    bool sets_flag = instruction->condition && !has_trait(instruction, CHOOSES);
    if ((instruction->predicate || sets_flag) && instruction->flag % 2 && end > 16)
        return "channel rule: the upper half of a flag register has only 16 channels";
    return NULL;
}

static const char *check_tokens(const Instruction *instruction)
{
    bool is_unordered = instruction->kind == KIND_SEND || instruction->kind == KIND_MATH;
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

static const char *check_operand(const Model *model, const Instruction *instruction,
                                 const Operand *operand)
{
    if (operand->size == 8 && !model->has_64_bit_types)
        return "type rule: the device has no 64-bit types";
    if ((operand->negate || operand->absolute) && has_trait(instruction, NO_MODIFIERS))
        return "operand rule: the opcode takes no source modifier";
    if (operand->absolute && has_trait(instruction, IS_LOGIC))
        return "operand rule: a logic operation takes no absolute value";
    if (operand->type >= TYPE_V && !suits_vector(instruction, operand))
        return "region rule: a vector immediate needs a destination that is aligned to 16 bytes "
               "and has the pitch of its elements";
    if (operand->file != FILE_GENERAL)
        return NULL;
    unsigned end = operand->start % REGISTER_BYTES + operand_extent(operand, instruction->lanes);
    return end > 2 * REGISTER_BYTES ? "region rule: an operand spans more than two registers"
                                    : NULL;
}

static const char *check_sources(const Instruction *instruction)
{
    bool has_floats = instruction->computes_floats;
    if (!has_trait(instruction, has_floats ? TAKES_FLOATS : TAKES_INTEGERS))
        return "type rule: the opcode does not take this type";
    for (unsigned i = 0; i < instruction->source_count; i++) {
        const Operand *source = &instruction->operands[i];
        if (source->file == FILE_NULL)
            return "operand rule: a source is the null register";
        if (source->is_float != has_floats)
            return "type rule: integer and float sources are mixed";
        if (has_trait(instruction, ONLY_DWORDS) && source->size != 4 &&
            instruction->operands[DESTINATION].size != 4)
            return "type rule: the opcode takes only dwords";
    }
    return NULL;
}

static const char *check_destination(const Instruction *instruction)
{
    const Operand *destination = &instruction->operands[DESTINATION];
    if (instruction->saturates && has_trait(instruction, NO_MODIFIERS))
        return "operand rule: the opcode cannot saturate";
    if (destination->file == FILE_ENABLES || destination->file == FILE_IP ||
        destination->file == FILE_NOTIFICATION || destination->file == FILE_STATE)
        return "unknown instruction: writing this register is not simulated";
    unsigned widest = 0;
    for (unsigned i = 0; i < instruction->source_count; i++)
        widest = MAX(widest, instruction->operands[i].size);
    bool is_mixed_float = instruction->computes_floats && destination->is_float;
    if (destination->file == FILE_GENERAL && instruction->lanes > 1 && !is_mixed_float &&
        destination->size < widest && destination->step != widest)
        return "region rule: a narrower destination must keep the pitch of the widest source";
    return NULL;
}

static const char *check_operation(const Model *model, const Instruction *instruction)
{
    const Operand *sources = instruction->operands;
    bool is_integer = !instruction->computes_floats;
    switch (instruction->opcode) {
    case OP_MAD: sources++; /* fall through */
    case OP_MAC:
    case OP_MUL:
        if (is_integer && !model->has_dword_multiply && sources[1].size == 4)
            return "type rule: the device's multiplier takes at most a word as its last source";
        break;
    case OP_MATH:
        if (instruction->function > MATH_REMAINDER)
            return "unknown instruction: math macros are not simulated";
        if (is_integer != (instruction->function >= MATH_DIVIDE))
            return "type rule: the math function does not take this type";
        if (is_integer && (instruction->lanes > 8 || sources[0].negate || sources[1].negate))
            return "operand rule: integer division takes at most 8 channels, and no modifier";
        break;
    case OP_SEL:
        if (!instruction->predicate == !instruction->condition)
            return "operand rule: sel needs either a predicate or a condition";
        break;
    case OP_CMP:
    case OP_CMPN:
    case OP_CSEL:
        if (!instruction->condition)
            return "operand rule: the opcode needs a condition";
        break;
    default: break;
    }
    return NULL;
}

static const char *check_arithmetic(const Model *model, const Instruction *instruction)
{
    const char *broken = NULL;
    for (unsigned i = 0; i < OPERANDS && !broken; i++)
        broken = check_operand(model, instruction, &instruction->operands[i]);
    if (!broken)
        broken = check_sources(instruction);
    if (!broken)
        broken = check_destination(instruction);
    return broken ? broken : check_operation(model, instruction);
}

const char *broken_rule(const Model *model, const Instruction *instruction)
{
    const char *broken = check_tokens(instruction);
    if (broken || instruction->kind == KIND_NOP || instruction->kind == KIND_SYNC)
        return broken;
    broken = check_channels(instruction);
    if (!broken && (instruction->kind == KIND_ALU || instruction->kind == KIND_MATH))
        broken = check_arithmetic(model, instruction);
    return broken;
}
