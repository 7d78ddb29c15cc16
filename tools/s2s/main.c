/* s2s: an access through a kernel argument becomes a 32-bit offset into that argument's surface.
 * That is sound because the runtime makes no buffer of 4 GiB: offsets are exact modulo 2^32. */
#include "lib/ir/build.h"
#include "lib/ir/gen.h"
#include "lib/ir/report.h"
#include "lib/ir/stage.h"

#include <string.h>

/* The binding table's higher indices have fixed meanings. */
enum { MAX_SURFACES = 240 };

/* A pointer's origin is its argument's index + 1. */
enum { UNTRACED = 0, MIXED = -1 };

typedef struct {
    Value kernel;
    Map origins, offsets;
    Values open_phis;
} Promoter;

static bool is_buffer(Value value)
{
    return kind_of(value) == LLVMPointerTypeKind && is_buffer_space(space_of(value));
}

static int origin_of(const Promoter *p, Value pointer)
{
    return (int)map_number(&p->origins, pointer);
}

static void spread_origin(Promoter *p, Value start, int origin)
{
    Values work = {0};
    PUSH(work, start);
    while (work.count) {
        Value pointer = POP(work);
        int known = origin_of(p, pointer);
        if (known == origin || known == MIXED)
            continue;
        map_set_number(&p->origins, pointer, known == UNTRACED ? origin : MIXED);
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
    for (unsigned i = 0; i < MIN(LLVMCountParams(p->kernel), MAX_SURFACES); i++)
        if (is_buffer(LLVMGetParam(p->kernel, i)))
            spread_origin(p, LLVMGetParam(p->kernel, i), i + 1);
    FOR_CODE (pointer, p->kernel) {
        if (!is_buffer(pointer) || origin_of(p, pointer) <= UNTRACED)
            continue;
        for (int i = 0; i < LLVMGetNumOperands(pointer); i++) {
            Value source = operand(pointer, i);
            if (is_buffer(source) && origin_of(p, source) == UNTRACED && !LLVMIsUndef(source))
                spread_origin(p, pointer, MIXED);
        }
    }
}

static Value offset_of(Promoter *p, Value pointer);

static Value build_offset(Promoter *p, Value pointer)
{
    if (LLVMIsUndef(pointer))
        return LLVMGetPoison(ir.i32);
    if (LLVMIsAArgument(pointer)) {
        report_rewrite("buffer-offset");
        build_at_entry(p->kernel);
        return gen_like(GEN_BUFFER_OFFSET, VALUES(word(origin_of(p, pointer) - 1)));
    }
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
    report_rewrite("offset");
    build_before(pointer);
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

static Type surface_pointer_type(unsigned argument)
{
    static bool declared[MAX_SURFACES];
    unsigned space = SPACE_SURFACE + argument;
    if (!declared[argument]) {
        char *layout = format_text("%s-p%u:32:32", LLVMGetDataLayoutStr(ir.module), space);
        LLVMSetDataLayout(ir.module, layout);
        free(layout);
        declared[argument] = true;
        report_rewrite("surface-space");
    }
    return LLVMPointerTypeInContext(ir.context, space);
}

/* The pointer that `access` can use in place of `pointer`, or that same one. */
static Value promote(Promoter *p, Value access, Value pointer, const char *id)
{
    if (!is_buffer(pointer))
        return pointer;
    int origin = origin_of(p, pointer);
    bool is_atomic = LLVMIsAAtomicRMWInst(access) || LLVMIsAAtomicCmpXchgInst(access);
    const char *obstacle = is_disabled(id)      ? "it is disabled"
                           : origin == UNTRACED ? "the pointer does not come from a kernel argument"
                           : origin == MIXED    ? "the pointer may come from more than one place"
                           : is_atomic && bit_width(type_of(operand(access, 1))) != 32
                               ? "surfaces have only 32-bit atomics"
                               : NULL;
    if (obstacle) {
        report_rewrite("kept");
        report_missed(id, access, obstacle);
        return pointer;
    }
    Value offset = offset_of(p, pointer);
    report_rewrite(id);
    build_before(access);
    return cast(LLVMIntToPtr, offset, surface_pointer_type(origin - 1));
}

/* Not memmove: it must compare its pointers, and two arguments may be one buffer. */
static void promote_memory_intrinsic(Promoter *p, Value call, bool is_copy)
{
    Value to = promote(p, call, operand(call, 0), "store");
    Value from = is_copy ? promote(p, call, operand(call, 1), "load") : operand(call, 1);
    Type types[] = {type_of(to), type_of(from), type_of(operand(call, 2))};
    if (!is_copy)
        types[1] = types[2];
    Value function = LLVMGetIntrinsicDeclaration(ir.module, LLVMGetIntrinsicID(callee_of(call)),
                                                 types, is_copy ? 3 : 2);
    build_before(call);
    Value promoted = LLVMBuildCall2(ir.builder, LLVMGlobalGetValueType(function), function,
                                    (Value[]){to, from, operand(call, 2), operand(call, 3)}, 4, "");
    for (int i = 0; i <= is_copy; i++)
        LLVMSetInstrParamAlignment(promoted, i + 1, argument_alignment(call, i));
    replace(call, NULL);
}

static void promote_kernel(Value kernel)
{
    Promoter p = {.kernel = kernel};
    report_select(kernel);
    trace_pointers(&p);
    FOR_CODE (access, kernel) {
        int index = address_index(access);
        if (index >= 0) {
            const char *id = LLVMIsALoadInst(access) ? "load" : index ? "store" : "atomic";
            LLVMSetOperand(access, index, promote(&p, access, operand(access, index), id));
        } else if (calls_intrinsic(access, "memcpy") || calls_intrinsic(access, "memset")) {
            promote_memory_intrinsic(&p, access, calls_intrinsic(access, "memcpy"));
        }
    }
    close_phis(&p);
    remove_dead_code(kernel);
    map_release(&p.origins);
    map_release(&p.offsets);
    free(p.open_phis.items);
}

int main(int argc, char **argv)
{
    stage_begin(STAGE_S2S, argc, argv, NULL);
    FOR_KERNELS (kernel)
        promote_kernel(kernel);
    return stage_end();
}
