#include "util/address_table.h"

#include <stdint.h>
#include <stdlib.h>

struct slot {
    _Atomic(const void *) key;
    _Atomic(void *) value;
};

/* Open addressing. A lookup probes up to max_probe_distance and does not stop at an empty slot, so
 * removal needs no tombstone. */
struct address_slots {
    struct address_slots *previous; /* Never freed: a reader may still be searching it. */
    unsigned bits;
    size_t entry_count;
    atomic_size_t max_probe_distance;
    struct slot slot[];
};

static size_t get_capacity(const struct address_slots *slots)
{
    return slots ? (size_t)1 << slots->bits : 0;
}

static struct slot *get_probe_slot(struct address_slots *slots, const void *key, size_t distance)
{
    const uint64_t home = (uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - slots->bits);
    return &slots->slot[(home + distance) & (get_capacity(slots) - 1)];
}

static struct slot *find_slot(struct address_slots *slots, const void *key)
{
    if (!slots || !key)
        return NULL;
    for (size_t distance = 0; distance <= slots->max_probe_distance; distance++) {
        struct slot *slot = get_probe_slot(slots, key, distance);
        if (slot->key == key)
            return slot;
    }
    return NULL;
}

static void insert_entry(struct address_slots *slots, const void *key, void *value)
{
    size_t distance = 0;
    while (get_probe_slot(slots, key, distance)->key)
        distance++;
    if (distance > slots->max_probe_distance)
        slots->max_probe_distance = distance;

    struct slot *slot = get_probe_slot(slots, key, distance);
    atomic_store_explicit(&slot->value, value, memory_order_release);
    atomic_store_explicit(&slot->key, key, memory_order_release);
    slots->entry_count++;
}

static bool grow_table(struct address_table *table)
{
    struct address_slots *old = table->slots;
    const unsigned bits = old ? old->bits + 2 : 6;
    struct address_slots *slots = calloc(1, sizeof *slots + (sizeof(struct slot) << bits));
    if (!slots)
        return false;
    slots->previous = old;
    slots->bits = bits;
    for (size_t i = 0; i < get_capacity(old); i++)
        if (old->slot[i].key)
            insert_entry(slots, old->slot[i].key, old->slot[i].value);
    table->slots = slots;
    return true;
}

void *address_table_find(const struct address_table *table, const void *key)
{
    const struct slot *slot = find_slot(table->slots, key);
    if (!slot)
        return NULL;
    /* A writer may have reused the slot for another key since find_slot. */
    void *value = slot->value;
    return slot->key == key ? value : NULL;
}

bool address_table_put(struct address_table *table, const void *key, void *value)
{
    struct address_slots *slots = table->slots;
    struct slot *slot = find_slot(slots, key);
    if (slot) {
        slot->value = value;
        return true;
    }
    if ((!slots || slots->entry_count >= get_capacity(slots) / 2) && !grow_table(table))
        return false;
    insert_entry(table->slots, key, value);
    return true;
}

void address_table_remove(struct address_table *table, const void *key)
{
    struct address_slots *slots = table->slots;
    struct slot *slot = find_slot(slots, key);
    if (slot) {
        slot->key = NULL;
        slots->entry_count--;
    }
}

void address_table_clear(struct address_table *table)
{
    struct address_slots *slots = atomic_exchange(&table->slots, NULL);
    for (struct address_slots *previous; slots; slots = previous) {
        previous = slots->previous;
        free(slots);
    }
}
