/* __device__, __constant__ and __managed__ variables, in separately compiled code. */
#include "scenario.h"

#include <cuda.h>

typedef cudaError_t copy_to(const void *, const void *, size_t, size_t, cudaMemcpyKind);
typedef cudaError_t copy_from(void *, const void *, size_t, size_t, cudaMemcpyKind);
extern "C" copy_to cudaMemcpyToSymbol_ptds;
extern "C" copy_from cudaMemcpyFromSymbol_ptds;
extern "C" cudaError_t cudaMemcpyToSymbolAsync_ptsz(const void *, const void *, size_t, size_t,
                                                    cudaMemcpyKind, cudaStream_t);
extern "C" cudaError_t cudaMemcpyFromSymbolAsync_ptsz(void *, const void *, size_t, size_t,
                                                      cudaMemcpyKind, cudaStream_t);

enum { LARGE = 6 << 20 };
#define UP cudaMemcpyHostToDevice
#define DOWN cudaMemcpyDeviceToHost

__device__ int numbers[4] = {1, 2, 3, 4};
__device__ char large[LARGE];
__constant__ int factor = 10;
__managed__ int shared_total = 7;

__global__ void child(int index)
{
    atomicAdd(&shared_total, numbers[index] * factor);
}

__global__ void parent(void)
{
    child<<<1, 1>>>((int)threadIdx.x);
}

GPU_SCENARIO(dynamic_parallelism)
{
    parent<<<1, 4>>>();
    PRINT_CALL(cudaDeviceSynchronize());
    PRINT_VALUE(shared_total);
}

static int run_kernels(void)
{
    shared_total = 0;
    for (int index = 0; index < 4; index++)
        child<<<1, 1>>>(index);
    ASSERT_SUCCESS(cudaGetLastError());
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    return shared_total;
}

static void print_symbol(const char *label, const void *symbol)
{
    void *address = NULL;
    size_t size = 0;
    int value = 0;
    puts(label);
    PRINT_CALL(cudaGetSymbolAddress(&address, symbol));
    PRINT_CALL(cudaGetSymbolSize(&size, symbol));
    PRINT_CALL(cudaMemcpyFromSymbol(&value, symbol, sizeof value, 0, DOWN));
    printf("%d %zu %d\n", address != NULL, size, value);
    PRINT_CALL(cudaMemcpyToSymbol(symbol, &value, 0, 0, UP));
}

static void test_symbol_copies(void)
{
    const void *symbol = numbers;
    int values[5] = {50, 60}, *on_device;
    ASSERT_SUCCESS(cudaMalloc(&on_device, sizeof values));
    PRINT_CALL(cudaMemcpyToSymbol(symbol, values, 8, 4, UP));
    PRINT_CALL(
        cudaMemcpyToSymbolAsync((const void *)&factor, values, 4, 0, cudaMemcpyDefault, NULL));
    PRINT_CALL(cudaMemcpyFromSymbolAsync(on_device, symbol, 4, 4, cudaMemcpyDeviceToDevice, NULL));
    PRINT_CALL(cudaMemcpyToSymbol(symbol, on_device, 4, 0, cudaMemcpyDeviceToDevice));
    PRINT_VALUE(run_kernels());
    PRINT_CALL(cudaMemcpyToSymbol(symbol, values, 17, 0, UP));
    PRINT_CALL(cudaMemcpyToSymbol(symbol, values, 4, 13, UP));
    PRINT_CALL(cudaMemcpyToSymbol(symbol, values, 4, (size_t)-2, UP));
    PRINT_CALL(cudaMemcpyToSymbol(symbol, values, 0, 99, DOWN));
    PRINT_CALL(cudaMemcpyToSymbol(symbol, values, 4, 0, DOWN));
    PRINT_CALL(cudaMemcpyToSymbol(symbol, values, 17, 0, DOWN));
    PRINT_CALL(cudaMemcpyToSymbol(symbol, NULL, 4, 0, UP));
    PRINT_CALL(cudaMemcpyFromSymbol(values, symbol, 4, 0, UP));
    PRINT_CALL(cudaMemcpyFromSymbol(values, symbol, 4, 0, cudaMemcpyHostToHost));
    PRINT_CALL(cudaMemcpyFromSymbolAsync(values, symbol, 17, 0, DOWN, NULL));
    PRINT_CALL(cudaMemcpyFromSymbol(NULL, symbol, 4, 0, DOWN));

    char *host = (char *)allocate_pageable(LARGE);
    for (unsigned round = 0; round < 4; round++) {
        pattern_fill(host, LARGE - 1, round);
        ASSERT_SUCCESS(cudaMemcpyToSymbol((const void *)large, host, LARGE - 1, 1, UP));
        memset(host, 0, LARGE);
        ASSERT_SUCCESS(cudaMemcpyFromSymbol(host, (const void *)large, LARGE - 1, 1, DOWN));
        PRINT_VALUE(pattern_holds(host, LARGE - 1, round));
    }
}

static void test_per_thread_variants(void)
{
    cudaStream_t other;
    int value = 5;
    ASSERT_SUCCESS(cudaStreamCreate(&other));
    struct gate *gate = gate_close(other);
    PRINT_CALL(cudaMemcpyToSymbol_ptds(numbers, &value, 4, 0, UP));
    PRINT_CALL(cudaMemcpyToSymbolAsync_ptsz(numbers, &value, 4, 4, UP, NULL));
    PRINT_CALL(cudaMemcpyFromSymbol_ptds(&value, numbers, 4, 4, DOWN));
    PRINT_CALL(cudaMemcpyFromSymbolAsync_ptsz(&value, numbers, 4, 0, DOWN, NULL));
    PRINT_VALUE(gate_is_closed(gate));
    gate_open(gate);
}

static void test_per_context_instances(void)
{
    CUcontext other;
#if CUDA_VERSION >= 13000
    ASSERT_SUCCESS(cuCtxCreate(&other, NULL, 0, 0));
#else
    ASSERT_SUCCESS(cuCtxCreate(&other, 0, 0));
#endif
    print_symbol("in another context", numbers);
    ASSERT_SUCCESS(cuCtxDestroy(other));
    print_symbol("back in the first", numbers);
    ASSERT_SUCCESS(cudaDeviceReset());
    print_symbol("after a reset", numbers);
    PRINT_VALUE(run_kernels());
}

UNRECORDED_SCENARIO(use)
{
    int local = 0;
    PRINT_VALUE(shared_total);
    PRINT_VALUE(run_kernels());
    print_symbol("a device variable", numbers);
    print_symbol("a constant", &factor);
    print_symbol("a managed variable", &shared_total);
    print_symbol("inside a variable", numbers + 1);
    print_symbol("a kernel", (const void *)parent);
    print_symbol("a host variable", &local);
    print_symbol("null", NULL);
    PRINT_CALL(cudaLaunchKernel((const void *)numbers, 1, 1, NULL, 0, NULL));
    test_symbol_copies();
    test_per_thread_variants();
    test_per_context_instances();
}
