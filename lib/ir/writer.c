#include "lib/ir/writer.h"

#include <stdlib.h>
#include <string.h>

/* In bits. The identification block comes first, and starts with the writer's name. That is in
 * 6-bit letters if it can be; else each character is two chunks of 5 bits and a flag. */
enum { RECORD_KIND = 123, PACKED = 4, PACKED_NAME = 134, PLAIN_NAME = 140, CHUNK = 6 };

static unsigned bits_at(Span bitcode, size_t first, unsigned count)
{
    unsigned value = 0;
    for (size_t bit = first; bit < first + count && bit / 8 < bitcode.size; bit++)
        value |= (bitcode.data[bit / 8] >> bit % 8 & 1U) << (bit - first);
    return value;
}

static char name_character(Span bitcode, size_t index)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    if (bits_at(bitcode, RECORD_KIND, 5) == PACKED)
        return letters[bits_at(bitcode, PACKED_NAME + CHUNK * index, CHUNK)];
    size_t low = PLAIN_NAME + 2 * CHUNK * index;
    return (char)(bits_at(bitcode, low, 5) | bits_at(bitcode, low + CHUNK, 2) << 5);
}

unsigned writer_version(Span bitcode)
{
    char name[sizeof "LLVM100"] = {0};
    for (size_t i = 0; i + 1 < sizeof name; i++)
        name[i] = name_character(bitcode, i);
    return strncmp(name, "LLVM", 4) ? 0 : strtoul(name + 4, NULL, 10);
}
