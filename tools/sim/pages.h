/* The memory of one connection: sparse physical pages, and the two ways to address them. */
#pragma once

#include "lib/memory.h"

enum { PAGE_BYTES = 4096, PAGE_TABLE_FANOUT = 1 << 14, TRANSLATIONS = 1024 };

typedef struct {
    uint64_t page; /* virtual page number */
    uint8_t *bytes;
} Translation;

typedef struct {
    uint8_t **physical[PAGE_TABLE_FANOUT];
    LIST(uint64_t) global_table;
    uint64_t root; /* physical address of the context's top-level page table */
    Translation recent[TRANSLATIONS];
} Pages;

void pages_release(Pages *pages);

/* Physical memory reads as zero until it is written, and pages of zeroes take no room. */
void physical_read(Pages *pages, uint64_t address, void *data, size_t size);
void physical_write(Pages *pages, uint64_t address, const void *data, size_t size);

void global_map(Pages *pages, uint32_t page, uint64_t entry);

/* The byte at an address of the global table, or NULL. The rest of its page follows it. */
uint8_t *global_find(Pages *pages, uint64_t address);

/* Selects a context's page tables, and forgets all translations. */
void virtual_switch(Pages *pages, uint64_t root);

uint8_t *virtual_walk(Pages *pages, uint64_t address);

/* The byte at a virtual address, or NULL. The rest of its page follows it. */
static inline uint8_t *virtual_find(Pages *pages, uint64_t address)
{
    const Translation *recent = &pages->recent[address / PAGE_BYTES % TRANSLATIONS];
    if (recent->bytes && recent->page == address / PAGE_BYTES)
        return recent->bytes + address % PAGE_BYTES;
    return virtual_walk(pages, address);
}

/* These return false if part of the range is not mapped. */
bool virtual_read(Pages *pages, uint64_t address, void *data, size_t size);
bool virtual_write(Pages *pages, uint64_t address, const void *data, size_t size);
