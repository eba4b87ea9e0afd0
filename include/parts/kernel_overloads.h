/* C++ overloads that take a kernel by its own type, and the search for a good block size. */

namespace opencudart
{
template <class T> const void *kernel_address(T kernel)
{
    return reinterpret_cast<const void *>(kernel);
}

/* The last address is there because an array cannot be empty. */
template <class... Arguments>
static cudaError_t launch(const cudaLaunchConfig_t *config, const void *kernel,
                          const Arguments &...arguments)
{
    const void *addresses[] = {&reinterpret_cast<const char &>(arguments)..., nullptr};
    return ::cudaLaunchKernelExC(config, kernel, const_cast<void **>(addresses));
}

struct Capacity {
    int warp;
    int block;
    int multiprocessor;
    int multiprocessors;
};

/* How many threads a warp, a block of this kernel and a multiprocessor hold. */
static inline cudaError_t get_capacity(Capacity *capacity, const void *kernel)
{
    int device = 0;
    cudaFuncAttributes attributes = {};
    cudaError_t error = ::cudaGetDevice(&device);
    const auto ask = [&](int *value, cudaDeviceAttr attribute) {
        if (error == cudaSuccess)
            error = ::cudaDeviceGetAttribute(value, attribute, device);
    };
    ask(&capacity->warp, cudaDevAttrWarpSize);
    ask(&capacity->multiprocessor, cudaDevAttrMaxThreadsPerMultiProcessor);
    ask(&capacity->multiprocessors, cudaDevAttrMultiProcessorCount);
    if (error == cudaSuccess)
        error = ::cudaFuncGetAttributes(&attributes, kernel);
    capacity->block = attributes.maxThreadsPerBlock;
    return error;
}
} // namespace opencudart

template <class T>
static cudaError_t cudaLaunchKernel(T *func, dim3 gridDim, dim3 blockDim, void **args,
                                    size_t sharedMem = 0, cudaStream_t stream = nullptr)
{
    return ::cudaLaunchKernel(opencudart::kernel_address(func), gridDim, blockDim, args, sharedMem,
                              stream);
}

template <class T>
static cudaError_t cudaLaunchCooperativeKernel(T *func, dim3 gridDim, dim3 blockDim, void **args,
                                               size_t sharedMem = 0, cudaStream_t stream = nullptr)
{
    return ::cudaLaunchCooperativeKernel(opencudart::kernel_address(func), gridDim, blockDim, args,
                                         sharedMem, stream);
}

template <class... Parameters, class... Arguments>
static cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config,
                                      void (*kernel)(Parameters...), Arguments &&...arguments)
{
    return [&](Parameters... converted) {
        return opencudart::launch(config, opencudart::kernel_address(kernel), converted...);
    }(std::forward<Arguments>(arguments)...);
}

template <class... Arguments>
static cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, cudaKernel_t kernel,
                                      Arguments &&...arguments)
{
    return opencudart::launch(config, kernel, arguments...);
}

template <class T>
static cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, T func, int blockSize,
                                                       size_t dynamicSMemSize, unsigned int flags)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        numBlocks, opencudart::kernel_address(func), blockSize, dynamicSMemSize, flags);
}

template <class T>
static cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, T func,
                                                                 int blockSize,
                                                                 size_t dynamicSMemSize)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        numBlocks, func, blockSize, dynamicSMemSize, cudaOccupancyDefault);
}

template <class T>
static cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *dynamicSmemSize, T *func,
                                                             int numBlocks, int blockSize)
{
    return ::cudaOccupancyAvailableDynamicSMemPerBlock(
        dynamicSmemSize, opencudart::kernel_address(func), numBlocks, blockSize);
}

template <class T>
static cudaError_t cudaOccupancyMaxPotentialClusterSize(int *clusterSize, T *func,
                                                        const cudaLaunchConfig_t *config)
{
    return ::cudaOccupancyMaxPotentialClusterSize(clusterSize, opencudart::kernel_address(func),
                                                  config);
}

template <class T>
static cudaError_t cudaOccupancyMaxActiveClusters(int *numClusters, T *func,
                                                  const cudaLaunchConfig_t *config)
{
    return ::cudaOccupancyMaxActiveClusters(numClusters, opencudart::kernel_address(func), config);
}

/* Finds the largest block size among those that keep the most threads on a multiprocessor. */
template <class SharedMemory, class T>
static cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int *minGridSize, int *blockSize, T func, SharedMemory sharedMemoryOfBlock,
    int blockSizeLimit = 0, unsigned int flags = 0)
{
    const void *kernel = opencudart::kernel_address(func);
    if (!minGridSize || !blockSize || !kernel)
        return cudaErrorInvalidValue;
    opencudart::Capacity capacity = {};
    cudaError_t error = opencudart::get_capacity(&capacity, kernel);
    int size =
        blockSizeLimit != 0 && blockSizeLimit < capacity.block ? blockSizeLimit : capacity.block;
    int bestSize = 0, bestBlocks = 0;
    while (error == cudaSuccess && size > 0 && bestSize * bestBlocks < capacity.multiprocessor) {
        int blocks = 0;
        error = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            &blocks, kernel, size, sharedMemoryOfBlock(size), flags);
        if (size * blocks > bestSize * bestBlocks) {
            bestSize = size;
            bestBlocks = blocks;
        }
        size = (size - 1) / capacity.warp * capacity.warp;
    }
    if (error == cudaSuccess) {
        *minGridSize = bestBlocks * capacity.multiprocessors;
        *blockSize = bestSize;
    }
    return error;
}

template <class SharedMemory, class T>
static cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *minGridSize, int *blockSize,
                                                                  T func,
                                                                  SharedMemory sharedMemoryOfBlock,
                                                                  int blockSizeLimit = 0)
{
    return ::cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
        minGridSize, blockSize, func, sharedMemoryOfBlock, blockSizeLimit);
}

template <class T>
static cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *minGridSize, int *blockSize,
                                                               T func, size_t dynamicSMemSize = 0,
                                                               int blockSizeLimit = 0,
                                                               unsigned int flags = 0)
{
    return ::cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
        minGridSize, blockSize, func, [=](int) { return dynamicSMemSize; }, blockSizeLimit, flags);
}

template <class T>
static cudaError_t cudaOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, T func,
                                                      size_t dynamicSMemSize = 0,
                                                      int blockSizeLimit = 0)
{
    return ::cudaOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, func,
                                                         dynamicSMemSize, blockSizeLimit);
}
