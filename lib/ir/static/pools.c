/* C++'s new and delete, for LLVM's small nodes. malloc lays instructions and their locations in
 * turns, at strides that the processor cannot foresee, so each step along a large function waits
 * for memory. Here each size has pages of its own. jemalloc gains as much, but starts too slowly.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum { GRAIN = 16, MOST_GRAINS = 16, PAGE = 8 << 10, PAGES_AT_ONCE = 8, MOST_PAGES = 1 << 20 };

typedef struct {
    void *freed; /* each holds the next */
    char *next, *end;
} Pool;

static Pool pools[MOST_GRAINS + 1];

/* For each page from this table on, which the heap follows; 0 where the memory is malloc's. */
static uint8_t grains_in_page[MOST_PAGES];

typedef void NewHandler(void);
NewHandler *new_handler(void) __asm__("_ZSt15get_new_handlerv");
void *new_node(size_t size) __asm__("_Znwm");
void delete_node(void *node) __asm__("_ZdlPv");

static uintptr_t page_of(const void *address)
{
    return (uintptr_t)address / PAGE - (uintptr_t)grains_in_page / PAGE;
}

static bool add_page(size_t grains)
{
    static char *spare;
    static int spare_count;
    if (!spare_count) {
        spare = aligned_alloc(PAGE, PAGES_AT_ONCE * PAGE);
        spare_count = PAGES_AT_ONCE;
    }
    if (!spare || page_of(spare) >= MOST_PAGES)
        return false;
    grains_in_page[page_of(spare)] = grains;
    pools[grains].next = spare;
    pools[grains].end = spare += PAGE;
    spare_count--;
    return true;
}

static void *take_from_pool(size_t grains)
{
    Pool *pool = &pools[grains];
    void *node = pool->freed;
    if (node) {
        pool->freed = *(void **)node;
    } else if ((uintptr_t)pool->next + grains * GRAIN <= (uintptr_t)pool->end || add_page(grains)) {
        node = pool->next;
        pool->next += grains * GRAIN;
    }
    return node;
}

void *new_node(size_t size)
{
    bool is_small = size && size <= MOST_GRAINS * GRAIN;
    void *node = is_small ? take_from_pool((size + GRAIN - 1) / GRAIN) : NULL;
    while (!node && !(node = malloc(size)))
        (new_handler() ? new_handler() : abort)();
    return node;
}

/* libstdc++'s other forms of delete end here. */
void delete_node(void *node)
{
    unsigned grains = page_of(node) < MOST_PAGES ? grains_in_page[page_of(node)] : 0;
    if (grains) {
        *(void **)node = pools[grains].freed;
        pools[grains].freed = node;
    } else {
        free(node);
    }
}
