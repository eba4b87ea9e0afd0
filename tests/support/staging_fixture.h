/* Tells staged copies from those that the driver makes. One file of a program may include it. */
#pragma once

#include "mock_driver.h"
#include "mock_system.h"
#include "suite.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

/* The first copy of this size allocates a ring. */
enum { SIZE = 33 * MIB };

static atomic_int driver_copy_count;
static char host[SIZE], readback[SIZE];
static void *device;

MOCK(cuMemcpyHtoD)(CUdeviceptr dst, const void *src, size_t size)
{
    driver_copy_count++;
    return cuMemcpyHtoD(dst, src, size);
}

MOCK(cuMemcpyDtoH)(void *dst, CUdeviceptr src, size_t size)
{
    driver_copy_count++;
    return cuMemcpyDtoH(dst, src, size);
}

static inline void assert_device_equals(const void *expected, size_t size)
{
    ASSERT_SUCCESS(cuMemcpyDtoH(readback, (CUdeviceptr)device, size));
    ASSERT_MEMORY_EQUAL(readback, expected, size);
}

/* Uploads src to `device`, checks the bytes, and returns whether the copy was staged. */
static inline bool upload_from(const void *src, size_t size)
{
    const int previous_count = driver_copy_count;
    ASSERT_SUCCESS(cudaMemcpy(device, src, size, cudaMemcpyHostToDevice));
    assert_device_equals(src, size);
    return driver_copy_count == previous_count;
}

/* The same for new contents of `host`. Its start varies, so it is never a hot buffer. */
static inline bool is_upload_staged(size_t size)
{
    static int call_count;
    char *src = host + (size < SIZE ? call_count : 0);
    return upload_from(memset(src, ++call_count, size), size);
}

static inline void allocate_device_and_ring(void)
{
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    ASSERT_TRUE(is_upload_staged(SIZE));
}
