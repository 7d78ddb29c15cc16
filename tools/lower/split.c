/* Walks a kernel, definitions before uses, and replaces each illegal value by its parts. */
#include "tools/lower/split.h"

#include "lib/ir/flow.h"
#include "lib/ir/legal.h"

#include <string.h>

typedef struct {
    Value kernel;
    Value current; /* the instruction that errors name */
    Map parts;
    Values phis, replaced, local_arguments;
    uint64_t private_bytes, local_bytes;
} Splitter;

static Value *parts_of(Splitter *s, Value value);

static Value *operand_parts(Splitter *s, Value user, unsigned index)
{
    return parts_of(s, operand(user, index));
}

static void copy_parts(Value *to, const Value *from, unsigned count)
{
    memcpy(to, from, count * sizeof *to);
}

static uint64_t reserve(uint64_t *used, uint64_t size, unsigned alignment)
{
    uint64_t offset = round_up(*used, MAX(alignment, 4));
    *used = offset + size;
    return offset;
}

void check_local_bytes(Value where, uint64_t bytes)
{
    if (bytes > ir.device->local_bytes)
        fail_at(where, "the kernel needs more than the %u bytes of local memory that %s has",
                ir.device->local_bytes, ir.device->name);
}

static void split_variable(Splitter *s, Value variable, Value *result)
{
    if (LLVMIsDeclaration(variable))
        fail_at(s->current, "the variable '%s' is not defined", name_of(variable));
    if (space_of(variable) == SPACE_LOCAL) {
        Type type = LLVMGlobalGetValueType(variable);
        unsigned alignment = MAX(LLVMGetAlignment(variable), alignment_in_memory(type));
        result[0] = word(reserve(&s->local_bytes, size_in_memory(type), alignment));
        result[1] = word(LOCAL_TAG);
        map_set(&s->parts, variable, result);
        check_local_bytes(s->current, s->local_bytes);
    } else if (is_buffer_space(space_of(variable))) {
        for (int i = 0; i < 2; i++)
            result[i] = gen_call(GEN_ADDRESS, ir.i32, VALUES(variable, word(i)));
    } else {
        fail_at(s->current, "the variable '%s' is in an address space that cannot hold one",
                name_of(variable));
    }
}

static void split_alloca(Splitter *s, Value alloca, Value *result)
{
    uint64_t count = constant_operand(alloca, 0);
    uint64_t size = size_in_memory(LLVMGetAllocatedType(alloca));
    size = MIN(size, MAX_PRIVATE_BYTES) * MIN(count, MAX_PRIVATE_BYTES);
    result[0] = word(reserve(&s->private_bytes, size, LLVMGetAlignment(alloca)));
    result[1] = word(PRIVATE_TAG);
    if (s->private_bytes >= MAX_PRIVATE_BYTES)
        fail_at(alloca, "the kernel needs too much private memory");
}

static void split_plain_constant(Splitter *s, Value value, Value *result)
{
    Type type = type_of(value);
    unsigned count = part_count(type);
    if (LLVMIsUndef(value) || LLVMIsNull(value)) {
        for (unsigned i = 0; i < count; i++)
            result[i] = (LLVMIsNull(value) ? LLVMConstNull : LLVMGetPoison)(part_type(type, i));
    } else if (is_aggregate(type) || type != scalar_type(type)) {
        for (unsigned i = 0; i < member_count(type); i++)
            copy_parts(result + first_part_of_member(type, i),
                       parts_of(s, LLVMGetAggregateElement(value, i)),
                       part_count(member_type(type, i)));
    } else if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) {
        Value bits = bits_of(value);
        for (unsigned i = 0; i < count; i++)
            result[i] = resize(binary_with(LLVMLShr, bits, 32 * i), ir.i32, false);
    } else {
        fail_at(s->current, "the address of a function or label is not supported");
    }
}

static void split_argument(Splitter *s, unsigned index)
{
    Value argument = LLVMGetParam(s->kernel, index);
    Type type = type_of(argument);
    if (!LLVMGetFirstUse(argument))
        return;
    if (is_aggregate(type))
        fail_at(s->kernel, "argument %u is an aggregate that is not passed byval", index);
    bool is_local = is_local_pointer(argument);
    Type element = scalar_type(type) == ir.f32 ? ir.f32 : ir.i32;
    Pieces pieces = {0};
    for (unsigned bit = 0; bit < lane_count(type) * bit_width(type); bit += 32) {
        Value dword = is_local && bit
                          ? word(LOCAL_TAG)
                          : gen_call(GEN_ARGUMENT, element, VALUES(word(index), word(bit / 8)));
        if (is_local && !bit) {
            dword = LLVMBuildAdd(ir.builder, dword, word(0), "");
            PUSH(s->local_arguments, dword);
        }
        PUSH(pieces, (Piece){dword, bit, 32});
    }
    Value *parts = new_parts(part_count(type));
    take_parts(&pieces, type, parts);
    free(pieces.items);
    if (is_legal_type(type))
        LLVMReplaceAllUsesWith(argument, parts[0]);
    else
        map_set(&s->parts, argument, parts);
}

static void split_resize(Value value, const Value *x, unsigned x_width, Value *result,
                         unsigned width)
{
    if (width == 1) {
        bool is_clean = x_width >= 32 && LLVMIsATruncInst(value) && LLVMGetNUW(value);
        report_rewrite("trunc-bool");
        result[0] = compare_with(LLVMIntNE, extend_word(x[0], is_clean ? 32 : 1, false), 0);
        return;
    }
    if (width < x_width)
        report_rewrite("trunc");
    resize_words(result, width, x, x_width, opcode_of(value) == LLVMSExt);
}

/* One element of an operation that works element by element. */
static void split_element(Value value, LLVMOpcode opcode, Value *const *sources, unsigned count,
                          Value *result)
{
    Type type = scalar_type(type_of(value));
    unsigned width = bit_width(type), source_width = bit_width(type_of(operand(value, 0)));
    Value operands[MAX_ACCESS_DWORDS];
    switch (opcode) {
    case LLVMICmp:
        *result = compare_words(LLVMGetICmpPredicate(value), sources[0], sources[1], source_width);
        return;
    case LLVMFCmp:
        *result = compare_reals(LLVMGetFCmpPredicate(value), *sources[0], *sources[1]);
        break;
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr: split_resize(value, sources[0], source_width, result, width); return;
    case LLVMFPExt:
    case LLVMFPTrunc:
    case LLVMSIToFP:
    case LLVMUIToFP: *result = cast(opcode, *sources[0], type); break;
    case LLVMFNeg: *result = LLVMBuildFNeg(ir.builder, *sources[0], ""); break;
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul: *result = binary(opcode, *sources[0], *sources[1]); break;
    case LLVMCall:
        for (unsigned i = 0; i < count; i++)
            operands[i] = *sources[i];
        *result = gen_call(gen_op_of(value), type, count, operands);
        break;
    default:
        if (width == 32)
            *result = binary_like(value, opcode, *sources[0], *sources[1]);
        else
            combine_words(opcode, result, sources[0], sources[1], width);
        return;
    }
    with_flags_of(value, *result);
}

static void split_elements(Splitter *s, Value value, LLVMOpcode opcode, Value *result)
{
    unsigned count = LLVMGetNumOperands(value) - (opcode == LLVMCall);
    Value *sources[MAX_ACCESS_DWORDS];
    for (unsigned i = 0; i < MAX_ACCESS_DWORDS; i++)
        sources[i] = i < count ? operand_parts(s, value, i) : result;
    for (unsigned lane = 0; lane < lane_count(type_of(value)); lane++) {
        split_element(value, opcode, sources, count, result);
        result += element_parts(type_of(value));
        for (unsigned i = 0; i < count; i++)
            sources[i] += element_parts(type_of(operand(value, i)));
    }
}

static bool has_booleans(Value value)
{
    return kind_of(value) == LLVMVectorTypeKind && scalar_type(type_of(value)) == ir.i1;
}

static void split_select(Splitter *s, Value select, Value *result)
{
    Value *conditions = operand_parts(s, select, 0);
    Value *if_true = operand_parts(s, select, 1), *if_false = operand_parts(s, select, 2);
    unsigned count = part_count(type_of(select));
    unsigned per_condition = count / lane_count(type_of(operand(select, 0)));
    if (has_booleans(select) && per_condition > 1)
        report_rewrite("bool-select-branch");
    for (unsigned i = 0; i < count; i++) {
        result[i] = choose(conditions[i / per_condition], if_true[i], if_false[i]);
        if (result[i] != if_true[i] && result[i] != if_false[i])
            with_flags_of(select, result[i]);
    }
}

/* Takes a constant that is added off the index, since it can come off each lane's number. */
static uint64_t take_addend(Value *index)
{
    uint64_t addend;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(*index);
    if ((opcode != LLVMAdd && (opcode != LLVMOr || !LLVMGetIsDisjoint(*index))) ||
        !get_constant(operand(*index, 1), &addend))
        return 0;
    report_rewrite("index-add-sink");
    *index = operand(*index, 0);
    return addend;
}

/* A variable index picks with selects, so one that is out of range touches nothing. */
static void split_indexing(Splitter *s, Value value, bool inserts, Value *result)
{
    Type type = type_of(operand(value, 0));
    Value *vector = operand_parts(s, value, 0), *element = operand_parts(s, value, 1);
    Value index = operand(value, 1 + inserts), position;
    uint64_t addend = take_addend(&index);
    unsigned width = bit_width(type_of(index));
    resize_words(&position, 32, parts_of(s, index), width, false);
    unsigned words = element_parts(type);
    report_rewrite(inserts ? "insert-element" : "extract-element");
    if (has_booleans(operand(value, 0)))
        report_rewrite("bool-element");
    copy_parts(result, vector, words);
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        Value hit =
            width < 32 && lane >> width
                ? constant(ir.i1, 0)
                : compare(LLVMIntEQ, position, extend_word(word(lane - addend), width, false));
        for (unsigned i = 0, at = lane * words; i < words; i++, at++)
            if (inserts)
                result[at] = choose(hit, element[i], vector[at]);
            else
                result[i] = choose(hit, vector[at], result[i]);
    }
}

/* Every kind only gives parts new names, and costs no instruction. */
static const char *shuffle_kind(Value shuffle)
{
    int lanes = lane_count(type_of(operand(shuffle, 0))), only = -1;
    bool is_splat = true, stays = lanes == (int)lane_count(type_of(shuffle));
    for (int lane = 0; lane < (int)lane_count(type_of(shuffle)); lane++) {
        int from = LLVMGetMaskValue(shuffle, lane);
        if (from < 0)
            continue;
        is_splat &= only < 0 || from == only;
        stays &= from % lanes == lane;
        only = from;
    }
    if (has_booleans(shuffle))
        return is_splat ? "bool-splat" : "bool-shuffle";
    return is_splat ? "shuffle-splat" : stays ? "shuffle-select" : "shuffle-move";
}

static void split_shuffle(Splitter *s, Value shuffle, Value *result)
{
    Type type = type_of(shuffle);
    int lanes = lane_count(type_of(operand(shuffle, 0)));
    unsigned words = element_parts(type);
    Value *sources[] = {operand_parts(s, shuffle, 0), operand_parts(s, shuffle, 1)};
    report_rewrite(shuffle_kind(shuffle));
    for (unsigned i = 0; i < part_count(type); i++) {
        int from = LLVMGetMaskValue(shuffle, i / words);
        result[i] = from < 0 ? LLVMGetPoison(part_type(type, 0))
                             : sources[from / lanes][from % lanes * words + i % words];
    }
}

static void split_member(Splitter *s, Value value, bool inserts, Value *result)
{
    Type type = type_of(operand(value, 0));
    Value *whole = operand_parts(s, value, 0);
    unsigned start = 0;
    for (unsigned i = 0; i < LLVMGetNumIndices(value); i++) {
        start += first_part_of_member(type, LLVMGetIndices(value)[i]);
        type = member_type(type, LLVMGetIndices(value)[i]);
    }
    if (inserts) {
        report_rewrite("struct-insert");
        copy_parts(result, whole, part_count(type_of(value)));
        copy_parts(result + start, operand_parts(s, value, 1), part_count(type));
    } else {
        report_rewrite("extractvalue");
        copy_parts(result, whole + start, part_count(type));
    }
}

static void split_bitcast(Splitter *s, Value value, Value *result)
{
    Value source = operand(value, 0), *parts = parts_of(s, source);
    if (has_booleans(value) || has_booleans(source))
        report_rewrite("bool-bitcast");
    if (type_of(value) == ir.i64 && lane_count(type_of(source)) == 2 && LLVMIsNull(parts[0]))
        report_rewrite("shl32");
    Pieces pieces = pieces_of(type_of(source), parts);
    take_parts(&pieces, type_of(value), result);
    free(pieces.items);
}

static void split_freeze(Splitter *s, Value freeze, Value *result)
{
    Value *parts = operand_parts(s, freeze, 0);
    for (unsigned i = 0; i < part_count(type_of(freeze)); i++)
        result[i] = LLVMIsUndef(parts[i])      ? LLVMConstNull(type_of(parts[i]))
                    : LLVMIsConstant(parts[i]) ? parts[i]
                                               : LLVMBuildFreeze(ir.builder, parts[i], "");
}

static void split_address(Splitter *s, Value pointer, Value *result)
{
    /* Expansion has left an instruction with one index; a constant's indices fold. */
    Value offset =
        LLVMIsAInstruction(pointer) ? operand(pointer, 1) : element_offset(pointer, ir.i64);
    Value *base = operand_parts(s, pointer, 0);
    offset_address(result, base, space_of(pointer), parts_of(s, offset));
}

static void open_phi(Splitter *s, Value phi, Value *result)
{
    if (is_aggregate(type_of(phi)))
        report_rewrite("struct-phi");
    for (unsigned i = 0; i < part_count(type_of(phi)); i++)
        result[i] = with_flags_of(phi, LLVMBuildPhi(ir.builder, part_type(type_of(phi), i), ""));
    PUSH(s->phis, phi);
}

/* Every edge from one block must bring the same value, which a constant's parts need not be. */
static void close_phi(Splitter *s, Value phi)
{
    Value *phis = map_get(&s->parts, phi);
    Map seen = {0};
    s->current = phi;
    for (unsigned edge = 0; edge < LLVMCountIncoming(phi); edge++) {
        BasicBlock from = LLVMGetIncomingBlock(phi, edge);
        Value incoming = LLVMGetIncomingValue(phi, edge), *parts = map_get(&seen, from);
        if (!parts) {
            build_before(LLVMGetBasicBlockTerminator(from));
            parts = parts_of(s, incoming);
            if (LLVMIsAConstantExpr(incoming) || LLVMIsAGlobalVariable(incoming))
                map_set(&seen, from, parts);
        }
        for (unsigned i = 0; i < part_count(type_of(phi)); i++)
            LLVMAddIncoming(phis[i], &parts[i], &from, 1);
    }
    map_release(&seen);
}

static void split_access(Splitter *s, Value access, LLVMOpcode opcode, Value *result)
{
    Value *first = operand_parts(s, access, 0);
    if (opcode == LLVMLoad) {
        split_load(access, first, result);
        return;
    }
    Value *second = operand_parts(s, access, 1);
    if (opcode == LLVMStore)
        split_store(access, second, first);
    else
        split_atomic(access, first, second,
                     opcode == LLVMAtomicCmpXchg ? operand_parts(s, access, 2) : NULL, result);
}

static bool is_pure_gen_call(Value value)
{
    GenOp op = gen_op_of(value);
    return op && gen_operations[op].kind == GEN_KIND_PURE &&
           LLVMGetNumArgOperands(value) == gen_operations[op].operands;
}

/* Each element of its vectors becomes an operand of its own. */
static void split_dpas(Splitter *s, Value call, Value *result)
{
    if (!ir.device->has_dpas)
        fail_at(call, "%s has no matrix instructions", ir.device->name);
    Values operands = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        for (unsigned part = 0; part < part_count(type_of(operand(call, i))); part++)
            PUSH(operands, operand_parts(s, call, i)[part]);
    if (operands.count > MAX_GEN_OPERANDS)
        fail_at(call, "cannot lower %s", why_illegal(call));
    call_for_parts(GEN_DPAS, type_of(call), operands.count, operands.items, result);
    free(operands.items);
}

/* `value` is an instruction or a constant expression. */
static void split_operation(Splitter *s, Value value, Value *result)
{
    LLVMOpcode opcode = opcode_of(value);
    switch (gen_op_of(value)) {
    case GEN_DPAS: split_dpas(s, value, result); return;
    case GEN_BLOCK_READ: split_block(value, operand_parts(s, value, 0), NULL, result); return;
    case GEN_BLOCK_WRITE:
        split_block(value, operand_parts(s, value, 0), operand_parts(s, value, 1), NULL);
        return;
    default: break;
    }
    switch (opcode) {
    case LLVMAlloca: split_alloca(s, value, result); break;
    case LLVMPHI: open_phi(s, value, result); break;
    case LLVMSelect: split_select(s, value, result); break;
    case LLVMFreeze: split_freeze(s, value, result); break;
    case LLVMBitCast: split_bitcast(s, value, result); break;
    case LLVMGetElementPtr: split_address(s, value, result); break;
    case LLVMShuffleVector: split_shuffle(s, value, result); break;
    case LLVMInsertElement:
    case LLVMExtractElement: split_indexing(s, value, opcode == LLVMInsertElement, result); break;
    case LLVMInsertValue:
    case LLVMExtractValue: split_member(s, value, opcode == LLVMInsertValue, result); break;
    case LLVMLoad:
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: split_access(s, value, opcode, result); break;
    case LLVMFence: gen_call(GEN_FENCE, ir.none, VALUES(word(FENCE_LOCAL | FENCE_GLOBAL))); break;
    case LLVMAddrSpaceCast:
        copy_parts(result, operand_parts(s, value, 0), part_count(type_of(value)));
        break;
    default:
        if (!LLVMIsABinaryOperator(value) && !LLVMIsACastInst(value) && !LLVMIsACmpInst(value) &&
            !LLVMIsAConstantExpr(value) && opcode != LLVMFNeg && !is_pure_gen_call(value))
            fail_at(s->current, "cannot lower %s", why_illegal(value));
        split_elements(s, value, opcode, result);
    }
}

static Value *parts_of(Splitter *s, Value value)
{
    bool is_legal = is_legal_type(type_of(value)) && !LLVMIsAConstantExpr(value);
    Value *parts = is_legal ? NULL : map_get(&s->parts, value);
    if (parts)
        return parts;
    parts = new_parts(part_count(type_of(value)));
    if (is_legal)
        parts[0] = value;
    else if (LLVMIsAGlobalVariable(value))
        split_variable(s, value, parts);
    else if (LLVMIsAConstantExpr(value))
        split_operation(s, value, parts);
    else if (LLVMIsConstant(value))
        split_plain_constant(s, value, parts);
    else /* the results of a Gen load, which opt has passed on whole */
        for (unsigned i = 0; i < part_count(type_of(value)); i++)
            parts[i] = LLVMBuildExtractValue(ir.builder, value, i, "");
    return parts;
}

static void split_instruction(Splitter *s, Value instruction)
{
    Type type = type_of(instruction);
    if (type != ir.none && !LLVMTypeIsSized(type))
        fail_at(instruction, "a value of this type is not supported");
    Value *parts = new_parts(part_count(type));
    s->current = instruction;
    build_before(instruction);
    split_operation(s, instruction, parts);
    if (is_legal_type(type))
        LLVMReplaceAllUsesWith(instruction, parts[0]);
    if (!is_legal_type(type) || LLVMIsAPHINode(instruction))
        map_set(&s->parts, instruction, parts);
    PUSH(s->replaced, instruction);
}

static void compute_constant_operands(Splitter *s, Value call)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (LLVMIsAConstantExpr(operand(call, i)) && is_legal_type(type_of(operand(call, i)))) {
            build_before(s->current = call);
            LLVMSetOperand(call, i, *operand_parts(s, call, i));
        }
}

static bool extends_boolean(Value instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    return (opcode == LLVMZExt || opcode == LLVMSExt) &&
           scalar_type(type_of(operand(instruction, 0))) == ir.i1;
}

/* The runtime counts local arguments from 0, and the kernel's own variables come first. */
static void place_local_arguments(Splitter *s)
{
    FOR_EACH (sum, s->local_arguments) {
        s->local_bytes = round_up(s->local_bytes, LARGEST_ALIGNMENT);
        LLVMSetOperand(*sum, 1, word(s->local_bytes));
    }
    free(s->local_arguments.items);
}

void split_kernel(Value kernel)
{
    Splitter s = {.kernel = kernel,
                  .private_bytes = get_number_attribute(kernel, PRIVATE_BYTES_ATTRIBUTE),
                  .local_bytes = get_number_attribute(kernel, LOCAL_BYTES_ATTRIBUTE)};
    build_at_entry(kernel);
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        split_argument(&s, i);

    Flow flow = flow_analyze(kernel);
    for (int i = 0; i < flow.count; i++)
        FOR_INSTRUCTIONS (instruction, flow.blocks[i].block) {
            if (extends_boolean(instruction)) {
                build_before(instruction);
                report_rewrite("bool-ext");
            }
            if (gen_op_of(instruction))
                compute_constant_operands(&s, instruction);
            if (why_illegal(instruction))
                split_instruction(&s, instruction);
        }
    FOR_EACH (phi, s.phis)
        close_phi(&s, *phi);
    erase_all(s.replaced);

    place_local_arguments(&s);
    set_number_attribute(kernel, PRIVATE_BYTES_ATTRIBUTE, round_up(s.private_bytes, 4));
    set_number_attribute(kernel, LOCAL_BYTES_ATTRIBUTE, round_up(s.local_bytes, 4));
    flow_release(&flow);
    map_release(&s.parts);
    free(s.phis.items);
    release_parts();
}
