#include "runtime/api/copy.h"

#include "runtime/context/context.h"

#include <limits.h>

/* What the rows of batched copies cast. */
ASSERT_SAME_SIZE(struct cudaMemcpyAttributes, CUmemcpyAttributes);
ASSERT_SAME_SIZE(struct cudaMemcpy3DBatchOp, CUDA_MEMCPY3D_BATCH_OP);
ASSERT_SAME_VALUE(cudaMemcpySrcAccessOrderAny, CU_MEMCPY_SRC_ACCESS_ORDER_ANY);
ASSERT_SAME_VALUE(cudaMemcpyOperandTypeArray, CU_MEMCPY_OPERAND_TYPE_ARRAY);

cudaError_t copy_get_direction(enum cudaMemcpyKind kind, struct direction *direction)
{
    static const struct direction directions[] = {
        [cudaMemcpyHostToHost] = {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_HOST},
        [cudaMemcpyHostToDevice] = {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE},
        [cudaMemcpyDeviceToHost] = {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST},
        [cudaMemcpyDeviceToDevice] = {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_DEVICE},
        [cudaMemcpyDefault] = {CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED},
    };
    REQUIRE((unsigned)kind < COUNT_OF(directions), cudaErrorInvalidMemcpyDirection);
    *direction = directions[kind];
    return cudaSuccess;
}

cudaError_t copy_2d(void *dst, size_t dst_pitch, const void *src, size_t src_pitch, size_t width,
                    size_t height, enum cudaMemcpyKind kind, struct stream_mode mode)
{
    struct direction direction;
    TRY(context_ensure());
    if (!width || !height)
        return cudaSuccess;
    REQUIRE(height == 1 || (width <= dst_pitch && width <= src_pitch), cudaErrorInvalidPitchValue);
    TRY(copy_get_direction(kind, &direction));

    const CUDA_MEMCPY2D copy = {
        .srcMemoryType = direction.src,
        .srcHost = src,
        .srcDevice = to_address(src),
        .srcPitch = src_pitch,
        .dstMemoryType = direction.dst,
        .dstHost = dst,
        .dstDevice = to_address(dst),
        .dstPitch = dst_pitch,
        .WidthInBytes = width,
        .Height = height,
    };
    return CALL_IN_MODE(mode, cuMemcpy2DUnaligned, cuMemcpy2DAsync, &copy);
}

static cudaError_t submit_linear(void *dst, const void *src, size_t size, enum cudaMemcpyKind kind,
                                 struct stream_mode mode)
{
    const CUdeviceptr to = to_address(dst), from = to_address(src);
    switch (kind) {
    case cudaMemcpyHostToHost:
        /* Only a 2D copy checks that both are host addresses, but its pitch has a limit. */
        return size <= INT_MAX ? copy_2d(dst, size, src, size, size, 1, kind, mode)
                               : CALL_IN_MODE(mode, cuMemcpy, cuMemcpyAsync, to, from, size);
    case cudaMemcpyHostToDevice:
        return CALL_IN_MODE(mode, cuMemcpyHtoD, cuMemcpyHtoDAsync, to, src, size);
    case cudaMemcpyDeviceToHost:
        return CALL_IN_MODE(mode, cuMemcpyDtoH, cuMemcpyDtoHAsync, dst, from, size);
    case cudaMemcpyDeviceToDevice:
        return CALL_IN_MODE(mode, cuMemcpyDtoD, cuMemcpyDtoDAsync, to, from, size);
    default:
        return CALL_IN_MODE(mode, cuMemcpy, cuMemcpyAsync, to, from, size);
    }
}

cudaError_t copy_linear(void *dst, const void *src, size_t size, enum cudaMemcpyKind kind,
                        struct stream_mode mode)
{
    struct direction direction;
    TRY(context_ensure());
    if (!size)
        return cudaSuccess;
    TRY(copy_get_direction(kind, &direction));

    return submit_linear(dst, src, size, kind, mode);
}

static cudaError_t submit_peer(void *dst, int dst_device, const void *src, int src_device,
                               size_t size, struct stream_mode mode)
{
    CUcontext to, from;
    TRY(context_ensure());
    if (!size)
        return cudaSuccess;
    TRY(context_get_primary(dst_device, &to));
    TRY(context_get_primary(src_device, &from));
    return CALL_IN_MODE(mode, cuMemcpyPeer, cuMemcpyPeerAsync, to_address(dst), to, to_address(src),
                        from, size);
}

cudaError_t copy_peer(void *dst, int dst_device, const void *src, int src_device, size_t size)
{
    return submit_peer(dst, dst_device, src, src_device, size, make_blocking_mode(NULL));
}

cudaError_t copy_peer_async(void *dst, int dst_device, const void *src, int src_device, size_t size,
                            cudaStream_t stream)
{
    return submit_peer(dst, dst_device, src, src_device, size, make_async_mode(stream));
}
