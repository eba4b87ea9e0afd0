/* A bounded table of blocks, in insertion order. Each function locks the table. */
#pragma once

#include "fastpath/devices.h"
#include "fastpath/tuning.h"

#include <pthread.h>
#include <stdatomic.h>

struct block_kind {
    bool is_pinned;
    unsigned flags; /* Of cuMemHostAlloc. */
};

/* One whole allocation of the driver. */
struct cache_block {
    struct block_kind kind;
    void *start;
    size_t size;
    unsigned long long buffer_id;
    struct context_info context;
    unsigned fork_count;
};

struct block_table {
    pthread_mutex_t lock;
    struct cache_block blocks[BLOCK_TABLE_CAPACITY];
    size_t count;
    atomic_size_t total_bytes;
};

typedef bool block_predicate(const struct cache_block *block, const void *key);

/* Returns true if the table was full, and then sets *evicted to its oldest block. */
bool block_table_insert(struct block_table *table, const struct cache_block *block,
                        struct cache_block *evicted);

/* These copy the oldest matching block to *found. The second also removes it. */
bool block_table_find(struct block_table *table, block_predicate *matches, const void *key,
                      struct cache_block *found);
bool block_table_take(struct block_table *table, block_predicate *matches, const void *key,
                      struct cache_block *found);
