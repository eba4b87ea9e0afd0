/* Occupancy, from the limits on threads, blocks and shared memory of one multiprocessor. */
#include "kernels.h"

#include <sys/param.h>

enum { WARP_SIZE = 32 };

static int count_blocks_by_threads(CUfunction function, int thread_count)
{
    if (thread_count > function_get_value(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK))
        return 0;
    return MIN(capability->max_blocks_per_sm,
               capability->max_threads_per_sm / roundup(thread_count, WARP_SIZE));
}

static size_t get_max_dynamic_bytes(CUfunction function)
{
    const int size = function_get_value(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    return (size_t)MAX(size, 0);
}

static size_t get_fixed_shared_bytes(CUfunction function)
{
    return function->kernel->resources.shared_bytes +
           (size_t)capability->reserved_shared_bytes_per_block;
}

int occupancy_count_blocks(CUfunction function, int thread_count, size_t dynamic_shared_bytes)
{
    if (dynamic_shared_bytes > get_max_dynamic_bytes(function))
        return 0;
    const size_t block_bytes = round_up(get_fixed_shared_bytes(function) + dynamic_shared_bytes,
                                        (size_t)capability->shared_granularity_bytes);
    const int count = count_blocks_by_threads(function, thread_count);
    return block_bytes ? MIN(count, (int)((size_t)capability->shared_bytes_per_sm / block_bytes))
                       : count;
}

CUresult occupancy_get_max_blocks(int *out, CUfunction function, int thread_count,
                                  size_t dynamic_shared_bytes, unsigned flags)
{
    VALID(thread_count > 0 && flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
    return PUT(out, occupancy_count_blocks(function, thread_count, dynamic_shared_bytes));
}

/* get_shared_bytes is the program's function, and may make driver calls. */
static size_t call_unlocked(CUoccupancyB2DSize get_shared_bytes, int thread_count)
{
    pthread_mutex_unlock(&global_lock);
    const size_t size = get_shared_bytes(thread_count);
    pthread_mutex_lock(&global_lock);
    return size;
}

CUresult occupancy_get_best_block(int *block_count, int *thread_count, CUfunction function,
                                  CUoccupancyB2DSize get_shared_bytes, size_t dynamic_shared_bytes,
                                  int max_thread_count, unsigned flags)
{
    VALID(block_count && thread_count && max_thread_count >= 0 &&
          flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
    int limit = function_get_value(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    limit = max_thread_count ? MIN(limit, max_thread_count) : limit;
    *block_count = *thread_count = 0;
    object_retain(function);
    for (int size = limit; size > 0; size = (size - 1) / WARP_SIZE * WARP_SIZE) {
        const int count = occupancy_count_blocks(
            function, size,
            get_shared_bytes ? call_unlocked(get_shared_bytes, size) : dynamic_shared_bytes);
        if (count * size > *block_count * *thread_count) {
            *block_count = count;
            *thread_count = size;
        }
    }
    object_release(function);
    *block_count *= device_get_fixed_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    return CUDA_SUCCESS;
}

CUresult occupancy_get_available_shared(size_t *out, CUfunction function, int block_count,
                                        int thread_count)
{
    VALID(block_count > 0 && thread_count > 0 &&
          block_count <= occupancy_count_blocks(function, thread_count, 0));
    const int granularity = capability->shared_granularity_bytes;
    const int block_bytes =
        capability->shared_bytes_per_sm / block_count / granularity * granularity;
    return PUT(out, MIN((size_t)block_bytes - get_fixed_shared_bytes(function),
                        get_max_dynamic_bytes(function)));
}
