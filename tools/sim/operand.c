#include "tools/sim/operand.h"

static unsigned indirect_place(const Thread *thread, const Operand *operand, unsigned lane)
{
    unsigned address_at = operand->start;
    if (operand->address_per_row)
        address_at += lane / operand->width * 2;
    if (address_at >= AT_ADDRESS + REGISTER_BYTES)
        fault(thread->pair, "operand rule: the region needs more address registers than there are");
    int place = (int)load_bytes(thread->registers + address_at, 2) + operand->displacement +
                (int)lane_offset(operand, lane);
    if (place < 0 || place + operand->size > (int)thread->pair->launch->register_bytes ||
        place % operand->size)
        fault(thread->pair, "wild address: byte %d of the registers is out of range or misaligned",
              place);
    return place;
}

unsigned lane_place(const Thread *thread, const Operand *operand, unsigned lane)
{
    if (operand->file == FILE_INDIRECT)
        return indirect_place(thread, operand, lane);
    return operand->start + lane_offset(operand, lane);
}

void add_indirect_spans(const Thread *thread, Footprint *footprint)
{
    const Instruction *instruction = thread->pair->instruction;
    uint32_t enabled = enabled_lanes(thread, instruction);
    for (unsigned i = 0; i < OPERANDS; i++) {
        const Operand *operand = &instruction->operands[i];
        Span *span = &footprint->spans[i];
        FOR_BITS (lane, operand->file == FILE_INDIRECT ? enabled : 0) {
            unsigned place = indirect_place(thread, operand, lane);
            span->begin = span->end ? MIN(span->begin, place) : place;
            span->end = MAX(span->end, place + operand->size);
        }
    }
}

/* A :vf element has a sign, three bits of exponent and four of mantissa. */
static uint32_t widen_vector_float(uint32_t bits)
{
    uint32_t magnitude = field(bits, 6, 0);
    return field(bits, 7, 7) << 31 | (magnitude ? (magnitude << 19) + ((127 - 3) << 23) : 0);
}

/* A vector immediate is spread over 16 bytes, and read at the destination's pitch. */
static int64_t vector_element(const Instruction *instruction, const Operand *operand, unsigned lane)
{
    unsigned index = lane * instruction->operands[DESTINATION].step % 16 / operand->size;
    if (operand->type == TYPE_VF)
        return widen_vector_float(operand->immediate >> index * 8);
    uint64_t nibble = operand->immediate >> index * 4 & 15;
    return operand->is_signed ? sign_extend(nibble, 4) : (int64_t)nibble;
}

static void read_immediate(const Instruction *instruction, const Operand *operand, int64_t *values)
{
    int64_t value = extend(operand, operand->immediate);
    for (unsigned lane = 0; lane < instruction->lanes; lane++)
        values[lane] = value;
    for (unsigned lane = 0; operand->type >= TYPE_V && lane < instruction->lanes; lane++)
        values[lane] = vector_element(instruction, operand, lane);
}

/* Most of the simulator's time is spent here. The fixed count of 8 lets a compiler use vectors. */
#define READ_ROW(type)                                                                             \
    if (step == sizeof(type) && lanes >= 8) {                                                      \
        for (unsigned first = 0; first < lanes; first += 8) {                                      \
            type elements[8];                                                                      \
            memcpy(elements, bytes + first * sizeof(type), sizeof elements);                       \
            int64_t *to = values + first;                                                          \
            for (unsigned i = 0; i < 8; i++)                                                       \
                to[i] = (int64_t)elements[i];                                                      \
        }                                                                                          \
    } else {                                                                                       \
        for (unsigned lane = 0; lane < lanes; lane++) {                                            \
            type element;                                                                          \
            memcpy(&element, bytes + lane * step, sizeof element);                                 \
            values[lane] = (int64_t)element;                                                       \
        }                                                                                          \
    }

static void read_row(const Operand *operand, const uint8_t *bytes, unsigned lanes, int64_t *values)
{
    size_t step = operand->step;
    switch (operand->type) {
    case TYPE_UB: READ_ROW(uint8_t) break;
    case TYPE_B: READ_ROW(int8_t) break;
    case TYPE_UW: READ_ROW(uint16_t) break;
    case TYPE_W:
    case TYPE_HF: READ_ROW(int16_t) break;
    case TYPE_UD: READ_ROW(uint32_t) break;
    case TYPE_D:
    case TYPE_F: READ_ROW(int32_t) break;
    default: READ_ROW(int64_t) break;
    }
}

void read_bits(const Thread *thread, const Operand *operand, uint32_t enabled, Lanes *values)
{
    unsigned lanes = thread->pair->instruction->lanes;
    if (operand->file == FILE_IMMEDIATE) {
        read_immediate(thread->pair->instruction, operand, values->integers);
    } else if (operand->file == FILE_INDIRECT) {
        memset(values, 0, sizeof *values);
        FOR_BITS (lane, enabled)
            read_row(operand, thread->registers + indirect_place(thread, operand, lane), 1,
                     values->integers + lane);
    } else {
        const uint8_t *row = thread->registers + operand->start;
        for (unsigned lane = 0; lane < lanes; lane += operand->width, row += operand->row_step)
            read_row(operand, row, MIN(lanes, operand->width), values->integers + lane);
    }
}

static void write_dwords(uint8_t *bytes, unsigned lanes, const int64_t *values)
{
    for (unsigned first = 0; first < lanes; first += 8, values += 8) {
        uint32_t elements[8];
        for (unsigned i = 0; i < 8; i++)
            elements[i] = values[i];
        memcpy(bytes + first * sizeof *elements, elements, sizeof elements);
    }
}

static void write_element(uint8_t *bytes, unsigned size, int64_t value)
{
    switch (size) {
    case 1: *bytes = value; break;
    case 2: memcpy(bytes, &value, 2); break;
    case 4: memcpy(bytes, &value, 4); break;
    default: memcpy(bytes, &value, 8); break;
    }
}

void write_bits(Thread *thread, const Operand *operand, uint32_t enabled, const Lanes *values)
{
    unsigned lanes = thread->pair->instruction->lanes;
    if (operand->file == FILE_NULL)
        return;
    if (operand->file == FILE_GENERAL && operand->size == 4 && operand->step == 4 && lanes >= 8 &&
        enabled == low_bits(lanes)) {
        write_dwords(thread->registers + operand->start, lanes, values->integers);
        return;
    }
    FOR_BITS (lane, enabled) {
        unsigned place = lane_place(thread, operand, lane);
        write_element(thread->registers + place, operand->size, values->integers[lane]);
        if (operand->file == FILE_ACCUMULATOR)
            thread->wide_accumulator[(place - AT_ACCUMULATOR) / 2] = values->integers[lane];
    }
}

bool fits_accumulator(const Pair *pair, const Operand *operand)
{
    const Model *model = pair->launch->model;
    unsigned count = operand->is_float ? model->float_accumulators : model->integer_accumulators;
    /* The large mode has the accumulators of two threads too. */
    unsigned bytes = count * pair->launch->register_bytes / USUAL_REGISTERS;
    return operand->start + operand_extent(operand, pair->instruction->lanes) <=
           AT_ACCUMULATOR + bytes;
}

/* They lie in acc0 as the destination's elements lie in its register. */
Operand implicit_accumulator(const Pair *pair)
{
    Operand accumulator = pair->instruction->operands[DESTINATION];
    accumulator.file = FILE_ACCUMULATOR;
    accumulator.start = AT_ACCUMULATOR + accumulator.start % REGISTER_BYTES;
    if (!fits_accumulator(pair, &accumulator))
        fault(pair, "region rule: the accumulator is too small for this destination");
    return accumulator;
}

void read_wide_accumulator(const Thread *thread, const Operand *accumulator, Lanes *values)
{
    for (unsigned lane = 0; lane < thread->pair->instruction->lanes; lane++)
        values->integers[lane] =
            thread->wide_accumulator[(lane_place(thread, accumulator, lane) - AT_ACCUMULATOR) / 2];
}
