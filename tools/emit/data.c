#include "tools/emit/data.h"

#include "lib/ir/build.h"

#include <string.h>

enum { MAX_DATA_BYTES = 1 << 30, MIN_ALIGNMENT = 16 };

static Data data = {.sections = {[DATA_CONSTANT] = {.name = ".data.const"},
                                 [DATA_STRINGS] = {.name = HOST_STRING_SECTION},
                                 [DATA_GLOBAL] = {.name = ".data.global"}}};

uint32_t symbol_for(Value variable)
{
    static Map indices;
    uint32_t known = map_number(&indices, variable);
    if (known)
        return known - 1;
    if (LLVMIsDeclaration(variable))
        fail("the variable '%s' is not defined", name_of(variable));
    const char *name = LLVMGetSection(variable);
    Symbol symbol = {variable,
                     name && !strcmp(name, HOST_STRING_SECTION) ? DATA_STRINGS
                     : space_of(variable) == SPACE_CONSTANT     ? DATA_CONSTANT
                                                                : DATA_GLOBAL,
                     .size = size_in_memory(LLVMGlobalGetValueType(variable))};
    Bytes *bytes = &data.sections[symbol.section].bytes;
    if (symbol.section != DATA_STRINGS)
        bytes_pad(bytes, MAX(LLVMGetAlignment(variable), MIN_ALIGNMENT), 0);
    symbol.offset = bytes->count;
    if (symbol.offset + symbol.size > MAX_DATA_BYTES)
        fail("with '%s', the program's variables take more than 1 GiB", name_of(variable));
    RESERVE(*bytes, bytes->count + symbol.size);
    memset(bytes->items + bytes->count, 0, symbol.size);
    bytes->count += symbol.size;
    PUSH(data.symbols, symbol);
    map_set_number(&indices, variable, data.symbols.count);
    return data.symbols.count - 1;
}

static void write_address(const Symbol *owner, uint64_t offset, Value address)
{
    int64_t addend = 0;
    uint64_t step = 0;
    for (; LLVMIsAConstantExpr(address); address = operand(address, 0)) {
        LLVMOpcode opcode = opcode_of(address);
        if (opcode == LLVMGetElementPtr && get_constant(element_offset(address, ir.i64), &step))
            addend += step;
        else if ((opcode != LLVMPtrToInt && opcode != LLVMIntToPtr &&
                  opcode != LLVMAddrSpaceCast) ||
                 bit_width(type_of(address)) != 64)
            break;
    }
    step = 0;
    if (LLVMIsNull(address) || get_constant(address, &step)) {
        step += addend;
        memcpy(data.sections[owner->section].bytes.items + offset, &step, sizeof step);
    } else if (LLVMIsAGlobalVariable(address) && space_of(address) != SPACE_LOCAL) {
        PUSH(data.sections[owner->section].relocations,
             (Relocation){offset, symbol_for(address), RELOCATE_ADDRESS, addend});
    } else {
        fail("the initial value of '%s' is not supported", name_of(owner->variable));
    }
}

static void write_constant(const Symbol *owner, uint64_t offset, Value value)
{
    Type type = type_of(value);
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return;
    if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) {
        unsigned width = bit_width(type);
        Value bits = cast(LLVMBitCast, value, LLVMIntTypeInContext(ir.context, width));
        for (unsigned bit = 0; bit < width; bit += 64) {
            uint64_t part =
                LLVMConstIntGetZExtValue(resize(binary_with(LLVMLShr, bits, bit), ir.i64, false));
            memcpy(data.sections[owner->section].bytes.items + offset + bit / 8, &part,
                   MIN((width - bit + 7) / 8, sizeof part));
        }
    } else if (kind_of(value) == LLVMPointerTypeKind || LLVMIsAConstantExpr(value)) {
        write_address(owner, offset, value);
    } else {
        for (unsigned i = 0; i < member_count(type); i++)
            write_constant(owner, offset + member_offset(type, i),
                           LLVMGetAggregateElement(value, i));
    }
}

Data *finish_data(void)
{
    for (size_t i = 0; i < data.symbols.count; i++) {
        Symbol symbol = data.symbols.items[i];
        write_constant(&symbol, symbol.offset, LLVMGetInitializer(symbol.variable));
    }
    return &data;
}
