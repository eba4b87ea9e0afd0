#include "fastpath/staging/pipeline.h"

#include "driver/capture_mode.h"
#include "fastpath/staging/copy_strategy.h"
#include "fastpath/staging/nontemporal_copy.h"
#include "fastpath/staging/page_faults.h"
#include "util/backoff.h"

#include <stdalign.h>
#include <sys/param.h>

enum { CACHE_LINE_BYTES = 64, MAX_CHUNK_COUNT = 2 * RING_BYTES / MIN_CHUNK_BYTES };

/* The counters are offsets into the region. Those that different threads write are padded apart.
 * NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
struct pipeline {
    struct pool_job job;
    const struct region *region;
    struct ring *ring;
    struct copy_strategy strategy;
    size_t size, capacity;
    size_t origin; /* The ring offset of the first byte. */
    bool needs_probe;

    /* Only the caller uses these. */
    alignas(CACHE_LINE_BYTES) size_t submitted; /* To the GPU. */
    size_t completed;                           /* By the GPU. */
    size_t copied;                              /* By the CPUs, contiguously. */
    size_t transfer_ends[RING_EVENT_COUNT];     /* Indexed like the ring's events. */
    size_t submitted_transfer_count, completed_transfer_count;

    alignas(CACHE_LINE_BYTES) atomic_size_t released; /* To the CPUs. */
    atomic_bool is_aborted;
    alignas(CACHE_LINE_BYTES) atomic_size_t claimed;
    alignas(CACHE_LINE_BYTES) atomic_bool is_chunk_done[MAX_CHUNK_COUNT];
};

static char *get_ring_address(const struct pipeline *p, size_t offset)
{
    const size_t position = (p->origin + offset) % p->capacity;
    return (position < RING_BYTES ? p->ring : p->ring->extension)->memory + position % RING_BYTES;
}

/* Returns how many of the region's bytes from offset on are contiguous in the ring. */
static size_t get_contiguous_size(const struct pipeline *p, size_t offset)
{
    return MIN(p->size - offset, RING_BYTES - (p->origin + offset) % RING_BYTES);
}

static atomic_bool *get_done_flag(struct pipeline *p, size_t offset)
{
    return &p->is_chunk_done[offset / p->strategy.chunk_size % MAX_CHUNK_COUNT];
}

static size_t get_chunk_size(const struct pipeline *p, size_t offset)
{
    return MIN(p->strategy.chunk_size, p->size - offset);
}

/* The producer may run one capacity ahead of the consumer. */
static size_t get_producer_limit(const struct pipeline *p, size_t consumed)
{
    return MIN(p->size, consumed + p->capacity);
}

/* Returns false if a probe fails. */
static bool copy_chunk(const struct pipeline *p, size_t offset)
{
    const bool is_upload = p->region->is_upload;
    char *buffer = get_ring_address(p, offset);
    for (const size_t end = offset + get_chunk_size(p, offset); offset < end;) {
        const struct host_rows rows = region_get_host_rows(p->region, offset, end - offset);
        if (p->needs_probe && !page_faults_probe(rows, !is_upload))
            return false;
        for (size_t index = 0; index < rows.count; index++, buffer += rows.width) {
            char *row = rows.start + index * rows.pitch;
            p->strategy.copy(is_upload ? buffer : row, is_upload ? row : buffer, rows.width);
        }
        offset += rows.count * rows.width;
    }
    return true;
}

/* Returns false if no chunk is released and unclaimed. */
static bool copy_next_chunk(struct pipeline *p)
{
    size_t offset = p->claimed;
    do {
        if (offset >= p->released)
            return false;
    } while (!atomic_compare_exchange_weak(&p->claimed, &offset, offset + p->strategy.chunk_size));

    const bool is_done = copy_chunk(p, offset);
    nontemporal_fence();
    atomic_store_explicit(is_done ? get_done_flag(p, offset) : &p->is_aborted, true,
                          memory_order_release);
    return true;
}

static void run_worker(struct pool_job *job)
{
    struct pipeline *p = (struct pipeline *)job;
    for (int64_t idle_start_ns = clock_get_ns(); p->claimed < p->size && !p->is_aborted;) {
        if (copy_next_chunk(p))
            idle_start_ns = clock_get_ns();
        else if (backoff_wait(idle_start_ns, INT64_MAX) > WORKER_IDLE_TIMEOUT_NS)
            return;
    }
}

static void collect_chunks(struct pipeline *p)
{
    while (p->copied < p->size && *get_done_flag(p, p->copied)) {
        atomic_store_explicit(get_done_flag(p, p->copied), false, memory_order_relaxed);
        p->copied += get_chunk_size(p, p->copied);
    }
}

/* An upload sends all that has accumulated behind the transfers in flight. A download's transfers
 * grow from its start, and shrink towards its end. Returns 0 if it is better to wait. */
static size_t get_next_transfer_size(const struct pipeline *p)
{
    const bool is_upload = p->region->is_upload;
    const size_t remaining = p->size - p->submitted;
    const size_t contiguous = get_contiguous_size(p, p->submitted);
    const size_t ready = (is_upload ? p->copied : get_producer_limit(p, p->copied)) - p->submitted;
    const size_t ramp = MIN(p->submitted, remaining / 3) / MIN_TRANSFER_BYTES * MIN_TRANSFER_BYTES;
    const size_t limit = MIN(is_upload ? remaining : ramp, p->capacity / 4);
    if (ready < MIN(contiguous, MIN_TRANSFER_BYTES) ||
        p->submitted_transfer_count - p->completed_transfer_count == RING_EVENT_COUNT)
        return 0;
    return MIN(MIN(contiguous, ready), MAX(limit, MIN_TRANSFER_BYTES));
}

static CUresult enqueue_transfer(struct pipeline *p, size_t size)
{
    RETURN_ON_ERROR(region_enqueue_transfer(p->region, p->submitted, &size,
                                            get_ring_address(p, p->submitted), p->ring->stream));
    p->submitted += size;
    return CUDA_SUCCESS;
}

static CUresult submit_transfer(struct pipeline *p)
{
    const size_t size = get_next_transfer_size(p);
    if (!size)
        return CUDA_SUCCESS;
    const size_t index = p->submitted_transfer_count++ % RING_EVENT_COUNT;
    RETURN_ON_ERROR(enqueue_transfer(p, size));
    p->transfer_ends[index] = p->submitted;
    return driver_direct.cuEventRecord(p->ring->events[index], p->ring->stream);
}

static CUresult collect_transfers(struct pipeline *p)
{
    while (p->completed_transfer_count < p->submitted_transfer_count) {
        const size_t index = p->completed_transfer_count % RING_EVENT_COUNT;
        const CUresult result = driver_direct.cuEventQuery(p->ring->events[index]);
        if (result != CUDA_SUCCESS)
            return result == CUDA_ERROR_NOT_READY ? CUDA_SUCCESS : result;
        p->completed = p->transfer_ends[index];
        p->completed_transfer_count++;
    }
    return CUDA_SUCCESS;
}

/* Transfers end on rows, but the CPUs claim whole chunks. */
static void release_chunks(struct pipeline *p)
{
    const size_t chunk_size = p->strategy.chunk_size;
    const size_t aligned = p->completed - (p->completed < p->size ? p->completed % chunk_size : 0);
    const size_t ready = p->region->is_upload ? get_producer_limit(p, aligned) : aligned;
    if (ready == p->released)
        return;
    p->released = ready;
    if (p->job.active_worker_count < p->strategy.worker_count && ready > p->claimed + chunk_size)
        thread_pool_request_workers(&p->job, p->strategy.worker_count);
}

/* Using the legacy stream would invalidate a capture that has begun since the copy did. */
static bool can_detach(const struct staging_plan *plan)
{
    return plan->may_detach && stream_is_outside_capture(plan->stream);
}

/* Leaves an upload that is entirely in the ring to the GPU, and makes stream wait for it. */
static CUresult detach(struct pipeline *p, CUstream stream)
{
    while (p->submitted < p->size)
        RETURN_ON_ERROR(enqueue_transfer(p, get_contiguous_size(p, p->submitted)));
    p->ring->is_draining = true;
    RETURN_ON_ERROR(driver_direct.cuEventRecord(p->ring->events[0], p->ring->stream));
    return driver_direct.cuStreamWaitEvent(stream, p->ring->events[0], 0);
}

static CUresult run_caller(struct pipeline *p, const struct staging_plan *plan)
{
    const int64_t sleep_after_ns =
        plan->has_blocking_sync ? BACKOFF_YIELD_AFTER_NS : BACKOFF_SLEEP_AFTER_NS;
    int64_t idle_start_ns = clock_get_ns();
    while ((p->copied < p->size || p->completed < p->size) && !p->is_aborted) {
        const size_t gpu_progress = p->submitted + p->completed;
        release_chunks(p);
        collect_chunks(p);
        RETURN_ON_ERROR(submit_transfer(p));
        RETURN_ON_ERROR(collect_transfers(p));
        /* Keeping the GPU busy takes priority over copying. */
        if (p->submitted + p->completed != gpu_progress || copy_next_chunk(p))
            idle_start_ns = clock_get_ns();
        else if (backoff_wait(idle_start_ns, sleep_after_ns) > DETACH_TIMEOUT_NS &&
                 p->copied == p->size && can_detach(plan))
            return detach(p, plan->stream);
    }
    return CUDA_SUCCESS;
}

bool pipeline_run(const struct staging_plan *plan, struct ring *ring, CUresult *result)
{
    const struct region *region = &plan->region;
    struct pipeline p = {
        .job.run = run_worker,
        .region = region,
        .ring = ring,
        .size = region_get_size(region),
        .capacity = ring->extension ? 2 * RING_BYTES : RING_BYTES,
        .needs_probe = page_faults_need_probe(),
    };
    if (!p.needs_probe)
        page_faults_touch_ends(region);
    else if (!page_faults_probe(region_get_host_rows(region, 0, 1), !region->is_upload))
        return false;
    p.strategy = copy_strategy_choose(region, p.capacity, plan->worker_count);
    p.origin = roundup(ring->position, p.strategy.chunk_size);
    ring->position = (p.origin + p.size) % p.capacity;

    *result = submit_transfer(&p);
    /* The workers wake while a download's first transfer is in flight. */
    if (!region->is_upload)
        thread_pool_request_workers(&p.job, p.strategy.worker_count);
    if (!*result)
        *result = run_caller(&p, plan);
    if (*result)
        p.is_aborted = true;
    if (p.is_aborted)
        driver_direct.cuStreamSynchronize(ring->stream);
    thread_pool_wait_for_workers(&p.job);
    return *result || !p.is_aborted;
}
