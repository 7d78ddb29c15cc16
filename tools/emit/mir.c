#include "tools/emit/mir.h"

VariableId new_variable(Kernel *kernel, int block, bool is_scalar)
{
    if (!kernel->variables.count)
        PUSH(kernel->variables, (Variable){0});
    PUSH(kernel->variables,
         (Variable){
             .block = block, .alignment = 1, .is_scalar = is_scalar, .takes_register = !is_scalar});
    return kernel->variables.count - 1;
}

Inst *new_inst(Kernel *kernel, Opcode op, unsigned sources)
{
    Inst *inst = ARENA_ARRAY(&kernel->arena, Inst, 1);
    inst->op = op;
    inst->sources = ARENA_ARRAY(&kernel->arena, Operand, sources + 2);
    return inst;
}

Inst *new_copy(Kernel *kernel, Operand to, Operand from)
{
    Inst *inst = new_inst(kernel,
                          to.file == FILE_SLOT     ? OP_SPILL
                          : from.file == FILE_SLOT ? OP_FILL
                                                   : OP_MOV,
                          1);
    inst->is_scalar = to.file == FILE_SCALAR;
    if (to.file == FILE_WIDE || from.file == FILE_WIDE || types[to.type].size == 8)
        to.type = from.type = TYPE_UQ;
    inst->result = to;
    inst->sources[0] = from;
    inst->result_count = inst->source_count = 1;
    return inst;
}

int predecessor_index(const Block *block, int predecessor)
{
    int low = 0, high = block->flow->predecessors.count - 1; /* they are in layout order */
    while (low < high) {
        int middle = (low + high) / 2;
        if (block->flow->predecessors.items[middle] < predecessor)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Groups groups_of(const Inst *inst)
{
    int rows = inst->result_count, data = inst->access.address_words;
    if (inst->op == OP_DPAS)
        return (Groups){3, {{DPAS_DEPTH + rows, rows}, {0, DPAS_DEPTH}, {DPAS_DEPTH, rows}}};
    if (inst->op == OP_STORE || inst->op == OP_SAMPLE || inst->op == OP_IMAGE_LOAD ||
        (inst->op == OP_ATOMIC && !is_wide_access(inst) && inst->source_count > data))
        return (Groups){1, {{data, inst->source_count - data}}};
    if (inst->op >= OP_TYPED_LOAD && inst->op <= OP_MEDIA)
        return (Groups){1, {{0, inst->source_count}}};
    if (inst->op == OP_PICK || inst->op == OP_PLACE)
        return (Groups){1, {{first_row(inst), inst->source_count - first_row(inst)}}};
    Groups groups = {0};
    for (int i = 0; i < inst->source_count; i++)
        if (inst->sources[i].partner) {
            groups.of[groups.count].first = i;
            groups.of[groups.count++].size = 2;
        }
    return groups;
}

int tied_source(const Inst *inst)
{
    return inst->op == OP_DPAS || inst->op == OP_PLACE || inst->has_otherwise
               ? inst->source_count - inst->result_count
               : -1;
}

void release_kernel(Kernel *kernel)
{
    FOR_MIR_BLOCKS (block, kernel) {
        free(block->phis.items);
        free(block->insts.items);
        free(block->copies[0].items);
        free(block->copies[1].items);
        free(block->live_in.items);
        free(block->live_out.items);
    }
    free(kernel->variables.items);
    free(kernel->routines.items);
    free(kernel->payload.items);
    free(kernel->surfaces.items);
    free(kernel->samplers.items);
    flow_release(&kernel->flow);
    arena_release(&kernel->arena);
    *kernel = (Kernel){.function = kernel->function, .grf_count = kernel->grf_count};
}
