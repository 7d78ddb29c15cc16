/* lower: makes every type, operation and loop legal for the device. */
#include "lib/ir/builtins.h"
#include "lib/ir/flow.h"
#include "lib/ir/kernel.h"
#include "lib/ir/legal.h"
#include "lib/ir/stage.h"
#include "tools/lower/lower.h"

/* Kernel attribute: its vectors are rows already. Those that opt makes of them are a lane's own. */
#define ROWS_ATTRIBUTE "gen.rows"

static void regularize_flow(Value kernel)
{
    if (!has_regular_flow(kernel))
        run_function_passes(kernel, "lower-switch,unreachableblockelim,loop-simplify");
    /* fix-irreducible breaks the phis if both sides of one branch enter the same cycle. */
    if (!has_regular_flow(kernel))
        run_function_passes(kernel, "break-crit-edges,fix-irreducible,loop-simplify");
}

static void expand_module(void)
{
    for (;;) {
        bool needs_library = false;
        FOR_KERNELS (kernel) {
            report_select(kernel);
            needs_library |= expand_kernel(kernel);
        }
        if (!needs_library)
            return;
        link_builtins();
        inline_everything(NULL);
    }
}

int main(int argc, char **argv)
{
    static const char *stack = "4096";
    static const StageOption options[] = {
        {"stack", 0, "BYTES", "each work-item's room for allocas of variable size", &stack},
        {0},
    };
    stage_begin(STAGE_LOWER, argc, argv, options);
    char *end;
    unsigned long stack_bytes = strtoul(stack, &end, 10);
    if (*end || !stack_bytes || stack_bytes >= MAX_PRIVATE_BYTES)
        fail_usage("--stack takes a number of bytes, below 1 GiB");
    FOR_KERNELS (kernel) {
        report_select(kernel);
        if (is_explicit(kernel) && !get_number_attribute(kernel, ROWS_ATTRIBUTE)) {
            regularize_flow(kernel);
            lower_explicit(kernel);
            set_number_attribute(kernel, ROWS_ATTRIBUTE, 1);
        }
        lay_out_stack(kernel, stack_bytes);
    }
    expand_module();
    FOR_KERNELS (kernel) {
        report_select(kernel);
        regularize_flow(kernel);
        if (!is_explicit(kernel)) /* whose lanes see each other's accesses in order */
            merge_accesses(kernel);
        reserve_for_arguments(kernel);
        split_kernel(kernel);
        place_callees_above(kernel);
        run_function_passes(kernel, "early-cse");
        remove_dead_code(kernel);
    }
    /* Never pass on what the next stage would send back here. */
    Illegal illegal = find_illegal();
    if (illegal.where)
        fail_at(illegal.where, "cannot lower %s", illegal.why);
    return stage_end();
}
