/* Building branches and loops in the middle of a block. */
#include "lib/ir/build.h"

#include <llvm-c/DebugInfo.h>

/* Moves what precedes `instruction` into a new block, which takes over the predecessors and is
 * left open. The old block keeps its successors, so their phis stay right. */
static BasicBlock split_before(Value instruction)
{
    BasicBlock tail = LLVMGetInstructionParent(instruction);
    BasicBlock head = LLVMInsertBasicBlockInContext(ir.context, tail, "");
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);

    /* Replacing a block that has a terminator would also rename it in those phis. */
    Value terminator = LLVMGetBasicBlockTerminator(tail);
    LLVMInstructionRemoveFromParent(terminator);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(tail), LLVMBasicBlockAsValue(head));
    LLVMPositionBuilderAtEnd(ir.builder, tail);
    LLVMInsertIntoBuilder(ir.builder, terminator);

    LLVMPositionBuilderAtEnd(ir.builder, head);
    for (Value moved; (moved = LLVMGetFirstInstruction(tail)) != instruction;) {
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilder(ir.builder, moved);
    }
    LLVMSetCurrentDebugLocation2(ir.builder, LLVMInstructionGetDebugLoc(instruction));
    return head;
}

static Value jump_from(BasicBlock block, BasicBlock target)
{
    LLVMPositionBuilderAtEnd(ir.builder, block);
    return LLVMBuildBr(ir.builder, target);
}

Branch build_branch(Value instruction, Value condition)
{
    BasicBlock tail = LLVMGetInstructionParent(instruction);
    split_before(instruction);
    BasicBlock if_true = LLVMInsertBasicBlockInContext(ir.context, tail, "");
    BasicBlock if_false = LLVMInsertBasicBlockInContext(ir.context, tail, "");
    LLVMBuildCondBr(ir.builder, condition, if_true, if_false);
    return (Branch){jump_from(if_true, tail), jump_from(if_false, tail)};
}

static Loop open_loop_if(Value instruction, Value enters)
{
    Loop loop = {.tail = LLVMGetInstructionParent(instruction)};
    loop.head = split_before(instruction);
    loop.body = LLVMInsertBasicBlockInContext(ir.context, loop.tail, "");
    if (is_constant(enters, 1))
        LLVMBuildBr(ir.builder, loop.body);
    else
        LLVMBuildCondBr(ir.builder, enters, loop.body, loop.tail);
    LLVMPositionBuilderAtEnd(ir.builder, loop.body);
    return loop;
}

Loop open_loop(Value instruction)
{
    return open_loop_if(instruction, constant(ir.i1, 1));
}

Value loop_variable(Loop loop, Value first)
{
    Value variable = LLVMBuildPhi(ir.builder, type_of(first), "");
    LLVMAddIncoming(variable, &first, &loop.head, 1);
    return variable;
}

void set_next(Value variable, Value next)
{
    BasicBlock body = LLVMGetInstructionParent(variable);
    LLVMAddIncoming(variable, &next, &body, 1);
}

void close_loop(Loop loop, Value repeats)
{
    LLVMBuildCondBr(ir.builder, repeats, loop.body, loop.tail);
    build_before(LLVMGetFirstInstruction(loop.tail));
}

Value build_loop(Value instruction, Value limit, uint64_t step)
{
    build_before(instruction);
    Loop loop = open_loop_if(instruction, compare_with(LLVMIntNE, limit, 0));
    Value index = loop_variable(loop, LLVMConstNull(type_of(limit)));
    Value next = binary_with(LLVMAdd, index, step);
    set_next(index, next);
    close_loop(loop, compare(LLVMIntULT, next, limit));
    build_before(next);
    return index;
}
