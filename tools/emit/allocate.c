/* Assigns vector registers in one walk over the SSA program, with no retry. When none is free, the
 * variable that is needed last is evicted (Braun and Hack, 2009). An SSA variable never changes, so
 * it is stored once, where it is defined, and eviction itself costs nothing. A variable may be in
 * different registers at different times; edges.c makes the blocks agree. Each size of register
 * gets a walk of its own. */
#include "tools/emit/allocate.h"

#include <string.h>

typedef struct {
    VariableId web;        /* the variables that phis join share one, and would like one register */
    int16_t home;          /* its register, or NO_REGISTER */
    int16_t preferred;     /* of a web's first variable */
    uint32_t wanted_until; /* of the same: the last position where the web is written */
    const Inst *grouped_in; /* a message that wants it next to others */
    const Operand *group;   /* those, among its sources */
    int group_size;
} Affinity;

typedef struct {
    Kernel *kernel;
    Size size;
    Uses uses;
    Affinity *variables;
    BlockRegisters *blocks;
    int count, cursor, occupied;
    VariableId holders[MAX_VECTORS];
    uint32_t reserved_until[MAX_VECTORS]; /* others avoid it, if they can */
    uint32_t pinned_at[MAX_VECTORS];      /* the instruction at that position has claimed it */
    int block;
    uint32_t position;
    const Inst *inst;
    Insts output;
} Allocator;

static Operand vector_register(const Allocator *a, int index)
{
    return vector_place(a->size, index);
}

static bool is_ours(const Allocator *a, VariableId id)
{
    return id && is_vector_of(a->kernel, make_operand(FILE_VARIABLE, id), a->size);
}

static bool is_in_memory(const Allocator *a, VariableId id)
{
    return is_ours(a, id) && a->variables[id].home == NO_REGISTER;
}

static void occupy(Allocator *a, int index, VariableId id)
{
    a->holders[index] = id;
    a->variables[id].home = index;
    a->occupied++;
    int *most = &a->kernel->used_vector_registers.of[a->size];
    *most = MAX(*most, a->occupied);
}

static void release(Allocator *a, VariableId id)
{
    if (a->variables[id].home == NO_REGISTER)
        return;
    a->holders[a->variables[id].home] = 0;
    a->variables[id].home = NO_REGISTER;
    a->occupied--;
}

static void evict(Allocator *a, VariableId id)
{
    variable(a->kernel, id)->is_spilled = true;
    release(a, id);
}

static bool is_pinned(const Allocator *a, int index)
{
    return a->pinned_at[index] == a->position;
}

static bool is_free(const Allocator *a, int index)
{
    return index >= 0 && index < a->count && !a->holders[index] && !is_pinned(a, index);
}

static bool is_read_now(const Allocator *a, VariableId id)
{
    for (int i = 0; a->inst && i < a->inst->source_count; i++)
        if (a->inst->sources[i].file == FILE_VARIABLE && a->inst->sources[i].value == id)
            return true;
    return false;
}

static uint64_t distance(const Allocator *a, VariableId id)
{
    return distance_to_use(a->kernel, &a->uses, id, a->block, a->position);
}

/* The resident variable whose next use is farthest, or 0. One that is already stored is cheaper. */
static VariableId farthest(const Allocator *a)
{
    VariableId best = 0;
    uint64_t longest = 0;
    for (int i = 0; i < a->count; i++) {
        VariableId id = a->holders[i];
        if (!id || is_read_now(a, id))
            continue;
        uint64_t length = distance(a, id) + 1;
        if (variable(a->kernel, id)->is_spilled)
            length += length % LOOP_EXIT_DISTANCE;
        if (length > longest) {
            longest = length;
            best = id;
        }
    }
    return best;
}

/* Going round the file keeps a new value off a register that a message may still be using. */
static int find_free(Allocator *a)
{
    int fallback = NO_REGISTER;
    for (int n = 0; n < a->count; n++) {
        int index = a->cursor + n < a->count ? a->cursor + n : a->cursor + n - a->count;
        if (!is_free(a, index))
            continue;
        if (a->reserved_until[index] < a->position) {
            a->cursor = (index + 1) % a->count;
            return index;
        }
        if (fallback == NO_REGISTER || a->reserved_until[index] > a->reserved_until[fallback])
            fallback = index;
    }
    return fallback;
}

static void evict_farthest(Allocator *a)
{
    VariableId victim = farthest(a);
    if (!victim)
        fail_internal("%s: an instruction needs more registers than there are",
                      name_of(a->kernel->function));
    evict(a, victim);
}

static int take_register(Allocator *a)
{
    int index;
    while ((index = find_free(a)) == NO_REGISTER)
        evict_farthest(a);
    return index;
}

/* The cheapest run of `size` registers, given what each should hold (`wanted` may be NULL). */
static int find_window(Allocator *a, int size, const Operand *wanted, int avoided)
{
    int best = NO_REGISTER, lowest = INT32_MAX;
    for (int n = 0; n < a->count && lowest > 0; n++) {
        int start = (a->cursor + n) % a->count, cost = 0;
        bool covers_avoided = avoided != NO_REGISTER && avoided >= start && avoided < start + size;
        if (start + size > a->count || covers_avoided)
            continue;
        for (int i = 0; i < size && cost < lowest; i++) {
            VariableId holder = a->holders[start + i];
            if (is_pinned(a, start + i))
                cost = INT32_MAX;
            else if (!wanted || holder != wanted[i].value)
                cost +=
                    (wanted ? 4 : 0) + (holder ? 4 : a->reserved_until[start + i] >= a->position);
        }
        if (cost < lowest) {
            lowest = cost;
            best = start;
        }
    }
    if (best < 0)
        fail_internal("%s: no room for a message", name_of(a->kernel->function));
    return best;
}

/* Pins the window and moves out whatever should not be there. */
static void clear_window(Allocator *a, int start, int size, const Operand *wanted)
{
    for (int i = 0; i < size; i++)
        a->pinned_at[start + i] = a->position;
    for (int i = 0; i < size; i++) {
        VariableId id = a->holders[start + i];
        if (!id || (wanted && id == wanted[i].value))
            continue;
        int refuge;
        while ((refuge = find_free(a)) == NO_REGISTER && a->holders[start + i])
            evict_farthest(a);
        if (!a->holders[start + i])
            continue;
        PUSH(a->output,
             new_copy(a->kernel, vector_register(a, refuge), vector_register(a, start + i)));
        release(a, id);
        occupy(a, refuge, id);
    }
}

static Affinity *web_of(const Allocator *a, VariableId id)
{
    while (a->variables[id].web != id)
        id = a->variables[id].web = a->variables[a->variables[id].web].web;
    return &a->variables[id];
}

/* Beside the members of its group that are placed; the first one reserves room for the rest. */
static int place_in_group(Allocator *a, VariableId id)
{
    const Inst *message = a->variables[id].grouped_in;
    if (!message || message->position < a->position)
        return NO_REGISTER;
    const Operand *group = a->variables[id].group;
    int size = a->variables[id].group_size, own = 0;
    while (group[own].value != id)
        own++;
    for (int i = 0; i < size; i++) {
        int start = a->variables[group[i].value].home - i;
        if (a->variables[group[i].value].home != NO_REGISTER && start >= 0 &&
            start + size <= a->count && is_free(a, start + own))
            return start + own;
    }
    int start = find_window(a, size, NULL, NO_REGISTER);
    for (int i = 0; i < size; i++)
        if (!is_free(a, start + i))
            return NO_REGISTER;
    for (int i = 0; i < size; i++)
        a->reserved_until[start + i] = message->position;
    a->cursor = (start + size) % a->count;
    return start + own;
}

/* A matrix that a loop carries is gathered once before it, rather than in every round. */
static bool needs_group_most(const Allocator *a, VariableId id)
{
    const Inst *user = a->variables[id].grouped_in;
    return user && (user->op == OP_DPAS || user->op == OP_PICK || user->op == OP_PLACE) &&
           !variable(a->kernel, id)->definition;
}

static int hinted_register(Allocator *a, VariableId id)
{
    int preferred = needs_group_most(a, id) ? NO_REGISTER : web_of(a, id)->preferred;
    return is_free(a, preferred) ? preferred : place_in_group(a, id);
}

static void settle(Allocator *a, int index, VariableId id)
{
    Affinity *web = web_of(a, id);
    occupy(a, index, id);
    if (web->wanted_until > a->position &&
        (web->preferred == NO_REGISTER || !variable(a->kernel, id)->definition))
        web->preferred = index;
    if (web->preferred == index)
        a->reserved_until[index] = MAX(a->reserved_until[index], web->wanted_until);
}

static void assign(Allocator *a, VariableId id)
{
    int index = hinted_register(a, id);
    settle(a, index == NO_REGISTER ? take_register(a) : index, id);
}

/* The source stays the variable until connect_blocks has given it a slot. */
static void fill(Allocator *a, VariableId id)
{
    assign(a, id);
    Inst *inst = new_copy(a->kernel, vector_register(a, a->variables[id].home),
                          make_operand(FILE_VARIABLE, id));
    inst->op = OP_FILL;
    PUSH(a->output, inst);
}

/* Returns the group's first register. A message's two payloads may not overlap. */
static int gather_group(Allocator *a, const Inst *inst, int first, int size)
{
    const Operand *group = &inst->sources[first];
    bool has_address = inst->access.address_words == 1 && !inst->access.is_block;
    int address = has_address ? a->variables[inst->sources[0].value].home : NO_REGISTER;
    int start = a->variables[group->value].home;
    bool in_place = start >= 0 && (address < start || address >= start + size);
    for (int i = 0; in_place && i < size; i++)
        in_place = a->variables[group[i].value].home == start + i &&
                   !(inst->op == OP_DPAS && is_pinned(a, start + i));
    if (!in_place)
        start = find_window(a, size, group, address);
    clear_window(a, start, size, group);
    for (int i = 0; i < size; i++)
        if (a->variables[group[i].value].home != start + i)
            PUSH(a->output, new_copy(a->kernel, vector_register(a, start + i),
                                     vector_register(a, a->variables[group[i].value].home)));
    return start;
}

static void assign_results(Allocator *a, Inst *inst)
{
    if (inst->result_count == 1) {
        assign(a, inst->defines);
        return;
    }
    int start = web_of(a, inst->defines)->preferred;
    for (int i = 0; i < inst->result_count; i++)
        if (start == NO_REGISTER || !is_free(a, start + i)) {
            start = find_window(a, inst->result_count, NULL, NO_REGISTER);
            break;
        }
    clear_window(a, start, inst->result_count, NULL);
    a->cursor = (start + inst->result_count) % a->count;
    FOR_RESULTS (id, inst)
        settle(a, start + id - inst->defines, id);
}

Operand scalar_place(const Kernel *kernel, VariableId id)
{
    const Variable *v = variable(kernel, id);
    return retype(make_operand(FILE_SCALAR, scalar_start(kernel, kernel->simd) + 4 * v->place),
                  v->is_wide ? TYPE_UQ : TYPE_D);
}

static void relocate(Operand *operand, Operand place)
{
    operand->file = place.file;
    operand->value = place.value;
}

/* A variable of the other size stays as it is. */
static Operand place_of(const Allocator *a, VariableId id)
{
    return variable(a->kernel, id)->is_scalar ? scalar_place(a->kernel, id)
           : is_ours(a, id)                   ? vector_register(a, a->variables[id].home)
                                              : make_operand(FILE_VARIABLE, id);
}

static bool dies_now(const Allocator *a, VariableId id)
{
    FOR_SOURCES (source, a->inst)
        if (source->value == id && a->inst->last_uses >> (source - a->inst->sources) & 1)
            return true;
    return false;
}

/* Gives the results the registers from `tied` on, unless something there lives on. */
static bool take_tied(Allocator *a, const Inst *inst, Operand tied)
{
    if (tied.file != vector_register(a, 0).file)
        return false;
    for (int i = 0; i < inst->result_count; i++)
        if (a->holders[tied.value + i] && !dies_now(a, a->holders[tied.value + i]))
            return false;
    FOR_RESULTS (id, inst) {
        int index = tied.value + id - inst->defines;
        if (a->holders[index])
            release(a, a->holders[index]);
        settle(a, index, id);
    }
    return true;
}

/* Where each source is read: in its group's registers, or else at home. */
static void place_sources(const Allocator *a, Groups groups, const int *starts, Operand *places)
{
    for (int i = 0; i < a->inst->source_count; i++) {
        Operand source = a->inst->sources[i];
        places[i] = source.file == FILE_VARIABLE ? place_of(a, source.value) : source;
    }
    for (int g = 0; g < groups.count; g++)
        for (int i = 0; i < groups.of[g].size; i++)
            places[groups.of[g].first + i] = vector_register(a, starts[g] + i);
}

static void allocate_inst(Allocator *a, Inst *inst)
{
    if (!inst->position) { /* a copy or a fill that the other size's walk has added */
        PUSH(a->output, inst);
        return;
    }
    a->inst = inst;
    a->position = inst->position;
    for (int i = 0; inst->op == OP_CALL && i < a->count; i++)
        if (a->holders[i])
            evict(a, a->holders[i]);
    FOR_SOURCES (source, inst)
        if (is_in_memory(a, source->value))
            fill(a, source->value);
    Groups groups = a->size == NARROW ? groups_of(inst) : (Groups){0};
    int starts[COUNT_OF(groups.of)], tied = tied_source(inst);
    for (int g = 0; g < groups.count; g++)
        starts[g] = gather_group(a, inst, groups.of[g].first, groups.of[g].size);

    Operand places[MAX_SOURCES];
    place_sources(a, groups, starts, places);
    bool needs_registers =
        is_ours(a, inst->defines) && (tied < 0 || !take_tied(a, inst, places[tied]));
    if (needs_registers && writes_early(inst)) {
        assign_results(a, inst);
        place_sources(a, groups, starts, places); /* some may have made room */
    }
    FOR_SOURCES (source, inst)
        if (inst->last_uses >> (source - inst->sources) & 1)
            release(a, source->value);
    if (needs_registers && !writes_early(inst))
        assign_results(a, inst);

    FOR_SOURCES (source, inst)
        relocate(source, places[source - inst->sources]);
    if (inst->result.file == FILE_VARIABLE)
        relocate(&inst->result, place_of(a, inst->defines));
    FOR_RESULTS (id, inst)
        if (inst->dead_results >> (id - inst->defines) & 1)
            release(a, id);
    PUSH(a->output, inst);
}

/* A live variable stays where the first predecessor has it, if all earlier ones have it at all. */
static void inherit_registers(Allocator *a, const Block *block, uint32_t *votes)
{
    unsigned voters = 0;
    FOR_EACH (id, block->live_in)
        votes[*id] = 1;
    FOR_EACH (from, block->flow->predecessors)
        if (*from < a->block) {
            voters++;
            for (int i = 0; i < a->count; i++)
                if (votes[a->blocks[*from].exit[i]])
                    votes[a->blocks[*from].exit[i]]++;
        }
    for (int i = 0; voters && i < a->count; i++) {
        VariableId id = a->blocks[block->flow->predecessors.items[0]].exit[i];
        if (id && votes[id] == voters + 1)
            occupy(a, i, id);
    }
    FOR_EACH (id, block->live_in)
        votes[*id] = 0;
}

static int register_at_exit(const Allocator *a, int block, Operand operand)
{
    for (int i = 0; operand.file == FILE_VARIABLE && i < a->count; i++)
        if (a->blocks[block].exit[i] == operand.value)
            return i;
    return NO_REGISTER;
}

/* Those that can stay in an incoming value's register go first. The rest take a free register, or
 * that of a variable which is needed later than they are, or else start in memory. */
static void place_phis(Allocator *a, const Block *block)
{
    FOR_EACH (phi, block->phis) {
        int index = register_at_exit(a, block->flow->predecessors.items[0], phi->incoming[0]);
        if (is_ours(a, phi->result) && is_free(a, index) && !needs_group_most(a, phi->result))
            settle(a, index, phi->result);
    }
    FOR_EACH (phi, block->phis) {
        Variable *v = variable(a->kernel, phi->result);
        if (!is_ours(a, phi->result) || a->variables[phi->result].home != NO_REGISTER)
            continue;
        if (a->occupied == a->count && distance(a, farthest(a)) <= distance(a, phi->result))
            v->is_spilled = true;
        else
            assign(a, phi->result);
    }
}

/* What a loop only carries through makes room before it, and what it reads is loaded before it. */
static void prepare_loop(Allocator *a, const Block *header)
{
    int excess = 0;
    for (int i = a->block; i <= header->flow->latch; i++)
        excess = MAX(excess, a->kernel->blocks[i].pressure.of[a->size] - a->count);
    FOR_EACH (id, header->live_in)
        excess -= is_in_memory(a, *id) && distance(a, *id) >= LOOP_EXIT_DISTANCE;
    for (VariableId id; excess > 0 && (id = farthest(a)) && distance(a, id) >= LOOP_EXIT_DISTANCE;
         excess--)
        evict(a, id);
    FOR_EACH (id, header->live_in)
        if (is_in_memory(a, *id) && distance(a, *id) < LOOP_EXIT_DISTANCE &&
            a->occupied < a->count && excess-- <= 0)
            assign(a, *id);
}

static VariableId *snapshot(const Allocator *a)
{
    return memcpy(ARENA_ARRAY(&a->kernel->arena, VariableId, a->count), a->holders,
                  a->count * sizeof *a->holders);
}

static void allocate_block(Allocator *a, Block *block, uint32_t *votes)
{
    a->block = block - a->kernel->blocks;
    a->position = block->start;
    a->inst = NULL;
    inherit_registers(a, block, votes);
    place_phis(a, block);
    if (block->flow->loop == a->block)
        prepare_loop(a, block);
    FOR_EACH (id, block->live_in)
        variable(a->kernel, *id)->is_spilled |= is_in_memory(a, *id);
    a->blocks[a->block].entry = snapshot(a);

    a->output.count = 0;
    FOR_INSTS (inst, block)
        allocate_inst(a, inst);
    Insts old = block->insts;
    block->insts = a->output;
    a->output = old;

    a->blocks[a->block].exit = snapshot(a);
    for (int i = 0; i < a->count; i++)
        if (a->holders[i])
            release(a, a->holders[i]);
}

static void note_groups(Allocator *a, const Inst *inst)
{
    Groups groups = groups_of(inst);
    for (int g = 0; g < groups.count; g++) {
        const Operand *group = inst->sources + groups.of[g].first;
        for (int i = 0, size = groups.of[g].size; size > 1 && i < size; i++) {
            Affinity *member = &a->variables[group[i].value];
            if (!member->grouped_in) {
                member->grouped_in = inst;
                member->group = group;
                member->group_size = size;
            }
        }
    }
}

static void find_affinities(Allocator *a)
{
    Kernel *kernel = a->kernel;
    for (VariableId id = 0; id < kernel->variables.count; id++)
        a->variables[id] = (Affinity){.web = id, .home = NO_REGISTER, .preferred = NO_REGISTER};
    FOR_MIR_BLOCKS (block, kernel) {
        FOR_EACH (phi, block->phis)
            for (size_t i = 0; i < block->flow->predecessors.count; i++) {
                Affinity *web = web_of(a, phi->result);
                uint32_t until = kernel->blocks[block->flow->predecessors.items[i]].end;
                web->wanted_until = MAX(web->wanted_until, MAX(until, block->start + 1));
                if (!is_vector(kernel, phi->incoming[i]))
                    continue;
                Affinity *joined = web_of(a, phi->incoming[i].value);
                web->wanted_until = MAX(web->wanted_until, joined->wanted_until);
                joined->web = web->web;
            }
        FOR_INSTS (inst, block)
            note_groups(a, inst);
    }
}

void assign_vectors(Kernel *kernel)
{
    size_t count = kernel->variables.count + 1;
    BlockRegisters *registers[SIZES];
    Allocator a = {.kernel = kernel,
                   .uses = find_uses(kernel),
                   .variables = ARENA_ARRAY(&kernel->arena, Affinity, count)};
    uint32_t *votes = ARENA_ARRAY(&kernel->arena, uint32_t, count);
    find_affinities(&a);
    for (a.size = NARROW; a.size < SIZES; a.size++) {
        a.blocks = registers[a.size] =
            ARENA_ARRAY(&kernel->arena, BlockRegisters, kernel->block_count);
        a.count = kernel->vector_registers.of[a.size];
        a.cursor = 0;
        memset(a.reserved_until, 0, sizeof a.reserved_until);
        memset(a.pinned_at, 0, sizeof a.pinned_at);
        for (int i = 0; a.count && i < kernel->block_count; i++)
            allocate_block(&a, &kernel->blocks[i], votes);
    }
    connect_blocks(kernel, registers);
    free(a.output.items);
}
