/* Writes instructions in the syntax of Intel's assembler, which turns them into the same bytes. */
#include "tools/emit/native.h"

static void write_register(FILE *file, const Region *region, bool with_element)
{
    unsigned number = region->value / GRF_BYTES;
    if (region->file == REGION_NULL) {
        fputs("null", file);
        return;
    }
    if (region->file == REGION_GRF)
        fprintf(file, "r%u", number);
    else
        fprintf(file, "%s%u",
                number >= ARF_CONTROL ? "cr"
                : number >= ARF_FLAG  ? "f"
                                      : "acc",
                number % 16);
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
        if (n->source_count < 3)
            fprintf(file, "<%u;%u,%u>", r->vertical, r->width, r->horizontal);
        else if (index < 2)
            fprintf(file, "<%u;%u>", r->vertical, r->horizontal);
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

static void write_send(FILE *file, const Native *n)
{
    enum { SECOND_LENGTH_SHIFT = 6 };
    for (int i = -1; i < 2; i++) {
        fputc(' ', file);
        write_register(file, i < 0 ? &n->result : &n->sources[i], false);
    }
    fprintf(file, " 0x%X 0x%08X", n->second_length << SECOND_LENGTH_SHIFT, n->descriptor);
}

static void write_prefix(FILE *file, const Native *n)
{
    int width = 0;
    if (n->ignores_mask || n->predicate) {
        width += fprintf(file, "(%s%s", n->ignores_mask ? "W" : "",
                         n->ignores_mask && n->predicate ? "&" : "");
        if (n->predicate)
            width += fprintf(file, "%sf%u.%u", n->predicate == PREDICATE_CLEAR ? "~" : "",
                             n->flag / 2, n->flag % 2);
        if (n->predicate == PREDICATE_ANY)
            width += fprintf(file, ".any%uh", n->any_lanes);
        width += fprintf(file, ")");
    }
    fprintf(file, "%*s", MAX(8 - width, 1), "");
}

static void write_options(FILE *file, const Native *n)
{
    static const char *const token_uses[] = {
        [TOKEN_SET] = "", [TOKEN_RESULT] = ".dst", [TOKEN_SOURCES] = ".src"};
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
    OPTION(n->distance, "@%u", n->distance)
    OPTION(n->token_use, "$%u%s", n->token, token_uses[n->token_use])
#undef OPTION
    fputs(*separator == ',' ? "}\n" : "\n", file);
}

void write_native(FILE *file, const Native *n, unsigned kernel_number)
{
    static const char *const units[] = {
        [UNIT_GATEWAY] = "gtwy", [UNIT_SPAWNER] = "ts", [UNIT_DATA0] = "dc0", [UNIT_DATA1] = "dc1"};
    if (n->op == OP_LABEL) {
        fprintf(file, "L%u_%u:\n", kernel_number, n->label);
        return;
    }
    write_prefix(file, n);
    const char *suffix = n->op == OP_SEND   ? units[n->unit]
                         : n->op == OP_MATH ? math_names[n->function]
                         : n->op == OP_SYNC ? sync_names[n->function]
                         : n->jumps_back    ? "b"
                                            : NULL;
    fprintf(file, "%s%s%s", opcodes[n->op].name, suffix ? "." : "", suffix ? suffix : "");
    if (n->op != OP_SYNC && n->op != OP_NOP)
        fprintf(file, " (%u|M%u)", n->lanes, n->first_lane);
    if (n->op == OP_SYNC && n->source_count)
        fprintf(file, " 0x%X", n->sources[0].value);
    else if (n->op == OP_SYNC)
        fputs(" null", file);
    else if (n->op == OP_SEND)
        write_send(file, n);
    else if (opcode_has(n->op, JUMPS))
        fprintf(file, " L%u_%u", kernel_number, n->resume);
    else if (n->op != OP_NOP)
        write_alu(file, n);
    if (n->op == OP_GOTO)
        fprintf(file, " L%u_%u", kernel_number, n->label);
    write_options(file, n);
}

void write_assembly(FILE *file, const Code *code, unsigned kernel_number)
{
    fprintf(file, "// kernel %s\n", name_of(code->kernel->function));
    FOR_EACH (native, code->natives)
        write_native(file, native, kernel_number);
}
