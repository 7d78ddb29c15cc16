/* The intrinsics that access buffers, shared virtual memory and local memory. Their operands are:
 *
 *   p predicate   s surface          g offset of all lanes   o offset of each   k its scale
 *   x data        y expected value   v pass-through value    a LSC's atomic     . ignored
 *   b log2 of the blocks             m the channels taken
 *   d LSC's datum                    n LSC's vector size     t LSC's order
 *
 * An atomic has only as many of x and y as it needs, unless it is LSC's. */
#include "lib/ir/stage.h"
#include "tools/lower/explicit/genx.h"

#include <string.h>

enum { LOCAL_SURFACE = 254, STATELESS_SURFACE = 255, LSC_TRANSPOSED = 2 };

typedef struct {
    Value operands['z' - 'a' + 1];
    const AtomicKind *atomic;
    Scattered access;
    Type slot; /* of a datum in the registers */
    bool is_svm, is_block;
} Message;

#define OPERAND(message, letter) ((message)->operands[(letter) - 'a'])

static uint64_t fixed(const Message *message, char letter, uint64_t least, uint64_t most)
{
    uint64_t number;
    if (!get_constant(OPERAND(message, letter), &number) || number < least || number > most)
        refuse("an operand must be a constant from %u to %u", (unsigned)least, (unsigned)most);
    return number;
}

static unsigned space_of_surface(Value surface)
{
    Value kernel = function_of(position.current);
    uint64_t handle = 0;
    get_constant(surface, &handle);
    if (handle == LOCAL_SURFACE || handle == STATELESS_SURFACE)
        return handle == LOCAL_SURFACE ? SPACE_LOCAL : SPACE_GLOBAL;
    if (handle - SPACE_SURFACE >= LLVMCountParams(kernel) ||
        kind_of(LLVMGetParam(kernel, handle - SPACE_SURFACE)) != LLVMPointerTypeKind)
        refuse("the surface must be one buffer argument, or local memory");
    declare_surface(handle - SPACE_SURFACE);
    return handle;
}

static void read_operands(Message *message, Value call, const Intrinsic *intrinsic)
{
    const char *letters = intrinsic->rule->operands;
    bool is_lsc = strchr(letters, 'd');
    unsigned index = 0, count = LLVMGetNumArgOperands(call);
    if (strstr(intrinsic->name, "atomic") && !is_lsc)
        message->atomic = find_atomic(intrinsic->name, 0);
    for (const char *letter = letters; *letter; letter++) {
        if (message->atomic && *letter >= 'x' && *letter - 'x' >= (int)message->atomic->sources)
            continue;
        Value value = index < count ? operand(call, index) : NULL;
        index++;
        if (!value || *letter == '.')
            continue;
        Type element = scalar_type(type_of(value));
        if (*letter == 'p'
                ? element != ir.i1
                : !strchr("xyv", *letter) && LLVMGetTypeKind(element) != LLVMIntegerTypeKind)
            fail_at(call, "operand %u of %s has the wrong type", index - 1,
                    name_of(callee_of(call)));
        OPERAND(message, *letter) = value;
    }
    if (index != count)
        fail_at(call, "%s takes %u operands", name_of(callee_of(call)), index);
    if (OPERAND(message, 'a'))
        message->atomic = find_atomic(NULL, fixed(message, 'a', 0, UINT8_MAX));
    message->is_svm = !strncmp(intrinsic->name, "svm.", 4) || strstr(intrinsic->name, ".stateless");
    message->access.space = message->is_svm ? SPACE_GLOBAL
                            : strstr(intrinsic->name, ".slm")
                                ? SPACE_LOCAL
                                : space_of_surface(OPERAND(message, 's'));
}

static void choose_layout(Message *message, Type data)
{
    static const uint8_t lsc_bytes[] = {1, 2, 4, 8, 1, 2},
                         lsc_counts[] = {1, 2, 3, 4, 8, 16, 32, 64};
    Scattered *access = &message->access;
    unsigned size = bit_width(data) / 8, slot = size, channels = 1, taken = 0;
    if (OPERAND(message, 'd')) {
        unsigned code = fixed(message, 'd', 1, COUNT_OF(lsc_bytes));
        size = lsc_bytes[code - 1];
        slot = code > 4 ? 4 : size;
    }
    if (OPERAND(message, 'n')) {
        channels = lsc_counts[fixed(message, 'n', 1, COUNT_OF(lsc_counts)) - 1];
        message->is_block = fixed(message, 't', 0, LSC_TRANSPOSED) == LSC_TRANSPOSED;
    } else if (OPERAND(message, 'b') && message->is_svm && size >= 4) {
        channels = 1 << fixed(message, 'b', 0, 3);
    } else if (OPERAND(message, 'b')) {
        size = (message->is_svm ? size : 1)
               << fixed(message, 'b', 0, message->is_svm ? 4 - size : 2);
        slot = MAX(size, 4);
    } else if (OPERAND(message, 'm')) {
        taken = fixed(message, 'm', 1, 15);
        channels = __builtin_popcount(taken);
    }
    if (!size || (channels > MAX_CHANNELS && !message->is_block))
        refuse("there is no such access");
    access->datum = integer_type(8 * size);
    access->channels = channels;
    access->alignment =
        OPERAND(message, 'b') && (!message->is_svm || bit_width(data) < 32) ? 1 : size;
    message->slot = integer_type(8 * slot);
    for (unsigned i = 0; i < MIN(channels, MAX_CHANNELS); i++, taken &= taken - 1)
        access->displacements[i] = (taken ? (unsigned)__builtin_ctz(taken) : i) * size;
}

void report_split(unsigned lanes)
{
    if (lanes > ROW_LANES || lanes & (lanes - 1))
        report_rewrite("mem-split");
}

static Message describe(Value call)
{
    Intrinsic intrinsic;
    Message message = {0};
    Scattered *access = &message.access;
    identify(call, &intrinsic);
    read_operands(&message, call, &intrinsic);
    Value data = type_of(call) == ir.none ? OPERAND(&message, 'x') : call;
    if (!data)
        fail_at(call, "%s must have a result", name_of(callee_of(call)));
    choose_layout(&message, type_of(data));
    access->offsets = vector_of(OPERAND(&message, 'o'));
    access->base =
        OPERAND(&message, 'g') ? get_element(vector_of(OPERAND(&message, 'g')), 0) : word(0);
    access->scale = OPERAND(&message, 'k') ? MAX(fixed(&message, 'k', 0, UINT16_MAX), 1)
                                           : (unsigned)MAX(intrinsic.rule->detail, 1);
    Vector predicate =
        OPERAND(&message, 'p') ? vector_of(OPERAND(&message, 'p')) : of_scalar(constant(ir.i1, 1));
    access->predicate = predicate.count == 1 ? repeated(predicate, access->offsets.count)
                                             : slice(predicate, 0, access->offsets.count);
    if (!message.is_block)
        report_split(access->offsets.count);
    return message;
}

Vector result_over(Value old, Vector predicate)
{
    Type type = type_of(position.current);
    bool is_dead = old && !LLVMIsUndef(old) && is_all_true(predicate);
    if (is_dead)
        report_rewrite("old-value-dead");
    return old && !is_dead ? vector_of(old) : new_vector(scalar_type(type), lane_count(type));
}

static Value block_address(const Scattered *access)
{
    return address_at(access, get_element(access->offsets, 0));
}

/* A block under a predicate is scattered, since the lanes of a branch cannot act together. */
static void scatter_block(Scattered *access)
{
    unsigned count = access->channels;
    access->base = block_address(access);
    access->offsets = ramp(count, 0, size_in_memory(access->datum));
    access->predicate = repeated(slice(access->predicate, 0, 1), count);
    access->channels = access->scale = 1;
}

static Vector data_of(const Message *message, char letter)
{
    Value value = OPERAND(message, letter);
    return value ? reinterpret(vector_of(value), message->slot) : (Vector){0};
}

static Vector run_message(Message *message, Vector old)
{
    Scattered *access = &message->access;
    Vector slots = old.count ? reinterpret(old, message->slot) : data_of(message, 'x');
    bool is_whole = message->is_block && is_all_true(access->predicate);
    if (message->is_block && !is_whole)
        scatter_block(access);
    if (is_whole && old.count) {
        copy_elements(slots, 0,
                      reinterpret(read_contiguous(block_address(access), access->datum,
                                                  access->channels, access->alignment),
                                  slots.element));
    } else if (is_whole) {
        write_contiguous(block_address(access), slice(slots, 0, access->channels),
                         access->alignment);
    } else if (message->atomic) {
        /* LSC takes the expected value first. */
        bool is_swapped = message->atomic->sources == 2 && OPERAND(message, 'a');
        update(access, message->atomic, data_of(message, is_swapped ? 'y' : 'x'),
               data_of(message, is_swapped ? 'x' : 'y'), slots);
    } else {
        (old.count ? gather : scatter)(access, slots);
    }
    return old.count ? slice(reinterpret(slots, old.element), 0, old.count) : old;
}

static bool can_defer(Value value)
{
    enum { MOST_BETWEEN = 32, NEW_VALUE = 1, MASK = 7 };
    if (!is_genx_call(value, "gather*scaled2") || is_genx_call(value, "gather4*") ||
        !has_one_use(value) || is_disabled("load-merge"))
        return false;
    Value user = LLVMGetUser(LLVMGetFirstUse(value)), next = LLVMGetNextInstruction(value);
    bool is_write = is_genx_call(user, "wrregion[if]") && LLVMGetNumArgOperands(user) > MASK;
    if ((!is_write && !LLVMIsASelectInst(user)) || operand(user, NEW_VALUE) != value ||
        kind_of(operand(user, is_write ? MASK : 0)) != LLVMVectorTypeKind)
        return false;
    for (int i = 0; next && next != user && i < MOST_BETWEEN;
         i++, next = LLVMGetNextInstruction(next))
        if ((LLVMIsACallInst(next) && !is_genx_call(next, "??region[if]")) ||
            address_index(next) >= 0 || LLVMIsAFenceInst(next))
            return false;
    return next == user;
}

Vector lower_merged_message(Value call, Vector predicate, Vector old)
{
    Message message = describe(call);
    Vector never = repeated(of_scalar(constant(ir.i1, 0)), predicate.count);
    report_rewrite("load-merge");
    message.access.predicate = merge(message.access.predicate, predicate, never);
    return run_message(&message, old);
}

static void lower_message(void)
{
    if (can_defer(position.current))
        return;
    Message message = describe(position.current);
    if (type_of(position.current) == ir.none)
        run_message(&message, (Vector){0});
    else
        define(
            run_message(&message, result_over(OPERAND(&message, 'v'), message.access.predicate)));
}

/* Its detail is the unit of its offset. */
static void lower_block(void)
{
    Type type = type_of(position.current);
    Message message = describe(position.current);
    Value address = block_address(&message.access);
    unsigned alignment = strstr(genx.name, "unaligned") ? 4 : OWORD_BYTES;
    if (type != ir.none)
        define(read_contiguous(address, scalar_type(type), lane_count(type), alignment));
    else
        write_contiguous(address, vector_of(OPERAND(&message, 'x')), alignment);
}

#define MESSAGE(name, letters) GENX(name, letters, .lower = lower_message)
#define LSC(name, letters)                                                                         \
    MESSAGE(name ".slm", letters), MESSAGE(name ".bti", letters), MESSAGE(name ".stateless", letters)

const Genx message_intrinsics[] = {
    GENX("oword.ld", ".so", .lower = lower_block, .detail = OWORD_BYTES),
    GENX("oword.ld.unaligned", ".so", .lower = lower_block),
    GENX("oword.st", "sox", .lower = lower_block, .detail = OWORD_BYTES),
    GENX("svm.block.ld", "o", .lower = lower_block),
    GENX("svm.block.ld.unaligned", "o", .lower = lower_block),
    GENX("svm.block.st", "ox", .lower = lower_block),
    MESSAGE("gather.scaled", "pb.sgov"),
    MESSAGE("gather.scaled2", "b.sgo"),
    MESSAGE("gather.masked.scaled2", "b.sgop"),
    MESSAGE("gather4.scaled", "pm.sgov"),
    MESSAGE("gather4.scaled2", "m.sgo"),
    MESSAGE("gather4.masked.scaled2", "m.sgop"),
    MESSAGE("scatter.scaled", "pb.sgox"),
    MESSAGE("scatter4.scaled", "pm.sgox"),
    MESSAGE("svm.gather", "pbov"),
    MESSAGE("svm.scatter", "pbox"),
    MESSAGE("svm.gather4.scaled", "pm.gov"),
    MESSAGE("svm.scatter4.scaled", "pm.gox"),
    MESSAGE("dword.atomic.*", "psoxyv"),
    MESSAGE("dword.atomic2.*", "psoxy"),
    MESSAGE("svm.atomic.*", "poxyv"),
    LSC("lsc.load", "p...kgdnt.os"),
    LSC("lsc.load.merge", "p...kgdnt.osv"),
    LSC("lsc.load.quad", "p...kgd..mos"),
    LSC("lsc.load.merge.quad", "p...kgd..mosv"),
    LSC("lsc.store", "p...kgdnt.oxs"),
    LSC("lsc.store.quad", "p...kgd..moxs"),
    LSC("lsc.xatomic", "pa..kgd...oxysv"),
    {0},
};
