/* Any copy as two endpoints and an extent, in the layout of the driver's 3D descriptors. */
#pragma once

#include "driver/driver.h"

#include <assert.h>
#include <stddef.h>

struct copy_position {
    size_t x, y, z; /* x counts bytes. */
};

struct copy_extent {
    size_t width, height, depth; /* width counts bytes. */
};

struct copy_endpoint {
    struct copy_position position;
    size_t level;
    CUmemorytype type;
    const void *host;
    CUdeviceptr device;
    CUarray array;
    CUcontext context; /* Only in a peer copy. */
    size_t pitch, height;
};

union copy_descriptor {
    struct {
        struct copy_endpoint src, dst;
        struct copy_extent extent;
    };
    CUDA_MEMCPY3D local;
    CUDA_MEMCPY3D_PEER peer;
};

static_assert(offsetof(union copy_descriptor, dst.context) ==
                      offsetof(CUDA_MEMCPY3D_PEER, dstContext) &&
                  offsetof(union copy_descriptor, extent) == offsetof(CUDA_MEMCPY3D, WidthInBytes),
              "copy_descriptor has the layout of CUDA_MEMCPY3D and CUDA_MEMCPY3D_PEER");

static inline struct copy_endpoint endpoint_from_memory(CUmemorytype type, const void *base,
                                                        size_t pitch, size_t height)
{
    const bool is_host = type == CU_MEMORYTYPE_HOST;
    return (struct copy_endpoint){.type = type,
                                  .host = is_host ? base : NULL,
                                  .device = is_host ? 0 : to_address(base),
                                  .pitch = pitch,
                                  .height = height};
}

static inline struct copy_endpoint endpoint_from_array(CUarray array, struct copy_position position)
{
    return (struct copy_endpoint){position, .type = CU_MEMORYTYPE_ARRAY, .array = array};
}

static inline bool endpoint_is_array(const struct copy_endpoint *endpoint)
{
    return endpoint->type == CU_MEMORYTYPE_ARRAY;
}

/* Returns NULL for an array. */
static inline char *endpoint_get_base(const struct copy_endpoint *endpoint)
{
    if (endpoint_is_array(endpoint))
        return NULL;
    return endpoint->type == CU_MEMORYTYPE_HOST ? (char *)endpoint->host
                                                : to_pointer(endpoint->device);
}

/* Returns 0 if the product overflows. */
static inline size_t extent_get_size(struct copy_extent extent)
{
    size_t size;
    return __builtin_mul_overflow(extent.width, extent.height, &size) ||
                   __builtin_mul_overflow(size, extent.depth, &size)
               ? 0
               : size;
}
