/* Atomics that no message does. */
#include "tools/lower/lower.h"

static Value local_lock; /* of the kernel being expanded */

void forget_local_lock(void)
{
    local_lock = NULL;
}

GenAtomic atomic_for(LLVMAtomicRMWBinOp operation)
{
    switch (operation) {
    case LLVMAtomicRMWBinOpXchg: return ATOMIC_EXCHANGE;
    case LLVMAtomicRMWBinOpAdd: return ATOMIC_ADD;
    case LLVMAtomicRMWBinOpSub: return ATOMIC_SUB;
    case LLVMAtomicRMWBinOpAnd: return ATOMIC_AND;
    case LLVMAtomicRMWBinOpOr: return ATOMIC_OR;
    case LLVMAtomicRMWBinOpXor: return ATOMIC_XOR;
    case LLVMAtomicRMWBinOpMax: return ATOMIC_SMAX;
    case LLVMAtomicRMWBinOpMin: return ATOMIC_SMIN;
    case LLVMAtomicRMWBinOpUMax: return ATOMIC_UMAX;
    case LLVMAtomicRMWBinOpUMin: return ATOMIC_UMIN;
    default: return ATOMIC_COUNT;
    }
}

GenAtomic atomic_operation(Value instruction)
{
    return LLVMIsAAtomicCmpXchgInst(instruction) ? ATOMIC_COMPARE_EXCHANGE
                                                 : atomic_for(LLVMGetAtomicRMWBinOp(instruction));
}

static void create_local_lock(Value kernel)
{
    local_lock = LLVMAddGlobalInAddressSpace(ir.module, ir.i32, "lock", SPACE_LOCAL);
    LLVMSetInitializer(local_lock, LLVMGetPoison(ir.i32));
    LLVMSetLinkage(local_lock, LLVMInternalLinkage);
    build_at_entry(kernel);
    LLVMSetVolatile(store(word(0), local_lock, 4), true);
    gen_call(GEN_FENCE, ir.none, VALUES(word(FENCE_LOCAL)));
    gen_call(GEN_BARRIER, ir.none, 0, NULL);
}

/* An increment or decrement that wraps at the type's own limit is a plain one. */
static void simplify_wrapping(Value update)
{
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(update);
    Type type = type_of(update);
    if ((operation == LLVMAtomicRMWBinOpUIncWrap || operation == LLVMAtomicRMWBinOpUDecWrap) &&
        operand(update, 1) == constant(type, -1)) {
        LLVMSetAtomicRMWBinOp(update, LLVMAtomicRMWBinOpAdd);
        LLVMSetOperand(update, 1, constant(type, operation == LLVMAtomicRMWBinOpUIncWrap ? 1 : -1));
    }
}

/* One integer, for a vector too. */
static Value to_bits(Value value)
{
    Type type = integer_type(8 * size_in_memory(type_of(value)));
    return cast(kind_of(value) == LLVMPointerTypeKind ? LLVMPtrToInt : LLVMBitCast, value, type);
}

/* What the instruction leaves in memory that held `old`. */
static Value updated(Value instruction, Value old)
{
    static const struct {
        int opcode; /* or 0 */
        const char *intrinsic;
    } simple[] = {
        [LLVMAtomicRMWBinOpAdd] = {LLVMAdd, NULL},
        [LLVMAtomicRMWBinOpSub] = {LLVMSub, NULL},
        [LLVMAtomicRMWBinOpAnd] = {LLVMAnd, NULL},
        [LLVMAtomicRMWBinOpOr] = {LLVMOr, NULL},
        [LLVMAtomicRMWBinOpXor] = {LLVMXor, NULL},
        [LLVMAtomicRMWBinOpFAdd] = {LLVMFAdd, NULL},
        [LLVMAtomicRMWBinOpFSub] = {LLVMFSub, NULL},
        [LLVMAtomicRMWBinOpMax] = {0, "smax"},
        [LLVMAtomicRMWBinOpMin] = {0, "smin"},
        [LLVMAtomicRMWBinOpUMax] = {0, "umax"},
        [LLVMAtomicRMWBinOpUMin] = {0, "umin"},
        [LLVMAtomicRMWBinOpFMax] = {0, "maxnum"},
        [LLVMAtomicRMWBinOpFMin] = {0, "minnum"},
        [LLVMAtomicRMWBinOpFMaximum] = {0, "maximum"},
        [LLVMAtomicRMWBinOpFMinimum] = {0, "minimum"},
        [LLVMAtomicRMWBinOpUSubSat] = {0, "usub.sat"},
    };
    Value x = operand(instruction, 1), wraps;
    if (LLVMIsAAtomicCmpXchgInst(instruction))
        return choose(compare(LLVMIntEQ, old, x), operand(instruction, 2), old);
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(instruction);
    switch (operation) {
    case LLVMAtomicRMWBinOpXchg: return x;
    case LLVMAtomicRMWBinOpNand: return invert(binary(LLVMAnd, old, x));
    case LLVMAtomicRMWBinOpUIncWrap:
        wraps = compare(LLVMIntUGE, old, x);
        return choose(wraps, constant(type_of(x), 0), binary_with(LLVMAdd, old, 1));
    case LLVMAtomicRMWBinOpUDecWrap:
        return intrinsic("umin", VALUES(binary_with(LLVMAdd, old, -1), x));
    case LLVMAtomicRMWBinOpUSubCond:
        wraps = compare(LLVMIntULT, old, x);
        return choose(wraps, old, binary(LLVMSub, old, x));
    default:
        return simple[operation].opcode ? binary(simple[operation].opcode, old, x)
                                        : intrinsic(simple[operation].intrinsic, VALUES(old, x));
    }
}

static Value result_from(Value instruction, Value old)
{
    if (!LLVMIsAAtomicCmpXchgInst(instruction))
        return old;
    return build_pair(type_of(instruction), old, compare(LLVMIntEQ, old, operand(instruction, 1)));
}

/* Repeats a compare-exchange of the dword or two around the value, until nothing came between. */
static Value update_in_loop(Value instruction, unsigned width)
{
    Value address = operand(instruction, 0);
    Type whole = width > 32 ? ir.i64 : ir.i32, part = integer_type(width);
    Value shift = constant(whole, 0);
    report_rewrite("atomic-loop");
    if (width < 32) {
        Value byte = binary_with(LLVMAnd, cast(LLVMPtrToInt, address, ir.i32), 3);
        address = byte_address(address, negate(byte));
        shift = binary_with(LLVMShl, byte, 3);
    }
    Value others = invert(binary(LLVMShl, resize(constant(part, -1), whole, false), shift));
    Value guess = load(whole, address, size_in_memory(whole));
    LLVMSetVolatile(guess, true);

    Loop loop = open_loop(instruction);
    Value seen = loop_variable(loop, guess);
    Value old =
        from_bits(resize(binary(LLVMLShr, seen, shift), part, false), accessed_type(instruction));
    Value next = binary(LLVMShl, resize(to_bits(updated(instruction, old)), whole, false), shift);
    next = binary(LLVMOr, next, binary(LLVMAnd, seen, others));
    Value pair = LLVMBuildAtomicCmpXchg(ir.builder, address, seen, next, ordering_of(instruction),
                                        LLVMAtomicOrderingMonotonic, false);
    set_next(seen, LLVMBuildExtractValue(ir.builder, pair, 0, ""));
    close_loop(loop, invert(LLVMBuildExtractValue(ir.builder, pair, 1, "")));
    return result_from(instruction, old);
}

static Value update_under_lock(Value instruction)
{
    Value address = operand(instruction, 0), expected = to_bits(operand(instruction, 1));
    report_rewrite("local-atomic64");
    if (!local_lock)
        create_local_lock(function_of(instruction));
    build_before(instruction);
    GenAtomic atomic = atomic_operation(instruction);
    Value x = to_bits(operand(instruction, 1 + (atomic == ATOMIC_COMPARE_EXCHANGE)));
    Value old = call_library("__genpipe_local_atomic", ir.i64,
                             VALUES(address, word(atomic), x, expected, local_lock));
    return result_from(instruction, from_bits(old, accessed_type(instruction)));
}

/* Only atomic messages are sure to pass the caches that other work-groups do not share. */
static Value access_by_update(Value instruction, Value address, unsigned width)
{
    if (width < 32 || space_of(address) == SPACE_PRIVATE || space_of(address) == SPACE_CONSTANT ||
        (width == 32 && space_of(address) == SPACE_LOCAL))
        return NULL;
    bool loads = LLVMIsALoadInst(instruction);
    Value x = to_bits(loads ? LLVMConstNull(type_of(instruction)) : operand(instruction, 0));
    Value old = LLVMBuildAtomicRMW(
        ir.builder, loads ? LLVMAtomicRMWBinOpOr : LLVMAtomicRMWBinOpXchg, address, x,
        MAX(ordering_of(instruction), LLVMAtomicOrderingMonotonic), false);
    return loads ? from_bits(old, type_of(instruction)) : old;
}

Value expand_atomic(Value instruction)
{
    Value address = operand(instruction, address_index(instruction));
    Type type = accessed_type(instruction);
    unsigned width = 8 * size_in_memory(type);
    if (width > 64)
        fail_at(instruction, "%u-bit atomics are not supported", width);
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return access_by_update(instruction, address, width);
    if (space_of(address) == SPACE_PRIVATE) {
        Value old = load(type, address, LLVMGetAlignment(instruction));
        store(updated(instruction, old), address, LLVMGetAlignment(instruction));
        return result_from(instruction, old);
    }
    if (LLVMIsAAtomicRMWInst(instruction))
        simplify_wrapping(instruction);
    if (width < 32 || atomic_operation(instruction) == ATOMIC_COUNT)
        return update_in_loop(instruction, width);
    if (width == 64 && space_of(address) == SPACE_LOCAL)
        return update_under_lock(instruction);
    if (scalar_type(type) != ir.f64)
        return NULL;
    return from_bits(LLVMBuildAtomicRMW(ir.builder, LLVMAtomicRMWBinOpXchg, address,
                                        to_bits(operand(instruction, 1)), ordering_of(instruction),
                                        false),
                     type);
}
