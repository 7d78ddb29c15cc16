#include "lib/ir/access.h"

#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "lib/ir/legal.h"

int address_index(Value instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return 0;
    case LLVMStore: return 1;
    default: return -1;
    }
}

bool is_address_operand(Value instruction, int index)
{
    Value callee = callee_of(instruction);
    if (!callee)
        return index == address_index(instruction);
    GenOp op = gen_op_of_function(callee);
    if (op)
        return !index && (op == GEN_BLOCK_READ || op == GEN_BLOCK_WRITE);
    return index < 2 && is_memory_intrinsic(callee) &&
           kind_of(operand(instruction, index)) == LLVMPointerTypeKind;
}

void replace_pointers(Value access, Value pointers[2])
{
    if (!pointers[0] && !pointers[1])
        return;
    int index = address_index(access);
    if (index >= 0) {
        LLVMSetOperand(access, index, pointers[index]);
        return;
    }
    Value operands[4] = {0};
    unsigned count = MIN(LLVMGetNumArgOperands(access), COUNT_OF(operands));
    for (unsigned i = 0; i < count; i++)
        operands[i] = i < 2 && pointers[i] ? pointers[i] : operand(access, i);
    build_before(access);
    if (gen_op_of(access)) {
        replace(access, gen_call(gen_op_of(access), type_of(access), count, operands));
        return;
    }
    unsigned addresses = 1 + is_address_operand(access, 1);
    Type types[] = {type_of(operands[0]), type_of(operands[addresses == 2 ? 1 : 2]),
                    type_of(operands[2])};
    Value transfer = call_intrinsic(LLVMGetIntrinsicID(callee_of(access)), addresses + 1, types,
                                    count, operands);
    for (unsigned i = 0; i < addresses; i++)
        LLVMSetInstrParamAlignment(transfer, i + 1, argument_alignment(access, i));
    replace(access, NULL);
}

Type accessed_type(Value instruction)
{
    return type_of(LLVMIsALoadInst(instruction)
                       ? instruction
                       : operand(instruction, !address_index(instruction)));
}

LLVMAtomicOrdering ordering_of(Value instruction)
{
    return LLVMIsAAtomicCmpXchgInst(instruction) ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                                 : LLVMGetOrdering(instruction);
}

bool is_atomic_access(Value instruction)
{
    return address_index(instruction) >= 0 &&
           ordering_of(instruction) != LLVMAtomicOrderingNotAtomic;
}

static unsigned alignment_in(LLVMAttributeRef align)
{
    return align ? LLVMGetEnumAttributeValue(align) : 1;
}

unsigned argument_alignment(Value call, unsigned index)
{
    return alignment_in(LLVMGetCallSiteEnumAttribute(call, index + 1, attribute_kind("align")));
}

unsigned parameter_alignment(Value function, unsigned index)
{
    return alignment_in(parameter_attribute(function, index, "align"));
}

/* A buffer can be both a global and a constant argument. */
static unsigned memory_of(Value pointer)
{
    unsigned space = space_of(pointer);
    return is_buffer_space(space) || space >= SPACE_SURFACE ? SPACE_GLOBAL : space;
}

bool may_share_memory(Value a, Value b)
{
    return memory_of(a) == memory_of(b) || space_of(a) == SPACE_GENERIC ||
           space_of(b) == SPACE_GENERIC;
}

Value in_space(Value pointer, unsigned space)
{
    if (opcode_of(pointer) == LLVMAddrSpaceCast && space_of(operand(pointer, 0)) == space)
        return operand(pointer, 0);
    Type type = pointer_type(space);
    return is_null(pointer) ? LLVMConstNull(type) : cast(LLVMAddrSpaceCast, pointer, type);
}

/* The tag is rounded, as an offset that passes through 0 borrows from it or carries into it. */
Value space_at_run_time(Value pointer)
{
    Value address = cast(LLVMPtrToInt, pointer, ir.i64);
    Value high = resize(binary_with(LLVMLShr, address, 32), ir.i32, false);
    Value tag = binary_with(LLVMLShr, binary_with(LLVMAdd, high, PRIVATE_TAG / 2), TAG_SHIFT);
    Value other = choose(compare_with(LLVMIntEQ, tag, LOCAL_TAG >> TAG_SHIFT), word(SPACE_LOCAL),
                         word(SPACE_GLOBAL));
    return choose(compare_with(LLVMIntEQ, tag, PRIVATE_TAG >> TAG_SHIFT), word(SPACE_PRIVATE),
                  other);
}

static Value branch_on_space(Value before, Value user, Value pointer, Value space, unsigned others,
                             Value (*build)(Value user, Value pointer))
{
    build_before(before);
    if (!others)
        return build(user, in_space(pointer, SPACE_GLOBAL));
    unsigned first = __builtin_ctz(others);
    Branch branch = build_branch(before, compare_with(LLVMIntEQ, space, first));
    build_before(branch.if_true);
    Value results[2] = {build(user, in_space(pointer, first))};
    results[1] =
        branch_on_space(branch.if_false, user, pointer, space, others & (others - 1), build);
    if (type_of(user) == ir.none)
        return results[0];
    build_before(before);
    Value joined = LLVMBuildPhi(ir.builder, type_of(user), "");
    BasicBlock sides[] = {LLVMGetInstructionParent(branch.if_true),
                          LLVMGetInstructionParent(branch.if_false)};
    LLVMAddIncoming(joined, results, sides, 2);
    return joined;
}

Value for_each_space(Value user, Value pointer, Value space, unsigned others,
                     Value (*build)(Value user, Value pointer))
{
    return branch_on_space(user, user, pointer, space, others, build);
}

void declare_surface(unsigned argument)
{
    unsigned space = SPACE_SURFACE + argument;
    if (bit_width(pointer_type(space)) == 32)
        return;
    char *layout = format_text("%s-p%u:32:32", LLVMGetDataLayoutStr(ir.module), space);
    LLVMSetDataLayout(ir.module, layout);
    free(layout);
}
