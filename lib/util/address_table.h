/* A hash table keyed by address, with lock-free lookups. The caller serializes writers. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

struct address_table {
    _Atomic(struct address_slots *) slots;
};

void *address_table_find(const struct address_table *table, const void *key);

/* Inserts or replaces. Returns false if allocation fails; replacing never allocates. */
bool address_table_put(struct address_table *table, const void *key, void *value);

void address_table_remove(struct address_table *table, const void *key);

/* Frees the table's memory. Requires that no thread reads it. */
void address_table_clear(struct address_table *table);
