/* Many values that are one value plus a constant each take a register through a loop. Where that
 * costs a SIMD width, or spills, they are computed in the loop instead. */
#include "tools/emit/mir.h"

enum { UNUSED = 0, SCATTERED = -1 };

/* The one vector that it reads beside constants, if it is a cheap instruction; else 0. */
static VariableId only_input(const Kernel *kernel, const Inst *inst)
{
    if (!inst || inst->is_scalar || inst->source_count != 2 || !opcode_has(inst->op, PREDICATES) ||
        inst->reads_boolean || inst->part.lanes || inst->sources[0].region ||
        !is_vector_of(kernel, inst->sources[0], NARROW) ||
        variable(kernel, inst->defines)->is_wide || inst->sources[1].file != FILE_IMMEDIATE)
        return 0;
    return inst->sources[0].value;
}

/* For each variable, one more than the only block that reads it. */
static int *find_readers(Kernel *kernel)
{
    int *readers = ARENA_ARRAY(&kernel->arena, int, kernel->variables.count);
    FOR_MIR_BLOCKS (block, kernel) {
        int own = block - kernel->blocks + 1;
        FOR_EACH (phi, block->phis)
            for (size_t i = 0; i < block->flow->predecessors.count; i++)
                if (phi->incoming[i].file == FILE_VARIABLE)
                    readers[phi->incoming[i].value] = SCATTERED;
        FOR_INSTS (inst, block)
            FOR_SOURCES (source, inst)
                readers[source->value] =
                    readers[source->value] == UNUSED || readers[source->value] == own ? own
                                                                                      : SCATTERED;
    }
    return readers;
}

static void move_to_readers(Kernel *kernel, const bool *sinks)
{
    Insts order = {0};
    FOR_MIR_BLOCKS (block, kernel) {
        int index = block - kernel->blocks;
        order.count = block->live_in.count = block->live_out.count = 0;
        FOR_INSTS (inst, block) {
            FOR_SOURCES (source, inst) {
                Variable *v = variable(kernel, source->value);
                if (sinks[source->value] && v->block != index) {
                    v->block = index;
                    PUSH(order, v->definition);
                }
            }
            if (!sinks[inst->defines])
                PUSH(order, inst);
        }
        Insts old = block->insts;
        block->insts = order;
        order = old;
    }
    free(order.items);
    find_liveness(kernel);
}

bool sink_into_loops(Kernel *kernel, int excess)
{
    const int *readers = find_readers(kernel);
    unsigned *sharers = ARENA_ARRAY(&kernel->arena, unsigned, kernel->variables.count);
    bool *sinks = ARENA_ARRAY(&kernel->arena, bool, kernel->variables.count);
    int freed = 0;
    for (VariableId id = 1; id < kernel->variables.count; id++) {
        const Variable *v = variable(kernel, id);
        VariableId input = only_input(kernel, v->definition);
        int loop = input && readers[id] > 0 ? kernel->flow.blocks[readers[id] - 1].loop : NO_BLOCK;
        sinks[id] = loop != NO_BLOCK && v->block < loop && !sinks[input];
        if (sinks[id])
            freed += sharers[input]++ > 0;
    }
    if (!freed || freed < excess)
        return false;
    for (VariableId id = 1; id < kernel->variables.count; id++)
        sinks[id] = sinks[id] && sharers[only_input(kernel, variable(kernel, id)->definition)] > 1;
    move_to_readers(kernel, sinks);
    return true;
}
