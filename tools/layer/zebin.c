/* Looks into binaries, which come from the application and may be anything. */
#include "tools/layer/layer.h"

#include <elf.h>
#include <string.h>

#define SHT_ZEBIN_SPIRV 0xff000009
#define SHT_ZEBIN_ZEINFO 0xff000011

static bool contains(Blob blob, uint64_t offset, uint64_t size)
{
    return offset <= blob.size && size <= blob.size - offset;
}

/* The first section of that type; its data is NULL if there is none. */
static Blob find_section(Blob binary, Elf64_Word type)
{
    Elf64_Ehdr header;
    Elf64_Shdr section;
    if (!contains(binary, 0, sizeof header))
        return (Blob){0};
    memcpy(&header, binary.data, sizeof header);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_type != ET_REL || header.e_shentsize != sizeof section ||
        !contains(binary, header.e_shoff, header.e_shnum * sizeof section))
        return (Blob){0};
    for (size_t i = 0; i < header.e_shnum; i++) {
        memcpy(&section, binary.data + header.e_shoff + i * sizeof section, sizeof section);
        if (section.sh_type == type && contains(binary, section.sh_offset, section.sh_size))
            return (Blob){binary.data + section.sh_offset, section.sh_size};
    }
    return (Blob){0};
}

Blob zebin_metadata(Blob binary)
{
    return find_section(binary, SHT_ZEBIN_ZEINFO);
}

bool is_native_zebin(Blob binary)
{
    return zebin_metadata(binary).size && !find_section(binary, SHT_ZEBIN_SPIRV).size;
}
