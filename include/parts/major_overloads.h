/* C++ overloads of the calls that differ between the majors. */

#if OPENCUDART_MAJOR == 12

template <class T>
static cudaError_t cudaMemAdvise(T *devPtr, size_t count, cudaMemoryAdvise advice,
                                 cudaMemLocation location)
{
    return ::cudaMemAdvise_v2(opencudart::untyped_address(devPtr), count, advice, location);
}

template <class T>
static cudaError_t cudaMemPrefetchAsync(T *devPtr, size_t count, cudaMemLocation location,
                                        unsigned int flags, cudaStream_t stream = nullptr)
{
    return ::cudaMemPrefetchAsync_v2(opencudart::untyped_address(devPtr), count, location, flags,
                                     stream);
}

template <class T, class U>
static cudaError_t cudaMemcpyBatchAsync(T **dsts, U **srcs, size_t *sizes, size_t count,
                                        cudaMemcpyAttributes *attrs, size_t *attrsIdxs,
                                        size_t numAttrs, size_t *failIdx, cudaStream_t stream)
{
    return ::cudaMemcpyBatchAsync(opencudart::untyped(dsts), opencudart::untyped(srcs), sizes,
                                  count, attrs, attrsIdxs, numAttrs, failIdx, stream);
}

template <class T, class U>
static cudaError_t cudaMemcpyBatchAsync(T **dsts, U **srcs, size_t *sizes, size_t count,
                                        cudaMemcpyAttributes attr, size_t *failIdx,
                                        cudaStream_t stream)
{
    size_t first = 0;
    return ::cudaMemcpyBatchAsync(dsts, srcs, sizes, count, &attr, &first, 1, failIdx, stream);
}

#else

template <class T, class U>
static cudaError_t cudaMemcpyBatchAsync(T *const *dsts, U *const *srcs, const size_t *sizes,
                                        size_t count, cudaMemcpyAttributes *attrs,
                                        size_t *attrsIdxs, size_t numAttrs, cudaStream_t stream)
{
    return ::cudaMemcpyBatchAsync(static_cast<void *const *>(static_cast<const void *>(dsts)),
                                  static_cast<const void *const *>(static_cast<const void *>(srcs)),
                                  sizes, count, attrs, attrsIdxs, numAttrs, stream);
}

template <class T, class U>
static cudaError_t cudaMemcpyBatchAsync(T *const *dsts, U *const *srcs, const size_t *sizes,
                                        size_t count, cudaMemcpyAttributes attr,
                                        cudaStream_t stream)
{
    size_t first = 0;
    return ::cudaMemcpyBatchAsync(dsts, srcs, sizes, count, &attr, &first, 1, stream);
}

template <class T, class U>
static cudaError_t cudaMemcpyAsync(T dst, U src, size_t size, cudaMemcpyAttributes *attr,
                                   cudaStream_t stream)
{
    return ::cudaMemcpyWithAttributesAsync(dst, src, size, attr, stream);
}

template <class T>
static cudaError_t cudaMemPrefetchBatchAsync(T **dptrs, size_t *sizes, size_t count,
                                             cudaMemLocation *locations, size_t *locationIdxs,
                                             size_t numLocations, unsigned long long flags,
                                             cudaStream_t stream)
{
    return ::cudaMemPrefetchBatchAsync(opencudart::untyped(dptrs), sizes, count, locations,
                                       locationIdxs, numLocations, flags, stream);
}

template <class T>
static cudaError_t cudaMemPrefetchBatchAsync(T **dptrs, size_t *sizes, size_t count,
                                             cudaMemLocation location, unsigned long long flags,
                                             cudaStream_t stream)
{
    size_t first = 0;
    return ::cudaMemPrefetchBatchAsync(dptrs, sizes, count, &location, &first, 1, flags, stream);
}

template <class T>
static cudaError_t cudaMemDiscardAndPrefetchBatchAsync(T **dptrs, size_t *sizes, size_t count,
                                                       cudaMemLocation *locations,
                                                       size_t *locationIdxs, size_t numLocations,
                                                       unsigned long long flags,
                                                       cudaStream_t stream)
{
    return ::cudaMemDiscardAndPrefetchBatchAsync(opencudart::untyped(dptrs), sizes, count,
                                                 locations, locationIdxs, numLocations, flags,
                                                 stream);
}

template <class T>
static cudaError_t cudaMemDiscardAndPrefetchBatchAsync(T **dptrs, size_t *sizes, size_t count,
                                                       cudaMemLocation location,
                                                       unsigned long long flags,
                                                       cudaStream_t stream)
{
    size_t first = 0;
    return ::cudaMemDiscardAndPrefetchBatchAsync(dptrs, sizes, count, &location, &first, 1, flags,
                                                 stream);
}

#endif
