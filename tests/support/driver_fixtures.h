/* Fixtures for the emulator's tests, which call the driver API directly. */
#pragma once

#include "suite.h"

#include <cuda.h>
#include <semaphore.h>
#include <stdlib.h>

static inline CUcontext activate_primary_context(CUdevice device)
{
    CUcontext context;
    ASSERT_SUCCESS(cuInit(0));
    ASSERT_SUCCESS(cuDevicePrimaryCtxRetain(&context, device));
    ASSERT_SUCCESS(cuCtxSetCurrent(context));
    return context;
}

static inline CUstream create_driver_stream(unsigned flags)
{
    CUstream stream;
    ASSERT_SUCCESS(cuStreamCreate(&stream, flags));
    return stream;
}

static inline CUdeviceptr allocate_device_memory(size_t size)
{
    CUdeviceptr block;
    ASSERT_SUCCESS(cuMemAlloc(&block, size));
    return block;
}

static inline size_t get_free_memory(void)
{
    size_t available, total;
    ASSERT_SUCCESS(cuMemGetInfo(&available, &total));
    return available;
}

static inline void wait_for_semaphore(void *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static inline void post_semaphore(void *semaphore)
{
    sem_post(semaphore);
}

/* Blocks `stream` until `gate` is posted. */
static inline void block_stream(CUstream stream, sem_t *gate)
{
    sem_init(gate, 0, 0);
    ASSERT_SUCCESS(cuLaunchHostFunc(stream, wait_for_semaphore, gate));
}
