/* prep: leaves a module of kernels that call nothing but intrinsics, Gen operations and printf. */
#include "lib/ir/access.h"
#include "lib/ir/admit.h"
#include "lib/ir/build.h"
#include "lib/ir/builtins.h"
#include "lib/ir/gen.h"
#include "lib/ir/kernel.h"
#include "lib/ir/stage.h"
#include "tools/prep/prep.h"

#include <llvm-c/Support.h>
#include <string.h>

enum { MAX_GENERIC_ROUNDS = 4 };

#define COMBINE "instcombine<no-verify-fixpoint>"

/* Once per function, so that each inlined copy starts small. */
#define BEFORE_INLINING "sroa,early-cse,simplifycfg"

/* Constant arguments kill branches, and SROA is slow on a large graph, so those go first. */
#define AFTER_INLINING "early-cse,simplifycfg,sroa,early-cse," COMBINE ",simplifycfg"

/* Unrolling turns the indices of private arrays into constants, which frees them from memory. */
#define FOR_LOOPS                                                                                  \
    "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm),loop(loop-deletion,loop-unroll-full),"  \
    "sroa,early-cse<memssa>," COMBINE ",simplifycfg"

/* The first is four times LLVM's own, as a tile's loops must unroll for its loads to merge. The
 * second is for a kernel that still indexes a private array which would fit its registers. */
#define UNROLL_THRESHOLD "-unroll-threshold=600"
#define ARRAY_UNROLL_THRESHOLD "-unroll-threshold=3000"

/* Linking into an empty module reads only the functions that the kernels reach. */
static void load_what_kernels_reach(void)
{
    LLVMModuleRef lazy = ir.module;
    FOR_FUNCTIONS (function, lazy)
        if (!LLVMIsDeclaration(function))
            LLVMSetLinkage(function,
                           is_kernel(function) ? LLVMExternalLinkage : LLVMInternalLinkage);
    FOR_GLOBALS (variable, lazy)
        if (!LLVMIsDeclaration(variable) && LLVMGetLinkage(variable) != LLVMAppendingLinkage)
            LLVMSetLinkage(variable, LLVMInternalLinkage);
    ir.module = empty_module();
    link_modules(ir.module, lazy);
}

/* A pointer's mask must be as wide as its offsets are. */
static void use_own_layout(void)
{
    LLVMSetDataLayout(ir.module, DATA_LAYOUT);
    FOR_FUNCTIONS (function, ir.module) {
        if (!is_intrinsic_named(function, "ptrmask"))
            continue;
        FOR_USERS (call, function) {
            if (has_wide_addresses(space_of(call)))
                continue;
            build_before(call);
            Value mask = resize(operand(call, 1), with_scalar_type(type_of(call), ir.i32), true);
            replace(call, intrinsic_for(type_of(call), type_of(mask), "ptrmask",
                                        VALUES(operand(call, 0), mask)));
        }
    }
}

/* The runtime passes a struct in registers. A private copy of it lets SROA take it apart. */
static void copy_struct_arguments(Value kernel)
{
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        Type type = by_value_type(kernel, i);
        if (!type)
            continue;
        Value argument = LLVMGetParam(kernel, i);
        unsigned words = round_up(size_in_memory(type), 4) / 4;
        build_at_entry(kernel);
        Value copy = LLVMBuildAlloca(ir.builder, LLVMArrayType2(ir.i32, words), "");
        unsigned alignment = MAX(alignment_in_memory(type), parameter_alignment(kernel, i));
        LLVMSetAlignment(copy, MAX(alignment, 4));
        LLVMReplaceAllUsesWith(argument, copy);
        for (unsigned offset = 0; offset < 4 * words; offset += 4)
            store(gen_like(GEN_ARGUMENT, VALUES(word(i), word(offset))),
                  byte_address(copy, word(offset)), 4);
    }
}

/* Each round may free variables from memory, and with them more pointers. */
static void simplify(Value kernel, const char *pipeline)
{
    run_function_passes(kernel, pipeline);
    for (int round = 0; round < MAX_GENERIC_ROUNDS && resolve_generic_pointers(kernel); round++)
        run_function_passes(kernel, COMBINE "," AFTER_INLINING);
}

static void unroll(Value kernel, const char *threshold)
{
    LLVMParseCommandLineOptions(2, (const char *[]){"prep", threshold}, NULL);
    simplify(kernel, FOR_LOOPS);
}

static bool declares_intrinsic(const char *prefix)
{
    FOR_FUNCTIONS (function, ir.module)
        if (!strncmp(name_of(function), prefix, strlen(prefix)))
            return true;
    return false;
}

/* LLVM expands these itself. The later stages then see each access of a masked one. */
static void expand_rare_intrinsics(void)
{
    if (declares_intrinsic("llvm.objectsize.") || declares_intrinsic("llvm.is.constant."))
        run_passes("function(lower-constant-intrinsics)");
    if (declares_intrinsic("llvm.masked."))
        run_passes("function(scalarize-masked-mem-intrin," COMBINE ")");
}

int main(int argc, char **argv)
{
    stage_begin(STAGE_PREP, argc, argv, NULL);
    bool has_explicit_kernels = import_explicit_kernels();
    load_what_kernels_reach();
    admit_module();
    trust_input();
    use_own_layout();
    FOR_KERNELS (kernel) {
        check_arguments(kernel);
        replace_stub(kernel);
    }
    replace_builtin_calls();
    pass_images_by_handle();
    link_builtins();
    keep_subroutines(!has_explicit_kernels); /* whose vectors live in registers, not in memory */
    inline_everything(BEFORE_INLINING);
    FOR_KERNELS (kernel) {
        /* There is no C library here for LLVM to call in place of a loop or a printf. */
        set_number_attribute(kernel, "no-builtins", 1);
        resolve_images(kernel);
        copy_struct_arguments(kernel);
        if (has_explicit_kernels)
            share_thread_ids(kernel);
        simplify(kernel, AFTER_INLINING);
        if (has_loops(kernel))
            unroll(kernel, UNROLL_THRESHOLD);
        if (has_loops(kernel) && has_array_indexed_by_counter(kernel))
            unroll(kernel, ARRAY_UNROLL_THRESHOLD);
        if (!is_explicit(kernel) && index_arrays_by_selects(kernel))
            simplify(kernel, "sroa,early-cse," COMBINE);
    }
    finish_generic_pointers();
    expand_rare_intrinsics();
    FOR_KERNELS (kernel)
        check_calls(kernel);
    run_passes("globaldce");
    return stage_end();
}
