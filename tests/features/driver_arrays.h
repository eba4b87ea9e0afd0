/* Arrays for the tests that call the driver API. */
#pragma once

#include "feature_test.h"

static inline CUarray create_driver_array(CUDA_ARRAY3D_DESCRIPTOR descriptor)
{
    CUarray array;
    ASSERT_SUCCESS(cuArray3DCreate(&array, &descriptor));
    return array;
}

/* Describes a copy of packed host memory to the start of array. */
static inline CUDA_MEMCPY3D describe_upload(CUarray array, const void *bytes, size_t row_bytes,
                                            size_t height, size_t depth)
{
    return (CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                           .srcHost = bytes,
                           .srcPitch = row_bytes,
                           .srcHeight = height,
                           .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                           .dstArray = array,
                           .WidthInBytes = row_bytes,
                           .Height = height,
                           .Depth = depth};
}

static inline void upload_to_array(CUarray array, const void *bytes, size_t row_bytes,
                                   size_t height, size_t depth)
{
    const CUDA_MEMCPY3D copy = describe_upload(array, bytes, row_bytes, height, depth);
    ASSERT_SUCCESS(cuMemcpy3D(&copy));
}
