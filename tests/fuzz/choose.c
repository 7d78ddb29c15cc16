/* Random choices. POSIX fixes the sequence of nrand48, so a seed means the same everywhere. */
#include "tests/fuzz/fuzz.h"

#include <math.h>

Generator g;

void seed_random(unsigned short random[3], uint64_t seed)
{
    seed = (seed + 1) * 0x9e3779b97f4a7c15;
    seed = (seed ^ seed >> 29) * 0x9e3779b97f4a7c15;
    for (int i = 0; i < 3; i++)
        random[i] = seed >> 16 * (i + 1);
}

static unsigned draw(unsigned short random[3], unsigned limit)
{
    return (uint64_t)nrand48(random) * limit >> 31;
}

unsigned below(unsigned limit)
{
    return draw(g.random, limit);
}

bool chance(unsigned percent)
{
    return below(100) < percent;
}

bool takes_over(unsigned *total, unsigned weight)
{
    *total += weight;
    return below(*total) < weight;
}

uint64_t edge_integer(unsigned short random[3], unsigned bits)
{
    uint64_t number = 0;
    for (int i = 0; i < 4; i++)
        number = number << 16 | draw(random, 1 << 16);
    unsigned nearby = draw(random, 3) - 1, bytes = 1U << draw(random, __builtin_ctz(bits) - 2);
    switch (draw(random, 8)) {
    case 0: number %= 10; break;
    case 1: number = (UINT64_C(1) << draw(random, bits)) + (int)nearby; break;
    case 2: number = (UINT64_C(1) << (8 * bytes - 1) << draw(random, 2)) + (int)nearby; break;
    case 3:
    case 4: number >>= 63 - draw(random, bits); break;
    default: break;
    }
    return (draw(random, 4) ? number : -number) & UINT64_MAX >> (64 - bits);
}

double edge_real(unsigned short random[3])
{
    static const double special[] = {0,       0,        1,        1,        0.5,    1.5,    2.5,
                                     255,     65535,    0x1p23,   0x1p31,   0x1p32, 0x1p63, 0x1p64,
                                     0x1p127, 0x1p-126, 0x1p-140, INFINITY, NAN};
    double number = draw(random, 1 << 24);
    number = draw(random, 3) ? ldexp(number, (int)draw(random, 16) - 28)
                             : special[draw(random, COUNT_OF(special))];
    return draw(random, 3) ? number : -number;
}

Type random_type(unsigned kinds)
{
    static const unsigned sizes[] = {8, 16, 32, 32, 32, 64}, lanes[] = {2, 2, 2, 3, 3, 4, 4, 8, 16};
    Type type = {chance(50) ? SIGNED : UNSIGNED, 0, 1};
    type.bits = g.features & SUB_GROUPS ? 32 : sizes[below(COUNT_OF(sizes))];
    if (kinds == REAL || (kinds & REAL && g.features & REALS && chance(40)))
        type = (Type){REAL, g.features & DOUBLES && chance(50) ? 64 : 32, 1};
    if (g.features & VECTORS && chance(40))
        type.lanes = lanes[below(COUNT_OF(lanes))];
    type.lanes = MIN(type.lanes, 8 * LOCAL_ITEM_BYTES / type.bits);
    return type;
}

static bool applies(unsigned needs, Type type)
{
    static const unsigned groups[] = {KINDS, SIZES, SHAPES};
    unsigned shape = type.lanes == 1   ? SCALAR
                     : type.lanes == 3 ? THREE
                     : type.lanes > 4  ? LONG
                                       : SHORT;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (needs & groups[i] && !(needs & groups[i] & (type.kind | type.bits | shape)))
            return false;
        needs &= ~groups[i];
    }
    return !(needs & ~g.features);
}

const char *choose_form(const Form *forms, Type type)
{
    const Form *chosen = NULL;
    unsigned total = 0;
    for (const Form *form = forms; form->weight; form++)
        if (applies(form->needs, type) && takes_over(&total, form->weight))
            chosen = form;
    if (!chosen)
        fail_internal("no form for %s", type_name(type));
    g.budget -= chosen->needs & COSTLY ? 10 * (int)type.lanes : 0;
    return chosen->text;
}

const char *type_name(Type type)
{
    static const char *const integers[] = {"char", "short", "int", "long"};
    const char *element = type.kind != REAL ? integers[__builtin_ctz(type.bits / 8)]
                          : type.bits == 32 ? "float"
                                            : "double";
    return format_text("%s%s%.0u", type.kind == UNSIGNED ? "u" : "", element,
                       type.lanes > 1 ? type.lanes : 0);
}
