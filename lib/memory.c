#include "lib/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

enum { ARENA_CHUNK = 64 * 1024, ARENA_ALIGNMENT = 8, FIRST_CAPACITY = 4 };

static void *checked(void *memory)
{
    if (!memory)
        fail("out of memory");
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), size));
}

void *reallocate(void *memory, size_t count, size_t size)
{
    return checked(reallocarray(memory, MAX(count, 1), size));
}

/* LLVM needs up to about 30 bytes for each of its input. */
enum { BASE_MEMORY = 1 << 30, MEMORY_PER_BYTE = 256 };

static struct rlimit unbounded;

void bound_memory(size_t input_size)
{
    if (!unbounded.rlim_cur)
        getrlimit(RLIMIT_DATA, &unbounded);
    rlim_t bytes = MIN(BASE_MEMORY + MEMORY_PER_BYTE * input_size, unbounded.rlim_cur);
#ifdef __SANITIZE_ADDRESS__
    bytes = unbounded.rlim_cur; /* its shadow memory would count */
#endif
    setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, unbounded.rlim_max});
}

void lift_memory_bound(void)
{
    if (unbounded.rlim_cur)
        setrlimit(RLIMIT_DATA, &unbounded);
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    char *text;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

void *list_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    *capacity = MAX(MAX(needed, *capacity * 2), FIRST_CAPACITY);
    return reallocate(items, *capacity, size);
}

void bytes_append(Bytes *bytes, const void *data, size_t size)
{
    RESERVE(*bytes, bytes->count + size);
    if (size)
        memcpy(bytes->items + bytes->count, data, size);
    bytes->count += size;
}

void bytes_pad(Bytes *bytes, size_t multiple, uint8_t filler)
{
    while (bytes->count % multiple)
        PUSH(*bytes, filler);
}

void *arena_allocate(Arena *arena, size_t size)
{
    size = round_up(MAX(size, 1), ARENA_ALIGNMENT);
    if (size > arena->room) {
        arena->room = MAX(size, ARENA_CHUNK);
        arena->next = allocate(arena->room, 1);
        PUSH(arena->chunks, arena->next);
    }
    arena->room -= size;
    arena->next += size;
    return arena->next - size;
}

void arena_release(Arena *arena)
{
    FOR_EACH (chunk, arena->chunks)
        free(*chunk);
    free(arena->chunks.items);
    *arena = (Arena){0};
}
