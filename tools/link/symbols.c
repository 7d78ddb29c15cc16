/* The symbols of all inputs: which clash, and which the linker has to keep. */
#include "tools/link/link.h"

#include <string.h>

/* "file:line", or NULL. */
static char *line_of(Value symbol, ptrdiff_t *input_number)
{
    const Input *input = inputs.items;
    while (input->module != LLVMGetGlobalParent(symbol))
        input++;
    if (input->is_lazy && LLVMIsAFunction(symbol)) /* its line is read with its body */
        symbol = LLVMGetNamedFunction(read_module(input, false), name_of(symbol));
    *input_number = input - inputs.items + 1;
    return LLVMGetDebugLocLine(symbol) ? location_of(symbol) : NULL;
}

/* Every program that comes through the layer is "<stdin>", so the inputs' numbers are given too. */
static _Noreturn void fail_clash(Value symbol, const char *how, Value other)
{
    ptrdiff_t number, other_number;
    char *line = line_of(symbol, &number), *other_line = line_of(other, &other_number);
    fail_in(line, "'%s' of input %td %s in %s%sinput %td", name_of(symbol), number, how,
            other_line ? other_line : "", other_line ? " of " : "", other_number);
}

static bool is_strong_definition(Value symbol)
{
    return !LLVMIsDeclaration(symbol) && LLVMGetLinkage(symbol) == LLVMExternalLinkage;
}

/* The symbols that more than one input has. */
static Map shared;

/* LLVM's linker does not say where a clash is, and lets types differ. `names` holds the symbols
 * seen so far, by their interned names. */
static void check_symbol(Map *names, Value symbol)
{
    const char *name = name_of(symbol);
    LLVMLinkage linkage = LLVMGetLinkage(symbol);
    if (linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage || !*name)
        return;
    LLVMMetadataRef key = LLVMMDStringInContext2(ir.context, name, strlen(name));
    Value other = map_get(names, key);
    if (other) {
        map_set_number(&shared, other, true);
        map_set_number(&shared, symbol, true);
    }
    if (other && is_strong_definition(symbol) && is_strong_definition(other))
        fail_clash(symbol, "is defined twice; first", other);
    if (other && LLVMIsDeclaration(symbol) != LLVMIsDeclaration(other) &&
        (LLVMIsAFunction(symbol) || LLVMIsAFunction(other)
             ? LLVMGlobalGetValueType(symbol) != LLVMGlobalGetValueType(other)
             : space_of(symbol) != space_of(other)))
        fail_clash(symbol, "has another type", other);
    if (!other || is_strong_definition(symbol))
        map_set(names, key, symbol);
}

static void check_symbols(void)
{
    Map names = {0};
    FOR_EACH (input, inputs) {
        FOR_FUNCTIONS (function, input->module)
            check_symbol(&names, function);
        FOR_GLOBALS (variable, input->module)
            check_symbol(&names, variable);
    }
    map_release(&names);
}

/* The linker reads, and takes, a function that is not exported only if something calls it. */
static void choose_exports(const Input *input)
{
    FOR_FUNCTIONS (function, input->module) {
        if (LLVMIsDeclaration(function))
            continue;
        if (!map_number(&shared, function) && input->is_lazy && !is_kernel(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
        else if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage)
            LLVMSetLinkage(function, LLVMWeakODRLinkage);
    }
}

void resolve_symbols(void)
{
    if (inputs.count > 1)
        check_symbols();
    FOR_EACH (input, inputs)
        choose_exports(input);
}
