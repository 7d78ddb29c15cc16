/* Walks an explicit-SIMD kernel, definitions before uses, and rebuilds on rows each instruction
 * that has a vector, or that must not happen once for each lane. */
#include "lib/ir/access.h"
#include "lib/ir/flow.h"
#include "tools/lower/explicit/genx.h"
#include "tools/lower/split.h"

#include <string.h>

enum { MAX_MEMBERS = 4, MAX_ROW_OPERANDS = 8, SMALL_VECTOR = 64, NOT_IN_BLOCK = -2 };

/* For each value, a vector for each member. A scalar has one if it was taken from a row. */
static Map tables;

static bool is_struct(Type type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

static bool has_vector(Type type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return has_vector(member_type(type, 0));
    for (unsigned i = 0; is_struct(type) && i < member_count(type); i++)
        if (has_vector(member_type(type, i)))
            return true;
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

static void refuse_aggregate(Type type)
{
    if (is_aggregate(type))
        fail_at(position.current, "vectors in such an aggregate are not supported");
}

/* Its pieces would be ordinary accesses, which may be merged or moved. */
static void refuse_volatile(Value access)
{
    if (LLVMGetVolatile(access) &&
        space_of(operand(access, address_index(access))) != SPACE_PRIVATE)
        fail_at(access, "a volatile access to a vector is not supported");
}

/* Fails unless it is a scalar, a vector, or a struct of a few of those. */
static unsigned members_in(Type type)
{
    unsigned count = is_struct(type) ? member_count(type) : 1;
    for (unsigned i = 0; i < count; i++)
        refuse_aggregate(is_struct(type) && count <= MAX_MEMBERS ? member_type(type, i) : type);
    return count;
}

static Type type_of_member(Type type, unsigned member)
{
    return is_struct(type) ? member_type(type, member) : type;
}

static Vector new_vector_of(Type type)
{
    return new_vector(scalar_type(type), lane_count(type));
}

static Vector from_constant(Value value)
{
    Vector vector = new_vector_of(type_of(value));
    for (unsigned i = 0; !LLVMIsUndef(value) && i < vector.count; i++) {
        Value element =
            kind_of(value) == LLVMVectorTypeKind ? LLVMGetAggregateElement(value, i) : value;
        if (!element)
            fail_at(position.current, "a constant expression of vectors is not supported");
        set_row(slice(vector, i, 1), 0, element, true);
    }
    return vector;
}

static Vector from_argument(Value argument)
{
    unsigned index = 0;
    while (LLVMGetParam(LLVMGetParamParent(argument), index) != argument)
        index++;
    Type type = type_of(argument);
    if (is_struct(type) || scalar_type(type) == ir.i1)
        fail_at(position.current, "argument %u is of a type that is not supported", index);
    Vector dwords = new_vector(ir.i32, (lane_count(type) * bit_width(type) + 31) / 32);
    for (unsigned i = 0; i < dwords.count; i++)
        set_row(slice(dwords, i, 1), 0, gen_like(GEN_ARGUMENT, VALUES(word(index), word(4 * i))),
                true);
    return slice(reinterpret(dwords, scalar_type(type)), 0, lane_count(type));
}

static Vector member_of(Value value, unsigned member)
{
    Vector *known = map_get(&tables, value);
    if (known && (has_vector(type_of(value)) || known->block == position.block))
        return known[member];
    if (LLVMIsConstant(value))
        return from_constant(is_struct(type_of(value)) ? LLVMGetAggregateElement(value, member)
                                                       : value);
    if (!has_vector(type_of(value)))
        return of_scalar(value);
    if (LLVMIsAArgument(value))
        return from_argument(value);
    fail_at(position.current, "a vector from there is not supported");
}

Vector vector_of(Value value)
{
    members_in(type_of(value));
    return member_of(value, 0);
}

bool is_deferred(Value value)
{
    return LLVMIsACallInst(value) && has_vector(type_of(value)) && !map_get(&tables, value);
}

Vector vector_operand(unsigned index)
{
    return vector_of(operand(position.current, index));
}

Vector take_operand(unsigned index)
{
    Value value = operand(position.current, index);
    Vector vector = vector_of(value);
    return LLVMIsConstant(value) || (vector.block == position.block && has_one_use(value))
               ? vector
               : copy_of(vector);
}

static void remember(Value value, unsigned member, Vector vector)
{
    Vector *members = map_get(&tables, value);
    if (!members)
        map_set(&tables, value,
                members = ARENA_ARRAY(&position.arena, Vector, members_in(type_of(value))));
    members[member] = vector;
}

void define_member(unsigned member, Vector result)
{
    Type type = type_of(position.current);
    if (member >= members_in(type) || result.element != scalar_type(type_of_member(type, member)) ||
        result.count != lane_count(type_of_member(type, member)))
        fail_at(position.current, "the result's type does not fit the operands");
    remember(position.current, member, result);
}

void define(Vector result)
{
    define_member(0, result);
}

/* The readers of a result without vectors stay as they are, so they get a value. */
static void hand_over_scalars(Value instruction)
{
    Vector *members = map_get(&tables, instruction);
    Type type = type_of(instruction);
    if (!members || has_vector(type))
        return;
    Value value = is_struct(type) ? LLVMGetPoison(type) : get_element(*members, 0);
    for (unsigned i = 0; is_struct(type) && i < member_count(type); i++)
        value = LLVMBuildInsertValue(ir.builder, value, get_element(members[i], 0), i, "");
    LLVMReplaceAllUsesWith(instruction, value);
    if (!is_struct(type) && !members->units->is_uniform && LLVMIsAInstruction(value))
        remember(value, 0, copy_of(*members));
}

void define_by_rows(unsigned count, BuildRow *build, const void *context)
{
    Type type = type_of(position.current), row_types[MAX_MEMBERS];
    Vector results[MAX_MEMBERS] = {0}, sources[MAX_ROW_OPERANDS];
    unsigned members = members_in(type);
    if (count > MAX_ROW_OPERANDS || !members)
        fail_at(position.current, "this operation on vectors is not supported");
    for (unsigned i = 0; i < members; i++) {
        results[i] = new_vector_of(type_of_member(type, i));
        row_types[i] = results[i].element;
    }
    for (unsigned i = 0; i < count; i++)
        sources[i] = has_vector(type_of(operand(position.current, i)))
                         ? slice(vector_operand(i), 0, results->count)
                         : (Vector){0};
    Type row_type = is_struct(type) ? LLVMStructTypeInContext(ir.context, row_types, members, false)
                                    : *row_types;
    for (unsigned row = 0; row < row_count(*results); row++) {
        Value operands[MAX_ROW_OPERANDS] = {0}, built[MAX_MEMBERS] = {0};
        bool is_uniform = true;
        for (unsigned i = 0; i < count; i++) {
            is_uniform &= !sources[i].count || is_uniform_row(sources[i], row);
            operands[i] =
                sources[i].count ? get_row(sources[i], row) : operand(position.current, i);
        }
        build(context, row_type, operands, built);
        for (unsigned i = 0; i < members; i++)
            set_row(results[i], row, built[i], is_uniform);
    }
    for (unsigned i = 0; i < members; i++)
        define_member(i, results[i]);
}

/* The name of its form for scalars has no lengths in it. */
static Value call_on_row(Value call, Type type, Value *operands)
{
    unsigned count = LLVMGetNumArgOperands(call);
    if (gen_op_of(call))
        return gen_call(gen_op_of(call), type, count, operands);
    Type types[MAX_ROW_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        types[i] = type_of(operands[i]);
    char *name = format_text("%s", name_of(callee_of(call)));
    if (!strncmp(name, "llvm.v", 6) || !strncmp(name, "llvm.experimental.", 18) ||
        !strncmp(name, "llvm.matrix.", 12))
        fail_at(call, "%s is not supported", name);
    for (char *at = name; (at = strstr(at, ".v")); at++) {
        size_t digits = strspn(at + 2, "0123456789");
        if (digits)
            memmove(at + 1, at + 2 + digits, strlen(at + 2 + digits) + 1);
    }
    Type signature = LLVMFunctionType(type, types, count, false);
    Value result =
        LLVMBuildCall2(ir.builder, signature, declare(name, signature), operands, count, "");
    free(name);
    return result;
}

static Value operation_on_row(Value original, Type type, Value *x)
{
    LLVMOpcode opcode = opcode_of(original);
    switch (opcode) {
    case LLVMICmp: return compare(LLVMGetICmpPredicate(original), x[0], x[1]);
    case LLVMFCmp: return compare_reals(LLVMGetFCmpPredicate(original), x[0], x[1]);
    case LLVMSelect: return LLVMBuildSelect(ir.builder, x[0], x[1], x[2], "");
    case LLVMFNeg: return LLVMBuildFNeg(ir.builder, x[0], "");
    case LLVMFreeze: return LLVMBuildFreeze(ir.builder, x[0], "");
    case LLVMCall: return call_on_row(original, type, x);
    case LLVMGetElementPtr:
        return LLVMBuildGEP2(ir.builder, LLVMGetGEPSourceElementType(original), x[0], x + 1,
                             LLVMGetNumOperands(original) - 1, "");
    default:
        if (!LLVMIsACastInst(original) && !LLVMIsABinaryOperator(original))
            fail_at(original, "this operation on vectors is not supported");
        return LLVMIsACastInst(original) ? cast(opcode, x[0], type)
                                         : binary_like(original, opcode, x[0], x[1]);
    }
}

static void build_ordinary(const void *context, Type type, Value *operands, Value *results)
{
    (void)context;
    Value original = position.current, result = operation_on_row(original, type, operands);
    if (opcode_of(result) == opcode_of(original) && result != operands[0] &&
        !LLVMIsABinaryOperator(result))
        with_flags_of(original, result);
    if (has_mark(original, "fpmath") && LLVMIsAInstruction(result)) {
        unsigned kind = metadata_kind("fpmath");
        LLVMSetMetadata(result, kind, LLVMGetMetadata(original, kind));
    }
    for (unsigned i = 0; i < members_in(type); i++)
        results[i] = is_struct(type) ? LLVMBuildExtractValue(ir.builder, result, i, "") : result;
}

/* A long vector of bytes or words crosses edges packed, since it would fill the registers. */
static Type phi_element(Type type)
{
    return bit_width(type) > 1 && bit_width(type) < 32 && lane_count(type) > SMALL_VECTOR
               ? ir.i32
               : scalar_type(type);
}

/* Returns the first of its phis, which follow each other. */
static Value open_phi(Value phi)
{
    Value first = NULL;
    for (unsigned i = 0; i < members_in(type_of(phi)); i++) {
        Type type = type_of_member(type_of(phi), i);
        Vector rows = reinterpret(new_vector_of(type), phi_element(type));
        for (unsigned row = 0; row < row_count(rows); row++) {
            Value own = with_flags_of(phi, LLVMBuildPhi(ir.builder, rows.element, ""));
            set_row(rows, row, own, rows.count == 1);
            first = first ? first : own;
        }
        define_member(i, slice(reinterpret(rows, scalar_type(type)), 0, lane_count(type)));
    }
    return first;
}

static void close_phi(Value phi, Value first)
{
    for (unsigned edge = 0; edge < LLVMCountIncoming(phi); edge++) {
        BasicBlock from = LLVMGetIncomingBlock(phi, edge);
        bool is_repeated = edge && from == LLVMGetIncomingBlock(phi, edge - 1);
        Value own = first;
        build_before(position.current = LLVMGetBasicBlockTerminator(from));
        for (unsigned i = 0; i < members_in(type_of(phi)); i++) {
            Vector rows = member_of(LLVMGetIncomingValue(phi, edge), i);
            rows.block = NOT_IN_BLOCK;
            rows = reinterpret(rows, phi_element(type_of_member(type_of(phi), i)));
            for (unsigned row = 0; row < row_count(rows);
                 row++, own = LLVMGetNextInstruction(own)) {
                Value incoming =
                    is_repeated ? LLVMGetIncomingValue(own, edge - 1) : get_row(rows, row);
                LLVMAddIncoming(own, &incoming, &from, 1);
            }
        }
    }
}

static Vector lower_shuffle(Value shuffle)
{
    Vector first = vector_operand(0), both = first;
    unsigned count = lane_count(type_of(shuffle));
    int *indices = ARENA_ARRAY(&position.arena, int, count);
    for (unsigned i = 0; i < count; i++)
        indices[i] = LLVMGetMaskValue(shuffle, i);
    if (first.element == ir.i1)
        report_predicate_shuffle(operand(shuffle, 0), indices, count);
    if (!LLVMIsUndef(operand(shuffle, 1))) {
        both = new_vector(first.element, 2 * first.count);
        copy_elements(both, 0, first);
        copy_elements(both, first.count, vector_operand(1));
    }
    return rearrange(both, indices, count);
}

/* Booleans go through a region as the dwords that hold them. */
static Vector lower_indexing(Value instruction, bool inserts)
{
    Vector whole = inserts ? take_operand(0) : vector_operand(0);
    Value index = resize(operand(instruction, 1 + inserts), ir.i32, false);
    Region region = {.width = 1,
                     .offset = binary_with(LLVMMul, index, byte_count(whole) / whole.count)};
    if (inserts)
        write_region(whole, region, vector_operand(1), of_scalar(constant(ir.i1, 1)));
    return inserts ? whole : read_region(whole, region, 1);
}

/* Any value's bits, as a vector of bytes or larger, or as booleans. */
static Vector bits_as_vector(Value value, bool as_booleans)
{
    Type type = type_of(value);
    unsigned width = lane_count(type) * bit_width(type);
    bool is_vector = has_vector(type);
    if (is_vector && (scalar_type(type) == ir.i1) == as_booleans)
        return vector_of(value);
    Type integer = integer_type(width);
    Value bits = !is_vector    ? cast(LLVMBitCast, value, integer)
                 : as_booleans ? NULL
                               : pack_booleans(vector_of(value));
    if (as_booleans)
        return unpack_booleans(bits ? bits : integer_of(vector_of(value)));
    Vector dwords = new_vector(ir.i32, (width + 31) / 32);
    for (unsigned i = 0; i < dwords.count; i++)
        copy_elements(dwords, i,
                      of_scalar(resize(binary_with(LLVMLShr, bits, 32 * i), ir.i32, false)));
    return dwords;
}

static void lower_bitcast(Value bitcast)
{
    Type type = type_of(bitcast);
    if (!has_vector(type)) {
        LLVMReplaceAllUsesWith(bitcast, cast(LLVMBitCast, integer_of(vector_operand(0)), type));
        return;
    }
    Vector bits = bits_as_vector(operand(bitcast, 0), scalar_type(type) == ir.i1);
    define(slice(reinterpret(bits, scalar_type(type)), 0, lane_count(type)));
}

static void lower_member(Value instruction, bool inserts)
{
    Value whole = operand(instruction, 0);
    unsigned member = *LLVMGetIndices(instruction), count = members_in(type_of(whole));
    if (!inserts)
        define(copy_of(member_of(whole, member)));
    for (unsigned i = 0; inserts && i < count; i++)
        define_member(i, copy_of(i == member ? vector_operand(1) : member_of(whole, i)));
}

static void lower_select(Value select)
{
    if (is_struct(type_of(select))) {
        for (unsigned i = 0; i < members_in(type_of(select)); i++) {
            Vector x = member_of(operand(select, 1), i);
            define_member(i, merge(repeated(vector_operand(0), x.count), x,
                                   member_of(operand(select, 2), i)));
        }
    } else if (!has_vector(type_of(operand(select, 0)))) {
        define_by_rows(3, build_ordinary, NULL);
    } else {
        if (LLVMIsACmpInst(operand(select, 1)))
            report_rewrite("masked-cmp");
        Vector predicate = vector_operand(0), old = vector_operand(2);
        define(is_deferred(operand(select, 1))
                   ? lower_merged_message(operand(select, 1), predicate, old)
                   : merge(predicate, vector_operand(1), old));
    }
}

/* Lane 0 does it for the thread. */
static void lower_atomic(Value atomic)
{
    Guard guard = open_guard(is_lane_below(1));
    Value old = LLVMInstructionClone(atomic);
    LLVMInsertIntoBuilder(ir.builder, old);
    bool compares = LLVMIsAAtomicCmpXchgInst(atomic);
    old = compares ? LLVMBuildExtractValue(ir.builder, old, 0, "") : old;
    close_guard(guard, 1, &old, NULL);
    Vector result = new_vector(type_of(old), 1);
    set_row(result, 0, old, false);
    define(result);
    if (compares)
        define_member(1, of_scalar(compare(LLVMIntEQ, get_element(result, 0), operand(atomic, 1))));
}

static bool takes_or_gives_vector(Value instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (has_vector(type_of(operand(instruction, i))))
            return true;
    return has_vector(type_of(instruction));
}

static void lower_call(Value call)
{
    bool all = calls_intrinsic(call, "vector.reduce.and");
    if (all || calls_intrinsic(call, "vector.reduce.or"))
        define(of_scalar(any_or_all(vector_operand(0), all)));
    else if (type_of(call) != ir.none)
        define_by_rows(LLVMGetNumArgOperands(call), build_ordinary, NULL);
    else if (!calls_intrinsic(call, "fake.use"))
        refuse("it is not supported on vectors");
}

/* False if it stays. */
static bool lower_instruction(Value instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    Type type = type_of(instruction);
    if (opcode == LLVMPtrToInt && space_of(operand(instruction, 0)) == SPACE_PRIVATE)
        fail_at(instruction, "a private variable has no address in an explicit-SIMD kernel");
    if (lower_genx_call(instruction))
        return true;
    if (opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg) {
        lower_atomic(instruction);
        return true;
    }
    if (!takes_or_gives_vector(instruction))
        return false;
    switch (opcode) {
    case LLVMShuffleVector: define(lower_shuffle(instruction)); break;
    case LLVMInsertElement:
    case LLVMExtractElement:
        define(lower_indexing(instruction, opcode == LLVMInsertElement));
        break;
    case LLVMInsertValue:
    case LLVMExtractValue: lower_member(instruction, opcode == LLVMInsertValue); break;
    case LLVMBitCast: lower_bitcast(instruction); break;
    case LLVMSelect: lower_select(instruction); break;
    case LLVMCall: lower_call(instruction); break;
    case LLVMLoad:
        refuse_aggregate(type);
        refuse_volatile(instruction);
        define(read_contiguous(operand(instruction, 0), scalar_type(type), lane_count(type),
                               LLVMGetAlignment(instruction)));
        break;
    case LLVMStore:
        refuse_aggregate(type_of(operand(instruction, 0)));
        refuse_volatile(instruction);
        write_contiguous(operand(instruction, 1), vector_operand(0), LLVMGetAlignment(instruction));
        break;
    default: define_by_rows(LLVMGetNumOperands(instruction), build_ordinary, NULL);
    }
    return true;
}

static Value place_before_loops(const Flow *flow, int block)
{
    int loop = flow->blocks[block].loop;
    while (loop != NO_BLOCK && flow->blocks[loop].outer_loop != NO_BLOCK)
        loop = flow->blocks[loop].outer_loop;
    return loop == NO_BLOCK
               ? NULL
               : LLVMGetBasicBlockTerminator(flow->blocks[flow->blocks[loop].dominator].block);
}

void lower_to_rows(Value kernel)
{
    Flow flow = flow_analyze(kernel);
    Values replaced = {0}, phis = {0};
    for (position.block = 0; position.block < flow.count; position.block++) {
        position.before_loops = place_before_loops(&flow, position.block);
        FOR_INSTRUCTIONS (instruction, flow.blocks[position.block].block) {
            build_before(position.current = instruction);
            if (LLVMIsAPHINode(instruction) && has_vector(type_of(instruction))) {
                PUSH(phis, open_phi(instruction));
                PUSH(phis, instruction);
            } else if (!lower_instruction(instruction)) {
                continue;
            }
            hand_over_scalars(instruction);
            PUSH(replaced, instruction);
        }
    }
    position.before_loops = NULL;
    for (size_t i = 0; i < phis.count; i += 2)
        close_phi(phis.items[i + 1], phis.items[i]);
    erase_all(replaced);
    free(phis.items);
    flow_release(&flow);
    map_release(&tables);
    arena_release(&position.arena);
}
