/* Liveness of vector variables, by walking back from each use to the definition. The cost is the
 * total size of the live sets, not blocks times variables. */
#include "tools/emit/mir.h"

typedef struct {
    int block;
    bool at_end; /* by a successor's phi */
    uint32_t next;
} Use;

typedef struct {
    Kernel *kernel;
    LIST(Use) uses;
    uint32_t *first_use;            /* by variable; 0 ends a chain */
    VariableId *last_in, *last_out; /* by block: the latest variable found live there */
} Walk;

static void note_use(Walk *w, Operand source, int block, bool at_end)
{
    if (!is_vector(w->kernel, source) ||
        (!at_end && variable(w->kernel, source.value)->block == block))
        return;
    uint32_t *first = &w->first_use[source.value];
    PUSH(w->uses, (Use){block, at_end, *first});
    *first = w->uses.count - 1;
}

/* A comparison that only predicates read, within its block, needs no more than a flag. */
static void find_flag_variables(Kernel *kernel, const uint32_t *first_use)
{
    for (VariableId id = 1; id < kernel->variables.count; id++) {
        Variable *v = variable(kernel, id);
        if (v->definition && v->definition->op == OP_CMP && !first_use[id])
            v->takes_register = false;
    }
    FOR_MIR_BLOCKS (block, kernel)
        FOR_INSTS (inst, block)
            for (int i = 0; i < inst->source_count - inst->reads_boolean; i++)
                if (is_vector(kernel, inst->sources[i]))
                    variable(kernel, inst->sources[i].value)->takes_register = true;
}

static void spread_liveness(Walk *w, VariableId id)
{
    static LIST(Use) work;
    for (uint32_t use = w->first_use[id]; use; use = w->uses.items[use].next)
        PUSH(work, w->uses.items[use]);
    while (work.count) {
        Use use = POP(work);
        Block *block = &w->kernel->blocks[use.block];
        if (use.at_end && w->last_out[use.block] != id) {
            w->last_out[use.block] = id;
            PUSH(block->live_out, id);
        }
        if (variable(w->kernel, id)->block == use.block || w->last_in[use.block] == id)
            continue;
        w->last_in[use.block] = id;
        PUSH(block->live_in, id);
        FOR_EACH (from, block->flow->predecessors)
            PUSH(work, (Use){*from, true, 0});
    }
}

void find_liveness(Kernel *kernel)
{
    Walk w = {.kernel = kernel,
              .first_use = ARENA_ARRAY(&kernel->arena, uint32_t, kernel->variables.count),
              .last_in = ARENA_ARRAY(&kernel->arena, VariableId, kernel->block_count),
              .last_out = ARENA_ARRAY(&kernel->arena, VariableId, kernel->block_count)};
    PUSH(w.uses, (Use){0});
    FOR_MIR_BLOCKS (block, kernel) {
        FOR_EACH (phi, block->phis)
            for (size_t i = 0; i < block->flow->predecessors.count; i++)
                note_use(&w, phi->incoming[i], block->flow->predecessors.items[i], true);
        FOR_INSTS (inst, block)
            FOR_SOURCES (source, inst)
                note_use(&w, *source, block - kernel->blocks, false);
    }
    for (VariableId id = 1; id < kernel->variables.count; id++)
        spread_liveness(&w, id);
    find_flag_variables(kernel, w.first_use);
    FOR_MIR_BLOCKS (block, kernel)
        measure_block(kernel, block);
    free(w.uses.items);
}

Pressure start_backward_walk(Kernel *kernel, const Block *block)
{
    Pressure pressure = {0};
    kernel->walk++;
    FOR_EACH (id, block->live_out) {
        variable(kernel, *id)->live_in_walk = kernel->walk;
        pressure.of[variable(kernel, *id)->is_wide]++;
    }
    return pressure;
}

Pressure pressure_change(const Kernel *kernel, const Inst *inst)
{
    Pressure change = {0};
    FOR_RESULTS (id, inst)
        change.of[variable(kernel, id)->is_wide] -=
            is_live(kernel, id) && variable(kernel, id)->takes_register;
    for (const Operand *source = inst->sources; source < inst->sources + inst->source_count;
         source++) {
        bool is_new = source->file == FILE_VARIABLE && !is_live(kernel, source->value) &&
                      variable(kernel, source->value)->takes_register;
        for (const Operand *earlier = inst->sources; is_new && earlier < source; earlier++)
            is_new = earlier->file != FILE_VARIABLE || earlier->value != source->value;
        change.of[is_wide(kernel, *source)] += is_new;
    }
    return change;
}

void step_backward(Kernel *kernel, Inst *inst)
{
    inst->last_uses = inst->dead_results = 0;
    FOR_RESULTS (id, inst)
        inst->dead_results |= (uint32_t)!is_live(kernel, id) << (id - inst->defines);
    FOR_SOURCES (source, inst)
        if (!is_live(kernel, source->value)) {
            inst->last_uses |= UINT64_C(1) << (source - inst->sources);
            variable(kernel, source->value)->live_in_walk = kernel->walk;
        }
}

void measure_block(Kernel *kernel, Block *block)
{
    Pressure pressure = block->pressure = start_backward_walk(kernel, block);
    for (size_t i = block->insts.count; i--;) {
        Inst *inst = block->insts.items[i];
        pressure = plus(pressure, pressure_change(kernel, inst));
        step_backward(kernel, inst);
        Pressure extra = {{writes_early(inst) ? inst->result_count : 0}};
        block->pressure = larger(block->pressure, plus(pressure, extra));
    }
}

void note_pressure(Kernel *kernel)
{
    FOR_MIR_BLOCKS (block, kernel) {
        Pressure after = start_backward_walk(kernel, block);
        for (size_t i = block->insts.count; i--;) {
            Inst *inst = block->insts.items[i], walked = *inst; /* a step changes it */
            Pressure before = plus(after, pressure_change(kernel, inst));
            step_backward(kernel, &walked);
            inst->live = MAX(total(before), total(after));
            after = before;
        }
    }
}
