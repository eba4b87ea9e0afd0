/* Pageable copies beside other streams' work, other threads and the program's signal handler. */
#include "measure.h"

#include <atomic>
#include <signal.h>
#include <thread>
#include <unistd.h>
#include <vector>

enum { ARENA_SIZE = 600 * MB, BACKGROUND_SIZE = 500 * MB };

static char *arena, *device;

static void copy_next(size_t size, cudaMemcpyKind kind)
{
    static size_t offset;
    offset = offset + 2 * size > ARENA_SIZE ? 0 : offset + size;
    ASSERT_SUCCESS(kind == cudaMemcpyHostToDevice ? cudaMemcpy(device, arena + offset, size, kind)
                                                  : cudaMemcpy(arena + offset, device, size, kind));
}

static void measure_copies(const char *circumstance)
{
    for (const size_t size : {2 * MIB, 64 * MIB}) {
        MEASURE("contention", "%s to the device, %s", size_text(size), circumstance)
            copy_next(size, cudaMemcpyHostToDevice);
        MEASURE("contention", "%s from the device, %s", size_text(size), circumstance)
            copy_next(size, cudaMemcpyDeviceToHost);
    }
}

static void measure_behind_large_copy()
{
    char *pinned, *target;
    cudaStream_t background, stream;
    ASSERT_SUCCESS(cudaMallocHost(&pinned, BACKGROUND_SIZE) ||
                   cudaMalloc(&target, BACKGROUND_SIZE));
    ASSERT_SUCCESS(cudaStreamCreateWithFlags(&background, cudaStreamNonBlocking) ||
                   cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const auto start_large_copy = [&] {
        ASSERT_SUCCESS(cudaDeviceSynchronize() || cudaMemcpyAsync(target, pinned, BACKGROUND_SIZE,
                                                                  cudaMemcpyDefault, background));
    };
    MEASURE_AFTER(start_large_copy(), "contention", "2.1 MB to the device, behind a large copy")
        copy_next(2 * MIB, cudaMemcpyHostToDevice);
    MEASURE_AFTER(start_large_copy(), "contention", "the same with cudaMemcpyAsync")
        ASSERT_SUCCESS(cudaMemcpyAsync(device, arena, 2 * MIB, cudaMemcpyHostToDevice, stream));
    ASSERT_SUCCESS(cudaFreeHost(pinned) || cudaFree(target));
}

__global__ static void spin_for_cycles(long long cycle_count)
{
    for (const long long start = clock64(); clock64() - start < cycle_count;)
        continue;
}

static void measure_beside_kernels()
{
    std::atomic<bool> is_done(false);
    std::thread launcher([&] {
        while (!is_done) {
            spin_for_cycles<<<1, 1>>>(2000000);
            ASSERT_SUCCESS(cudaStreamSynchronize(nullptr));
        }
    });
    measure_copies("beside 1 ms kernels in the legacy stream");
    is_done = true;
    launcher.join();
}

static void measure_on_busy_host()
{
    std::atomic<bool> is_done(false);
    std::vector<std::thread> spinners(std::thread::hardware_concurrency() - 1);
    for (std::thread &spinner : spinners)
        spinner = std::thread([&] {
            while (!is_done)
                continue;
        });
    measure_copies("with all other CPUs in use");
    is_done = true;
    for (std::thread &spinner : spinners)
        spinner.join();
}

GPU_SCENARIO(contention)
{
    arena = (char *)memset(allocate_pageable(ARENA_SIZE), 1, ARENA_SIZE);
    ASSERT_SUCCESS(cudaMalloc(&device, 64 * MIB));
    for (int i = 0; i < 6; i++)
        copy_next(64 * MIB, cudaMemcpyDeviceToHost);
    measure_behind_large_copy();
    measure_beside_kernels();
    measure_on_busy_host();

    signal(SIGSEGV, _exit);
    measure_copies("with a SIGSEGV handler");
    signal(SIGSEGV, SIG_DFL);
    ASSERT_SUCCESS(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    measure_copies("with blocking synchronization");
}
