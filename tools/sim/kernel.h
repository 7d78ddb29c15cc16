/* A kernel's code, read by Intel's decoder. */
#pragma once

#include "tools/sim/iga.h"
#include "tools/sim/instruction.h"
#include "tools/sim/model.h"
#include "tools/sim/pages.h"

/* Instructions are 16 bytes long, or 8 when compacted. */
enum { CODE_UNIT = 8 };

typedef struct {
    Bytes code;
    uint64_t hash;
    KernelView *view;
    const Instruction **decoded; /* by offset / CODE_UNIT; filled in as they first run */
    Arena arena;
} Kernel;

/* The latest kernels; all zeroes is an empty cache. */
typedef struct {
    Kernel kernels[32];
    unsigned next;
} KernelCache;

/* The kernel that is entered at `address`, which is the offset `entry` in it. It lasts until the
 * next call. */
Kernel *kernel_load(KernelCache *cache, const Model *model, Pages *pages, uint64_t address,
                    uint32_t *entry);
void kernel_cache_release(KernelCache *cache);

/* Decodes and checks the instruction at `offset`. Returns the rule that it breaks, or NULL. */
const char *kernel_decode(Kernel *kernel, const Model *model, uint32_t offset);

/* The instruction in assembly language, on one line. */
void kernel_describe(const Kernel *kernel, uint32_t offset, char *text, size_t size);
