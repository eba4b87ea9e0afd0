/* Calls that have fast paths, made during a capture in each mode. A fast path's internal driver
 * calls must not invalidate a capture that the plain call leaves valid. */
#include "scenario.h"

#include <cuda.h>

enum { SIZE = 17 * MIB, LARGE = 64 * MIB };

static cudaStream_t captured, other;
static char *pageable;
static void *device, *block, *pinned;

static cudaError_t copy(void)
{
    ASSERT_SUCCESS(cudaMemcpyAsync(device, pageable, SIZE, cudaMemcpyDefault, other));
    return cudaMemcpy(pageable, device, SIZE, cudaMemcpyDefault);
}

static cudaError_t allocate(void)
{
    return cudaMalloc(&(void *){NULL}, MIB + 1);
}

static cudaError_t allocate_too_much(void)
{
    return cudaMalloc(&(void *){NULL}, (size_t)1 << 40);
}

static cudaError_t allocate_pinned(void)
{
    return cudaMallocHost(&(void *){NULL}, MIB);
}

static cudaError_t allocate_large_pinned(void)
{
    void *large;
    const cudaError_t error = cudaMallocHost(&large, LARGE);
    return error ? error : cudaFreeHost(large);
}

static cudaError_t release(void)
{
    return cudaFree(block);
}

static cudaError_t release_pinned(void)
{
    return cudaFreeHost(pinned);
}

static cudaError_t measure_memory(void)
{
    size_t available, total;
    return cudaMemGetInfo(&available, &total);
}

#define ACTION(function)    \
    {                       \
#function, function \
    }
static const struct action {
    const char *name;
    cudaError_t (*function)(void);
} actions[] = {
    ACTION(copy),           ACTION(allocate),        ACTION(allocate_too_much),
    ACTION(release),        ACTION(allocate_pinned), ACTION(allocate_large_pinned),
    ACTION(release_pinned), ACTION(measure_memory),
};

/* Leaves one cached block and one live block of each kind. */
static void warm_up(void)
{
    void *blocks[2], *pinned_blocks[2];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 2; i++)
            ASSERT_SUCCESS(cudaMalloc(&blocks[i], MIB + 1) ||
                           cudaMallocHost(&pinned_blocks[i], MIB));
        for (int i = 0; i < 2; i++)
            ASSERT_SUCCESS(cudaFree(blocks[i]) || cudaFreeHost(pinned_blocks[i]));
    }
    ASSERT_SUCCESS(cudaMalloc(&block, MIB + 1) || cudaMallocHost(&pinned, MIB));
}

static void run_action(void *action)
{
    printf(" %d", ((const struct action *)action)->function());
}

/* Prints the results of the action and of cudaStreamEndCapture, separated by a slash. */
static void run_during_capture(const struct action *action, int mode, bool by_driver,
                               bool in_other_thread)
{
    cudaGraph_t graph;
    warm_up();
    ASSERT_SUCCESS(by_driver
                       ? (int)cuStreamBeginCapture(captured, (CUstreamCaptureMode)mode)
                       : (int)cudaStreamBeginCapture(captured, (enum cudaStreamCaptureMode)mode));
    if (in_other_thread)
        run_in_thread(run_action, (void *)action);
    else
        run_action((void *)action);
    printf("/%d", cudaStreamEndCapture(captured, &graph));
}

SCENARIO(modes)
{
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    ASSERT_SUCCESS(cudaStreamCreateWithFlags(&captured, cudaStreamNonBlocking));
    ASSERT_SUCCESS(cudaStreamCreate(&other));
    pageable = allocate_pageable(SIZE);
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        printf("%s:", actions[i].name);
        for (int mode = cudaStreamCaptureModeGlobal; mode <= cudaStreamCaptureModeRelaxed; mode++)
            for (int variant = 0; variant < 4; variant++)
                run_during_capture(&actions[i], mode, variant & 1, variant & 2);
        putchar('\n');
    }
}
