/* Creating, describing and freeing arrays and mipmapped arrays. */
#include "array_fixtures.h"

#define UNTOUCHED ((void *)1)

static void print_info(cudaArray_t array)
{
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent;
    unsigned flags;
    PRINT_RESULT(cudaArrayGetInfo(POISON(format), POISON(extent), POISON(flags), array));
    print_format(format);
    printf(" %zux%zux%zu flags %x", extent.width, extent.height, extent.depth, flags);
}

static void try_format(struct cudaChannelFormatDesc format)
{
    cudaArray_t array;
    if (!PRINT_RESULT(cudaMallocArray(&array, &format, 16, 8, 0)))
        return;
    PRINT_RESULT(cudaGetChannelDesc(POISON(format), array));
    print_format(format);
    ASSERT_SUCCESS(cudaFreeArray(array));
}

static void try_linear_width(struct cudaChannelFormatDesc format)
{
    size_t width;
    if (PRINT_RESULT(cudaDeviceGetTexture1DLinearMaxWidth(&width, &format, 0)))
        printf(" (%zu)", width);
}

static void use_array(cudaArray_t array)
{
    const struct cudaResourceDesc resource = {.res.array = {array}};
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent;
    cudaTextureObject_t texture;
    cudaSurfaceObject_t surface;
    print_info(array);
    PRINT_RESULT(cudaArrayGetInfo(NULL, POISON(extent), NULL, array));
    printf(" (%zu)", extent.width);
    PRINT_RESULT(cudaGetChannelDesc(POISON(format), array));
    print_format(format);
    PRINT_RESULT(
        cudaMemcpy2DToArray(array, 0, 0, allocate_pageable(16), 16, 16, 1, cudaMemcpyDefault));
    PRINT_RESULT(cudaMemcpyToArray(array, 0, 0, allocate_pageable(16), 16, cudaMemcpyDefault));
    if (PRINT_RESULT(
            cudaCreateTextureObject(&texture, &resource, &(struct cudaTextureDesc){0}, NULL)))
        ASSERT_SUCCESS(cudaDestroyTextureObject(texture));
    if (PRINT_RESULT(cudaCreateSurfaceObject(&surface, &resource)))
        ASSERT_SUCCESS(cudaDestroySurfaceObject(surface));
    putchar('\n');
}

static bool try_driver_array(CUarray_format format, unsigned channels, unsigned flags)
{
    const CUDA_ARRAY3D_DESCRIPTOR descriptor = {16, 8, 0, format, channels, flags};
    CUarray array;
    if (DRIVER_FUNCTION(cuArray3DCreate)(&array, &descriptor) != CUDA_SUCCESS)
        return false;
    printf("format %#x, %u channels:", format, channels);
    use_array((cudaArray_t)array);
    ASSERT_SUCCESS(cudaFreeArray((cudaArray_t)array));
    return true;
}

GPU_SCENARIO(formats)
{
    for_each_format(try_format);
    for_each_format(try_linear_width);
    for (int format = 0; format < 0x100; format++)
        for (unsigned channels = 1; channels <= 4; channels++)
            if (!try_driver_array((CUarray_format)format, channels, 0))
                try_driver_array((CUarray_format)format, channels, VIDEO_ARRAY_FLAGS);
}

/* Prints "!" if the call did not write the handle. Returns whether it created an object. */
static bool print_creation_result(cudaError_t result, const void *handle)
{
    PRINT_RESULT(result);
    if (handle == UNTOUCHED)
        putchar('!');
    return handle && handle != UNTOUCHED;
}

static void try_shape(struct cudaExtent extent, unsigned flags)
{
    cudaArray_t array = UNTOUCHED;
    cudaMipmappedArray_t mipmap = UNTOUCHED;
    cudaError_t result = cudaMalloc3DArray(&array, &FORMAT_FLOAT, extent, flags);
    if (print_creation_result(result, array))
        ASSERT_SUCCESS(cudaFreeArray(array));
    result = cudaMallocMipmappedArray(&mipmap, &FORMAT_FLOAT, extent, 2, flags);
    if (print_creation_result(result, mipmap))
        ASSERT_SUCCESS(cudaFreeMipmappedArray(mipmap));
    array = UNTOUCHED;
    result = cudaMallocArray(&array, &FORMAT_FLOAT, extent.width, extent.height, flags);
    if (print_creation_result(result, array))
        ASSERT_SUCCESS(cudaFreeArray(array));
    printf(" |");
}

static void test_extents(void)
{
    static const unsigned all_flags[] = {0, 1,    2,    3,    4,    5,     8,
                                         9, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200};
    static const struct cudaExtent extents[] = {{0, 0, 0},
                                                {0, 8, 0},
                                                {0, 8, 6},
                                                {8, 0, 0},
                                                {8, 0, 6},
                                                {8, 8, 0},
                                                {8, 8, 1},
                                                {8, 8, 6},
                                                {8, 4, 6},
                                                {8, 8, 7},
                                                {8, 8, 12},
                                                {1 << 30, 8, 0},
                                                {(1ULL << 32) + 8, 8, 0}};
    FOR_EACH(flags, all_flags) {
        printf("flags %#x:", *flags);
        FOR_EACH(extent, extents)
            try_shape(*extent, *flags);
        putchar('\n');
    }
}

static void test_levels(unsigned count)
{
    cudaMipmappedArray_t mipmap;
    cudaArray_t level;
    printf("%u levels:", count);
    if (PRINT_RESULT(cudaMallocMipmappedArray(&mipmap, &FORMAT_UINT8, EXTENT(8, 4, 0), count, 2))) {
        for (unsigned i = 0; PRINT_RESULT(cudaGetMipmappedArrayLevel(&level, mipmap, i)); i++)
            print_info(level);
        PRINT_RESULT(cudaFreeMipmappedArray(mipmap));
    }
    putchar('\n');
}

static void test_invalid_creation(void)
{
    cudaArray_t array;
    cudaMipmappedArray_t mipmap;
    PRINT_UNBOUND_CALL(cudaMallocArray(NULL, &FORMAT_UINT8, 8, 8, 0));
    PRINT_UNBOUND_CALL(cudaMallocArray(NULL, &FORMAT_INVALID, 8, 8, 0));
    PRINT_UNBOUND_CALL(cudaMallocArray(POISON(array), NULL, 8, 8, 0));
    PRINT_WORDS(array);
    PRINT_UNBOUND_CALL(cudaMallocArray(POISON(array), &FORMAT_INVALID, 8, 8, 0));
    PRINT_WORDS(array);
    PRINT_UNBOUND_CALL(cudaMallocArray(&array, &FORMAT_INVALID, 0, 8, 0));
    PRINT_UNBOUND_CALL(cudaMallocArray(&array, &FORMAT_INVALID, 8, 8, cudaArrayLayered));
    PRINT_UNBOUND_CALL(cudaMallocArray(&array, &FORMAT_INVALID, 8, 8, 0x200));
    PRINT_UNBOUND_CALL(cudaMallocArray(&array, &FORMAT_BC1, 6, 6, 0));
    PRINT_UNBOUND_CALL(cudaMalloc3DArray(NULL, &FORMAT_UINT8, EXTENT(8, 8, 8), 0));
    PRINT_UNBOUND_CALL(cudaMalloc3DArray(POISON(array), NULL, EXTENT(8, 8, 8), 0));
    PRINT_WORDS(array);
    PRINT_UNBOUND_CALL(cudaMalloc3DArray(&array, &FORMAT_INVALID, EXTENT(8, 8, 8), 0));
    PRINT_UNBOUND_CALL(cudaMalloc3DArray(&array, &FORMAT_INVALID, EXTENT(0, 8, 8), 0));
    PRINT_UNBOUND_CALL(cudaMalloc3DArray(&array, &FORMAT_INVALID, EXTENT(8, 0, 8), 0));
    PRINT_UNBOUND_CALL(
        cudaMalloc3DArray(&array, &FORMAT_INVALID, EXTENT(8, 8, 7), cudaArrayCubemap));
    PRINT_UNBOUND_CALL(cudaMalloc3DArray(&array, &FORMAT_FLOAT, EXTENT(16384, 16384, 16384), 0));
    PRINT_UNBOUND_CALL(cudaMallocMipmappedArray(NULL, &FORMAT_UINT8, EXTENT(8, 8, 8), 2, 0));
    PRINT_UNBOUND_CALL(cudaMallocMipmappedArray(POISON(mipmap), NULL, EXTENT(8, 8, 8), 2, 0));
    PRINT_WORDS(mipmap);
    PRINT_UNBOUND_CALL(cudaMallocMipmappedArray(&mipmap, &FORMAT_INVALID, EXTENT(8, 8, 8), 2, 0));
    PRINT_UNBOUND_CALL(cudaMallocMipmappedArray(&mipmap, &FORMAT_INVALID, EXTENT(0, 8, 8), 2, 0));
    PRINT_UNBOUND_CALL(cudaFreeArray(NULL));
    PRINT_UNBOUND_CALL(cudaFreeMipmappedArray(NULL));
}

GPU_SCENARIO(creation)
{
    test_extents();
    test_levels(0);
    test_levels(2);
    test_levels(99);
    test_invalid_creation();
}

static void test_descriptors(void)
{
    cudaArray_t array =
        create_array(FORMAT_FLOAT, EXTENT(8, 8, 12), cudaArrayLayered | cudaArrayCubemap);
    struct cudaChannelFormatDesc format;
    print_info(array);
    print_info(create_array(FORMAT_BC1, EXTENT(16, 8, 0), 0));
    print_info(create_array(FORMAT_UINT8, EXTENT(5, 0, 0), cudaArraySurfaceLoadStore));
    print_info(NULL);
    putchar('\n');
    PRINT_UNBOUND_CALL(cudaArrayGetInfo(NULL, NULL, NULL, array));
    PRINT_UNBOUND_CALL(cudaArrayGetInfo(NULL, NULL, NULL, NULL));
    PRINT_UNBOUND_CALL(cudaGetChannelDesc(NULL, array));
    PRINT_UNBOUND_CALL(cudaGetChannelDesc(NULL, NULL));
    PRINT_UNBOUND_CALL(cudaGetChannelDesc(POISON(format), NULL));
    PRINT_WORDS(format);
}

static void test_subresources(void)
{
    cudaArray_t video = create_array(FORMAT_NV12, EXTENT(16, 8, 0), VIDEO_ARRAY_FLAGS), subresource;
    cudaMipmappedArray_t mipmap = create_mipmap(FORMAT_UINT8, EXTENT(8, 8, 0), 0);
    for (unsigned i = 0; PRINT_RESULT(cudaArrayGetPlane(POISON(subresource), video, i)); i++)
        print_info(subresource);
    PRINT_WORDS(subresource);
    PRINT_UNBOUND_CALL(cudaArrayGetPlane(NULL, video, 0));
    PRINT_UNBOUND_CALL(cudaArrayGetPlane(&subresource, NULL, 0));
    PRINT_UNBOUND_CALL(
        cudaArrayGetPlane(&subresource, create_array(FORMAT_UINT8, EXTENT(8, 8, 0), 0), 0));
    PRINT_UNBOUND_CALL(cudaGetMipmappedArrayLevel(NULL, mipmap, 0));
    PRINT_UNBOUND_CALL(cudaGetMipmappedArrayLevel(POISON(subresource), NULL, 0));
    PRINT_WORDS(subresource);
    PRINT_UNBOUND_CALL(cudaGetMipmappedArrayLevel(POISON(subresource), mipmap, 3));
    PRINT_WORDS(subresource);
    ASSERT_SUCCESS(cudaGetMipmappedArrayLevel(&subresource, mipmap, 1));
    PRINT_UNBOUND_CALL(cudaFreeArray(subresource));
}

static void test_mapping_requirements(cudaArray_t array, cudaMipmappedArray_t mipmap)
{
    struct cudaArraySparseProperties sparse;
    struct cudaArrayMemoryRequirements requirements;
    PRINT_UNBOUND_CALL(cudaArrayGetSparseProperties(POISON(sparse), array));
    PRINT_WORDS(sparse);
    PRINT_UNBOUND_CALL(cudaMipmappedArrayGetSparseProperties(POISON(sparse), mipmap));
    PRINT_WORDS(sparse);
    PRINT_UNBOUND_CALL(cudaArrayGetSparseProperties(NULL, array));
    PRINT_UNBOUND_CALL(cudaMipmappedArrayGetSparseProperties(NULL, mipmap));
    for (int device = 0; device >= -1; device--) {
        PRINT_UNBOUND_CALL(cudaArrayGetMemoryRequirements(POISON(requirements), array, device));
        PRINT_WORDS(requirements);
        PRINT_UNBOUND_CALL(
            cudaMipmappedArrayGetMemoryRequirements(POISON(requirements), mipmap, device));
        PRINT_WORDS(requirements);
        PRINT_UNBOUND_CALL(cudaArrayGetMemoryRequirements(NULL, array, device));
        PRINT_UNBOUND_CALL(cudaMipmappedArrayGetMemoryRequirements(NULL, mipmap, device));
    }
}

static void test_linear_widths(void)
{
    size_t width;
    PRINT_UNBOUND_CALL(cudaDeviceGetTexture1DLinearMaxWidth(&width, &FORMAT_UINT8, 0));
    PRINT_UNBOUND_CALL(cudaDeviceGetTexture1DLinearMaxWidth(&width, &FORMAT_UINT8, 99));
    PRINT_UNBOUND_CALL(cudaDeviceGetTexture1DLinearMaxWidth(&width, &FORMAT_INVALID, -1));
    PRINT_UNBOUND_CALL(cudaDeviceGetTexture1DLinearMaxWidth(NULL, &FORMAT_UINT8, 0));
    PRINT_UNBOUND_CALL(cudaDeviceGetTexture1DLinearMaxWidth(NULL, &FORMAT_UINT8, 99));
    PRINT_UNBOUND_CALL(cudaDeviceGetTexture1DLinearMaxWidth(NULL, &FORMAT_INVALID, 0));
    PRINT_UNBOUND_CALL(cudaDeviceGetTexture1DLinearMaxWidth(&width, NULL, 0));
}

GPU_SCENARIO(queries)
{
    static const unsigned all_flags[] = {0, cudaArraySparse, cudaArrayDeferredMapping};
    test_descriptors();
    test_subresources();
    FOR_EACH(flags, all_flags)
        test_mapping_requirements(create_array(FORMAT_FLOAT, EXTENT(512, 512, 0), *flags),
                                  create_mipmap(FORMAT_FLOAT, EXTENT(512, 256, 0), *flags));
    test_mapping_requirements(NULL, NULL);
    test_linear_widths();
}
