/* What prep refuses. */
#include "lib/ir/gen.h"
#include "lib/ir/kernel.h"
#include "tools/prep/prep.h"

void check_arguments(Value kernel)
{
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        Value argument = LLVMGetParam(kernel, i);
        if (kind_of(argument) == LLVMTargetExtTypeKind && !object_kind(kernel, i))
            fail_at(kernel,
                    "argument %u is a %s; pipes, queues and multisample images are not supported",
                    i, LLVMGetTargetExtTypeName(type_of(argument)));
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
        if (LLVMGetIntrinsicID(callee) || gen_op_of(call) || is_printf(callee) ||
            (explicit_name(callee) && is_explicit(kernel)))
            continue;
        int length;
        const char *plain = plain_name(callee, &length);
        if (!plain)
            fail_at(call, "call to the undefined function '%s'", name);
        fail_at(call, "call to '%.*s' (%s), which is neither defined nor a supported builtin",
                length, plain, name);
    }
}

/* A loop is taken as the blocks from a header to the last one that jumps back to it. */
bool has_loops(Value kernel)
{
    enum { MAX_NESTING = 256 }; /* LLVM's loop passes take the cube of it */
    Map ends = {0};
    unsigned position = 0, open[MAX_NESTING], depth = 0;
    bool found = false;
    FOR_BLOCKS (block, kernel) {
        Value terminator = LLVMGetBasicBlockTerminator(block);
        map_set_number(&ends, block, 1);
        position++;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
            if (map_number(&ends, LLVMGetSuccessor(terminator, i)))
                map_set_number(&ends, LLVMGetSuccessor(terminator, i), position + 1);
    }
    position = 0;
    FOR_BLOCKS (block, kernel) {
        unsigned end = map_number(&ends, block) - 1;
        position++;
        while (depth && open[depth - 1] < MAX(end, position))
            depth--;
        if (end && depth == MAX_NESTING)
            fail_at(LLVMGetBasicBlockTerminator(block), "loops are nested more than %d deep",
                    MAX_NESTING);
        if (end)
            open[depth++] = end;
        found = found || end;
    }
    map_release(&ends);
    return found;
}
