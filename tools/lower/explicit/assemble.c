/* Puts a register together from units that lie anywhere: as one value that is there already, as one
 * region, as an arithmetic series of constants, or else by moves of as many units as will go. */
#include "tools/lower/explicit/rows.h"

#include <string.h>

typedef struct {
    enum { IMPOSSIBLE, UNDEFINED, WHOLE, REGION } kind;
    Unit first, second; /* the registers, in order */
    unsigned start;
    RegionShape shape;
} Plan;

Value dword_of(Unit unit)
{
    Value x = bits_of(unit.source);
    return resize(unit.word ? binary_with(LLVMLShr, x, 32) : x, ir.i32, type_of(x) == ir.i1);
}

static bool same_register(Unit a, Unit b)
{
    return a.source == b.source && a.word == b.word && a.is_uniform == b.is_uniform;
}

/* `bytes` counts through both registers, and is negative for a lane that may read anything. */
static bool fits_shape(Plan *plan, const int *bytes, unsigned size)
{
    int start = -1;
    for (unsigned lane = 0; lane < ROW_LANES; lane++) {
        int byte = region_element(plan->shape, lane) * size;
        if (bytes[lane] >= 0 && start < 0)
            start = bytes[lane] - byte;
        if (bytes[lane] >= 0 && (start < 0 || bytes[lane] != start + byte))
            return false;
    }
    unsigned last = start + region_element(plan->shape, ROW_LANES - 1) * size;
    plan->start = start;
    return start < ROW_BYTES && (plan->second.source || last < ROW_BYTES) &&
           is_region_shape(plan->shape, start, size);
}

static bool find_shape(Plan *plan, const Unit *units, unsigned size)
{
    int bytes[ROW_LANES];
    for (unsigned lane = 0; lane < ROW_LANES; lane++)
        bytes[lane] =
            !units[lane].source
                ? -1
                : units[lane].byte + (same_register(units[lane], plan->first) ? 0 : ROW_BYTES);
    RegionShape *shape = &plan->shape;
    for (shape->width = 1; shape->width <= 4; shape->width *= 2)
        for (shape->vertical = 0; shape->vertical <= 32; shape->vertical += MAX(shape->vertical, 1))
            for (shape->horizontal = 0; shape->horizontal <= (shape->width > 1 ? 4 : 0);
                 shape->horizontal += MAX(shape->horizontal, 1))
                if (fits_shape(plan, bytes, size))
                    return true;
    return false;
}

static Plan plan_row(const Unit *units, unsigned size)
{
    Plan plan = {.kind = UNDEFINED};
    for (unsigned lane = 0; lane < ROW_LANES; lane++) {
        Unit unit = units[lane];
        unsigned start = unit.is_uniform ? unit.byte : unit.byte - 4 * lane;
        if (!unit.source)
            continue;
        if (!plan.first.source)
            plan = (Plan){.kind = start < 4 ? WHOLE : REGION, .first = unit, .start = start};
        if (!plan.second.source && !same_register(unit, plan.first))
            plan.second = unit;
        if (!same_register(unit, plan.first) && !same_register(unit, plan.second))
            return (Plan){.kind = IMPOSSIBLE};
        if (start != plan.start || plan.second.source)
            plan.kind = REGION;
    }
    if (plan.kind != REGION)
        return plan;
    if (plan.first.is_uniform || plan.second.is_uniform || !find_shape(&plan, units, size))
        plan.kind = IMPOSSIBLE;
    return plan;
}

static Value region_of(Value first, Value second, unsigned start, unsigned size, RegionShape shape)
{
    return gen_like(GEN_REGION,
                    VALUES(first, second ? second : LLVMGetPoison(ir.i32), word(start), word(size),
                           word(shape.vertical), word(shape.width), word(shape.horizontal)));
}

static Value build_plan(Plan plan, unsigned size)
{
    if (plan.kind == UNDEFINED)
        return LLVMGetPoison(ir.i32);
    Value first = dword_of(plan.first);
    if (plan.kind == WHOLE)
        return binary_with(LLVMLShr, first, 8 * plan.start);
    return region_of(first, plan.second.source ? dword_of(plan.second) : NULL, plan.start, size,
                     plan.shape);
}

bool is_one_region(const Unit units[ROW_LANES], unsigned size)
{
    return plan_row(units, size).kind != IMPOSSIBLE;
}

/* Takes the register that has the most units in their places already, and forgets those. */
static Value take_base(Unit *left, unsigned size)
{
    unsigned count = ROW_BYTES / size, most = 0;
    uint32_t in_place = 0, best = 0;
    for (unsigned i = 0; i < count; i++)
        if (left[i].source && left[i].byte == i * size % (left[i].is_uniform ? 4 : ROW_BYTES))
            in_place |= UINT32_C(1) << i;
    unsigned wanted = 0;
    for (unsigned i = 0; i < count; i++)
        wanted += left[i].source != NULL;
    while (in_place) {
        uint32_t same = 0;
        for (unsigned i = 0; i < count; i++)
            if (in_place >> i & 1 && same_register(left[i], left[__builtin_ctz(in_place)]))
                same |= UINT32_C(1) << i;
        in_place &= ~same;
        if ((unsigned)__builtin_popcount(same) > most) {
            most = __builtin_popcount(same);
            best = same;
        }
    }
    if (most * ROW_LANES < wanted) /* a move would write them with their neighbours */
        best = 0;
    Value base = best ? dword_of(left[__builtin_ctz(best)]) : LLVMGetPoison(ir.i32);
    for (unsigned i = 0; i < count; i++)
        if (best >> i & 1)
            left[i].source = NULL;
    return base;
}

/* The move that starts at unit `first` and writes the most of those that are left. */
static Value best_move(Value row, const Unit *units, Unit *left, unsigned first, unsigned size)
{
    unsigned most = 0, best_stride = 1, best_lanes = 1;
    Plan best = {.kind = UNDEFINED};
    for (unsigned stride = 1; stride <= 4; stride *= 2)
        for (unsigned lanes = 1;
             lanes <= ROW_LANES && first + (lanes - 1) * stride < ROW_BYTES / size; lanes *= 2) {
            Unit moved[ROW_LANES] = {0};
            unsigned gain = 0;
            for (unsigned i = 0; i < lanes; i++) {
                moved[i] = units[first + i * stride];
                gain += left[first + i * stride].source != NULL;
            }
            Plan plan = gain > most ? plan_row(moved, size) : (Plan){.kind = IMPOSSIBLE};
            if (plan.kind == IMPOSSIBLE)
                continue;
            most = gain;
            best = plan;
            best_stride = stride;
            best_lanes = lanes;
        }
    for (unsigned i = 0; i < best_lanes; i++)
        left[first + i * best_stride].source = NULL;
    Value moved = build_plan(best, size);
    return gen_like(GEN_MOVE, VALUES(row, moved, word(first * size), word(size), word(best_stride),
                                     word(best_lanes)));
}

Value assemble_packed(const Unit *units, unsigned size)
{
    Unit left[ROW_BYTES];
    memcpy(left, units, ROW_BYTES / size * sizeof *left);
    Value row = take_base(left, size);
    for (unsigned i = 0; i < ROW_BYTES / size; i++)
        if (left[i].source)
            row = best_move(row, units, left, i, size);
    return row;
}

static uint32_t common_divisor(uint32_t a, uint32_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* Constants that are a base plus a step times at most 15, from one immediate. Else NULL. */
static Value build_series(const Unit *units)
{
    int64_t numbers[ROW_LANES], least = INT32_MAX, most = INT32_MIN;
    for (unsigned lane = 0; lane < ROW_LANES; lane++) {
        uint64_t number = 0;
        if (units[lane].source && !get_constant(dword_of(units[lane]), &number))
            return NULL;
        numbers[lane] = (int32_t)(number >> 8 * units[lane].byte);
        least = units[lane].source ? MIN(least, numbers[lane]) : least;
        most = units[lane].source ? MAX(most, numbers[lane]) : most;
    }
    uint32_t step = 0, nibbles = 0;
    for (unsigned lane = 0; lane < ROW_LANES; lane++)
        step = units[lane].source ? common_divisor(step, numbers[lane] - least) : step;
    if (!step || (most - least) / step > 15)
        return step ? NULL : word(least);
    bool is_signed = (most - least) / step > 7;
    int64_t base = least + (is_signed ? 8 * (int64_t)step : 0);
    for (unsigned lane = 0; lane < ROW_LANES; lane++)
        if (units[lane].source)
            nibbles |= (uint32_t)((numbers[lane] - base) / step & 15) << 4 * lane;
    Value words = gen_like(GEN_NIBBLES, VALUES(word(nibbles)));
    words = resize(region_of(words, NULL, 0, 2, (RegionShape){1, 1, 0}), ir.i16, false);
    return binary_with(LLVMAdd, binary_with(LLVMMul, resize(words, ir.i32, is_signed), step), base);
}

static Value move_into_lanes(const Unit *units, unsigned size)
{
    Unit spread[ROW_BYTES] = {0};
    for (unsigned lane = 0; lane < ROW_LANES; lane++)
        spread[lane * 4 / size] = units[lane];
    return assemble_packed(spread, size);
}

Value assemble_lanes(const Unit units[ROW_LANES], unsigned size)
{
    Plan plan = plan_row(units, size);
    if (plan.kind != IMPOSSIBLE)
        return build_plan(plan, size);
    for (unsigned lane = 0; lane < ROW_LANES; lane++)
        if (units[lane].source && !LLVMIsConstant(units[lane].source))
            return move_into_lanes(units, size);
    if (position.before_loops)
        LLVMPositionBuilderBefore(ir.builder, position.before_loops);
    Value row = build_series(units);
    row = row ? row : move_into_lanes(units, size);
    build_before(position.current);
    return row;
}
