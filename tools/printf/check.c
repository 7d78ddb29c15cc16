/* Warnings for a format and arguments that disagree. Inlining has brought them together, so this
 * also sees formats that were passed to a helper. */
#include "tools/printf/check.h"

#include "lib/ir/metadata.h"
#include "tools/printf/strings.h"

#include <string.h>

Reaction on_mismatch;

typedef struct {
    LLVMTypeKind kind; /* of an element; float stands for all the real types */
    unsigned lanes;
    unsigned bits; /* 0 where any will do */
} Shape;

/* Once for all the copies that inlining and unrolling made of a line. Frees the message. */
static void complain(Value call, char *message)
{
    static Map given;
    char *location = location_of(call), *text = format_text("%s: %s", location, message);
    LLVMMetadataRef unique = text_to_metadata(text);
    if (on_mismatch == FAIL)
        fail_at(call, "%s", message);
    if (!map_number(&given, unique))
        print_at(call, "warning", message);
    map_set_number(&given, unique, true);
    free(location);
    free(message);
    free(text);
}

/* Reads what lies between a % and its letter; false if OpenCL has no such conversion. */
static bool parse_conversion(const char *at, const char *letter, Shape *shape)
{
    static const struct {
        const char *text;
        unsigned bits;
    } lengths[] = {{"", 0}, {"hh", 8}, {"h", 16}, {"hl", 32}, {"l", 64}};
    *shape = (Shape){strchr("sp", *letter)               ? LLVMPointerTypeKind
                     : strchr(REAL_CONVERSIONS, *letter) ? LLVMFloatTypeKind
                                                         : LLVMIntegerTypeKind,
                     .lanes = 1};
    at += strspn(at, "-+ #0123456789.");
    if (*at == 'v') {
        shape->lanes = strtoul(at + 1, NULL, 10);
        at += 1 + strspn(at + 1, "0123456789");
    }
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        if (strlen(lengths[i].text) != (size_t)(letter - at) ||
            strncmp(at, lengths[i].text, letter - at) != 0)
            continue;
        if (shape->lanes > 1)
            shape->bits = lengths[i].bits;
        else if (shape->kind == LLVMIntegerTypeKind) /* C widens what is narrower than an int */
            shape->bits = MAX(lengths[i].bits, 32);
        return true;
    }
    return false;
}

static Shape shape_of(Value argument)
{
    Type type = type_of(argument);
    Shape shape = {LLVMGetTypeKind(scalar_type(type)), lane_count(type), bit_width(type)};
    if (shape.kind == LLVMHalfTypeKind || shape.kind == LLVMDoubleTypeKind)
        shape.kind = LLVMFloatTypeKind;
    if (shape.kind == LLVMIntegerTypeKind && shape.lanes == 1)
        shape.bits = MAX(shape.bits, 32);
    return shape;
}

/* To be freed. */
static char *describe(Shape shape)
{
    bool is_vector = shape.lanes > 1, is_integer = shape.kind == LLVMIntegerTypeKind;
    if (shape.kind == LLVMPointerTypeKind)
        return format_text("a pointer");
    if (is_vector)
        return format_text("a vector of %u %u-bit %s", shape.lanes, shape.bits,
                           is_integer ? "integers" : "floats");
    return is_integer ? format_text("a %u-bit integer", shape.bits) : format_text("a float");
}

static void check_argument(Value call, Value argument, const char *start, const char *end)
{
    Shape wanted, given = shape_of(argument);
    int length = end - start;
    if (!parse_conversion(start + 1, end - 1, &wanted)) {
        complain(call, format_text("'%.*s' is not a conversion of OpenCL's printf",
                                   (int)MIN(strcspn(start, "\n"), (size_t)length), start));
    } else if (wanted.kind != given.kind || wanted.lanes != given.lanes ||
               (wanted.bits && wanted.bits != given.bits)) {
        char *what = describe(given);
        complain(call, format_text("'%.*s' does not fit its argument, %s", length, start, what));
        free(what);
    }
}

static void check_text(Value call, unsigned first, const char *format, bool is_only_one)
{
    unsigned given = LLVMGetNumArgOperands(call) - first - 1, wanted = conversion_count(format);
    for (unsigned i = 1; i <= MIN(given, wanted); i++) {
        next_conversion(&format);
        const char *start = format - 1;
        while (*start != '%')
            start--;
        check_argument(call, operand(call, first + i), start, format);
    }
    if (given < wanted || (given > wanted && is_only_one))
        complain(call, format_text("the format has %s conversions (%u) than the call has arguments "
                                   "(%u)",
                                   given < wanted ? "more" : "fewer", wanted, given));
}

void check_format(Value call, unsigned first)
{
    if (on_mismatch == IGNORE)
        return;
    Map seen = {0};
    Values work = {0};
    PUSH(work, operand(call, first));
    while (work.count) {
        Value pointer = POP(work);
        if (kind_of(pointer) != LLVMPointerTypeKind || map_number(&seen, pointer))
            continue;
        map_set_number(&seen, pointer, true);
        const char *text = known_string(pointer);
        if (text)
            check_text(call, first, text, pointer == operand(call, first));
        else if (LLVMIsAPHINode(pointer) || LLVMIsASelectInst(pointer))
            for (int i = 0; i < LLVMGetNumOperands(pointer); i++)
                PUSH(work, operand(pointer, i));
    }
    map_release(&seen);
    free(work.items);
}
