#include "tools/emit/zebin.h"

#include <elf.h>
#include <string.h>

#define SHT_ZE_INFO 0xFF000011U
#define SHT_ZE_MISC 0xFF000014U
enum { NOTE_PRODUCT_FAMILY = 1, NOTE_ZEBIN_VERSION = 4, SECTION_ALIGNMENT = 16 };

/* The string table and the symbols come first, so that the others know their indices. */
enum { STRINGS_INDEX = 1, SYMBOLS_INDEX };

typedef struct {
    Bytes file, strings;
    LIST(Elf64_Shdr) headers;
} Elf;

static uint32_t add_string(Elf *elf, const char *prefix, const char *text)
{
    uint32_t offset = elf->strings.count;
    bytes_append(&elf->strings, prefix, strlen(prefix));
    bytes_append(&elf->strings, text, strlen(text) + 1);
    return offset;
}

static size_t add_header(Elf *elf, const char *prefix, const char *name, uint32_t type)
{
    PUSH(
        elf->headers,
        (Elf64_Shdr){.sh_name = add_string(elf, prefix, name), .sh_type = type, .sh_addralign = 1});
    return elf->headers.count - 1;
}

static Elf64_Shdr *fill_section(Elf *elf, size_t index, const Bytes *bytes)
{
    Elf64_Shdr *header = &elf->headers.items[index];
    bytes_pad(&elf->file, SECTION_ALIGNMENT, 0);
    header->sh_offset = elf->file.count;
    header->sh_size = bytes->count;
    bytes_append(&elf->file, bytes->items, bytes->count);
    return header;
}

static size_t add_content(Elf *elf, const Section *section, uint64_t flags)
{
    size_t index = add_header(elf, "", section->name, SHT_PROGBITS);
    fill_section(elf, index, &section->bytes)->sh_flags = SHF_ALLOC | flags;
    if (!section->relocations.count)
        return index;
    Bytes entries = {0};
    FOR_EACH (relocation, section->relocations) {
        Elf64_Rela entry = {relocation->offset,
                            ELF64_R_INFO(relocation->symbol + 1, relocation->type),
                            relocation->addend};
        bytes_append(&entries, &entry, sizeof entry);
    }
    Elf64_Shdr *header =
        fill_section(elf, add_header(elf, ".rela", section->name, SHT_RELA), &entries);
    header->sh_link = SYMBOLS_INDEX;
    header->sh_info = index;
    header->sh_entsize = sizeof(Elf64_Rela);
    free(entries.items);
    return index;
}

/* The loader finds symbols by name, so each needs one of its own. */
static void add_data(Elf *elf, const Data *data)
{
    size_t indices[DATA_SECTIONS] = {0};
    Bytes entries = {0};
    bytes_append(&entries, &(Elf64_Sym){0}, sizeof(Elf64_Sym));
    FOR_EACH (symbol, data->symbols) {
        if (!indices[symbol->section])
            indices[symbol->section] = add_content(elf, &data->sections[symbol->section],
                                                   symbol->section == DATA_GLOBAL ? SHF_WRITE : 0);
        const char *name = name_of(symbol->variable);
        char *number = format_text(".unnamed.%td", symbol - data->symbols.items);
        Elf64_Sym entry = {.st_name = add_string(elf, "", *name ? name : number),
                           .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT),
                           .st_shndx = indices[symbol->section],
                           .st_value = symbol->offset,
                           .st_size = symbol->size};
        bytes_append(&entries, &entry, sizeof entry);
        free(number);
    }
    Elf64_Shdr *header = fill_section(elf, SYMBOLS_INDEX, &entries);
    header->sh_link = STRINGS_INDEX;
    header->sh_info = 1;
    header->sh_entsize = sizeof(Elf64_Sym);
    free(entries.items);
}

static void add_note(Bytes *notes, uint32_t type, const void *description, uint32_t size)
{
    static const char owner[] = "IntelGT";
    bytes_append(notes, &(Elf64_Nhdr){sizeof owner, size, type}, sizeof(Elf64_Nhdr));
    bytes_append(notes, owner, sizeof owner);
    bytes_append(notes, description, size);
    bytes_pad(notes, 4, 0);
}

static void add_notes(Elf *elf)
{
    Bytes notes = {0};
    add_note(&notes, NOTE_PRODUCT_FAMILY, &ir.device->product_family, sizeof(uint32_t));
    add_note(&notes, NOTE_ZEBIN_VERSION, ZE_INFO_VERSION, sizeof ZE_INFO_VERSION);
    fill_section(elf, add_header(elf, "", ".note.intelgt.compat", SHT_NOTE), &notes);
    free(notes.items);
}

/* The runtime allows non-uniform work-groups only if a binary names a language that has them. */
static void add_build_options(Elf *elf)
{
    static char options[] = "-cl-std=CL3.0";
    FOR_KERNELS (kernel)
        if (!strcmp(get_text_attribute(kernel, "uniform-work-group-size"), "true"))
            return;
    fill_section(elf, add_header(elf, "", ".misc.buildOptions", SHT_ZE_MISC),
                 &(Bytes){(uint8_t *)options, strlen(options), 0});
}

Bytes write_zebin(const Section *texts, size_t count, const Data *data, const Bytes *ze_info)
{
    Elf elf = {0};
    Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT, 0, 1},
        .e_type = ET_REL,
        .e_machine = EM_INTELGT,
        .e_version = EV_CURRENT,
        .e_ehsize = sizeof header,
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shstrndx = STRINGS_INDEX,
    };
    bytes_append(&elf.file, &header, sizeof header);
    add_header(&elf, "", "", SHT_NULL);
    add_header(&elf, "", ".strtab", SHT_STRTAB);
    add_header(&elf, "", ".symtab", SHT_SYMTAB);
    for (size_t i = 0; i < count; i++)
        add_content(&elf, &texts[i], SHF_EXECINSTR);
    add_data(&elf, data);
    fill_section(&elf, add_header(&elf, "", ".ze_info", SHT_ZE_INFO), ze_info);
    add_notes(&elf);
    add_build_options(&elf);
    fill_section(&elf, STRINGS_INDEX, &elf.strings);
    if (elf.headers.count >= SHN_LORESERVE)
        fail("the program has too many kernels for one binary");

    bytes_pad(&elf.file, SECTION_ALIGNMENT, 0);
    header.e_shoff = elf.file.count;
    header.e_shnum = elf.headers.count;
    memcpy(elf.file.items, &header, sizeof header);
    bytes_append(&elf.file, elf.headers.items, elf.headers.count * sizeof(Elf64_Shdr));
    free(elf.headers.items);
    free(elf.strings.items);
    return elf.file;
}
