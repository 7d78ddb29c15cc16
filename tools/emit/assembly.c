/* Writes instructions in the syntax of Intel's assembler, which turns them into the same bytes. */
#include "tools/emit/native.h"

static bool is_gen9(void)
{
    return ir.device->encoding == ENCODING_GEN9;
}

static void write_register(FILE *file, const Region *region, bool with_element)
{
    static const char *const names[] = {[ARF_ADDRESS / 16] = "a",  [ARF_ACCUMULATOR / 16] = "acc",
                                        [ARF_FLAG / 16] = "f",     [ARF_STATE / 16] = "sr",
                                        [ARF_CONTROL / 16] = "cr", [ARF_NOTIFICATION / 16] = "n"};
    unsigned number = region->value / GRF_BYTES;
    if (region->file == REGION_NULL || is_indirect(region)) {
        fputs(region->file == REGION_NULL ? "null" : "r[a0.0]", file);
        return;
    }
    if (region->file == REGION_GRF)
        fprintf(file, "r%u", number);
    else
        fprintf(file, "%s%u", names[number / 16], number % 16);
    if (with_element)
        fprintf(file, ".%u", region->value % GRF_BYTES / types[region->type].size);
}

static void write_source(FILE *file, const Native *n, int index)
{
    const Region *r = &n->sources[index];
    const TypeInfo *type = &types[r->type];
    fprintf(file, " %s%s%s", r->modifiers & MODIFY_NEGATE ? "-" : "",
            r->modifiers & MODIFY_INVERT ? "~" : "", r->modifiers & MODIFY_ABSOLUTE ? "(abs)" : "");
    if (r->file != REGION_IMMEDIATE) {
        write_register(file, r, true);
        if (r->file == REGION_GATHERED)
            fputs("<1,0>", file);
        else if (n->source_count < 3)
            fprintf(file, "<%u;%u,%u>", r->vertical, r->width, r->horizontal);
        else if (index < 2) /* Intel's assembler spells Gen9's packed form <2;1> */
            fprintf(file, "<%u;%u>", r->vertical && is_gen9() ? 2 : r->vertical, r->horizontal);
        else
            fprintf(file, "<%u>", r->horizontal);
    } else if (r->type == TYPE_D || r->type == TYPE_W) {
        fprintf(file, "%d", (int32_t)r->value);
    } else {
        fprintf(file, "0x%X", r->value);
    }
    fprintf(file, ":%s", type->name);
}

static void write_alu(FILE *file, const Native *n)
{
    if (n->condition)
        fprintf(file, " (%s)f%u.%u", condition_names[n->condition], n->flag / 2, n->flag % 2);
    fputs(n->saturates ? " (sat)" : " ", file);
    write_register(file, &n->result, true);
    fprintf(file, "<%u>:%s", n->result.horizontal, types[n->result.type].name);
    for (int i = 0; i < n->source_count; i++)
        write_source(file, n, i);
}

static void write_dpas(FILE *file, const Native *n)
{
    for (int i = -1; i < 3; i++) {
        fputc(' ', file);
        write_register(file, i < 0 ? &n->result : &n->sources[i], i == 2);
        fprintf(file, ":%s", i > 0 ? precision_of(n, i)->name : types[n->result.type].name);
    }
}

/* The extended descriptor comes before the descriptor. */
static void write_send(FILE *file, const Native *n)
{
    enum { END_OF_THREAD = 0x20, SECOND_LENGTH_SHIFT = 6, SURFACE_SHIFT = 24 };
    bool is_split = !is_gen9() || n->second_length;
    for (int i = -1; i < 1 + is_split; i++) {
        fputc(' ', file);
        write_register(file, i < 0 ? &n->result : &n->sources[i], false);
        if (is_gen9() && i < 1 - is_split)
            fputs(":ud", file);
    }
    uint32_t extended = n->second_length << SECOND_LENGTH_SHIFT;
    if (is_gen9())
        extended |= n->message.unit | n->ends_thread * END_OF_THREAD;
    if (ir.device->encoding == ENCODING_XE_HP) {
        fprintf(file, ":%u", n->second_length);
        extended = (uint32_t)n->message.surface << SURFACE_SHIFT;
    }
    fprintf(file, n->message.uses_scratch ? " a0.2" : " 0x%X", extended);
    fprintf(file, " 0x%08X", n->message.descriptor);
}

static void write_prefix(FILE *file, const Native *n)
{
    int width = 0;
    if (n->ignores_mask || n->predicate) {
        width += fprintf(file, "(%s%s", n->ignores_mask ? "W" : "",
                         n->ignores_mask && n->predicate ? "&" : "");
        if (n->predicate)
            width += fprintf(file, "%sf%u.%u", is_inverted(n->predicate) ? "~" : "", n->flag / 2,
                             n->flag % 2);
        if (n->predicate >= PREDICATE_ANY)
            width += fprintf(file, ".any%uh", n->any_lanes);
        width += fprintf(file, ")");
    }
    fprintf(file, "%*s", MAX(8 - width, 1), "");
}

static void write_options(FILE *file, const Native *n)
{
    static const char *const token_uses[] = {
        [TOKEN_SET] = "", [TOKEN_RESULT] = ".dst", [TOKEN_SOURCES] = ".src"};
    static const char *const pipes[] = {
        [PIPE_IMPLIED] = "", [PIPE_ALL] = "A", [PIPE_FLOAT] = "F", [PIPE_INTEGER] = "I"};
    const char *separator = " {";
#define OPTION(present, ...)                                                                       \
    if (present) {                                                                                 \
        fputs(separator, file);                                                                    \
        fprintf(file, __VA_ARGS__);                                                                \
        separator = ",";                                                                           \
    }
    OPTION(n->writes_accumulator, "AccWrEn")
    OPTION(n->is_compact, "Compacted")
    OPTION(n->ends_thread, "EOT")
    OPTION(n->message.uses_scratch, "ExBSO")
    OPTION(n->switches_thread, "Switch")
    OPTION(n->distance, "%s@%u", pipes[n->pipe], n->distance)
    OPTION(n->token_use, "$%u%s", n->token, token_uses[n->token_use])
#undef OPTION
    fputs(*separator == ',' ? "}\n" : "\n", file);
}

static void write_mnemonic(FILE *file, const Native *n)
{
    static const char *const units[] = {[UNIT_SAMPLER] = "smpl",  [UNIT_LSC_TYPED] = "tgm",
                                        [UNIT_GATEWAY] = "gtwy",  [UNIT_SPAWNER] = "ts",
                                        [UNIT_DATA0] = "dc0",     [UNIT_DATA1] = "dc1",
                                        [UNIT_LSC_LOCAL] = "slm", [UNIT_LSC_GLOBAL] = "ugm"};
    fputs(opcodes[n->op].name, file);
    if (n->op == OP_SEND && is_gen9())
        fputs(n->second_length ? "s" : "", file);
    else if (n->op == OP_SEND)
        fprintf(file, ".%s", units[n->message.unit]);
    else if (n->op == OP_MATH || n->op == OP_SYNC)
        fprintf(file, ".%s", (n->op == OP_MATH ? math_names : sync_names)[n->function]);
    else if (n->op == OP_DPAS)
        fprintf(file, ".%dx%u", DPAS_DEPTH, n->rows);
    else if (n->op == OP_BFN)
        fprintf(file, ".0x%02X", n->function);
    else if (n->jumps_back)
        fputs(".b", file);
    if (opcodes[n->op].sources || (n->op >= OP_GOTO && n->op <= OP_RET))
        fprintf(file, " (%u|M%u)", n->lanes, n->first_lane);
}

void write_native(FILE *file, const Native *n, unsigned kernel_number)
{
    if (n->op == OP_LABEL) {
        fprintf(file, "L%u_%u:\n", kernel_number, n->label);
        return;
    }
    write_prefix(file, n);
    write_mnemonic(file, n);
    switch (n->op) {
    case OP_NOP: break;
    case OP_WAIT: write_source(file, n, 0); break;
    case OP_SYNC: fprintf(file, n->source_count ? " 0x%X" : " null", n->sources[0].value); break;
    case OP_DPAS: write_dpas(file, n); break;
    case OP_SEND: write_send(file, n); break;
    case OP_GOTO:
        fprintf(file, " L%u_%u L%u_%u", kernel_number, n->resume, kernel_number, n->label);
        break;
    case OP_RET: fprintf(file, " r%u.0", n->sources[0].value / GRF_BYTES); break;
    case OP_CALL:
        fprintf(file, " r%u.0 L%u_%u", n->result.value / GRF_BYTES, kernel_number, n->resume);
        break;
    case OP_JOIN:
    case OP_JMPI: fprintf(file, " L%u_%u", kernel_number, n->resume); break;
    default: write_alu(file, n);
    }
    write_options(file, n);
}

void write_assembly(FILE *file, const Code *code, unsigned kernel_number)
{
    fprintf(file, "// kernel %s\n", name_of(code->kernel->function));
    FOR_EACH (native, code->natives)
        write_native(file, native, kernel_number);
}
