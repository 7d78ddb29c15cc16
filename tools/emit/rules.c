/* The hardware's rules on operands, regions and types. Every instruction is checked before it is
 * written: one that breaks a rule is a fault of this compiler, and never becomes a binary. */
#include "tools/emit/native.h"

enum { END_OF_THREAD_GRFS = 16 };

static bool is_power_of_two(unsigned number)
{
    return number && !(number & (number - 1));
}

static const char *check_alignment(Extent extent, const Region *region)
{
    if (extent.first % types[region->type].size)
        return "an operand is not aligned to its type";
    return NULL;
}

static bool spans_three_registers(Extent extent)
{
    return (extent.end - 1) / GRF_BYTES > extent.first / GRF_BYTES + 1;
}

static const char *check_source_region(const Native *n, int index)
{
    const Region *r = &n->sources[index];
    Extent extent = extent_of(n, index);
    if (r->file == REGION_NULL)
        return "a source is null";
    if (r->file == REGION_IMMEDIATE) {
        bool allowed = n->source_count == 3 ? index != 1 && types[r->type].size == 2
                                            : index == n->source_count - 1;
        return !allowed || types[r->type].size == 1 ? "an immediate cannot stand here"
               : r->modifiers                       ? "an immediate has a modifier"
                                                    : NULL;
    }
    if (ir.device->encoding == ENCODING_GEN9 && n->source_count == 3 &&
        (r->vertical ? r->horizontal != 1 || r->value % 16 : types[r->type].size == 8))
        return "three sources must be packed and aligned, or scalar floats";
    if (r->width > n->lanes || (r->width == 1 && r->horizontal) || (n->lanes == 1 && r->vertical) ||
        (r->width == n->lanes && r->horizontal && r->vertical != r->width * r->horizontal))
        return "a region's width and strides do not agree";
    unsigned row = ((r->width - 1) * r->horizontal + 1) * types[r->type].size;
    if (r->value % GRF_BYTES + row > GRF_BYTES)
        return "a region's row crosses a register";
    if (r->file == REGION_GRF && spans_three_registers(extent))
        return "a source spans more than two registers";
    if (index && types[r->type].size == 1)
        return "only the first source may be a byte";
    if (r->modifiers & MODIFY_INVERT ? !opcode_has(n->op, INVERTS)
                                     : r->modifiers && !opcode_has(n->op, NEGATES))
        return "the operation does not take this modifier";
    return check_alignment(extent, r);
}

static const char *check_result(const Native *n)
{
    const Region *r = &n->result;
    Extent extent = extent_of(n, -1);
    unsigned widest = 0;
    for (int i = 0; i < n->source_count; i++)
        widest = MAX(widest, types[n->sources[i].type].size);
    if (r->file == REGION_IMMEDIATE || !is_power_of_two(r->horizontal) || r->horizontal > 4)
        return "the result is not a register region";
    if (widest > types[r->type].size &&
        (r->horizontal * types[r->type].size != widest || r->value % widest))
        return "a narrow result must keep the sources' pitch";
    if (r->file == REGION_GRF && spans_three_registers(extent))
        return "the result spans more than two registers";
    if (n->source_count == 3 && r->value % 8)
        return "a three-source result must be aligned to 8 bytes";
    if (n->op == OP_MACH && r->value % GRF_BYTES)
        return "mach's result must line up with the accumulator";
    return check_alignment(extent, r);
}

static const char *check_operation(const Native *n)
{
    const Region *x = &n->sources[0], *last = &n->sources[MAX(n->source_count, 1) - 1];
    bool is_real = types[x->type].is_real;
    for (int i = 1; i < n->source_count; i++)
        if (types[n->sources[i].type].is_real != is_real)
            return "integer and float sources are mixed";
    if (n->op != OP_MOV && types[n->result.type].is_real != is_real)
        return "only mov converts between integer and float";
    if ((n->op == OP_MUL || n->op == OP_MAD) && !is_real) {
        if (types[last->type].size != 2 && !ir.device->has_dword_multiply)
            return "an integer product's last factor must be a word";
        if (n->sources[n->op == OP_MAD].modifiers || last->modifiers || n->saturates ||
            n->condition)
            return "an integer product takes no modifier";
    }
    if (n->op == OP_MATH && !is_real && (n->lanes > 8 || x->modifiers || last->modifiers))
        return "integer division is at most 8 wide, without modifiers";
    if (n->op == OP_CMP && !n->condition)
        return "cmp needs a condition";
    if (n->op == OP_SEL && !n->condition == !n->predicate)
        return "sel needs a predicate or a condition, and not both";
    if (n->saturates && !opcode_has(n->op, SATURATES))
        return "the operation does not saturate";
    return NULL;
}

static const char *check_send(const Native *n, unsigned grf_count)
{
    Extent result = extent_of(n, -1), first = extent_of(n, 0), second = extent_of(n, 1);
    if (first.first == first.end)
        return "a message has no payload";
    if ((result.first | first.first | second.first) % GRF_BYTES)
        return "a payload must start a register";
    if (overlap(first, second) || overlap(result, first) || overlap(result, second))
        return "a message's payloads overlap";
    if (n->ends_thread && first.first < (grf_count - END_OF_THREAD_GRFS) * GRF_BYTES)
        return "the last message must come from the last sixteen registers";
    return NULL;
}

static bool has_qwords(const Native *n)
{
    bool found = types[n->result.type].size == 8;
    for (int i = 0; i < n->source_count; i++)
        found |= types[n->sources[i].type].size == 8;
    return found;
}

static bool is_available(const Native *n)
{
    const Device *device = ir.device;
    bool is_integer = !types[n->result.type].is_real;
    if (has_qwords(n) &&
        (!device->has_fp64 || n->op == OP_MATH || (n->op >= OP_RNDU && n->op <= OP_RNDZ)))
        return false;
    switch (n->op) {
    case OP_ADD3:
    case OP_BFN: return device->has_add3_and_bfn;
    case OP_DPAS: return device->has_dpas;
    case OP_MAD: return !is_integer || device->has_integer_mad;
    case OP_MATH:
        return is_integer ? device->has_integer_division
                          : n->function != MATH_POW || device->has_pow;
    default:
        return device->encoding == ENCODING_GEN9 ? opcodes[n->op].gen9_code
                                                 : opcodes[n->op].xe_code;
    }
}

/* Where the hardware cannot move elements between a source and the result. */
static const char *check_rigid_source(const Native *n, const Region *r)
{
    bool is_rigid = has_qwords(n) ? ir.device->has_rigid_64_bits
                                  : ir.device->has_rigid_floats && types[n->result.type].is_real;
    if (!is_rigid || !r->vertical || r->file != REGION_GRF)
        return NULL;
    unsigned pitch = (r->width == 1 ? r->vertical : r->horizontal) * types[r->type].size;
    return pitch == n->result.horizontal * types[n->result.type].size &&
                   r->value % GRF_BYTES == n->result.value % GRF_BYTES
               ? NULL
               : "a source must have the result's pitch and offset";
}

static const char *broken_rule(const Native *n, unsigned grf_count)
{
    if (!is_available(n))
        return "the device has no such instruction";
    for (int i = -1; i < n->source_count; i++)
        if (extent_of(n, i).end > grf_count * GRF_BYTES)
            return "an operand lies past the last register";
    if (!is_power_of_two(n->lanes) || n->first_lane % n->lanes || n->first_lane + n->lanes > 32)
        return "the lanes are not an aligned group";
    if (n->op == OP_SEND)
        return check_send(n, grf_count);
    if (n->op == OP_DPAS)
        return overlap(extent_of(n, -1), extent_of(n, 1)) ||
                       overlap(extent_of(n, -1), extent_of(n, 2)) || n->predicate
                   ? "dpas overwrites a factor, or is predicated"
                   : NULL;
    if (!opcodes[n->op].sources)
        return NULL;
    const char *rule = check_result(n);
    for (int i = 0; !rule && i < n->source_count; i++)
        rule = check_source_region(n, i);
    for (int i = 0; !rule && i < n->source_count; i++)
        rule = check_rigid_source(n, &n->sources[i]);
    return rule ? rule : check_operation(n);
}

void check_rules(const Code *code)
{
    FOR_EACH (native, code->natives) {
        const char *rule =
            native->op == OP_LABEL ? NULL : broken_rule(native, code->kernel->grf_count);
        if (rule) {
            write_native(stderr, native, 0);
            fail_internal("%s: %s", name_of(code->kernel->function), rule);
        }
    }
}
