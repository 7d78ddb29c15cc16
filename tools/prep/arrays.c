/* A small private array with a variable index. Where selects cost less than messages, each such
 * access becomes one for every element, and then LLVM frees the array from memory. */
#include "lib/ir/access.h"
#include "lib/ir/build.h"
#include "tools/prep/prep.h"

/* Costs are in instructions. A message with a variable index touches more cache lines. */
enum { MAX_ARRAY_BYTES = 128, MAX_UNROLLED_BYTES = 384 };
enum { CHOICE_COST = 2, FIXED_ACCESS_COST = 8, INDEXED_ACCESS_COST = 24 };

typedef struct {
    uint64_t bytes;
    Values indexed;
    int64_t gain;
} Array;

static bool is_lifetime_mark(Value user)
{
    return calls_intrinsic(user, "lifetime.start") || calls_intrinsic(user, "lifetime.end");
}

static bool has_fixed_indices(Value step)
{
    for (int i = 1; i < LLVMGetNumOperands(step); i++)
        if (!LLVMIsAConstantInt(operand(step, i)))
            return false;
    return true;
}

/* False if the pointer has a use that would keep the array in memory anyway. */
static bool find_accesses(Array *array, Value pointer, bool is_indexed)
{
    FOR_USERS (user, pointer) {
        if (LLVMIsAGetElementPtrInst(user) && kind_of(user) == LLVMPointerTypeKind) {
            if (!find_accesses(array, user, is_indexed || !has_fixed_indices(user)))
                return false;
        } else if (LLVMIsAMemIntrinsic(user) || is_lifetime_mark(user)) {
            if (is_indexed || (LLVMIsAMemIntrinsic(user) && !LLVMIsAConstantInt(operand(user, 2))))
                return false;
        } else if ((!LLVMIsALoadInst(user) &&
                    (!LLVMIsAStoreInst(user) || operand(user, 0) == pointer)) ||
                   LLVMGetVolatile(user) || is_atomic_access(user)) {
            return false;
        } else if (is_indexed) {
            uint64_t size = size_in_memory(accessed_type(user));
            if (!size || LLVMGetAlignment(user) < size || size & (size - 1) || size > array->bytes)
                return false;
            PUSH(array->indexed, user);
            array->gain +=
                INDEXED_ACCESS_COST - (int64_t)(CHOICE_COST * array->bytes / MIN(size, 4));
        } else {
            array->gain += FIXED_ACCESS_COST;
        }
    }
    return true;
}

static void choose_element(Value access, Value alloca, uint64_t bytes)
{
    Type type = accessed_type(access);
    unsigned size = size_in_memory(type);
    build_before(access);
    Value offset = word(0), chosen = NULL;
    for (Value step = operand(access, address_index(access)); step != alloca;
         step = operand(step, 0))
        offset = binary(LLVMAdd, offset, element_offset(step, ir.i32));
    for (unsigned byte = 0; byte + size <= bytes; byte += size) {
        Value place = byte_address(alloca, word(byte)), element = load(type, place, size);
        Value is_meant = compare_with(LLVMIntEQ, offset, byte);
        if (LLVMIsAStoreInst(access))
            store(choose(is_meant, operand(access, 0), element), place, size);
        else
            chosen = chosen ? choose(is_meant, element, chosen) : element;
    }
    replace(access, chosen);
}

static bool is_aligned_for(const Array *array, Value alloca)
{
    FOR_EACH (access, array->indexed)
        if (size_in_memory(accessed_type(*access)) > LLVMGetAlignment(alloca))
            return false;
    return true;
}

/* Made of constants and of phis that start as one. */
static bool is_counted(Value index, int depth)
{
    enum { MAX_DEPTH = 6 };
    if (LLVMIsAPHINode(index))
        return LLVMCountIncoming(index) == 2 &&
               (LLVMIsAConstantInt(operand(index, 0)) || LLVMIsAConstantInt(operand(index, 1)));
    if (!LLVMIsABinaryOperator(index) && !LLVMIsACastInst(index) &&
        !LLVMIsAGetElementPtrInst(index))
        return LLVMIsAConstantInt(index) || LLVMIsAAllocaInst(index);
    for (int i = 0; i < LLVMGetNumOperands(index); i++)
        if (depth == MAX_DEPTH || !is_counted(operand(index, i), depth + 1))
            return false;
    return true;
}

bool has_array_indexed_by_counter(Value kernel)
{
    bool found = false;
    FOR_INSTRUCTIONS (alloca, LLVMGetEntryBasicBlock(kernel)) {
        if (found || !LLVMIsAAllocaInst(alloca))
            continue;
        Array array = {.bytes = size_in_memory(LLVMGetAllocatedType(alloca))};
        found = array.bytes <= MAX_UNROLLED_BYTES && find_accesses(&array, alloca, false) &&
                array.indexed.count;
        FOR_EACH (access, array.indexed)
            found = found && is_counted(operand(*access, address_index(*access)), 0);
        free(array.indexed.items);
    }
    return found;
}

bool index_arrays_by_selects(Value kernel)
{
    Values allocas = {0};
    bool has_changed = false;
    FOR_INSTRUCTIONS (instruction, LLVMGetEntryBasicBlock(kernel))
        if (LLVMIsAAllocaInst(instruction) && is_constant(operand(instruction, 0), 1))
            PUSH(allocas, instruction);
    FOR_EACH (alloca, allocas) {
        Array array = {.bytes = size_in_memory(LLVMGetAllocatedType(*alloca))};
        if (array.bytes <= MAX_ARRAY_BYTES && find_accesses(&array, *alloca, false) &&
            array.gain >= 0 && is_aligned_for(&array, *alloca)) {
            FOR_EACH (access, array.indexed)
                choose_element(*access, *alloca, array.bytes);
            has_changed |= array.indexed.count;
        }
        free(array.indexed.items);
    }
    free(allocas.items);
    if (has_changed)
        remove_dead_code(kernel);
    return has_changed;
}
