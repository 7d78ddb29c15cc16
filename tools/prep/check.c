/* What prep refuses. */
#include "lib/ir/gen.h"
#include "tools/prep/prep.h"

#include <string.h>

enum { MAX_INLINED_INSTRUCTIONS = 30 * 1000 * 1000, MAX_CALL_DEPTH = 1000, BEING_VISITED = -1 };

static uint64_t inlined_size(Map *sizes, Value function, int depth)
{
    uint64_t size = map_number(sizes, function);
    if (size)
        return size;
    map_set_number(sizes, function, BEING_VISITED);
    size = 1;
    FOR_CODE (instruction, function) {
        Value callee = callee_of(instruction);
        if (!callee || LLVMIsDeclaration(callee)) {
            size++;
            continue;
        }
        if (map_number(sizes, callee) == (uintptr_t)BEING_VISITED)
            fail_at(instruction, "recursion is not supported: '%s' calls itself", name_of(callee));
        if (depth == MAX_CALL_DEPTH)
            fail_at(instruction, "calls are nested more than %d deep", MAX_CALL_DEPTH);
        size += inlined_size(sizes, callee, depth + 1);
        if (size > MAX_INLINED_INSTRUCTIONS)
            fail_at(instruction, "with its calls inlined, '%s' has more than %d instructions",
                    name_of(function), MAX_INLINED_INSTRUCTIONS);
    }
    map_set_number(sizes, function, size);
    return size;
}

void check_call_graph(void)
{
    Map sizes = {0};
    FOR_KERNELS (kernel)
        inlined_size(&sizes, kernel, 0);
    map_release(&sizes);
}

void check_arguments(Value kernel)
{
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        Value argument = LLVMGetParam(kernel, i);
        if (kind_of(argument) == LLVMTargetExtTypeKind)
            fail_at(kernel, "argument %u is a %s; images, samplers and pipes are not supported", i,
                    LLVMGetTargetExtTypeName(type_of(argument)));
    }
    if (LLVMGetReturnType(LLVMGlobalGetValueType(kernel)) != ir.none)
        fail_at(kernel, "a kernel cannot return a value");
}

void check_calls(Value kernel)
{
    FOR_CODE (call, kernel) {
        if (!LLVMIsACallInst(call))
            continue;
        Value callee = callee_of(call);
        if (!callee)
            fail_at(call, "inline assembly and indirect calls are not supported");
        const char *name = name_of(callee);
        if (LLVMGetIntrinsicID(callee) || gen_op_of(call) || !strcmp(name, "printf"))
            continue;
        if (strncmp(name, "_Z", 2) != 0)
            fail_at(call, "call to the undefined function '%s'", name);
        char *plain;
        int length = strtol(name + 2, &plain, 10);
        fail_at(call, "call to '%.*s' (%s), which is neither defined nor a supported builtin",
                length, plain, name);
    }
}
