/* Caches freed blocks for allocations of the same size, since mapping pages takes most of an
 * allocation's time. A reused block is not zeroed. */
#pragma once

#include "fastpath/cache/block_table.h"

/* The tables under the cache's layer. */
extern struct driver below_cache, below_cache_per_thread;

/* Returns false if the cache cannot be used. */
bool block_cache_initialize(void);

CUresult block_cache_allocate(struct block_kind kind, size_t size, void **pointer);
CUresult block_cache_free(bool is_pinned, void *pointer);

/* Whether pointer is in a block that the program has freed and the driver still has. */
bool block_cache_contains(const void *pointer);

/* Makes the next free of the live block at pointer a real one. */
void block_cache_exclude(const void *pointer);

/* These return false if they freed nothing. Freeing pinned blocks waits for every stream. */
bool block_cache_flush_device(void);
bool block_cache_flush_all(void);

void block_cache_destroy(void);
