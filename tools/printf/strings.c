#include "tools/printf/strings.h"

#include "lib/ir/build.h"

#include <string.h>

/* The text of a variable that holds a string, or NULL. Its length includes the terminator. */
static const char *text_of(Value variable, size_t *length)
{
    if (!LLVMIsAGlobalVariable(variable) || space_of(variable) != SPACE_CONSTANT ||
        LLVMIsDeclaration(variable))
        return NULL;
    const char *section = LLVMGetSection(variable);
    if (section && !strcmp(section, HOST_STRING_SECTION))
        return NULL;
    Value initializer = LLVMGetInitializer(variable);
    *length = 1;
    if (LLVMIsNull(initializer))
        return "";
    if (!LLVMIsAConstantDataArray(initializer) || !LLVMIsConstantString(initializer))
        return NULL;
    const char *text = LLVMGetAsString(initializer, length);
    return text[*length - 1] ? NULL : text;
}

const char *known_string(Value pointer)
{
    uint64_t offset = 0, step;
    for (; LLVMIsAConstantExpr(pointer) && opcode_of(pointer) == LLVMGetElementPtr;
         pointer = operand(pointer, 0)) {
        if (!get_constant(element_offset(pointer, ir.i64), &step))
            return NULL;
        offset += step;
    }
    size_t length;
    const char *text = text_of(pointer, &length);
    return text && offset < length ? text + offset : NULL;
}

static Value host_copy(const char *text, size_t length, bool is_format)
{
    static Map copies;
    Bytes bytes = {0};
    for (size_t i = 0; i < length; i++) {
        PUSH(bytes, text[i]);
        if (is_format && text[i] == '\\') /* the runtime takes escapes out of a format again */
            PUSH(bytes, '\\');
    }
    Value string = LLVMConstStringInContext2(ir.context, (char *)bytes.items, bytes.count, true);
    free(bytes.items);
    Value copy = map_get(&copies, string);
    if (!copy) {
        copy = LLVMAddGlobalInAddressSpace(ir.module, type_of(string), "string", SPACE_CONSTANT);
        LLVMSetInitializer(copy, string);
        LLVMSetGlobalConstant(copy, true);
        LLVMSetLinkage(copy, LLVMPrivateLinkage);
        LLVMSetSection(copy, HOST_STRING_SECTION);
        map_set(&copies, string, copy);
    }
    return LLVMConstPtrToInt(copy, ir.i64);
}

Value host_text(const char *text, bool is_format)
{
    return host_copy(text, strlen(text) + 1, is_format);
}

/* Marks the variables that `pointer` may point into; false if it may be any of them. */
static bool find_variables(Value pointer, Map *seen)
{
    if (map_number(seen, pointer))
        return true;
    map_set_number(seen, pointer, true);
    LLVMOpcode opcode = opcode_of(pointer);
    if (opcode != LLVMGetElementPtr && opcode != LLVMSelect && opcode != LLVMPHI)
        return LLVMIsConstant(pointer);
    for (int i = 0; i < LLVMGetNumOperands(pointer); i++)
        if (kind_of(operand(pointer, i)) == LLVMPointerTypeKind &&
            !find_variables(operand(pointer, i), seen))
            return false;
    return true;
}

Value host_string(Value pointer, bool is_format)
{
    const char *text = known_string(pointer);
    if (text)
        return host_text(text, is_format);

    Map seen = {0};
    bool traced = find_variables(pointer, &seen);
    Value address = cast(LLVMPtrToInt, pointer, ir.i64), result = host_text("", false);
    FOR_GLOBALS (variable, ir.module) {
        size_t length;
        if ((traced && !map_number(&seen, variable)) || !(text = text_of(variable, &length)))
            continue;
        Value offset = binary(LLVMSub, address, LLVMConstPtrToInt(variable, ir.i64));
        Value on_host = binary(LLVMAdd, offset, host_copy(text, length, is_format));
        result = choose(compare_with(LLVMIntULT, offset, length), on_host, result);
    }
    map_release(&seen);
    return result;
}
