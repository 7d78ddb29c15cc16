/* What a kernel does with its arguments. Each use of a pointer is carried back to all the places
 * that the pointer may come from. The runtime chooses caching by the result, and makes every
 * allocation resident for a kernel that follows pointers of its own. */
#include "lib/ir/access.h"
#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "lib/ir/report.h"
#include "lib/ir/stage.h"
#include "tools/s2s/s2s.h"

enum { LOADS = 1, STORES = 2, UPDATES = 4, ANY_ACCESS = 7, ESCAPES = 8 };

typedef struct {
    Map uses;
    Values work;
    unsigned untraced; /* the uses of pointers that may lead to any buffer */
} Tracer;

static bool is_pointer(Value value)
{
    return element_kind(value) == LLVMPointerTypeKind;
}

static bool passes_pointers_on(Value value)
{
    LLVMOpcode opcode = opcode_of(value);
    return opcode == LLVMGetElementPtr || opcode == LLVMPHI || opcode == LLVMSelect ||
           opcode == LLVMAddrSpaceCast || opcode == LLVMFreeze;
}

static bool may_lead_anywhere(Value source)
{
    if (space_of(source) == SPACE_PRIVATE || space_of(source) == SPACE_LOCAL)
        return false;
    return opcode_of(source) && !is_printf_buffer(source);
}

static void trace(Tracer *t, Value start, unsigned uses)
{
    PUSH(t->work, start);
    while (t->work.count) {
        Value pointer = POP(t->work);
        unsigned known = map_number(&t->uses, pointer);
        if (!(uses & ~known))
            continue;
        map_set_number(&t->uses, pointer, known | uses);
        if (!passes_pointers_on(pointer)) {
            t->untraced |= may_lead_anywhere(pointer) ? uses & ANY_ACCESS : 0;
            continue;
        }
        for (int i = 0; i < LLVMGetNumOperands(pointer); i++)
            if (is_pointer(operand(pointer, i)))
                PUSH(t->work, operand(pointer, i));
    }
}

static unsigned use_by(Value instruction, int index)
{
    if (!is_address_operand(instruction, index)) {
        if (passes_pointers_on(instruction) || LLVMIsAICmpInst(instruction) ||
            calls_intrinsic(instruction, "assume") || calls_intrinsic(instruction, "prefetch") ||
            calls_function(instruction, "printf"))
            return 0;
        return LLVMIsACallInst(instruction) ? ANY_ACCESS : ESCAPES;
    }
    if (gen_op_of(instruction))
        return gen_op_of(instruction) == GEN_BLOCK_READ ? LOADS : STORES;
    if (LLVMIsACallInst(instruction))
        return index ? LOADS : STORES;
    return is_atomic_access(instruction) ? UPDATES : index ? STORES : LOADS;
}

/* After lower an address is only a number, and a subroutine takes its own from memory. */
static bool hides_accesses(Value instruction)
{
    GenOp op = gen_op_of(instruction);
    return op == GEN_LOAD || op == GEN_VOLATILE_LOAD || op == GEN_STORE || op == GEN_ATOMIC ||
           op == GEN_BLOCK_LOAD || op == GEN_BLOCK_STORE || op == GEN_CALL;
}

static char letter_for(const Tracer *t, Value argument)
{
    if (!is_pointer(argument))
        return kind_of(argument) == LLVMTargetExtTypeKind ? READS_AND_WRITES : ACCESSES_NOTHING;
    unsigned uses = map_number(&t->uses, argument), space = space_of(argument);
    if (space != SPACE_PRIVATE && t->untraced)
        uses |= t->untraced == LOADS ? LOADS : ANY_ACCESS;
    if (!uses)
        return ACCESSES_NOTHING;
    if (uses == LOADS || space == SPACE_CONSTANT)
        return ONLY_READS;
    return uses == STORES ? ONLY_WRITES : READS_AND_WRITES;
}

/* A flag that is disabled takes the value that is always safe. */
static void flag(Value kernel, const char *id, bool is_set)
{
    char *attribute = format_text("gen.%s", id);
    if (is_set && !is_disabled(id))
        report_rewrite(id);
    set_number_attribute(kernel, attribute, is_set || is_disabled(id));
    free(attribute);
}

char *record_accesses(Value kernel)
{
    Tracer t = {0};
    FOR_CODE (instruction, kernel) {
        t.untraced |= hides_accesses(instruction) ? ANY_ACCESS : 0;
        int count = LLVMGetNumOperands(instruction) - (LLVMIsACallInst(instruction) != NULL);
        for (int i = 0; i < count; i++)
            if (is_pointer(operand(instruction, i)))
                trace(&t, operand(instruction, i), use_by(instruction, i));
    }
    char *letters = NEW_ARRAY(char, LLVMCountParams(kernel) + 1);
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        letters[i] = letter_for(&t, LLVMGetParam(kernel, i));
    set_text_attribute(kernel, ACCESS_ATTRIBUTE, letters);
    flag(kernel, "non-arg-load", t.untraced & LOADS);
    flag(kernel, "non-arg-store", t.untraced & STORES);
    flag(kernel, "non-arg-atomic", t.untraced & UPDATES);
    map_release(&t.uses);
    free(t.work.items);
    return letters;
}
