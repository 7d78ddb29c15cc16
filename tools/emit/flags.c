/* Flags cache booleans within a block. A boolean whose predicates all find it in a flag loses its
 * register; one that is missed is tested again from its register. */
#include "tools/emit/mir.h"

enum { MAX_FLAGS = 4 };
#define LIVE_LANES UINT32_MAX

typedef struct {
    VariableId boolean; /* or LIVE_LANES */
    Inst *setter;
    uint32_t age;
} Flag;

typedef struct {
    Kernel *kernel;
    Flag flags[MAX_FLAGS];
    uint32_t *predicates_left; /* by variable, in this block */
    bool *is_read;             /* by variable, from its register */
    Insts insts;
} Cache;

static Flag *find_flag(Cache *c, VariableId boolean)
{
    for (unsigned i = 0; i < flag_count(c->kernel->simd); i++)
        if (c->flags[i].boolean == boolean)
            return &c->flags[i];
    return NULL;
}

/* What is lost if the flag is overwritten: nothing, two instructions maybe, or a test for sure. */
static unsigned worth(const Cache *c, const Flag *flag)
{
    return flag->boolean == LIVE_LANES ? 1 : c->predicates_left[flag->boolean] ? 2 : 0;
}

static Flag *set_flag(Cache *c, Inst *setter, VariableId boolean)
{
    Flag *best = c->flags;
    for (Flag *flag = best + 1; flag < c->flags + flag_count(c->kernel->simd); flag++)
        if (worth(c, flag) != worth(c, best) ? worth(c, flag) < worth(c, best)
                                             : flag->age < best->age)
            best = flag;
    *best = (Flag){boolean, setter, c->insts.count + 1};
    setter->flag = best - c->flags;
    return best;
}

static Flag *test_again(Cache *c, VariableId boolean)
{
    Inst *test = new_inst(c->kernel, boolean == LIVE_LANES ? OP_LIVE_LANES : OP_CMP, 2);
    if (boolean != LIVE_LANES) {
        test->condition = COND_NE;
        test->is_scalar = variable(c->kernel, boolean)->is_scalar;
        test->sources[test->source_count++] = make_operand(FILE_VARIABLE, boolean);
        test->sources[test->source_count++] = immediate(0);
        c->is_read[boolean] = true;
    }
    PUSH(c->insts, test);
    return set_flag(c, test, boolean);
}

static void predicate(Cache *c, Inst *inst, VariableId boolean, Predicate how)
{
    Flag *flag = find_flag(c, boolean);
    if (!flag)
        flag = test_again(c, boolean);
    flag->setter->sets_all_lanes |= flag->setter->is_scalar && !inst->is_scalar;
    inst->predicate = how;
    inst->flag = flag - c->flags;
}

/* Wa_1407528679: a fused thread can run a block with all its lanes off, and a message that ignores
 * the mask would then use an address that was never meant. A barrier is reached by all lanes. */
static bool needs_live_lane(const Block *block, const Inst *inst)
{
    return ir.device->has_fused_threads && block->is_partial && acts_for_thread(inst) &&
           inst->op != OP_BARRIER;
}

static bool needs_address_loop(const Kernel *kernel, const Inst *inst)
{
    return ir.device->workarounds & WA_UNIFORM_HIGH_ADDRESS &&
           (inst->op == OP_LOAD || inst->op == OP_STORE) && is_wide_access(inst) &&
           !inst->access.is_block && is_vector(kernel, inst->sources[1]);
}

static void forget_flags(Cache *c)
{
    for (int i = 0; i < MAX_FLAGS; i++)
        c->flags[i] = (Flag){0};
}

static void assign_block(Cache *c, Block *block)
{
    forget_flags(c);
    FOR_INSTS (inst, block)
        if (inst->reads_boolean)
            c->predicates_left[inst->sources[inst->source_count - 1].value]++;
    c->insts.count = 0;
    FOR_INSTS (inst, block) {
        if (inst->reads_boolean) {
            Operand boolean = inst->sources[--inst->source_count];
            inst->reads_boolean = false;
            Predicate how =
                inst->op == OP_BRANCH && inst->function ? inst->function : PREDICATE_SET;
            predicate(c, inst, boolean.value, boolean.modifiers ? opposite(how) : how);
            c->predicates_left[boolean.value]--;
            if (inst->op == OP_CMP) /* it goes on in the same flag */
                c->flags[inst->flag] = (Flag){inst->defines, inst, c->insts.count + 1};
        } else if (inst->op == OP_CALL) {
            forget_flags(c);
        } else if (needs_live_lane(block, inst)) {
            predicate(c, inst, LIVE_LANES, PREDICATE_ANY);
        } else if (needs_address_loop(c->kernel, inst)) {
            inst->loops_on_address = true;
            inst->predicate = PREDICATE_SET;
            set_flag(c, inst, 0);
        } else if (inst->op == OP_CMP) {
            set_flag(c, inst, inst->defines);
        } else if (opcode_has(inst->op, INVERTS) && c->predicates_left[inst->defines]) {
            inst->condition = COND_NE;
            set_flag(c, inst, inst->defines);
        }
        FOR_SOURCES (source, inst)
            c->is_read[source->value] = true;
        PUSH(c->insts, inst);
    }
    Insts old = block->insts;
    block->insts = c->insts;
    c->insts = old;
}

void assign_flags(Kernel *kernel)
{
    Cache c = {.kernel = kernel,
               .predicates_left = ARENA_ARRAY(&kernel->arena, uint32_t, kernel->variables.count),
               .is_read = ARENA_ARRAY(&kernel->arena, bool, kernel->variables.count)};
    FOR_MIR_BLOCKS (block, kernel) {
        assign_block(&c, block);
        FOR_EACH (phi, block->phis)
            for (size_t i = 0; i < block->flow->predecessors.count; i++)
                if (phi->incoming[i].file == FILE_VARIABLE)
                    c.is_read[phi->incoming[i].value] = true;
    }
    FOR_MIR_BLOCKS (block, kernel)
        FOR_INSTS (inst, block) {
            if (!inst->condition || inst->op == OP_SEL || !inst->defines)
                continue;
            Variable *result = variable(kernel, inst->defines);
            result->takes_register = c.is_read[inst->defines] && !result->is_scalar;
            if (!c.is_read[inst->defines]) {
                result->definition = NULL;
                inst->result.file = FILE_NONE;
                inst->defines = inst->result_count = 0;
            }
        }
    FOR_MIR_BLOCKS (block, kernel)
        measure_block(kernel, block);
    free(c.insts.items);
}
