/* printf: each call reserves a record in the runtime's buffer and fills it. The buffer's first
 * dword counts the bytes in use. A record is the format's address, then a tag and a value for each
 * conversion. */
#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "lib/ir/report.h"
#include "lib/ir/stage.h"
#include "tools/printf/strings.h"

#include <string.h>

enum { BUFFER_BYTES = 4 * 1024 * 1024 };

enum { TAG_STRING = 5, TAG_POINTER = 7 };

static const struct {
    LLVMTypeKind kind;
    unsigned bits, scalar_tag, vector_tag;
} tags[] = {
    {LLVMIntegerTypeKind, 8, 1, 9},   {LLVMIntegerTypeKind, 16, 2, 10},
    {LLVMIntegerTypeKind, 32, 3, 11}, {LLVMIntegerTypeKind, 64, 6, 12},
    {LLVMFloatTypeKind, 32, 4, 13},   {LLVMDoubleTypeKind, 64, 8, 14},
};

typedef struct {
    Value value;
    unsigned offset;
    Value is_wanted; /* or NULL for always */
} Field;

typedef struct {
    LIST(Field) fields;
    unsigned size;
    Value used_size; /* less than `size` if the format turns out not to want every argument */
    Value is_wanted; /* for the fields being added */
} Record;

/* Elements smaller than a dword are packed, but each has a dword reserved. */
static void add_field(Record *record, Value value)
{
    PUSH(record->fields, (Field){value, record->size, record->is_wanted});
    record->size += lane_count(type_of(value)) * MAX(bit_width(type_of(value)) / 8, 4);
    record->used_size = record->is_wanted
                            ? choose(record->is_wanted, word(record->size), record->used_size)
                            : word(record->size);
}

/* C widens a float argument to double, which this device may not have. */
static Value demote(Value value)
{
    Type type = with_scalar_type(type_of(value), ir.f32);
    if (opcode_of(value) == LLVMFPExt)
        return LLVMBuildFPCast(ir.builder, operand(value, 0), type, "");
    if (opcode_of(value) == LLVMSelect) {
        Value if_true = demote(operand(value, 1));
        return choose(operand(value, 0), if_true, demote(operand(value, 2)));
    }
    return cast(LLVMFPTrunc, value, type);
}

static void add_number(Record *record, Value call, Value value)
{
    LLVMTypeKind kind = LLVMGetTypeKind(scalar_type(type_of(value)));
    if (kind == LLVMHalfTypeKind) {
        report_rewrite("arg-half");
        value = cast(LLVMFPExt, value, with_scalar_type(type_of(value), ir.f32));
        kind = LLVMFloatTypeKind;
    } else if (kind == LLVMDoubleTypeKind && !ir.device->has_fp64) {
        report_rewrite("arg-demote");
        value = demote(value);
        kind = LLVMFloatTypeKind;
    }
    bool is_vector = kind_of(value) == LLVMVectorTypeKind;
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        if (tags[i].kind == kind && tags[i].bits == bit_width(type_of(value))) {
            report_rewrite(is_vector ? "arg-vector" : "arg-scalar");
            add_field(record, word(is_vector ? tags[i].vector_tag : tags[i].scalar_tag));
            if (is_vector)
                add_field(record, word(lane_count(type_of(value))));
            add_field(record, value);
            return;
        }
    fail_at(call, "printf cannot print an argument of this type");
}

/* `conversion` is 0 where the format is not known until the kernel runs. */
static void add_argument(Record *record, Value call, Value value, char conversion)
{
    bool is_pointer = kind_of(value) == LLVMPointerTypeKind;
    if (is_pointer && is_null(value))
        conversion = 'p'; /* for a %s, the runtime then prints "(null)" */
    if (conversion == 's' && (!is_pointer || space_of(value) != SPACE_CONSTANT))
        fail_at(call, "printf's %%s needs a string literal");
    if (!is_pointer) {
        add_number(record, call, value);
    } else if (conversion ? conversion == 's' : space_of(value) == SPACE_CONSTANT) {
        report_rewrite("arg-string");
        add_field(record, word(TAG_STRING));
        add_field(record, host_string(value, false));
    } else {
        report_rewrite("arg-pointer");
        add_field(record, word(TAG_POINTER));
        add_field(record, cast(LLVMPtrToInt, value, ir.i64));
    }
}

/* The runtime reads one value per conversion, and takes what follows for the next format. */
static Record build_record(Value call)
{
    Record record = {0};
    const char *format = known_string(operand(call, 0));
    Value conversions = format ? NULL : count_conversions(operand(call, 0));
    report_rewrite("format");
    add_field(&record, host_string(operand(call, 0), true));
    for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++) {
        char conversion = format ? next_conversion(&format) : 0;
        if (format && !conversion) {
            report_rewrite("excess-args");
            break;
        }
        if (conversions)
            record.is_wanted = compare_with(LLVMIntUGE, conversions, i);
        add_argument(&record, call, operand(call, i), conversion);
    }
    if (format && next_conversion(&format))
        fail_at(call, "printf's format has more conversions than the call has arguments");
    return record;
}

static Value build_buffer(void)
{
    Value low = resize(gen_like(GEN_PRINTF_BUFFER, VALUES(word(0))), ir.i64, false);
    Value high = resize(gen_like(GEN_PRINTF_BUFFER, VALUES(word(1))), ir.i64, false);
    return cast(LLVMIntToPtr, binary(LLVMOr, low, binary_with(LLVMShl, high, 32)),
                LLVMPointerTypeInContext(ir.context, SPACE_GLOBAL));
}

static Value update_counter(LLVMAtomicRMWBinOp operation, Value buffer, Value operand)
{
    return LLVMBuildAtomicRMW(ir.builder, operation, buffer, operand, LLVMAtomicOrderingMonotonic,
                              false);
}

/* The runtime reads up to the buffer's end, so the first call that does not fit fills the rest
 * with empty records. The counter is pulled back so that it can never wrap. */
static void build_overflow(Value before, Value buffer, Value start, Value record)
{
    report_rewrite("overflow");
    build_before(before);
    update_counter(LLVMAtomicRMWBinOpUMin, buffer, word(BUFFER_BYTES));
    Value room = intrinsic("usub.sat", VALUES(word(BUFFER_BYTES), start));
    Value offset = build_loop(before, binary_with(LLVMAnd, room, -8), 8);
    store(host_text("", true), byte_address(record, offset), 4);
}

static void expand_call(Value call)
{
    if (!LLVMGetNumArgOperands(call) || kind_of(operand(call, 0)) != LLVMPointerTypeKind ||
        type_of(call) != ir.i32)
        fail_at(call, "this printf is not OpenCL's");
    report_rewrite("call");
    build_before(call);
    Record record = build_record(call);
    Value buffer = build_buffer();
    Value start = update_counter(LLVMAtomicRMWBinOpAdd, buffer, record.used_size);
    Value address = byte_address(buffer, resize(start, ir.i64, false));
    Value overflows =
        compare(LLVMIntUGT, start, binary(LLVMSub, word(BUFFER_BYTES), record.used_size));
    Value result = cast(LLVMSExt, overflows, ir.i32);

    Branch branch = build_branch(call, overflows);
    build_overflow(branch.if_true, buffer, start, address);
    FOR_EACH (field, record.fields) {
        build_before(field->is_wanted ? build_branch(branch.if_false, field->is_wanted).if_true
                                      : branch.if_false);
        store(field->value, byte_address(address, word(field->offset)), 4);
    }
    replace(call, result);
    free(record.fields.items);
}

int main(int argc, char **argv)
{
    stage_begin(STAGE_PRINTF, argc, argv, NULL);
    Value function = LLVMGetNamedFunction(ir.module, "printf");
    if (function && LLVMIsDeclaration(function))
        FOR_KERNELS (kernel) {
            report_select(kernel);
            FOR_CODE (instruction, kernel)
                if (callee_of(instruction) == function)
                    expand_call(instruction);
            remove_dead_code(kernel);
        }
    return stage_end();
}
