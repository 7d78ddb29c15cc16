/* A hash map from non-zero words (usually pointers) to words. All zeroes is an empty map. */
#pragma once

#include "lib/memory.h"

typedef struct {
    uintptr_t key, value;
} MapEntry;

typedef struct {
    MapEntry *entries;
    size_t count, capacity;
} Map;

/* The value of `key`, or 0. */
uintptr_t map_number(const Map *map, const void *key);
void *map_get(const Map *map, const void *key);

void map_set_number(Map *map, const void *key, uintptr_t value);
void map_set(Map *map, const void *key, const void *value);
void map_release(Map *map);
