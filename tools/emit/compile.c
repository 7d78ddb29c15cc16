/* The order of the passes up to allocation, and what is tried again when the registers run out. */
#include "tools/emit/compile.h"

#include "lib/ir/report.h"
#include "lib/ir/stage.h"

/* Past this, uniform values go in vector registers, which can spill. */
enum { MAX_SCALAR_GRFS = 40 };

typedef struct {
    Limits limits;
    bool prints;
    bool is_cautious;
    bool was_to_fit; /* by the pressure before scheduling for latency */
} Attempt;

static void after(const Kernel *kernel, const Attempt *attempt, const char *pass, bool is_ssa)
{
    if (attempt->prints)
        print_kernel(stderr, kernel, pass);
    if (is_ssa && extra_checks())
        validate_kernel(kernel, pass);
}

/* This fills the registers that are free, and makes scalars live longer too. A cautious attempt
 * leaves them room. */
static void hide_latencies(Kernel *kernel, Attempt *attempt)
{
    enum { USUAL_MARGIN = 2, CAUTIOUS_GRFS = 16 };
    int margin = attempt->is_cautious ? CAUTIOUS_GRFS * 8 / (int)kernel->simd : USUAL_MARGIN;
    attempt->was_to_fit = fits(kernel, kernel->simd, attempt->limits);
    if (!attempt->is_cautious)
        spread_scalars(kernel);
    schedule_for_latency(kernel,
                         plus(divide_registers(kernel, attempt->limits), (Pressure){{-margin}}));
}

/* Returns false if the scalar registers, which cannot spill, leave the vectors too little room. */
static bool select_and_schedule(Kernel *kernel, bool use_scalars, Attempt *attempt)
{
    select_instructions(kernel, use_scalars);
    kernel->simd = 8; /* until it is chosen */
    find_liveness(kernel);
    assign_scalars(kernel);
    after(kernel, attempt, "selection", true);
    if (use_scalars && kernel->scalar_grfs > MAX_SCALAR_GRFS)
        return false;

    schedule_for_pressure(kernel, vector_capacity(kernel, 16));
    int excess = registers_to_free(kernel);
    if (excess && sink_into_loops(kernel, excess))
        schedule_for_pressure(kernel, vector_capacity(kernel, 16));
    choose_width(kernel, attempt->limits);
    if (use_scalars && !has_room_for_vectors(kernel))
        return false;

    hide_latencies(kernel, attempt);
    after(kernel, attempt, "scheduling", true);
    assign_flags(kernel);
    after(kernel, attempt, "flag assignment", true);
    assign_scalars(kernel);
    return has_room_for_vectors(kernel);
}

static void make_attempt(Kernel *kernel, Attempt *attempt)
{
    if (!select_and_schedule(kernel, true, attempt)) {
        release_kernel(kernel);
        select_and_schedule(kernel, false, attempt);
    }
    kernel->vector_registers = divide_registers(kernel, attempt->limits);
    if (reports_lines)
        note_pressure(kernel);
    if (extra_checks())
        assign_and_check_vectors(kernel);
    else
        assign_vectors(kernel);
    after(kernel, attempt, "allocation", false);
}

/* The count of registers can fall a few short, so on rare occasions the chosen width spills. A call
 * spills at any width, and a limit on the vectors asks for spills. */
void compile_kernel(Kernel *kernel, Limits limits, bool prints)
{
    Attempt attempt = {.limits = limits, .prints = prints};
    make_attempt(kernel, &attempt);
    bool may_retry = !kernel->levels && limits.vectors == MAX_GRFS;
    if (kernel->spill_slots && may_retry && attempt.was_to_fit) {
        attempt.is_cautious = true;
        release_kernel(kernel);
        make_attempt(kernel, &attempt);
    }
    if (kernel->spill_slots && may_retry && kernel->simd > 8 && !kernel->required_simd &&
        !limits.simd) {
        attempt.is_cautious = false;
        attempt.limits.simd = kernel->simd / 2;
        release_kernel(kernel);
        make_attempt(kernel, &attempt);
    }
    if (scratch_bytes(kernel) > ir.device->scratch_bytes)
        fail_at(kernel->function, "a work-item needs %u bytes of private memory; at most %u fit",
                kernel->private_bytes + 4 * kernel->spill_slots,
                ir.device->scratch_bytes / kernel->simd);
}
