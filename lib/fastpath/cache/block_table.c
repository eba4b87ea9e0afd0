#include "fastpath/cache/block_table.h"

#include <string.h>

static void remove_block(struct block_table *table, size_t index)
{
    struct cache_block *block = &table->blocks[index];
    table->total_bytes -= block->size;
    memmove(block, block + 1, (--table->count - index) * sizeof *block);
}

bool block_table_insert(struct block_table *table, const struct cache_block *block,
                        struct cache_block *evicted)
{
    pthread_mutex_lock(&table->lock);
    const bool is_full = table->count == BLOCK_TABLE_CAPACITY;
    if (is_full) {
        *evicted = table->blocks[0];
        remove_block(table, 0);
    }
    table->blocks[table->count++] = *block;
    table->total_bytes += block->size;
    pthread_mutex_unlock(&table->lock);
    return is_full;
}

static bool search(struct block_table *table, block_predicate *matches, const void *key,
                   struct cache_block *found, bool removes)
{
    if (!table->total_bytes)
        return false;
    size_t index = 0;
    pthread_mutex_lock(&table->lock);
    while (index < table->count && !matches(&table->blocks[index], key))
        index++;
    const bool is_found = index < table->count;
    if (is_found)
        *found = table->blocks[index];
    if (is_found && removes)
        remove_block(table, index);
    pthread_mutex_unlock(&table->lock);
    return is_found;
}

bool block_table_find(struct block_table *table, block_predicate *matches, const void *key,
                      struct cache_block *found)
{
    return search(table, matches, key, found, false);
}

bool block_table_take(struct block_table *table, block_predicate *matches, const void *key,
                      struct cache_block *found)
{
    return search(table, matches, key, found, true);
}
