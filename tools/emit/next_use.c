/* Distances to the next use, for Belady's rule: evict what is needed last. */
#include "tools/emit/allocate.h"

static void visit_uses(Kernel *kernel, uint32_t *cursors, uint32_t *positions)
{
#define NOTE(operand, position)                                                                    \
    if (is_vector(kernel, operand)) {                                                              \
        uint32_t at = cursors[(operand).value]++;                                                  \
        if (positions)                                                                             \
            positions[at] = position;                                                              \
    }
    FOR_MIR_BLOCKS (block, kernel) {
        FOR_INSTS (inst, block)
            for (int i = 0; i < inst->source_count; i++)
                NOTE(inst->sources[i], inst->position)
        for (int s = 0; s < block->flow->successor_count; s++) {
            const Block *target = &kernel->blocks[block->flow->successors[s]];
            int edge = predecessor_index(target, block - kernel->blocks);
            FOR_EACH (phi, target->phis)
                NOTE(phi->incoming[edge], block->end)
        }
    }
#undef NOTE
}

/* A counting sort: the second visit moves each variable's cursor on to the next one's first use. */
Uses find_uses(Kernel *kernel)
{
    size_t count = kernel->variables.count;
    uint32_t *first = ARENA_ARRAY(&kernel->arena, uint32_t, count + 3);
    visit_uses(kernel, first + 2, NULL);
    for (size_t i = 2; i < count + 2; i++)
        first[i] += first[i - 1];
    Uses uses = {first, ARENA_ARRAY(&kernel->arena, uint32_t, first[count + 1])};
    visit_uses(kernel, first + 1, uses.positions);
    return uses;
}

static uint32_t first_use_from(const Uses *uses, VariableId id, uint32_t position)
{
    uint32_t low = uses->first[id], end = uses->first[id + 1];
    for (uint32_t high = end; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (uses->positions[middle] < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end ? uses->positions[low] : UINT32_MAX;
}

uint64_t distance_to_use(const Kernel *kernel, const Uses *uses, VariableId id, int block,
                         uint32_t position)
{
    const Flow *flow = &kernel->flow;
    uint32_t ahead = first_use_from(uses, id, position);
    uint64_t exits = 0;
    for (int loop = flow->blocks[block].loop; loop != NO_BLOCK;
         loop = flow->blocks[loop].outer_loop, exits += LOOP_EXIT_DISTANCE) {
        uint32_t start = kernel->blocks[loop].start;
        uint32_t end = kernel->blocks[flow->blocks[loop].latch].end;
        if (ahead <= end)
            break;
        uint32_t next_round = first_use_from(uses, id, start);
        if (next_round <= end && !loop_holds(flow, loop, variable(kernel, id)->block))
            return exits + (end - position) + (next_round - start);
    }
    return exits + ahead - position;
}
