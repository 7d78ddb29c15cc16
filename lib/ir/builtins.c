#include "lib/ir/builtins.h"

#include "lib/ir/gen.h"
#include "lib/process.h"

#include <fcntl.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *archive;

static void open_archive(void)
{
    char *path = installed_path("libexec/genpipe/builtins.bin");
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || fstat(descriptor, &status))
        fail_system("cannot open %s", path);
    archive = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (archive == MAP_FAILED)
        fail_system("cannot read %s", path);
    close(descriptor);
    free(path);
}

static int compare_entry(const void *name, const void *entry)
{
    return strcmp(name, archive + ((const BuiltinEntry *)entry)->name);
}

static const BuiltinEntry *find_builtin(const char *name)
{
    if (!archive)
        open_archive();
    const uint32_t *count = (const uint32_t *)archive;
    return bsearch(name, count + 1, *count, sizeof(BuiltinEntry), compare_entry);
}

bool has_builtin(const char *name)
{
    return find_builtin(name);
}

LLVMModuleRef empty_module(void)
{
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", ir.context);
    LLVMSetDataLayout(module, LLVMGetDataLayoutStr(ir.module));
    LLVMSetTarget(module, LLVMGetTarget(ir.module));
    return module;
}

void link_modules(LLVMModuleRef destination, LLVMModuleRef source)
{
    LLVMSetDataLayout(source, LLVMGetDataLayoutStr(destination));
    LLVMSetTarget(source, LLVMGetTarget(destination));
    if (LLVMLinkModules2(destination, source))
        fail("cannot link the module");
}

void link_builtins(void)
{
    /* Each link walks its whole destination, so the pieces meet in a small module first. */
    LLVMModuleRef library = empty_module();
    LIST(const BuiltinEntry *) wanted = {0};
    FOR_FUNCTIONS (function, ir.module) {
        if (!LLVMIsDeclaration(function) || !LLVMGetFirstUse(function) ||
            LLVMGetIntrinsicID(function))
            continue;
        const BuiltinEntry *entry = find_builtin(name_of(function));
        if (entry) {
            LLVMAddFunction(library, name_of(function), LLVMGlobalGetValueType(function));
            PUSH(wanted, entry);
        }
    }
    FOR_EACH (entry, wanted)
        if (LLVMIsDeclaration(LLVMGetNamedFunction(library, archive + (*entry)->name))) {
            Span piece = {(const uint8_t *)archive + (*entry)->module, (*entry)->module_size};
            link_modules(library, read_bitcode(piece, true));
        }
    if (wanted.count)
        link_modules(ir.module, library);
    else
        LLVMDisposeModule(library);
    free(wanted.items);
}

static LLVMPassBuilderOptionsRef pass_options(void)
{
    static LLVMPassBuilderOptionsRef options;
    if (!options)
        options = LLVMCreatePassBuilderOptions();
    return options;
}

static void check_passes(LLVMErrorRef error)
{
    if (error)
        fail_internal("%s", LLVMGetErrorMessage(error));
}

void run_passes(const char *pipeline)
{
    check_passes(LLVMRunPasses(ir.module, pipeline, NULL, pass_options()));
}

void run_function_passes(Value function, const char *pipeline)
{
    check_passes(LLVMRunPassesOnFunction(function, pipeline, NULL, pass_options()));
}

/* libclc and SPIR differ in calling convention, and LLVM takes a mismatch for dead code. */
static void use_plain_calls(Value function)
{
    unsigned noinline = attribute_kind("noinline"), convergent = attribute_kind("convergent");
    GenOp op = gen_op_of_function(function);
    /* clang calls everything convergent. Without that mark LLVM may move and merge pure calls, and
     * once all is inlined only the Gen operations that need it are left. */
    bool keeps_convergent = !op || gen_operations[op].kind == GEN_KIND_CONVERGENT;
    if (!is_kernel(function))
        LLVMSetFunctionCallConv(function, LLVMCCallConv);
    if (!keeps_convergent)
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, convergent);
    if (op)
        gen_set_attributes(function, op);
    FOR_USERS (call, function) {
        if (callee_of(call) != function)
            continue;
        LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
        LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, noinline);
        if (!keeps_convergent)
            LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, convergent);
    }
}

void inline_everything(const char *cleanup)
{
    static const char *const obstacles[] = {"noinline", "optnone"};
    FOR_FUNCTIONS (function, ir.module) {
        if (LLVMGetIntrinsicID(function))
            continue;
        use_plain_calls(function);
        if (LLVMIsDeclaration(function))
            continue;
        for (size_t i = 0; i < COUNT_OF(obstacles); i++)
            LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                           attribute_kind(obstacles[i]));
        add_attribute(function, "alwaysinline", 0);
        if (!is_kernel(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    char *pipeline = cleanup ? format_text("function(%s),always-inline,globaldce", cleanup)
                             : format_text("always-inline,globaldce");
    run_passes(pipeline);
    free(pipeline);
}
