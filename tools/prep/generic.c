/* The generic address space. Where a pointer's origin is known, its accesses move to that space, so
 * that variables can leave memory and buffers get surfaces; lower branches at the others. LLVM's
 * infer-address-spaces does nothing without a target machine. */
#include "lib/ir/access.h"
#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "tools/prep/prep.h"

#include <string.h>

#define GENERIC_POINTER "PU3AS4"

/* A call that asks for a pointer's space, until that is known or cannot be. */
#define SPACE_QUERY "genpipe.space"

/* An origin is a space + 1. */
enum { ANY = 0, MIXED = -1 };

static bool is_generic(Value value)
{
    return kind_of(value) == LLVMPointerTypeKind && space_of(value) == SPACE_GENERIC;
}

static Value call_named(const char *name, Type result, unsigned count, Value *operands)
{
    Type *types = NEW_ARRAY(Type, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = type_of(operands[i]);
    Type signature = LLVMFunctionType(result, types, count, false);
    free(types);
    return LLVMBuildCall2(ir.builder, signature, declare(name, signature), operands, count, "");
}

static Value ask_for_space(Value pointer)
{
    Value query = call_named(SPACE_QUERY, ir.i32, VALUES(pointer));
    add_attribute(callee_of(query), "memory", 0);
    add_attribute(callee_of(query), "nounwind", 0);
    add_attribute(callee_of(query), "willreturn", 0);
    return query;
}

/* The library has each such builtin for the named spaces, under the same name but for the space. */
static Value call_overload(Value call, Value pointer)
{
    const char *name = name_of(callee_of(call)), *mark = strstr(name, GENERIC_POINTER);
    unsigned space = space_of(pointer);
    char *own = format_text("%.*sP%s%.0u%s", (int)(mark - name), name, space ? "U3AS" : "", space,
                            mark + strlen(GENERIC_POINTER));
    Values operands = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        PUSH(operands, is_generic(operand(call, i)) ? pointer : operand(call, i));
    Value result = call_named(own, type_of(call), operands.count, operands.items);
    free(operands.items);
    free(own);
    return with_flags_of(call, result);
}

static Value answer_call(Value call, Value pointer)
{
    Value function = callee_of(call);
    const char *name = name_of(function);
    if (!strcmp(name, "__to_global") || !strcmp(name, "__to_local") ||
        !strcmp(name, "__to_private")) {
        Value is_there = compare_with(LLVMIntEQ, ask_for_space(pointer), space_of(call));
        return choose(is_there, in_space(pointer, space_of(call)), LLVMConstNull(type_of(call)));
    }
    if (has_plain_name(function, "get_fence"))
        return choose(compare_with(LLVMIntEQ, ask_for_space(pointer), SPACE_LOCAL),
                      word(FENCE_LOCAL), word(FENCE_GLOBAL));
    if (!strstr(name, GENERIC_POINTER))
        return NULL;
    if (has_plain_name(function, "wait_group_events"))
        return call_overload(call, in_space(pointer, SPACE_PRIVATE));
    if (opcode_of(pointer) == LLVMAddrSpaceCast)
        return call_overload(call, operand(pointer, 0));
    return for_each_space(call, pointer, ask_for_space(pointer),
                          1 << SPACE_PRIVATE | 1 << SPACE_LOCAL, call_overload);
}

bool replace_generic_call(Value call)
{
    Value pointer = NULL;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        if (pointer && is_generic(operand(call, i)))
            return false;
        if (is_generic(operand(call, i)))
            pointer = operand(call, i);
    }
    Value answer = pointer ? answer_call(call, pointer) : NULL;
    if (answer)
        replace(call, type_of(call) == ir.none ? NULL : answer);
    return answer;
}

static bool is_derived(Value pointer)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(pointer);
    return (opcode == LLVMGetElementPtr || opcode == LLVMPHI || opcode == LLVMSelect) &&
           is_generic(pointer);
}

static int origin_of(const Map *origins, Value pointer)
{
    if (is_derived(pointer))
        return (int)map_number(origins, pointer);
    if (LLVMIsUndef(pointer) || is_null(pointer))
        return ANY;
    if (opcode_of(pointer) == LLVMGetElementPtr)
        return origin_of(origins, operand(pointer, 0));
    return opcode_of(pointer) == LLVMAddrSpaceCast ? (int)space_of(operand(pointer, 0)) + 1 : MIXED;
}

static int join(int a, int b)
{
    return b == ANY || a == b ? a : a == ANY ? b : MIXED;
}

static void find_origins(Map *origins, Values derived)
{
    Values work = {0};
    for (size_t i = derived.count; i--;)
        PUSH(work, derived.items[i]);
    while (work.count) {
        Value pointer = POP(work);
        int origin = ANY;
        for (int i = 0; i < LLVMGetNumOperands(pointer); i++) {
            Value source = operand(pointer, i);
            int next = is_generic(source) ? origin_of(origins, source) : ANY;
            origin = join(origin, next);
        }
        if (origin == origin_of(origins, pointer))
            continue;
        map_set_number(origins, pointer, origin);
        FOR_USERS (user, pointer)
            if (is_derived(user))
                PUSH(work, user);
    }
    free(work.items);
}

static Value phi_in_space(Value phi, unsigned space)
{
    Value twin = LLVMBuildPhi(ir.builder, pointer_type(space), "");
    Map seen = {0}; /* every edge from one block must bring the same value */
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        BasicBlock from = LLVMGetIncomingBlock(phi, i);
        Value incoming = map_get(&seen, from);
        build_before(LLVMGetBasicBlockTerminator(from));
        if (!incoming)
            map_set(&seen, from, incoming = in_space(LLVMGetIncomingValue(phi, i), space));
        LLVMAddIncoming(twin, &incoming, &from, 1);
    }
    map_release(&seen);
    while (LLVMIsAPHINode(phi))
        phi = LLVMGetNextInstruction(phi);
    build_before(phi);
    return twin;
}

/* The same computation between casts, which instcombine then removes in pairs. */
static void move_to_space(Value pointer, unsigned space)
{
    Value twin;
    build_before(pointer);
    if (LLVMIsAPHINode(pointer)) {
        twin = phi_in_space(pointer, space);
    } else if (LLVMIsASelectInst(pointer)) {
        Value if_true = in_space(operand(pointer, 1), space);
        twin = choose(operand(pointer, 0), if_true, in_space(operand(pointer, 2), space));
    } else {
        Values indices = {0};
        for (int i = 1; i < LLVMGetNumOperands(pointer); i++)
            PUSH(indices, operand(pointer, i));
        twin = LLVMBuildGEPWithNoWrapFlags(ir.builder, LLVMGetGEPSourceElementType(pointer),
                                           in_space(operand(pointer, 0), space), indices.items,
                                           indices.count, "", LLVMGEPGetNoWrapFlags(pointer));
        free(indices.items);
    }
    replace(pointer, cast(LLVMAddrSpaceCast, twin, type_of(pointer)));
}

static bool takes_generic(Value user, int index)
{
    return index < LLVMGetNumOperands(user) && is_generic(operand(user, index)) &&
           (is_address_operand(user, index) || LLVMIsAICmpInst(user) ||
            calls_function(user, SPACE_QUERY));
}

static bool resolve_comparison(const Map *origins, Value comparison)
{
    int origin = join(origin_of(origins, operand(comparison, 0)),
                      origin_of(origins, operand(comparison, 1)));
    for (int i = 0; i < 2 && origin > ANY; i++)
        LLVMSetOperand(comparison, i, in_space(operand(comparison, i), origin - 1));
    return origin > ANY;
}

static bool resolve_user(const Map *origins, Value user)
{
    Value pointers[2] = {0};
    build_before(user);
    if (LLVMIsAICmpInst(user))
        return resolve_comparison(origins, user);
    for (int i = 0; i < 2; i++) {
        int origin = takes_generic(user, i) ? origin_of(origins, operand(user, i)) : MIXED;
        if (origin > ANY)
            pointers[i] = in_space(operand(user, i), origin - 1);
    }
    if (pointers[0] && calls_function(user, SPACE_QUERY))
        replace(user, word(space_of(pointers[0])));
    else
        replace_pointers(user, pointers);
    return pointers[0] || pointers[1];
}

bool resolve_generic_pointers(Value kernel)
{
    Values derived = {0}, users = {0};
    FOR_CODE (instruction, kernel)
        if (is_derived(instruction))
            PUSH(derived, instruction);
        else if (takes_generic(instruction, 0) || takes_generic(instruction, 1))
            PUSH(users, instruction);
    Map origins = {0};
    find_origins(&origins, derived);
    bool changed = false;
    FOR_EACH (user, users)
        changed |= resolve_user(&origins, *user);
    FOR_EACH (pointer, derived) {
        int origin = origin_of(&origins, *pointer);
        if (origin > ANY)
            move_to_space(*pointer, origin - 1);
        changed |= origin > ANY;
    }
    map_release(&origins);
    free(derived.items);
    free(users.items);
    return changed;
}

void finish_generic_pointers(void)
{
    Value function = LLVMGetNamedFunction(ir.module, SPACE_QUERY);
    if (function)
        FOR_USERS (query, function) {
            build_before(query);
            replace(query, space_at_run_time(operand(query, 0)));
        }
}
