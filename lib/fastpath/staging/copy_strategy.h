/* How the CPUs divide their half of a staged copy. */
#pragma once

#include "fastpath/staging/region.h"

struct copy_strategy {
    void (*copy)(char *dst, const char *src, size_t size);
    size_t chunk_size; /* What a thread claims at a time. A power of two. */
    int worker_count;
};

struct copy_strategy copy_strategy_choose(const struct region *region, size_t ring_capacity,
                                          int max_worker_count);
