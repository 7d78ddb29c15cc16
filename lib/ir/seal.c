#include "lib/ir/seal.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

#define PREFIX "# crc32 "

enum { SEAL_SIZE = sizeof(PREFIX "01234567\n") - 1 };

static void compute(char seal[SEAL_SIZE + 1], Span bitcode, Span reports)
{
    uint32_t sum = crc32_z(crc32_z(0, bitcode.data, bitcode.size), reports.data, reports.size);
    snprintf(seal, SEAL_SIZE + 1, PREFIX "%08x\n", sum);
}

void add_seal(Span bitcode, Bytes *reports)
{
    char seal[SEAL_SIZE + 1];
    compute(seal, bitcode, (Span){reports->items, reports->count});
    bytes_append(reports, seal, SEAL_SIZE);
}

bool remove_seal(Stream *stream)
{
    if (stream->reports.size < SEAL_SIZE)
        return false;
    const uint8_t *found = stream->reports.data + stream->reports.size - SEAL_SIZE;
    if (memcmp(found, PREFIX, strlen(PREFIX)) != 0)
        return false;
    stream->reports.size -= SEAL_SIZE;
    char expected[SEAL_SIZE + 1];
    compute(expected, stream->payload, stream->reports);
    return !memcmp(found, expected, SEAL_SIZE);
}
