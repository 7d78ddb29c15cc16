/* The steps that all computing instructions share: modifiers, conversion, saturation, flags. */
#include "tools/sim/alu.h"

#include "tools/sim/macro.h"
#include "tools/sim/opcodes.h"

#include <math.h>

/* Holds every value of every integer type, and their sums. */
typedef __int128 Exact;

static int64_t negated(int64_t value)
{
    return (int64_t)-(uint64_t)value;
}

static Exact exact_value(const Operand *operand, int64_t bits)
{
    if (operand->size < 8 || (operand->is_signed && !operand->absolute && !operand->negate))
        return bits;
    if (!operand->negate)
        return (uint64_t)bits;
    return operand->is_signed && !operand->absolute ? -(Exact)negated(bits)
                                                    : -(Exact)(uint64_t)negated(bits);
}

static Exact exact_source(const Operation *operation, unsigned index, unsigned lane)
{
    return exact_value(&operation->instruction->operands[index],
                       operation->sources[index].integers[lane]);
}

/* An integer result before it is cut to 64 bits. */
static Exact exact_result(const Operation *operation, unsigned lane)
{
    const Instruction *instruction = operation->instruction;
    int64_t bits = operation->result.integers[lane];
    if (!instruction->has_64_bits)
        return bits;
    if (instruction->opcode == OP_ADD)
        return exact_source(operation, 0, lane) + exact_source(operation, 1, lane);
    if (instruction->opcode == OP_MOV)
        return exact_source(operation, 0, lane);
    return instruction->operands[0].is_signed ? (Exact)bits : (Exact)(uint64_t)bits;
}

static void apply_modifiers(const Operation *operation, const Operand *operand, Lanes *values)
{
    if (operand->is_float) {
        if (operand->absolute)
            EACH_LANE(values->floats[lane] = fabs(values->floats[lane]))
        if (operand->negate)
            EACH_LANE(values->floats[lane] = -values->floats[lane])
        return;
    }
    if (operand->absolute && operand->is_signed)
        EACH_LANE(if (values->integers[lane] < 0) values->integers[lane] =
                      negated(values->integers[lane]))
    if (operand->negate && has_trait(operation->instruction, IS_LOGIC))
        EACH_LANE(values->integers[lane] = ~values->integers[lane])
    else if (operand->negate)
        EACH_LANE(values->integers[lane] = negated(values->integers[lane]))
}

static void read_value(const Thread *thread, const Operation *operation, const Operand *operand,
                       uint32_t enabled, Lanes *values)
{
    read_bits(thread, operand, enabled, values);
    if (operand->is_float && !operation->instruction->is_copy)
        unpack_floats(operation, operand, values);
    apply_modifiers(operation, operand, values);
}

static void read_sources(const Thread *thread, Operation *operation, uint32_t enabled)
{
    const Instruction *instruction = operation->instruction;
    for (unsigned i = 0; i < instruction->source_count; i++)
        read_value(thread, operation, &instruction->operands[i], enabled, &operation->sources[i]);
    if (!has_trait(instruction, READS_ACCUMULATOR))
        return;
    Operand accumulator = implicit_accumulator(thread->pair);
    if (accumulator.is_float)
        read_value(thread, operation, &accumulator, enabled, &operation->accumulator);
    else
        read_wide_accumulator(thread, &accumulator, &operation->accumulator);
}

/* The lanes in which `left CONDITION right` holds. */
static uint32_t compare(const Operation *operation, bool are_floats, const Lanes *left,
                        const Lanes *right)
{
    uint32_t less = 0, equal = 0, unordered = 0;
    if (are_floats) {
        const double *a = left->floats, *b = right->floats;
        EACH_LANE(less |= (uint32_t)(a[lane] < b[lane]) << lane;
                  equal |= (uint32_t)(a[lane] == b[lane]) << lane;
                  unordered |= (uint32_t)isunordered(a[lane], b[lane]) << lane)
    } else if (operation->instruction->has_64_bits) {
        const Operand *operands = operation->instruction->operands;
        const Operand *left_type = &operands[left == operation->sources ? 0 : DESTINATION];
        EACH_LANE(Exact a = exact_value(left_type, left->integers[lane]);
                  Exact b = exact_value(&operands[1], right->integers[lane]);
                  less |= (uint32_t)(a < b) << lane; equal |= (uint32_t)(a == b) << lane)
    } else {
        const int64_t *a = left->integers, *b = right->integers;
        EACH_LANE(less |= (uint32_t)(a[lane] < b[lane]) << lane;
                  equal |= (uint32_t)(a[lane] == b[lane]) << lane)
    }
    switch (operation->instruction->condition) {
    case CONDITION_EQ: return equal;
    case CONDITION_NE: return ~equal;
    case CONDITION_GT: return ~(less | equal | unordered);
    case CONDITION_GE: return ~(less | unordered);
    case CONDITION_LT: return less;
    case CONDITION_LE: return less | equal;
    default: return unordered;
    }
}

static const Lanes zeroes;

static uint32_t nan_lanes(const Operation *operation, const Lanes *values)
{
    uint32_t nans = 0;
    if (operation->instruction->computes_floats)
        EACH_LANE(nans |= (uint32_t)(isnan(values->floats[lane]) != 0) << lane)
    return nans;
}

/* The lanes in which a comparison of the first two sources holds. cmpn, min and max prefer a
 * number to a NaN. */
static uint32_t compare_sources(const Operation *operation)
{
    const Instruction *instruction = operation->instruction;
    const Lanes *sources = operation->sources;
    uint32_t holds = compare(operation, instruction->computes_floats, &sources[0], &sources[1]);
    if (instruction->opcode == OP_CMP)
        return holds;
    uint32_t second_is_nan = nan_lanes(operation, &sources[1]);
    return instruction->condition == CONDITION_NE ? holds & ~second_is_nan : holds | second_is_nan;
}

/* For min and max, -0 is less than +0. */
static uint32_t order_zeroes(const Operation *operation, uint32_t takes_first)
{
    const double *a = operation->sources[0].floats, *b = operation->sources[1].floats;
    bool is_minimum = operation->instruction->condition >= CONDITION_LT;
    EACH_LANE(if (a[lane] == 0 && b[lane] == 0) takes_first =
                  (takes_first & ~(1U << lane)) | (uint32_t)(!signbit(a[lane]) != is_minimum)
                                                      << lane)
    return takes_first;
}

static void choose(const Thread *thread, Operation *operation)
{
    const Instruction *instruction = operation->instruction;
    const Lanes *sources = operation->sources;
    uint32_t takes_first;
    if (instruction->opcode == OP_CSEL)
        takes_first = compare(operation, instruction->computes_floats, &sources[2], &zeroes);
    else if (!instruction->condition)
        takes_first = predicated_lanes(thread, instruction);
    else if (instruction->computes_floats)
        takes_first = order_zeroes(operation, compare_sources(operation));
    else
        takes_first = compare_sources(operation);
    EACH_LANE(operation->result.integers[lane] = sources[!(takes_first >> lane & 1)].integers[lane])
}

static Exact largest(const Operand *type)
{
    return UINT64_MAX >> (64 - 8 * type->size + type->is_signed);
}

static Exact smallest(const Operand *type)
{
    return type->is_signed ? -largest(type) - 1 : 0;
}

static int64_t float_to_integer(double value, const Operand *type)
{
    if (isnan(value))
        return 0;
    if (value >= (double)largest(type))
        return (int64_t)largest(type);
    if (value <= (double)smallest(type))
        return (int64_t)smallest(type);
    return type->is_signed ? (int64_t)value : (int64_t)(uint64_t)value;
}

/* A qword would be rounded twice on its way through a double to a float. */
static double integer_to_float(const Operation *operation, unsigned lane)
{
    if (!operation->instruction->has_64_bits)
        return (double)operation->result.integers[lane];
    long double value = (long double)exact_result(operation, lane);
    return operation->instruction->operands[DESTINATION].size == 4 ? (float)value : (double)value;
}

/* Leaves the bits of the destination's type in the result. */
static void convert_result(Operation *operation)
{
    const Instruction *instruction = operation->instruction;
    const Operand *type = &instruction->operands[DESTINATION];
    int64_t *integers = operation->result.integers;
    double *floats = operation->result.floats;
    if (type->is_float) {
        if (!instruction->computes_floats)
            EACH_LANE(operation->result.floats[lane] = integer_to_float(operation, lane))
        if (instruction->saturates)
            EACH_LANE(floats[lane] = floats[lane] > 0 ? MIN(floats[lane], 1) : 0)
        pack_floats(operation, type, &operation->result);
    } else if (instruction->computes_floats) {
        EACH_LANE(operation->result.integers[lane] =
                      float_to_integer(operation->result.floats[lane], type))
    } else if (instruction->saturates) {
        EACH_LANE(Exact value = exact_result(operation, lane);
                  integers[lane] = (int64_t)MAX(smallest(type), MIN(value, largest(type))))
    }
}

/* A condition is about the result as it is stored, after conversion and saturation. */
static uint32_t test_result(const Operation *operation)
{
    const Operand *type = &operation->instruction->operands[DESTINATION];
    Lanes stored = operation->result;
    if (type->is_float) {
        unpack_floats(operation, type, &stored);
    } else {
        EACH_LANE(stored.integers[lane] = extend(type, stored.integers[lane]))
    }
    if (operation->instruction->condition != CONDITION_OVERFLOW)
        return compare(operation, type->is_float, &stored, &zeroes);
    uint32_t overflows = 0;
    EACH_LANE(bool is_lost = type->is_float
                                 ? isinf(stored.floats[lane]) != 0
                                 : stored.integers[lane] != operation->result.integers[lane];
              overflows |= (uint32_t)is_lost << lane)
    return overflows;
}

static void write_flags(Thread *thread, uint32_t enabled, uint32_t values)
{
    const Instruction *instruction = thread->pair->instruction;
    uint8_t *flags = thread->registers + AT_FLAGS + instruction->flag / 2 * 4;
    unsigned shift = instruction->flag % 2 * 16 + instruction->first_lane;
    store_dword(flags, (load_dword(flags) & ~(enabled << shift)) | (values & enabled) << shift);
}

static void write_results(Thread *thread, Operation *operation, uint32_t enabled)
{
    const Instruction *instruction = operation->instruction;
    Operand destination = instruction->operands[DESTINATION];
    write_bits(thread, &destination, enabled, &operation->result);
    if (instruction->writes_accumulator) {
        bool differs = instruction->opcode == OP_MACH || instruction->opcode == OP_ADDC ||
                       instruction->opcode == OP_SUBB;
        Operand accumulator = implicit_accumulator(thread->pair);
        write_bits(thread, &accumulator, enabled,
                   differs ? &operation->accumulator : &operation->result);
    }
    if (instruction->opcode == OP_MATH && instruction->function == MATH_DIVIDE) {
        destination.start += REGISTER_BYTES;
        write_bits(thread, &destination, enabled, &operation->accumulator);
    }
}

static void compute(Thread *thread, Operation *operation, uint32_t enabled)
{
    const Instruction *instruction = operation->instruction;
    if (has_trait(instruction, COMPARES)) {
        uint32_t holds = compare_sources(operation);
        EACH_LANE(operation->result.integers[lane] = -(int64_t)(holds >> lane & 1))
        write_flags(thread, enabled, holds);
        return;
    }
    if (instruction->is_macro) {
        uint32_t done = compute_macro(thread, operation, enabled);
        convert_result(operation);
        finish_macro(thread, operation, enabled);
        if (instruction->condition)
            write_flags(thread, enabled, done);
        return;
    }
    if (has_trait(instruction, CHOOSES))
        choose(thread, operation);
    else if (instruction->opcode == OP_MOV)
        operation->result = operation->sources[0];
    else if (instruction->computes_floats)
        compute_floats(operation);
    else
        compute_integers(operation);
    if (!instruction->is_copy)
        convert_result(operation);
    if (sets_flag(instruction))
        write_flags(thread, enabled, test_result(operation));
}

void alu_execute(Thread *thread)
{
    const Instruction *instruction = thread->pair->instruction;
    uint32_t enabled = enabled_lanes(thread, instruction);
    if (!enabled)
        return;

    static _Thread_local Operation operation; /* too large to clear each time */
    operation.instruction = instruction;
    operation.control = load_dword(thread->registers + AT_CONTROL);
    if (operation.control & CONTROL_ALTERNATIVE && instruction->computes_floats)
        fault(thread->pair, "unknown instruction: the alternative float mode is not simulated");
    if (operation.control & CONTROL_ROUNDING)
        set_rounding(operation.control);
    read_sources(thread, &operation, enabled);
    compute(thread, &operation, enabled);
    write_results(thread, &operation, enabled);
    if (operation.control & CONTROL_ROUNDING)
        set_rounding(0);
}
