#include "arena.h"

#include <stdlib.h>

struct arena_block {
    struct arena_block *next;
    max_align_t items[];
};

struct name_entry {
    struct span name;
    uint32_t hash, value;
};

void *arena_allocate(struct arena *arena, size_t count, size_t item_size)
{
    struct arena_block *block = NULL;
    if (count < SIZE_MAX / 2 / item_size)
        block = calloc(1, sizeof *block + count * item_size);
    if (!block)
        longjmp(*arena->on_failure, ARENA_EXHAUSTED);
    block->next = arena->blocks;
    arena->blocks = block;
    return block->items;
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t item_size)
{
    return count ? memcpy(arena_allocate(arena, count, item_size), items, count * item_size) : NULL;
}

const char *arena_copy_span(struct arena *arena, struct span span)
{
    return memcpy(arena_allocate(arena, span.length + 1, 1), span.start, span.length);
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
}

void *arena_grow_array(struct arena *arena, void *items, size_t *capacity, size_t count,
                       size_t item_size)
{
    const size_t new_capacity = 2 * count + 8;
    void *new_items = arena_allocate(arena, new_capacity, item_size);
    if (items)
        memcpy(new_items, items, *capacity * item_size);
    *capacity = new_capacity;
    return new_items;
}

/* FNV-1a */
static uint32_t hash_name(struct span name)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < name.length; i++)
        hash = (hash ^ (uint8_t)name.start[i]) * 16777619U;
    return hash ^ hash >> 15;
}

/* Returns the entry of name, or the empty one where it belongs. */
static struct name_entry *find_entry(const struct name_table *table, struct span name,
                                     uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct name_entry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->value || (entry->hash == hash && span_equals_span(entry->name, name)))
            return entry;
    }
}

uint32_t name_table_find(const struct name_table *table, struct span name)
{
    return table->count ? find_entry(table, name, hash_name(name))->value : 0;
}

static void grow_table(struct arena *arena, struct name_table *table)
{
    const struct name_table old = *table;
    const size_t capacity = old.capacity ? 2 * old.capacity : 32;
    table->entries = ARENA_NEW(arena, struct name_entry, capacity);
    table->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *find_entry(table, old.entries[i].name, old.entries[i].hash) = old.entries[i];
}

void name_table_put(struct arena *arena, struct name_table *table, struct span name, uint32_t value)
{
    if (2 * table->count >= table->capacity)
        grow_table(arena, table);
    const uint32_t hash = hash_name(name);
    struct name_entry *entry = find_entry(table, name, hash);
    table->count += !entry->value;
    *entry = (struct name_entry){name, hash, value};
}
