/* Calls that do little: bookkeeping, and one or two of each other family. */
#include "measure.h"

#include <cuda.h>
#include <pthread.h>
#include <stdlib.h>

/* The limit is what the rules of the fast paths leave to be done. */
#define BOOKKEEPING(function, arguments, limit) \
    MEASURE("bookkeeping", #function)           \
        ASSERT_SUCCESS(function arguments);     \
    LIMIT("bookkeeping", #function)             \
    ASSERT_SUCCESS(limit)

enum { THREADS = 8, ROUNDS = 5000 };

static int (*volatile empty_call)(int) = abs;
static void *(*volatile copy_bytes)(void *, const void *, size_t) = memcpy;

static CUresult ask_context(void)
{
    CUcontext context;
    return cuCtxGetCurrent(&context);
}

/* A reset keeps the handle, and changes the id. */
static CUresult check_context(void)
{
    unsigned long long id;
    return cuCtxGetId(NULL, &id);
}

/* CUDA 13 keeps them for the kernel, and 12 for its function. */
static CUresult ask_settable_attributes(CUkernel kernel, CUfunction function)
{
    int value;
    for (CUfunction_attribute attribute = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
         attribute <= CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE; attribute++)
        if (attribute != CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET)
            ASSERT_SUCCESS(CUDART_VERSION < 13000
                               ? cuFuncGetAttribute(&value, attribute, function)
                               : cuKernelGetAttribute(&value, attribute, kernel, 0));
    return CUDA_SUCCESS;
}

static void bookkeeping(cudaStream_t stream)
{
    int number;
    static struct cudaDeviceProp properties, original;
    struct cudaFuncAttributes attributes;
    enum cudaStreamCaptureStatus status;
    const void *kernel = increment_kernel();
    cudaFunction_t function;
    cudaKernel_t handle;
    ASSERT_SUCCESS(cudaGetFuncBySymbol(&function, kernel) || cudaGetKernel(&handle, kernel));
    BOOKKEEPING(cudaGetDevice, (&number), ask_context());
    BOOKKEEPING(cudaSetDevice, (0), check_context());
    BOOKKEEPING(cudaGetLastError, (), empty_call(0));
    BOOKKEEPING(cudaGetDeviceCount, (&number), empty_call(0));
    BOOKKEEPING(cudaDeviceGetAttribute, (&number, cudaDevAttrMultiProcessorCount, 0),
                empty_call(0));
    BOOKKEEPING(cudaFuncGetAttributes, (&attributes, kernel),
                check_context() || ask_settable_attributes(handle, function));
    BOOKKEEPING(cudaOccupancyMaxActiveBlocksPerMultiprocessor, (&number, kernel, 128, 0),
                check_context() ||
                    cuOccupancyMaxActiveBlocksPerMultiprocessor(&number, function, 128, 0));
    BOOKKEEPING(cudaStreamIsCapturing, (stream, &status),
                ask_context() || cuStreamIsCapturing(stream, (CUstreamCaptureStatus *)&status));

    const char *group = CUDART_VERSION < 13000 ? "properties 12" : "bookkeeping";
    MEASURE(group, "cudaGetDeviceProperties")
        ASSERT_SUCCESS(cudaGetDeviceProperties(&properties, 0));
    LIMIT(group, "cudaGetDeviceProperties")
        copy_bytes(&properties, &original, sizeof properties);
}

static pthread_barrier_t start_together;
static double thread_times[THREADS];

static void keep_books(size_t number)
{
    int device;
    ASSERT_SUCCESS(cudaSetDevice(0));
    pthread_barrier_wait(&start_together);
    const double start = now();
    for (int i = 0; i < ROUNDS; i++)
        ASSERT_SUCCESS(cudaGetDevice(&device) || cudaSetDevice(device) || cudaGetLastError());
    thread_times[number] = (now() - start) / ROUNDS;
}

static void from_threads(void)
{
    double mean = 0;
    pthread_barrier_init(&start_together, NULL, THREADS);
    in_threads(keep_books, THREADS);
    for (size_t i = 0; i < THREADS; i++)
        mean += thread_times[i] / THREADS;
    report("threads", "get device, set device and last error from 8 threads", "ns", mean);
}

static void streams_and_events(cudaStream_t stream)
{
    cudaEvent_t event;
    cudaStream_t other;
    MEASURE("other", "create and destroy a stream")
        ASSERT_SUCCESS(cudaStreamCreate(&other) || cudaStreamDestroy(other));
    MEASURE("other", "create, record, await and destroy an event")
        ASSERT_SUCCESS(cudaEventCreate(&event) || cudaEventRecord(event, stream) ||
                       cudaEventSynchronize(event) || cudaEventDestroy(event));
    MEASURE("other", "synchronize an idle stream")
        ASSERT_SUCCESS(cudaStreamSynchronize(stream));
}

static void memory(cudaStream_t stream, unsigned char *device)
{
    struct cudaPointerAttributes attributes;
    void *block;
    MEASURE("other", "cudaPointerGetAttributes")
        ASSERT_SUCCESS(cudaPointerGetAttributes(&attributes, device));
    MEASURE("other", "allocate from a pool and free")
        ASSERT_SUCCESS(cudaMallocAsync(&block, 100003, stream) || cudaFreeAsync(block, stream));
    MEASURE("other", "fill 1 kB and wait")
        ASSERT_SUCCESS(cudaMemsetAsync(device, 0, KB, stream) || cudaStreamSynchronize(stream));
    MEASURE("other", "copy 1 MB within the device and wait")
        ASSERT_SUCCESS(cudaMemcpyAsync(device, device + MB, MB, cudaMemcpyDefault, stream) ||
                       cudaStreamSynchronize(stream));
}

static cudaGraphExec_t build_graph(unsigned char *device)
{
    size_t size = 1;
    const struct cudaKernelNodeParams parameters = {(void *)increment_kernel(),
                                                    {1, 1, 1},
                                                    {1, 1, 1},
                                                    .kernelParams = (void *[]){&device, &size}};
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaGraphNode_t node = NULL;
    ASSERT_SUCCESS(cudaGraphCreate(&graph, 0));
    for (int i = 0; i < 20; i++)
        ASSERT_SUCCESS(
            cudaGraphAddKernelNode(&node, graph, (cudaGraphNode_t[]){node}, i > 0, &parameters));
    ASSERT_SUCCESS(cudaGraphInstantiateWithFlags(&executable, graph, 0) || cudaGraphDestroy(graph));
    return executable;
}

static void graphs(cudaStream_t stream, unsigned char *device)
{
    cudaGraphExec_t executable = build_graph(device);
    MEASURE("other", "build a graph of 20 kernels")
        ASSERT_SUCCESS(cudaGraphExecDestroy(build_graph(device)));
    MEASURE("other", "launch that graph and wait")
        ASSERT_SUCCESS(cudaGraphLaunch(executable, stream) || cudaStreamSynchronize(stream));
}

static void textures(unsigned char *device)
{
    const struct cudaResourceDesc resource = {
        .resType = cudaResourceTypeLinear,
        .res.linear = {device, {.x = 32, .f = cudaChannelFormatKindFloat}, MB}};
    cudaTextureObject_t texture;
    MEASURE("other", "create and destroy a texture")
        ASSERT_SUCCESS(
            cudaCreateTextureObject(&texture, &resource, &(struct cudaTextureDesc){0}, NULL) ||
            cudaDestroyTextureObject(texture));
}

GPU_SCENARIO(calls)
{
    cudaStream_t stream;
    unsigned char *device;
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    ASSERT_SUCCESS(cudaMalloc((void **)&device, 2 * MB));
    bookkeeping(stream);
    from_threads();
    streams_and_events(stream);
    memory(stream, device);
    graphs(stream, device);
    textures(device);
}
