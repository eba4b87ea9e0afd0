/* Calls that the cache must not make wait, while a stream waits for this thread. */
#include "workload.h"

#include <stdlib.h>

static void block_forever(void *unused)
{
    (void)unused;
    for (;;)
        pause();
}

static void fill_cache_and_block_stream(void)
{
    cudaStream_t stream;
    ASSERT_SUCCESS(reuse_blocks());
    ASSERT_SUCCESS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    ASSERT_SUCCESS(cudaLaunchHostFunc(stream, block_forever, NULL));
}

static size_t get_used_bytes(void)
{
    size_t available, total;
    ASSERT_SUCCESS(cuMemGetInfo(&available, &total));
    return total - available;
}

TEST(measuring_memory_empties_the_cache)
{
    fill_cache_and_block_stream();
    ck_assert_uint_gt(get_used_bytes(), 0);
    ASSERT_SUCCESS(cudaMemGetInfo(&(size_t){0}, &(size_t){0}));
    ck_assert_uint_eq(get_used_bytes(), 0);
}

TEST(an_allocation_gets_the_memory_that_the_cache_held)
{
    void *block;
    ASSERT_SUCCESS(setenv("OPENCUDART_EMULATE_MEMORY", "8M", 1));
    fill_cache_and_block_stream();
    ASSERT_SUCCESS(cudaMalloc(&block, (size_t)8 * MIB));
    ASSERT_RETURNS(cudaErrorMemoryAllocation, cudaMalloc(&block, 1));
}

static void do_nothing(void)
{
}

/* After a fork, the cached pinned blocks are no longer reusable. */
TEST(freeing_a_block_of_a_pool)
{
    void *block;
    fill_cache_and_block_stream();
    ASSERT_SUCCESS(run_in_child(do_nothing));
    ASSERT_SUCCESS(cudaMallocAsync(&block, 1, NULL));
    ASSERT_SUCCESS(cudaFree(block));
}
