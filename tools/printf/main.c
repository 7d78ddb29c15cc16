/* printf: each call reserves a record in the runtime's buffer and fills it. The buffer's first
 * dword counts the bytes in use. A record is the format's address, then a tag and a value for each
 * conversion. */
#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "lib/ir/report.h"
#include "lib/ir/stage.h"
#include "tools/printf/check.h"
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

/* Where records go. The counter holds the offset of the next one. */
typedef struct {
    Value start, counter, size;
    bool is_callers;
} Buffer;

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
    if (opcode_of(value) == LLVMFPExt && kind_of(operand(value, 0)) == LLVMHalfTypeKind)
        value = operand(value, 0);
    LLVMTypeKind kind = element_kind(value);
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
    if (conversion == 's' && !is_pointer) {
        add_argument(record, call, LLVMConstNull(pointer_type(SPACE_PRIVATE)), 'p');
        return;
    }
    if (conversion == 's' && space_of(without_casts(value)) != SPACE_CONSTANT)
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

/* What is printed for a conversion that has no argument. */
static Value zero_for(char conversion)
{
    return LLVMConstNull(
        conversion && strchr(REAL_CONVERSIONS, conversion) ? ir.f32 : pointer_type(SPACE_GLOBAL));
}

/* The runtime reads one value per conversion, and takes what follows for the next format. */
static Record build_record(Value call, unsigned first)
{
    Record record = {0};
    Value pointer = operand(call, first);
    const char *format = known_string(pointer);
    unsigned given = LLVMGetNumArgOperands(call) - first - 1;
    unsigned most = format ? conversion_count(format) : 0;
    Value conversions = format ? NULL : count_conversions(pointer, &most);
    report_rewrite("format");
    add_field(&record, host_string(pointer, true));
    if (given > most)
        report_rewrite("excess-args");
    for (unsigned i = 1; i <= most; i++) {
        char conversion = format ? next_conversion(&format) : 0;
        if (conversions)
            record.is_wanted = compare_with(LLVMIntUGE, conversions, i);
        add_argument(&record, call, i <= given ? operand(call, first + i) : zero_for(conversion),
                     conversion);
    }
    return record;
}

static bool is_operand_of_kind(Value call, unsigned index, LLVMTypeKind kind)
{
    return index < LLVMGetNumArgOperands(call) && kind_of(operand(call, index)) == kind;
}

static Buffer callers_buffer(Value call)
{
    if (!is_operand_of_kind(call, 0, LLVMPointerTypeKind) ||
        !is_operand_of_kind(call, 1, LLVMPointerTypeKind) ||
        !is_operand_of_kind(call, 2, LLVMIntegerTypeKind))
        fail_at(call, PRINTF_TO_BUFFER " takes a buffer, a counter and a size before its format");
    report_rewrite("to-buffer");
    Value size = intrinsic("smax", VALUES(resize(operand(call, 2), ir.i32, true), word(0)));
    return (Buffer){operand(call, 0), operand(call, 1), size, true};
}

static Buffer runtimes_buffer(void)
{
    report_rewrite("call");
    Value start = printf_buffer();
    return (Buffer){start, start, word(BUFFER_BYTES), false};
}

static void write_field(const Buffer *buffer, Value value, Value address)
{
    Value written = store(value, address, 4);
    if (buffer->is_callers)
        set_mark(written, "nontemporal", VALUES(word(1)));
}

static Value update_counter(LLVMAtomicRMWBinOp operation, const Buffer *buffer, Value operand)
{
    return LLVMBuildAtomicRMW(ir.builder, operation, buffer->counter, operand,
                              LLVMAtomicOrderingMonotonic, false);
}

/* The runtime reads up to the buffer's end, so the first call that does not fit fills the rest
 * with empty records. The counter is pulled back so that it can never wrap. */
static void build_overflow(Value before, const Buffer *buffer, Value room, Value record)
{
    report_rewrite("overflow");
    build_before(before);
    update_counter(LLVMAtomicRMWBinOpUMin, buffer, buffer->size);
    Value offset = build_loop(before, binary_with(LLVMAnd, room, -8), 8);
    write_field(buffer, host_text("", true), byte_address(record, offset));
}

static void expand_call(Value call, bool has_buffer)
{
    unsigned first = has_buffer ? 3 : 0;
    build_before(call);
    Buffer buffer = has_buffer ? callers_buffer(call) : runtimes_buffer();
    if (!is_operand_of_kind(call, first, LLVMPointerTypeKind) || type_of(call) != ir.i32)
        fail_at(call, "this printf is not OpenCL's");
    check_format(call, first);
    Record record = build_record(call, first);
    if (buffer.is_callers) /* whose counter may start anywhere */
        update_counter(LLVMAtomicRMWBinOpUMin, &buffer, buffer.size);
    Value start = update_counter(LLVMAtomicRMWBinOpAdd, &buffer, record.used_size);
    Value address = byte_address(buffer.start, resize(start, ir.i64, false));
    Value room = intrinsic("usub.sat", VALUES(buffer.size, start));
    Value overflows = compare(LLVMIntULT, room, record.used_size);
    Value result = cast(LLVMSExt, overflows, ir.i32);

    Branch branch = build_branch(call, overflows);
    build_overflow(branch.if_true, &buffer, room, address);
    FOR_EACH (field, record.fields) {
        build_before(field->is_wanted ? build_branch(branch.if_false, field->is_wanted).if_true
                                      : branch.if_false);
        write_field(&buffer, field->value, byte_address(address, word(field->offset)));
    }
    replace(call, result);
    free(record.fields.items);
}

int main(int argc, char **argv)
{
    static const char *is_quiet, *level;
    static const StageOption options[] = {
        {"no-warnings", 'w', NULL, "do not warn of a format that its arguments do not fit",
         &is_quiet},
        {"warnings", 'W', "error", "make that an error", &level},
        {0},
    };
    stage_concerns_only(is_printf);
    stage_begin(STAGE_PRINTF, argc, argv, options);
    if (level && strcmp(level, "error") != 0)
        fail_usage("-W takes only 'error'");
    on_mismatch = is_quiet ? IGNORE : level ? FAIL : WARN;
    Value plain = LLVMGetNamedFunction(ir.module, "printf");
    Value to_buffer = LLVMGetNamedFunction(ir.module, PRINTF_TO_BUFFER);
    if (plain || to_buffer)
        FOR_KERNELS (kernel) {
            report_select(kernel);
            FOR_CODE (instruction, kernel) {
                Value callee = callee_of(instruction);
                if (callee && (callee == plain || callee == to_buffer))
                    expand_call(instruction, callee == to_buffer);
            }
            remove_dead_code(kernel);
        }
    return stage_end();
}
