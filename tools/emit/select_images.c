/* Selection of samples, and of loads from and stores to images. */
#include "lib/ir/kernel.h"
#include "tools/emit/select.h"

enum { MAX_SAMPLERS = 16, CHANNELS = 4 };

static unsigned sampler_index(Kernel *kernel, uint32_t handle)
{
    FOR_EACH (known, kernel->samplers)
        if (*known == handle)
            return known - kernel->samplers.items;
    if (kernel->samplers.count == MAX_SAMPLERS)
        fail_at(kernel->function, "a kernel can have at most %d samplers", MAX_SAMPLERS);
    PUSH(kernel->samplers, handle);
    return kernel->samplers.count - 1;
}

/* The runtime knows an argument for an image or a sampler only by its place, used or not. */
void bind_objects(Selector *s)
{
    Value function = s->current = s->kernel->function;
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        const ObjectKind *kind = object_kind(function, i);
        if (kind && kind->axes)
            surface_of_argument(s, i);
        else if (kind)
            sampler_index(s->kernel, i);
    }
}

static const ObjectKind *kind_of_handle(const Selector *s, uint64_t handle)
{
    Value function = s->kernel->function;
    return handle < LLVMCountParams(function) ? object_kind(function, handle) : NULL;
}

/* Channels after the last that is used need not come back. */
static unsigned used_channels(Value read)
{
    unsigned count = 1;
    FOR_USERS (user, read)
        count = MAX(count, *LLVMGetIndices(user) + 1);
    return MIN(count, CHANNELS);
}

static Operand select_image_info(Selector *s, uint64_t handle)
{
    uint64_t fact = constant_operand(s->current, 1);
    const ObjectKind *kind = kind_of_handle(s, handle);
    if (handle & INLINE_SAMPLER) /* in a branch that only an argument takes */
        return immediate(0);
    if (!kind || fact >= IMAGE_FACTS || !kind->axes != (fact >= SAMPLER_SNAPS))
        fail_at(s->current, "there is no such image or sampler");
    return image_fact(s->kernel, handle, fact);
}

Operand select_image(Selector *s, GenOp op)
{
    uint64_t handle = constant_operand(s->current, 0);
    if (op == GEN_IMAGE_INFO)
        return select_image_info(s, handle);
    const ObjectKind *image = kind_of_handle(s, handle);
    bool samples = op == GEN_SAMPLE, writes = op == GEN_IMAGE_STORE;
    uint64_t sampler = samples ? constant_operand(s->current, 1) : INLINE_SAMPLER;
    const ObjectKind *sampler_kind = kind_of_handle(s, sampler);
    if (!image || !image->axes ||
        !(sampler & INLINE_SAMPLER || (sampler_kind && !sampler_kind->axes)))
        fail_at(s->current, "there is no such image or sampler");

    Operand sources[MAX_SOURCES];
    unsigned count = 0;
    for (unsigned i = 0; i < image->axes; i++)
        sources[count++] = (writes ? plain : in_vector)(s, source(s, 1 + samples + i));
    for (unsigned i = 0; writes && i < CHANNELS; i++)
        sources[count++] = plain(s, source(s, 4 + i));
    Inst *inst = append(s,
                        writes    ? OP_IMAGE_STORE
                        : samples ? OP_SAMPLE
                                  : OP_IMAGE_LOAD,
                        writes ? 0 : used_channels(s->current), count, sources);
    inst->access = (Access){
        .surface = surface_of_argument(s, handle),
        .detail = samples ? sampler_index(s->kernel, sampler) : 0,
        .memory = object_access(s->kernel->function, handle) == ONLY_READS ? 0 : MEMORY_GLOBAL,
        .is_ordered = writes};
    s->kernel->needs_more_staging |= writes;
    s->kernel->written_memory |= writes ? MEMORY_GLOBAL : 0;
    return inst->result;
}

/* Explicit SIMD's messages to images, whose whole payload is rows. */
Operand select_typed(Selector *s, GenOp op)
{
    uint64_t handle = constant_operand(s->current, 0),
             detail = op == GEN_TYPED_ATOMIC ? constant_operand(s->current, 1) : 0;
    const ObjectKind *image = kind_of_handle(s, handle);
    if (!image || !image->axes || !s->kernel->is_explicit || detail >= ATOMIC_COUNT)
        fail_at(s->current, "there is no such image");
    Operand sources[MAX_SOURCES];
    unsigned count = 0;
    for (unsigned i = op == GEN_TYPED_ATOMIC ? 2 : 1; i < LLVMGetNumArgOperands(s->current); i++)
        sources[count++] = in_vector(s, source(s, i));
    bool writes = op == GEN_TYPED_ATOMIC || op == GEN_MEDIA_STORE;
    Opcode opcode = op == GEN_TYPED_LOAD     ? OP_TYPED_LOAD
                    : op == GEN_TYPED_ATOMIC ? OP_TYPED_ATOMIC
                                             : OP_MEDIA;
    Inst *inst = append(s, opcode, op == GEN_MEDIA_STORE ? 0 : member_count(type_of(s->current)),
                        count, sources);
    inst->access = (Access){.surface = surface_of_argument(s, handle),
                            .detail = detail,
                            .memory = MEMORY_GLOBAL,
                            .is_block = opcode == OP_MEDIA,
                            .is_ordered = writes};
    s->kernel->written_memory |= writes ? MEMORY_GLOBAL : 0;
    return inst->result;
}
