/* Dead code elimination, for the stages that do not carry LLVM's passes. */
#include "lib/ir/access.h"
#include "lib/ir/build.h"
#include "lib/ir/gen.h"

static bool call_has_effect(Value call)
{
    GenOp op = gen_op_of(call);
    if (op)
        return gen_operations[op].kind >= GEN_KIND_WRITE;
    Value callee = callee_of(call);
    return !callee || !has_attribute(callee, "speculatable");
}

static bool has_effect(Value instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall: return call_has_effect(instruction);
    case LLVMLoad: return LLVMGetVolatile(instruction) || is_atomic_access(instruction);
    case LLVMStore:
    case LLVMFence:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return true;
    default: return LLVMIsATerminatorInst(instruction);
    }
}

void remove_dead_code(Value function)
{
    Map live = {0};
    Values work = {0};
    FOR_CODE (instruction, function)
        if (has_effect(instruction)) {
            map_set_number(&live, instruction, true);
            PUSH(work, instruction);
        }
    while (work.count) {
        Value user = POP(work);
        for (int i = 0, count = LLVMGetNumOperands(user); i < count; i++) {
            Value used = LLVMIsAInstruction(operand(user, i));
            if (used && !map_number(&live, used)) {
                map_set_number(&live, used, true);
                PUSH(work, used);
            }
        }
    }
    FOR_CODE (instruction, function)
        if (!map_number(&live, instruction))
            PUSH(work, instruction);
    erase_all(work);
    map_release(&live);
}
