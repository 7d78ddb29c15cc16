/* llvm-spirv 15 aborts on some forms that LLVM's own SPIR-V back end writes, and it spends most of
 * its time on functions that a program's headers define and nothing calls. */
#define SPV_ENABLE_UTILITY_CODE
#include "lib/spirv.h"
#include "tools/link/link.h"

#include <string.h>

/* The header has only an inline definition. */
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum { LONGEST_VECTOR = 16, FIRST_CHANNEL_TYPE = 0x10D0 /* CLK_SNORM_INT8 */ };

/* The header names the tool that wrote the module, and its version. */
enum { GENERATOR_WORD = 2, LLVM_BACK_END = 43, LAST_FAULTY_VERSION = 22 };

typedef const uint32_t *Instruction;

typedef struct {
    Instruction definition;
    Instruction branch, last_phi; /* of a block: how it ends, and who has listed it */
    uint32_t function;            /* that it lies in, or is; 0 at the top level */
    bool is_reached;              /* of a function */
} Id;

static struct {
    const char *name;
    Id *ids;
    uint32_t bound, address_type, block, first_channel_type;
    bool is_from_clang; /* of a version with the faults below */
    Words output;
} spirv;

static const struct {
    SpvOp first, last;
    const char *what;
} refused[] = {
    {SpvOpReadPipe, SpvOpGroupCommitWritePipe, "pipes are"},
    {SpvOpEnqueueMarker, SpvOpBuildNDRange, "device-side enqueue is"},
    {SpvOpTypePipe, SpvOpTypePipe, "pipes are"},
    {SpvOpTypeQueue, SpvOpTypeQueue, "device-side enqueue is"},
};

static _Noreturn void fail_damaged(void)
{
    fail("%s: the SPIR-V is truncated or damaged", spirv.name);
}

static uint32_t word_of(Instruction instruction, uint32_t index)
{
    if (index >= spirv_length(instruction))
        fail_damaged();
    return instruction[index];
}

static Id *id_at(Instruction instruction, uint32_t index)
{
    uint32_t id = word_of(instruction, index);
    if (id >= spirv.bound)
        fail_damaged();
    return &spirv.ids[id];
}

static Instruction definition_at(Instruction instruction, uint32_t index)
{
    Instruction definition = id_at(instruction, index)->definition;
    if (!definition)
        fail_damaged();
    return definition;
}

/* Returns whether there is debug information, which may name any function. */
static bool find_definitions(Span module)
{
    bool has_debug_info = false;
    uint32_t function = 0, block = 0;
    FOR_SPIRV (instruction, module) {
        SpvOp opcode = spirv_opcode(instruction);
        bool has_result, has_type;
        SpvHasResultAndType(opcode, &has_result, &has_type);
        if (opcode == SpvOpFunction || opcode == SpvOpFunctionEnd)
            function = opcode == SpvOpFunction ? word_of(instruction, 2) : 0;
        if (has_result) {
            Id *id = id_at(instruction, 1 + has_type);
            if (id->definition)
                fail_damaged();
            *id = (Id){.definition = instruction, .function = function};
        }
        if (opcode == SpvOpLabel)
            block = instruction[1];
        if (block && (opcode == SpvOpSwitch || opcode == SpvOpBranchConditional))
            spirv.ids[block].branch = instruction;
        if (opcode == SpvOpTypeInt && word_of(instruction, 2) == 64)
            spirv.address_type = instruction[1];
        has_debug_info |= opcode == SpvOpExtInst && !function;
    }
    return has_debug_info;
}

/* The earlier rows of the table come first, since they are in code, which may have a line. */
static void refuse_unsupported(Span module)
{
    size_t row = COUNT_OF(refused);
    Instruction line = NULL, where = NULL;
    FOR_SPIRV (instruction, module) {
        SpvOp opcode = spirv_opcode(instruction);
        if (opcode == SpvOpLine || opcode == SpvOpNoLine || opcode == SpvOpFunctionEnd)
            line = opcode == SpvOpLine ? instruction : NULL;
        for (size_t i = 0; i < row; i++)
            if (opcode >= refused[i].first && opcode <= refused[i].last)
                row = i, where = line;
    }
    if (row == COUNT_OF(refused))
        return;
    if (!where)
        fail("%s: %s not supported", spirv.name, refused[row].what);
    Instruction file = definition_at(where, 1);
    char *place = format_text("%.*s:%u", (int)((spirv_length(file) - 2) * sizeof *file),
                              (const char *)(file + 2), word_of(where, 2));
    fail_in(word_of(where, 3) ? format_text("%s:%u", place, where[3]) : place, "%s not supported",
            refused[row].what);
}

static void reach_functions(Span module, bool only_kernels)
{
    LIST(Instruction) pending = {0};
    FOR_SPIRV (instruction, module) {
        if (spirv_opcode(instruction) == SpvOpEntryPoint)
            PUSH(pending, definition_at(instruction, 2));
        if (spirv_opcode(instruction) == SpvOpFunction && !only_kernels)
            PUSH(pending, instruction);
    }
    while (pending.count) {
        Instruction at = POP(pending);
        if (spirv_opcode(at) != SpvOpFunction)
            fail_damaged();
        if (id_at(at, 2)->is_reached)
            continue;
        id_at(at, 2)->is_reached = true;
        for (; spirv_opcode(at) != SpvOpFunctionEnd; at += spirv_length(at))
            if (spirv_opcode(at) == SpvOpFunctionCall)
                PUSH(pending, definition_at(at, 3));
    }
    free(pending.items);
}

static void write_instruction(SpvOp opcode, uint32_t count, const uint32_t *operands)
{
    PUSH(spirv.output, spirv_first_word(opcode, count + 1));
    for (uint32_t i = 0; i < count; i++)
        PUSH(spirv.output, operands[i]);
}

#define WRITE(opcode, ...)                                                                         \
    write_instruction(opcode, COUNT_OF(((uint32_t[]){__VA_ARGS__})), (uint32_t[]){__VA_ARGS__})

static uint32_t new_id(void)
{
    return spirv.output.items[SPIRV_BOUND_WORD]++;
}

static void restate_null(Instruction null)
{
    Instruction type = definition_at(null, 1);
    bool is_number = spirv_opcode(type) == SpvOpTypeInt || spirv_opcode(type) == SpvOpTypeFloat;
    if (is_number && word_of(type, 2) > 32)
        WRITE(SpvOpConstant, null[1], null[2], 0, 0);
    else if (is_number)
        WRITE(SpvOpConstant, null[1], null[2], 0);
    else
        WRITE(spirv_opcode(type) == SpvOpTypeBool ? SpvOpConstantFalse : SpvOpConstantNull, null[1],
              null[2]);
}

static void compare_addresses(Instruction comparison, SpvOp opcode)
{
    uint32_t left = new_id(), right = new_id();
    WRITE(SpvOpConvertPtrToU, spirv.address_type, left, word_of(comparison, 3));
    WRITE(SpvOpConvertPtrToU, spirv.address_type, right, word_of(comparison, 4));
    WRITE(opcode, comparison[1], comparison[2], left, right);
}

static Instruction type_at(Instruction instruction, uint32_t index)
{
    return definition_at(definition_at(instruction, index), 1);
}

static uint32_t integer_width(Instruction instruction, uint32_t index)
{
    return word_of(type_at(instruction, index), 2);
}

static uint32_t count_edges(Instruction branch, uint32_t target)
{
    bool is_switch = spirv_opcode(branch) == SpvOpSwitch;
    uint32_t step = !is_switch ? 1 : integer_width(branch, 1) > 32 ? 3 : 2, count = 0;
    for (uint32_t i = 2; i < spirv_length(branch) && (is_switch || i < 4); i += step)
        count += branch[i] == target;
    return count;
}

/* SPIR-V lists a predecessor once, and LLVM once for each edge from it. */
static void restate_phi(Instruction phi)
{
    size_t start = spirv.output.count;
    WRITE(SpvOpPhi, phi[1], phi[2]);
    for (uint32_t i = 3; i < spirv_length(phi); i += 2) {
        Id *parent = id_at(phi, i + 1);
        if (parent->last_phi == phi)
            continue;
        parent->last_phi = phi;
        for (uint32_t n = parent->branch ? count_edges(parent->branch, spirv.block) : 1; n; n--) {
            PUSH(spirv.output, phi[i]);
            PUSH(spirv.output, phi[i + 1]);
        }
    }
    if (spirv.output.count - start > UINT16_MAX)
        fail("%s: a block has too many predecessors", spirv.name);
    spirv.output.items[start] = spirv_first_word(SpvOpPhi, spirv.output.count - start);
}

/* The translator takes only constants here. A vector may be made of shorter ones. */
static void restate_construction(Instruction construction)
{
    Instruction type = definition_at(construction, 1);
    uint32_t whole = new_id(), index = 0;
    WRITE(SpvOpUndef, type[1], whole);
    for (uint32_t i = 3; i < spirv_length(construction); i++) {
        Instruction part_type = type_at(construction, i);
        bool is_split =
            spirv_opcode(type) == SpvOpTypeVector && spirv_opcode(part_type) == SpvOpTypeVector;
        for (uint32_t j = 0; j < (is_split ? MIN(word_of(part_type, 3), LONGEST_VECTOR) : 1); j++) {
            uint32_t part = construction[i], earlier = whole;
            if (is_split)
                WRITE(SpvOpCompositeExtract, part_type[2], part = new_id(), construction[i], j);
            WRITE(SpvOpCompositeInsert, type[1], whole = new_id(), part, earlier, index++);
        }
    }
    WRITE(SpvOpCopyObject, type[1], construction[2], whole);
}

/* clang writes a 32-bit stride. */
static void restate_copy(Instruction copy)
{
    enum { STRIDE = 7, EVENT };
    uint32_t stride = word_of(copy, STRIDE), event = word_of(copy, EVENT);
    if (integer_width(copy, STRIDE) != 64)
        WRITE(SpvOpUConvert, spirv.address_type, stride = new_id(), copy[STRIDE]);
    WRITE(SpvOpGroupAsyncCopy, copy[1], copy[2], copy[3], copy[4], copy[5], copy[6], stride, event);
}

/* SPIR-V counts channel types from 0, and clang forgets to make OpenCL's numbers of them. */
static void restate_channel_type(Instruction query)
{
    uint32_t counted = new_id();
    WRITE(SpvOpImageQueryFormat, query[1], counted, word_of(query, 3));
    WRITE(SpvOpIAdd, query[1], query[2], counted, spirv.first_channel_type);
}

/* clang sign-extends an alignment of 128 from 8 bits. */
static bool is_bad_alignment(Instruction decoration)
{
    return word_of(decoration, 2) == SpvDecorationAlignment &&
           __builtin_popcount(word_of(decoration, 3)) != 1;
}

/* Names and decorations go with what they describe. */
static bool describes_dropped(Instruction annotation)
{
    definition_at(annotation, 1); /* or the module has lost its end */
    uint32_t function = id_at(annotation, 1)->function;
    return function && !spirv.ids[function].is_reached;
}

static void restate(Instruction instruction)
{
    SpvOp opcode = spirv_opcode(instruction);
    switch (opcode) {
    case SpvOpName:
    case SpvOpDecorate:
        if (describes_dropped(instruction) ||
            (opcode == SpvOpDecorate && is_bad_alignment(instruction)))
            return;
        break;
    case SpvOpDot: /* ocloc and clang write OpenCL's integer dot() so */
        if (spirv_opcode(definition_at(instruction, 1)) != SpvOpTypeFloat)
            fail("%s: an OpDot of integers is invalid: it does not say which are signed",
                 spirv.name);
        break;
    case SpvOpTypeInt:
        if (spirv.is_from_clang && word_of(instruction, 2) == 32 && !spirv.first_channel_type) {
            WRITE(opcode, instruction[1], 32, word_of(instruction, 3));
            WRITE(SpvOpConstant, instruction[1], spirv.first_channel_type = new_id(),
                  FIRST_CHANNEL_TYPE);
            return;
        }
        break;
    case SpvOpImageQueryFormat:
        if (!spirv.is_from_clang)
            break;
        restate_channel_type(instruction);
        return;
    case SpvOpSatConvertSToU:
    case SpvOpSatConvertUToS: /* it picks one by the type of the result alone */
        if (spirv.is_from_clang)
            fail("%s: clang's SPIR-V does not say whether the integer given to convert_T_sat is "
                 "signed; compile the source, or clang's bitcode for spir64",
                 spirv.name);
        break;
    case SpvOpLabel: spirv.block = instruction[1]; break;
    case SpvOpPhi: restate_phi(instruction); return;
    case SpvOpCompositeConstruct: restate_construction(instruction); return;
    case SpvOpGroupAsyncCopy: restate_copy(instruction); return;
    case SpvOpConstantNull: restate_null(instruction); return;
    case SpvOpPtrEqual: compare_addresses(instruction, SpvOpIEqual); return;
    case SpvOpPtrNotEqual: compare_addresses(instruction, SpvOpINotEqual); return;
    default: break;
    }
    write_instruction(opcode, spirv_length(instruction) - 1, instruction + 1);
}

Words restate_spirv(const char *name, Span module, bool only_kernels)
{
    const char *fault = spirv_fault(module);
    if (fault)
        fail("%s: %s", name, fault);
    const uint32_t *header = (const uint32_t *)module.data;
    memset(&spirv, 0, sizeof spirv);
    spirv.name = name;
    spirv.bound = header[SPIRV_BOUND_WORD];
    spirv.is_from_clang = header[GENERATOR_WORD] >> 16 == LLVM_BACK_END &&
                          (uint16_t)header[GENERATOR_WORD] <= LAST_FAULTY_VERSION;
    spirv.ids = NEW_ARRAY(Id, spirv.bound);
    bool has_debug_info = find_definitions(module);
    refuse_unsupported(module);
    reach_functions(module, only_kernels && !has_debug_info);

    for (int i = 0; i < SPIRV_HEADER_WORDS; i++)
        PUSH(spirv.output, header[i]);
    bool is_kept = true;
    FOR_SPIRV (instruction, module) {
        SpvOp opcode = spirv_opcode(instruction);
        if (opcode == SpvOpFunction)
            is_kept = id_at(instruction, 2)->is_reached;
        if (!spirv.address_type && opcode >= SpvOpTypeVoid && opcode <= SpvOpTypeForwardPointer)
            WRITE(SpvOpTypeInt, spirv.address_type = new_id(), 64, 0);
        if (is_kept)
            restate(instruction);
    }
    free(spirv.ids);
    return spirv.output;
}
