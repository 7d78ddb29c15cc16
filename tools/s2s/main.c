/* s2s: an access through a kernel argument becomes a 32-bit offset into that argument's surface.
 * That is sound because the runtime makes no buffer of 4 GiB: offsets are exact modulo 2^32. */
#include "lib/ir/access.h"
#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "lib/ir/kernel.h"
#include "lib/ir/report.h"
#include "lib/ir/stage.h"
#include "tools/s2s/s2s.h"

#include <string.h>

/* The binding table's higher indices have fixed meanings. */
enum { MAX_SURFACES = 240, SURFACE_ALIGNMENT = 4, BLOCK_ALIGNMENT = 16 };

/* A pointer's origin is its argument's index + 1. */
enum { UNTRACED = 0, MIXED = -1 };

typedef struct {
    bool has_surface;
    bool needs_offset; /* the runtime's hidden one */
} Argument;

typedef struct {
    Value kernel;
    Map origins, offsets;
    Map backward; /* the pointers that may lie before their argument */
    Values open_phis;
    Argument *arguments;
    char *accesses;
    unsigned free_surfaces;
} Promoter;

static const char *assumes_positive, *has_large_buffers;

static bool is_buffer(Value value)
{
    return kind_of(value) == LLVMPointerTypeKind && is_buffer_space(space_of(value));
}

static int origin_of(const Promoter *p, Value pointer)
{
    return (int)map_number(&p->origins, pointer);
}

/* Marks `start` and all that is derived from it. Two different marks give MIXED. */
static void spread(Map *marks, Value start, int mark)
{
    Values work = {0};
    PUSH(work, start);
    while (work.count) {
        Value pointer = POP(work);
        int known = (int)map_number(marks, pointer);
        if (known == mark || known == MIXED)
            continue;
        map_set_number(marks, pointer, known ? MIXED : mark);
        FOR_USERS (user, pointer) {
            LLVMOpcode opcode = opcode_of(user);
            if (is_buffer(user) &&
                (opcode == LLVMGetElementPtr || opcode == LLVMPHI || opcode == LLVMSelect))
                PUSH(work, user);
        }
    }
    free(work.items);
}

static void trace_pointers(Promoter *p)
{
    for (unsigned i = 0; i < LLVMCountParams(p->kernel); i++)
        if (is_buffer(LLVMGetParam(p->kernel, i)))
            spread(&p->origins, LLVMGetParam(p->kernel, i), i + 1);
    FOR_CODE (pointer, p->kernel) {
        if (!is_buffer(pointer) || origin_of(p, pointer) <= UNTRACED)
            continue;
        for (int i = 0; i < LLVMGetNumOperands(pointer); i++) {
            Value source = operand(pointer, i);
            if (is_buffer(source) && origin_of(p, source) == UNTRACED && !LLVMIsUndef(source))
                spread(&p->origins, pointer, MIXED);
        }
        if (!assumes_positive && opcode_of(pointer) == LLVMGetElementPtr &&
            !map_number(&p->backward, pointer) && !moves_forward(pointer))
            spread(&p->backward, pointer, true);
    }
}

/* The id under which an access through that operand is counted, or NULL if there is none. */
static const char *access_id(Value instruction, int index)
{
    if (!is_address_operand(instruction, index) || !is_buffer(operand(instruction, index)))
        return NULL;
    GenOp op = gen_op_of(instruction);
    if (op)
        return op == GEN_BLOCK_READ ? "block-read" : "block-write";
    if (LLVMIsACallInst(instruction))
        return index ? "load" : "store";
    return LLVMIsALoadInst(instruction) ? "load" : index ? "store" : "atomic";
}

/* Without the hidden offset the runtime starts the surface at the argument itself, even if that
 * points into the middle of an allocation. Returns why the access cannot do with that, or NULL. */
static const char *why_offset_needed(const Promoter *p, Value access, Value pointer)
{
    unsigned alignment = parameter_alignment(p->kernel, origin_of(p, pointer) - 1);
    if (alignment < (gen_op_of(access) ? BLOCK_ALIGNMENT : SURFACE_ALIGNMENT))
        return "the argument may not be aligned enough to start a surface";
    return map_number(&p->backward, pointer) ? "an index may be negative" : NULL;
}

static const char *why_untraced(Value pointer)
{
    while (opcode_of(pointer) == LLVMGetElementPtr)
        pointer = operand(pointer, 0);
    if (LLVMIsAGlobalVariable(pointer))
        return "a variable of the program has no surface";
    if (is_printf_buffer(pointer))
        return "the printf buffer has no surface";
    return LLVMIsALoadInst(pointer) ? "the pointer is loaded from memory"
                                    : "the pointer does not come from a kernel argument";
}

/* A move compares its pointers, and offsets into two surfaces do not tell if they overlap. */
static bool moves_between_buffers(const Promoter *p, Value access)
{
    if (!calls_intrinsic(access, "memmove"))
        return false;
    Value to = operand(access, 0), from = operand(access, 1);
    return may_share_memory(to, from) && origin_of(p, to) != origin_of(p, from);
}

static const char *why_stateless(const Promoter *p, Value access, int index, const char *id)
{
    Value pointer = operand(access, index);
    int origin = origin_of(p, pointer);
    if (has_large_buffers)
        return "a buffer may have 4 GiB or more";
    if (is_disabled(id) || (LLVMIsAArgument(pointer) && is_disabled("no-gep")))
        return "it is disabled";
    if (origin == UNTRACED)
        return is_subroutine(p->kernel) ? "the function is not inlined" : why_untraced(pointer);
    if (origin == MIXED)
        return "the pointer may come from more than one place";
    if (is_atomic_access(access) && size_in_memory(accessed_type(access)) != 4)
        return "surfaces have only 32-bit atomics";
    if (moves_between_buffers(p, access))
        return "a move between two buffers needs their addresses, as they may overlap";
    if (!p->arguments[origin - 1].has_surface && !p->free_surfaces)
        return "the binding table is full";
    return is_disabled("buffer-offset") ? why_offset_needed(p, access, pointer) : NULL;
}

/* The same, where both ends of a move must agree. */
static const char *why_kept(const Promoter *p, Value access, int index, const char *id)
{
    const char *why = why_stateless(p, access, index, id);
    if (!why && calls_intrinsic(access, "memmove") && access_id(access, !index))
        return why_stateless(p, access, !index, access_id(access, !index));
    return why;
}

static void bind_surface(Promoter *p, unsigned index)
{
    report_rewrite("surface-space");
    p->arguments[index].has_surface = true;
    p->free_surfaces--;
    declare_surface(index);
}

/* Gives the access's argument a surface, if it can use one, and notes what it needs of it. */
static void plan_access(Promoter *p, Value access, int index, const char *id)
{
    const char *why = why_kept(p, access, index, id);
    build_before(access);
    if (why) {
        report_rewrite("kept");
        report_missed(id, access, why);
        return;
    }
    Value pointer = operand(access, index);
    Argument *argument = &p->arguments[origin_of(p, pointer) - 1];
    if (!argument->has_surface)
        bind_surface(p, argument - p->arguments);
    why = why_offset_needed(p, access, pointer);
    if (why && !argument->needs_offset)
        report_missed("buffer-offset-elided", access, why);
    argument->needs_offset |= why != NULL;
}

static Value first_offset(const Promoter *p, unsigned index)
{
    LLVMSetCurrentDebugLocation2(ir.builder, NULL); /* an argument has no line */
    if (!p->arguments[index].needs_offset) {
        const char *id = assumes_positive ? "assume-positive" : "buffer-offset-elided";
        if (!is_disabled(id))
            report_rewrite(id);
        if (!is_disabled(id) || is_disabled("buffer-offset"))
            return word(0);
    }
    report_rewrite("buffer-offset");
    build_at_entry(p->kernel);
    return gen_like(GEN_BUFFER_OFFSET, VALUES(word(index)));
}

static Value offset_of(Promoter *p, Value pointer);

static Value build_offset(Promoter *p, Value pointer)
{
    if (LLVMIsUndef(pointer))
        return LLVMGetPoison(ir.i32);
    if (LLVMIsAArgument(pointer))
        return first_offset(p, origin_of(p, pointer) - 1);
    if (LLVMIsAPHINode(pointer)) {
        PUSH(p->open_phis, pointer);
        build_before(pointer);
        return LLVMBuildPhi(ir.builder, ir.i32, "");
    }
    if (LLVMIsASelectInst(pointer)) {
        Value if_true = offset_of(p, operand(pointer, 1));
        Value if_false = offset_of(p, operand(pointer, 2));
        build_before(pointer);
        return choose(operand(pointer, 0), if_true, if_false);
    }
    Value base = offset_of(p, operand(pointer, 0));
    build_before(pointer);
    report_rewrite("offset");
    return binary(LLVMAdd, base, element_offset(pointer, ir.i32));
}

static Value offset_of(Promoter *p, Value pointer)
{
    Value offset = map_get(&p->offsets, pointer);
    if (!offset)
        map_set(&p->offsets, pointer, offset = build_offset(p, pointer));
    return offset;
}

static void close_phis(Promoter *p)
{
    while (p->open_phis.count) {
        Value phi = POP(p->open_phis);
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            Value offset = offset_of(p, LLVMGetIncomingValue(phi, i));
            BasicBlock from = LLVMGetIncomingBlock(phi, i);
            LLVMAddIncoming(offset_of(p, phi), &offset, &from, 1);
        }
    }
}

/* The pointer that `access` can use in place of that operand, or NULL. */
static Value promoted_operand(Promoter *p, Value access, int index)
{
    const char *id = access_id(access, index);
    if (!id || why_kept(p, access, index, id))
        return NULL;
    Value pointer = operand(access, index), offset = offset_of(p, pointer);
    build_before(access);
    report_rewrite(id);
    if (LLVMIsAArgument(pointer))
        report_rewrite("no-gep");
    return cast(LLVMIntToPtr, offset, pointer_type(SPACE_SURFACE + origin_of(p, pointer) - 1));
}

/* Calls are replaced last, as an offset may be a call's result. */
static void promote_accesses(Promoter *p, Values accesses)
{
    Value(*pointers)[2] = allocate(accesses.count, sizeof *pointers);
    for (size_t n = 0; n < accesses.count; n++)
        for (int i = 0; i < 2; i++)
            pointers[n][i] = promoted_operand(p, accesses.items[n], i);
    close_phis(p);
    for (size_t n = 0; n < accesses.count; n++)
        replace_pointers(accesses.items[n], pointers[n]);
    free(pointers);
}

/* Nothing writes to constant memory while a kernel runs, nor to what it only reads through a
 * restrict argument. */
static void mark_invariant(const Promoter *p, Value load)
{
    Value pointer = operand(load, 0);
    int origin = origin_of(p, pointer);
    bool is_restricted = origin > UNTRACED && p->accesses[origin - 1] == ONLY_READS &&
                         parameter_attribute(p->kernel, origin - 1, "noalias");
    if ((space_of(pointer) != SPACE_CONSTANT && !is_restricted) || LLVMGetVolatile(load) ||
        is_atomic_access(load) || is_disabled("invariant"))
        return;
    build_before(load);
    report_rewrite("invariant");
    set_mark(load, "invariant.load", 0, NULL);
}

static void promote_kernel(Value kernel)
{
    Promoter p = {.kernel = kernel,
                  .arguments = NEW_ARRAY(Argument, LLVMCountParams(kernel)),
                  .accesses = record_accesses(kernel),
                  .free_surfaces = MAX_SURFACES};
    for (unsigned i = 0; i < LLVMCountParams(kernel) && p.free_surfaces; i++) /* images */
        p.free_surfaces -= kind_of(LLVMGetParam(kernel, i)) == LLVMTargetExtTypeKind;
    report_text("access", p.accesses);
    trace_pointers(&p);
    Values accesses = {0};
    FOR_CODE (instruction, kernel)
        for (int i = 0; i < 2; i++) {
            const char *id = access_id(instruction, i);
            if (id)
                plan_access(&p, instruction, i, id);
            if (id && (!accesses.count || LAST(accesses) != instruction))
                PUSH(accesses, instruction);
        }
    FOR_EACH (access, accesses)
        if (LLVMIsALoadInst(*access))
            mark_invariant(&p, *access);
    promote_accesses(&p, accesses);
    remove_dead_code(kernel);
    map_release(&p.origins);
    map_release(&p.offsets);
    map_release(&p.backward);
    free(p.open_phis.items);
    free(p.arguments);
    free(p.accesses);
    free(accesses.items);
}

int main(int argc, char **argv)
{
    static const StageOption options[] = {
        {"assume-positive", 0, NULL, "take it that no access lies before its argument",
         &assumes_positive},
        {"large-buffers", 0, NULL, "promote nothing, as a buffer may have 4 GiB or more",
         &has_large_buffers},
        {0},
    };
    stage_begin(STAGE_S2S, argc, argv, options);
    FOR_KERNELS (kernel) {
        report_select(kernel);
        promote_kernel(kernel);
    }
    return stage_end();
}
