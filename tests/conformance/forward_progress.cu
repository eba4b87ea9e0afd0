/* Calls that must complete while a kernel or host function in another stream waits for the host. */
#include "scenario.h"

#include <cuda.h>
#include <pthread.h>
#include <unistd.h>

enum { SIZE = 20 * MIB, SMALL = 1000, TIMEOUT_SECONDS = 5 };

struct flags {
    volatile int started, released;
};

static flags *shared;
static cudaStream_t blocked_stream, other_stream;
static char *device, *pageable;
static void *last_freed;

__global__ void spin(flags *f)
{
    if (threadIdx.x == 0)
        for (f->started = 1; !f->released;)
            __nanosleep(10000);
    __syncthreads();
}

__global__ void idle(void)
{
}

static void block_with_kernel(void)
{
    spin<<<1, 1, 0, blocked_stream>>>(shared);
}

static void block_with_full_gpu(void)
{
    spin<<<4096, 1024, 0, blocked_stream>>>(shared);
}

/* Copies queued after the kernel may block the GPU's copy engines. */
static void block_with_queued_copies(void)
{
    static char *pinned, *other_device;
    if (!pinned)
        ASSERT_SUCCESS(cudaMallocHost(&pinned, 4 * MIB) || cudaMalloc(&other_device, 4 * MIB));
    block_with_kernel();
    ASSERT_SUCCESS(
        cudaMemcpyAsync(other_device, pinned, 4 * MIB, cudaMemcpyDefault, blocked_stream));
    ASSERT_SUCCESS(
        cudaMemcpyAsync(pinned, other_device, 4 * MIB, cudaMemcpyDefault, blocked_stream));
}

static void sleep_until_released(void *)
{
    for (shared->started = 1; !shared->released;)
        usleep(100);
}

static void block_with_host_function(void)
{
    ASSERT_SUCCESS(cudaLaunchHostFunc(blocked_stream, sleep_until_released, NULL));
}

static cudaError_t copy(void)
{
    pattern_fill(pageable, SIZE, 1);
    for (int i = 0; i < 2; i++) {
        ASSERT_SUCCESS(cudaMemcpyAsync(device, pageable, SIZE, cudaMemcpyDefault, other_stream));
        ASSERT_SUCCESS(cudaMemcpy(pageable + SIZE, device, SIZE, cudaMemcpyDefault));
    }
    return pattern_holds(pageable + SIZE, SIZE, 1) ? cudaSuccess : cudaErrorUnknown;
}

static cudaError_t copy_rows(void)
{
    ASSERT_SUCCESS(cudaMemcpy2DAsync(device, 4099, pageable, 4001, 4001, 4000, cudaMemcpyDefault,
                                     other_stream));
    return cudaMemcpy2DAsync(pageable, 4001, device, 4099, 4001, 4000, cudaMemcpyDefault,
                             other_stream);
}

static cudaError_t allocate(void)
{
    void *block;
    ASSERT_SUCCESS(cudaMalloc(&block, SMALL));
    ASSERT_SUCCESS(cudaMalloc(&block, SIZE));
    ASSERT_SUCCESS(cudaMallocHost(&block, MIB));
    return cudaMallocHost(&block, 64 * MIB);
}

static cudaError_t allocate_too_much(void)
{
    void *block;
    return cudaMalloc(&block, (size_t)1 << 40);
}

static cudaError_t measure_memory(void)
{
    size_t available, total;
    ASSERT_SUCCESS(cudaMemGetInfo(&available, &total));
    CUdeviceptr base;
    const bool is_released =
        cuMemGetAddressRange(&base, &total, (CUdeviceptr)last_freed) != CUDA_SUCCESS;
    return is_released ? cudaSuccess : cudaErrorUnknown;
}

static cudaError_t free_pooled(void)
{
    void *block;
    ASSERT_SUCCESS(cudaMallocAsync(&block, SMALL, other_stream) ||
                   cudaStreamSynchronize(other_stream));
    return cudaFree(block);
}

static cudaError_t launch(void)
{
    idle<<<1, 1, 0, other_stream>>>();
    return cudaGetLastError();
}

/* Populates the block cache. */
static void warm_up(void)
{
    for (int i = 0; i < 3; i++) {
        void *small, *large, *pinned;
        ASSERT_SUCCESS(cudaMalloc(&small, SMALL) || cudaMalloc(&large, SIZE) ||
                       cudaMallocHost(&pinned, MIB));
        ASSERT_SUCCESS(cudaFree(small) || cudaFree(large) || cudaFreeHost(pinned));
        last_freed = large;
    }
}

typedef cudaError_t action(void);

static void *run_action(void *function)
{
    return (void *)cudaGetErrorName(((action *)function)());
}

static void run_while_blocked(void (*block_stream)(void), const char *name, action *function)
{
    pthread_t thread;
    void *result;
    timespec deadline;
    warm_up();
    shared->started = shared->released = 0;
    for (block_stream(); !shared->started;)
        usleep(100);

    ASSERT_SUCCESS(pthread_create(&thread, NULL, run_action, (void *)function));
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += TIMEOUT_SECONDS;
    const bool timed_out = pthread_timedjoin_np(thread, &result, &deadline);
    shared->released = 1;
    ASSERT_FALSE(timed_out && pthread_join(thread, &result));
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    printf("%s: %s%s\n", name, (const char *)result, timed_out ? ", after waiting" : "");
}

#define RUN_WHILE_BLOCKED(function) run_while_blocked(block_stream, #function, function)

static void run_all_actions(void (*block_stream)(void))
{
    ASSERT_SUCCESS(cudaMallocHost(&shared, sizeof *shared));
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    ASSERT_SUCCESS(cudaStreamCreateWithFlags(&blocked_stream, cudaStreamNonBlocking));
    ASSERT_SUCCESS(cudaStreamCreateWithFlags(&other_stream, cudaStreamNonBlocking));
    pageable = (char *)allocate_pageable(2 * SIZE);
    /* The first launch loads the module, which may synchronize. */
    ASSERT_SUCCESS(launch());

    RUN_WHILE_BLOCKED(copy);
    RUN_WHILE_BLOCKED(copy_rows);
    RUN_WHILE_BLOCKED(allocate);
    RUN_WHILE_BLOCKED(allocate_too_much);
    RUN_WHILE_BLOCKED(measure_memory);
    RUN_WHILE_BLOCKED(free_pooled);
    RUN_WHILE_BLOCKED(launch);
}

UNRECORDED_SCENARIO(kernel)
{
    run_all_actions(block_with_kernel);
}

UNRECORDED_SCENARIO(full_gpu)
{
    run_all_actions(block_with_full_gpu);
}

UNRECORDED_SCENARIO(copies_behind)
{
    run_all_actions(block_with_queued_copies);
}

UNRECORDED_SCENARIO(host_function)
{
    run_all_actions(block_with_host_function);
}
