/* The counts of each launch, for --stats. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t code; /* hash of the kernel's instructions */
    uint64_t simd, threads, instructions, sends, cycles;
} Stats;

void stats_write_at_exit(const char *path);

/* Any thread may call it. */
void stats_add(const Stats *stats);
