/* Before rows: variables become values, and reductions become operations on halves. */
#include "lib/ir/builtins.h"
#include "tools/lower/explicit/genx.h"

#include <string.h>

/* A thread has its own copy of each private variable of the module. NULL for another value. */
static Value own_copy(Map *copies, Value pointer, Value user)
{
    if (LLVMIsAConstantExpr(pointer) && opcode_of(pointer) == LLVMGetElementPtr) {
        Value base = own_copy(copies, operand(pointer, 0), user);
        return base ? LLVMBuildGEP2(ir.builder, ir.i8, base,
                                    (Value[]){element_offset(pointer, ir.i32)}, 1, "")
                    : NULL;
    }
    if (!LLVMIsAGlobalVariable(pointer) || space_of(pointer) != SPACE_PRIVATE ||
        LLVMIsDeclaration(pointer))
        return NULL;
    Value copy = map_get(copies, pointer);
    if (!copy) {
        build_at_entry(function_of(user));
        map_set(copies, pointer,
                copy = LLVMBuildAlloca(ir.builder, LLVMGlobalGetValueType(pointer), ""));
        LLVMSetAlignment(copy, MAX(LLVMGetAlignment(copy), LLVMGetAlignment(pointer)));
        store(LLVMGetInitializer(pointer), copy, LLVMGetAlignment(copy));
    }
    build_before(LLVMGetNextInstruction(copy));
    return copy;
}

static Value plain_access(Value call)
{
    bool loads = is_genx_call(call, "vload");
    if (LLVMGetNumArgOperands(call) != 2u - loads ||
        kind_of(operand(call, !loads)) != LLVMPointerTypeKind ||
        (type_of(call) == ir.none) == loads)
        fail_at(call, "%s has the wrong operands", name_of(callee_of(call)));
    report_rewrite(loads ? "vload" : "vstore");
    Type type = type_of(loads ? call : operand(call, 0));
    unsigned alignment = alignment_in_memory(scalar_type(type));
    if (loads)
        return load(type, operand(call, 0), alignment);
    store(operand(call, 0), operand(call, 1), alignment);
    return NULL;
}

/* SPIR-V passes a buffer as a pointer, which this turns into an address or a surface. */
static Value converted_address(Value call)
{
    Value kernel = function_of(call), pointer = operand(call, 0);
    for (unsigned i = 0; type_of(call) == ir.i32 && i < LLVMCountParams(kernel); i++)
        if (pointer == LLVMGetParam(kernel, i))
            return word(SPACE_SURFACE + i);
    if (kind_of(pointer) != LLVMPointerTypeKind || type_of(call) != ir.i64)
        fail_at(call, "%s takes a buffer argument", name_of(callee_of(call)));
    return cast(LLVMPtrToInt, pointer, ir.i64);
}

static bool is_reduction(Value call)
{
    Value callee = callee_of(call);
    if (!callee || !LLVMGetIntrinsicID(callee) || !LLVMGetNumArgOperands(call))
        return false;
    if (type_of(call) == ir.i1 &&
        (calls_intrinsic(call, "vector.reduce.or") || calls_intrinsic(call, "vector.reduce.and")))
        return false;
    return strstr(name_of(callee), ".vector.reduce.") ||
           calls_intrinsic(call, "experimental.cttz.elts");
}

void lower_explicit(Value kernel)
{
    Map copies = {0};
    bool has_variables = false;
    FOR_CODE (instruction, kernel) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            Value copy = own_copy(&copies, operand(instruction, i), instruction);
            if (copy)
                LLVMSetOperand(instruction, i, copy);
        }
        build_before(instruction);
        has_variables |= copies.count || LLVMIsAAllocaInst(instruction);
        if (is_genx_call(instruction, "vload") || is_genx_call(instruction, "vstore"))
            replace(instruction, plain_access(instruction));
        else if (is_reduction(instruction))
            replace(instruction, expand_intrinsic(instruction));
        else if (is_genx_call(instruction, "address.convert"))
            replace(instruction, converted_address(instruction));
    }
    map_release(&copies);
    if (has_variables)
        run_function_passes(kernel, "sroa<preserve-cfg>");
    lower_to_rows(kernel);
    remove_dead_code(kernel);
    check_local_bytes(kernel, get_number_attribute(kernel, LOCAL_BYTES_ATTRIBUTE));
}
