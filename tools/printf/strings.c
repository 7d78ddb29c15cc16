#include "tools/printf/strings.h"

#include "lib/ir/build.h"

#include <string.h>

char next_conversion(const char **format)
{
    for (const char *at; (at = strchr(*format, '%'));) {
        at += 1 + strcspn(at + 1, "%diouxXscp" REAL_CONVERSIONS);
        if (!*at)
            break;
        *format = at + 1;
        if (*at != '%')
            return *at;
    }
    return 0;
}

unsigned conversion_count(const char *format)
{
    unsigned count = 0;
    while (next_conversion(&format))
        count++;
    return count;
}

Value without_casts(Value pointer)
{
    while (opcode_of(pointer) == LLVMAddrSpaceCast)
        pointer = operand(pointer, 0);
    return pointer;
}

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
    for (pointer = without_casts(pointer);
         LLVMIsAConstantExpr(pointer) && opcode_of(pointer) == LLVMGetElementPtr;
         pointer = without_casts(operand(pointer, 0))) {
        if (!get_constant(element_offset(pointer, ir.i64), &step))
            return NULL;
        offset += step;
    }
    size_t length;
    const char *text = text_of(pointer, &length);
    return text && offset < length ? text + offset : NULL;
}

/* The runtime takes escapes out of a format again, and reads a value even for a % that no
 * conversion letter follows. Doubled, either is printed as it is. */
static bool is_doubled(const char *format, size_t index)
{
    const char *rest = format;
    if (format[index] != '%')
        return format[index] == '\\';
    while (next_conversion(&rest))
        ;
    return format + index >= rest;
}

static Value host_copy(const char *text, size_t length, bool is_format)
{
    static Map copies;
    Bytes bytes = {0};
    for (size_t i = 0; i < length; i++) {
        PUSH(bytes, text[i]);
        if (is_format && is_doubled(text, i))
            PUSH(bytes, text[i]);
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
    if (opcode != LLVMGetElementPtr && opcode != LLVMSelect && opcode != LLVMPHI &&
        opcode != LLVMAddrSpaceCast)
        return LLVMIsConstant(pointer);
    for (int i = 0; i < LLVMGetNumOperands(pointer); i++)
        if (kind_of(operand(pointer, i)) == LLVMPointerTypeKind &&
            !find_variables(operand(pointer, i), seen))
            return false;
    return true;
}

/* A string that a pointer may point into. */
typedef struct {
    const char *text;
    size_t length;
    Value offset, is_chosen;
} Candidate;

typedef LIST(Candidate) Candidates;

static Candidates find_candidates(Value pointer)
{
    Candidates candidates = {0};
    Map seen = {0};
    bool traced = find_variables(pointer, &seen);
    Value address = cast(LLVMPtrToInt, pointer, ir.i64);
    FOR_GLOBALS (variable, ir.module) {
        Candidate c;
        c.text = text_of(variable, &c.length);
        if (!c.text || (traced && !map_number(&seen, variable)))
            continue;
        c.offset = binary(LLVMSub, address, LLVMConstPtrToInt(variable, ir.i64));
        c.is_chosen = compare_with(LLVMIntULT, c.offset, c.length);
        PUSH(candidates, c);
    }
    map_release(&seen);
    return candidates;
}

static Value add_if(Value count, Value condition)
{
    return binary(LLVMAdd, count, resize(condition, type_of(count), false));
}

Value host_string(Value pointer, bool is_format)
{
    const char *text = known_string(pointer);
    if (text)
        return host_text(text, is_format);

    Candidates candidates = find_candidates(pointer);
    Value result = host_text("", false);
    FOR_EACH (c, candidates) {
        Value on_host = binary(LLVMAdd, c->offset, host_copy(c->text, c->length, is_format));
        for (size_t i = 0; is_format && i < c->length; i++)
            if (is_doubled(c->text, i))
                on_host = add_if(on_host, compare_with(LLVMIntUGT, c->offset, i));
        result = choose(c->is_chosen, on_host, result);
    }
    free(candidates.items);
    return result;
}

Value count_conversions(Value pointer, unsigned *most)
{
    Candidates candidates = find_candidates(pointer);
    Value result = word(0);
    FOR_EACH (c, candidates) {
        Value count = word(0);
        *most = MAX(*most, conversion_count(c->text));
        for (const char *rest = c->text; next_conversion(&rest);)
            count = add_if(count, compare_with(LLVMIntULT, c->offset, rest - c->text));
        result = choose(c->is_chosen, count, result);
    }
    free(candidates.items);
    return result;
}
