#include "tools/emit/width.h"

#include "lib/ir/kernel.h"

/* Three runs of eight sources, their copies, and the results, wherever the runs have fallen. */
enum { MIN_FOR_DPAS = 64, MIN_FOR_REGIONS = 32 };

enum { MOST_SPREAD = 12 }; /* registers that scalars take turns in */

enum { WIDEST = 32, NARROWEST = 8, LARGE_GRF_GROUP_THREADS = 64 };

static Pressure least_registers(const Kernel *kernel)
{
    int least = kernel->has_dpas      ? MIN_FOR_DPAS
                : kernel->is_explicit ? MIN_FOR_REGIONS
                                      : MIN_NARROW;
    return (Pressure){{MAX(least, 3 * (int)kernel->longest_group + 2),
                       kernel->has_wide_variables ? MIN_WIDE : 0}};
}

static Pressure needed_registers(const Kernel *kernel)
{
    Pressure peak = least_registers(kernel);
    FOR_MIR_BLOCKS (block, kernel)
        peak = larger(peak, block->pressure);
    return peak;
}

static int capacity(const Kernel *kernel, unsigned simd, Limits limits)
{
    return MIN(vector_capacity(kernel, simd),
               MAX((int)limits.vectors, total(least_registers(kernel))));
}

bool fits(const Kernel *kernel, unsigned simd, Limits limits)
{
    return total(needed_registers(kernel)) <= capacity(kernel, simd, limits);
}

/* 0 if the kernel does not say. */
static uint64_t required_group_size(const Kernel *kernel)
{
    uint64_t sizes[3];
    return kernel_numbers(kernel->function, "reqd_work_group_size", sizes) == 3
               ? sizes[0] * sizes[1] * sizes[2]
               : 0;
}

/* The widest that neither spills nor leaves most of a thread's lanes idle. */
static unsigned best_width(const Kernel *kernel, Limits limits)
{
    uint64_t group_size = required_group_size(kernel);
    if (kernel->required_simd || limits.simd)
        return kernel->required_simd ? kernel->required_simd : limits.simd;
    unsigned simd = WIDEST;
    while (simd > NARROWEST &&
           (!fits(kernel, simd, limits) || (group_size && group_size <= simd / 2) ||
            (uint64_t)simd * kernel->private_bytes > ir.device->scratch_bytes / 2))
        simd /= 2;
    return simd;
}

int registers_to_free(const Kernel *kernel)
{
    int needed = total(needed_registers(kernel));
    if (needed > vector_capacity(kernel, MAX(kernel->required_simd, NARROWEST)))
        return 1;
    return kernel->required_simd ? 0 : MAX(needed - vector_capacity(kernel, 2 * NARROWEST), 0);
}

/* Twice the registers leave half the threads, so that is only done against spills, and only if the
 * work-group still has room. */
void choose_width(Kernel *kernel, Limits limits)
{
    kernel->simd = best_width(kernel, limits);
    if (ir.device->has_large_grf && !fits(kernel, kernel->simd, (Limits){.vectors = MAX_GRFS}) &&
        required_group_size(kernel) <= LARGE_GRF_GROUP_THREADS * NARROWEST)
        kernel->grf_count = MAX_GRFS;
    uint64_t group_size = required_group_size(kernel);
    if (group_size && group_size <= kernel->simd && !kernel->is_explicit)
        kernel->has_barrier = false; /* the group is one thread, with no other to wait for */
}

/* Gen9 waits for a whole register, so scalars that share one run one after the other. */
void spread_scalars(Kernel *kernel)
{
    int spare = (vector_capacity(kernel, kernel->simd) - total(needed_registers(kernel))) *
                (int)kernel->simd / NARROWEST;
    if (ir.device->scoreboard != SCOREBOARD_IN_HARDWARE || kernel->levels || !kernel->scalar_grfs)
        return;
    kernel->scalar_grfs =
        MAX((int)kernel->scalar_grfs, MIN((int)kernel->scalar_grfs + spare / 2, MOST_SPREAD));
    kernel->scalar_spread = kernel->scalar_grfs;
}

bool has_room_for_vectors(const Kernel *kernel)
{
    return vector_capacity(kernel, kernel->simd) >= total(least_registers(kernel));
}

Pressure divide_registers(const Kernel *kernel, Limits limits)
{
    Pressure needed = needed_registers(kernel), least = least_registers(kernel);
    int room = capacity(kernel, kernel->simd, limits);
    if (!has_room_for_vectors(kernel))
        fail_at(kernel->function, "the arguments leave too few registers for SIMD%u", kernel->simd);
    int wide = needed.of[WIDE] * room / total(needed);
    wide = MIN(MAX(wide, least.of[WIDE]), (room - least.of[NARROW]) / 2);
    return (Pressure){{room - 2 * wide, wide}};
}
