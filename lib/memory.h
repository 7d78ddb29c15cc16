/* Allocation that cannot fail, growable arrays, and arenas. */
#pragma once

#include "lib/fail.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static inline uint64_t round_up(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}

/* Zeroed memory, to be given to free(). */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
#define NEW_ARRAY(type, count) ((type *)allocate(count, sizeof(type)))

/* Damaged input can make a reader of LLVM's fill all memory. This holds the process, and those that
 * it starts, to what `input_size` bytes can honestly need, until the bound is lifted. */
void bound_memory(size_t input_size);
void lift_memory_bound(void);

/* A formatted string, to be given to free(). */
char *format_text(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

/* A growable array; all zeroes is an empty one. Release it with free(list.items). */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

void *list_grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

#define RESERVE(list, needed)                                                                      \
    ((list).items && (list).capacity >= (needed)                                                   \
         ? (void)0                                                                                 \
         : (void)((list).items =                                                                   \
                      list_grow((list).items, &(list).capacity, needed, sizeof *(list).items)))
#define PUSH(list, ...)                                                                            \
    do {                                                                                           \
        __typeof__(*(list).items) pushed = (__VA_ARGS__);                                          \
        RESERVE(list, (list).count + 1);                                                           \
        (list).items[(list).count++] = pushed;                                                     \
    } while (0)
#define POP(list) ((list).items[--(list).count])
#define LAST(list) ((list).items[(list).count - 1])

/* `item` points at each element in turn. The list must not grow meanwhile. */
#define FOR_EACH(item, list)                                                                       \
    for (__typeof__(&*(list).items)(item) = (list).items;                                          \
         (item) && (item) < (list).items + (list).count; (item)++)

typedef LIST(uint8_t) Bytes;

void bytes_append(Bytes *bytes, const void *data, size_t size);
void bytes_pad(Bytes *bytes, size_t multiple, uint8_t filler);

/* Zeroed memory that is released all at once; all zeroes is an empty arena. */
typedef struct {
    LIST(char *) chunks;
    char *next;
    size_t room;
} Arena;

void *arena_allocate(Arena *arena, size_t size) __attribute__((returns_nonnull));
void arena_release(Arena *arena);
#define ARENA_ARRAY(arena, type, count) ((type *)arena_allocate(arena, (count) * sizeof(type)))
