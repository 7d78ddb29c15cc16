#include "lib/map.h"

enum { FIRST_CAPACITY = 64 };

static MapEntry *find(const Map *map, uintptr_t key)
{
    size_t mask = map->capacity - 1;
    size_t index = (key * 0x9E3779B97F4A7C15U) >> 32 & mask;
    while (map->entries[index].key && map->entries[index].key != key)
        index = (index + 1) & mask;
    return &map->entries[index];
}

static void grow(Map *map)
{
    Map old = *map;
    map->capacity = MAX(old.capacity * 4, FIRST_CAPACITY);
    map->entries = NEW_ARRAY(MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

uintptr_t map_number(const Map *map, const void *key)
{
    return map->count ? find(map, (uintptr_t)key)->value : 0;
}

void *map_get(const Map *map, const void *key)
{
    return (void *)map_number(map, key); // NOLINT(performance-no-int-to-ptr)
}

void map_set_number(Map *map, const void *key, uintptr_t value)
{
    if (map->count * 2 >= map->capacity)
        grow(map);
    MapEntry *entry = find(map, (uintptr_t)key);
    map->count += !entry->key;
    *entry = (MapEntry){(uintptr_t)key, value};
}

void map_set(Map *map, const void *key, const void *value)
{
    map_set_number(map, key, (uintptr_t)value);
}

void map_release(Map *map)
{
    free(map->entries);
    *map = (Map){0};
}
