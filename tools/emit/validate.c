/* Checks the machine IR while it is in SSA form. */
#include "tools/emit/mir.h"

typedef struct {
    const Kernel *kernel;
    const char *after;
    bool *is_defined;
} Validator;

static void require(const Validator *v, bool holds, VariableId id, const char *fault)
{
    if (holds)
        return;
    print_kernel(stderr, v->kernel, v->after);
    fail_internal("after %s, %%%u %s", v->after, id, fault);
}

static void define(Validator *v, VariableId id, int block)
{
    require(v, !v->is_defined[id], id, "is defined twice");
    require(v, variable(v->kernel, id)->block == block, id, "is not in its block");
    v->is_defined[id] = true;
}

static void use(const Validator *v, Operand source, int block, bool by_scalar)
{
    require(v, !by_scalar || (!is_vector(v->kernel, source) && source.file != FILE_LOCAL_ID),
            source.value, "is a vector that a scalar reads");
    if (source.file != FILE_VARIABLE)
        return;
    int home = variable(v->kernel, source.value)->block;
    while (block > home)
        block = v->kernel->flow.blocks[block].dominator;
    require(v, block == home && v->is_defined[source.value], source.value,
            "does not dominate a use");
}

void validate_kernel(const Kernel *kernel, const char *after)
{
    Validator v = {kernel, after, NEW_ARRAY(bool, kernel->variables.count)};
    for (int i = 0; i < kernel->block_count; i++) {
        const Block *block = &kernel->blocks[i];
        FOR_EACH (phi, block->phis)
            define(&v, phi->result, i);
        FOR_INSTS (inst, block) {
            for (int s = 0; s < inst->source_count; s++)
                use(&v, inst->sources[s], i,
                    inst->is_scalar && (s || !opcode_has(inst->op, CROSSES_LANES)));
            FOR_RESULTS (id, inst)
                define(&v, id, i);
        }
        require(&v, !block->branch || LAST(block->insts) == block->branch, 0, "follows a branch");
        for (int s = 0; s < block->flow->successor_count; s++) {
            const Block *target = &kernel->blocks[block->flow->successors[s]];
            FOR_EACH (phi, target->phis)
                use(&v, phi->incoming[predecessor_index(target, i)], i,
                    variable(kernel, phi->result)->is_scalar);
        }
    }
    free(v.is_defined);
}
