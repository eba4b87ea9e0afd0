/* Converts each form of copy in copies.def to a descriptor. Nothing is validated, and a NULL
 * argument becomes an empty copy. */
#pragma once

#include "driver/copy_descriptor.h"

#define UNPACK(...) __VA_ARGS__

/* Linear copies, or else 3D operations. */
struct batch {
    size_t count;
    const CUdeviceptr *dsts, *srcs;
    size_t *sizes;
    CUDA_MEMCPY3D_BATCH_OP *operations;
    size_t *failed_index; /* May be NULL. */
};

static inline union copy_descriptor describe_linear_copy(CUmemorytype dst_type, const void *dst,
                                                         CUmemorytype src_type, const void *src,
                                                         size_t size)
{
    return (union copy_descriptor){.src = endpoint_from_memory(src_type, src, size, 1),
                                   .dst = endpoint_from_memory(dst_type, dst, size, 1),
                                   .extent = {size, 1, 1}};
}

union copy_descriptor describe_2d_copy(const CUDA_MEMCPY2D *copy);
union copy_descriptor describe_3d_copy(const CUDA_MEMCPY3D *copy);

/* Returns 0 if an array of the batch is NULL. */
size_t batch_get_count(const struct batch *batch);

/* An array operand becomes a NULL array, since its extent counts elements. */
union copy_descriptor describe_batch_item(const struct batch *batch, size_t index);
