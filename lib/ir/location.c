/* Where an instruction is, for messages and reports. */
#include "lib/ir/ir.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Printing an instruction numbers its whole function, too slow for a report with many of them. */
static char *describe(Value instruction)
{
    static const char *const names[] = {
        [LLVMUDiv] = "udiv", [LLVMSDiv] = "sdiv",           [LLVMURem] = "urem",
        [LLVMSRem] = "srem", [LLVMFDiv] = "fdiv",           [LLVMFRem] = "frem",
        [LLVMLoad] = "load", [LLVMStore] = "store",         [LLVMFAdd] = "fadd",
        [LLVMFSub] = "fsub", [LLVMAtomicRMW] = "atomicrmw", [LLVMAtomicCmpXchg] = "cmpxchg",
    };
    LLVMOpcode opcode = opcode_of(instruction);
    if (opcode < COUNT_OF(names) && names[opcode])
        return format_text("%s", names[opcode]);
    if (callee_of(instruction))
        return format_text("call %s", name_of(callee_of(instruction)));
    char *text = LLVMPrintValueToString(instruction);
    const char *start = text + strspn(text, " ");
    char *line = format_text("%.*s", (int)strcspn(start, "\n"), start);
    LLVMDisposeMessage(text);
    return line;
}

/* An instruction that LLVM has moved out of its block has lost its line. One that uses it, or that
 * it uses, is mostly on the same. */
static Value with_line(Value value)
{
    if (LLVMGetDebugLocLine(value) || !LLVMIsAInstruction(value))
        return value;
    FOR_USERS (user, value)
        if (LLVMGetDebugLocLine(user))
            return user;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (LLVMIsAInstruction(operand(value, i)) && LLVMGetDebugLocLine(operand(value, i)))
            return operand(value, i);
    return value;
}

char *location_of(Value instruction)
{
    Value located = with_line(instruction);
    unsigned length, line = LLVMGetDebugLocLine(located);
    if (line) {
        const char *file = LLVMGetDebugLocFilename(located, &length);
        return format_text("%.*s:%u", (int)length, file, line);
    }
    if (!LLVMIsAInstruction(instruction))
        return format_text("%s", name_of(instruction));
    char *what = describe(instruction);
    char *location = format_text("%s, at %s", name_of(function_of(instruction)), what);
    free(what);
    return location;
}

void print_at(Value instruction, const char *kind, const char *text)
{
    Value located = with_line(instruction);
    unsigned column = LLVMIsAInstruction(located) ? LLVMGetDebugLocColumn(located) : 0;
    bool has_line = LLVMGetDebugLocLine(located);
    char *location = location_of(instruction);
    char *longer = !has_line ? format_text("%s: %s", location, text)
                   : column  ? format_text("%s:%u", location, column)
                             : format_text("%s", location);
    print_message(has_line ? longer : NULL, kind, has_line ? text : longer);
    free(longer);
    free(location);
}

_Noreturn void fail_at(Value instruction, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_at(instruction, "error", message);
    exit(EXIT_FAILURE);
}
