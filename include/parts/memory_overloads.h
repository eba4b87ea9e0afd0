/* C++ overloads that take typed pointers, or that add a parameter to a C call. */

namespace opencudart
{
template <class T> void **untyped(T **pointer)
{
    return static_cast<void **>(static_cast<void *>(pointer));
}

template <class T> void *untyped_address(T *pointer)
{
    return const_cast<void *>(static_cast<const volatile void *>(pointer));
}
} // namespace opencudart

template <class T> static cudaError_t cudaMalloc(T **devPtr, size_t size)
{
    return ::cudaMalloc(opencudart::untyped(devPtr), size);
}

template <class T>
static cudaError_t cudaMallocPitch(T **devPtr, size_t *pitch, size_t width, size_t height)
{
    return ::cudaMallocPitch(opencudart::untyped(devPtr), pitch, width, height);
}

template <class T>
static cudaError_t cudaMallocManaged(T **devPtr, size_t size,
                                     unsigned int flags = cudaMemAttachGlobal)
{
    return ::cudaMallocManaged(opencudart::untyped(devPtr), size, flags);
}

template <class T> static cudaError_t cudaHostAlloc(T **ptr, size_t size, unsigned int flags)
{
    return ::cudaHostAlloc(opencudart::untyped(ptr), size, flags);
}

template <class T> static cudaError_t cudaMallocHost(T **ptr, size_t size, unsigned int flags = 0)
{
    return ::cudaHostAlloc(ptr, size, flags);
}

template <class T>
static cudaError_t cudaHostGetDevicePointer(T **pDevice, void *pHost, unsigned int flags)
{
    return ::cudaHostGetDevicePointer(opencudart::untyped(pDevice), pHost, flags);
}

template <class T> static cudaError_t cudaMallocAsync(T **ptr, size_t size, cudaStream_t stream)
{
    return ::cudaMallocAsync(opencudart::untyped(ptr), size, stream);
}

template <class T>
static cudaError_t cudaMallocFromPoolAsync(T **ptr, size_t size, cudaMemPool_t memPool,
                                           cudaStream_t stream)
{
    return ::cudaMallocFromPoolAsync(opencudart::untyped(ptr), size, memPool, stream);
}

template <class T>
static cudaError_t cudaMallocAsync(T **ptr, size_t size, cudaMemPool_t memPool, cudaStream_t stream)
{
    return ::cudaMallocFromPoolAsync(ptr, size, memPool, stream);
}

template <class T>
static cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T *devPtr, size_t length = 0,
                                            unsigned int flags = cudaMemAttachSingle)
{
    return ::cudaStreamAttachMemAsync(stream, opencudart::untyped_address(devPtr), length, flags);
}

static inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned int flags)
{
    return ::cudaEventCreateWithFlags(event, flags);
}

/* CUDA 11's form. It reports no node and writes no log. */
static inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                               cudaGraphNode_t *, char *, size_t)
{
    return ::cudaGraphInstantiate(pGraphExec, graph, 0);
}
