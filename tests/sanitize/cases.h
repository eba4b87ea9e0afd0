/* Registers the programs of defects.cu. */
#pragma once

#include "assertions.h"

#include <cuda_runtime.h>
#include <string.h>
#include <unistd.h>

enum { THREAD_COUNT = 256, BLOCK_COUNT = 4, ELEMENT_COUNT = THREAD_COUNT * BLOCK_COUNT };
enum { BUFFER_BYTES = ELEMENT_COUNT * sizeof(int) };

static const struct test_case *first_case;

struct test_case {
    const char *name;
    void (*run)(bool is_fixed);
    const test_case *next;

    test_case(const char *name, void (*run)(bool)) : name(name), run(run), next(first_case)
    {
        first_case = this;
    }
};

#define CASE(name, title)                                  \
    static void run_##name(bool is_fixed);                 \
    static const test_case name##_case(#name, run_##name); \
    static void run_##name(bool is_fixed)

/* A case that is one launch, on zeroed memory. */
#define KERNEL_CASE(name, title, block_count, thread_count)         \
    __global__ void name(int *data, int *flags, bool is_fixed);     \
    CASE(name, title)                                               \
    {                                                               \
        int *data = allocate_zeroed(), *flags = allocate_zeroed();  \
        name<<<block_count, thread_count>>>(data, flags, is_fixed); \
    }                                                               \
    __global__ void name(int *data, int *flags, bool is_fixed)

static int *allocate_buffer()
{
    int *buffer;
    ASSERT_SUCCESS(cudaMalloc(&buffer, BUFFER_BYTES));
    return buffer;
}

static int *allocate_zeroed()
{
    int *buffer = allocate_buffer();
    ASSERT_SUCCESS(cudaMemset(buffer, 0, BUFFER_BYTES));
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    return buffer;
}

static __device__ unsigned get_index()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}
