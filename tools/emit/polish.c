/* Small gains that show only once the hardware's instructions are known. Each looks within a run
 * that no label or jump interrupts. */
#include "tools/emit/native.h"

#include <string.h>

enum { WINDOW = 16, FILL_WINDOW = 64, WORTH_CROSSING = 32 };

/* Nothing may pass a change of mask or of mode, a wait, or a thread switch. */
static bool ends_run(const Native *native)
{
    return native->op == OP_LABEL || opcode_has(native->op, JUMPS) || native->op == OP_RET ||
           native->op == OP_SYNC || native->op == OP_WAIT || native->switches_thread ||
           writes_architecture(native, ARF_CONTROL);
}

static bool writes_source_of(const Native *earlier, const Native *later)
{
    for (int i = 0; i < later->source_count; i++)
        if (overlap(extent_of(earlier, -1), extent_of(later, i)))
            return true;
    return false;
}

/* Whether its extents tell all that it depends on. */
static bool is_plain(const Native *native)
{
    for (int i = 0; i < native->source_count; i++)
        if (native->sources[i].file == REGION_ARF || is_indirect(&native->sources[i]))
            return false;
    return !native->predicate && !native->condition && !native->writes_accumulator &&
           !native->symbol;
}

/* Whether `earlier` may write the slot that `later` fills from, or names the scratch surface anew.
 * A wide value takes two slots. */
static bool affects_fill(const Native *earlier, const Native *later)
{
    const Inst *store = earlier->inst, *fill = later->inst;
    if (fill->op != OP_FILL)
        return false;
    if (earlier->op != OP_SEND)
        return writes_architecture(earlier, ARF_ADDRESS);
    if (!store)
        return true;
    return store->op == OP_SPILL ? abs((int)(store->result.value - fill->sources->value)) < 2
                                 : store->op == OP_STORE && store->access.memory == MEMORY_PRIVATE;
}

/* A message waits for what stages its address, and the next instruction often for a fill. Those go
 * up: a fill as far as it can, and staging half the way, to stay clear of what it depends on. */
static void start_early(const Code *code, Native *native)
{
    const Inst *inst = native->inst;
    bool fills = inst && inst->op == OP_FILL && (native->op == OP_SEND || native->op == OP_ADD);
    bool stages =
        inst && inst->access.address_words && (native->op == OP_MOV || native->op == OP_SHR) &&
        native->result.file == REGION_GRF && native->result.value >= staging_start(code->kernel);
    if ((!fills && !stages) || !is_plain(native))
        return;
    Native *place = native;
    while (place > code->natives.items && native - place < (fills ? FILL_WINDOW : WINDOW) &&
           !ends_run(place - 1) && !writes_source_of(place - 1, native) &&
           !writes_source_of(native, place - 1) &&
           !overlap(extent_of(place - 1, -1), extent_of(native, -1)) &&
           !affects_fill(place - 1, native))
        place--;
    place += fills ? 0 : (native - place) / 2;
    Native moved = *native;
    memmove(place + 1, place, (native - place) * sizeof *place);
    *place = moved;
}

/* A move of floats keeps every bit, if its source lies as its result does. */
static bool can_move_as_float(const Native *move)
{
    const Region *from = &move->sources[0], *to = &move->result;
    if (move->op != OP_MOV || move->saturates || move->condition || from->modifiers ||
        to->file != REGION_GRF || from->file != REGION_GRF || to->horizontal != 1 ||
        types[to->type].is_real || types[from->type].is_real || types[to->type].size != 4 ||
        types[from->type].size != 4)
        return false;
    Extent extent = extent_of(move, 0);
    bool is_packed = from->width == 1 ? from->vertical == 1
                                      : from->horizontal == 1 && from->vertical == from->width;
    return extent.end - extent.first == 4 ||
           (is_packed && from->value % GRF_BYTES == to->value % GRF_BYTES);
}

/* Through its pipe, which takes eight lanes at a time. */
static int passes(const Native *native)
{
    return opcode_has(native->op, OUT_OF_ORDER) ? 0 : (native->lanes + 7) / 8;
}

/* The two pipes issue side by side, so moves go to the one with less to do. Waits between them cost
 * more, so a small excess stays. */
static void balance_pipes(Native *first, const Native *end)
{
    int excess = 0;
    for (const Native *native = first; native < end; native++)
        excess += types[native->result.type].is_real ? -passes(native) : passes(native);
    for (Native *native = first; native < end && excess > WORTH_CROSSING; native++)
        if (can_move_as_float(native)) {
            native->result.type = native->sources[0].type = TYPE_F;
            excess -= 2 * passes(native);
        }
}

void polish(Code *code)
{
    Native *run = code->natives.items;
    FOR_EACH (native, code->natives) {
        if (!ends_run(native) && native != &LAST(code->natives)) {
            start_early(code, native);
        } else if (ir.device->scoreboard == SCOREBOARD_OF_TWO_PIPES) {
            balance_pipes(run, native);
            run = native;
        }
    }
}
