/* The commands that launch a kernel, and what they give each thread to start with. */
#pragma once

#include "tools/sim/thread.h"

typedef struct {
    uint32_t first_group[3], group_end[3];
    uint32_t last_mask; /* the channels of a group's last thread */
    uint32_t control;   /* cr0.0 */
    uint32_t entry;     /* an offset in the kernel */
    /* Where a kernel that loads its own payload finds it, from the general state base. */
    uint32_t payload_offset;
    uint32_t payload_bytes; /* of each thread, from r1 on */
    uint8_t *payloads;      /* to be given to free() */
} Walker;

/* Each also fills in what the command says of the launch as a whole. */
Walker read_gpgpu_walker(Launch *launch, const uint32_t *words);
Walker read_compute_walker(Launch *launch, const uint32_t *words);
