/* Allocating and freeing, alone and around a small job. */
#include "measure.h"

#include <cuda.h>

static void measure_device_block(const char *group, const char *circumstance, size_t size)
{
    void *block;
    MEASURE(group, "cudaMalloc and free of %s%s", size_text(size), circumstance) {
        ASSERT_SUCCESS(cudaMalloc(&block, size));
        ASSERT_SUCCESS(cudaFree(block));
    }
}

static void measure_uncached_size(void)
{
    CUdeviceptr block;
    measure_device_block("other", "", 300 * MB);
    LIMIT("other", "cudaMalloc and free of 300 MB")
        ASSERT_SUCCESS(cuMemAlloc(&block, 300 * MB) || cuMemFree(block));
}

static void measure_pinned_block(const char *group, size_t size)
{
    char *block;
    MEASURE(group, "cudaMallocHost and free of %s", size_text(size)) {
        ASSERT_SUCCESS(cudaMallocHost((void **)&block, size));
        ASSERT_SUCCESS(block[size / 2]++);
        ASSERT_SUCCESS(cudaFreeHost(block));
    }
}

static void measure_distinct_sizes(void)
{
    size_t size = 3 * MB;
    void *block;
    MEASURE("other", "cudaMalloc and free of sizes that never repeat") {
        ASSERT_SUCCESS(cudaMalloc(&block, size += 8));
        ASSERT_SUCCESS(cudaFree(block));
    }
}

static void measure_small_job(void)
{
    enum { SIZE = 50 * MB };
    unsigned char *input = allocate_pageable(SIZE), *output = allocate_pageable(SIZE), *device;
    memset(input, 6, SIZE);
    memset(output, 0, SIZE);
    MEASURE("job", "allocate, upload, one kernel, download and free 50 MB") {
        ASSERT_SUCCESS(cudaMalloc((void **)&device, SIZE));
        ASSERT_SUCCESS(cudaMemcpy(device, input, SIZE, cudaMemcpyHostToDevice));
        increment(device, SIZE, NULL);
        ASSERT_SUCCESS(cudaMemcpy(output, device, SIZE, cudaMemcpyDeviceToHost));
        ASSERT_SUCCESS(cudaFree(device));
    }
    ASSERT_TRUE(bytes_are(output, SIZE, 7));
}

GPU_SCENARIO(allocations)
{
    void *live_block;
    ASSERT_SUCCESS(cudaFree(NULL));
    measure_device_block("other", "", 170 * KB);
    measure_uncached_size();
    measure_distinct_sizes();
    measure_small_job();
    measure_pinned_block("large pinned", 70 * MB);
    measure_pinned_block("large pinned", 300 * MB);

    ASSERT_SUCCESS(cudaMalloc(&live_block, 777));
    measure_device_block("other", " beside a live block", 5003);
}

/* bench.py runs this one with OPENCUDART_CACHE=1. */
GPU_SCENARIO(cache)
{
    ASSERT_SUCCESS(cudaFree(NULL));
    for (size_t size = 1003; size < 32 << 20; size = size * 13 + 1)
        measure_device_block("device blocks", "", size);
    measure_pinned_block("pinned blocks", 1300 * KB);
    measure_pinned_block("pinned blocks", 4700 * KB);
}
