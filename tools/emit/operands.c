/* Making operands acceptable. An operand may be a view of a variable (a field of it, or with a
 * modifier), or a constant. What an instruction cannot take goes through a register first. */
#include "tools/emit/select.h"

#include <string.h>

static Inst *create(Kernel *kernel, int block, Opcode op, bool is_scalar, unsigned results,
                    unsigned sources)
{
    Inst *inst = new_inst(kernel, op, sources);
    inst->is_scalar = is_scalar;
    inst->result_count = results;
    for (unsigned i = 0; i < results; i++) {
        VariableId id = new_variable(kernel, block, is_scalar);
        variable(kernel, id)->definition = inst;
        if (!i)
            inst->result = make_operand(FILE_VARIABLE, inst->defines = id);
    }
    Block *owner = &kernel->blocks[block];
    PUSH(owner->insts, inst);
    if (owner->branch) {
        owner->insts.items[owner->insts.count - 2] = inst;
        LAST(owner->insts) = owner->branch;
    }
    return inst;
}

Inst *append(Selector *s, Opcode op, unsigned results, unsigned count, const Operand *sources)
{
    Inst *inst = create(s->kernel, s->block, op, s->is_scalar, results,
                        count + (s->kernel->is_explicit ? 2 : 0));
    inst->origin = s->current;
    for (const Operand *source = sources; source < sources + count; source++) {
        inst->sources[inst->source_count++] = *source;
        if (source->partner) /* which follows it until registers are assigned */
            inst->sources[inst->source_count++] =
                make_operand(FILE_VARIABLE, source->value + source->partner);
    }
    return inst;
}

void make_wide(Kernel *kernel, VariableId id)
{
    variable(kernel, id)->is_wide = kernel->has_wide_variables = true;
}

Operand natural(const Selector *s, Operand operand)
{
    return retype(operand, is_wide(s->kernel, operand) ? TYPE_UQ : TYPE_D);
}

static Operand *find_in_pool(Pool *pool, Operand low, Operand high)
{
    for (unsigned i = 0; i < pool->count; i++)
        if (same_place(pool->entries[i].low, low) && pool->entries[i].low.byte == low.byte &&
            same_place(pool->entries[i].high, high))
            return &pool->entries[i].holder;
    return NULL;
}

/* Constants of a loop are loaded before it, as long as the pool has room. */
Operand pooled(Selector *s, Operand low, Operand high)
{
    Operand *holder = find_in_pool(&s->loop_pool, low, high);
    if (!holder)
        holder = find_in_pool(&s->block_pool, low, high);
    if (holder)
        return *holder;
    bool hoists = s->outer_loop != NO_BLOCK && s->loop_pool.count < POOL_SIZE;
    Pool *pool = hoists ? &s->loop_pool : &s->block_pool;
    int block = hoists ? s->kernel->flow.blocks[s->outer_loop].dominator : s->block;
    Inst *inst = create(s->kernel, block, high.file ? OP_PAIR : OP_MOV, true, 1, 2);
    s->kernel->pooled_constants++;
    inst->sources[inst->source_count++] = retype(low, TYPE_D);
    if (high.file) {
        inst->sources[inst->source_count++] = high;
        make_wide(s->kernel, inst->defines);
    }
    pool->count %= POOL_SIZE;
    pool->entries[pool->count].low = low;
    pool->entries[pool->count].high = high;
    return pool->entries[pool->count++].holder = natural(s, inst->result);
}

bool is_uniform(const Selector *s, Operand operand)
{
    return operand.file != FILE_LOCAL_ID && !is_vector(s->kernel, operand);
}

Operand copy(Selector *s, Operand from)
{
    bool inverts = from.modifiers & MODIFY_INVERT;
    from.modifiers &= ~MODIFY_INVERT;
    if (!from.modifiers && !is_field(from))
        from = natural(s, from);
    Inst *inst = append(s, inverts ? OP_NOT : OP_MOV, 1, OPERANDS(from));
    if (from.region && from.type == TYPE_F && !from.modifiers)
        inst->sources[0].type = from.type = TYPE_D; /* which keeps every bit, and is never rigid */
    inst->result.type = types[from.type].size >= 4 ? from.type
                        : from.type == TYPE_HF     ? TYPE_F
                                                   : TYPE_D;
    if (is_wide(s->kernel, from))
        make_wide(s->kernel, inst->defines);
    return natural(s, inst->result);
}

Operand copy_dword(Selector *s, Operand wide, unsigned index)
{
    wide = retype(plain(s, wide), TYPE_D);
    wide.byte = 4 * index;
    return append(s, OP_MOV, 1, OPERANDS(wide))->result;
}

/* Without `high`, the upper dword is left undefined. */
Operand pair(Selector *s, Operand low, Operand high)
{
    Inst *inst = append(s, OP_PAIR, 1, high.file ? 2 : 1, (Operand[]){low, high});
    make_wide(s->kernel, inst->defines);
    return natural(s, inst->result);
}

/* Once for all its readers in the block. */
static Operand resolve_once(Selector *s, Operand view)
{
    const void *key;
    memcpy(&key, &view, sizeof key);
    VariableId id = map_number(&s->resolved_views, key);
    if (!id || variable(s->kernel, id)->block != s->block ||
        variable(s->kernel, id)->is_scalar != s->is_scalar)
        map_set_number(&s->resolved_views, key, id = copy(s, view).value);
    variable(s->kernel, id)->is_shared = true;
    return natural(s, make_operand(FILE_VARIABLE, id));
}

static Operand resolve_region(Selector *s, Operand view)
{
    Operand bare = view;
    bare.modifiers = 0;
    bare.type = types[view.type].size == 4 ? TYPE_D : view.type;
    Operand resolved = resolve_once(s, bare);
    return view.modifiers ? copy(s, modified(s, resolved, view.type, view.modifiers)) : resolved;
}

/* A view of a scalar is resolved in a scalar, whoever reads it. One of a vector is resolved anew
 * for each reader, since keeping it would take a register. */
static Operand in_register(Selector *s, Operand operand)
{
    if (is_immediate(operand))
        return pooled(s, operand, (Operand){0});
    if (operand.region)
        return resolve_region(s, operand);
    bool was_scalar = s->is_scalar;
    s->is_scalar = s->use_scalars && is_uniform(s, operand);
    operand = s->is_scalar || s->kernel->is_explicit ? resolve_once(s, operand) : copy(s, operand);
    s->is_scalar = was_scalar;
    return operand;
}

Operand plain(Selector *s, Operand operand)
{
    if (operand.modifiers || is_field(operand) || operand.file == FILE_SYMBOL)
        return in_register(s, operand);
    return natural(s, operand);
}

Operand in_vector(Selector *s, Operand operand)
{
    bool fits = is_vector(s->kernel, operand) && !operand.modifiers && !is_field(operand);
    if (operand.region && !s->is_scalar)
        return resolve_region(s, operand);
    return fits ? natural(s, operand) : copy(s, operand);
}

Operand as_boolean(Selector *s, Operand operand)
{
    return is_immediate(operand) ? in_register(s, operand) : operand;
}

static bool is_one_element(Operand view)
{
    return view.region && !shape_of(view).vertical && !shape_of(view).horizontal;
}

Operand low_bytes(Operand operand, unsigned size)
{
    bool is_enough = operand.file == FILE_VARIABLE && !operand.region && !operand.byte &&
                     !operand.modifiers && size <= types[operand.type].size;
    return is_enough ? retype(operand, TYPE_D) : operand;
}

Operand modified(Selector *s, Operand operand, DataType type, unsigned modifiers)
{
    enum { SIGN = INT32_MIN };
    if (operand.file == FILE_IMMEDIATE) {
        uint32_t bits = operand.value;
        if (modifiers & MODIFY_ABSOLUTE)
            bits = type == TYPE_F ? bits & ~SIGN : bits & SIGN ? -bits : bits;
        if (modifiers & MODIFY_NEGATE)
            bits = type == TYPE_F ? bits ^ SIGN : -bits;
        return immediate(modifiers & MODIFY_INVERT ? ~bits : bits);
    }
    bool mixes = operand.modifiers && (operand.modifiers ^ modifiers) & MODIFY_INVERT;
    if (type == TYPE_D && types[operand.type].size < 4 && !types[operand.type].is_real &&
        !operand.region && !is_immediate(operand) && !(modifiers & MODIFY_INVERT))
        type = operand.type; /* which is extended first */
    else if (mixes || types[operand.type].size < 4 ||
             (operand.region && !is_one_element(operand)) || is_immediate(operand))
        operand = in_register(s, operand);
    operand.modifiers = modifiers & MODIFY_ABSOLUTE ? modifiers : operand.modifiers ^ modifiers;
    return retype(operand, type);
}

Operand field_of(Selector *s, Operand operand, unsigned byte, DataType type)
{
    if (operand.file == FILE_IMMEDIATE && type != TYPE_HF) {
        unsigned unused = 32 - 8 * types[type].size;
        uint32_t top = operand.value >> 8 * byte << unused;
        return immediate(types[type].is_signed ? (uint32_t)((int32_t)top >> unused)
                                               : top >> unused);
    }
    bool lies_within =
        operand.region ? !byte && types[type].size == types[operand.type].size && type != TYPE_HF
                       : byte + types[type].size <= types[operand.type].size;
    if (operand.modifiers || is_immediate(operand) || !lies_within)
        operand = in_register(s, operand);
    if (type == TYPE_HF && ir.device->has_rigid_floats && is_field(operand))
        operand = in_register(s, operand);
    operand.byte += byte;
    return retype(operand, type);
}

static bool fits_word(Operand operand)
{
    return operand.file == FILE_IMMEDIATE &&
           (operand.value <= UINT16_MAX || (int32_t)operand.value == (int16_t)operand.value);
}

static Operand as_word(Operand operand)
{
    return retype(operand, (int32_t)operand.value == (int16_t)operand.value ? TYPE_W : TYPE_UW);
}

static bool is_word(Operand operand)
{
    return fits_word(operand) || (types[operand.type].size == 2 && !operand.modifiers);
}

static bool is_byte(Operand operand)
{
    return types[operand.type].size == 1;
}

static bool takes_immediate(const Inst *inst, DataType type, unsigned index)
{
    Operand constant = inst->sources[index];
    if (opcodes[inst->op].sources == 3)
        return !types[type].is_real && inst->op != OP_BFN && inst->op != OP_DP4A && index == 2 &&
               is_word(constant);
    return (constant.file != FILE_SYMBOL && inst->op != OP_MATH && index == 1) ||
           inst->op == OP_MOV;
}

static bool takes_modifiers(const Inst *inst, DataType type, unsigned modifiers)
{
    if (modifiers & MODIFY_INVERT)
        return opcode_has(inst->op, INVERTS);
    /* Wa_1604601757: no modifier on the product of a dword and a word. */
    return opcode_has(inst->op, NEGATES) &&
           (types[type].is_real ||
            (type == TYPE_D && (inst->op == OP_ADD || inst->op == OP_ADD3 || inst->op == OP_MOV)));
}

/* Any instruction can read one element for all its lanes. */
static bool takes_region(const Inst *inst, DataType type, Operand view)
{
    if (types[type].size == 8 || inst->op == OP_MACH || inst->op == OP_ADDC || inst->op == OP_SUBB)
        return false;
    return is_one_element(view) || (opcodes[inst->op].sources < 3 && inst->op != OP_MATH &&
                                    !(types[type].is_real && ir.device->has_rigid_floats));
}

/* A source narrower than a dword is extended by its own type. One source must stay a dword, so
 * that the operation is done on dwords; only a sum and a product are sure to be exact without. */
static bool takes_field(const Inst *inst, DataType type, unsigned index)
{
    Operand field = inst->sources[index];
    if (field.region && !takes_region(inst, type, field))
        return false;
    if (field.modifiers && !takes_modifiers(inst, type, field.modifiers))
        return false;
    if (types[field.type].size == 4)
        return true;
    if (!opcode_has(inst->op, READS_FIELDS) || types[type].size == 8 ||
        (is_byte(field) && (index || opcodes[inst->op].sources == 3)))
        return false;
    if (type == TYPE_UD && types[field.type].is_signed)
        return false;
    if (opcodes[inst->op].sources == 3)
        return index > 0;
    return !index || inst->op == OP_MUL || (inst->op == OP_ADD && type == TYPE_D) ||
           types[inst->sources[0].type].size == 4;
}

Operand beside_qwords(Selector *s, Operand dwords)
{
    dwords = plain(s, dwords);
    return ir.device->has_rigid_64_bits && is_vector(s->kernel, dwords)
               ? pair(s, dwords, (Operand){0})
               : dwords;
}

static Operand fit_source(Selector *s, const Inst *inst, DataType type, unsigned index)
{
    Operand operand = inst->sources[index];
    bool fits = is_immediate(operand) ? takes_immediate(inst, type, index)
                : is_field(operand)
                    ? takes_field(inst, type, index)
                    : !operand.modifiers || takes_modifiers(inst, type, operand.modifiers);
    if (!fits && inst->op == OP_MAD && type == TYPE_D && index == 2 && is_word(operand) &&
        operand.region)
        operand = retype(in_register(s, operand), operand.type); /* the multiplier needs a word */
    else if (!fits)
        operand = in_register(s, operand);
    if (inst->op == OP_MAD && type == TYPE_DF && !is_vector(s->kernel, operand))
        operand = copy(s, operand); /* it cannot spread one double over the lanes */
    if (opcodes[inst->op].sources == 3 && operand.file == FILE_IMMEDIATE)
        return as_word(operand);
    if (types[type].size == 8 && !is_wide(s->kernel, operand))
        return retype(beside_qwords(s, operand), TYPE_UD); /* a shift's count */
    return types[operand.type].size < 4 ? operand : retype(operand, type);
}

static Condition mirrored(Condition condition)
{
    static const Condition mirrors[] = {
        [COND_EQ] = COND_EQ, [COND_NE] = COND_NE, [COND_GT] = COND_LT,
        [COND_GE] = COND_LE, [COND_LT] = COND_GT, [COND_LE] = COND_GE,
    };
    return mirrors[condition];
}

/* An immediate can only be last, and a byte only first. */
static void commute(Inst *inst, DataType type)
{
    bool is_product = inst->op == OP_MUL || inst->op == OP_MAD;
    if (!opcode_has(inst->op, COMMUTES) || (is_product && !types[type].is_real))
        return;
    Operand *pair = &inst->sources[opcodes[inst->op].sources - 2], first = pair[0];
    if (is_immediate(pair[1]) || (!is_immediate(first) && (!is_byte(pair[1]) || is_byte(first))))
        return;
    pair[0] = pair[1];
    pair[1] = first;
    if (inst->op == OP_CMP)
        inst->condition = mirrored(inst->condition);
    if (inst->reads_boolean)
        inst->sources[2].modifiers ^= MODIFY_INVERT;
}

static Inst *add_fitted(Selector *s, Inst draft, DataType type)
{
    commute(&draft, type);
    for (int i = 0; i < draft.source_count - draft.reads_boolean; i++)
        draft.sources[i] = fit_source(s, &draft, type, i);
    Inst *inst = append(s, draft.op, 1, draft.source_count, draft.sources);
    inst->condition = draft.condition;
    inst->reads_boolean = draft.reads_boolean;
    inst->result.type = type;
    if (types[type].size == 8 && draft.op != OP_CMP)
        make_wide(s->kernel, inst->defines);
    /* Of a scalar, the hardware can write only some dwords of a register this way. */
    variable(s->kernel, inst->defines)->alignment = draft.op == OP_MACH              ? GRF_DWORDS
                                                    : opcodes[draft.op].sources == 3 ? 2
                                                                                     : 1;
    return inst;
}

Inst *alu(Selector *s, Opcode op, DataType type, unsigned count, const Operand *sources)
{
    Inst draft = {.op = op,
                  .source_count = count,
                  .reads_boolean = op == OP_SEL,
                  .sources = (Operand[3]){{0}}};
    memcpy(draft.sources, sources, count * sizeof *sources);
    return add_fitted(s, draft, type);
}

Inst *alu_if(Selector *s, Opcode op, Condition condition, DataType type, Operand x, Operand y)
{
    return add_fitted(
        s,
        (Inst){.op = op, .condition = condition, .source_count = 2, .sources = (Operand[]){x, y}},
        type);
}

/* One instruction's product: of a dword and a word, on most devices. `addend` may be absent. */
static Operand multiply_once(Selector *s, Operand x, Operand factor, Operand addend)
{
    if (fits_word(factor))
        factor = as_word(factor);
    if (!addend.file)
        return alu(s, OP_MUL, TYPE_D, OPERANDS(x, factor))->result;
    if (!ir.device->has_integer_mad || is_immediate(addend) || types[addend.type].size < 4 ||
        addend.modifiers)
        return alu(s, OP_ADD, TYPE_D, OPERANDS(multiply_once(s, x, factor, (Operand){0}), addend))
            ->result;
    return alu(s, OP_MAD, TYPE_D, OPERANDS(addend, x, factor))->result;
}

Operand multiply_add(Selector *s, Operand x, Operand y, Operand addend)
{
    if (is_word(y))
        return multiply_once(s, x, y, addend);
    if (is_word(x))
        return multiply_once(s, y, x, addend);
    if (is_immediate(x) && !is_immediate(y))
        return multiply_add(s, y, x, addend);
    x = plain(s, x);
    y = plain(s, y);
    if (ir.device->has_dword_multiply)
        return multiply_once(s, x, y, addend);
    Operand high = multiply_once(s, x, field_of(s, y, 2, TYPE_UW), (Operand){0});
    high = alu(s, OP_SHL, TYPE_D, OPERANDS(high, immediate(16)))->result;
    if (addend.file)
        high = alu(s, OP_ADD, TYPE_D, OPERANDS(high, addend))->result;
    return multiply_once(s, x, field_of(s, y, 0, TYPE_UW), high);
}

Operand multiply(Selector *s, Operand x, Operand y)
{
    return multiply_add(s, x, y, (Operand){0});
}
