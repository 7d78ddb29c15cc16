/* intrin: memory intrinsics, expect and funnel shifts become plain IR. */
#include "lib/ir/build.h"
#include "lib/ir/legal.h"
#include "lib/ir/report.h"
#include "lib/ir/stage.h"

enum { CHUNK_BYTES = 32, LOOP_FROM_CHUNKS = 6, MAX_PIECES = LOOP_FROM_CHUNKS + 4 };

typedef struct {
    Value to, from; /* `from` is NULL for a memset */
    Value filler;   /* a memset's byte, four times over */
    Value length;
    unsigned to_alignment, from_alignment;
    bool is_volatile, may_overlap;
} Transfer;

static Type piece_type(unsigned bytes)
{
    return bytes > 4 ? LLVMVectorType(ir.i32, bytes / 4)
                     : LLVMIntTypeInContext(ir.context, 8 * bytes);
}

/* `offset` is known to be a multiple of `multiple`. */
static Value read_piece(const Transfer *t, Value offset, uint64_t multiple, unsigned bytes)
{
    Type type = piece_type(bytes);
    if (t->from) {
        Value piece =
            load(type, byte_address(t->from, offset), alignment_at(t->from_alignment, multiple));
        LLVMSetVolatile(piece, t->is_volatile);
        return piece;
    }
    if (bytes <= 4)
        return resize(t->filler, type, false);
    Value first = LLVMBuildInsertElement(ir.builder, LLVMGetPoison(type), t->filler, word(0), "");
    return LLVMBuildShuffleVector(ir.builder, first, first, LLVMConstNull(type), "");
}

static void write_piece(const Transfer *t, Value offset, uint64_t multiple, Value piece)
{
    Value written =
        store(piece, byte_address(t->to, offset), alignment_at(t->to_alignment, multiple));
    LLVMSetVolatile(written, t->is_volatile);
}

/* Where the two may overlap this reads all before it writes, which suits either direction. */
static void move_straight(const Transfer *t, Value before, uint64_t start, uint64_t end)
{
    Value pieces[MAX_PIECES];
    uint64_t offsets[MAX_PIECES];
    unsigned count = 0;
    build_before(before);
    for (uint64_t offset = start; offset < end; count++) {
        uint64_t left = end - offset;
        unsigned bytes = left >= CHUNK_BYTES ? CHUNK_BYTES
                         : left >= 4         ? MIN(left & -4, 16)
                                             : MIN(left, 2);
        offsets[count] = offset;
        pieces[count] = read_piece(t, constant(ir.i64, offset), offset, bytes);
        if (!t->may_overlap)
            write_piece(t, constant(ir.i64, offset), offset, pieces[count]);
        offset += bytes;
    }
    for (unsigned i = 0; t->may_overlap && i < count; i++)
        write_piece(t, constant(ir.i64, offsets[i]), offsets[i], pieces[i]);
}

static void move_in_loop(const Transfer *t, Value before, Value start, Value size, unsigned step,
                         bool backward)
{
    Value offset = build_loop(before, size, step);
    if (backward)
        offset = binary(LLVMSub, binary_with(LLVMSub, size, step), offset);
    offset = resize(binary(LLVMAdd, start, offset), ir.i64, false);
    write_piece(t, offset, step, read_piece(t, offset, step, step));
}

/* A loop of wide steps, and a tail; going backward, the tail comes first. */
static void move(const Transfer *t, Value before, bool backward)
{
    uint64_t length;
    bool is_fixed = get_constant(t->length, &length);
    unsigned step = is_fixed ? CHUNK_BYTES : 4;
    build_before(before);
    Value bulk = binary_with(LLVMAnd, t->length, -(int64_t)step);
    Value rest = binary_with(LLVMAnd, t->length, step - 1);
    for (int part = 0; part < 2; part++) {
        if (part == backward)
            move_in_loop(t, before, LLVMConstNull(type_of(bulk)), bulk, step, backward);
        else if (is_fixed)
            move_straight(t, before, length - length % step, length);
        else
            move_in_loop(t, before, bulk, rest, 1, backward);
    }
}

/* A buffer can be both a global and a constant argument. */
static bool share_memory(Value a, Value b)
{
    return space_of(a) == space_of(b) ||
           (is_buffer_space(space_of(a)) && is_buffer_space(space_of(b)));
}

static Transfer describe_transfer(Value call)
{
    Transfer t = {.to = operand(call, 0),
                  .length = operand(call, 2),
                  .to_alignment = argument_alignment(call, 0),
                  .is_volatile = is_constant(operand(call, 3), 1)};
    uint64_t length;
    bool is_fixed = get_constant(t.length, &length);
    if (is_fixed && length <= INT32_MAX)
        t.length = word(length);
    if (kind_of(operand(call, 1)) != LLVMPointerTypeKind) {
        t.filler = binary_with(LLVMMul, resize(operand(call, 1), ir.i32, false), 0x01010101);
        report_rewrite(is_fixed ? "memset" : "memset-loop");
        return t;
    }
    t.from = operand(call, 1);
    t.from_alignment = argument_alignment(call, 1);
    if (calls_intrinsic(call, "memmove")) {
        t.may_overlap = share_memory(t.to, t.from);
        report_rewrite(!t.may_overlap ? "memmove-disjoint" : is_fixed ? "memmove" : "memmove-loop");
    } else {
        report_rewrite(is_fixed ? "memcpy" : "memcpy-loop");
    }
    return t;
}

static void expand_transfer(Value call)
{
    Transfer t = describe_transfer(call);
    uint64_t length;
    if (get_constant(t.length, &length) && length < (uint64_t)LOOP_FROM_CHUNKS * CHUNK_BYTES) {
        move_straight(&t, call, 0, length);
    } else if (t.may_overlap) {
        Value from = cast(LLVMPtrToInt, t.from, ir.i64), to = cast(LLVMPtrToInt, t.to, ir.i64);
        Branch branch = build_branch(call, compare(LLVMIntULT, from, to));
        move(&t, branch.if_true, true);
        move(&t, branch.if_false, false);
    } else {
        move(&t, call, false);
    }
    replace(call, NULL);
}

static void expand(Value call, Value callee)
{
    build_before(call);
    if (is_memory_intrinsic(callee)) {
        expand_transfer(call);
    } else if (is_intrinsic_named(callee, "expect") ||
               is_intrinsic_named(callee, "expect.with.probability")) {
        report_rewrite("expect");
        replace(call, operand(call, 0));
    } else if (is_intrinsic_named(callee, "fshl") || is_intrinsic_named(callee, "fshr")) {
        bool kept = is_native_rotation(call);
        report_rewrite(kept ? "rotate-kept" : "funnel-shift");
        if (!kept)
            replace(call, expand_funnel_shift(call));
    }
}

int main(int argc, char **argv)
{
    stage_begin(STAGE_INTRIN, argc, argv, NULL);
    FOR_KERNELS (kernel) {
        report_select(kernel);
        FOR_CODE (instruction, kernel) {
            Value callee = callee_of(instruction);
            if (callee && LLVMGetIntrinsicID(callee))
                expand(instruction, callee);
        }
    }
    return stage_end();
}
