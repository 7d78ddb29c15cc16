/* The intrinsics for a thread's ids, its order with others, and its setup. */
#include "tools/lower/explicit/genx.h"

#include <string.h>

static Value hidden(GenOp op, unsigned dimension)
{
    return gen_like(op, VALUES(word(dimension)));
}

static void lower_group_id(void)
{
    define_integer(hidden(GEN_GROUP_ID, genx.name[strlen(genx.name) - 1] - 'x'));
}

/* A media walker writes these fields where other walkers have the group's x. */
static void lower_media_id(void)
{
    uint32_t field = ir.device->media_id_bits[genx.name[strlen(genx.name) - 1] - 'x'];
    if (!field) {
        report_rewrite("media-id");
        lower_group_id();
        return;
    }
    Value bits = binary_with(LLVMAnd, hidden(GEN_GROUP_ID, 0), field);
    define_integer(binary_with(LLVMLShr, bits, __builtin_ctz(field)));
}

static void lower_dimensions(void)
{
    Vector result = new_vector(strstr(genx.name, "16") ? ir.i16 : ir.i32, 3);
    for (unsigned i = 0; i < result.count; i++)
        copy_elements(result, i,
                      of_scalar(resize(hidden(genx.rule->detail, i), result.element, false)));
    define(result);
}

/* Xe-HPG's state register has unused bits between the thread, the EU and the subslice. */
static void lower_hardware_id(void)
{
    static const uint32_t fields[] = {0x7, 0x30, 0x3F80};
    Value bits = hidden(GEN_HARDWARE_ID, 0),
          id = binary_with(LLVMAnd, bits, ir.device->thread_id_bits);
    for (unsigned i = 0; !ir.device->thread_id_bits && i < COUNT_OF(fields); i++)
        id = binary(LLVMOr, id, binary_with(LLVMLShr, binary_with(LLVMAnd, bits, fields[i]), i));
    define_integer(id);
}

/* A split barrier is whole where it waits. */
static void lower_barrier(void)
{
    if (!*genx.rule->operands || !fixed_operand(0))
        gen_call(GEN_BARRIER, ir.none, 0, NULL);
}

static bool has_images(Value kernel)
{
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        if (object_kind(kernel, i))
            return true;
    return false;
}

/* The data port's fence covers images too, and local memory where that has no fence of its own. */
static void lower_fence(void)
{
    enum { FLUSHES = 0x5E, LOCAL = 0x20, ONLY_ORDERS = 0x80 };
    uint64_t how = fixed_operand(0);
    if (how & ONLY_ORDERS)
        return;
    unsigned flags = how & LOCAL || !ir.device->has_local_fence ? FENCE_LOCAL : 0;
    if (!(how & LOCAL) || how & FLUSHES)
        flags |= FENCE_GLOBAL | (has_images(function_of(position.current)) ? FENCE_IMAGE : 0);
    gen_call(GEN_FENCE, ir.none, VALUES(word(flags)));
}

static void lower_lsc_fence(void)
{
    static const uint8_t ports[] = {FENCE_GLOBAL, FENCE_GLOBAL, FENCE_IMAGE, FENCE_LOCAL};
    if (fixed_operand(1) >= COUNT_OF(ports))
        refuse("there is no such port");
    gen_call(GEN_FENCE, ir.none, VALUES(word(ports[fixed_operand(1)])));
}

static void lower_slm_init(void)
{
    Value kernel = function_of(position.current);
    set_number_attribute(
        kernel, LOCAL_BYTES_ATTRIBUTE,
        MAX(get_number_attribute(kernel, LOCAL_BYTES_ATTRIBUTE), fixed_operand(0)));
}

static void lower_print_buffer(void)
{
    define_integer(cast(LLVMPtrToInt, printf_buffer(), ir.i64));
}

static void lower_nothing(void) {}

const Genx thread_intrinsics[] = {
    GENX("group.id.[xyz]", "", .lower = lower_group_id),
    GENX("thread.[xy]", "", .lower = lower_media_id),
    GENX("local.id", "", .lower = lower_dimensions, .detail = GEN_THREAD_ID),
    GENX("local.id16", "", .lower = lower_dimensions, .detail = GEN_THREAD_ID),
    GENX("local.size", "", .lower = lower_dimensions, .detail = GEN_LOCAL_SIZE),
    GENX("group.count", "", .lower = lower_dimensions, .detail = GEN_GROUP_COUNT),
    GENX("get.hwid", "", .lower = lower_hardware_id, .id = "hw-thread-id"),
    GENX("logical.thread.id", "", .lower = lower_hardware_id, .id = "logical-thread-id"),
    GENX("barrier", "", .lower = lower_barrier),
    GENX("sbarrier", "#", .lower = lower_barrier),
    GENX("fence", "#", .lower = lower_fence),
    GENX("lsc.fence", "p###", .lower = lower_lsc_fence),
    GENX("slm.init", "#", .lower = lower_slm_init),
    GENX("print.buffer", "", .lower = lower_print_buffer),
    GENX("lsc.prefetch.bti", NULL, .lower = lower_nothing),
    GENX("lsc.prefetch.stateless", NULL, .lower = lower_nothing),
    GENX("yield", "", .lower = lower_nothing),
    {0},
};
