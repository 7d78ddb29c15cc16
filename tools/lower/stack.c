/* Most allocas get a fixed place. One of variable size, or in a loop, comes from a stack: a private
 * array whose top is an ordinary value. A work-item that would overflow it ends. */
#include "lib/ir/builtins.h"
#include "lib/ir/flow.h"
#include "tools/lower/lower.h"

typedef struct {
    Value array, top; /* NULL if nothing needs a stack */
    unsigned bytes;
} Stack;

static bool is_in_loop(Flow *flow, Value instruction)
{
    BasicBlock block = LLVMGetInstructionParent(instruction);
    if (!LLVMGetPreviousBasicBlock(block))
        return false;
    if (!flow->blocks)
        *flow = flow_analyze(function_of(instruction));
    int position = flow_position(flow, block);
    return position != NO_BLOCK && (!flow->is_regular || flow->blocks[position].loop != NO_BLOCK);
}

static void push(const Stack *stack, Value alloca)
{
    uint64_t size = size_in_memory(LLVMGetAllocatedType(alloca));
    int64_t alignment = LLVMGetAlignment(alloca);
    LLVMSetAlignment(stack->array, MAX(LLVMGetAlignment(stack->array), alignment));
    Value count = resize(operand(alloca, 0), ir.i64, false);
    Value start = binary_with(LLVMAdd, load(ir.i32, stack->top, 4), alignment - 1);
    start = binary_with(LLVMAnd, start, -alignment);
    Value end = binary(LLVMAdd, start, binary_with(LLVMMul, resize(count, ir.i32, false), size));
    Value overflows = compare_with(LLVMIntUGT, count, stack->bytes / MAX(size, 1));
    if (is_constant(overflows, 1))
        fail_at(alloca, "this is larger than the stack of %u bytes; see --stack", stack->bytes);
    report_missed("stack-save", alloca, "its size is not known, and must fit that of --stack");
    overflows = binary(LLVMOr, overflows, compare_with(LLVMIntUGT, end, stack->bytes));
    store(end, stack->top, 4);
    Value pointer = byte_address(stack->array, start);
    return_instead_of(build_branch(alloca, overflows).if_true);
    replace(alloca, pointer);
}

static void save(const Stack *stack, Value call)
{
    report_rewrite("stack-save");
    replace(call, stack->top ? byte_address(stack->array, load(ir.i32, stack->top, 4))
                             : LLVMConstNull(type_of(call)));
}

static void restore(const Stack *stack, Value call)
{
    report_rewrite("stack-restore");
    if (stack->top) {
        Value saved = cast(LLVMPtrToInt, operand(call, 0), ir.i32);
        store(binary(LLVMSub, saved, cast(LLVMPtrToInt, stack->array, ir.i32)), stack->top, 4);
    }
    replace(call, NULL);
}

void lay_out_stack(Value kernel, unsigned bytes)
{
    Stack stack = {.bytes = bytes};
    Flow flow = {0};
    Values users = {0};
    bool is_needed = false;
    FOR_CODE (instruction, kernel) {
        bool pushes =
            LLVMIsAAllocaInst(instruction) &&
            (!LLVMIsAConstantInt(operand(instruction, 0)) || is_in_loop(&flow, instruction));
        is_needed |= pushes;
        if (pushes || calls_intrinsic(instruction, "stacksave") ||
            calls_intrinsic(instruction, "stackrestore"))
            PUSH(users, instruction);
    }
    if (is_needed) {
        build_at_entry(kernel);
        stack.array = LLVMBuildAlloca(ir.builder, LLVMArrayType2(ir.i8, bytes), "");
        LLVMSetAlignment(stack.array, LARGEST_ALIGNMENT);
        stack.top = LLVMBuildAlloca(ir.builder, ir.i32, "");
        store(word(0), stack.top, 4);
    }
    FOR_EACH (user, users) {
        build_before(*user);
        if (LLVMIsAAllocaInst(*user))
            push(&stack, *user);
        else
            (type_of(*user) == ir.none ? restore : save)(&stack, *user);
    }
    if (is_needed)
        run_function_passes(kernel, "mem2reg");
    flow_release(&flow);
    free(users.items);
}
