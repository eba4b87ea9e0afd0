#include "fastpath/staging/copy_strategy.h"

#include "fastpath/staging/cpu_features.h"
#include "fastpath/staging/nontemporal_copy.h"
#include "fastpath/staging/page_faults.h"
#include "fastpath/tuning.h"

#include <string.h>
#include <sys/param.h>

static void copy_through_cache(char *dst, const char *src, size_t size)
{
    memcpy(dst, src, size);
}

static size_t clamp_to_power_of_two(size_t size, size_t min, size_t max)
{
    while (min < max && 2 * min <= size)
        min *= 2;
    return min;
}

static bool has_unmapped_pages(const struct region *region)
{
    const volatile char *middle =
        region_get_host_rows(region, region_get_size(region) / 2, 1).start;
    const long fault_count = page_faults_get_count();
    (void)*middle;
    return page_faults_get_count() != fault_count;
}

static struct copy_strategy choose_unlimited(const struct region *region, size_t ring_capacity,
                                             int max_worker_count)
{
    const size_t size = region_get_size(region);
    const size_t chunk_size = clamp_to_power_of_two(size / 64, MIN_CHUNK_BYTES, MAX_CHUNK_BYTES);
    if (region->is_upload && max_worker_count >= LINK_WORKER_COUNT && cpu_has_cldemote())
        return (struct copy_strategy){nontemporal_copy_demoting, chunk_size, max_worker_count};
    if (region->is_upload)
        return (struct copy_strategy){nontemporal_copy, chunk_size, LINK_WORKER_COUNT};
    /* Threads that fault in pages of one page table contend for its lock. */
    if (size >= MIN_PAGE_FAULT_CHECK_BYTES && has_unmapped_pages(region))
        return (struct copy_strategy){
            copy_through_cache, clamp_to_power_of_two(size / 32, chunk_size, ring_capacity / 32),
            max_worker_count};
    const int worker_count = (int)(ring_capacity / RING_BYTES_PER_WORKER);
    return (struct copy_strategy){nontemporal_copy, chunk_size,
                                  MIN(worker_count, LINK_WORKER_COUNT)};
}

struct copy_strategy copy_strategy_choose(const struct region *region, size_t ring_capacity,
                                          int max_worker_count)
{
    struct copy_strategy strategy = choose_unlimited(region, ring_capacity, max_worker_count);
    const size_t useful_count = region_get_size(region) / MAX_CHUNK_BYTES;
    const int allowed_count = MIN(strategy.worker_count, max_worker_count);
    strategy.worker_count = (int)MIN((size_t)allowed_count, useful_count);
    return strategy;
}
