/* lower: makes every type, operation and loop legal for the device. */
#include "lib/ir/builtins.h"
#include "lib/ir/flow.h"
#include "lib/ir/kernel.h"
#include "lib/ir/legal.h"
#include "lib/ir/stage.h"
#include "tools/lower/lower.h"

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
    stage_begin(STAGE_LOWER, argc, argv, NULL);
    expand_module();
    FOR_KERNELS (kernel) {
        report_select(kernel);
        regularize_flow(kernel);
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
