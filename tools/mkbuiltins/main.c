/* mkbuiltins LIBRARY.bc ARCHIVE: cuts the builtin library into small modules and indexes
 * them, at build time. Opening the whole library, even lazily, takes longer than most kernels. */
#include "lib/file.h"
#include "lib/ir/builtins.h"

#include <string.h>

enum { PIECE_FUNCTIONS = 12, FAN_OUT = 6 };

typedef struct {
    char *name;
    Type type;
    uint32_t piece, piece_size;
} Builtin;

static LIST(Builtin) builtins;
static Bytes pieces;

static int compare_builtins(const void *left, const void *right)
{
    return strcmp(((const Builtin *)left)->name, ((const Builtin *)right)->name);
}

/* With this linkage a link takes only what it needs, and each thing once. */
static void link_on_demand(Value global)
{
    if (!LLVMIsDeclaration(global))
        LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
}

/* OpenCL C lets only kernels declare local memory. A builtin gets some from a function that it
 * declares as "local.BYTES.NAME". */
static void define_local_memory(Value function)
{
    static const char prefix[] = "local.";
    if (strncmp(name_of(function), prefix, strlen(prefix)) != 0)
        return;
    char *name;
    Type type = LLVMArrayType2(ir.i8, strtoul(name_of(function) + strlen(prefix), &name, 10));
    Value memory = LLVMAddGlobalInAddressSpace(ir.module, type, name, SPACE_LOCAL);
    LLVMSetInitializer(memory, LLVMGetUndef(type));
    LLVMSetAlignment(memory, sizeof(uint64_t));
    LLVMPositionBuilderAtEnd(ir.builder, LLVMAppendBasicBlockInContext(ir.context, function, ""));
    LLVMBuildRet(ir.builder, memory);
}

/* Each level reads only its parent's bitcode, so the whole library is opened just a few times. */
static void cut(Span bitcode, Builtin *first, size_t count)
{
    if (count <= PIECE_FUNCTIONS) {
        for (size_t i = 0; i < count; i++) {
            first[i].piece = pieces.count;
            first[i].piece_size = bitcode.size;
        }
        bytes_append(&pieces, bitcode.data, bitcode.size);
        return;
    }
    size_t step = round_up((count + FAN_OUT - 1) / FAN_OUT, PIECE_FUNCTIONS);
    for (size_t start = 0; start < count; start += step) {
        size_t size = MIN(step, count - start);
        LLVMModuleRef part = empty_module();
        for (size_t i = start; i < start + size; i++)
            LLVMAddFunction(part, first[i].name, first[i].type);
        link_modules(part, read_bitcode(bitcode, true));
        Span written = write_bitcode(part);
        LLVMDisposeModule(part);
        cut(written, first + start, size);
    }
}

static void write_archive(const char *path)
{
    uint32_t count = builtins.count, start = sizeof count + count * sizeof(BuiltinEntry);
    Bytes archive = {0};
    bytes_append(&archive, &count, sizeof count);
    FOR_EACH (builtin, builtins) {
        BuiltinEntry entry = {start + pieces.count, start + builtin->piece, builtin->piece_size};
        bytes_append(&archive, &entry, sizeof entry);
        bytes_append(&pieces, builtin->name, strlen(builtin->name) + 1);
    }
    bytes_append(&archive, pieces.items, pieces.count);
    write_file(path, archive.items, archive.count);
    free(archive.items);
}

int main(int argc, char **argv)
{
    tool_name = "mkbuiltins";
    if (argc != 3)
        fail_usage("usage: mkbuiltins LIBRARY.bc ARCHIVE");
    ir_initialize();
    Bytes input = read_file(argv[1]);
    ir.module = read_bitcode(stream_split(&input).payload, false);
    FOR_FUNCTIONS (function, ir.module)
        define_local_memory(function);
    FOR_GLOBALS (table, ir.module)
        link_on_demand(table);
    FOR_FUNCTIONS (function, ir.module) {
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) != LLVMInternalLinkage)
            PUSH(builtins, (Builtin){.name = format_text("%s", name_of(function)),
                                     .type = LLVMGlobalGetValueType(function)});
        link_on_demand(function);
    }
    qsort(builtins.items, builtins.count, sizeof(Builtin), compare_builtins);
    cut(write_bitcode(ir.module), builtins.items, builtins.count);
    write_archive(argv[2]);
    return EXIT_SUCCESS;
}
