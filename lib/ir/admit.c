#include "lib/ir/admit.h"

#include "lib/ir/ir.h"

#include <stdio.h>
#include <string.h>

/* Values are taken apart into words, and a product of integers into the square of their number. */
enum { LARGEST_VALUE = 256 * 1024, WIDEST_INTEGER = 4096, LARGEST_ARGUMENT = 64 * 1024 };

static void check_type(Value where, Type type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        if (LLVMGetIntTypeWidth(type) > WIDEST_INTEGER)
            fail_at(where, "an integer has more than %d bits", WIDEST_INTEGER);
        break;
    case LLVMScalableVectorTypeKind: fail_at(where, "scalable vectors are not supported");
    case LLVMVectorTypeKind:
        check_type(where, LLVMGetElementType(type));
        __attribute__((fallthrough));
    case LLVMArrayTypeKind:
    case LLVMStructTypeKind:
        if (LLVMTypeIsSized(type) && size_in_memory(type) > LARGEST_VALUE)
            fail_at(where, "a value has more than %d bytes", LARGEST_VALUE);
        break;
    default: break;
    }
}

static void check_arguments(Value kernel)
{
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        Type type = by_value_type(kernel, i);
        if (type && size_in_memory(type) > LARGEST_ARGUMENT)
            fail_at(kernel, "argument %u is too large for the registers", i);
        check_type(kernel, type_of(LLVMGetParam(kernel, i)));
    }
}

/* LLVM's verifier does not look at the indices of a constant address. */
static void check_constants(Map *seen, Value where, Value user)
{
    for (int i = 0, count = LLVMGetNumOperands(user); i < count; i++) {
        Value used = operand(user, i);
        if (!LLVMIsAConstantExpr(used) || map_number(seen, used))
            continue;
        map_set_number(seen, used, true);
        for (int j = 1; opcode_of(used) == LLVMGetElementPtr && j < LLVMGetNumOperands(used); j++)
            if (element_kind(operand(used, j)) != LLVMIntegerTypeKind)
                fail_at(where, "the input is not valid IR: an index is not an integer");
        check_constants(seen, where, used);
    }
}

void admit_module(void)
{
    verify_module(false);
    FOR_KERNELS (kernel)
        check_arguments(kernel);
    Map seen = {0};
    FOR_FUNCTIONS (function, ir.module)
        FOR_CODE (instruction, function) {
            check_type(instruction, type_of(LLVMIsAStoreInst(instruction) ? operand(instruction, 0)
                                                                          : instruction));
            check_constants(&seen, instruction, instruction);
        }
    map_release(&seen);
}

/* s2s adds its surfaces. IR that is written by hand may have no layout. */
void admit_layout(void)
{
    const char *rest = LLVMGetDataLayoutStr(ir.module);
    if (!strncmp(rest, DATA_LAYOUT, strlen(DATA_LAYOUT)))
        rest += strlen(DATA_LAYOUT);
    for (int length = 0; sscanf(rest, "-p%*3[0-9]:32:32%n", &length) != EOF && length; length = 0)
        rest += length;
    if (*rest)
        fail("the module's data layout has changed since prep");
}
