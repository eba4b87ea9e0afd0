/* What the block cache holds, seen from the driver's side. */
#include "mock_driver.h"
#include "suite.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 3 * MIB + 1 };

static int allocation_count;

MOCK(cuMemAlloc)(CUdeviceptr *address, size_t size)
{
    allocation_count++;
    return cuMemAlloc(address, size);
}

MOCK(cuIpcGetMemHandle)(CUipcMemHandle *handle, CUdeviceptr address)
{
    *handle = (CUipcMemHandle){{(char)address}};
    return CUDA_SUCCESS;
}

static bool is_allocated_in_driver(const void *block)
{
    CUdeviceptr base;
    return cuMemGetAddressRange(&base, NULL, (CUdeviceptr)block) == CUDA_SUCCESS;
}

static void *allocate_and_free(size_t size, int count)
{
    void *block = NULL;
    while (count--) {
        ASSERT_SUCCESS(cudaMalloc(&block, size));
        ASSERT_SUCCESS(cudaFree(block));
    }
    return block;
}

static size_t get_free_bytes(void)
{
    size_t bytes, total;
    ASSERT_SUCCESS(cuMemGetInfo(&bytes, &total));
    return bytes;
}

TEST(a_freed_block_serves_only_its_own_size)
{
    ck_assert(is_allocated_in_driver(allocate_and_free(SIZE, 10)));
    ck_assert_int_eq(allocation_count, 1);
    allocate_and_free(SIZE - 1, 1);
    ck_assert_int_eq(allocation_count, 2);
}

TEST(at_most_32_blocks_are_cached)
{
    void *first = allocate_and_free(SIZE, 1);
    for (size_t size = 1; size < 32; size++)
        allocate_and_free(size, 1);
    ck_assert(is_allocated_in_driver(first));
    allocate_and_free(32, 1);
    ck_assert(!is_allocated_in_driver(first));
}

TEST(at_most_128_mib_are_cached_until_memory_is_queried)
{
    size_t reported, total;
    ASSERT_SUCCESS(cudaFree(NULL));
    const size_t before = get_free_bytes();
    for (size_t size = 40 * MIB; size < 50 * MIB; size += 2 * MIB)
        allocate_and_free(size, 2);
    ck_assert_uint_lt(get_free_bytes(), before);
    ck_assert_uint_ge(get_free_bytes(), before - 128 * MIB);
    ASSERT_SUCCESS(cudaMemGetInfo(&reported, &total));
    ck_assert_uint_eq(reported, before);
}

static cudaError_t allocate_with_variant(int variant, void **block, size_t size)
{
    size_t pitch;
    return variant == 0   ? cudaMalloc(block, size)
           : variant == 1 ? cudaMallocPitch(block, &pitch, MIB, size / MIB)
                          : cudaMallocAsync(block, size, NULL);
}

TEST_LOOP(no_allocation_fails_because_of_cached_blocks, 0, 3)
{
    void *block;
    setenv("OPENCUDART_EMULATE_MEMORY", "128M", 1);
    ck_assert(is_allocated_in_driver(allocate_and_free(60 * MIB, 2)));
    ASSERT_SUCCESS(allocate_with_variant(_i, &block, 96 * MIB));
    ASSERT_SUCCESS(cudaGetLastError());
}

TEST(nothing_is_cached_on_a_device_that_is_nearly_full)
{
    void *large_block;
    setenv("OPENCUDART_EMULATE_MEMORY", "128M", 1);
    ASSERT_SUCCESS(cudaMalloc(&large_block, 116 * MIB));
    ck_assert(!is_allocated_in_driver(allocate_and_free(SIZE, 5)));
}

TEST(nothing_is_cached_while_a_peer_may_be_using_it)
{
    ASSERT_SUCCESS(cudaInitDevice(1, 0, 0));
    ck_assert(!is_allocated_in_driver(allocate_and_free(SIZE, 5)));
}

TEST(an_exported_block_is_not_cached)
{
    void *block;
    cudaIpcMemHandle_t handle;
    allocate_and_free(SIZE, 3);
    ASSERT_SUCCESS(cudaMalloc(&block, SIZE));
    ASSERT_SUCCESS(cudaIpcGetMemHandle(&handle, block));
    ASSERT_SUCCESS(cudaFree(block));
    ck_assert(!is_allocated_in_driver(block));
}

TEST(a_cached_block_cannot_be_freed_in_a_stream)
{
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaFreeAsync(allocate_and_free(SIZE, 3), NULL));
}

TEST(a_batch_rejects_a_cached_block)
{
    void *live;
    ASSERT_SUCCESS(cudaMalloc(&live, 1));
    void *freed = allocate_and_free(SIZE, 3);
    struct cudaMemcpyAttributes attributes = {.srcAccessOrder = cudaMemcpySrcAccessOrderStream};
    ASSERT_RETURNS(cudaErrorInvalidValue,
                   cudaMemcpyBatchAsync(&freed, (const void *[]){live}, &(size_t){1}, 1,
                                        &attributes, &(size_t){0}, 1, cudaStreamPerThread));
}

TEST(a_block_that_another_library_freed_is_not_reused)
{
    void *block;
    ASSERT_SUCCESS(cuMemFree((CUdeviceptr)allocate_and_free(SIZE, 3)));
    ASSERT_SUCCESS(cudaMalloc(&block, SIZE));
    ck_assert_int_eq(allocation_count, 2);
    ASSERT_SUCCESS(cudaMemset(block, 0, SIZE));
}

TEST(a_pinned_block_that_a_child_shares_is_not_cached)
{
    void *block = NULL;
    for (int i = 0; i < 3; i++) {
        ASSERT_SUCCESS(cudaFreeHost(block));
        ck_assert_int_eq(is_allocated_in_driver(block), i > 0);
        ASSERT_SUCCESS(cudaMallocHost(&block, SIZE));
    }
    if (fork() == 0)
        _exit(0);
    wait(NULL);
    ASSERT_SUCCESS(cudaFreeHost(block));
    ck_assert(!is_allocated_in_driver(block));
}

TEST_LOOP(the_cache_can_be_off, 0, 2)
{
    setenv("OPENCUDART_CACHE", _i ? "" : "0", 1);
    ck_assert(!is_allocated_in_driver(allocate_and_free(SIZE, 5)));
}

TEST_LOOP(a_3d_batch_rejects_a_cached_block, 0, 2)
{
    void *endpoints[2];
    ASSERT_SUCCESS(cudaMalloc(&endpoints[_i], 2 * SIZE));
    ck_assert(is_allocated_in_driver(endpoints[!_i] = allocate_and_free(SIZE, 2)));
    struct cudaMemcpy3DBatchOp copy = {
        .src = {cudaMemcpyOperandTypePointer, .op.ptr.ptr = endpoints[0]},
        .dst = {cudaMemcpyOperandTypePointer, .op.ptr.ptr = endpoints[1]},
        .extent = {1, 1, 1},
        .srcAccessOrder = cudaMemcpySrcAccessOrderStream};
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaMemcpy3DBatchAsync(1, &copy, 0, cudaStreamPerThread));
    ASSERT_SUCCESS(cudaMalloc(&endpoints[!_i], SIZE));
    ASSERT_SUCCESS(cudaMemcpy3DBatchAsync(1, &copy, 0, cudaStreamPerThread));
}
