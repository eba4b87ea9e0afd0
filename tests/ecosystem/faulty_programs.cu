/* A correct program and faulty ones, for NVIDIA's tools. Each first reallocates one size often
 * enough for a block cache to reuse it. */
#include "scenario.h"

enum { COUNT = 1 << 20, BYTES = COUNT * sizeof(int), ROUND_COUNT = 8 };

__global__ void increment(int *values, int first)
{
    values[first + threadIdx.x]++;
}

static int *allocate()
{
    int *values;
    ASSERT_SUCCESS(cudaMalloc(&values, BYTES));
    return values;
}

/* Returns the address of the last block, which is freed. */
static int *run_correct_workload()
{
    int *const host = static_cast<int *>(allocate_pageable(BYTES));
    int *values = nullptr;
    memset(host, 0, BYTES);
    for (int round = 0; round < ROUND_COUNT; round++) {
        values = allocate();
        ASSERT_SUCCESS(cudaMemcpy(values, host, BYTES, cudaMemcpyHostToDevice));
        increment<<<1, 32>>>(values, 0);
        ASSERT_SUCCESS(cudaMemcpy(host, values, BYTES, cudaMemcpyDeviceToHost));
        ASSERT_SUCCESS(cudaFree(values));
    }
    PRINT_VALUE(host[0]);
    return values;
}

GPU_SCENARIO(correct)
{
    void *pinned;
    run_correct_workload();
    ASSERT_SUCCESS(cudaMallocHost(&pinned, 64 << 20));
    ASSERT_SUCCESS(cudaFreeHost(pinned));
}

GPU_SCENARIO(overrun)
{
    run_correct_workload();
    increment<<<1, 1>>>(allocate(), COUNT);
    PRINT_CALL(cudaDeviceSynchronize());
}

GPU_SCENARIO(use_after_free)
{
    increment<<<1, 1>>>(run_correct_workload(), 0);
    PRINT_CALL(cudaDeviceSynchronize());
}

GPU_SCENARIO(uninitialised)
{
    run_correct_workload();
    increment<<<1, 1>>>(allocate(), 0);
    PRINT_CALL(cudaDeviceSynchronize());
}

GPU_SCENARIO(leak)
{
    run_correct_workload();
    allocate();
}
