#include "runtime/api/resources.h"

#include <string.h>

ASSERT_SAME_VALUE(cudaResourceTypeArray, CU_RESOURCE_TYPE_ARRAY);
ASSERT_SAME_VALUE(cudaResourceTypeMipmappedArray, CU_RESOURCE_TYPE_MIPMAPPED_ARRAY);
ASSERT_SAME_VALUE(cudaResourceTypeLinear, CU_RESOURCE_TYPE_LINEAR);
ASSERT_SAME_VALUE(cudaResourceTypePitch2D, CU_RESOURCE_TYPE_PITCH2D);

cudaError_t resource_to_driver(const struct cudaResourceDesc *runtime_value,
                               CUDA_RESOURCE_DESC *driver_value)
{
    memset(driver_value, 0, sizeof *driver_value);
    driver_value->resType = (CUresourcetype)runtime_value->resType;
    switch (runtime_value->resType) {
    case cudaResourceTypeArray:
        driver_value->res.array.hArray = (CUarray)runtime_value->res.array.array;
        return cudaSuccess;
    case cudaResourceTypeMipmappedArray:
        driver_value->res.mipmap.hMipmappedArray =
            (CUmipmappedArray)runtime_value->res.mipmap.mipmap;
        return cudaSuccess;
    case cudaResourceTypeLinear:
        driver_value->res.linear.devPtr = to_address(runtime_value->res.linear.devPtr);
        driver_value->res.linear.sizeInBytes = runtime_value->res.linear.sizeInBytes;
        return format_to_driver(&runtime_value->res.linear.desc, &driver_value->res.linear.format,
                                &driver_value->res.linear.numChannels);
    case cudaResourceTypePitch2D:
        driver_value->res.pitch2D.devPtr = to_address(runtime_value->res.pitch2D.devPtr);
        driver_value->res.pitch2D.width = runtime_value->res.pitch2D.width;
        driver_value->res.pitch2D.height = runtime_value->res.pitch2D.height;
        driver_value->res.pitch2D.pitchInBytes = runtime_value->res.pitch2D.pitchInBytes;
        return format_to_driver(&runtime_value->res.pitch2D.desc, &driver_value->res.pitch2D.format,
                                &driver_value->res.pitch2D.numChannels);
    }
    return cudaErrorInvalidValue;
}

cudaError_t resource_from_driver(const CUDA_RESOURCE_DESC *driver_value,
                                 struct cudaResourceDesc *runtime_value)
{
    memset(runtime_value, 0, sizeof *runtime_value);
    runtime_value->resType = (enum cudaResourceType)driver_value->resType;
    switch (driver_value->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        runtime_value->res.array.array = (cudaArray_t)driver_value->res.array.hArray;
        return cudaSuccess;
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        runtime_value->res.mipmap.mipmap =
            (cudaMipmappedArray_t)driver_value->res.mipmap.hMipmappedArray;
        return cudaSuccess;
    case CU_RESOURCE_TYPE_LINEAR:
        runtime_value->res.linear.devPtr = to_pointer(driver_value->res.linear.devPtr);
        runtime_value->res.linear.sizeInBytes = driver_value->res.linear.sizeInBytes;
        return format_from_driver(driver_value->res.linear.format,
                                  driver_value->res.linear.numChannels,
                                  &runtime_value->res.linear.desc);
    case CU_RESOURCE_TYPE_PITCH2D:
        runtime_value->res.pitch2D.devPtr = to_pointer(driver_value->res.pitch2D.devPtr);
        runtime_value->res.pitch2D.width = driver_value->res.pitch2D.width;
        runtime_value->res.pitch2D.height = driver_value->res.pitch2D.height;
        runtime_value->res.pitch2D.pitchInBytes = driver_value->res.pitch2D.pitchInBytes;
        return format_from_driver(driver_value->res.pitch2D.format,
                                  driver_value->res.pitch2D.numChannels,
                                  &runtime_value->res.pitch2D.desc);
    }
    return cudaErrorInvalidValue;
}

static cudaError_t get_array_texel(CUarray array, enum texel *texel)
{
    CUDA_ARRAY3D_DESCRIPTOR descriptor;
    TRY_DRIVER(cuArray3DGetDescriptor(&descriptor, array));
    return format_get_texel(descriptor.Format, texel);
}

cudaError_t resource_get_texel(const CUDA_RESOURCE_DESC *resource, enum texel *texel)
{
    CUarray level;
    switch (resource->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        return get_array_texel(resource->res.array.hArray, texel);
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        TRY_DRIVER(cuMipmappedArrayGetLevel(&level, resource->res.mipmap.hMipmappedArray, 0));
        return get_array_texel(level, texel);
    case CU_RESOURCE_TYPE_LINEAR:
        return format_get_texel(resource->res.linear.format, texel);
    case CU_RESOURCE_TYPE_PITCH2D:
        return format_get_texel(resource->res.pitch2D.format, texel);
    }
    return cudaErrorInvalidValue;
}
