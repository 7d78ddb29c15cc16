/* Vectors of booleans: as masks, as bits, and as the conditions of selects and branches. */
#include "tools/lower/explicit/genx.h"

bool is_all_true(Vector predicate)
{
    uint64_t bit = 1;
    for (unsigned i = 0; bit && i < predicate.count; i++)
        if (!get_fixed_element(predicate, i, &bit))
            return false;
    return bit;
}

Value is_lane_below(unsigned count)
{
    return count >= ROW_LANES ? constant(ir.i1, 1)
                              : compare_with(LLVMIntULT, get_row(ramp(ROW_LANES, 0, 1), 0), count);
}

static Value mask_of(Value row, unsigned lanes)
{
    Value bits =
        LLVMIsConstant(row) ? resize(row, ir.i32, true) : gen_call(GEN_MASK, ir.i32, VALUES(row));
    return lanes < ROW_LANES || LLVMIsConstant(row)
               ? binary_with(LLVMAnd, bits, (1 << MIN(lanes, ROW_LANES)) - 1)
               : bits;
}

Value any_or_all(Vector predicate, bool all)
{
    LLVMOpcode opcode = all ? LLVMAnd : LLVMOr;
    unsigned full_rows = predicate.count / ROW_LANES, rest = predicate.count % ROW_LANES;
    if (predicate.count == 1)
        return get_element(predicate, 0);
    Value lanes = constant(ir.i1, all);
    for (unsigned row = 0; row < full_rows; row++)
        lanes = binary(opcode, get_row(predicate, row), lanes);
    Value rows[] = {lanes, rest ? get_row(predicate, full_rows) : constant(ir.i1, all)};
    Value result = constant(ir.i1, all);
    for (unsigned i = 0; i < 2; i++) {
        unsigned count = i && rest ? rest : ROW_LANES;
        Value holds = compare_with(all ? LLVMIntEQ : LLVMIntNE, mask_of(rows[i], count),
                                   all ? (1 << count) - 1 : 0);
        result = binary(opcode, holds, result);
    }
    return result;
}

/* As one comparison where it can be, which a branch then takes from the flag. */
Value is_none_true(Vector predicate)
{
    Value any = any_or_all(predicate, false);
    return predicate.count > 1 && LLVMIsAICmpInst(any)
               ? compare(LLVMIntEQ, operand(any, 0), operand(any, 1))
               : invert(any);
}

Value pack_booleans(Vector predicate)
{
    Type type = integer_type(predicate.count);
    Value bits = constant(type, 0);
    for (unsigned first = 0; first < predicate.count; first += ROW_LANES) {
        Value mask = mask_of(get_row(predicate, first / ROW_LANES), predicate.count - first);
        bits = binary(LLVMOr, bits, binary_with(LLVMShl, resize(mask, type, false), first));
    }
    return bits;
}

Vector unpack_booleans(Value bits)
{
    Vector predicate = new_vector(ir.i1, bit_width(type_of(bits)));
    Value own_bit =
        binary(LLVMShl, word(1), get_row(ramp(MIN(predicate.count, ROW_LANES), 0, 1), 0));
    for (unsigned row = 0; row < row_count(predicate); row++) {
        Value byte = resize(binary_with(LLVMLShr, bits, row * ROW_LANES), ir.i32, false);
        set_row(predicate, row, compare_with(LLVMIntNE, binary(LLVMAnd, byte, own_bit), 0),
                predicate.count == 1);
    }
    return predicate;
}

Vector merge(Vector predicate, Vector if_true, Vector if_false)
{
    Vector result = new_vector(if_true.element, if_true.count);
    for (unsigned first = 0; first < result.count; first += ROW_LANES) {
        unsigned row = first / ROW_LANES, i = first, end = MIN(first + ROW_LANES, result.count);
        for (uint64_t bit; i < end && get_fixed_element(predicate, i, &bit); i++)
            copy_elements(result, i, slice(bit ? if_true : if_false, i, 1));
        if (i == end)
            continue;
        Value condition = get_row(predicate, row), x = get_row(if_true, row),
              y = get_row(if_false, row);
        Value chosen = LLVMIsUndef(y) ? x : choose(condition, x, y);
        if (chosen != x && chosen != y)
            with_flags_of(position.current, chosen);
        set_row(result, row, chosen, result.count == 1);
    }
    return result;
}

/* Each only gives lanes new names. */
void report_predicate_shuffle(Value first, const int *indices, unsigned count)
{
    unsigned length = lane_count(type_of(first)), runs = 1, kept = 0;
    for (unsigned i = 0; i < count; i++) {
        runs += i && indices[i] != indices[i - 1] + 1;
        kept += indices[i] == (int)i;
    }
    bool is_slice = runs == 1 && count < length;
    if (is_slice || (runs <= 3 && count == length && kept && kept < count))
        report_rewrite(is_slice ? "pred-slice" : "pred-unslice");
    if (LLVMIsAShuffleVectorInst(first) || is_genx_call(first, "rdpredregion"))
        report_rewrite("pred-compose");
}

Guard open_guard(Value condition)
{
    if (is_constant(condition, 1))
        return (Guard){.end = position.current};
    Branch branch = build_branch(position.current, condition);
    BasicBlock empty = LLVMGetInstructionParent(branch.if_false);
    Value fork = LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(empty)));
    LLVMSetSuccessor(fork, 1, LLVMGetInstructionParent(position.current));
    LLVMDeleteBasicBlock(empty);
    build_before(branch.if_true);
    return (Guard){LLVMGetInstructionParent(fork), branch.if_true};
}

void close_guard(Guard guard, unsigned count, Value *values, const Value *otherwise)
{
    build_before(position.current);
    for (unsigned i = 0; guard.head && i < count; i++) {
        Value phi = LLVMBuildPhi(ir.builder, type_of(values[i]), "");
        LLVMAddIncoming(
            phi, (Value[]){values[i], otherwise ? otherwise[i] : LLVMGetPoison(type_of(phi))},
            (BasicBlock[]){LLVMGetInstructionParent(guard.end), guard.head}, 2);
        values[i] = phi;
    }
}
