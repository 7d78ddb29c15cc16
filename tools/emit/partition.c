/* Where things are in the register file and in scratch space.
 *
 * A SIMD32 thread runs as two halves of 16 lanes, each with its own copy of the vector registers.
 * Staging registers hold message payloads whose layout is not a dword per lane; nothing lives there
 * from one instruction to the next. */
#include "tools/emit/mir.h"

enum { LOCAL_ID_DIMENSIONS = 3, LOCAL_ID_BYTES = 2 };

unsigned payload_start(const Kernel *kernel, unsigned simd)
{
    return GRF_BYTES + (kernel->is_explicit ? 1 : LOCAL_ID_DIMENSIONS) *
                           round_up(simd * LOCAL_ID_BYTES, GRF_BYTES);
}

unsigned payload_end(const Kernel *kernel, unsigned simd)
{
    return payload_start(kernel, simd) + round_up(kernel->payload_bytes, GRF_BYTES);
}

unsigned return_address(const Kernel *kernel, const Routine *subroutine)
{
    return payload_end(kernel, kernel->simd) + (subroutine->level - 1) * GRF_BYTES;
}

unsigned scalar_start(const Kernel *kernel, unsigned simd)
{
    return payload_end(kernel, simd) + kernel->levels * GRF_BYTES;
}

unsigned staging_grfs(const Kernel *kernel)
{
    return kernel->needs_more_staging || kernel->is_explicit || kernel->has_wide_variables ||
                   kernel->crosses_lanes
               ? 8
           : ir.device->has_lsc ? 4
                                : 2;
}

unsigned staging_start(const Kernel *kernel)
{
    return (kernel->grf_count - staging_grfs(kernel)) * GRF_BYTES;
}

/* Only LSC needs an address for each lane to reach a slot. */
unsigned lane_offsets_address(const Kernel *kernel)
{
    return staging_start(kernel) - (ir.device->has_lsc ? GRF_BYTES : 0);
}

unsigned flag_count(unsigned simd)
{
    return simd > HALF_LANES ? 2 : 4;
}

static unsigned vector_start(const Kernel *kernel, unsigned simd)
{
    return scalar_start(kernel, simd) + kernel->scalar_grfs * GRF_BYTES;
}

int vector_capacity(const Kernel *kernel, unsigned simd)
{
    int bytes = lane_offsets_address(kernel) - vector_start(kernel, simd);
    return bytes / (int)(4 * simd) -
           total((Pressure){{SPARE_VECTORS, kernel->has_wide_variables * SPARE_VECTORS}});
}

unsigned vector_address(const Kernel *kernel, Size size, unsigned index, unsigned lane)
{
    unsigned start = vector_start(kernel, kernel->simd);
    if (size == WIDE)
        start += 4 * kernel->simd * (kernel->vector_registers.of[NARROW] + SPARE_VECTORS);
    index += lane / HALF_LANES * (kernel->vector_registers.of[size] + SPARE_VECTORS);
    return start + (4 << size) * (index * MIN(kernel->simd, HALF_LANES) + lane % HALF_LANES);
}

unsigned registers_used(const Kernel *kernel)
{
    unsigned bytes = vector_start(kernel, kernel->simd) +
                     4 * kernel->simd * total(kernel->used_vector_registers);
    return bytes / GRF_BYTES + staging_grfs(kernel);
}

unsigned first_spill_slot(const Kernel *kernel)
{
    return kernel->private_bytes <= NEAR_PRIVATE_BYTES ? kernel->private_bytes / 4 : 0;
}

uint32_t private_start(const Kernel *kernel)
{
    return kernel->private_bytes <= NEAR_PRIVATE_BYTES ? 0 : 4 * kernel->simd * kernel->spill_slots;
}

uint64_t scratch_bytes(const Kernel *kernel)
{
    return (uint64_t)kernel->simd * (kernel->private_bytes + 4 * kernel->spill_slots);
}
