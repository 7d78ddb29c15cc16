/* Calls to the builtin library, for what takes more than a few instructions. */
#include "tools/lower/lower.h"

#include <string.h>

enum { MAX_LIBRARY_OPERANDS = 5 };

static bool library_called;

bool library_was_called(void)
{
    bool called = library_called;
    library_called = false;
    return called;
}

/* The name of a function's form for doubles: OpenCL's are mangled, and ours have a suffix. */
static char *name_for(const char *name, Value first)
{
    bool is_mangled = !strncmp(name, "_Z", 2);
    char *own = format_text("%s%s", name, is_double(first) && !is_mangled ? "_double" : ""),
         *letter;
    if (is_double(first) && is_mangled) {
        long length = strtol(own + 2, &letter, 10);
        for (letter += length; *letter == 'f'; letter++)
            *letter = 'd';
    }
    return own;
}

Value call_library(const char *name, Type result, unsigned count, Value *operands)
{
    Type types[MAX_LIBRARY_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        types[i] = scalar_type(type_of(operands[i]));
    Type signature = LLVMFunctionType(scalar_type(result), types, count, false);
    char *own_name = name_for(name, operands[0]);
    Value function = declare(own_name, signature);
    free(own_name);
    library_called = true;
    if (result == scalar_type(result))
        return LLVMBuildCall2(ir.builder, signature, function, operands, count, "");

    Value vector = LLVMGetPoison(result), elements[MAX_LIBRARY_OPERANDS];
    for (unsigned lane = 0; lane < lane_count(result); lane++) {
        for (unsigned i = 0; i < count; i++)
            elements[i] = element_at(operands[i], lane);
        Value element = LLVMBuildCall2(ir.builder, signature, function, elements, count, "");
        vector = LLVMBuildInsertElement(ir.builder, vector, element, word(lane), "");
    }
    return vector;
}
