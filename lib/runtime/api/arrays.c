#include "runtime/api/arrays.h"

#include "runtime/api/formats.h"
#include "runtime/context/context.h"

#include <string.h>

ASSERT_SAME_VALUE(cudaArrayLayered, CUDA_ARRAY3D_LAYERED);
ASSERT_SAME_VALUE(cudaArraySurfaceLoadStore, CUDA_ARRAY3D_SURFACE_LDST);
ASSERT_SAME_VALUE(cudaArrayCubemap, CUDA_ARRAY3D_CUBEMAP);
ASSERT_SAME_VALUE(cudaArrayTextureGather, CUDA_ARRAY3D_TEXTURE_GATHER);
ASSERT_SAME_VALUE(cudaArrayColorAttachment, CUDA_ARRAY3D_COLOR_ATTACHMENT);
ASSERT_SAME_VALUE(cudaArraySparse, CUDA_ARRAY3D_SPARSE);
ASSERT_SAME_VALUE(cudaArrayDeferredMapping, CUDA_ARRAY3D_DEFERRED_MAPPING);
ASSERT_SAME_SIZE(struct cudaArraySparseProperties, CUDA_ARRAY_SPARSE_PROPERTIES);
ASSERT_SAME_SIZE(struct cudaArrayMemoryRequirements, CUDA_ARRAY_MEMORY_REQUIREMENTS);

enum { CUBE_FACES = 6 };

static bool is_valid_extent(struct cudaExtent extent, unsigned flags)
{
    const bool layered = flags & cudaArrayLayered;
    if (!extent.width || (layered ? !extent.depth : extent.depth && !extent.height))
        return false;
    if (!(flags & cudaArrayCubemap))
        return true;
    return extent.width == extent.height &&
           (layered ? extent.depth % CUBE_FACES == 0 : extent.depth == CUBE_FACES);
}

cudaError_t array_describe(const struct cudaChannelFormatDesc *desc, struct cudaExtent extent,
                           unsigned flags, CUDA_ARRAY3D_DESCRIPTOR *descriptor)
{
    *descriptor =
        (CUDA_ARRAY3D_DESCRIPTOR){extent.width, extent.height, extent.depth, .Flags = flags};
    return format_to_driver(desc, &descriptor->Format, &descriptor->NumChannels);
}

/* `handle` receives an array or a mipmapped array, and is null if there can be none. */
static cudaError_t prepare_creation(void *handle, const struct cudaChannelFormatDesc *desc,
                                    struct cudaExtent extent, unsigned flags,
                                    CUDA_ARRAY3D_DESCRIPTOR *descriptor)
{
    REQUIRE(handle && desc, cudaErrorInvalidValue);
    TRY(context_ensure());
    memset(handle, 0, sizeof(void *));
    REQUIRE(is_valid_extent(extent, flags), cudaErrorInvalidValue);
    return array_describe(desc, extent, flags, descriptor);
}

cudaError_t array_create(cudaArray_t *array, const struct cudaChannelFormatDesc *desc,
                         struct cudaExtent extent, unsigned flags)
{
    CUDA_ARRAY3D_DESCRIPTOR descriptor;
    TRY(prepare_creation(array, desc, extent, flags, &descriptor));
    return from_driver(driver.cuArray3DCreate((CUarray *)array, &descriptor));
}

cudaError_t array_create_2d(cudaArray_t *array, const struct cudaChannelFormatDesc *desc,
                            size_t width, size_t height, unsigned flags)
{
    return array_create(array, desc, (struct cudaExtent){width, height, 0}, flags);
}

cudaError_t mipmap_create(cudaMipmappedArray_t *mipmap, const struct cudaChannelFormatDesc *desc,
                          struct cudaExtent extent, unsigned levels, unsigned flags)
{
    CUDA_ARRAY3D_DESCRIPTOR descriptor;
    TRY(prepare_creation(mipmap, desc, extent, flags, &descriptor));
    return from_driver(
        driver.cuMipmappedArrayCreate((CUmipmappedArray *)mipmap, &descriptor, levels));
}

cudaError_t array_free(cudaArray_t array)
{
    TRY(context_ensure());
    return array ? from_driver(driver.cuArrayDestroy((CUarray)array)) : cudaSuccess;
}

cudaError_t mipmap_free(cudaMipmappedArray_t mipmap)
{
    TRY(context_ensure());
    return mipmap ? from_driver(driver.cuMipmappedArrayDestroy((CUmipmappedArray)mipmap))
                  : cudaSuccess;
}

cudaError_t array_get_info(struct cudaChannelFormatDesc *desc, struct cudaExtent *extent,
                           unsigned *flags, cudaArray_const_t array)
{
    CUDA_ARRAY3D_DESCRIPTOR found = {0};
    struct cudaChannelFormatDesc format = {0};
    TRY(runtime_ensure());
    cudaError_t error = from_driver(driver.cuArray3DGetDescriptor(&found, (CUarray)array));
    if (error == cudaSuccess && desc)
        error = format_from_driver(found.Format, found.NumChannels, &format);
    if (error != cudaSuccess)
        found.Width = found.Height = found.Depth = 0;

    if (desc)
        *desc = format;
    if (extent)
        *extent = (struct cudaExtent){found.Width, found.Height, found.Depth};
    if (flags)
        *flags = found.Flags;
    return error;
}

cudaError_t array_get_format(struct cudaChannelFormatDesc *desc, cudaArray_const_t array)
{
    CUDA_ARRAY3D_DESCRIPTOR found;
    REQUIRE(desc, cudaErrorInvalidValue);
    TRY(context_ensure());
    TRY_DRIVER(cuArray3DGetDescriptor(&found, (CUarray)array));
    return format_from_driver(found.Format, found.NumChannels, desc);
}

cudaError_t array_get_plane(cudaArray_t *plane, cudaArray_t array, unsigned index)
{
    TRY(context_ensure());
    return from_driver(driver.cuArrayGetPlane((CUarray *)plane, (CUarray)array, index));
}

cudaError_t mipmap_get_level(cudaArray_t *array, cudaMipmappedArray_const_t mipmap, unsigned level)
{
    TRY(context_ensure());
    return from_driver(
        driver.cuMipmappedArrayGetLevel((CUarray *)array, (CUmipmappedArray)mipmap, level));
}

static cudaError_t clear_output(void *output, size_t size)
{
    TRY(runtime_ensure());
    REQUIRE(output, cudaErrorInvalidValue);
    memset(output, 0, size);
    return cudaSuccess;
}

cudaError_t array_get_sparse_properties(struct cudaArraySparseProperties *properties,
                                        cudaArray_t array)
{
    TRY(clear_output(properties, sizeof *properties));
    return from_driver(driver.cuArrayGetSparseProperties((void *)properties, (CUarray)array));
}

cudaError_t mipmap_get_sparse_properties(struct cudaArraySparseProperties *properties,
                                         cudaMipmappedArray_t mipmap)
{
    TRY(clear_output(properties, sizeof *properties));
    return from_driver(
        driver.cuMipmappedArrayGetSparseProperties((void *)properties, (CUmipmappedArray)mipmap));
}

cudaError_t array_get_requirements(struct cudaArrayMemoryRequirements *requirements,
                                   cudaArray_t array, int device)
{
    TRY(clear_output(requirements, sizeof *requirements));
    return from_driver(
        driver.cuArrayGetMemoryRequirements((void *)requirements, (CUarray)array, device));
}

cudaError_t mipmap_get_requirements(struct cudaArrayMemoryRequirements *requirements,
                                    cudaMipmappedArray_t mipmap, int device)
{
    TRY(clear_output(requirements, sizeof *requirements));
    return from_driver(driver.cuMipmappedArrayGetMemoryRequirements(
        (void *)requirements, (CUmipmappedArray)mipmap, device));
}
