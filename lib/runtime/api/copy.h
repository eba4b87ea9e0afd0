/* Linear and 2D copies. */
#pragma once

#include "runtime/api/stream_mode.h"

struct direction {
    CUmemorytype src, dst;
};

/* Rejects an invalid kind. */
cudaError_t copy_get_direction(enum cudaMemcpyKind kind, struct direction *direction);

cudaError_t copy_linear(void *dst, const void *src, size_t size, enum cudaMemcpyKind kind,
                        struct stream_mode mode);
cudaError_t copy_2d(void *dst, size_t dst_pitch, const void *src, size_t src_pitch, size_t width,
                    size_t height, enum cudaMemcpyKind kind, struct stream_mode mode);
cudaError_t copy_peer(void *dst, int dst_device, const void *src, int src_device, size_t size);
cudaError_t copy_peer_async(void *dst, int dst_device, const void *src, int src_device, size_t size,
                            cudaStream_t stream);
