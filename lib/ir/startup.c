#include "lib/ir/startup.h"

#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, LARGEST_BLOCK = 32 << 20, HEAP_SIZE = 256 << 20 };

/* Clearing a huge page costs more than faulting this much in. */
enum { SMALL_HEAP = 320 << 10 };

/* Page faults are a fifth of a stage's time, so all but the start of its heap is laid on huge
 * pages, before LLVM's constructors use it. If any step fails, malloc works as usual. */
__attribute__((constructor(101))) static void use_huge_pages(void)
{
    static void *volatile gap; /* never touched */
    char *end = sbrk(0), *start = end + (-(uintptr_t)end & (HUGE_PAGE - 1)) + HUGE_PAGE;
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_SIZE);
    mallopt(M_TOP_PAD, HEAP_SIZE);
    gap = malloc(start - end + mallinfo2().keepcost - SMALL_HEAP);
    mallopt(M_TOP_PAD, HUGE_PAGE);
    if (gap)
        madvise(start, HEAP_SIZE - HUGE_PAGE, MADV_HUGEPAGE);
}

void exit_quickly(void)
{
    fflush(NULL);
    _exit(EXIT_SUCCESS);
}
