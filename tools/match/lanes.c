/* Patterns of the SIMD width, of shuffles, and of the products that read other lanes. */
#include "tools/match/match.h"

enum { MAX_DEPTH = 8, MOST_LANES = 32, OWN_LANE = -1 };

/* factor * variable + addend, where the variable is the result of one hidden operation. */
typedef struct {
    bool is_known;
    uint32_t factor, addend;
} Line;

static Line line_of(Value value, GenOp variable, int depth)
{
    uint64_t number;
    LLVMOpcode opcode = opcode_of(value);
    if (get_constant(value, &number))
        return (Line){true, 0, number};
    if (gen_op_of(value) == variable)
        return variable == GEN_LANE
                   ? (Line){true, 1, 0}
                   : (Line){true, constant_operand(value, 0), constant_operand(value, 1)};
    if (opcode == LLVMOr && LLVMGetIsDisjoint(value))
        opcode = LLVMAdd;
    if (!depth ||
        (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul && opcode != LLVMShl))
        return (Line){0};
    Line x = line_of(operand(value, 0), variable, depth - 1),
         y = x.is_known ? line_of(operand(value, 1), variable, depth - 1) : x;
    uint32_t scale = opcode == LLVMShl   ? 1U << y.addend % 32
                     : opcode == LLVMSub ? -1U
                     : opcode == LLVMMul ? y.addend
                                         : 1;
    if (opcode == LLVMAdd || opcode == LLVMSub)
        return (Line){y.is_known, x.factor + scale * y.factor, x.addend + scale * y.addend};
    return (Line){y.is_known && !y.factor, x.factor * scale, x.addend * scale};
}

Value match_width(Value value, unsigned required)
{
    Line line = line_of(value, GEN_SIMD_WIDTH, required ? 2 : 1);
    if (line.is_known && required)
        return matched("simd-const", word(line.factor * required + line.addend));
    if (!line.is_known || gen_op_of(value) || (int32_t)line.addend != (int8_t)line.addend)
        return NULL;
    return matched("simd-const",
                   gen_like(GEN_SIMD_WIDTH, VALUES(word(line.factor), word(line.addend))));
}

Value match_shuffle(Value shuffle)
{
    Value x = operand(shuffle, 0);
    Line line = line_of(operand(shuffle, 1), GEN_LANE, 3);
    if (line.is_known && !line.factor)
        return matched("broadcast", gen_like(GEN_BROADCAST, VALUES(x, word(line.addend))));
    if (!line.is_known || line.factor > 2 || !is_shuffle_region(line.factor - 1, line.addend))
        return NULL;
    return matched("shuffle-region", gen_like(GEN_SHUFFLE_REGION,
                                              VALUES(x, word(line.factor - 1), word(line.addend))));
}

Value match_uniform_shuffle(Value shuffle)
{
    Value lane = operand(shuffle, 1);
    return is_varying(lane)
               ? NULL
               : matched("broadcast", gen_like(GEN_BROADCAST, VALUES(operand(shuffle, 0), lane)));
}

/* Where one byte of a dword comes from. */
typedef struct {
    Value value; /* NULL if the byte is 0 */
    unsigned byte;
    int lane;
} Origin;

static bool get_broadcast_lane(Value value, uint64_t *lane)
{
    return gen_op_of(value) == GEN_BROADCAST && get_constant(operand(value, 1), lane) &&
           *lane < MOST_LANES;
}

static Origin origin_of(Value value, unsigned byte, int depth)
{
    Origin own = {value, byte, OWN_LANE}, zero = {0};
    LLVMOpcode opcode = opcode_of(value);
    uint64_t number;
    if (!depth)
        return own;
    if (get_broadcast_lane(value, &number)) {
        Origin origin = origin_of(operand(value, 0), byte, depth - 1);
        origin.lane = origin.lane == OWN_LANE ? (int)number : origin.lane;
        return origin;
    }
    if (opcode == LLVMOr) {
        Origin x = origin_of(operand(value, 0), byte, depth - 1),
               y = origin_of(operand(value, 1), byte, depth - 1);
        return !x.value ? y : !y.value ? x : own;
    }
    if (has_constant(value, LLVMAnd, &number)) {
        uint8_t mask = number >> 8 * byte;
        return !mask ? zero : mask == 0xFF ? origin_of(operand(value, 0), byte, depth - 1) : own;
    }
    if (!gen_shift(opcode) || !get_constant(operand(value, 1), &number) || number % 8 ||
        number >= 32)
        return own;
    unsigned from = opcode == LLVMShl ? byte - number / 8 : byte + number / 8;
    return from < 4             ? origin_of(operand(value, 0), from, depth - 1)
           : opcode == LLVMAShr ? own
                                : zero;
}

/* One broadcast, for a dword that is put together from broadcasts of another's bytes. */
static Value match_packed_broadcast(Value dword)
{
    Origin first = opcode_of(dword) == LLVMOr ? origin_of(dword, 0, MAX_DEPTH) : (Origin){0};
    for (unsigned byte = 0; byte < 4; byte++) {
        Origin origin = first.value ? origin_of(dword, byte, MAX_DEPTH) : first;
        if (!origin.value || origin.value != first.value || origin.byte != byte ||
            origin.lane != first.lane || origin.lane == OWN_LANE)
            return NULL;
    }
    return matched("dp4a-broadcast",
                   gen_like(GEN_BROADCAST, VALUES(first.value, word(first.lane))));
}

/* Eight dot products in a chain, each with another lane of one value, are a row of dpas. */
Value match_matrix_row(Value last)
{
    Value operands[1 + DPAS_DEPTH + 2] = {0}, *column = operands + 1, *row = column + DPAS_DEPTH,
                                    link = last;
    unsigned how = constant_operand(last, 3);
    for (int step = 0; step < DPAS_DEPTH; step++, link = operand(link, 0)) {
        uint64_t lane;
        if (gen_op_of(link) != GEN_DP4A || how & DOT_SATURATES ||
            !is_constant(operand(link, 3), how) || (step && !can_fold(link, last)) ||
            !get_broadcast_lane(operand(link, 1), &lane) || lane >= DPAS_DEPTH || column[lane] ||
            (step && *row != operand(operand(link, 1), 0)) ||
            LLVMGetInstructionParent(operand(link, 1)) != LLVMGetInstructionParent(last))
            return NULL;
        column[lane] = operand(link, 2);
        *row = operand(operand(link, 1), 0);
    }
    row[1] = link;
    operands[0] = word(DPAS_PRECISIONS(how & DOT_FIRST_SIGNED ? PRECISION_S8 : PRECISION_U8,
                                       how & DOT_SECOND_SIGNED ? PRECISION_S8 : PRECISION_U8));
    return matched("dpas-broadcast", gen_call(GEN_DPAS, ir.i32, COUNT_OF(operands), operands));
}

Value match_dot_product(Value value)
{
    for (int i = 1; i <= 2; i++) {
        Value broadcast = match_packed_broadcast(operand(value, i));
        if (broadcast)
            LLVMSetOperand(value, i, broadcast);
    }
    return NULL;
}

/* A dot product has room for an addend, and can saturate the sum. */
Value match_dot_sum(Value sum)
{
    GenOp op = gen_op_of(sum);
    for (int i = 0; i < 2; i++) {
        Value dot = operand(sum, i);
        if (gen_op_of(dot) != GEN_DP4A || !is_constant(operand(dot, 0), 0) || !can_fold(dot, sum))
            continue;
        unsigned how = constant_operand(dot, 3) & ~DOT_SATURATES;
        if (!op || (op == GEN_SADD_SAT) == (how != 0))
            return matched(
                op ? "sat-int" : "mad-int",
                gen_like(GEN_DP4A, VALUES(operand(sum, !i), operand(dot, 1), operand(dot, 2),
                                          word(how | (op ? DOT_SATURATES : 0)))));
    }
    return NULL;
}
