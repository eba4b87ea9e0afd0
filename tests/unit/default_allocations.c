/* By default each allocation and free is the driver's own, so no other library can tell. */
#include "mock_driver.h"
#include "suite.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { LARGE_SIZE = 96 * MIB };

static int allocation_count, free_count;

MOCK(cuMemAlloc)(CUdeviceptr *address, size_t size)
{
    allocation_count++;
    return cuMemAlloc(address, size);
}

MOCK(cuMemFree)(CUdeviceptr address)
{
    free_count++;
    return cuMemFree(address);
}

static char *allocate_pinned(size_t size)
{
    void *block;
    unsetenv("OPENCUDART_CACHE");
    ASSERT_SUCCESS(cudaMallocHost(&block, size));
    return block;
}

TEST(a_hook_sees_every_allocation_and_free)
{
    unsetenv("OPENCUDART_CACHE");
    for (int i = 1; i <= 10; i++) {
        void *block;
        ASSERT_SUCCESS(cudaMalloc(&block, 3 * MIB) || cudaFree(block));
        ck_assert_int_eq(allocation_count, i);
        ck_assert_int_eq(free_count, i);
    }
}

TEST(the_driver_frees_a_large_pinned_block)
{
    ASSERT_SUCCESS(cuMemFreeHost(allocate_pinned(LARGE_SIZE)));
}

TEST(the_driver_does_not_unregister_a_large_pinned_block)
{
    char *block = allocate_pinned(LARGE_SIZE);
    *block = 42;
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemHostUnregister(block));
    allocate_pinned(LARGE_SIZE);
    ck_assert_int_eq(*block, 42);
    ASSERT_SUCCESS(cudaFreeHost(block));
}

TEST(a_read_only_pinned_block_can_be_freed)
{
    for (int i = 0; i < 4; i++) {
        char *block = allocate_pinned(4 * MIB);
        *block = 1;
        ASSERT_SUCCESS(mprotect(block, 4 * MIB, PROT_READ) || cudaFreeHost(block));
    }
}
