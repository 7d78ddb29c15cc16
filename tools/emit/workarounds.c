/* Hardware workarounds that add instructions. docs/workarounds.md lists them all. */
#include "tools/emit/native.h"

/* Wa_1807084924: writes must have reached memory before the thread ends. */
void fence_before_end(Code *code)
{
    if (code->kernel->written_memory & ~MEMORY_LOCAL)
        add_fence(code, &(Inst){.is_scalar = true, .access.detail = FENCE_GLOBAL}, false);
    if (code->kernel->written_memory & MEMORY_LOCAL)
        add_fence(code, &(Inst){.is_scalar = true, .access.detail = FENCE_LOCAL}, false);
}

/* Wa_16012061344: the ALU keeps its last sources to save reading them again, and a change of mask
 * can leave those stale. A three-source instruction that changes nothing replaces them. */
static void refresh_read_suppression(Code *code, const Native *next)
{
    if (next->op != OP_GOTO && !(next->op == OP_SEND && next->predicate && next->result.file))
        return;
    Region words = packed_region(GRF_BYTES, TYPE_W, 4);
    Native same = unmasked(OP_CSEL, 4, words, words, words);
    same.sources[2] = words;
    same.condition = COND_EQ;
    add_native(code, same);
}

/* Wa_14010017096: the next thread must find the accumulator clear. */
static void clear_accumulator(Code *code, const Native *next)
{
    if (next->ends_thread)
        add_native(code, unmasked(OP_MOV, 16, architecture_region(ARF_ACCUMULATOR, 0, TYPE_F),
                                  immediate_region(0, TYPE_F), (Region){0}));
}

/* Wa_16013338947: the thread's end must not be the last instruction. */
static void follow_end_of_thread(Code *code, const Native *last)
{
    if (last->ends_thread)
        add_native(code, (Native){.op = OP_NOP, .lanes = 1});
}

void apply_workarounds(Code *code)
{
    Natives plain = code->natives;
    code->natives = (Natives){0};
    RESERVE(code->natives, plain.count + plain.count / 8);
    FOR_EACH (native, plain) {
        code->is_partial = native->is_partial;
        refresh_read_suppression(code, native);
        clear_accumulator(code, native);
        add_native(code, *native);
        follow_end_of_thread(code, native);
    }
    free(plain.items);
}
