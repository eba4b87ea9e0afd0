#include "fastpath/cache/block_cache.h"

#include "driver/capture_mode.h"
#include "driver/pointer_info.h"
#include "fastpath/cache/context_resources.h"

struct driver below_cache, below_cache_per_thread;

/* live holds the latest blocks that may be cached when they are freed. */
static struct block_table live = {.lock = PTHREAD_MUTEX_INITIALIZER};
static struct block_table cached = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* A forked child shares the pinned blocks that existed at the fork. */
static atomic_uint fork_count;

static void count_fork(void)
{
    fork_count++;
}

bool block_cache_initialize(void)
{
    below_cache = driver;
    below_cache_per_thread = driver_per_thread;
    return pthread_atfork(count_fork, NULL, NULL) == 0;
}

/* Another library may free a block, or reset its context, without passing through this layer. */
static bool is_stale(const struct cache_block *block)
{
    return pointer_is_stale(block->start, block->buffer_id);
}

static bool is_reusable(const struct cache_block *block, const struct context_info *context)
{
    return block->context.id == context->id &&
           (!block->kind.is_pinned || block->fork_count == fork_count) && !is_stale(block);
}

static bool fits_request(const struct cache_block *block, const void *key)
{
    const struct cache_block *request = key;
    return block->size == request->size && block->kind.is_pinned == request->kind.is_pinned &&
           block->kind.flags == request->kind.flags && is_reusable(block, &request->context);
}

static bool starts_at(const struct cache_block *block, const void *pointer)
{
    return block->start == pointer && !is_stale(block);
}

static bool contains(const struct cache_block *block, const void *pointer)
{
    return (uintptr_t)pointer - (uintptr_t)block->start < block->size && !is_stale(block);
}

static bool can_evict(const struct cache_block *block, const void *may_wait)
{
    return *(const bool *)may_wait || !block->kind.is_pinned;
}

static CUresult allocate_block(struct block_kind kind, size_t size, void **pointer)
{
    return kind.is_pinned ? below_cache.cuMemHostAlloc(pointer, size, kind.flags)
                          : below_cache.cuMemAlloc((CUdeviceptr *)pointer, size);
}

static CUresult free_block(bool is_pinned, void *pointer)
{
    return is_pinned ? below_cache.cuMemFreeHost(pointer)
                     : below_cache.cuMemFree(to_address(pointer));
}

/* Only a call that waits anyway may wait here, since a kernel may be waiting for the caller. */
static bool evict(const struct cache_block *block, bool may_wait)
{
    if (is_stale(block))
        return false;
    const CUstreamCaptureMode mode = capture_mode_relax();
    const bool is_freed =
        (!may_wait && !block->kind.is_pinned &&
         !context_resources_free_async(block->context.device, to_address(block->start))) ||
        !free_block(block->kind.is_pinned, block->start);
    capture_mode_restore(mode);
    return is_freed;
}

static bool trim(size_t max_bytes, bool may_wait)
{
    struct cache_block block;
    bool has_freed = false;
    while (cached.total_bytes > max_bytes &&
           block_table_take(&cached, can_evict, &may_wait, &block))
        has_freed |= evict(&block, may_wait);
    return has_freed;
}

static void insert_cached(const struct cache_block *block, bool may_wait)
{
    struct cache_block evicted;
    if (block_table_insert(&cached, block, &evicted))
        evict(&evicted, may_wait);
}

static bool is_device_nearly_full(void)
{
    size_t available, total;
    return driver_direct.cuMemGetInfo(&available, &total) ||
           available < total / FREE_MEMORY_DIVISOR;
}

static CUresult allocate_and_track(struct cache_block *block, void **pointer)
{
    RETURN_ON_ERROR(allocate_block(block->kind, block->size, pointer));
    block->start = *pointer;
    block->buffer_id = pointer_get_buffer_id(*pointer);
    block->fork_count = fork_count;
    if (block->buffer_id && (block->kind.is_pinned || !is_device_nearly_full()))
        block_table_insert(&live, block, &(struct cache_block){0});
    return CUDA_SUCCESS;
}

CUresult block_cache_allocate(struct block_kind kind, size_t size, void **pointer)
{
    struct cache_block request = {kind, .size = size}, block;
    if (!pointer || !size || size > MAX_CACHED_BLOCK_BYTES ||
        kind.flags & CU_MEMHOSTALLOC_WRITECOMBINED ||
        !devices_get_current_context(&request.context))
        return allocate_block(kind, size, pointer);
    if (!block_table_take(&cached, fits_request, &request, &block))
        return allocate_and_track(&request, pointer);

    /* Freeing NULL fails as an allocation does, after a fault or during a capture. */
    const CUresult result = driver_direct.cuMemFree(0);
    if (result) {
        insert_cached(&block, false);
        return result;
    }
    block_table_insert(&live, &block, &request);
    *pointer = block.start;
    return CUDA_SUCCESS;
}

/* Only a real free waits for the peers that may use the block. */
static bool can_cache(const struct cache_block *block, const struct context_info *context)
{
    return is_reusable(block, context) &&
           (block->kind.is_pinned || devices_is_only_active(context->device)) &&
           context_resources_prepare(context);
}

CUresult block_cache_free(bool is_pinned, void *pointer)
{
    struct cache_block block;
    struct context_info context;
    if (block_cache_contains(pointer))
        return CUDA_ERROR_INVALID_VALUE;
    if (!block_table_take(&live, starts_at, pointer, &block) || block.kind.is_pinned != is_pinned ||
        !devices_get_current_context(&context) || !can_cache(&block, &context) ||
        context_resources_synchronize())
        return free_block(is_pinned, pointer);
    insert_cached(&block, true);
    trim(MAX_CACHE_BYTES, true);
    return CUDA_SUCCESS;
}

bool block_cache_contains(const void *pointer)
{
    return block_table_find(&cached, contains, pointer, &(struct cache_block){0});
}

void block_cache_exclude(const void *pointer)
{
    block_table_take(&live, contains, pointer, &(struct cache_block){0});
}

bool block_cache_flush_device(void)
{
    return trim(0, false);
}

bool block_cache_flush_all(void)
{
    return trim(0, true);
}

void block_cache_destroy(void)
{
    block_cache_flush_all();
    context_resources_destroy();
}
