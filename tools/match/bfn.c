/* Any bitwise function of three inputs is one instruction. Its table is what the function gives for
 * the inputs 0xAA, 0xCC and 0xF0, which between them hold every combination of bits. */
#include "tools/match/match.h"

enum { INPUTS = 3, TOO_MANY = -1 };

typedef struct {
    Value values[INPUTS];
    int count;
} Inputs;

static bool is_inversion(Value value)
{
    return gen_op_of(value) == GEN_MODIFY && is_constant(operand(value, 1), MODIFY_INVERT);
}

static bool is_bitwise(Value value)
{
    LLVMOpcode opcode = opcode_of(value);
    return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor ||
           gen_op_of(value) == GEN_BFN;
}

static int table_of_input(Inputs *inputs, Value value)
{
    static const int tables[INPUTS] = {0xAA, 0xCC, 0xF0};
    if (is_inversion(value)) {
        int table = table_of_input(inputs, operand(value, 0));
        return table == TOO_MANY ? table : table ^ 0xFF;
    }
    int i = 0;
    while (i < inputs->count && inputs->values[i] != value)
        i++;
    /* bfn reads whole dwords only, so a field would cost an instruction of its own. */
    if (i == INPUTS || gen_op_of(value) == GEN_FIELD)
        return TOO_MANY;
    inputs->values[i] = value;
    inputs->count = MAX(inputs->count, i + 1);
    return tables[i];
}

/* `opened` has a bit for each operand that is taken apart too. */
static int table_of(Inputs *inputs, Value value, unsigned opened)
{
    bool is_bfn = gen_op_of(value) == GEN_BFN;
    int tables[INPUTS] = {0}, result = 0;
    for (int i = 0; i < 2 + is_bfn; i++) {
        tables[i] = opened >> i & 1 ? table_of(inputs, operand(value, i), 0)
                                    : table_of_input(inputs, operand(value, i));
        if (tables[i] == TOO_MANY)
            return TOO_MANY;
    }
    switch (opcode_of(value)) {
    case LLVMAnd: return tables[0] & tables[1];
    case LLVMOr: return tables[0] | tables[1];
    case LLVMXor: return tables[0] ^ tables[1];
    default: break;
    }
    for (int bit = 0; bit < 8; bit++) {
        int row =
            (tables[0] >> bit & 1) | (tables[1] >> bit & 1) << 1 | (tables[2] >> bit & 1) << 2;
        result |= (int)(constant_operand(value, INPUTS) >> row & 1) << bit;
    }
    return result;
}

Value match_bfn(Value value)
{
    unsigned foldable = 0;
    for (int i = 0; i < 2; i++)
        foldable |= (is_bitwise(operand(value, i)) && can_fold(operand(value, i), value)) << i;
    for (unsigned opened = foldable; opened; opened = (opened - 1) & foldable) {
        Inputs inputs = {0};
        int table = table_of(&inputs, value, opened);
        if (table == TOO_MANY)
            continue;
        while (inputs.count < INPUTS)
            inputs.values[inputs.count++] = inputs.values[0];
        return matched("bfn", gen_like(GEN_BFN, VALUES(inputs.values[0], inputs.values[1],
                                                       inputs.values[2], word(table))));
    }
    return NULL;
}
