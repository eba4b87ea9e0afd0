/* Cases that call the driver API. */
#include "test_program.h"

#include <cuda.h>
#include <cudaTypedefs.h>

static const char kernel_ptx[] = ".version 8.0\n.target sm_75\n.address_size 64\n"
                                 ".visible .entry _Z5emptyv() { ret; }\n";

static char host_buffer[256];

static void use_primary_context(void)
{
    CUcontext context;
    ASSERT_SUCCESS(cuInit(0));
    ASSERT_SUCCESS(cuDevicePrimaryCtxRetain(&context, 0));
    ASSERT_SUCCESS(cuCtxSetCurrent(context));
}

static CUfunction load_kernel(CUmodule *module)
{
    CUfunction function;
    ASSERT_SUCCESS(cuModuleLoadData(module, kernel_ptx));
    ASSERT_SUCCESS(cuModuleGetFunction(&function, *module, "_Z5emptyv"));
    return function;
}

static void capture_and_launch(CUfunction function, CUstream stream)
{
    CUgraph graph;
    CUgraphExec executable;
    ASSERT_SUCCESS(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    ASSERT_SUCCESS(cuLaunchKernel(function, 2, 1, 1, 32, 1, 1, 0, stream, NULL, NULL));
    ASSERT_SUCCESS(cuStreamEndCapture(stream, &graph));
    ASSERT_SUCCESS(cuGraphInstantiate(&executable, graph, 0));
    ASSERT_SUCCESS(cuGraphLaunch(executable, stream));
    ASSERT_SUCCESS(cuStreamSynchronize(stream));
    ASSERT_SUCCESS(cuGraphExecDestroy(executable));
    ASSERT_SUCCESS(cuGraphDestroy(graph));
}

TEST_CASE(uses_driver)
{
    CUdeviceptr memory;
    CUstream stream;
    CUmodule module;
    use_primary_context();
    ASSERT_SUCCESS(cuMemAlloc(&memory, 256));
    ASSERT_SUCCESS(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    ASSERT_SUCCESS(cuMemcpyHtoD(memory, host_buffer, 200));
    const CUDA_MEMCPY2D rows = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                .srcDevice = memory,
                                .srcPitch = 16,
                                .dstMemoryType = CU_MEMORYTYPE_HOST,
                                .dstHost = host_buffer,
                                .dstPitch = 16,
                                .WidthInBytes = 10,
                                .Height = 3};
    ASSERT_SUCCESS(cuMemcpy2DAsync(&rows, stream));
    capture_and_launch(load_kernel(&module), stream);
    ASSERT_SUCCESS(cuModuleUnload(module));
    ASSERT_SUCCESS(cuStreamDestroy(stream));
    ASSERT_SUCCESS(cuMemFree(memory));
}

/* One allocation through each API, and one through an address from cuGetProcAddress. */
TEST_CASE(mixes_apis)
{
    PFN_cuMemAlloc_v3020 allocate;
    CUdeviceptr memory;
    void *pointer;
    use_primary_context();
    ASSERT_SUCCESS(cuGetProcAddress("cuMemAlloc", (void **)&allocate, 12000, 0, NULL));
    PRINT_RESULT(cudaMalloc(&pointer, 1));
    PRINT_RESULT(cuMemAlloc(&memory, 20));
    PRINT_RESULT(allocate(&memory, 300));
}

TEST_CASE(releases_through_other_api)
{
    cudaStream_t stream;
    cudaGraph_t graph;
    CUevent event;
    CUdeviceptr memory;
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    ASSERT_SUCCESS(cudaGraphCreate(&graph, 0));
    ASSERT_SUCCESS(cuEventCreate(&event, 0));
    ASSERT_SUCCESS(cuMemAlloc(&memory, 100));
    ASSERT_SUCCESS(cuStreamDestroy(stream));
    ASSERT_SUCCESS(cuGraphDestroy(graph));
    ASSERT_SUCCESS(cudaEventDestroy(event));
    ASSERT_SUCCESS(cudaFree((void *)memory));
}

static void create_resources(size_t size)
{
    CUdeviceptr memory;
    CUevent event;
    ASSERT_SUCCESS(cuMemAlloc(&memory, size));
    ASSERT_SUCCESS(cuEventCreate(&event, 0));
}

/* Only the resources of the first context remain. */
TEST_CASE(destroys_contexts)
{
    CUcontext context;
    ASSERT_SUCCESS(cuInit(0));
    ASSERT_SUCCESS(cuCtxCreate(&context, NULL, 0, 0));
    create_resources(1);
    ASSERT_SUCCESS(cuCtxCreate(&context, NULL, 0, 0));
    create_resources(20);
    ASSERT_SUCCESS(cuCtxDestroy(context));
    use_primary_context();
    create_resources(300);
    ASSERT_SUCCESS(cuDevicePrimaryCtxRelease(0));
}

static void release_primary_context(void)
{
    cuDevicePrimaryCtxRelease(0);
}

/* As NVIDIA's runtime does. */
TEST_CASE(releases_context_at_exit)
{
    use_primary_context();
    atexit(release_primary_context);
    create_resources(100);
}

TEST_CASE(makes_invalid_driver_calls)
{
    CUdeviceptr memory;
    CUmodule module;
    cuMemAlloc(&memory, 256);
    ASSERT_SUCCESS(cuInit(0));
    cuMemAlloc(&memory, 256);
    use_primary_context();
    ASSERT_SUCCESS(cuMemAlloc(&memory, 256));
    cuMemcpyHtoD(memory + 200, host_buffer, 100);
    cuMemsetD32(memory, 0, 65);
    cuMemFree(memory + 16);
    cuLaunchKernel(load_kernel(&module), 1, 1, 1, 64, 32, 1, 0, NULL, NULL, NULL);
}
