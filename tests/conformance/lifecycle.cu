/* Device code across dlopen, dlclose, fork and exit. */
#include "scenario.h"

#include <atomic>
#include <dlfcn.h>
#include <initializer_list>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SIZE = 20 * MIB };

__global__ void store(int *destination, int value)
{
    *destination = value;
}

static size_t get_mapped_page_count(void)
{
    size_t pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    ASSERT_FALSE(!file || fscanf(file, "%zu", &pages) != 1 || fclose(file));
    return pages;
}

static int use_plugin(int amount, bool reset)
{
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    ASSERT_TRUE(plugin);
    const auto add = (int (*)(int))dlsym(plugin, "plugin_add");
    add(amount);
    const int result = add(amount);
    ASSERT_FALSE(reset && cudaDeviceReset());
    ASSERT_SUCCESS(dlclose(plugin));
    ASSERT_FALSE(dlopen("./plugin.so", RTLD_NOW | RTLD_NOLOAD));
    return result;
}

static void reload_plugin(int cycles)
{
    PRINT_VALUE(use_plugin(1, false));
    PRINT_VALUE(use_plugin(2, true));
    PRINT_VALUE(use_plugin(3, false));
    const size_t before = get_mapped_page_count();
    for (int i = 0; i < cycles; i++)
        ASSERT_TRUE(use_plugin(i, false) == 2100 + 2 * i);
    PRINT_VALUE(get_mapped_page_count() < before + 4096);
}

UNRECORDED_SCENARIO(reopened_library)
{
    reload_plugin(100);
}

UNRECORDED_SCENARIO(eager_loading)
{
    setenv("CUDA_MODULE_LOADING", "EAGER", 1);
    reload_plugin(3);
}

static void copy_under_limit(int resource, rlim_t soft_limit, char *device, char *pageable)
{
    rlimit before;
    ASSERT_SUCCESS(getrlimit(resource, &before));
    const rlimit low = {soft_limit, before.rlim_max};
    ASSERT_SUCCESS(setrlimit(resource, &low));
    pattern_fill(pageable, SIZE, resource);
    PRINT_CALL(cudaMemcpy(device, pageable, SIZE, cudaMemcpyDefault));
    PRINT_CALL(cudaMemcpy(pageable + SIZE, device, SIZE, cudaMemcpyDefault));
    PRINT_VALUE(pattern_holds(pageable + SIZE, SIZE, resource));
    ASSERT_SUCCESS(setrlimit(resource, &before));
}

GPU_SCENARIO(low_limits)
{
    char *device, *pageable = (char *)allocate_pageable(2 * SIZE);
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    copy_under_limit(RLIMIT_AS, get_mapped_page_count() * getpagesize() + 4 * MIB, device,
                     pageable);
    copy_under_limit(RLIMIT_MEMLOCK, 0, device, pageable);
}

static std::atomic<int> copy_count;

/* These loops ignore errors, since the process exits while they run. */
static void *run_copy_loop(void *device)
{
    for (void *pageable = allocate_pageable(SIZE);; copy_count++) {
        cudaMemcpy(device, pageable, SIZE, cudaMemcpyDefault);
        cudaMemcpy(pageable, device, SIZE, cudaMemcpyDefault);
    }
}

static void *run_launch_loop(void *device)
{
    for (;;) {
        store<<<1, 1, 0, cudaStreamPerThread>>>((int *)device, 1);
        cudaStreamSynchronize(cudaStreamPerThread);
    }
}

static void *run_allocation_loop(void *)
{
    for (void *block;;) {
        if (cudaMalloc(&block, SIZE) == cudaSuccess)
            cudaFree(block);
        if (cudaMallocHost(&block, SIZE) == cudaSuccess)
            cudaFreeHost(block);
    }
}

static void call_in_child(void *device)
{
    store<<<1, 1>>>((int *)device, 1);
    PRINT_CALL(cudaMemset(device, 0, 1));
    PRINT_CALL(cudaFree(device));
}

static void fork_during_concurrent_calls(void *)
{
    void *device;
    pthread_t thread;
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    for (auto loop : {run_copy_loop, run_launch_loop, run_allocation_loop})
        ASSERT_SUCCESS(pthread_create(&thread, NULL, loop, device));
    while (copy_count < 5)
        usleep(1000);
    print_child_status(call_in_child, device);
    for (const int before = copy_count; copy_count < before + 3;)
        usleep(1000);
}

GPU_SCENARIO(fork_during_calls)
{
    print_child_status(fork_during_concurrent_calls, NULL);
}

static void exit_during_concurrent_calls(void *)
{
    fork_during_concurrent_calls(NULL);
    exit(EXIT_SUCCESS);
}

OWN_SCENARIO(exit_during_calls)
{
    for (int i = 0; i < 3; i++)
        ASSERT_SUCCESS(print_child_status(exit_during_concurrent_calls, NULL));
}
