/* A kernel and the subroutines that it calls are one run of blocks, callers first. Each routine
 * ends in an empty block, where its lanes meet to leave.
 *
 * A call keeps no vector in a register. Scalars and spill slots stay where they are: a routine has
 * those of its level, which is above that of every caller. */
#include "lib/ir/kernel.h"
#include "tools/emit/mir.h"

enum { MAX_LEVELS = 24 };

static void raise_callees(Map *levels, Value caller)
{
    uintptr_t level = map_number(levels, caller) + 1;
    Values callees = callees_of(caller);
    if (callees.count && level > MAX_LEVELS)
        fail_at(caller, "calls that are not inlined are nested more than %d deep", MAX_LEVELS);
    FOR_EACH (callee, callees)
        map_set_number(levels, *callee, MAX(map_number(levels, *callee), level));
    free(callees.items);
}

void find_routines(Kernel *kernel)
{
    Map levels = {0};
    for (Value function = kernel->function; function;
         function = levels.count ? next_kernel(function) : NULL) {
        unsigned level = map_number(&levels, function);
        if (!level && function != kernel->function)
            continue;
        PUSH(kernel->routines, (Routine){.function = function, .level = level});
        kernel->levels = MAX(kernel->levels, level);
        kernel->private_bytes =
            MAX(kernel->private_bytes, get_number_attribute(function, PRIVATE_BYTES_ATTRIBUTE));
        raise_callees(&levels, function);
    }
    map_release(&levels);
}

static void shift(int *block, int by)
{
    *block += *block == NO_BLOCK ? 0 : by;
}

void append_routine(Kernel *kernel, Routine *routine, Flow flow)
{
    int first = routine->entry = kernel->flow.count;
    routine->exit = first + flow.count;
    kernel->flow.count = routine->exit + 1;
    FlowBlock *blocks = kernel->flow.blocks =
        reallocate(kernel->flow.blocks, kernel->flow.count, sizeof *blocks);
    for (int i = 0; i < flow.count; i++) {
        FlowBlock *block = &blocks[first + i];
        *block = flow.blocks[i];
        int *links[] = {&block->successors[0], &block->successors[1], &block->dominator,
                        &block->loop,          &block->outer_loop,    &block->latch};
        for (size_t link = 0; link < COUNT_OF(links); link++)
            shift(links[link], first);
        FOR_EACH (predecessor, block->predecessors)
            shift(predecessor, first);
    }
    blocks[routine->exit] = (FlowBlock){
        .dominator = NO_BLOCK, .loop = NO_BLOCK, .outer_loop = NO_BLOCK, .latch = NO_BLOCK};
    flow.count = 0; /* its lists have moved */
    flow_release(&flow);
}

const Routine *routine_of(const Kernel *kernel, Value function)
{
    FOR_EACH (routine, kernel->routines)
        if (routine->function == function)
            return routine;
    return NULL;
}

static unsigned level_of(const Kernel *kernel, VariableId id)
{
    return kernel->blocks[variable(kernel, id)->block].routine->level;
}

unsigned pack_by_level(Kernel *kernel, const VariableIds *ids, unsigned alignment, unsigned limit)
{
    VariableIds own = {0};
    unsigned used = 0;
    for (unsigned level = 0; level <= kernel->levels && used <= limit; level++) {
        own.count = 0;
        FOR_EACH (id, *ids)
            if (level_of(kernel, *id) == level)
                PUSH(own, *id);
        unsigned size = pack_intervals(kernel, &own, limit - used);
        FOR_EACH (id, own)
            variable(kernel, *id)->place += used;
        used += round_up(size, alignment);
    }
    free(own.items);
    return used;
}
