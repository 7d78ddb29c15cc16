#include "tools/lower/linear.h"

enum { MAX_STEPS = 48 };

typedef struct {
    Linear sum;
    unsigned width, steps;
    bool is_full;
} Walk;

static void add_term(Walk *w, Term term)
{
    Term *same = w->sum.terms, *end = same + w->sum.count;
    while (same < end && (same->value != term.value || same->extension != term.extension))
        same++;
    if (same < end)
        same->factor += term.factor;
    else if (w->sum.count < MAX_TERMS)
        w->sum.terms[w->sum.count++] = term;
    else
        w->is_full = true;
}

static uint64_t extended(Value number, LLVMOpcode extension)
{
    return extension == LLVMZExt ? LLVMConstIntGetZExtValue(number)
                                 : (uint64_t)LLVMConstIntGetSExtValue(number);
}

/* Arithmetic of the address's own width wraps as the address does. Narrower arithmetic must not. */
static bool distributes(Value operation, LLVMOpcode extension)
{
    if (opcode_of(operation) == LLVMOr)
        return LLVMGetIsDisjoint(operation);
    return !extension || (extension == LLVMSExt ? LLVMGetNSW : LLVMGetNUW)(operation);
}

static void add_multiple(Walk *w, Value x, uint64_t factor, LLVMOpcode extension)
{
    uint64_t number;
    if (LLVMIsAConstantInt(x) && get_constant(x, &number)) {
        w->sum.offset += factor * extended(x, extension);
        return;
    }
    LLVMOpcode opcode = LLVMIsAInstruction(x) && w->steps++ < MAX_STEPS ? opcode_of(x) : 0;
    if (opcode == LLVMTrunc && !extension) {
        add_multiple(w, operand(x, 0), factor, 0);
    } else if ((opcode == LLVMSExt || opcode == LLVMZExt) && (!extension || extension == opcode)) {
        add_multiple(w, operand(x, 0), factor,
                     bit_width(type_of(operand(x, 0))) < w->width ? opcode : 0);
    } else if ((opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMOr) &&
               distributes(x, extension)) {
        add_multiple(w, operand(x, 0), factor, extension);
        add_multiple(w, operand(x, 1), opcode == LLVMSub ? -factor : factor, extension);
    } else if ((opcode == LLVMMul || opcode == LLVMShl) && get_constant(operand(x, 1), &number) &&
               (opcode == LLVMMul || number < 63) && distributes(x, extension)) {
        add_multiple(w, operand(x, 0),
                     opcode == LLVMShl ? factor << number
                                       : factor * extended(operand(x, 1), extension),
                     extension);
    } else {
        add_term(w, (Term){x, factor, extension});
    }
}

Linear linear_address(Value pointer)
{
    Walk w = {.width = has_wide_addresses(space_of(pointer)) ? 64 : 32};
    Value root = pointer;
    /* Expansion has left an instruction with one index, in bytes; a constant's indices fold. */
    for (; opcode_of(root) == LLVMGetElementPtr && w.steps++ < MAX_STEPS; root = operand(root, 0))
        add_multiple(&w, LLVMIsAInstruction(root) ? operand(root, 1) : element_offset(root, ir.i64),
                     1, 0);
    if (opcode_of(root) == LLVMIntToPtr && bit_width(type_of(operand(root, 0))) >= w.width) {
        add_multiple(&w, operand(root, 0), 1, 0);
        root = LLVMConstNull(type_of(root));
    }
    w.sum.root = root;
    if (w.width == 32)
        w.sum.offset = (int32_t)w.sum.offset;
    return w.is_full || w.sum.offset != (int32_t)w.sum.offset ? (Linear){.root = pointer} : w.sum;
}

bool have_same_base(const Linear *a, const Linear *b)
{
    unsigned shared = 0;
    if (a->root != b->root || a->count != b->count)
        return false;
    for (const Term *x = a->terms; x < a->terms + a->count; x++)
        for (const Term *y = b->terms; y < b->terms + b->count; y++)
            shared +=
                x->value == y->value && x->factor == y->factor && x->extension == y->extension;
    return shared == a->count;
}
