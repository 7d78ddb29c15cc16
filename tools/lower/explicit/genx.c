/* Finds the rule for an llvm.genx intrinsic, and has those for regions, masks and threads. */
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

static Value own_operand(unsigned index)
{
    return operand(position.current, index);
}

static unsigned result_length(void)
{
    return lane_count(type_of(position.current));
}

static void define_integer(Value integer)
{
    if (kind_of(position.current) != LLVMIntegerTypeKind)
        refuse("the result must be an integer");
    define(of_scalar(resize(integer, type_of(position.current), false)));
}

/* Regions */

static Region region_at(unsigned first, unsigned count)
{
    Region region = {(int16_t)fixed_operand(first), (int16_t)fixed_operand(first + 1),
                     (int16_t)fixed_operand(first + 2), own_operand(first + 3)};
    if (region.width <= 0 || count % region.width)
        refuse("a region's width must divide its length");
    return region;
}

static void lower_rdregion(void)
{
    define(read_region(vector_operand(0), region_at(1, result_length()), result_length()));
}

static void lower_wrregion(void)
{
    enum { OLD, NEW, SHAPE, MASK = 7 };
    unsigned count = lane_count(type_of(own_operand(NEW)));
    Region region = region_at(SHAPE, count);
    Vector whole = take_operand(OLD), mask = vector_operand(MASK), part;
    mask = mask.count == 1 ? repeated(mask, count) : mask;
    if (whole.element == ir.i8 && !is_all_true(mask))
        report_rewrite("byte-wrregion");
    if (is_deferred(own_operand(NEW))) {
        part = lower_merged_message(own_operand(NEW), mask, read_region(whole, region, count));
        mask =
            LLVMIsConstant(region.offset) ? repeated(of_scalar(constant(ir.i1, 1)), count) : mask;
    } else {
        part = vector_operand(NEW);
    }
    write_region(whole, region, part, mask);
    define(whole);
}

static void lower_copy(void)
{
    define(copy_of(vector_operand(0)));
}

/* Masks */

static void lower_rdpredregion(void)
{
    if (LLVMIsAShuffleVectorInst(own_operand(0)) || is_genx_call(own_operand(0), "rdpredregion"))
        report_rewrite("pred-compose");
    define(copy_of(slice(vector_operand(0), fixed_operand(1), result_length())));
}

static void lower_wrpredregion(void)
{
    Vector whole = take_operand(0), part = vector_operand(1);
    unsigned first = fixed_operand(2);
    if (genx.rule->detail)
        part = merge(slice(vector_operand(3), first, part.count), part,
                     slice(whole, first, part.count));
    copy_elements(whole, first, part);
    define(whole);
}

static void lower_any_or_all(void)
{
    Vector own = vector_operand(0),
           booleans = own.element == ir.i1 ? own : new_vector(ir.i1, own.count);
    if (own.element != ir.i1 || own.count == 1)
        report_rewrite("all-any");
    for (unsigned row = 0; own.element != ir.i1 && row < row_count(own); row++)
        set_row(booleans, row, compare_with(LLVMIntNE, get_row(own, row), 0), own.count == 1);
    define_integer(any_or_all(booleans, genx.rule->detail));
}

static Vector combine(LLVMOpcode opcode, Vector x, Vector y)
{
    Vector result = new_vector(ir.i1, y.count);
    x = slice(x, 0, y.count);
    for (unsigned row = 0; row < row_count(result); row++) {
        Value first = get_row(x, row);
        set_row(result, row, binary(opcode, first, get_row(y, row)), y.count == 1);
    }
    return result;
}

/* The masks are plain values, and all that depends on them says so, so logic is all it takes. A
 * goto gives the lanes that stay, those that wait, and whether none stays; a join omits the second.
 */
static void lower_goto_or_join(void)
{
    bool leaves = genx.rule->detail;
    Vector lanes = copy_of(vector_operand(0)), waiting = vector_operand(1);
    Vector on =
        leaves ? combine(LLVMAnd, lanes, vector_operand(2)) : combine(LLVMOr, lanes, waiting);
    if (leaves)
        define_member(1, combine(LLVMOr, waiting, combine(LLVMXor, lanes, on)));
    copy_elements(lanes, 0, on);
    define_member(0, lanes);
    define_member(1 + leaves, of_scalar(is_none_true(on)));
}

/* Threads */

static Value hidden(GenOp op, unsigned dimension)
{
    return gen_like(op, VALUES(word(dimension)));
}

static void lower_group_id(void)
{
    define_integer(hidden(GEN_GROUP_ID, genx.name[strlen(genx.name) - 1] - 'x'));
}

/* A media walker writes these fields where other walkers have the group's x. */
static void lower_media_id(void)
{
    uint32_t field = ir.device->media_id_bits[genx.name[strlen(genx.name) - 1] - 'x'];
    if (!field) {
        report_rewrite("media-id");
        lower_group_id();
        return;
    }
    Value bits = binary_with(LLVMAnd, hidden(GEN_GROUP_ID, 0), field);
    define_integer(binary_with(LLVMLShr, bits, __builtin_ctz(field)));
}

static void lower_dimensions(void)
{
    Vector result = new_vector(genx.rule->text ? ir.i16 : ir.i32, 3);
    for (unsigned i = 0; i < result.count; i++)
        copy_elements(result, i,
                      of_scalar(resize(hidden(genx.rule->detail, i), result.element, false)));
    define(result);
}

/* Xe-HPG's state register has unused bits between the thread, the EU and the subslice. */
static void lower_hardware_id(void)
{
    static const uint32_t fields[] = {0x7, 0x30, 0x3F80};
    Value bits = hidden(GEN_HARDWARE_ID, 0),
          id = binary_with(LLVMAnd, bits, ir.device->thread_id_bits);
    for (unsigned i = 0; !ir.device->thread_id_bits && i < COUNT_OF(fields); i++)
        id = binary(LLVMOr, id, binary_with(LLVMLShr, binary_with(LLVMAnd, bits, fields[i]), i));
    define_integer(id);
}

/* A split barrier is whole where it waits. */
static void lower_barrier(void)
{
    if (!*genx.rule->operands || !fixed_operand(0))
        gen_call(GEN_BARRIER, ir.none, 0, NULL);
}

static bool has_images(Value kernel)
{
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        if (object_kind(kernel, i))
            return true;
    return false;
}

/* The data port's fence covers images too, and local memory where that has no fence of its own. */
static void lower_fence(void)
{
    enum { FLUSHES = 0x5E, LOCAL = 0x20, ONLY_ORDERS = 0x80 };
    uint64_t how = fixed_operand(0);
    if (how & ONLY_ORDERS)
        return;
    unsigned flags = how & LOCAL || !ir.device->has_local_fence ? FENCE_LOCAL : 0;
    if (!(how & LOCAL) || how & FLUSHES)
        flags |= FENCE_GLOBAL | (has_images(function_of(position.current)) ? FENCE_IMAGE : 0);
    gen_call(GEN_FENCE, ir.none, VALUES(word(flags)));
}

static void lower_lsc_fence(void)
{
    static const uint8_t ports[] = {FENCE_GLOBAL, FENCE_GLOBAL, FENCE_IMAGE, FENCE_LOCAL};
    if (fixed_operand(1) >= COUNT_OF(ports))
        refuse("there is no such port");
    gen_call(GEN_FENCE, ir.none, VALUES(word(ports[fixed_operand(1)])));
}

static void lower_slm_init(void)
{
    Value kernel = function_of(position.current);
    set_number_attribute(
        kernel, LOCAL_BYTES_ATTRIBUTE,
        MAX(get_number_attribute(kernel, LOCAL_BYTES_ATTRIBUTE), fixed_operand(0)));
}

static void lower_print_buffer(void)
{
    define_integer(cast(LLVMPtrToInt, printf_buffer(), ir.i64));
}

static void lower_nothing(void) {}

static const Genx own_intrinsics[] = {
    GENX("rdregion[if]", ".###i.", .lower = lower_rdregion),
    GENX("wrregion[if]", "..###i.p", .lower = lower_wrregion),
    GENX("wrconstregion", "..###i.p", .lower = lower_wrregion),
    GENX("constant[if]", ".", .lower = lower_copy),
    GENX("constantpred", "p", .lower = lower_copy),
    GENX("rdpredregion", "p#", .lower = lower_rdpredregion, .id = "pred-read"),
    GENX("wrpredregion", "pp#", .lower = lower_wrpredregion, .id = "pred-write"),
    GENX("wrpredpredregion", "pp#p", .lower = lower_wrpredregion, .detail = true,
         .id = "masked-cmp"),
    GENX("any", "i", .lower = lower_any_or_all),
    GENX("all", "i", .lower = lower_any_or_all, .detail = true),
    GENX("simdcf.goto", "ppp", .lower = lower_goto_or_join, .detail = true),
    GENX("simdcf.join", "pp", .lower = lower_goto_or_join),
    GENX("simdcf.get.em", "p", .lower = lower_copy),
    GENX("group.id.[xyz]", "", .lower = lower_group_id),
    GENX("thread.[xy]", "", .lower = lower_media_id),
    GENX("local.id", "", .lower = lower_dimensions, .detail = GEN_THREAD_ID),
    GENX("local.id16", "", .lower = lower_dimensions, .detail = GEN_THREAD_ID, .text = "words"),
    GENX("local.size", "", .lower = lower_dimensions, .detail = GEN_LOCAL_SIZE),
    GENX("group.count", "", .lower = lower_dimensions, .detail = GEN_GROUP_COUNT),
    GENX("get.hwid", "", .lower = lower_hardware_id, .id = "hw-thread-id"),
    GENX("logical.thread.id", "", .lower = lower_hardware_id, .id = "logical-thread-id"),
    GENX("barrier", "", .lower = lower_barrier),
    GENX("sbarrier", "#", .lower = lower_barrier),
    GENX("fence", "#", .lower = lower_fence),
    GENX("lsc.fence", "p###", .lower = lower_lsc_fence),
    GENX("slm.init", "#", .lower = lower_slm_init),
    GENX("print.buffer", "", .lower = lower_print_buffer),
    GENX("lsc.prefetch.bti", NULL, .lower = lower_nothing),
    GENX("lsc.prefetch.stateless", NULL, .lower = lower_nothing),
    GENX("yield", "", .lower = lower_nothing),
    {0},
};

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
    LLVMTypeKind kind = LLVMGetTypeKind(scalar_type(type_of(value)));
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
    static const Genx *const tables[] = {own_intrinsics, message_intrinsics, arithmetic_intrinsics,
                                         image_intrinsics, matrix_intrinsics};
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
