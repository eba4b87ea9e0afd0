#include "util/parallel_for.h"

#include "util/thread_pool.h"

#include <sys/param.h>

struct range_job {
    struct pool_job job;
    void (*function)(char *start, size_t size);
    char *start;
    size_t size, chunk_size;
    atomic_size_t next_offset;
};

static void run_chunks(struct pool_job *job)
{
    struct range_job *range = (struct range_job *)job;
    size_t offset;
    while ((offset = atomic_fetch_add(&range->next_offset, range->chunk_size)) < range->size)
        range->function(range->start + offset, MIN(range->size - offset, range->chunk_size));
}

void parallel_for(void (*function)(char *start, size_t size), char *start, size_t size,
                  size_t chunk_size)
{
    struct range_job range = {{.run = run_chunks}, function, start, size, chunk_size, 0};
    const size_t useful_count = size / chunk_size / 2;
    const size_t capacity = useful_count ? (size_t)thread_pool_get_capacity() : 0;
    if (capacity)
        thread_pool_request_workers(&range.job, (int)MIN(useful_count, capacity));
    run_chunks(&range.job);
    thread_pool_wait_for_workers(&range.job);
}
