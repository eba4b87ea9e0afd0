/* Kernel launches, attributes and occupancy. */
#include "scenario.h"

#include <cooperative_groups.h>
#include <cuda.h>

extern "C" cudaError_t cudaLaunchKernel_ptsz(const void *, dim3, dim3, void **, size_t,
                                             cudaStream_t);
extern "C" cudaError_t __cudaLaunchKernel_ptsz(cudaKernel_t, dim3, dim3, void **, size_t,
                                               cudaStream_t);
extern "C" cudaError_t cudaLaunchCooperativeKernel_ptsz(const void *, dim3, dim3, void **, size_t,
                                                        cudaStream_t);
DECLARE_PER_THREAD_VARIANT(cudaLaunchKernelExC, cudaLaunchKernelExC_ptsz);

__global__ void add(int *total, int amount)
{
    atomicAdd(total, amount);
}

__global__ void add_then_double(int *total, int amount)
{
    atomicAdd(total, amount);
    cooperative_groups::this_grid().sync();
    if (cooperative_groups::this_grid().thread_rank() == 0)
        *total *= 2;
}

__global__ void __launch_bounds__(64) bounded(int *total, int amount)
{
    __shared__ int amounts[64];
    amounts[threadIdx.x] = amount;
    __syncthreads();
    *total = amounts[1];
}

static int *total;
static int amount = 1;
static void *arguments[] = {&total, &amount};
static const void *const ADD = (const void *)add;
static const void *const NO_KERNEL = (const void *)puts;

static int read_and_clear_total(void)
{
    int value;
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    ASSERT_SUCCESS(cudaMemcpy(&value, total, sizeof value, cudaMemcpyDeviceToHost));
    ASSERT_SUCCESS(cudaMemset(total, 0, sizeof value));
    return value;
}

static void set_up(void)
{
    ASSERT_SUCCESS(cudaMalloc(&total, sizeof *total));
}

static int launch_inside_arguments(void)
{
    add<<<3, 1>>>(total, 100);
    return 1;
}

static void test_launch_syntax(void)
{
    add<<<dim3(2, 3), 4>>>(total, launch_inside_arguments());
    PRINT_VALUE(read_and_clear_total());
    add<<<0, 1>>>(total, 1);
    PRINT_VALUE(cudaGetLastError());
    add<<<1, 2048>>>(total, 1);
    PRINT_VALUE(cudaGetLastError());
    /* Calls the kernel's host stub with no configuration pushed. */
    ((void (*)(int *, int))ADD)(total, 1);
    PRINT_VALUE(cudaGetLastError());
}

template <typename Launch> static void test_launch_function(const char *name, Launch launch)
{
    cudaKernel_t kernel;
    cudaFunction_t function;
    ASSERT_SUCCESS(cudaGetKernel(&kernel, ADD));
    ASSERT_SUCCESS(cudaGetFuncBySymbol(&function, ADD));
    puts(name);
    PRINT_CALL(launch(ADD, 2, 3, arguments, 0));
    PRINT_CALL(launch(kernel, 2, 5, arguments, 0));
    PRINT_CALL(launch(function, 2, 50, arguments, 0));
    PRINT_VALUE(read_and_clear_total());
    PRINT_CALL(launch(NULL, 1, 1, arguments, 0));
    PRINT_CALL(launch(NO_KERNEL, 1, 1, arguments, 0));
    PRINT_CALL(launch(NO_KERNEL, 0, 1, arguments, 0));
    PRINT_CALL(launch(ADD, 1, 1, NULL, 0));
    PRINT_CALL(launch(ADD, 0, 1, arguments, 0));
    PRINT_CALL(launch(ADD, 1, 0, arguments, 0));
    PRINT_CALL(launch(ADD, dim3(1, 65536), 1, arguments, 0));
    PRINT_CALL(launch(ADD, 1, dim3(1, 1, 65), arguments, 0));
    PRINT_CALL(launch(ADD, 1, dim3(64, 64), arguments, 0));
    PRINT_CALL(launch(kernel, 1, 2048, arguments, 0));
    PRINT_CALL(launch((const void *)bounded, 1, 128, arguments, 0));
    PRINT_CALL(launch(ADD, 1, 1, arguments, 100 << 10));
    PRINT_CALL(launch(ADD, 1, 1, arguments, (size_t)1 << 32));
    PRINT_VALUE(read_and_clear_total());
}

static cudaError_t launch_plain(const void *func, dim3 grid, dim3 block, void **args, size_t shared)
{
    return cudaLaunchKernel(func, grid, block, args, shared, NULL);
}

static cudaError_t launch_cooperative(const void *func, dim3 grid, dim3 block, void **args,
                                      size_t shared)
{
    return cudaLaunchCooperativeKernel(func, grid, block, args, shared, NULL);
}

static cudaError_t launch_with_config(const void *func, dim3 grid, dim3 block, void **args,
                                      size_t shared)
{
    const cudaLaunchConfig_t config = {grid, block, shared, NULL, NULL, 0};
    return cudaLaunchKernelExC(&config, func, args);
}

static void test_launch_attributes(void)
{
    cudaLaunchAttribute attribute = {};
    cudaLaunchConfig_t config = {4, 32, 0, NULL, &attribute, 1};
    int occupancy = 0;
    attribute.id = cudaLaunchAttributeCooperative;
    attribute.val.cooperative = 1;
    PRINT_CALL(cudaLaunchKernelExC(&config, (const void *)add_then_double, arguments));
    PRINT_VALUE(read_and_clear_total());
    PRINT_CALL(launch_cooperative((const void *)add_then_double, 1 << 20, 32, arguments, 0));

    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {2, 1, 1};
    PRINT_CALL(cudaLaunchKernelExC(&config, ADD, arguments));
    PRINT_VALUE(read_and_clear_total());
    PRINT_CALL(cudaOccupancyMaxActiveClusters(&occupancy, ADD, &config));
    PRINT_VALUE(occupancy);
    PRINT_CALL(cudaOccupancyMaxPotentialClusterSize(&occupancy, ADD, &config));
    PRINT_VALUE(occupancy);
    PRINT_CALL(cudaOccupancyMaxActiveClusters(NULL, ADD, &config));
    PRINT_CALL(cudaOccupancyMaxActiveClusters(&occupancy, NULL, &config));
    PRINT_CALL(cudaOccupancyMaxPotentialClusterSize(&occupancy, NO_KERNEL, &config));
    attribute.val.clusterDim = {3, 1, 1};
    PRINT_CALL(cudaLaunchKernelExC(&config, ADD, arguments));
    attribute.id = (cudaLaunchAttributeID)999;
    PRINT_CALL(cudaLaunchKernelExC(&config, ADD, arguments));
}

#if CUDART_VERSION < 13000
static void test_multi_device_launch(void)
{
    cudaLaunchParams launch = {(void *)add_then_double, 2, 8, arguments, 0, NULL};
    PRINT_CALL(cudaLaunchCooperativeKernelMultiDevice(&launch, 1, 0));
    ASSERT_SUCCESS(cudaStreamCreate(&launch.stream));
    PRINT_CALL(cudaLaunchCooperativeKernelMultiDevice(&launch, 1, 0));
    PRINT_VALUE(read_and_clear_total());
    PRINT_CALL(cudaLaunchCooperativeKernelMultiDevice(NULL, 1, 0));
    PRINT_CALL(cudaLaunchCooperativeKernelMultiDevice(&launch, 0, 0));
    PRINT_CALL(cudaLaunchCooperativeKernelMultiDevice(&launch, 99, 0));
    PRINT_CALL(cudaLaunchCooperativeKernelMultiDevice(&launch, 1, 99));
    launch.blockDim = 2048;
    PRINT_CALL(cudaLaunchCooperativeKernelMultiDevice(&launch, 1, 0));
    launch.func = NULL;
    PRINT_CALL(cudaLaunchCooperativeKernelMultiDevice(&launch, 1, 0));
}
#endif

static void test_per_thread_variants(void)
{
    const cudaLaunchConfig_t config = {1, 1, 0, NULL, NULL, 0};
    cudaKernel_t kernel;
    cudaGraph_t graph;
    size_t nodes;
    ASSERT_SUCCESS(cudaGetKernel(&kernel, ADD));
    ASSERT_SUCCESS(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    PRINT_CALL(cudaLaunchKernel_ptsz(ADD, 1, 1, arguments, 0, NULL));
    PRINT_CALL(__cudaLaunchKernel_ptsz(kernel, 1, 1, arguments, 0, NULL));
    PRINT_CALL(cudaLaunchCooperativeKernel_ptsz(ADD, 1, 1, arguments, 0, NULL));
    PRINT_CALL(cudaLaunchKernelExC_ptsz(&config, ADD, arguments));
    ASSERT_SUCCESS(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    ASSERT_SUCCESS(cudaGraphGetNodes(graph, NULL, &nodes));
    PRINT_VALUE(nodes);
}

/* Calls each launch function in `stream`, first directly and then during a capture. */
static void launch_in_stream(cudaStream_t stream)
{
    const cudaLaunchConfig_t config = {1, 20, 0, stream, NULL, 0};
    cudaGraph_t graph;
    for (int capturing = 0; capturing < 2; capturing++) {
        if (capturing)
            ASSERT_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        PRINT_CALL(cudaLaunchKernel(ADD, 1, 20, arguments, 0, stream));
        PRINT_CALL(cudaLaunchCooperativeKernel(ADD, 1, 20, arguments, 0, stream));
        PRINT_CALL(cudaLaunchKernelExC(&config, ADD, arguments));
    }
    size_t nodes = 0;
    if (PRINT_CALL(cudaStreamEndCapture(stream, &graph)) == cudaSuccess)
        ASSERT_SUCCESS(cudaGraphGetNodes(graph, NULL, &nodes));
    PRINT_VALUE(nodes);
}

static void test_green_context_stream(void)
{
    CUdevResource all, part;
    CUdevResourceDesc description;
    CUgreenCtx green;
    CUcontext converted;
    CUstream stream;
    unsigned count = 1;
    ASSERT_SUCCESS(cuDeviceGetDevResource(0, &all, CU_DEV_RESOURCE_TYPE_SM));
    ASSERT_SUCCESS(cuDevSmResourceSplitByCount(&part, &count, &all, NULL, 0, 8));
    ASSERT_SUCCESS(cuDevResourceGenerateDesc(&description, &part, 1));
    ASSERT_SUCCESS(cuGreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
    ASSERT_SUCCESS(cuGreenCtxStreamCreate(&stream, green, CU_STREAM_NON_BLOCKING, 0));
    launch_in_stream(stream);
    ASSERT_SUCCESS(cudaStreamSynchronize(stream));
    PRINT_VALUE(read_and_clear_total());

    CUcontext current;
    ASSERT_SUCCESS(cuCtxFromGreenCtx(&converted, green) || cuCtxPushCurrent(converted));
    launch_in_stream(stream);
    ASSERT_SUCCESS(cudaStreamSynchronize(stream) || cuCtxGetCurrent(&current));
    PRINT_VALUE(current == converted);
    ASSERT_SUCCESS(cudaSetDevice(0) || cuCtxGetCurrent(&current));
    PRINT_VALUE(current == converted);
    ASSERT_SUCCESS(cuCtxPopCurrent(NULL));
    PRINT_VALUE(read_and_clear_total());
}

static void test_other_context_stream(void)
{
    CUcontext other;
    cudaStream_t stream;
#if CUDA_VERSION >= 13000
    ASSERT_SUCCESS(cuCtxCreate(&other, NULL, 0, 0));
#else
    ASSERT_SUCCESS(cuCtxCreate(&other, 0, 0));
#endif
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    set_up();
    add<<<1, 7, 0, stream>>>(total, 1);
    PRINT_VALUE(read_and_clear_total());
    ASSERT_SUCCESS(cuCtxPopCurrent(NULL));
    add<<<1, 9, 0, stream>>>(total, 1);
    PRINT_VALUE(cudaGetLastError());
    launch_in_stream(stream);
    ASSERT_SUCCESS(cuCtxPushCurrent(other));
    PRINT_VALUE(read_and_clear_total());
    ASSERT_SUCCESS(cuCtxDestroy(other));
    set_up();
}

UNRECORDED_SCENARIO(launches)
{
    set_up();
    test_launch_syntax();
    test_launch_function("cudaLaunchKernel", launch_plain);
    test_launch_function("cudaLaunchCooperativeKernel", launch_cooperative);
    test_launch_function("cudaLaunchKernelExC", launch_with_config);
    test_per_thread_variants();
    test_other_context_stream();
}

GPU_SCENARIO(grids_clusters_and_green_contexts)
{
    set_up();
    test_launch_attributes();
    test_green_context_stream();
#if CUDART_VERSION < 13000
    test_multi_device_launch();
#endif
}

/* The register count is ptxas's choice. */
GPU_SCENARIO(register_count)
{
    cudaFuncAttributes attributes;
    PRINT_CALL(cudaFuncGetAttributes(&attributes, (const void *)bounded));
    PRINT_VALUE(attributes.numRegs);
}

static void print_attributes(const void *func)
{
    cudaFuncAttributes a;
    memset(&a, 0x55, sizeof a);
    PRINT_CALL(cudaFuncGetAttributes(&a, func));
    a.numRegs = a.numRegs > 0 && a.numRegs < 256;
    for (size_t i = 0; i < sizeof a / sizeof(int); i++)
        printf(" %x", ((const unsigned *)&a)[i]);
    putchar('\n');
}

static void query_function(const char *label, const void *func)
{
    const char *name = "";
    size_t offset = 9, size = 9;
    cudaKernel_t kernel;
    cudaFunction_t function;
    int blocks = -1;
    puts(label);
    print_attributes(func);
    PRINT_CALL(cudaFuncGetName(&name, func));
    puts(name);
    PRINT_CALL(cudaFuncGetParamInfo(func, 1, &offset, &size));
    printf("%zu %zu\n", offset, size);
    PRINT_CALL(cudaGetKernel(&kernel, func));
    PRINT_CALL(cudaGetFuncBySymbol(&function, func));
    PRINT_CALL(cudaFuncSetAttribute(func, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
    PRINT_CALL(cudaFuncSetCacheConfig(func, cudaFuncCachePreferL1));
    PRINT_CALL(cudaFuncSetSharedMemConfig(func, cudaSharedMemBankSizeEightByte));
    PRINT_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, func, 64, 1000));
    PRINT_VALUE(blocks);
    PRINT_CALL(cudaOccupancyAvailableDynamicSMemPerBlock(&size, func, 2, 64));
    PRINT_VALUE(size);
}

static void test_invalid_queries(void)
{
    size_t offset, size;
    int blocks = -1;
    PRINT_CALL(cudaFuncGetAttributes(NULL, ADD));
    PRINT_CALL(cudaFuncGetAttributes(NULL, NULL));
    PRINT_CALL(cudaFuncGetName(NULL, ADD));
    PRINT_CALL(cudaGetKernel(NULL, ADD));
    PRINT_CALL(cudaFuncGetParamInfo(ADD, 2, &offset, &size));
    PRINT_CALL(cudaFuncGetParamInfo(ADD, 0, &offset, NULL));
    PRINT_CALL(cudaFuncGetParamInfo(ADD, 0, NULL, &size));
    PRINT_CALL(cudaFuncSetCacheConfig(ADD, (cudaFuncCache)9));
    PRINT_CALL(cudaFuncSetSharedMemConfig(ADD, (cudaSharedMemConfig)9));
    PRINT_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(NULL, ADD, 64, 0));
    PRINT_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, ADD, 0, 0));
    PRINT_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, ADD, 4096, 0));
    PRINT_VALUE(blocks);
    PRINT_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, ADD, 64, 0, 1));
    PRINT_VALUE(blocks);
    PRINT_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, ADD, 64, 0, 2));
    PRINT_CALL(cudaOccupancyAvailableDynamicSMemPerBlock(&size, ADD, 0, 64));
    PRINT_CALL(cudaOccupancyAvailableDynamicSMemPerBlock(&size, ADD, 999, 64));
}

static void set_attributes(void)
{
    cudaFunction_t function;
    for (int attribute = 0; attribute <= 17; attribute++)
        printf(" %d,%d", cudaFuncSetAttribute(ADD, (cudaFuncAttribute)attribute, -5),
               cudaFuncSetAttribute(ADD, (cudaFuncAttribute)attribute, 1));
    PRINT_VALUE(cudaGetLastError());
    PRINT_CALL(cudaFuncSetAttribute(ADD, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    PRINT_CALL(cudaFuncSetAttribute(ADD, cudaFuncAttributeMaxDynamicSharedMemorySize, 70 << 10));
    PRINT_CALL(launch_plain(ADD, 1, 1, arguments, 70 << 10));
    print_attributes(ADD);

    ASSERT_SUCCESS(cudaGetFuncBySymbol(&function, ADD));
    ASSERT_SUCCESS(
        cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60 << 10));
    print_attributes(ADD);
    PRINT_CALL(cudaFuncSetAttribute(ADD, cudaFuncAttributeMaxDynamicSharedMemorySize, 80 << 10));
    print_attributes(ADD);
    ASSERT_SUCCESS(cudaDeviceReset());
    print_attributes(ADD);
}

UNRECORDED_SCENARIO(attributes)
{
    cudaKernel_t kernel;
    cudaFunction_t function;
    set_up();
    ASSERT_SUCCESS(cudaGetKernel(&kernel, (const void *)bounded));
    ASSERT_SUCCESS(cudaGetFuncBySymbol(&function, (const void *)bounded));
    query_function("a host address", (const void *)bounded);
    query_function("a cudaKernel_t", kernel);
    query_function("a cudaFunction_t", function);
    query_function("null", NULL);
    query_function("no kernel", NO_KERNEL);
    test_invalid_queries();
    set_attributes();
}

static void reallocate_blocks(void)
{
    void *block;
    for (int i = 0; i < 3; i++) {
        ASSERT_SUCCESS(cudaMalloc(&block, 4 << 20));
        ASSERT_SUCCESS(cudaFree(block));
    }
}

UNRECORDED_SCENARIO(fault)
{
    enum { SIZE = 40 << 20 };
    void *block, *live_block, *host = allocate_pageable(SIZE);
    cudaFuncAttributes attributes;
    cudaPointerAttributes pointer_attributes;
    int device;
    ASSERT_SUCCESS(cudaMalloc(&block, SIZE));
    ASSERT_SUCCESS(cudaMemcpy(block, host, SIZE, cudaMemcpyHostToDevice));
    reallocate_blocks();
    ASSERT_SUCCESS(cudaMalloc(&live_block, 4 << 20));
    reallocate_blocks();

    add<<<1, 1>>>(NULL, 1);
    PRINT_CALL(cudaMemcpy(host, block, SIZE, cudaMemcpyDeviceToHost));
    PRINT_CALL(cudaMemcpy(block, host, SIZE, cudaMemcpyHostToDevice));
    PRINT_CALL(cudaMemcpy(block, host, 0, cudaMemcpyHostToDevice));
    PRINT_CALL(cudaMalloc(&block, 4 << 20));
    PRINT_CALL(cudaMalloc(&block, 0));
    PRINT_CALL(cudaFree(live_block));
    PRINT_CALL(cudaFree(NULL));
    PRINT_CALL(cudaMallocHost(&block, 64 << 20));
    PRINT_CALL(cudaPointerGetAttributes(&pointer_attributes, live_block));
    PRINT_VALUE(pointer_attributes.type);
    PRINT_CALL(cudaFuncGetAttributes(&attributes, ADD));
    PRINT_CALL(launch_plain(ADD, 1, 1, arguments, 0));
    PRINT_CALL(cudaGetDevice(&device));
    PRINT_CALL(cudaSetDevice(0));
    PRINT_CALL(cudaDeviceSynchronize());
    PRINT_CALL(cudaDeviceReset());
}
