/* Turns the instructions into bytes. Jumps are never compacted, so one pass knows every offset. */
#include "tools/emit/encoding.h"

#include <string.h>

enum { ENTRY_ALIGNMENT = 64 };

static Bits encode_native(const Native *n)
{
    return ir.device->encoding == ENCODING_GEN9 ? encode_gen9(n) : encode_xe(n);
}

static void add_targets(const Native *n, const uint32_t *label_offsets, Bytes *text)
{
    uint32_t origin = n->offset + (n->op == OP_JMPI ? sizeof(Bits) : 0);
    Bits bits = encode_native(n) | in_field(IMMEDIATE, label_offsets[n->resume] - origin);
    if (n->op == OP_GOTO)
        bits |= in_field(SECOND_TARGET, label_offsets[n->label] - origin);
    memcpy(text->items + n->offset, &bits, sizeof bits);
}

/* A second entry must be aligned, so what comes before it keeps its full size and is padded. */
static size_t align_entry(Code *code)
{
    size_t entry = 0;
    FOR_EACH (n, code->natives)
        if (n->is_entry)
            entry = n - code->natives.items;
    size_t padding = -entry % (ENTRY_ALIGNMENT / sizeof(Bits));
    RESERVE(code->natives, code->natives.count + padding);
    Native *at = &code->natives.items[entry];
    memmove(at + padding, at, (code->natives.count - entry) * sizeof *at);
    code->natives.count += padding;
    for (size_t i = 0; i < padding; i++)
        at[i] = (Native){.op = OP_NOP, .lanes = 1};
    return entry + padding;
}

void encode(Code *code, Bytes *text)
{
    uint32_t *label_offsets = NEW_ARRAY(uint32_t, code->label_count);
    size_t first_compact = align_entry(code);
    FOR_EACH (n, code->natives) {
        n->offset = text->count;
        if (n->op == OP_LABEL) {
            label_offsets[n->label] = n->offset;
            continue;
        }
        Bits bits = encode_native(n);
        uint64_t compact = n < code->natives.items + first_compact ? 0 : compact_form(n, bits);
        n->is_compact = compact;
        if (compact)
            bytes_append(text, &compact, sizeof compact);
        else
            bytes_append(text, &bits, sizeof bits);
    }
    FOR_EACH (n, code->natives)
        if (opcode_has(n->op, JUMPS))
            add_targets(n, label_offsets, text);
    free(label_offsets);
}
