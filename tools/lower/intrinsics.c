/* Expansion of LLVM's intrinsics: the look-up, and the rules that are not about reals. */
#include "tools/lower/rules.h"

static Value drop(const Call *c)
{
    return type_of(c->call) == ir.none ? NULL : LLVMGetPoison(type_of(c->call));
}

static Value first_operand(const Call *c)
{
    return c->x;
}

/* For a question whose answer is fixed here, or that the device cannot answer. */
static Value fixed_answer(const Call *c)
{
    return c->rule->detail ? constant(type_of(c->call), c->rule->detail)
                           : LLVMConstNull(type_of(c->call));
}

Value native(const Call *c)
{
    Call copy = *c;
    return gen_with_flags(c->call, c->rule->op, c->count, copy.operands);
}

static Value end_work_item(const Call *c)
{
    Value ending = LLVMGetNextInstruction(c->call);
    if (opcode_of(ending) != LLVMUnreachable)
        ending = build_branch(c->call, constant(ir.i1, 1)).if_true;
    return_instead_of(ending);
    return NULL;
}

static Value stop_in_debugger(const Call *c)
{
    return gen_call(c->rule->op, ir.none, 0, NULL);
}

/* The mask is as wide as an offset, and leaves the bits above it alone. */
static Value mask_pointer(const Call *c)
{
    Value cleared = binary(LLVMAnd, cast(LLVMPtrToInt, c->x, type_of(c->y)), invert(c->y));
    return byte_address(c->x, negate(cleared));
}

static Value is_negative(Value x)
{
    return compare_with(LLVMIntSLT, x, 0);
}

static Value extreme(const Call *c)
{
    if (c->width > 32)
        return choose(compare(c->rule->detail, c->x, c->y), c->x, c->y);
    Type wide = integers_like(c->x, 32);
    Value x = resize(c->x, wide, c->rule->is_signed), y = resize(c->y, wide, c->rule->is_signed);
    return narrow(gen_like(c->rule->op, VALUES(x, y)), c->type, c->rule->is_signed);
}

static Value absolute(const Call *c)
{
    if (c->width <= 32)
        return narrow(gen_like(GEN_ABS, VALUES(resize(c->x, integers_like(c->x, 32), true))),
                      c->type, false);
    Value sign = binary_with(LLVMAShr, c->x, c->width - 1);
    return binary(LLVMSub, binary(LLVMXor, c->x, sign), sign);
}

static Value dword_at(Value x, unsigned bit)
{
    return resize(binary_with(LLVMLShr, x, bit), integers_like(x, 32), false);
}

static Value count_ones(const Call *c)
{
    Value sum = constant(integers_like(c->x, 32), 0);
    for (unsigned bit = 0; bit < c->width; bit += 32)
        sum = binary(LLVMAdd, sum, gen_like(GEN_CBIT, VALUES(dword_at(c->x, bit))));
    return resize(sum, c->type, false);
}

static Value count_leading_zeros(const Call *c)
{
    Value count = gen_like(GEN_LZD, VALUES(dword_at(c->x, 0)));
    for (unsigned bit = 32; bit < c->width; bit += 32) {
        Value dword = dword_at(c->x, bit), is_zero = compare_with(LLVMIntEQ, dword, 0);
        count = binary_with(LLVMAdd, count, 32);
        count = choose(is_zero, count, gen_like(GEN_LZD, VALUES(dword)));
    }
    return resize(binary_with(LLVMSub, count, -c->width % 32), c->type, false);
}

/* Ones above the top bit make the count of 0 the width. */
static Value count_trailing_zeros(const Call *c)
{
    Type wide = integers_like(c->x, round_up(c->width, 32));
    Value x = resize(c->x, wide, false);
    x = binary(LLVMOr, x, invert(resize(constant(c->type, -1), wide, false)));
    x = intrinsic("bitreverse", VALUES(x));
    return narrow(intrinsic("ctlz", VALUES(x, constant(ir.i1, 0))), c->type, false);
}

static Value swap_bytes(Value dword)
{
    Value eight = constant(type_of(dword), 8);
    Value even = binary_with(LLVMAnd, dword, 0x00FF00FF);
    Value odd = binary_with(LLVMAnd, dword, 0xFF00FF00);
    even = intrinsic("fshr", VALUES(even, even, eight));
    return binary(LLVMOr, even, intrinsic("fshl", VALUES(odd, odd, eight)));
}

static Value reverse(const Call *c)
{
    if (c->width == 16 && !c->rule->op)
        return intrinsic("fshl", VALUES(c->x, c->x, constant(c->type, 8)));
    unsigned width = round_up(c->width, 32);
    Type wide = integers_like(c->x, width);
    Value result = constant(wide, 0);
    for (unsigned bit = 0; bit < width; bit += 32) {
        Value dword = dword_at(c->x, bit);
        dword = c->rule->op ? gen_like(c->rule->op, VALUES(dword)) : swap_bytes(dword);
        result = binary(LLVMOr, result,
                        binary_with(LLVMShl, resize(dword, wide, false), width - 32 - bit));
    }
    return resize(binary_with(LLVMLShr, result, width - c->width), c->type, false);
}

/* A word that fills both halves of a dword rotates with it. */
static Value funnel_shift(const Call *c)
{
    bool rotates = is_native_rotation(c->call);
    report_rewrite(rotates ? "rotate" : "funnel-shift");
    if (!rotates)
        return expand_funnel_shift(c->call);
    Type wide = integers_like(c->x, 32);
    Value x = resize(c->x, wide, false);
    if (c->width == 16)
        x = binary(LLVMOr, x, binary_with(LLVMShl, x, 16));
    return resize(gen_like(c->rule->op, VALUES(x, resize(c->z, wide, false))), c->type, false);
}

/* Whether `result`, the wrapped result of the rule's operation, differs from the true one. */
static Value overflows(const Call *c, Value result)
{
    bool is_signed = c->rule->is_signed, adds = c->rule->detail == LLVMAdd;
    if (c->rule->detail == LLVMShl)
        return compare(LLVMIntNE, binary(is_signed ? LLVMAShr : LLVMLShr, result, c->y), c->x);
    if (c->rule->detail == LLVMMul) {
        Type wide = integers_like(c->x, 2 * c->width);
        Value x = resize(c->x, wide, is_signed);
        Value product = binary(LLVMMul, x, resize(c->y, wide, is_signed));
        return compare(LLVMIntNE, product, resize(result, wide, is_signed));
    }
    if (!is_signed)
        return adds ? compare(LLVMIntULT, result, c->x) : compare(LLVMIntULT, c->x, c->y);
    Value changed = binary(LLVMXor, result, c->x);
    return is_negative(binary(LLVMAnd, changed, binary(LLVMXor, adds ? result : c->x, c->y)));
}

static Value with_overflow(const Call *c)
{
    Value result = binary(c->rule->detail, c->x, c->y);
    return build_pair(type_of(c->call), result, overflows(c, result));
}

/* The true result fits a dword, and is clamped; match makes that one saturating instruction. */
static Value saturating_narrow(const Call *c)
{
    bool is_signed = c->rule->is_signed;
    Type wide = integers_like(c->x, 32);
    Value x = resize(c->x, wide, is_signed), y = resize(c->y, wide, is_signed);
    Value result = binary(c->rule->detail, x, y);
    int64_t most = (INT64_C(1) << (c->width - is_signed)) - 1;
    if (LLVMIsAInstruction(result) && result != x && result != y)
        LLVMSetNSW(result, true);
    if (!is_signed && c->rule->detail == LLVMAdd)
        return narrow(gen_like(GEN_UMIN, VALUES(result, constant(wide, most))), c->type, false);
    result = gen_like(GEN_SMAX, VALUES(result, constant(wide, is_signed ? ~most : 0)));
    return narrow(gen_like(GEN_SMIN, VALUES(result, constant(wide, most))), c->type, is_signed);
}

static Value saturating(const Call *c)
{
    if (c->rule->op && c->width == 32)
        return native(c);
    if (c->rule->detail != LLVMShl && c->width < 31)
        return saturating_narrow(c);
    if (c->rule->detail == LLVMSub && !c->rule->is_signed)
        return binary(LLVMSub, intrinsic("umax", VALUES(c->x, c->y)), c->y);
    Value result = binary(c->rule->detail, c->x, c->y);
    Value limit = constant(c->type, -1);
    if (c->rule->is_signed) /* the true result has the first operand's sign */
        limit = binary(LLVMXor, binary_with(LLVMAShr, c->x, c->width - 1),
                       binary_with(LLVMLShr, constant(c->type, -1), 1));
    return choose(overflows(c, result), limit, result);
}

static Value three_way(const Call *c)
{
    Value less = resize(compare(c->rule->detail, c->x, c->y), type_of(c->call), true);
    return binary(LLVMSub, less,
                  resize(compare(c->rule->detail, c->y, c->x), type_of(c->call), true));
}

static Value combine(const Call *c, Value x, Value y)
{
    return c->rule->library ? with_flags_of(c->call, intrinsic(c->rule->library, VALUES(x, y)))
                            : binary_like(c->call, c->rule->detail, x, y);
}

static Value some_lanes(Value vector, unsigned first, unsigned count)
{
    Value *indices = NEW_ARRAY(Value, count);
    for (unsigned i = 0; i < count; i++)
        indices[i] = word(first + i);
    Value lanes = LLVMBuildShuffleVector(ir.builder, vector, LLVMGetPoison(type_of(vector)),
                                         LLVMConstVector(indices, count), "");
    free(indices);
    return lanes;
}

/* Halving keeps the chain of dependent operations short. */
static Value reduce_lanes(const Call *c, Value vector)
{
    unsigned count = lane_count(type_of(vector));
    if (count == 1)
        return element_at(vector, 0);
    Value low = some_lanes(vector, 0, count / 2);
    Value result = reduce_lanes(c, combine(c, low, some_lanes(vector, count / 2, count / 2)));
    return count % 2 ? combine(c, result, element_at(vector, count - 1)) : result;
}

static Value reduce(const Call *c)
{
    Value vector = c->operands[c->count - 1], start = c->count == 2 ? c->x : NULL;
    unsigned lanes = lane_count(type_of(vector));
    if (!start || LLVMGetFastMathFlags(c->call) & LLVMFastMathAllowReassoc) {
        report_rewrite("reduce");
        Value result = reduce_lanes(c, vector);
        return start ? combine(c, start, result) : result;
    }
    report_rewrite("reduce-ordered");
    report_missed("reduce", c->call, "reassociation is off");
    for (unsigned lane = 0; lane < lanes; lane++)
        start = combine(c, start, element_at(vector, lane));
    return start;
}

/* The index of the first element that is not zero, or the length. */
static Value first_element_set(const Call *c)
{
    Value result = constant(type_of(c->call), lane_count(c->type));
    for (unsigned lane = lane_count(c->type); lane--;) {
        Value element = element_at(c->x, lane);
        result =
            choose(compare_with(LLVMIntNE, element, 0), constant(type_of(result), lane), result);
    }
    return result;
}

static const Rule rules[] = {
    RULE("lifetime.start", drop, ),
    RULE("lifetime.end", drop, ),
    RULE("invariant.start", drop, ),
    RULE("invariant.end", drop, ),
    RULE("experimental.noalias.scope.decl", drop, ),
    RULE("sideeffect", drop, ),
    RULE("donothing", drop, ),
    RULE("prefetch", drop, ),
    RULE("assume", drop, .id = "assume"),
    RULE("var.annotation", drop, ),
    RULE("fake.use", drop, ),
    RULE("clear_cache", drop, ),
    RULE("eh.unwind.init", drop, ),
    RULE("expect", first_operand, ),
    RULE("expect.with.probability", first_operand, ),
    RULE("annotation", first_operand, ),
    RULE("ptr.annotation", first_operand, ),
    RULE("arithmetic.fence", first_operand, HALVES),
    RULE("launder.invariant.group", first_operand, ),
    RULE("strip.invariant.group", first_operand, ),
    RULE("readcyclecounter", fixed_answer, ),
    RULE("readsteadycounter", fixed_answer, ),
    RULE("returnaddress", fixed_answer, ),
    RULE("frameaddress", fixed_answer, ),
    RULE("stackaddress", fixed_answer, ),
    RULE("eh.dwarf.cfa", fixed_answer, ),
    RULE("alloc.token.id", fixed_answer, ),
    RULE("get.rounding", fixed_answer, .detail = 1 /* to nearest */),
    RULE("allow.runtime.check", fixed_answer, .detail = true),
    RULE("ptrmask", mask_pointer, ),
    RULE("trap", end_work_item, .id = "trap"),
    RULE("ubsantrap", end_work_item, .id = "trap"),
    RULE("debugtrap", stop_in_debugger, .id = "debugtrap", .op = GEN_BREAKPOINT),

    RULE("smin", extreme, .op = GEN_SMIN, .detail = LLVMIntSLT, SIGNED),
    RULE("smax", extreme, .op = GEN_SMAX, .detail = LLVMIntSGT, SIGNED),
    RULE("umin", extreme, .op = GEN_UMIN, .detail = LLVMIntULT),
    RULE("umax", extreme, .op = GEN_UMAX, .detail = LLVMIntUGT),
    RULE("abs", absolute, .id = "abs"),
    RULE("scmp", three_way, .detail = LLVMIntSLT),
    RULE("ucmp", three_way, .detail = LLVMIntULT),
    RULE("ctpop", count_ones, .id = "ctpop"),
    RULE("ctlz", count_leading_zeros, .id = "ctlz"),
    RULE("cttz", count_trailing_zeros, .id = "cttz"),
    RULE("bitreverse", reverse, .id = "bitreverse", .op = GEN_BFREV),
    RULE("bswap", reverse, .id = "bswap"),
    RULE("fshl", funnel_shift, .op = GEN_ROL),
    RULE("fshr", funnel_shift, .op = GEN_ROR),

    RULE("uadd.with.overflow", with_overflow, .id = "uadd-overflow", .detail = LLVMAdd),
    RULE("usub.with.overflow", with_overflow, .detail = LLVMSub),
    RULE("umul.with.overflow", with_overflow, .detail = LLVMMul),
    RULE("sadd.with.overflow", with_overflow, .detail = LLVMAdd, SIGNED),
    RULE("ssub.with.overflow", with_overflow, .detail = LLVMSub, SIGNED),
    RULE("smul.with.overflow", with_overflow, .detail = LLVMMul, SIGNED),
    RULE("uadd.sat", saturating, .id = "uadd-sat", .op = GEN_UADD_SAT, .detail = LLVMAdd),
    RULE("usub.sat", saturating, .id = "usub-sat", .detail = LLVMSub),
    RULE("ushl.sat", saturating, .detail = LLVMShl),
    RULE("sadd.sat", saturating, .op = GEN_SADD_SAT, .detail = LLVMAdd, SIGNED),
    RULE("ssub.sat", saturating, .detail = LLVMSub, SIGNED),
    RULE("sshl.sat", saturating, .detail = LLVMShl, SIGNED),

    RULE("experimental.cttz.elts", first_element_set, ),
    RULE("vector.reduce.add", reduce, .detail = LLVMAdd),
    RULE("vector.reduce.mul", reduce, .detail = LLVMMul),
    RULE("vector.reduce.and", reduce, .detail = LLVMAnd),
    RULE("vector.reduce.or", reduce, .detail = LLVMOr),
    RULE("vector.reduce.xor", reduce, .detail = LLVMXor),
    RULE("vector.reduce.fadd", reduce, .detail = LLVMFAdd, HALVES),
    RULE("vector.reduce.fmul", reduce, .detail = LLVMFMul, HALVES),
    RULE("vector.reduce.smin", reduce, .library = "smin"),
    RULE("vector.reduce.smax", reduce, .library = "smax"),
    RULE("vector.reduce.umin", reduce, .library = "umin"),
    RULE("vector.reduce.umax", reduce, .library = "umax"),
    RULE("vector.reduce.fmin", reduce, .library = "minnum"),
    RULE("vector.reduce.fmax", reduce, .library = "maxnum"),
    RULE("vector.reduce.fminimum", reduce, .library = "minimum"),
    RULE("vector.reduce.fmaximum", reduce, .library = "maximum"),
    {0},
};

static const Rule *search(const Rule *rule, Value call)
{
    while (rule->name && !calls_intrinsic(call, rule->name))
        rule++;
    return rule->name ? rule : NULL;
}

static const Rule *find_rule(Value call)
{
    static LIST(const Rule *) by_id;
    unsigned id = LLVMGetIntrinsicID(callee_of(call));
    while (by_id.count <= id)
        PUSH(by_id, NULL);
    if (!by_id.items[id])
        by_id.items[id] = search(rules, call);
    if (!by_id.items[id])
        by_id.items[id] = search(real_rules, call);
    if (!by_id.items[id])
        fail_at(call, "%s is not supported", name_of(callee_of(call)));
    return by_id.items[id];
}

static bool is_real(Value value)
{
    LLVMTypeKind kind = element_kind(value);
    return kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind;
}

Value expand_intrinsic(Value call)
{
    Call c = {.call = call, .rule = find_rule(call)};
    if (c.rule->id)
        report_rewrite(c.rule->id);
    if (c.rule->expand == drop || !LLVMGetNumArgOperands(call) ||
        !LLVMTypeIsSized(type_of(operand(call, 0))))
        return c.rule->expand(&c);
    if (is_real(operand(call, 0)))
        require_real(call, operand(call, 0));
    bool widens = is_half(operand(call, 0)) && !c.rule->takes_halves;
    c.count = MIN(LLVMGetNumArgOperands(call), COUNT_OF(c.operands));
    for (unsigned i = 0; i < c.count; i++)
        c.operands[i] = widens ? as_float(operand(call, i)) : operand(call, i);
    c.type = type_of(c.x);
    c.width = bit_width(c.type);
    if (widens)
        report_rewrite("half");
    Value result = c.rule->expand(&c);
    return widens && is_half(call) ? cast(LLVMFPTrunc, result, type_of(call)) : result;
}
