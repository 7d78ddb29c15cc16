/* Finds the rule for an llvm.genx intrinsic, checks its operands and applies it. */
#include "tools/lower/explicit/genx.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

Intrinsic genx;

_Noreturn void refuse(const char *format, ...)
{
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    Value callee = callee_of(position.current);
    if (!callee || strstr(location_of(position.current), name_of(callee)))
        fail_at(position.current, "%s", reason);
    fail_at(position.current, "%s: %s", name_of(callee), reason);
}

uint64_t fixed_operand(unsigned index)
{
    return constant_operand(position.current, index);
}

void define_integer(Value integer)
{
    if (kind_of(position.current) != LLVMIntegerTypeKind)
        refuse("the result must be an integer");
    define(of_scalar(resize(integer, type_of(position.current), false)));
}

/* Without its prefix and its types. False if it calls no such intrinsic. */
static bool read_name(Value call, Intrinsic *intrinsic)
{
    const char *name = callee_of(call) ? explicit_name(callee_of(call)) : NULL, *end = name;
    if (!name)
        return false;
    while (*(end += strcspn(end, ".")) &&
           !(strchr("vifp", end[1]) && end[1] && isdigit((unsigned char)end[2])) &&
           strncmp(end, ".bf16", 5) != 0)
        end++;
    snprintf(intrinsic->name, sizeof intrinsic->name, "%.*s", (int)(end - name), name);
    return true;
}

bool is_genx_call(Value value, const char *pattern)
{
    Intrinsic intrinsic;
    return read_name(value, &intrinsic) && !fnmatch(pattern, intrinsic.name, 0);
}

static bool suits(char letter, Value value, Value first)
{
    LLVMTypeKind kind = element_kind(value);
    switch (letter) {
    case 'i': return kind == LLVMIntegerTypeKind;
    case 'f':
        return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
    case 'p': return scalar_type(type_of(value)) == ir.i1;
    case '=': return type_of(value) == type_of(first);
    case '#': return LLVMIsAConstantInt(value);
    default: return true;
    }
}

static void check_operands(Value call, const char *letters)
{
    if (LLVMGetNumArgOperands(call) != strlen(letters))
        fail_at(call, "%s takes %zu operands", name_of(callee_of(call)), strlen(letters));
    for (unsigned i = 0; letters[i]; i++)
        if (!suits(letters[i], operand(call, i), operand(call, 0)))
            fail_at(call, "operand %u of %s %s", i, name_of(callee_of(call)),
                    letters[i] == '#' ? "must be a constant" : "has the wrong type");
}

void identify(Value call, Intrinsic *intrinsic)
{
    static const Genx *const tables[] = {selection_intrinsics, thread_intrinsics,
                                         message_intrinsics,   arithmetic_intrinsics,
                                         image_intrinsics,     matrix_intrinsics};
    read_name(call, intrinsic);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (intrinsic->rule = tables[i]; intrinsic->rule->name; intrinsic->rule++) {
            if (fnmatch(intrinsic->rule->name, intrinsic->name, 0))
                continue;
            if (intrinsic->rule->operands && tables[i] != message_intrinsics)
                check_operands(call, intrinsic->rule->operands);
            return;
        }
    fail_at(call, "%s is not supported", name_of(callee_of(call)));
}

bool lower_genx_call(Value instruction)
{
    if (!read_name(instruction, &genx))
        return false;
    identify(instruction, &genx);
    if (genx.rule->id)
        report_rewrite(genx.rule->id);
    if (genx.rule->lower)
        genx.rule->lower();
    else
        define_by_rows(strlen(genx.rule->operands), genx.rule->build, genx.rule);
    return true;
}
