/* The holes that stand for values. */
#include "tests/fuzz/fuzz.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_DEPTH = 3 };

static bool same_type(Type a, Type b)
{
    return a.kind == b.kind && a.bits == b.bits && a.lanes == b.lanes;
}

/* Leaves */

static const char *scalar_constant(Type type)
{
    if (type.kind != REAL)
        return format_text("(%s)%#" PRIx64 "UL", type_name(type),
                           edge_integer(g.random, type.bits));
    double number = edge_real(g.random);
    return isfinite(number) ? format_text("(%s)%af", type_name(type), number)
                            : format_text("(%s)%s", type_name(type),
                                          isnan(number) ? "NAN"
                                          : number < 0  ? "-INFINITY"
                                                        : "INFINITY");
}

static const char *each_lane(const char *(*make)(Type), Type type)
{
    const char *list = make(with_lanes(type, 1));
    for (unsigned i = 1; i < type.lanes; i++)
        list = format_text("%s, %s", list, make(with_lanes(type, 1)));
    return list;
}

static const char *constant(Type type)
{
    if (type.lanes == 1)
        return scalar_constant(type);
    return format_text("(%s)(%s)", type_name(type),
                       each_lane(scalar_constant, chance(60) ? with_lanes(type, 1) : type));
}

static const char *cast(Type type)
{
    return format_text(type.lanes == 1 ? "(%s)" : "convert_%s", type_name(type));
}

static const char *pick_lanes(const char *text, Type from, unsigned lanes)
{
    if (from.lanes == 1)
        return lanes == 1 ? text
                          : format_text("(%s)(%s)", type_name(with_lanes(from, lanes)), text);
    text = format_text("(%s).s", text);
    for (unsigned i = 0; i < lanes; i++)
        text = format_text("%s%x", text, below(from.lanes));
    return text;
}

const Variable *find_variable(Type type, bool is_written, bool is_exact)
{
    const Variable *chosen = NULL;
    unsigned seen = 0;
    FOR_EACH (v, g.variables) {
        bool fits = is_exact ? same_type(v->type, type) : v->type.kind != REAL || type.kind == REAL;
        unsigned weight = v->is_fixed ? 1 : 4;
        if (fits && (is_written ? !v->is_fixed : v->is_uniform || !g.is_uniform) &&
            takes_over(&seen, weight))
            chosen = v;
    }
    return chosen;
}

const Pointer *find_pointer(bool is_written, bool is_shared)
{
    const Pointer *chosen = NULL;
    unsigned seen = 0;
    FOR_EACH (p, g.pointers)
        if ((is_written ? !p->is_fixed : p->is_fixed || !g.is_uniform) &&
            !(is_shared && !strcmp(p->space, "private")) && takes_over(&seen, 1))
            chosen = p;
    return chosen;
}

const char *place_at(const Pointer *pointer, Type type, bool may_be_loose)
{
    unsigned size = bytes_of(type);
    bool is_loose =
        may_be_loose && 2 * size <= pointer->bytes && chance(10) && g.features & BY_POCL;
    unsigned mask = is_loose ? pointer->bytes / 2 - 1 : (pointer->bytes - 1) & -size;
    const char *offset = chance(40) ? format_text("%u", below(pointer->bytes) & mask)
                                    : format_text("%s & %u", fill("$w", type), mask);
    return format_text("%s(%s, %s, %s, %s)", is_loose ? "NEAR" : "AT", pointer->space,
                       type_name(type), pointer->name, offset);
}

static const char *load(Type type)
{
    const char *text =
        type.lanes == 3 || bytes_of(type) > LOCAL_ITEM_BYTES || (type.lanes > 1 && chance(20))
            ? fill("vload$LANES($w & 3, (global const $E *)in + `0 1 5`)", type)
            : place_at(find_pointer(false, false), type, true);
    return type.kind == REAL ? format_text("QUIET(%s)", text) : text;
}

static const char *leaf(Type type)
{
    if (g.depth <= MAX_DEPTH + 1 && chance(g.features & GLOBAL ? 16 : 6))
        return load(type);
    const Variable *exact = chance(75) ? find_variable(type, false, true) : NULL;
    Variable v = *(exact ? exact : find_variable(type, false, false));
    const char *text = fill(v.name, v.type);
    if (exact)
        return text;
    if (v.type.lanes != type.lanes)
        text = pick_lanes(text, v.type, type.lanes);
    return format_text("%s(%s)", cast(type), text);
}

/* Expressions */

static bool must_end(Type type)
{
    g.budget -= (int)(type.lanes * (type.bits == 64 ? 3 : 2) / 2);
    return g.depth > MAX_DEPTH - (type.lanes > 4) || g.budget < 0 || chance(22 * (g.depth - 1));
}

static const char *expression(Type type)
{
    unsigned id = ++g.parts;
    size_t earlier = g.current->parts.count;
    g.depth++;
    const char *text = must_end(type) ? leaf(type)
                                      : format_text("(%s)(%s)", type_name(type),
                                                    fill(choose_form(expressions, type), type));
    g.depth--;
    const char *stub =
        format_text("(%s)(%s)STUB(%u)", type_name(type), type_name(with_lanes(type, 1)), id);
    return end_part(id, earlier, text, stub);
}

static const char *condition(Type unused)
{
    (void)unused;
    unsigned id = ++g.parts;
    size_t earlier = g.current->parts.count;
    bool was_uniform = g.is_uniform;
    Type type = usual_type();
    type.lanes = chance(85) ? 1 : type.lanes;
    g.is_uniform |= chance(15);
    g.depth++;
    const char *form = must_end(type) ? "$w & `1 2 4` ? 1 : 0" : choose_form(conditions, type);
    const char *text = format_text("(%s)", fill(form, type));
    g.depth--;
    g.is_uniform = was_uniform;
    return end_part(id, earlier, text, format_text("(STUB(%u) & 1)", id));
}

/* Left to themselves, many conditions would never hold, and the code under them never run. */
static const char *test(Type type)
{
    return fill(g.is_uniform || chance(45) ? "$cond"
                                           : "$cond != (gid * `1 5 11 23` >> `0 1 2 3 4` & 1)",
                type);
}

static const char *mask(Type type)
{
    return type.lanes == 1 ? condition(type) : fill("($a $compare $a)", type);
}

static const char *word(Type unused)
{
    (void)unused;
    int depth = g.depth;
    g.depth += chance(70) ? MAX_DEPTH : 0;
    const char *text = expression(word_type);
    g.depth = depth;
    return text;
}

static const char *long_word(Type unused)
{
    (void)unused;
    return expression((Type){UNSIGNED, 64, 1});
}

static const char *as_signed(Type type)
{
    return expression(with_kind(type, SIGNED));
}

static const char *as_unsigned(Type type)
{
    return expression(with_kind(type, UNSIGNED));
}

static const char *as_real(Type type)
{
    return expression(with_kind(type, REAL));
}

static const char *any_integer(Type type)
{
    return expression(with_lanes(random_type(INTEGER), type.lanes));
}

static const char *any_real(Type type)
{
    return expression(with_lanes(random_type(REAL), type.lanes));
}

static const char *narrow(Type type)
{
    Type small = random_type(INTEGER);
    return expression((Type){small.kind, MAX(MIN(small.bits, type.bits / 2), 8), type.lanes});
}

static const char *element(Type type)
{
    return expression(with_lanes(type, 1));
}

static const char *elements(Type type)
{
    return type.lanes > 4 ? element(type) : each_lane(expression, type);
}

static const char *swizzle(Type type)
{
    Type from = with_lanes(type, 2 + below(3));
    return pick_lanes(expression(from), from, type.lanes);
}

/* As many bits, in other elements. */
static const char *reshaped(Type type)
{
    unsigned bits = type.bits * type.lanes, size = 8U << below(4);
    size = MAX(MIN(size, bits), bits / 16);
    return expression((Type){UNSIGNED, size, bits / size});
}

static const char *observed(Type type)
{
    const char *form = type.kind == REAL ? "as_$U(WITHOUT_NAN($a1))" : "as_$U($a)";
    const char *text = pick_lanes(fill(form, type), type, 1);
    return type.bits == 64 ? format_text("folded(%s)", text) : text;
}

static const char *count(Type type)
{
    unsigned bits = chance(40) ? 8 * below(type.bits / 8) : below(type.bits);
    return format_text("(%s)%u", type_name(with_lanes(type, 1)), bits);
}

static const char *divisor(Type type)
{
    uint64_t number = edge_integer(g.random, type.bits) >> (type.kind == SIGNED);
    return format_text("(%s)(%s)%" PRIu64 "UL", type_name(type), type_name(with_lanes(type, 1)),
                       MAX(number, 2));
}

static const char *odd_type(Type unused)
{
    (void)unused;
    return format_text("unsigned _BitInt(%u)", 5 + below(chance(70) ? 59 : 100));
}

static const char *wide_type(Type unused)
{
    (void)unused;
    return format_text("unsigned _BitInt(%u)", 65 + below(64));
}

static const char *id_of_item(Type unused)
{
    (void)unused;
    return g.is_uniform ? "(u0 & 31)" : g.features & IN_KERNEL && chance(50) ? "lid" : "gid";
}

const Hole value_holes[] = {
    {"a", expression},
    {"k", constant},
    {"w", word},
    {"long", long_word},
    {"signed", as_signed},
    {"unsigned", as_unsigned},
    {"float", as_real},
    {"integer", any_integer},
    {"real", any_real},
    {"narrow", narrow},
    {"element", element},
    {"elements", elements},
    {"swizzle", swizzle},
    {"reshaped", reshaped},
    {"observed", observed},
    {"cond", condition},
    {"test", test},
    {"mask", mask},
    {"cast", cast},
    {"count", count},
    {"divisor", divisor},
    {"odd", odd_type},
    {"wide", wide_type},
    {"id", id_of_item},
    {0},
};
