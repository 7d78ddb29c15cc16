/* Lanes that are off may keep other values in the same registers, so nothing that has a value for
 * each lane can ignore the mask. A region moves instead to the last block that all lanes run. */
#include "lib/ir/unmasked.h"

#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "lib/ir/uniform.h"

static bool has_markers(void)
{
    FOR_FUNCTIONS (function, ir.module)
        if (LLVMGetFirstUse(function) && gen_op_of_function(function) == GEN_UNMASKED)
            return true;
    return false;
}

static Value find_late_operand(const Flow *flow, Value user, int target)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        Value used = LLVMIsAInstruction(operand(user, i));
        if (used && flow_position(flow, LLVMGetInstructionParent(used)) > target)
            return used;
    }
    return NULL;
}

static void lift(const Flow *flow, Value root, int target)
{
    Values path = {0};
    PUSH(path, root);
    while (path.count) {
        Value last = LAST(path);
        if (LLVMIsAPHINode(last) || gen_operations[gen_op_of(last)].kind >= GEN_KIND_READ)
            fail_at(root, "an unmasked region needs a value that only some lanes load or choose");
        Value late = find_late_operand(flow, last, target);
        if (late) {
            PUSH(path, late);
            continue;
        }
        build_before(last);
        LLVMInstructionRemoveFromParent(POP(path));
        LLVMPositionBuilderBefore(ir.builder,
                                  LLVMGetBasicBlockTerminator(flow->blocks[target].block));
        LLVMInsertIntoBuilder(ir.builder, last);
    }
    free(path.items);
}

static unsigned lift_from_block(const Flow *flow, const bool *is_partial, int block)
{
    int target = block;
    while (is_partial[target])
        target = flow->blocks[target].dominator;
    unsigned regions = 0;
    bool is_open = false;
    FOR_INSTRUCTIONS (instruction, flow->blocks[block].block) {
        GenOp op = gen_op_of(instruction);
        if (op == GEN_UNMASKED) {
            regions += is_open = constant_operand(instruction, 0);
            replace(instruction, NULL);
        } else if (is_open && (gen_operations[op].kind >= GEN_KIND_WRITE ||
                               LLVMIsATerminatorInst(instruction))) {
            fail_at(instruction, "an unmasked region cannot branch or write");
        } else if (is_open && gen_operations[op].kind == GEN_KIND_LANES && target != block) {
            lift(flow, instruction, target);
        }
    }
    return regions;
}

unsigned lift_unmasked_regions(Value kernel)
{
    if (!has_markers())
        return 0;
    Flow flow = flow_analyze(kernel);
    Uniformity uniformity = uniformity_analyze(&flow);
    unsigned regions = 0;
    for (int i = 0; i < flow.count; i++)
        regions += lift_from_block(&flow, uniformity.is_partial, i);
    uniformity_release(&uniformity);
    flow_release(&flow);
    return regions;
}
