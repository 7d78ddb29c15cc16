#include "lib/stream.h"

#include "lib/yaml.h"

#include <elf.h>
#include <string.h>

typedef struct {
    uint32_t magic, version, offset, size, cpu_type;
} Wrapper;

#define BITCODE_MAGIC "BC\xC0\xDE"
enum { MAGIC_SIZE = 4 };

static bool starts_with(const Bytes *input, const void *magic)
{
    return input->count >= MAGIC_SIZE && !memcmp(input->items, magic, MAGIC_SIZE);
}

bool is_bitcode(const Bytes *input)
{
    return starts_with(input, BITCODE_MAGIC) || starts_with(input, &(uint32_t){WRAPPER_MAGIC});
}

static void require_size(const Bytes *input, uint64_t size)
{
    if (input->count < size)
        fail("the input is truncated: it has %zu bytes of at least %llu", input->count,
             (unsigned long long)size);
}

static Stream cut(const Bytes *input, int kind, uint64_t start, uint64_t end)
{
    require_size(input, MAX(start, end));
    Span reports = {input->items + end, input->count - end};
    while (reports.size > 1 && !memcmp(reports.data + reports.size - 2, "\n\n", 2))
        reports.size--; /* padding */
    return (Stream){kind, {input->items + start, end - start}, reports};
}

Stream stream_split(const Bytes *input)
{
    if (!input->count)
        fail("the input is empty");
    if (starts_with(input, BITCODE_MAGIC))
        return cut(input, STREAM_BITCODE, 0, input->count);
    if (starts_with(input, &(uint32_t){WRAPPER_MAGIC})) {
        Wrapper wrapper;
        require_size(input, sizeof wrapper);
        memcpy(&wrapper, input->items, sizeof wrapper);
        return cut(input, STREAM_BITCODE, wrapper.offset, (uint64_t)wrapper.offset + wrapper.size);
    }
    if (starts_with(input, ELFMAG)) {
        Elf64_Ehdr header;
        require_size(input, sizeof header);
        memcpy(&header, input->items, sizeof header);
        require_size(input, header.e_shoff);
        /* emit puts the section headers last. */
        if (header.e_machine == EM_INTELGT)
            return cut(input, STREAM_ZEBIN, 0,
                       header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr));
    }
    fail("the input is not LLVM bitcode");
}

void check_reports(Span reports)
{
    if (reports.size && (reports.data[reports.size - 1] != '\n' ||
                         !yaml_is_well_formed(reports.data, reports.size)))
        fail("the reports are truncated or damaged");
}

Bytes stream_join(Span bitcode, const Bytes *reports)
{
    Wrapper wrapper = {.magic = WRAPPER_MAGIC, .offset = sizeof wrapper, .size = bitcode.size};
    Bytes stream = {0};
    bytes_append(&stream, &wrapper, sizeof wrapper);
    bytes_append(&stream, bitcode.data, bitcode.size);
    bytes_append(&stream, reports->items, reports->count);
    bytes_pad(&stream, 4, '\n');
    return stream;
}
