/* Which functions stay functions. Inlining makes the fastest code, so one does only if it says
 * noinline, or if inlining everything would make a kernel huge.
 *
 * Its arguments and result go through the start of private memory, and its body into a subroutine:
 * a kernel without arguments, which the later stages need not tell from any other. */
#include "lib/ir/access.h"
#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "lib/ir/kernel.h"
#include "tools/prep/prep.h"

#include <string.h>

/* In instructions, before any is optimised away. */
enum { HUGE_KERNEL = 1000 * 1000, LARGE_FUNCTION = 2000, MAX_INLINED = 4 * 1000 * 1000 };
enum { MAX_CALL_DEPTH = 1000, CALL_SIZE = 10, FIRST_ARGUMENT_BYTE = 4 /* as 0 would be null */ };

typedef struct {
    Value function;
    uint64_t size; /* with the callees that are inlined; 0 while it is being visited */
    unsigned callers;
    bool must_be_inlined, stays;
} Callee;

typedef struct {
    Map by_function;
    LIST(Callee *) callees_first;
    Arena arena;
} Graph;

static bool names_local_variable(Value user)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        Value used = operand(user, i);
        if (LLVMIsAGlobalVariable(used) ? space_of(used) == SPACE_LOCAL
                                        : LLVMIsAConstantExpr(used) && names_local_variable(used))
            return true;
    }
    return false;
}

/* A trap does, and an alloca that overflows the stack. */
static bool may_end_work_item(Value instruction)
{
    if (LLVMIsAAllocaInst(instruction))
        return !LLVMIsAConstantInt(operand(instruction, 0)) ||
               LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(instruction));
    return calls_intrinsic(instruction, "trap") || calls_intrinsic(instruction, "ubsantrap");
}

/* What needs all lanes, the kernel's own memory or its arguments' places stays in the kernel. So
 * does a 64-bit atomic, which may take a lock there, and what may end the work-item. */
static bool belongs_in_kernel(Value instruction)
{
    GenOp op = gen_op_of(instruction);
    GenKind kind = gen_operations[op].kind;
    bool may_lock = is_atomic_access(instruction) &&
                    size_in_memory(accessed_type(instruction)) == 8 &&
                    space_of(operand(instruction, address_index(instruction))) != SPACE_GLOBAL;
    return kind == GEN_KIND_LANES || (kind == GEN_KIND_CONVERGENT && op != GEN_FENCE) ||
           is_image_operation(op) || may_lock || may_end_work_item(instruction) ||
           kind_of(instruction) == LLVMTargetExtTypeKind || names_local_variable(instruction);
}

static Callee *visit(Graph *graph, Value function, int depth)
{
    Callee *own = ARENA_ARRAY(&graph->arena, Callee, 1);
    map_set(&graph->by_function, function, own);
    own->function = function;
    own->must_be_inlined =
        is_kernel(function) || LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        own->must_be_inlined |= kind_of(LLVMGetParam(function, i)) == LLVMTargetExtTypeKind;
    uint64_t size = 1;
    FOR_CODE (instruction, function) {
        Value called = callee_of(instruction);
        if (!called || LLVMIsDeclaration(called)) {
            own->must_be_inlined |= belongs_in_kernel(instruction);
            size++;
            continue;
        }
        Callee *callee = map_get(&graph->by_function, called);
        if (callee && !callee->size)
            fail_at(instruction, "recursion is not supported: '%s' calls itself", name_of(called));
        if (depth == MAX_CALL_DEPTH)
            fail_at(instruction, "calls are nested more than %d deep", MAX_CALL_DEPTH);
        callee = callee ? callee : visit(graph, called, depth + 1);
        callee->callers++;
        own->must_be_inlined |= callee->must_be_inlined || names_local_variable(instruction);
        size = MIN(size + callee->size, MAX_INLINED);
    }
    own->size = size;
    PUSH(graph->callees_first, own);
    return own;
}

static void decide(const Graph *graph, Callee *own, bool is_huge)
{
    own->size = 1;
    FOR_CODE (instruction, own->function) {
        const Callee *callee =
            callee_of(instruction) ? map_get(&graph->by_function, callee_of(instruction)) : NULL;
        own->size += !callee ? 1 : callee->stays ? CALL_SIZE : callee->size;
        if (own->size > MAX_INLINED)
            fail_at(instruction, "with its calls inlined, '%s' has more than %d instructions",
                    name_of(own->function), MAX_INLINED);
    }
    /* Without optimisation, clang marks everything noinline. */
    bool asks =
        has_attribute(own->function, "noinline") && !has_attribute(own->function, "optnone");
    own->stays = !own->must_be_inlined &&
                 (asks || (is_huge && own->callers > 1 && own->size > LARGE_FUNCTION));
}

/* The place of the next argument, or of the result. */
static Value next_place(uint64_t *offset, Type type)
{
    Value place = LLVMConstIntToPtr(constant(ir.i64, *offset), pointer_type(SPACE_PRIVATE));
    *offset += round_up(size_in_memory(type), 4);
    return place;
}

static void give(uint64_t *offset, Value value)
{
    if (type_of(value) != ir.none)
        LLVMSetVolatile(store(value, next_place(offset, type_of(value)), 4), true);
}

static Value take(uint64_t *offset, Type type)
{
    if (type == ir.none)
        return NULL;
    Value value = load(type, next_place(offset, type), 4);
    LLVMSetVolatile(value, true);
    return value;
}

static void call_through(Value subroutine, Value call)
{
    uint64_t offset = FIRST_ARGUMENT_BYTE;
    build_before(call);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        give(&offset, operand(call, i));
    gen_call(GEN_CALL, ir.none, VALUES(subroutine));
    offset = FIRST_ARGUMENT_BYTE;
    replace(call, take(&offset, type_of(call)));
}

/* Returns the end of the memory that its arguments and result take. */
static uint64_t make_subroutine(Value function)
{
    static const char denormals[] = "denormal-fp-math-f32";
    Value subroutine = redeclare(function, LLVMFunctionType(ir.none, NULL, 0, false));
    LLVMSetFunctionCallConv(subroutine, LLVMSPIRKERNELCallConv);
    LLVMSetLinkage(subroutine, LLVMInternalLinkage);
    set_number_attribute(subroutine, SUBROUTINE_ATTRIBUTE, 1);
    LLVMAttributeRef mode = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                          denormals, strlen(denormals));
    if (mode)
        LLVMAddAttributeAtIndex(subroutine, LLVMAttributeFunctionIndex, mode);
    FOR_USERS (call, function)
        if (callee_of(call) == function)
            call_through(subroutine, call);

    LLVMPositionBuilderAtEnd(ir.builder, LLVMAppendBasicBlockInContext(ir.context, subroutine, ""));
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
    uint64_t arguments_end = FIRST_ARGUMENT_BYTE, result_end = FIRST_ARGUMENT_BYTE;
    unsigned count = LLVMCountParams(function);
    Value *arguments = NEW_ARRAY(Value, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = take(&arguments_end, type_of(LLVMGetParam(function, i)));
    give(&result_end, LLVMBuildCall2(ir.builder, LLVMGlobalGetValueType(function), function,
                                     arguments, count, ""));
    LLVMBuildRetVoid(ir.builder);
    free(arguments);
    return MAX(arguments_end, result_end);
}

void keep_subroutines(bool keeps_any)
{
    Graph graph = {0};
    bool is_huge = false;
    FOR_KERNELS (kernel) {
        const Callee *known = map_get(&graph.by_function, kernel);
        is_huge |= (known ? known : visit(&graph, kernel, 0))->size > HUGE_KERNEL;
    }
    FOR_EACH (callee, graph.callees_first) {
        (*callee)->must_be_inlined |= !keeps_any;
        decide(&graph, *callee, is_huge);
    }
    uint64_t argument_bytes = 0;
    while (graph.callees_first.count) { /* so that each follows its callers in the module */
        const Callee *callee = POP(graph.callees_first);
        uint64_t end = callee->stays ? make_subroutine(callee->function) : 0;
        argument_bytes = MAX(argument_bytes, end);
    }
    FOR_FUNCTIONS (function, ir.module)
        if (gen_op_of_function(function) == GEN_CALL)
            set_number_attribute(function, PRIVATE_BYTES_ATTRIBUTE, argument_bytes);
    free(graph.callees_first.items);
    map_release(&graph.by_function);
    arena_release(&graph.arena);
}
