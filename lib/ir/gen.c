#include "lib/ir/gen.h"

#include <stdio.h>
#include <string.h>

#define GEN_ROW(id, name, operands, kind) [GEN_##id] = {name, operands, GEN_KIND_##kind},
const GenInfo gen_operations[GEN_COUNT] = {GEN_OPERATIONS(GEN_ROW)};

/* LLVM's encoding of memory effects: two bits (write, read) for each kind of location. */
enum { MEMORY_NONE = 0, MEMORY_READ = 0x555 };

GenOp gen_op_of_function(Value function)
{
    /* Passes may delete a function and reuse its address, so an entry is only a guess. */
    static Map guesses;
    const char *name = name_of(function);
    if (strncmp(name, "gen.", 4) != 0)
        return GEN_NONE;
    name += 4;
    GenOp op = map_number(&guesses, function);
    for (int tries = 0; tries < GEN_COUNT; tries++, op = (op + 1) % GEN_COUNT) {
        size_t length = op ? strlen(gen_operations[op].name) : 0;
        if (op && !strncmp(name, gen_operations[op].name, length) && name[length] == '.') {
            if (tries)
                map_set_number(&guesses, function, op);
            return op;
        }
    }
    return GEN_NONE;
}

GenOp gen_op_of(Value value)
{
    Value callee = callee_of(value);
    return callee ? gen_op_of_function(callee) : GEN_NONE;
}

GenOp gen_shift(LLVMOpcode opcode)
{
    return opcode == LLVMShl    ? GEN_SHL
           : opcode == LLVMLShr ? GEN_SHR
           : opcode == LLVMAShr ? GEN_ASR
                                : GEN_NONE;
}

static bool is_stride(unsigned stride, unsigned most)
{
    return stride <= most && !(stride & (stride - 1));
}

bool is_region_shape(RegionShape shape, unsigned start, unsigned size)
{
    if (!size || start % size || !shape.width || !is_stride(shape.width, 4) ||
        !is_stride(shape.vertical, 32) || !is_stride(shape.horizontal, shape.width > 1 ? 4 : 0))
        return false;
    for (unsigned lane = 0; lane < ROW_LANES; lane += shape.width) {
        unsigned first = start + region_element(shape, lane) * size,
                 last = start + region_element(shape, lane + shape.width - 1) * size;
        if (first / ROW_BYTES != last / ROW_BYTES || last >= 2 * ROW_BYTES)
            return false;
    }
    return true;
}

void gen_set_attributes(Value function, GenOp op)
{
    GenKind kind = gen_operations[op].kind;
    add_attribute(function, "nounwind", 0);
    if (kind == GEN_KIND_CONVERGENT || kind == GEN_KIND_LANES)
        add_attribute(function, "convergent", 0);
    if (kind <= GEN_KIND_READ) {
        add_attribute(function, "willreturn", 0);
        add_attribute(function, "memory", kind == GEN_KIND_READ ? MEMORY_READ : MEMORY_NONE);
    }
    if (kind <= GEN_KIND_PURE)
        add_attribute(function, "speculatable", 0);
    /* Two calls merged into one would have a phi or a select where a constant must be. */
    add_attribute(function, "nomerge", 0);
}

static void append_type(Bytes *name, Type type)
{
    char text[32];
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind: PUSH(*name, 'v'); return;
    case LLVMFloatTypeKind: PUSH(*name, 'f'); return;
    case LLVMDoubleTypeKind: PUSH(*name, 'd'); return;
    case LLVMStructTypeKind:
        bytes_append(name, text, sprintf(text, "s%u", LLVMCountStructElementTypes(type)));
        append_type(name, LLVMStructGetTypeAtIndex(type, 0));
        return;
    case LLVMVectorTypeKind:
        bytes_append(name, text, sprintf(text, "x%u", lane_count(type)));
        append_type(name, scalar_type(type));
        return;
    case LLVMPointerTypeKind:
        bytes_append(name, text, sprintf(text, "p%u", LLVMGetPointerAddressSpace(type)));
        return;
    default:
        PUSH(*name, 'i');
        if (type != ir.i32)
            bytes_append(name, text, sprintf(text, "%u", bit_width(type)));
    }
}

Value gen_call(GenOp op, Type result, unsigned count, Value *operands)
{
    static Bytes name;
    Type types[MAX_GEN_OPERANDS];
    name.count = 0;
    bytes_append(&name, "gen.", 4);
    bytes_append(&name, gen_operations[op].name, strlen(gen_operations[op].name));
    PUSH(name, '.');
    append_type(&name, result);
    for (unsigned i = 0; i < count; i++)
        append_type(&name, types[i] = type_of(operands[i]));
    PUSH(name, '\0');

    Value function = LLVMGetNamedFunction(ir.module, (char *)name.items);
    if (!function) {
        function = LLVMAddFunction(ir.module, (char *)name.items,
                                   LLVMFunctionType(result, types, count, false));
        gen_set_attributes(function, op);
    }
    return LLVMBuildCall2(ir.builder, LLVMGlobalGetValueType(function), function, operands, count,
                          "");
}

Value gen_like(GenOp op, unsigned count, Value *operands)
{
    return gen_call(op, type_of(operands[0]), count, operands);
}
