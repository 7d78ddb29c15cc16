/* The intrinsics that select elements and lanes: regions, masks and SIMD control flow. */
#include "tools/lower/explicit/genx.h"

static Value own_operand(unsigned index)
{
    return operand(position.current, index);
}

static unsigned result_length(void)
{
    return lane_count(type_of(position.current));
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

const Genx selection_intrinsics[] = {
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
    {0},
};
