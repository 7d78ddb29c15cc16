/* Selection of loads, stores, atomics, fences and barriers.
 *
 * Private memory lies in the thread's scratch space with the lanes interleaved dword by dword, so
 * that lanes which use the same index share a cache line. */
#include "tools/emit/select.h"

enum { MAX_SURFACES = 240 }; /* the binding table's higher indices have fixed meanings */

static bool is_near_private(const Kernel *kernel, Value call)
{
    uint64_t address;
    return kernel->private_bytes <= NEAR_PRIVATE_BYTES &&
           get_constant(operand(call, ACCESS_LOW), &address) && address < kernel->private_bytes &&
           constant_operand(call, ACCESS_DETAIL) == 4;
}

static bool needs_private_base(const Kernel *kernel, Value function)
{
    FOR_CODE (call, function) {
        GenOp op = gen_op_of(call);
        if ((op == GEN_LOAD || op == GEN_VOLATILE_LOAD || op == GEN_STORE) &&
            constant_operand(call, ACCESS_SPACE) == SPACE_PRIVATE && !is_near_private(kernel, call))
            return true;
    }
    return false;
}

void prepare_private_memory(Selector *s, Value function)
{
    if (!needs_private_base(s->kernel, function))
        return;
    s->is_scalar = true;
    Operand base = make_operand(FILE_PRIVATE_START, 0);
    if (!ir.device->has_lsc) { /* whose scratch surface starts at the thread's own space */
        Operand pointer = make_operand(FILE_SCALAR, SCRATCH_POINTER_BYTE);
        pointer =
            alu(s, OP_AND, TYPE_D, OPERANDS(pointer, immediate(SCRATCH_POINTER_MASK)))->result;
        base = alu(s, OP_ADD, TYPE_D, OPERANDS(pointer, base))->result;
    }
    s->is_scalar = false;
    s->private_base =
        multiply_add(s, append(s, OP_LANE_INDEX, 1, 0, NULL)->result, immediate(4), base);
}

static Operand private_address(Selector *s, Operand address, bool is_aligned)
{
    Operand base = s->private_base;
    if (address.file == FILE_IMMEDIATE) {
        if (address.value % 4)
            base = alu(s, OP_ADD, TYPE_D, OPERANDS(base, immediate(address.value % 4)))->result;
        Operand row = make_operand(FILE_PER_LANE, address.value & -4);
        return alu(s, OP_ADD, TYPE_D, OPERANDS(base, row))->result;
    }
    if (!is_aligned) {
        Operand byte = alu(s, OP_AND, TYPE_D, OPERANDS(address, immediate(3)))->result;
        base = alu(s, OP_ADD, TYPE_D, OPERANDS(base, byte))->result;
        address = alu(s, OP_AND, TYPE_D, OPERANDS(address, immediate(-4)))->result;
    }
    return multiply_add(s, address, retype(make_operand(FILE_PER_LANE, 1), TYPE_W), base);
}

unsigned surface_of_argument(Selector *s, unsigned argument)
{
    if (argument >= LLVMCountParams(s->kernel->function))
        fail_at(s->current, "there is no such address space");
    FOR_EACH (bound, s->kernel->surfaces)
        if (*bound == argument)
            return bound - s->kernel->surfaces.items;
    if (s->kernel->surfaces.count == MAX_SURFACES)
        fail_at(s->current, "a kernel can have at most %d images", MAX_SURFACES);
    PUSH(s->kernel->surfaces, argument);
    return s->kernel->surfaces.count - 1;
}

static Access describe_access(Selector *s, GenOp op)
{
    unsigned space = constant_operand(s->current, ACCESS_SPACE);
    uint64_t detail = constant_operand(s->current, ACCESS_DETAIL);
    unsigned words = LLVMGetNumArgOperands(s->current) - ACCESS_DATA;
    unsigned values = detail == ATOMIC_COMPARE_EXCHANGE ? 2 : 1;
    if (op == GEN_ATOMIC ? detail >= ATOMIC_COUNT || (words != values && words != 2 * values)
                         : !detail || detail == 3 || detail > UNALIGNED_DWORD)
        fail_at(s->current, "there is no such access");
    Access access = {.surface = SURFACE_STATELESS,
                     .detail = detail,
                     .address_words = is_buffer_space(space) ? 2 : 1,
                     .memory = MEMORY_GLOBAL,
                     .is_block = op == GEN_BLOCK_LOAD || op == GEN_BLOCK_STORE,
                     .is_ordered = op != GEN_LOAD && op != GEN_BLOCK_LOAD};
    if (access.is_block &&
        (space == SPACE_PRIVATE || (space == SPACE_LOCAL && !ir.device->has_local_blocks)))
        fail_at(s->current, "there is no such access");
    uint64_t step;
    if (op == GEN_ATOMIC && (detail == ATOMIC_ADD || detail == ATOMIC_SUB) &&
        LLVMGetNumArgOperands(s->current) == ACCESS_DATA + 1 &&
        get_constant(operand(s->current, ACCESS_DATA), &step) && (step == 1 || step == UINT32_MAX))
        access.detail = (step == 1) == (detail == ATOMIC_ADD) ? ATOMIC_INCREMENT : ATOMIC_DECREMENT;
    if (space == SPACE_PRIVATE) {
        access.memory = MEMORY_PRIVATE;
    } else if (space == SPACE_LOCAL) {
        access.memory = MEMORY_LOCAL;
        access.surface = SURFACE_LOCAL;
    } else if (!is_buffer_space(space)) {
        access.surface = surface_of_argument(s, space - SPACE_SURFACE);
    }
    /* No store can affect these. The other kinds of memory stay, as they choose the message. */
    if (access.memory == MEMORY_GLOBAL &&
        (space == SPACE_CONSTANT || (op == GEN_LOAD && is_invariant_load(s->current))))
        access.memory = 0;
    return access;
}

static unsigned result_count(Value call, GenOp op)
{
    if (type_of(call) == ir.none || (op == GEN_ATOMIC && !LLVMGetFirstUse(call)))
        return 0;
    return kind_of(call) == LLVMStructTypeKind ? LLVMCountStructElementTypes(type_of(call)) : 1;
}

/* A constant private address names a slot, which needs no address register. */
static Inst *select_slot_access(Selector *s, GenOp op)
{
    Operand slot = make_operand(FILE_SLOT, constant_operand(s->current, ACCESS_LOW) / 4);
    if (op != GEN_STORE)
        return append(s, OP_FILL, 1, OPERANDS(slot));
    Inst *inst = append(s, OP_SPILL, 0, OPERANDS(in_vector(s, source(s, ACCESS_DATA))));
    inst->result = slot;
    return inst;
}

static Inst *select_message(Selector *s, GenOp op, Access access)
{
    Operand sources[MAX_SOURCES];
    unsigned count = 0;
    /* What goes through the staging registers need not be in a vector register first. */
    bool stages_address = access.address_words == 2 || s->is_scalar || access.is_block;
    bool stages_data = access.address_words == 2 && op == GEN_ATOMIC;
    for (unsigned i = 0; i < access.address_words; i++) {
        Operand address = source(s, ACCESS_LOW + i);
        if (access.memory == MEMORY_PRIVATE)
            address = private_address(s, address, access.detail == 4);
        sources[count++] = stages_address ? plain(s, address) : in_vector(s, address);
    }
    for (unsigned i = ACCESS_DATA;
         i < LLVMGetNumArgOperands(s->current) && access.detail < ATOMIC_COUNT; i++)
        sources[count++] =
            stages_data
                ? plain(s, source(s, i))
                : in_vector(s, low_bytes(source(s, i), op == GEN_STORE ? access.detail : 4));

    Opcode opcode = type_of(s->current) == ir.none ? OP_STORE
                    : op == GEN_ATOMIC             ? OP_ATOMIC
                                                   : OP_LOAD;
    Inst *inst = append(s, opcode, result_count(s->current, op), count, sources);
    FOR_RESULTS (id, inst) {
        variable(s->kernel, id)->alignment = GRF_DWORDS;
        variable(s->kernel, id)->takes_register = true;
    }
    s->kernel->needs_more_staging |= access.address_words == 2 && !s->is_scalar && !access.is_block;
    return inst;
}

Operand select_access(Selector *s, GenOp op)
{
    Access access = describe_access(s, op);
    s->is_scalar &= op == GEN_LOAD;
    Inst *inst = access.memory == MEMORY_PRIVATE && is_near_private(s->kernel, s->current)
                     ? select_slot_access(s, op)
                     : select_message(s, op, access);
    if (inst->op == OP_FILL || inst->op == OP_SPILL)
        access.address_words = 0;
    inst->access = access;
    if (type_of(s->current) == ir.none || op == GEN_ATOMIC)
        s->kernel->written_memory |= access.memory;
    s->kernel->has_global_atomics |= op == GEN_ATOMIC && access.memory == MEMORY_GLOBAL;
    return inst->result_count ? inst->result : (Operand){0};
}

void select_synchronization(Selector *s, GenOp op)
{
    Access access = {.memory = MEMORY_GLOBAL | MEMORY_LOCAL, .is_ordered = true};
    s->is_scalar = true;
    if (op == GEN_BREAKPOINT) {
        append(s, OP_BREAKPOINT, 0, 0, NULL)->access = access;
        return;
    }
    if (op == GEN_BARRIER) {
        s->kernel->has_barrier = true;
        append(s, OP_BARRIER, 0, 0, NULL)->access = access;
        return;
    }
    unsigned fences = constant_operand(s->current, 0);
    fences |= fences & FENCE_IMAGE ? FENCE_GLOBAL : 0;
    s->kernel->has_image_fence |= fences & FENCE_IMAGE;
    for (unsigned fence = FENCE_LOCAL; fence <= FENCE_IMAGE; fence *= 2) {
        access.detail = fence;
        if (fences & fence)
            append(s, OP_FENCE, 0, 0, NULL)->access = access;
    }
}
