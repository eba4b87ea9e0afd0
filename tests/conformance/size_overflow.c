/* Sizes whose products overflow, and copies past 2 GiB. */
#include "scenario.h"

#include <stdint.h>

#define TWO_TO(power) ((size_t)1 << (power))

static const struct cudaExtent extents[] = {
    {SIZE_MAX, SIZE_MAX, SIZE_MAX},
    {SIZE_MAX, 1, 1},
    {1, SIZE_MAX, 1},
    {1, 1, SIZE_MAX},
    {1, SIZE_MAX, SIZE_MAX},
    {1, TWO_TO(63) + 1, 2},
    {TWO_TO(32), TWO_TO(32), 1},
    {512, TWO_TO(55) + 1, 1},
    {1, TWO_TO(32), TWO_TO(32)},
    {0, SIZE_MAX, SIZE_MAX},
};

static void print_extent(struct cudaExtent extent)
{
    printf("%#zx by %#zx by %#zx\n", extent.width, extent.height, extent.depth);
}

GPU_SCENARIO(allocations)
{
    struct cudaPitchedPtr pitched;
    void *block;
    size_t pitch;
    for (size_t i = 0; i < COUNT_OF(extents); i++) {
        const struct cudaExtent extent = extents[i];
        print_extent(extent);
        PRINT_CALL(cudaMalloc3D(&pitched, extent));
        PRINT_CALL(cudaMallocPitch(&block, &pitch, extent.width, extent.height));
    }
}

GPU_SCENARIO(linear_memory)
{
    void *device, *host = allocate_pageable(MIB);
    ASSERT_SUCCESS(cudaMalloc(&device, MIB));
    for (size_t i = 0; i < COUNT_OF(extents); i++) {
        const struct cudaExtent extent = extents[i];
        const struct cudaPitchedPtr dst = {device, extent.width, extent.width, extent.height};
        const struct cudaPitchedPtr src = {host, extent.width, extent.width, extent.height};
        const struct cudaMemcpy3DParms copy = {
            .srcPtr = src, .dstPtr = dst, .extent = extent, .kind = cudaMemcpyHostToDevice};
        print_extent(extent);
        PRINT_CALL(cudaMemset3D(dst, 0, extent));
        PRINT_CALL(cudaMemcpy3D(&copy));
        ASSERT_SUCCESS(cudaDeviceSynchronize());
    }
}

/* 2^62 + 1 floats wrap around to 4 bytes. */
GPU_SCENARIO(array_elements)
{
    const struct cudaChannelFormatDesc format = {32, 0, 0, 0, cudaChannelFormatKindFloat};
    struct cudaMemcpy3DParms copy = {.srcPtr = {allocate_pageable(MIB), 64, 64, 1},
                                     .extent = {TWO_TO(62) + 1, 1, 1},
                                     .kind = cudaMemcpyHostToDevice};
    ASSERT_SUCCESS(cudaMallocArray(&copy.dstArray, &format, 16, 16, 0));
    PRINT_CALL(cudaMemcpy3D(&copy));
    copy.extent.width = 1;
    copy.dstPos.x = TWO_TO(62) + 1;
    PRINT_CALL(cudaMemcpy3D(&copy));
}

GPU_SCENARIO(host_to_host)
{
    const size_t size = TWO_TO(31) + 5;
    char *src = allocate_pageable(size), *dst = allocate_pageable(size);
    src[size - 1] = 1;
    PRINT_CALL(cudaMemcpy(dst, src, size, cudaMemcpyHostToHost));
    PRINT_VALUE(dst[size - 1]);
    src[size - 1] = 2;
    PRINT_CALL(cudaMemcpyAsync(dst, src, size, cudaMemcpyHostToHost, NULL));
    PRINT_CALL(cudaDeviceSynchronize());
    PRINT_VALUE(dst[size - 1]);
    PRINT_CALL(cudaMemcpy2D(dst, size, src, size, size, 1, cudaMemcpyHostToHost));
}
