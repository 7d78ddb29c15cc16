/* C11's atomics are LLVM's instructions under thousands of mangled names, so they are made from the
 * name instead of being kept in the library. Every scope is taken as the whole device. */
#include "lib/ir/build.h"
#include "tools/prep/prep.h"

#include <string.h>

#define ATOMIC_TYPE "U7_Atomic"

typedef enum { INITIALIZE, LOAD, STORE, UPDATE, COMPARE, TEST_AND_SET, CLEAR } Action;

typedef struct {
    const char *name;
    Action action;
    unsigned operands; /* before the order */
    LLVMAtomicRMWBinOp on_signed, on_unsigned, on_reals;
} Form;

#define FETCH(name, s, u, f)                                                                       \
    {name, UPDATE, 2, LLVMAtomicRMWBinOp##s, LLVMAtomicRMWBinOp##u, LLVMAtomicRMWBinOp##f}

static const Form forms[] = {
    {"init", INITIALIZE, .operands = 2},
    {"load", LOAD, .operands = 1},
    {"store", STORE, .operands = 2},
    {"compare_exchange_strong", COMPARE, .operands = 3},
    {"compare_exchange_weak", COMPARE, .operands = 3},
    {"flag_test_and_set", TEST_AND_SET, .operands = 1},
    {"flag_clear", CLEAR, .operands = 1},
    FETCH("exchange", Xchg, Xchg, Xchg),
    FETCH("fetch_add", Add, Add, FAdd),
    FETCH("fetch_sub", Sub, Sub, FSub),
    FETCH("fetch_min", Min, UMin, FMin),
    FETCH("fetch_max", Max, UMax, FMax),
    FETCH("fetch_and", And, And, And),
    FETCH("fetch_or", Or, Or, Or),
    FETCH("fetch_xor", Xor, Xor, Xor),
};

static const Form *find_form(Value function)
{
    int length;
    const char *name = plain_name(function, &length);
    if (!name || strncmp(name, "atomic_", strlen("atomic_")) != 0 || !strstr(name, ATOMIC_TYPE))
        return NULL;
    name += strlen("atomic_");
    for (const Form *form = forms; form < forms + COUNT_OF(forms); form++)
        if (!strncmp(name, form->name, strlen(form->name)) &&
            LLVMCountParams(function) >= form->operands &&
            kind_of(LLVMGetParam(function, 0)) == LLVMPointerTypeKind)
            return form;
    return NULL;
}

/* One that is left out, or not a constant, or that the access cannot have, is the strongest. */
static LLVMAtomicOrdering ordering(Value call, unsigned index, bool reads, bool writes)
{
    enum { RELAXED = 0, ACQUIRE = 2, RELEASE = 3, ACQUIRE_RELEASE = 4 };
    uint64_t order;
    if (index >= LLVMGetNumArgOperands(call) || !get_constant(operand(call, index), &order))
        return LLVMAtomicOrderingSequentiallyConsistent;
    return order == RELAXED                              ? LLVMAtomicOrderingMonotonic
           : order == ACQUIRE && reads                   ? LLVMAtomicOrderingAcquire
           : order == RELEASE && writes                  ? LLVMAtomicOrderingRelease
           : order == ACQUIRE_RELEASE && reads && writes ? LLVMAtomicOrderingAcquireRelease
                                                         : LLVMAtomicOrderingSequentiallyConsistent;
}

static Value ordered(Value access, LLVMAtomicOrdering order)
{
    LLVMSetOrdering(access, order);
    return access;
}

/* The expected value is in memory, and gets the one that was found if they differ. */
static Value compare_exchange(Value call)
{
    Value place = operand(call, 1), desired = operand(call, 2);
    unsigned bytes = size_in_memory(type_of(desired));
    Type bits = integer_type(8 * bytes);
    Value expected = load(bits, place, bytes);
    Value pair = LLVMBuildAtomicCmpXchg(
        ir.builder, operand(call, 0), expected, cast(LLVMBitCast, desired, bits),
        ordering(call, 3, true, true), ordering(call, 4, true, false), false);
    Value succeeded = LLVMBuildExtractValue(ir.builder, pair, 1, "");
    build_before(build_branch(call, succeeded).if_false);
    store(LLVMBuildExtractValue(ir.builder, pair, 0, ""), place, bytes);
    build_before(call);
    return resize(succeeded, type_of(call), false);
}

static Value build_atomic(Value call, const Form *form)
{
    Value address = operand(call, 0), x = form->operands > 1 ? operand(call, 1) : word(0);
    unsigned bytes = size_in_memory(type_of(form->action == LOAD ? call : x));
    LLVMAtomicOrdering order = ordering(call, form->operands, true, true);
    char letter = strstr(name_of(callee_of(call)), ATOMIC_TYPE)[strlen(ATOMIC_TYPE)];
    switch (form->action) {
    case INITIALIZE: store(x, address, bytes); return NULL;
    case LOAD: return ordered(load(type_of(call), address, bytes), ordering(call, 1, true, false));
    case CLEAR:
    case STORE:
        ordered(store(x, address, bytes), ordering(call, form->operands, false, true));
        return NULL;
    case COMPARE: return compare_exchange(call);
    case TEST_AND_SET:
        x = LLVMBuildAtomicRMW(ir.builder, LLVMAtomicRMWBinOpXchg, address, word(1), order, false);
        return resize(compare_with(LLVMIntNE, x, 0), type_of(call), false);
    default:
        return LLVMBuildAtomicRMW(ir.builder,
                                  kind_of(x) != LLVMIntegerTypeKind ? form->on_reals
                                  : letter == 'i' || letter == 'l'  ? form->on_signed
                                                                    : form->on_unsigned,
                                  address, x, order, false);
    }
}

bool replace_c11_atomic(Value call)
{
    const Form *form = find_form(callee_of(call));
    if (form)
        replace(call, build_atomic(call, form));
    return form;
}
