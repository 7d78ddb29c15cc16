/* The intrinsics that access images: typed messages, and media blocks. */
#include "tools/lower/explicit/genx.h"
#include "tools/lower/split.h"

enum { CHANNELS = 4, AXES = 3, MAX_MEDIA_BYTES = 256, MAX_MEDIA_WIDTH = 64 };

static unsigned image_operand(unsigned index)
{
    Value kernel = function_of(position.current);
    uint64_t handle = 0;
    get_constant(operand(position.current, index), &handle);
    handle -= SPACE_SURFACE;
    if (handle >= LLVMCountParams(kernel) || !object_kind(kernel, handle) ||
        !object_kind(kernel, handle)->axes)
        refuse("the surface must be one image argument");
    return handle;
}

/* The coordinates to send: the hardware takes those after the last as 0. */
static unsigned coordinate_count(unsigned first)
{
    unsigned count = AXES;
    while (count > 1 && LLVMIsNull(operand(position.current, first + count - 1)))
        count--;
    if (count < AXES)
        report_rewrite("typed-zero-coord");
    return count;
}

static Vector dwords_of(Vector vector)
{
    if (bit_width(vector.element) != 32)
        refuse("a typed access takes dwords");
    return reinterpret(vector, ir.i32);
}

static void add_rows(Value *operands, unsigned first, unsigned count, unsigned row)
{
    for (unsigned i = 0; i < count; i++)
        operands[i] = get_row(dwords_of(vector_operand(first + i)), row);
}

static void lower_typed(void)
{
    enum { TAKEN, PREDICATE, IMAGE, COORDINATES, DATA = COORDINATES + AXES };
    bool reads = type_of(position.current) != ir.none;
    unsigned taken = fixed_operand(TAKEN) % (1 << CHANNELS), image = image_operand(IMAGE);
    unsigned coordinates = coordinate_count(COORDINATES);
    Vector predicate = vector_operand(PREDICATE);
    Vector own = reads ? result_over(operand(position.current, DATA), predicate)
                       : vector_operand(DATA),
           data = dwords_of(own);
    if (!taken)
        refuse("a typed access needs a channel");
    report_split(predicate.count);
    for (unsigned row = 0; row < row_count(predicate); row++) {
        Value operands[1 + AXES + CHANNELS] = {word(image)}, *texel = operands + 1 + AXES,
                                  old[CHANNELS];
        Vector channels[CHANNELS] = {0};
        unsigned count = 32 - __builtin_clz(taken);
        add_rows(operands + 1, COORDINATES, AXES, row);
        for (unsigned i = 0, next = 0; i < CHANNELS; i++) {
            if (taken >> i & 1)
                channels[i] = slice(data, next++ * predicate.count, predicate.count);
            texel[i] = old[i] = channels[i].count ? get_row(channels[i], row) : word(0);
        }
        Guard guard = open_guard(lanes_on(predicate, row));
        if (reads)
            call_for_parts(GEN_TYPED_LOAD, LLVMVectorType(ir.i32, count), 1 + coordinates, operands,
                           texel);
        else
            gen_call(GEN_IMAGE_STORE, ir.none, COUNT_OF(operands), operands);
        close_guard(guard, reads ? count : 0, texel, old);
        for (unsigned i = 0; reads && i < count; i++)
            if (channels[i].count)
                set_row(channels[i], row, texel[i], false);
    }
    if (reads)
        define(reinterpret(data, own.element));
}

static void lower_typed_atomic(void)
{
    enum { PREDICATE, IMAGE, SOURCES };
    const AtomicKind *kind = find_atomic(genx.name, 0);
    unsigned first = SOURCES + kind->sources;
    GenAtomic atomic = kind->sources == 2 ? ATOMIC_COMPARE_EXCHANGE : atomic_for(kind->operation);
    if (*kind->name == 'f' || LLVMGetNumArgOperands(position.current) != first + AXES + 1)
        refuse("this form is not supported");
    if (!LLVMIsNull(operand(position.current, first + AXES)) &&
        !LLVMIsUndef(operand(position.current, first + AXES)))
        refuse("an image has only level 0");
    unsigned image = image_operand(IMAGE),
             axes = object_kind(function_of(position.current), image)->axes;
    Vector predicate = vector_operand(PREDICATE), result = new_vector(ir.i32, predicate.count);
    if (predicate.element != ir.i1)
        refuse("the first operand must be a predicate");
    report_rewrite("typed-zero-coord");
    report_split(predicate.count);
    for (unsigned row = 0; row < row_count(predicate); row++) {
        Value operands[2 + AXES + 2] = {word(image), word(atomic)}, *next = operands + 2 + axes;
        add_rows(operands + 2, first, axes, row);
        if (!kind->sources)
            *next++ = word(1);
        /* The expected value is its second, and our first. */
        for (unsigned i = kind->sources; i--;)
            add_rows(next++, SOURCES + i, 1, row);
        Guard guard = open_guard(lanes_on(predicate, row));
        Value old = gen_like(GEN_TYPED_ATOMIC, next - operands, operands);
        close_guard(guard, 1, &old, NULL);
        set_row(result, row, old, false);
    }
    define(result);
}

/* A block's lines lie in the registers at a pitch that is a power of two. */
static void lower_media(void)
{
    enum { MODIFIER, IMAGE, PLANE, WIDTH, X, Y, DATA };
    Type type = type_of(position.current);
    unsigned image = image_operand(IMAGE), width = fixed_operand(WIDTH), pitch = 4;
    if (fixed_operand(MODIFIER) || fixed_operand(PLANE) || !width || width > MAX_MEDIA_WIDTH)
        refuse("a media block is 1 to 64 bytes wide, without modifier or plane");
    while (pitch < width)
        pitch *= 2;
    Vector own =
        type == ir.none ? vector_operand(DATA) : new_vector(scalar_type(type), lane_count(type));
    Vector dwords = reinterpret(own, ir.i32);
    if (byte_count(own) % pitch)
        refuse("the vector must hold whole lines of %u bytes", pitch);
    for (unsigned done = 0; done < byte_count(own); done += MAX_MEDIA_BYTES) {
        unsigned bytes = MIN(byte_count(own) - done, MAX_MEDIA_BYTES);
        Vector header = ramp(ROW_LANES, 0, 0), block = slice(dwords, done / 4, bytes / 4);
        copy_elements(header, 0, vector_operand(X));
        copy_elements(header, 1,
                      of_scalar(binary_with(LLVMAdd, operand(position.current, Y), done / pitch)));
        copy_elements(header, 2, of_scalar(word((bytes / pitch - 1) << 16 | (width - 1))));
        Value operands[2 + MAX_MEDIA_BYTES / ROW_BYTES] = {word(image), get_row(header, 0)},
                                             *rows = operands + 2;
        for (unsigned row = 0; type == ir.none && row < row_count(block); row++)
            rows[row] = get_row(block, row);
        if (type == ir.none)
            gen_call(GEN_MEDIA_STORE, ir.none, 2 + row_count(block), operands);
        else
            call_for_parts(GEN_MEDIA_LOAD, LLVMVectorType(ir.i32, row_count(block)), 2, operands,
                           rows);
        for (unsigned row = 0; type != ir.none && row < row_count(block); row++)
            set_row(block, row, rows[row], false);
    }
    if (type != ir.none)
        define(reinterpret(dwords, own.element));
}

const Genx image_intrinsics[] = {
    GENX("gather4.typed", "#piiii.", .lower = lower_typed),
    GENX("scatter4.typed", "#piiii.", .lower = lower_typed),
    GENX("typed.atomic.*", NULL, .lower = lower_typed_atomic),
    GENX("media.ld", "#i##ii", .lower = lower_media),
    GENX("media.st", "#i##ii.", .lower = lower_media),
    {0},
};
