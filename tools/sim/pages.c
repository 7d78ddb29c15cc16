#include "tools/sim/pages.h"

#include "tools/sim/bits.h"

enum { ENTRY_PRESENT = 1, GLOBAL_PAGES = 1 << 20, ADDRESS_BITS = 48 };

static const uint64_t ENTRY_ADDRESS = 0xfffffff000;
static const uint8_t zeroes[PAGE_BYTES];

void pages_release(Pages *pages)
{
    for (size_t high = 0; high < PAGE_TABLE_FANOUT; high++) {
        for (size_t low = 0; pages->physical[high] && low < PAGE_TABLE_FANOUT; low++)
            free(pages->physical[high][low]);
        free(pages->physical[high]);
    }
    free(pages->global_table.items);
}

static uint8_t *physical_find(Pages *pages, uint64_t address, bool create)
{
    uint64_t number = (address & ENTRY_ADDRESS) / PAGE_BYTES;
    uint8_t ***table = &pages->physical[number / PAGE_TABLE_FANOUT];
    if (!*table && !create)
        return NULL;
    if (!*table)
        *table = NEW_ARRAY(uint8_t *, PAGE_TABLE_FANOUT);
    uint8_t **page = &(*table)[number % PAGE_TABLE_FANOUT];
    if (!*page && create)
        *page = NEW_ARRAY(uint8_t, PAGE_BYTES);
    return *page ? *page + address % PAGE_BYTES : NULL;
}

static size_t within_page(uint64_t address, size_t size)
{
    return MIN(size, PAGE_BYTES - address % PAGE_BYTES);
}

void physical_read(Pages *pages, uint64_t address, void *data, size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        part = within_page(address + done, size - done);
        const uint8_t *bytes = physical_find(pages, address + done, false);
        memcpy((uint8_t *)data + done, bytes ? bytes : zeroes, part);
    }
}

void physical_write(Pages *pages, uint64_t address, const void *data, size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        part = within_page(address + done, size - done);
        const uint8_t *from = (const uint8_t *)data + done;
        uint8_t *bytes = physical_find(pages, address + done, memcmp(from, zeroes, part) != 0);
        if (bytes)
            memcpy(bytes, from, part);
    }
}

void global_map(Pages *pages, uint32_t page, uint64_t entry)
{
    if (page >= GLOBAL_PAGES)
        fail("the runtime maps page %#x, beyond the global table", page);
    while (pages->global_table.count <= page)
        PUSH(pages->global_table, 0);
    pages->global_table.items[page] = entry;
}

static uint8_t *follow_entry(Pages *pages, uint64_t entry, uint64_t address)
{
    if (!(entry & ENTRY_PRESENT))
        return NULL;
    return physical_find(pages, (entry & ENTRY_ADDRESS) + address % PAGE_BYTES, true);
}

uint8_t *global_find(Pages *pages, uint64_t address)
{
    if (address / PAGE_BYTES >= pages->global_table.count)
        return NULL;
    return follow_entry(pages, pages->global_table.items[address / PAGE_BYTES], address);
}

void virtual_switch(Pages *pages, uint64_t root)
{
    pages->root = root;
    memset(pages->recent, 0, sizeof pages->recent);
}

uint8_t *virtual_walk(Pages *pages, uint64_t address)
{
    /* The runtime writes the top bits as zeroes or as copies of bit 47. */
    if (address >> ADDRESS_BITS && (uint64_t)sign_extend(address, ADDRESS_BITS) != address)
        return NULL;
    uint64_t entry = pages->root | ENTRY_PRESENT;
    for (int shift = ADDRESS_BITS - 9; shift >= 12 && entry & ENTRY_PRESENT; shift -= 9)
        physical_read(pages, (entry & ENTRY_ADDRESS) + (address >> shift & 511) * sizeof entry,
                      &entry, sizeof entry);
    uint8_t *byte = follow_entry(pages, entry, address);
    if (byte)
        pages->recent[address / PAGE_BYTES % TRANSLATIONS] =
            (Translation){address / PAGE_BYTES, byte - address % PAGE_BYTES};
    return byte;
}

static bool virtual_copy(Pages *pages, uint64_t address, uint8_t *to, const uint8_t *from,
                         size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        part = within_page(address + done, size - done);
        uint8_t *bytes = virtual_find(pages, address + done);
        if (!bytes)
            return false;
        memcpy(to ? to + done : bytes, from ? from + done : bytes, part);
    }
    return true;
}

bool virtual_read(Pages *pages, uint64_t address, void *data, size_t size)
{
    return virtual_copy(pages, address, data, NULL, size);
}

bool virtual_write(Pages *pages, uint64_t address, const void *data, size_t size)
{
    return virtual_copy(pages, address, NULL, data, size);
}
