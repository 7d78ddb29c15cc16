/* Checks the allocation without trusting how it was made: follows which values each register and
 * spill slot is sure to hold, and requires of each source the value that it named before.
 *
 * What is known where a block starts is what all its edges bring, so it only shrinks, and blocks
 * are visited until nothing does. Liveness serves only to forget, which cannot hide a fault. */
#include "tools/emit/mir.h"

/* Vector registers, wide ones, dwords of the register file and slots have one range of numbers. An
 * undefined value is anywhere. */
typedef uint32_t Place;
enum {
    ANYWHERE,
    FIRST_VECTOR,
    FIRST_WIDE = FIRST_VECTOR + MAX_GRFS,
    FIRST_SCALAR = FIRST_WIDE + MAX_GRFS,
    FIRST_SLOT = FIRST_SCALAR + MAX_GRFS * GRF_DWORDS,
};

typedef struct {
    Place first, count;
} Places;

/* A variable's number, or a constant with its file above it. */
typedef uint64_t Name;

typedef struct {
    Name name;
    Place place;
} Fact;
typedef LIST(Fact) Facts;

/* A phi is another name for what came in, so a place may hold several. */
typedef struct Names {
    Name name;
    const struct Names *next;
} Names;

typedef struct {
    Places places;
    int towards; /* the block that its edge leads to, or NO_BLOCK */
} ScalarWrite;

typedef struct {
    Facts facts; /* at its start, in order */
    size_t first_write, first_edge_write;
    int waits_since; /* the first block that may leave lanes waiting here */
    bool has_waiting_lanes, is_reached, is_stale;
} Entry;

typedef struct {
    Kernel *kernel;
    Map sources; /* of each instruction, before allocation */
    Entry *entries;
    LIST(ScalarWrite) writes; /* in layout order */
    unsigned *deepest_writer; /* by place: a routine's level */
    const Names **held;       /* by place */
    Place place_count;
    LIST(Place) touched;
    Arena arena;
} Checker;

static Name name_in(Operand operand)
{
    return operand.file == FILE_VARIABLE ? operand.value : (Name)operand.file << 32 | operand.value;
}

/* None for a constant. */
static Places places_of(const Kernel *kernel, Operand operand, bool is_wide)
{
    switch (operand.file) {
    case FILE_VECTOR: return (Places){FIRST_VECTOR + operand.value, 1};
    case FILE_WIDE: return (Places){FIRST_WIDE + operand.value, 1};
    case FILE_SLOT: return (Places){FIRST_SLOT + operand.value, 1 + is_wide};
    case FILE_SCALAR:
        if (operand.value >= scalar_start(kernel, kernel->simd))
            return (Places){FIRST_SCALAR + operand.value / 4, 1 + is_wide};
        return (Places){0};
    default: return (Places){0};
    }
}

/* All that its results take. A scalar load writes a whole register for each. */
static Places written_by(const Kernel *kernel, const Inst *inst)
{
    bool is_wide = inst->defines ? variable(kernel, inst->defines)->is_wide
                                 : types[inst->result.type].size == 8;
    Places places = places_of(kernel, inst->result, is_wide);
    if (inst->result.file == FILE_SCALAR && inst->op == OP_LOAD)
        places.count = GRF_DWORDS;
    places.count *= inst->result_count;
    return places;
}

static bool is_scalar_place(Place place)
{
    return place >= FIRST_SCALAR && place < FIRST_SLOT;
}

static const Names *with_name(Checker *c, const Names *names, Name name)
{
    Names *longer = ARENA_ARRAY(&c->arena, Names, 1);
    *longer = (Names){name, names};
    return longer;
}

static void put(Checker *c, Places places, const Names *names)
{
    for (Place place = places.first; place < places.first + places.count; place++) {
        if (names && !c->held[place])
            PUSH(c->touched, place);
        c->held[place] = names;
    }
}

static bool holds(const Checker *c, Places places, Name name)
{
    for (Place i = 0; i < places.count; i++) {
        const Names *names = c->held[places.first + i];
        while (names && names->name != name)
            names = names->next;
        if (!names)
            return false;
    }
    return places.count;
}

static void run_copy(Checker *c, const Inst *copy)
{
    Operand source = copy->sources[0];
    Places from = places_of(c->kernel, source, types[source.type].size == 8);
    const Names *names = from.count ? NULL : with_name(c, NULL, name_in(source));
    for (const Names *at = from.count ? c->held[from.first] : NULL; at; at = at->next)
        if (holds(c, from, at->name))
            names = with_name(c, names, at->name);
    put(c, written_by(c->kernel, copy), names);
}

static void run_inst(Checker *c, const Block *block, const Inst *inst)
{
    const Kernel *kernel = c->kernel;
    const Operand *wanted = map_get(&c->sources, inst);
    if (!wanted) {
        run_copy(c, inst);
        return;
    }
    Places written = written_by(kernel, inst);
    int tied = tied_source(inst);
    if (writes_early(inst) && !is_scalar_place(written.first) &&
        (tied < 0 || !same_place(inst->sources[tied], inst->result)))
        put(c, written, NULL);
    for (int i = 0; i < inst->source_count; i++) {
        Name name = name_in(wanted[i]);
        if (wanted[i].file != FILE_VARIABLE || holds(c, (Places){ANYWHERE, 1}, name) ||
            holds(c, places_of(kernel, inst->sources[i], is_wide(kernel, wanted[i])), name))
            continue;
        print_kernel(stderr, kernel, "allocation");
        fail_internal("%s: source %d of a %s in block %d may not hold %%%u",
                      name_of(kernel->function), i, opcodes[inst->op].name,
                      (int)(block - kernel->blocks), wanted[i].value);
    }
    for (Place place = 0; inst->op == OP_CALL && place < c->place_count; place++)
        if (c->deepest_writer[place] > block->routine->level)
            c->held[place] = NULL;
    put(c, written, NULL);
    FOR_RESULTS (id, inst) {
        Place first = written.first + (id - inst->defines) * (written.count / inst->result_count);
        Place count = is_scalar_place(first) ? 1 + variable(kernel, id)->is_wide : 1;
        put(c, (Places){first, count}, with_name(c, NULL, id));
    }
}

static int compare_facts(const void *left, const void *right)
{
    const Fact *a = left, *b = right;
    return a->name != b->name ? (a->name > b->name) - (a->name < b->name)
                              : (int)a->place - (int)b->place;
}

static void sort_facts(Facts *facts)
{
    if (facts->count)
        qsort(facts->items, facts->count, sizeof *facts->items, compare_facts);
}

/* Empties all places, and returns what they held, in order. */
static Facts take_facts(Checker *c)
{
    Facts facts = {0};
    while (c->touched.count) {
        Place place = POP(c->touched);
        for (; c->held[place]; c->held[place] = c->held[place]->next)
            PUSH(facts, (Fact){c->held[place]->name, place});
    }
    arena_release(&c->arena);
    sort_facts(&facts);
    return facts;
}

static void give_facts(Checker *c, const Facts *facts)
{
    FOR_EACH (fact, *facts)
        put(c, (Places){fact->place, 1}, with_name(c, c->held[fact->place], fact->name));
}

/* The index of the first fact that is not before this one. */
static size_t find_fact(const Facts *facts, Fact fact)
{
    size_t low = 0, high = facts->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_facts(&facts->items[middle], &fact) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool has_fact(const Facts *facts, Fact fact)
{
    size_t index = find_fact(facts, fact);
    return index < facts->count && !compare_facts(&facts->items[index], &fact);
}

static void carry(Facts *to, Name new_name, const Facts *from, Name name)
{
    for (size_t i = find_fact(from, (Fact){name, ANYWHERE});
         i < from->count && from->items[i].name == name; i++)
        PUSH(*to, (Fact){new_name, from->items[i].place});
}

static Facts facts_entering(const Kernel *kernel, const Facts *leaving, int from, int to)
{
    const Block *target = &kernel->blocks[to];
    Facts facts = {0};
    FOR_EACH (id, target->live_in)
        carry(&facts, *id, leaving, *id);
    FOR_EACH (fact, *leaving) {
        const Variable *v = fact->name >> 32 ? NULL : variable(kernel, fact->name);
        if (v && v->is_scalar && v->block < to && v->end >= target->start)
            PUSH(facts, *fact);
    }
    FOR_EACH (phi, target->phis) {
        Operand incoming = phi->incoming[predecessor_index(target, from)];
        if (incoming.file)
            carry(&facts, phi->result, leaving, name_in(incoming));
        else
            PUSH(facts, (Fact){phi->result, ANYWHERE});
    }
    sort_facts(&facts);
    return facts;
}

static void meet(Entry *entry, Facts arriving)
{
    Facts both = {0};
    bool has_changed = !entry->is_reached;
    FOR_EACH (fact, entry->facts)
        if (has_fact(&arriving, *fact) || has_fact(&arriving, (Fact){fact->name, ANYWHERE}))
            PUSH(both, *fact);
        else
            has_changed = true;
    FOR_EACH (fact, arriving)
        if (!entry->is_reached || (has_fact(&entry->facts, (Fact){fact->name, ANYWHERE}) &&
                                   !has_fact(&entry->facts, *fact)))
            PUSH(both, *fact);
    sort_facts(&both);
    free(arriving.items);
    free(entry->facts.items);
    entry->facts = both;
    entry->is_reached = true;
    entry->is_stale |= has_changed;
}

/* The thread writes scalars for lanes that go elsewhere, too. */
static void run_other_lanes(Checker *c, size_t first_write, int end_block, int to)
{
    for (size_t i = first_write; i < c->entries[end_block].first_write; i++)
        if (c->writes.items[i].towards != to)
            put(c, c->writes.items[i].places, NULL);
}

static bool parts_lanes(const Block *block)
{
    return block->branch && !block->branches_uniformly;
}

/* The first block that an edge passes and that runs all the same, as lanes wait there; or its end.
 */
static int first_passed(const Checker *c, int from, int to)
{
    int passed = from + 1;
    while (!parts_lanes(&c->kernel->blocks[from]) && passed < to &&
           !(c->entries[passed].has_waiting_lanes && c->entries[passed].waits_since < from))
        passed++;
    return passed;
}

/* The other edge's copies may come before or after this one's, and then the blocks in between. */
static void run_edge(Checker *c, int from, int edge)
{
    const Block *block = &c->kernel->blocks[from];
    int to = block->flow->successors[edge];
    size_t first = parts_lanes(block) ? c->entries[from].first_edge_write
                                      : c->entries[first_passed(c, from, to)].first_write;
    run_other_lanes(c, first, from + 1, to);
    FOR_EACH (copy, block->copies[edge])
        run_copy(c, *copy);
    run_other_lanes(c, first, MAX(to, from + 1), to);
}

static void note_waiting(Checker *c, int from, int to)
{
    Entry *target = &c->entries[to];
    if (!target->has_waiting_lanes && first_passed(c, from, to) < to) {
        target->has_waiting_lanes = true;
        target->waits_since = from;
    }
}

static void run_block(Checker *c, int index)
{
    const Block *block = &c->kernel->blocks[index];
    c->entries[index].is_stale = false;
    give_facts(c, &c->entries[index].facts);
    FOR_INSTS (inst, block)
        run_inst(c, block, inst);
    Facts at_end = take_facts(c);
    for (int edge = 0; edge < block->flow->successor_count; edge++) {
        int to = block->flow->successors[edge];
        give_facts(c, &at_end);
        run_edge(c, index, edge);
        Facts leaving = take_facts(c);
        meet(&c->entries[to], facts_entering(c->kernel, &leaving, index, to));
        free(leaving.items);
    }
    free(at_end.items);
}

static void note_writes(Checker *c, const Block *block, const Insts *insts, int towards)
{
    FOR_EACH (inst, *insts) {
        Places places = written_by(c->kernel, *inst);
        if (places.first + places.count > c->place_count)
            fail_internal("%s: a spill lies outside its space", name_of(c->kernel->function));
        for (Place place = places.first; place < places.first + places.count; place++)
            c->deepest_writer[place] = MAX(c->deepest_writer[place], block->routine->level);
        if (is_scalar_place(places.first))
            PUSH(c->writes, (ScalarWrite){places, towards});
    }
}

static void check(Checker *c)
{
    Kernel *kernel = c->kernel;
    c->place_count = FIRST_SLOT + first_spill_slot(kernel) + kernel->spill_slots;
    c->held = ARENA_ARRAY(&kernel->arena, const Names *, c->place_count);
    c->deepest_writer = ARENA_ARRAY(&kernel->arena, unsigned, c->place_count);
    c->entries = ARENA_ARRAY(&kernel->arena, Entry, kernel->block_count + 1);
    for (int i = 0; i < kernel->block_count; i++) {
        const Block *block = &kernel->blocks[i];
        note_writes(c, block, &block->insts, NO_BLOCK);
        c->entries[i].first_edge_write = c->writes.count;
        for (int edge = 0; edge < block->flow->successor_count; edge++) {
            note_writes(c, block, &block->copies[edge], block->flow->successors[edge]);
            note_waiting(c, i, block->flow->successors[edge]);
        }
        c->entries[i + 1].first_write = c->writes.count;
    }
    FOR_EACH (routine, kernel->routines)
        meet(&c->entries[routine->entry], (Facts){0});
    for (bool is_settled = false; !is_settled;) {
        is_settled = true;
        for (int i = 0; i < kernel->block_count; i++)
            if (c->entries[i].is_stale) {
                run_block(c, i);
                is_settled = false;
            }
    }
    for (int i = 0; i < kernel->block_count; i++)
        free(c->entries[i].facts.items);
}

void assign_and_check_vectors(Kernel *kernel)
{
    Checker c = {.kernel = kernel};
    FOR_MIR_BLOCKS (block, kernel)
        FOR_INSTS (inst, block) {
            Operand *sources = ARENA_ARRAY(&kernel->arena, Operand, inst->source_count + 1);
            for (int i = 0; i < inst->source_count; i++)
                sources[i] = inst->sources[i];
            map_set(&c.sources, inst, sources);
        }
    assign_vectors(kernel);
    check(&c);
    map_release(&c.sources);
    free(c.writes.items);
    free(c.touched.items);
}
