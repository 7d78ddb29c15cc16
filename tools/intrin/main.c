/* intrin: memory intrinsics, expect and funnel shifts become plain IR. */
#include "lib/ir/access.h"
#include "lib/ir/build.h"
#include "lib/ir/legal.h"
#include "lib/ir/report.h"
#include "lib/ir/stage.h"

enum { CHUNK_BYTES = 32, LOOP_FROM_CHUNKS = 6, MAX_PIECES = LOOP_FROM_CHUNKS + 4 };

/* A variable length goes in steps of what one message moves: four aligned dwords, or any one. */
enum { WIDE_STEP = 16 };

typedef struct {
    Value to, from; /* `from` is NULL for a memset */
    Value filler;   /* a memset's byte, four times over */
    Value length;
    Type element; /* of the pieces */
    unsigned to_alignment, from_alignment;
    bool is_volatile, may_overlap;
} Transfer;

static bool is_dword_aligned(const Transfer *t)
{
    return t->to_alignment >= 4 && (!t->from || t->from_alignment >= 4);
}

static Type piece_type(const Transfer *t, unsigned bytes)
{
    unsigned element_bytes = size_in_memory(t->element);
    return bytes > element_bytes ? LLVMVectorType(t->element, bytes / element_bytes)
                                 : integer_type(8 * bytes);
}

/* `offset` is known to be a multiple of `multiple`. */
static Value read_piece(const Transfer *t, Value offset, uint64_t multiple, unsigned bytes)
{
    Type type = piece_type(t, bytes);
    if (t->from) {
        Value piece =
            load(type, byte_address(t->from, offset), alignment_at(t->from_alignment, multiple));
        LLVMSetVolatile(piece, t->is_volatile);
        return piece;
    }
    return broadcast(resize(t->filler, scalar_type(type), false), type);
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
        if (bytes == 12 && !is_dword_aligned(t))
            bytes = 8;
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

/* How many of a length's low bits are known to be zero. */
static unsigned zero_bits(Value length, int depth)
{
    enum { MAX_DEPTH = 6 };
    uint64_t number;
    LLVMOpcode opcode = depth < MAX_DEPTH ? opcode_of(length) : 0;
    if (get_constant(length, &number))
        return __builtin_ctzll(number | CHUNK_BYTES);
    if (opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc)
        return zero_bits(operand(length, 0), depth + 1);
    if (opcode == LLVMShl && get_constant(operand(length, 1), &number))
        return zero_bits(operand(length, 0), depth + 1) + MIN(number, 8);
    if (opcode != LLVMMul && opcode != LLVMAnd && opcode != LLVMAdd)
        return 0;
    unsigned left = zero_bits(operand(length, 0), depth + 1);
    unsigned right = zero_bits(operand(length, 1), depth + 1);
    return opcode == LLVMAdd ? MIN(left, right) : MAX(left, right);
}

/* A loop for each size of step, on what the wider ones leave; going backward, the narrowest comes
 * first. */
static void move_variable(const Transfer *t, Value before, bool backward)
{
    static const unsigned steps[] = {WIDE_STEP, 4, 1};
    unsigned first = !is_dword_aligned(t), zeros = zero_bits(t->length, 0);
    unsigned last = zeros >= 4 ? first : zeros >= 2 ? 1 : 2;
    for (unsigned n = first; n <= last; n++) {
        unsigned i = backward ? first + last - n : n;
        build_before(before);
        Value start = binary_with(LLVMAnd, t->length, i == first ? 0 : -(int64_t)steps[i - 1]);
        Value end = binary_with(LLVMAnd, t->length, -(int64_t)steps[i]);
        move_in_loop(t, before, start, binary(LLVMSub, end, start), steps[i], backward);
    }
}

/* A loop of chunks, and a tail; going backward, the tail comes first. */
static void move(const Transfer *t, Value before, bool backward)
{
    uint64_t length;
    if (!get_constant(t->length, &length)) {
        move_variable(t, before, backward);
        return;
    }
    uint64_t bulk = length - length % CHUNK_BYTES;
    Type type = type_of(t->length);
    if (backward)
        move_straight(t, before, bulk, length);
    move_in_loop(t, before, constant(type, 0), constant(type, bulk), CHUNK_BYTES, backward);
    if (!backward)
        move_straight(t, before, bulk, length);
}

/* Pointers have no element type, so this asks the variable or the indexing that made one. */
static bool points_at_words(Value pointer)
{
    Type type = LLVMIsAAllocaInst(pointer)                ? LLVMGetAllocatedType(pointer)
                : LLVMIsAGlobalVariable(pointer)          ? LLVMGlobalGetValueType(pointer)
                : opcode_of(pointer) == LLVMGetElementPtr ? LLVMGetGEPSourceElementType(pointer)
                                                          : ir.i8;
    for (;; type = member_type(type, 0)) {
        LLVMTypeKind kind = LLVMGetTypeKind(type);
        if ((kind != LLVMArrayTypeKind && kind != LLVMStructTypeKind) || !member_count(type))
            return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && bit_width(type) == 16;
    }
}

static bool copies_words(const Transfer *t)
{
    return MIN(t->to_alignment, t->from_alignment) == 2 || points_at_words(t->to) ||
           points_at_words(t->from);
}

static Transfer describe_transfer(Value call)
{
    Transfer t = {.to = operand(call, 0),
                  .length = operand(call, 2),
                  .element = ir.i32,
                  .to_alignment = argument_alignment(call, 0),
                  .is_volatile = is_constant(operand(call, 3), 1)};
    uint64_t length;
    bool is_fixed = get_constant(t.length, &length);
    if (is_fixed && length <= INT32_MAX)
        t.length = word(length);
    else if (bit_width(type_of(t.length)) < 32)
        t.length = resize(t.length, ir.i32, false);
    if (kind_of(operand(call, 1)) != LLVMPointerTypeKind) {
        t.filler = binary_with(LLVMMul, resize(operand(call, 1), ir.i32, false), 0x01010101);
        report_rewrite(is_fixed ? "memset" : "memset-loop");
        return t;
    }
    t.from = operand(call, 1);
    t.from_alignment = argument_alignment(call, 1);
    if (calls_intrinsic(call, "memmove")) {
        t.may_overlap = may_share_memory(t.to, t.from);
        report_rewrite(!t.may_overlap ? "memmove-disjoint" : is_fixed ? "memmove" : "memmove-loop");
    } else if (is_fixed && copies_words(&t)) {
        t.element = ir.i16;
        report_rewrite("memcpy-i16");
    } else {
        report_rewrite(is_fixed ? "memcpy" : "memcpy-loop");
    }
    return t;
}

static void expand_transfer(Value call)
{
    Transfer t = describe_transfer(call);
    uint64_t length;
    bool is_fixed = get_constant(t.length, &length);
    if (!is_fixed && !is_dword_aligned(&t))
        report_missed(!t.from         ? "memset-loop"
                      : t.may_overlap ? "memmove-loop"
                                      : "memcpy-loop",
                      call, "a pointer may not be aligned to 4 bytes, so the steps are narrow");
    if (is_fixed && length < (uint64_t)LOOP_FROM_CHUNKS * CHUNK_BYTES) {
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

static bool is_expect(Value function)
{
    return is_intrinsic_named(function, "expect") ||
           is_intrinsic_named(function, "expect.with.probability");
}

static bool is_funnel_shift(Value function)
{
    return is_intrinsic_named(function, "fshl") || is_intrinsic_named(function, "fshr");
}

static bool is_expanded(Value function)
{
    return is_memory_intrinsic(function) || is_expect(function) || is_funnel_shift(function);
}

static void expand(Value call, Value callee)
{
    build_before(call);
    if (is_memory_intrinsic(callee)) {
        expand_transfer(call);
    } else if (is_expect(callee)) {
        report_rewrite("expect");
        replace(call, operand(call, 0));
    } else if (is_funnel_shift(callee)) {
        bool kept = is_native_rotation(call);
        report_rewrite(kept ? "rotate-kept" : "funnel-shift");
        if (!kept && operand(call, 0) == operand(call, 1))
            report_missed("rotate-kept", call,
                          ir.device->has_rotate ? "only 16 and 32 bits can be rotated"
                                                : "the device cannot rotate");
        if (!kept)
            replace(call, expand_funnel_shift(call));
    }
}

int main(int argc, char **argv)
{
    stage_concerns_only(is_expanded);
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
