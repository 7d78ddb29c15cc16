/* The software scoreboard. The hardware does not track the registers, so each instruction says what
 * it waits for: an in-order instruction by its distance, an out-of-order one by a token that it
 * set. What is in flight at each label is found by data flow over the jumps that a thread can take.
 */
#include "tools/emit/native.h"

enum {
    TOKENS = 16,
    PIPE_DEPTH = 10, /* an in-order instruction is done once this many have followed it */
    MAX_DISTANCE = 7,
    DWORDS = GRF_COUNT * GRF_BYTES / 4,
};

typedef unsigned __int128 Registers;

typedef struct {
    Registers reads, writes;
} Touched;

typedef struct {
    Touched by_distance[PIPE_DEPTH], by_token[TOKENS];
    uint16_t unmasked_tokens;
} InFlight;

/* What one instruction must wait for. */
typedef struct {
    uint16_t results, sources; /* sets of tokens */
    bool needs_sync;           /* the instruction itself may be skipped, so cannot carry them */
} Waits;

typedef struct {
    Code *code;
    InFlight *at_label, now;
    bool *is_stale; /* by label: what follows it must be looked at again */
    bool *is_target;
    Waits *waits;
    /* In-order instructions are counted. Since the last label these say, for each dword, which one
     * touched it last; `now.by_distance` is as it was at that label. */
    uint32_t clock, clock_at_label, written[DWORDS], read[DWORDS];
    Touched recent[PIPE_DEPTH]; /* by clock */
} Scoreboard;

static Registers registers_of(Extent extent)
{
    if (extent.first == extent.end)
        return 0;
    unsigned first = extent.first / GRF_BYTES, count = (extent.end - 1) / GRF_BYTES + 1 - first;
    return (((Registers)1 << count) - 1) << first;
}

static bool uses_control_register(const Native *native)
{
    return native->result.file == REGION_ARF && native->result.value / GRF_BYTES == ARF_CONTROL;
}

static uint32_t latest(const uint32_t *clocks, Extent extent, uint32_t found)
{
    for (unsigned i = extent.first / 4; i < (extent.end + 3) / 4; i++)
        found = MAX(found, clocks[i]);
    return found;
}

static void stamp(uint32_t *clocks, Extent extent, uint32_t clock)
{
    for (unsigned i = extent.first / 4; i < (extent.end + 3) / 4; i++)
        clocks[i] = clock;
}

/* Wa_14018126777: two sources in one register are fetched together, and so is all of it. */
static Extent fetched(const Extent extents[4], int index)
{
    Extent own = extents[index];
    for (int i = 1; i < 4; i++)
        if (i != index && registers_of(extents[i]) & registers_of(own))
            return (Extent){own.first & -GRF_BYTES, round_up(own.end, GRF_BYTES)};
    return own;
}

/* In-order instructions cannot overtake each other, so between them only a read has to wait. */
static unsigned find_distance(const Scoreboard *s, const Native *native, const Extent extents[4],
                              Touched own)
{
    bool overtakes = opcode_has(native->op, OUT_OF_ORDER);
    uint32_t producer = 0;
    for (int i = 1; i < 4; i++)
        producer = latest(s->written, fetched(extents, i), producer);
    if (overtakes)
        producer = latest(s->read, extents[0], latest(s->written, extents[0], producer));
    if (producer > s->clock_at_label)
        return s->clock + 1 - producer;

    unsigned since = s->clock - s->clock_at_label;
    for (unsigned i = 0; since + i < PIPE_DEPTH; i++) {
        const Touched *earlier = &s->now.by_distance[i];
        if (earlier->writes & own.reads ||
            (overtakes && (earlier->writes | earlier->reads) & own.writes))
            return since + i + 1;
    }
    return PIPE_DEPTH + 1;
}

static Waits find_token_waits(Scoreboard *s, const Native *native, Touched own)
{
    Waits waits = {0};
    for (int token = 0; token < TOKENS; token++) {
        Touched *pending = &s->now.by_token[token];
        if (pending->writes & (own.reads | own.writes) ||
            (native->ends_thread && pending->writes)) {
            waits.results |= 1 << token;
            *pending = (Touched){0};
        } else if (pending->reads & own.writes) {
            waits.sources |= 1 << token;
            pending->reads = 0;
        }
    }
    /* Wa_1407528679: with all its lanes off an instruction may be dropped, wait and all, and a
     * later one that ignores the mask would rely on that wait. */
    if (native->is_partial && !native->ignores_mask) {
        if (native->token_use == TOKEN_SET && s->now.unmasked_tokens >> native->token & 1)
            waits.results |= 1 << native->token;
        waits.needs_sync = (waits.results | waits.sources) & s->now.unmasked_tokens;
    }
    s->now.unmasked_tokens &= ~waits.results;
    return waits;
}

static void step(Scoreboard *s, Native *native, Waits *waits)
{
    Extent extents[4];
    Touched own = {0};
    for (int i = 0; i < 4; i++) {
        extents[i] = extent_of(native, i - 1);
        *(i ? &own.reads : &own.writes) |= registers_of(extents[i]);
    }
    unsigned distance = find_distance(s, native, extents, own);
    native->distance = distance > PIPE_DEPTH ? 0 : MIN(distance, MAX_DISTANCE);
    *waits = find_token_waits(s, native, own);

    if (native->token_use == TOKEN_SET) { /* which waits until the token is free */
        s->now.by_token[native->token] = own;
        s->now.unmasked_tokens &= ~(1 << native->token);
        s->now.unmasked_tokens |= native->ignores_mask << native->token;
    } else if (!opcode_has(native->op, OUT_OF_ORDER) && native->op != OP_SYNC) {
        s->recent[++s->clock % PIPE_DEPTH] = own;
        for (int i = 0; i < 4; i++)
            stamp(i ? s->read : s->written, extents[i], s->clock);
    }
}

static bool merge_touched(Touched *into, Touched from)
{
    bool grows = from.reads & ~into->reads || from.writes & ~into->writes;
    into->reads |= from.reads;
    into->writes |= from.writes;
    return grows;
}

static void flow_to(Scoreboard *s, uint32_t label)
{
    InFlight *into = &s->at_label[label];
    unsigned since = s->clock - s->clock_at_label;
    bool grows = s->now.unmasked_tokens & ~into->unmasked_tokens;
    into->unmasked_tokens |= s->now.unmasked_tokens;
    for (unsigned i = 0; i < PIPE_DEPTH; i++)
        grows |=
            merge_touched(&into->by_distance[i], i < since ? s->recent[(s->clock - i) % PIPE_DEPTH]
                                                           : s->now.by_distance[i - since]);
    for (int token = 0; token < TOKENS; token++)
        grows |= merge_touched(&into->by_token[token], s->now.by_token[token]);
    s->is_stale[label] |= grows;
}

/* One sweep through the code, past the parts whose start is as it was. */
static bool sweep(Scoreboard *s, bool is_first)
{
    bool is_walking = is_first, again = false;
    FOR_EACH (native, s->code->natives) {
        if (native->op == OP_LABEL && s->is_target[native->label]) {
            if (is_walking)
                flow_to(s, native->label);
            is_walking = is_first || s->is_stale[native->label];
            s->is_stale[native->label] = false;
            if (is_walking)
                s->now = s->at_label[native->label];
            s->clock_at_label = s->clock;
        } else if (is_walking && native->op != OP_LABEL) {
            step(s, native, &s->waits[native - s->code->natives.items]);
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

/* An instruction has room for one token: with a distance, only to set it or to await its result. */
static void attach_waits(Code *code, Native native, Waits waits)
{
    if (!opcode_has(native.op, OUT_OF_ORDER) && !waits.needs_sync) {
        uint16_t *tokens = waits.results ? &waits.results : native.distance ? NULL : &waits.sources;
        if (tokens && *tokens) {
            native.token = __builtin_ctz(*tokens);
            native.token_use = tokens == &waits.results ? TOKEN_RESULT : TOKEN_SOURCES;
            *tokens &= *tokens - 1;
        }
    }
    wait_for_tokens(code, waits.results, TOKEN_RESULT);
    wait_for_tokens(code, waits.sources, TOKEN_SOURCES);
    add_native(code, native);
}

static bool *find_targets(const Code *code)
{
    bool *is_target = NEW_ARRAY(bool, code->label_count);
    FOR_EACH (native, code->natives) {
        if (opcode_has(native->op, JUMPS))
            is_target[native->resume] = true;
        if (native->op == OP_GOTO)
            is_target[native->label] = true;
    }
    return is_target;
}

void add_waits(Code *code)
{
    Scoreboard *s = NEW_ARRAY(Scoreboard, 1);
    s->code = code;
    s->at_label = NEW_ARRAY(InFlight, code->label_count);
    s->is_stale = NEW_ARRAY(bool, code->label_count);
    s->is_target = find_targets(code);
    s->waits = NEW_ARRAY(Waits, code->natives.count);
    unsigned next_token = 0;
    FOR_EACH (native, code->natives)
        if (opcode_has(native->op, OUT_OF_ORDER) && !native->ends_thread) {
            native->token = next_token++ % TOKENS;
            native->token_use = TOKEN_SET;
        }
    for (bool is_first = true; sweep(s, is_first);)
        is_first = false;

    Natives plain = code->natives;
    code->natives = (Natives){0};
    RESERVE(code->natives, plain.count + plain.count / 4);
    bool follows_control = false;
    FOR_EACH (native, plain) {
        if (native->op == OP_LABEL && !s->is_target[native->label])
            continue;
        /* Control registers are not tracked at all. Wa_14013672992: nor is the thread's end. */
        if (follows_control || uses_control_register(native) || native->ends_thread)
            native->distance = 1;
        if (native->op != OP_LABEL)
            follows_control = uses_control_register(native);
        attach_waits(code, *native, s->waits[native - plain.items]);
    }
    free(plain.items);
    free(s->at_label);
    free(s->is_stale);
    free(s->is_target);
    free(s->waits);
    free(s);
}
