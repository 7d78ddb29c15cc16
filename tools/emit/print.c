/* Prints the machine IR, before or after allocation. */
#include "tools/emit/mir.h"

static void print_operand(FILE *file, const Kernel *kernel, Operand operand)
{
    static const char *const formats[] = {
        [FILE_NONE] = "_",
        [FILE_VARIABLE] = "%%%u",
        [FILE_IMMEDIATE] = "0x%x",
        [FILE_PER_LANE] = "simd*%u",
        [FILE_PRIVATE_START] = "private",
        [FILE_SYMBOL] = "symbol%u",
        [FILE_PAYLOAD] = "payload%u",
        [FILE_LOCAL_ID] = "id%u",
        [FILE_FIRST_LOCAL_ID] = "first_id%u",
        [FILE_SCALAR] = "byte%u",
        [FILE_VECTOR] = "v%u",
        [FILE_WIDE] = "w%u",
        [FILE_SLOT] = "slot%u",
    };
    fprintf(file, " %s%s%s", operand.modifiers & MODIFY_NEGATE ? "-" : "",
            operand.modifiers & MODIFY_INVERT ? "~" : "",
            operand.modifiers & MODIFY_ABSOLUTE ? "(abs)" : "");
    fprintf(file, formats[operand.file], operand.value);
    if (operand.file == FILE_VARIABLE && !is_vector(kernel, operand))
        fputc('s', file);
    if (operand.byte)
        fprintf(file, "+%u", operand.byte);
    if (operand.type != TYPE_D)
        fprintf(file, ":%s", types[operand.type].name);
}

static void print_insts(FILE *file, const Kernel *kernel, const Insts *insts, const char *indent)
{
    FOR_EACH (at, *insts) {
        const Inst *inst = *at;
        fputs(indent, file);
        if (inst->predicate)
            fprintf(file, "(%s%sf%u) ", is_inverted(inst->predicate) ? "~" : "",
                    inst->predicate >= PREDICATE_ANY ? "any " : "", inst->flag);
        fputs(opcodes[inst->op].name, file);
        if (inst->inner)
            fprintf(file, ".%s", opcodes[inst->inner].name);
        if (inst->op == OP_BFN || inst->op == OP_DPAS)
            fprintf(file, ".0x%X", inst->function);
        else if (inst->op == OP_BRANCH && inst->function)
            fputs(is_inverted(inst->function) ? ".none" : ".any", file);
        else if (inst->condition || inst->function)
            fprintf(file, ".%s",
                    inst->function ? math_names[inst->function] : condition_names[inst->condition]);
        if (inst->saturates)
            fputs(".sat", file);
        if (inst->access.address_words)
            fprintf(file, "[%u,%u]", inst->access.surface, inst->access.detail);
        print_operand(file, kernel, inst->result);
        if (inst->result_count > 1)
            fprintf(file, "x%u", inst->result_count);
        for (int i = 0; i < inst->source_count; i++)
            print_operand(file, kernel, inst->sources[i]);
        fputc('\n', file);
    }
}

void print_kernel(FILE *file, const Kernel *kernel, const char *after)
{
    fprintf(file, "kernel %s, after %s\n", name_of(kernel->function), after);
    FOR_MIR_BLOCKS (block, kernel) {
        fprintf(file, "block %d: pressure %d%s\n", (int)(block - kernel->blocks),
                total(block->pressure), block->is_partial ? ", partial" : "");
        FOR_EACH (phi, block->phis) {
            fputs("    phi", file);
            print_operand(file, kernel, make_operand(FILE_VARIABLE, phi->result));
            for (size_t i = 0; i < block->flow->predecessors.count; i++)
                print_operand(file, kernel, phi->incoming[i]);
            fputc('\n', file);
        }
        print_insts(file, kernel, &block->insts, "    ");
        for (int s = 0; s < block->flow->successor_count; s++) {
            fprintf(file, "    to block %d\n", block->flow->successors[s]);
            print_insts(file, kernel, &block->copies[s], "        ");
        }
    }
}
