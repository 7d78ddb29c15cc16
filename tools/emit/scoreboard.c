/* The software scoreboard. The hardware does not track the registers, so each instruction says what
 * it waits for: an in-order instruction by its distance, an out-of-order one by a token that it
 * set. What is in flight at each label is found by data flow over the jumps that a thread can take.
 */
#include "tools/emit/native.h"

#include <string.h>

enum {
    TOKENS = 16,
    PIPE_DEPTH = 10, /* an in-order instruction is done once this many have followed it */
    MAX_DISTANCE = 7,
};

enum { INTEGER_PIPE, FLOAT_PIPE, PIPES, NO_PIPE = PIPES };
enum { READ, WRITE, USES };

/* Flags and the accumulator are tracked as further registers, between two pipes only. */
enum { FIRST_FLAG = MAX_GRFS, ACCUMULATOR = FIRST_FLAG + 2, TRACKED = ACCUMULATOR + 6 };

typedef struct {
    /* How many more instructions of that pipe must pass before a use of the register is done. */
    uint8_t remaining[PIPES][USES][TRACKED];
    uint16_t tokens[USES][TRACKED];
    uint16_t unmasked_tokens;
} InFlight;

typedef struct {
    uint8_t distances[PIPES];
    uint16_t results, sources; /* sets of tokens */
    bool needs_sync;           /* the instruction itself may be skipped, so cannot carry those */
} Waits;

typedef struct {
    Extent extent;
    int use;
} Touch;

typedef struct {
    Touch items[8];
    int count;
} Touches;

/* Each pipe's instructions are counted. Since the last label, the count at each dword's last use is
 * kept here, and `now.remaining` stays as it was at that label. */
typedef struct {
    uint32_t clock, clock_at_label;
    uint32_t by_dword[USES][TRACKED * GRF_DWORDS], by_register[USES][TRACKED];
} PipeState;

typedef struct {
    Code *code;
    InFlight **at_label, now; /* NULL for a label that no jump leads to */
    bool *is_stale;           /* by label: what follows it must be looked at again */
    Waits *waits;
    PipeState pipes[PIPES];
} Scoreboard;

static bool has_two_pipes(void)
{
    return ir.device->scoreboard == SCOREBOARD_OF_TWO_PIPES;
}

static int pipe_of(const Native *native)
{
    if (opcode_has(native->op, OUT_OF_ORDER) || native->op == OP_SYNC || native->op == OP_NOP)
        return NO_PIPE;
    return has_two_pipes() && types[native->result.type].is_real ? FLOAT_PIPE : INTEGER_PIPE;
}

static unsigned first_register(Extent extent)
{
    return extent.first / GRF_BYTES;
}

static unsigned end_register(Extent extent)
{
    return (extent.end + GRF_BYTES - 1) / GRF_BYTES;
}

static void touch(Touches *touches, Extent extent, int use)
{
    if (extent.first < extent.end)
        touches->items[touches->count++] = (Touch){extent, use};
}

static void touch_special(Touches *touches, unsigned number, int use)
{
    touch(touches, (Extent){number * GRF_BYTES, number * GRF_BYTES + 1}, use);
}

/* Wa_22012725308: the hardware keeps these coherent only within a pipe. */
static void touch_architecture(Touches *touches, const Native *native)
{
    for (int i = -1; i < native->source_count; i++) {
        const Region *region = i < 0 ? &native->result : &native->sources[i];
        unsigned number = region->file == REGION_ARF ? region->value / GRF_BYTES : 0;
        if (number / 16 == ARF_FLAG / 16 || number == ARF_ACCUMULATOR)
            touch_special(touches,
                          number == ARF_ACCUMULATOR ? ACCUMULATOR : FIRST_FLAG + number % 2, i < 0);
    }
    if (native->predicate)
        touch_special(touches, FIRST_FLAG + native->flag / 2, READ);
    if (native->condition && native->op != OP_SEL && native->op != OP_CSEL)
        touch_special(touches, FIRST_FLAG + native->flag / 2, WRITE);
    if (native->writes_accumulator)
        touch_special(touches, ACCUMULATOR, WRITE);
}

/* Wa_14018126777: two sources in one register are fetched together, and so is all of it. */
static void widen_shared_sources(Touches *touches)
{
    for (Touch *a = touches->items; a < touches->items + touches->count; a++)
        for (Touch *b = touches->items; b < a; b++)
            if (first_register(a->extent) < end_register(b->extent) &&
                first_register(b->extent) < end_register(a->extent))
                a->extent = (Extent){first_register(a->extent) * GRF_BYTES,
                                     end_register(a->extent) * GRF_BYTES};
}

static Touches touches_of(const Native *native)
{
    Touches touches;
    touches.count = 0;
    for (int i = 0; i < native->source_count; i++)
        touch(&touches, extent_of(native, i), READ);
    if (ir.device->workarounds & WA_SHARED_SOURCE_REGISTER)
        widen_shared_sources(&touches);
    touch(&touches, extent_of(native, -1), WRITE);
    if (has_two_pipes())
        touch_architecture(&touches, native);
    return touches;
}

/* More than PIPE_DEPTH if that use is done. */
static unsigned distance_to(const Scoreboard *s, int pipe, int use, Extent extent)
{
    const PipeState *state = &s->pipes[pipe];
    uint32_t latest = 0;
    for (unsigned i = extent.first / 4; i < (extent.end + 3) / 4; i++)
        latest = MAX(latest, state->by_dword[use][i]);
    if (latest > state->clock_at_label)
        return state->clock + 1 - latest;
    unsigned remaining = 0;
    for (unsigned i = first_register(extent); i < end_register(extent); i++)
        remaining = MAX(remaining, s->now.remaining[pipe][use][i]);
    return PIPE_DEPTH + 1 - remaining + state->clock - state->clock_at_label;
}

/* Within a pipe nothing overtakes, so there only a read of a general register has to wait. */
static unsigned find_distance(const Scoreboard *s, int pipe, bool is_own, const Touches *touches)
{
    unsigned nearest = PIPE_DEPTH + 1;
    for (const Touch *t = touches->items; t < touches->items + touches->count; t++) {
        if (is_own && (t->use == WRITE || first_register(t->extent) >= MAX_GRFS))
            continue;
        for (int use = t->use == WRITE ? READ : WRITE; use < USES; use++) {
            unsigned distance = distance_to(s, pipe, use, t->extent);
            nearest = MIN(nearest, distance);
        }
    }
    return nearest > PIPE_DEPTH ? 0 : MIN(nearest, MAX_DISTANCE);
}

static void retire(Scoreboard *s, int use, uint16_t tokens)
{
    for (int i = 0; tokens && i < TRACKED; i++)
        s->now.tokens[use][i] &= ~tokens;
}

/* Tokens are by whole register, which also covers math's habit of writing all of one. */
static void find_token_waits(Scoreboard *s, const Native *native, const Touches *touches,
                             Waits *waits)
{
    for (const Touch *t = touches->items; t < touches->items + touches->count; t++)
        for (unsigned i = first_register(t->extent); i < end_register(t->extent); i++) {
            waits->results |= s->now.tokens[WRITE][i];
            waits->sources |= t->use == WRITE ? s->now.tokens[READ][i] : 0;
        }
    for (int i = 0; native->ends_thread && i < TRACKED; i++)
        waits->results |= s->now.tokens[WRITE][i];
    /* Wa_1407528679: with all its lanes off an instruction may be dropped, wait and all, and a
     * later one that ignores the mask would rely on that wait. */
    uint16_t own = native->token_use == TOKEN_SET ? 1 << native->token : 0;
    if (native->is_partial && !native->ignores_mask) {
        waits->results |= own & s->now.unmasked_tokens;
        waits->needs_sync = (waits->results | waits->sources) & s->now.unmasked_tokens;
    }
    waits->sources &= ~waits->results;

    /* Setting a token waits until it is free. */
    bool awaits_all = native->op == OP_SYNC && native->function == SYNC_WRITES;
    uint16_t done = awaits_all ? UINT16_MAX : waits->results | own;
    retire(s, WRITE, done);
    retire(s, READ, done | waits->sources);
    s->now.unmasked_tokens = (s->now.unmasked_tokens & ~done) | (native->ignores_mask ? own : 0);
}

static void note_touch(Scoreboard *s, const Native *native, int pipe, const Touch *t)
{
    for (unsigned i = first_register(t->extent); i < end_register(t->extent); i++)
        if (pipe != NO_PIPE)
            s->pipes[pipe].by_register[t->use][i] = s->pipes[pipe].clock;
        else if (native->token_use == TOKEN_SET && i < MAX_GRFS)
            s->now.tokens[t->use][i] |= 1 << native->token;
    for (unsigned i = t->extent.first / 4; pipe != NO_PIPE && i < (t->extent.end + 3) / 4; i++)
        s->pipes[pipe].by_dword[t->use][i] = s->pipes[pipe].clock;
}

static Waits step(Scoreboard *s, const Native *native)
{
    Touches touches = touches_of(native);
    Waits waits = {0};
    int own = pipe_of(native);
    for (int pipe = 0; pipe <= has_two_pipes(); pipe++)
        waits.distances[pipe] = find_distance(s, pipe, pipe == own, &touches);
    find_token_waits(s, native, &touches, &waits);
    if (own != NO_PIPE)
        s->pipes[own].clock++;
    for (int i = 0; i < touches.count; i++)
        note_touch(s, native, own, &touches.items[i]);
    return waits;
}

static void flow_to(Scoreboard *s, uint32_t label)
{
    InFlight *into = s->at_label[label], before = *into;
    into->unmasked_tokens |= s->now.unmasked_tokens;
    for (int use = 0; use < USES; use++) {
        for (int i = 0; i < TRACKED; i++)
            into->tokens[use][i] |= s->now.tokens[use][i];
        for (int pipe = 0; pipe <= has_two_pipes(); pipe++) {
            const PipeState *state = &s->pipes[pipe];
            int since = state->clock - state->clock_at_label;
            for (int i = 0; i < TRACKED; i++) {
                int age = state->clock - state->by_register[use][i];
                int remaining =
                    age < since ? PIPE_DEPTH - age : s->now.remaining[pipe][use][i] - since;
                into->remaining[pipe][use][i] = MAX(into->remaining[pipe][use][i], remaining);
            }
        }
    }
    s->is_stale[label] |= memcmp(into, &before, sizeof before) != 0;
}

/* One sweep through the code, past the parts whose start is as it was. */
static bool sweep(Scoreboard *s, bool is_first)
{
    bool is_walking = is_first, again = false;
    FOR_EACH (native, s->code->natives) {
        if (native->op == OP_LABEL && s->at_label[native->label]) {
            if (is_walking)
                flow_to(s, native->label);
            is_walking = is_first || s->is_stale[native->label];
            s->is_stale[native->label] = false;
            if (is_walking)
                s->now = *s->at_label[native->label];
            for (int pipe = 0; pipe < PIPES; pipe++)
                s->pipes[pipe].clock_at_label = s->pipes[pipe].clock;
        } else if (is_walking && native->op != OP_LABEL) {
            s->waits[native - s->code->natives.items] = step(s, native);
            if (opcode_has(native->op, JUMPS))
                flow_to(s, native->resume);
            if (native->jumps_back) {
                flow_to(s, native->label);
                again |= s->is_stale[native->label];
            }
        }
    }
    return again;
}

static void wait_for_tokens(Code *code, unsigned tokens, TokenUse use)
{
    if (tokens & (tokens - 1)) {
        Native *sync = add_sync(code, use == TOKEN_RESULT ? SYNC_WRITES : SYNC_READS);
        sync->sources[sync->source_count++] = immediate_region(tokens, TYPE_UD);
    } else if (tokens) {
        Native *sync = add_sync(code, SYNC_NOP);
        sync->token = __builtin_ctz(tokens);
        sync->token_use = use;
    }
}

static void set_distance(Native *native, const uint8_t distances[PIPES])
{
    unsigned integer = distances[INTEGER_PIPE], real = distances[FLOAT_PIPE];
    native->distance = integer && real ? MIN(integer, real) : integer | real;
    if (has_two_pipes() && native->distance)
        native->pipe = (integer && real) || native->op == OP_SEND ? PIPE_ALL
                       : real                                     ? PIPE_FLOAT
                                                                  : PIPE_INTEGER;
}

/* Beside a token there is no room to name a pipe: a send waits in all, and any other instruction
 * in the one that its sources' type implies. */
static bool fits_beside_token(Native *native)
{
    Pipe implied =
        native->source_count && types[native->sources[0].type].is_real ? PIPE_FLOAT : PIPE_INTEGER;
    if (native->pipe == implied && native->source_count)
        native->pipe = PIPE_IMPLIED;
    return native->pipe == PIPE_IMPLIED || native->op == OP_SEND;
}

/* An instruction has room for one token: with a distance, only to set it or to await its result. */
static void attach_waits(Code *code, Native native, Waits waits)
{
    set_distance(&native, waits.distances);
    if (native.token_use == TOKEN_SET && !fits_beside_token(&native)) {
        set_distance(add_sync(code, SYNC_NOP), waits.distances);
        native.distance = native.pipe = 0;
    }
    uint16_t *tokens = waits.results ? &waits.results : &waits.sources;
    if (pipe_of(&native) != NO_PIPE && !waits.needs_sync && *tokens &&
        (!native.distance || (waits.results && fits_beside_token(&native)))) {
        native.token = __builtin_ctz(*tokens);
        native.token_use = waits.results ? TOKEN_RESULT : TOKEN_SOURCES;
        *tokens &= *tokens - 1;
    }
    wait_for_tokens(code, waits.results, TOKEN_RESULT);
    wait_for_tokens(code, waits.sources, TOKEN_SOURCES);
    add_native(code, native);
}

static bool reads_state(const Native *native)
{
    return native->sources[0].file == REGION_ARF &&
           native->sources[0].value / GRF_BYTES == ARF_STATE;
}

static bool reads_indirectly(const Native *native)
{
    return is_indirect(&native->sources[0]) || is_indirect(&native->sources[1]);
}

/* Wa_16012061344: an indirect read must be over before the next instruction.
 * cr0 is not tracked at all, nor is a0 between two pipes. Wa_14013672992: nor is the thread's end.
 */
static bool waits_for_all(const Native *native, const Native *previous)
{
    return native->ends_thread || native->op == OP_RET || reads_state(native) ||
           writes_architecture(native, ARF_CONTROL) ||
           (previous && (writes_architecture(previous, ARF_CONTROL) || reads_state(previous) ||
                         reads_indirectly(previous))) ||
           (has_two_pipes() && writes_architecture(native, ARF_ADDRESS));
}

static void prepare(Scoreboard *s, Arena *arena)
{
    unsigned next_token = 0;
    FOR_EACH (native, s->code->natives) {
        if (opcode_has(native->op, OUT_OF_ORDER) && !native->ends_thread) {
            native->token = next_token++ % TOKENS;
            native->token_use = TOKEN_SET;
        }
        uint32_t targets[] = {native->resume, native->label};
        for (int i = 0; opcode_has(native->op, JUMPS) && i <= (native->op == OP_GOTO); i++)
            if (!s->at_label[targets[i]])
                s->at_label[targets[i]] = ARENA_ARRAY(arena, InFlight, 1);
    }
}

void add_waits(Code *code)
{
    Arena arena = {0};
    Scoreboard *s = ARENA_ARRAY(&arena, Scoreboard, 1);
    s->code = code;
    s->at_label = ARENA_ARRAY(&arena, InFlight *, code->label_count);
    s->is_stale = ARENA_ARRAY(&arena, bool, code->label_count);
    s->waits = ARENA_ARRAY(&arena, Waits, code->natives.count);
    prepare(s, &arena);
    for (bool is_first = true; sweep(s, is_first);)
        is_first = false;

    Natives plain = code->natives;
    code->natives = (Natives){0};
    RESERVE(code->natives, plain.count + plain.count / 4);
    const Native *previous = NULL;
    FOR_EACH (native, plain) {
        Waits waits = s->waits[native - plain.items];
        if (native->op == OP_LABEL) {
            if (s->at_label[native->label] || native->is_entry)
                add_native(code, *native);
            continue;
        }
        if (waits_for_all(native, previous))
            memset(waits.distances, 1, 1 + has_two_pipes());
        attach_waits(code, *native, waits);
        previous = native;
    }
    free(plain.items);
    arena_release(&arena);
}
