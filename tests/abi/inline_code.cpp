/* Prints the behaviour of the headers' inline functions and templates, which must be the same with
 * NVIDIA's headers and with ours. Mocks of the runtime print the calls that they make. */
#include <cuComplex.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <initializer_list>

/* Small integers represent handles and addresses, so that both builds print the same. */
template <class T> static T make_handle(long value)
{
    return reinterpret_cast<T>(value);
}

template <class... Values> static cudaError_t print_call(const char *name, Values... values)
{
    printf("%s", name);
    for (const long long value : {(long long)values...})
        printf(" %lld", value);
    puts("");
    return cudaSuccess;
}

#define MOCK(name, parameters, ...)            \
    cudaError_t name parameters                \
    {                                          \
        return print_call(#name, __VA_ARGS__); \
    }

enum { WARP = 32, KERNEL_THREADS = 896, THREADS = 2048, MULTIPROCESSORS = 7, SHARED = 100000 };

extern "C" {
MOCK(cudaMalloc, (void **p, size_t size), p, size)
MOCK(cudaMallocPitch, (void **p, size_t *pitch, size_t width, size_t height), p, pitch, width,
     height)
MOCK(cudaMallocManaged, (void **p, size_t size, unsigned flags), p, size, flags)
MOCK(cudaHostAlloc, (void **p, size_t size, unsigned flags), p, size, flags)
MOCK(cudaHostGetDevicePointer, (void **p, void *host, unsigned flags), p, host, flags)
MOCK(cudaMallocAsync, (void **p, size_t size, cudaStream_t stream), p, size, stream)
MOCK(cudaMallocFromPoolAsync, (void **p, size_t size, cudaMemPool_t pool, cudaStream_t stream), p,
     size, pool, stream)
MOCK(cudaStreamAttachMemAsync, (cudaStream_t stream, void *p, size_t size, unsigned flags), stream,
     p, size, flags)
MOCK(cudaEventCreateWithFlags, (cudaEvent_t * event, unsigned flags), event, flags)
MOCK(cudaGraphInstantiate, (cudaGraphExec_t * exec, cudaGraph_t graph, unsigned long long flags),
     exec, graph, flags)
MOCK(cudaLaunchKernel,
     (const void *kernel, dim3 grid, dim3 block, void **args, size_t shared, cudaStream_t stream),
     kernel, grid.x, grid.y, grid.z, block.x, block.z, args, shared, stream)
MOCK(cudaLaunchCooperativeKernel,
     (const void *kernel, dim3 grid, dim3 block, void **args, size_t shared, cudaStream_t stream),
     kernel, grid.x, block.x, args, shared, stream)
MOCK(cudaLaunchKernelExC, (const cudaLaunchConfig_t *config, const void *kernel, void **args),
     config, kernel, *static_cast<long *>(args[0]), *static_cast<double *>(args[1]))
MOCK(cudaOccupancyAvailableDynamicSMemPerBlock,
     (size_t * size, const void *kernel, int blocks, int threads), size, kernel, blocks, threads)
MOCK(cudaOccupancyMaxPotentialClusterSize,
     (int *size, const void *kernel, const cudaLaunchConfig_t *config), size, kernel, config)
MOCK(cudaOccupancyMaxActiveClusters,
     (int *count, const void *kernel, const cudaLaunchConfig_t *config), count, kernel, config)

#if CUDART_VERSION >= 13000
MOCK(cudaMemcpyBatchAsync,
     (void *const *to, const void *const *from, const size_t *sizes, size_t count,
      cudaMemcpyAttributes *attributes, size_t *attribute_indices, size_t attribute_count,
      cudaStream_t stream),
     to, from, sizes, count, attributes->flags, *attribute_indices, attribute_count, stream)
MOCK(cudaMemcpyWithAttributesAsync,
     (void *to, const void *from, size_t size, cudaMemcpyAttributes *attributes,
      cudaStream_t stream),
     to, from, size, attributes->flags, stream)
MOCK(cudaMemPrefetchBatchAsync,
     (void **p, size_t *sizes, size_t count, cudaMemLocation *locations, size_t *attribute_indices,
      size_t attribute_count, unsigned long long flags, cudaStream_t stream),
     p, sizes, count, locations->id, *attribute_indices, attribute_count, flags, stream)
MOCK(cudaMemDiscardAndPrefetchBatchAsync,
     (void **p, size_t *sizes, size_t count, cudaMemLocation *locations, size_t *attribute_indices,
      size_t attribute_count, unsigned long long flags, cudaStream_t stream),
     p, sizes, count, locations->id, *attribute_indices, attribute_count, flags, stream)
#else
MOCK(cudaMemcpyBatchAsync,
     (void **to, void **from, size_t *sizes, size_t count, cudaMemcpyAttributes *attributes,
      size_t *attribute_indices, size_t attribute_count, size_t *failed, cudaStream_t stream),
     to, from, sizes, count, attributes->flags, *attribute_indices, attribute_count, failed, stream)
MOCK(cudaMemAdvise_v2,
     (const void *p, size_t size, cudaMemoryAdvise advice, cudaMemLocation location), p, size,
     advice, location.id)
MOCK(cudaMemPrefetchAsync_v2,
     (const void *p, size_t size, cudaMemLocation location, unsigned flags, cudaStream_t stream), p,
     size, location.id, flags, stream)
#endif

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind)
{
    print_call("channels", x, y, z, w, kind);
    return {x, y, z, w, kind};
}

cudaError_t cudaGetDevice(int *device)
{
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int)
{
    switch (attribute) {
    case cudaDevAttrWarpSize:
        *value = WARP;
        return cudaSuccess;
    case cudaDevAttrMaxThreadsPerBlock:
        *value = 1024;
        return cudaSuccess;
    case cudaDevAttrMaxThreadsPerMultiProcessor:
        *value = THREADS;
        return cudaSuccess;
    case cudaDevAttrMultiProcessorCount:
        *value = MULTIPROCESSORS;
        return cudaSuccess;
    default:
        return cudaErrorInvalidValue;
    }
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *)
{
    attributes->maxThreadsPerBlock = KERNEL_THREADS;
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *,
                                                                   int threads, size_t shared,
                                                                   unsigned flags)
{
    const int warps = (threads + WARP - 1) / WARP;
    *blocks = std::min(THREADS / WARP / warps, SHARED / int(shared + 1024));
    return flags > 1 ? cudaErrorInvalidValue : cudaSuccess;
}
}

static const auto kernel = make_handle<void (*)(long, double)>(1);
static const auto stream = make_handle<cudaStream_t>(2);
static const auto pointer = make_handle<float **>(3);

static void allocate()
{
    const auto pool = make_handle<cudaMemPool_t>(4);
    cudaMalloc(pointer, 10);
    cudaMalloc(make_handle<const volatile int **>(3), 10);
    cudaMallocPitch(pointer, make_handle<size_t *>(5), 10, 11);
    cudaMallocManaged(pointer, 10);
    cudaMallocHost(pointer, 10);
    cudaMallocHost(make_handle<void **>(3), 10, cudaHostAllocMapped);
    cudaHostAlloc(pointer, 10, cudaHostAllocPortable);
    cudaHostGetDevicePointer(pointer, make_handle<void *>(5), 0);
    cudaMallocAsync(pointer, 10, stream);
    cudaMallocAsync(pointer, 10, pool, stream);
    cudaMallocAsync(make_handle<void **>(3), 10, pool, stream);
    cudaMallocFromPoolAsync(pointer, 10, pool, stream);
    cudaStreamAttachMemAsync(stream, make_handle<const float *>(5));
    cudaEventCreate(make_handle<cudaEvent_t *>(5), cudaEventDisableTiming);
    cudaGraphInstantiate(make_handle<cudaGraphExec_t *>(5), make_handle<cudaGraph_t>(6), nullptr,
                         nullptr, 0);
}

static void copy_and_prefetch()
{
    cudaMemcpyAttributes attributes = {};
    attributes.flags = 1;
    cudaMemLocation location = {cudaMemLocationTypeDevice, 6};
    const auto sizes = make_handle<size_t *>(5);
    size_t start = 7;
#if CUDART_VERSION >= 13000
    cudaMemcpyBatchAsync(pointer, make_handle<const int **>(4), sizes, 9, attributes, stream);
    cudaMemcpyBatchAsync(pointer, make_handle<int **>(4), sizes, 9, &attributes, &start, 8, stream);
    cudaMemcpyAsync(make_handle<int *>(3), make_handle<const int *>(4), 9, &attributes, stream);
    cudaMemPrefetchBatchAsync(pointer, sizes, 9, location, 10, stream);
    cudaMemPrefetchBatchAsync(pointer, sizes, 9, &location, &start, 8, 10, stream);
    cudaMemDiscardAndPrefetchBatchAsync(pointer, sizes, 9, location, 10, stream);
    cudaMemDiscardAndPrefetchBatchAsync(pointer, sizes, 9, &location, &start, 8, 10, stream);
#else
    const auto failed = make_handle<size_t *>(10);
    cudaMemcpyBatchAsync(pointer, make_handle<const int **>(4), sizes, 9, attributes, failed,
                         stream);
    cudaMemcpyBatchAsync(pointer, make_handle<int **>(4), sizes, 9, &attributes, &start, 8, failed,
                         stream);
    cudaMemAdvise(pointer, 9, cudaMemAdviseSetAccessedBy, location);
    cudaMemPrefetchAsync(pointer, 9, location, 10);
#endif
}

static void launch()
{
    const auto config = make_handle<cudaLaunchConfig_t *>(4);
    cudaLaunchKernel(kernel, dim3(2, 3), make_uint3(4, 5, 6), nullptr);
    cudaLaunchCooperativeKernel(kernel, 2, 3, nullptr, 4, stream);
    cudaLaunchKernelEx(config, kernel, 5.5F, 'a');
    cudaLaunchKernelEx(config, make_handle<cudaKernel_t>(1), 5L, 6.0);
    cudaOccupancyAvailableDynamicSMemPerBlock(make_handle<size_t *>(5), kernel, 6, 7);
    cudaOccupancyMaxPotentialClusterSize(make_handle<int *>(5), kernel, config);
    cudaOccupancyMaxActiveClusters(make_handle<int *>(5), kernel, config);
}

static void choose_block_size(int limit, size_t shared)
{
    const auto any = make_handle<const void *>(1);
    int grid = -1;
    int block = -1;
    const auto report = [&](cudaError_t error) {
        print_call("size", limit, shared, error, grid, block);
    };
    const auto per_thread = [=](int threads) { return size_t(threads) * shared / 256; };
    report(cudaOccupancyMaxPotentialBlockSizeWithFlags(&grid, &block, any, shared, limit, 2));
    report(cudaOccupancyMaxPotentialBlockSize(nullptr, &block, any, shared, limit));
    report(cudaOccupancyMaxPotentialBlockSize(&grid, &block, any, shared, limit));
    report(cudaOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &block, any, per_thread, limit));
    report(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&grid, kernel, 64, shared));
}

template <class... Types> static void describe_types()
{
    (void)std::initializer_list<cudaChannelFormatDesc>{cudaCreateChannelDesc<Types>()...};
}

template <int kind> static void describe_kinds()
{
    cudaCreateChannelDesc<cudaChannelFormatKind(kind)>();
    describe_kinds<kind - 1>();
}

template <> void describe_kinds<cudaChannelFormatKindNone>()
{
}

static void describe_channels()
{
    describe_types<char, signed char, char1, char2, char3, char4, unsigned char, uchar1, uchar2,
                   uchar4, short, short1, short2, short4, unsigned short, ushort1, ushort2, ushort4,
                   int, int1, int2, int4, unsigned, uint1, uint2, uint4, long, float, float1,
                   float2, float4, double>();
    describe_kinds<cudaChannelFormatKindUnsignedNormalized1010102>();
    cudaCreateChannelDescHalf();
    cudaCreateChannelDescHalf1();
    cudaCreateChannelDescHalf2();
    cudaCreateChannelDescHalf4();
    cudaCreateChannelDescNV12();
}

static void test_arithmetic()
{
    const cuComplex a = make_cuComplex(3, -4);
    const cuComplex b = make_cuFloatComplex(0.5, 2);
    const cuComplex huge = make_cuComplex(1e30F, -2e30F);
    for (const cuComplex z : {cuCaddf(a, b), cuCsubf(a, b), cuCmulf(a, b), cuCdivf(a, b),
                              cuCdivf(a, huge), cuCfmaf(a, b, a), cuConjf(huge)}) {
        const cuDoubleComplex wide = cuCdiv(cuComplexFloatToDouble(z), make_cuDoubleComplex(1, 2));
        printf("%.4g %.4g %.4g %.4g %.4g\n", cuCrealf(z), cuCimagf(z), cuCabsf(z), cuCabs(wide),
               cuComplexDoubleToFloat(wide).y);
    }
    print_call("make", make_short4(1, 2, 3, 4).w, make_double3(1, 2, 3).y, make_cudaPos(1, 2, 3).z,
               make_cudaExtent(1, 2, 3).height, make_cudaPitchedPtr(nullptr, 1, 2, 3).xsize);
}

int main()
{
    allocate();
    copy_and_prefetch();
    launch();
    for (const int limit : {0, -5, 1, 31, 100, 256, 700, 5000})
        for (const size_t shared : {0, 3000, 40000, 200000})
            choose_block_size(limit, shared);
    describe_channels();
    test_arithmetic();
}
