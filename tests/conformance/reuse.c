/* The semantics of repeatedly allocating and freeing one size, which a block cache must
 * preserve. */
#include "scenario.h"

#include <cuda.h>

enum { SMALL = 1000, LARGE = 3 * MIB + 1 };

static char *allocate(bool pinned, size_t size)
{
    void *block;
    ASSERT_SUCCESS(pinned ? cudaMallocHost(&block, size) : cudaMalloc(&block, size));
    return block;
}

static cudaError_t release(bool pinned, void *block)
{
    return pinned ? cudaFreeHost(block) : cudaFree(block);
}

static bool is_zero(const void *block, size_t size)
{
    char *copy = allocate_pageable(size);
    ASSERT_SUCCESS(cudaMemcpy(copy, block, size, cudaMemcpyDefault));
    return bytes_are(copy, size, 0);
}

/* Returns the address of the last block, which is freed. */
static char *warm_up(bool pinned, size_t size)
{
    char *block = NULL;
    bool zero = true;
    for (int i = 0; i < 4; i++) {
        block = allocate(pinned, size);
        zero &= is_zero(block, size);
        ASSERT_SUCCESS(cudaMemset(block, 0xff, size));
        ASSERT_SUCCESS(release(pinned, block));
    }
    if (!zero)
        puts("a new block was not zero");
    return block;
}

static void test_use_after_free(bool pinned, size_t size)
{
    struct cudaPointerAttributes attributes;
    char *freed = warm_up(pinned, size), byte = 0;
    unsigned flags;
    PRINT_CALL(cudaPointerGetAttributes(&attributes, freed + 1));
    PRINT_VALUE(attributes.type);
    PRINT_VALUE(attributes.device);
    PRINT_CALL(cudaMemset(freed, 0, 1));
    PRINT_CALL(cudaHostGetFlags(&flags, freed));
    if (!pinned) {
        PRINT_CALL(cudaMemcpy(freed + size - 1, &byte, 1, cudaMemcpyHostToDevice));
        PRINT_CALL(cudaMemcpy2D(&byte, 1, freed, 1, 1, 1, cudaMemcpyDeviceToHost));
    }
    PRINT_CALL(release(pinned, freed));
    PRINT_CALL(release(!pinned, freed));
}

static void test_only_free_synchronizes(bool pinned, size_t size, cudaStream_t stream)
{
    warm_up(pinned, size);
    struct gate *gate = gate_close(stream);
    char *block = allocate(pinned, size);
    PRINT_VALUE(gate_is_closed(gate));
    gate_open(gate);

    gate = gate_close_briefly(stream);
    ASSERT_SUCCESS(cudaMemsetAsync(block, 0xff, size, stream));
    PRINT_CALL(release(pinned, block));
    PRINT_VALUE(gate_is_closed(gate));
    block = allocate(pinned, size);
    PRINT_VALUE(is_zero(block, size));

    CUdeviceptr base;
    size_t whole;
    ASSERT_SUCCESS(cuMemGetAddressRange(&base, &whole, (CUdeviceptr)block));
    PRINT_VALUE(base == (CUdeviceptr)block && whole == size);
    PRINT_CALL(release(!pinned, block));
    ASSERT_SUCCESS(pinned ? cuMemFreeHost(block) : cuMemFree(base));
    PRINT_CALL(release(pinned, block));
}

static void test_during_capture(bool pinned, size_t size, cudaStream_t stream,
                                CUstreamCaptureMode mode)
{
    void *other = NULL;
    cudaGraph_t graph;
    warm_up(pinned, size);
    ASSERT_SUCCESS(cuStreamBeginCapture(stream, mode));
    PRINT_CALL(pinned ? cudaMallocHost(&other, size) : cudaMalloc(&other, size));
    PRINT_CALL(cudaStreamEndCapture(stream, &graph));
    ASSERT_SUCCESS(release(pinned, other));

    char *block = allocate(pinned, size);
    ASSERT_SUCCESS(cuStreamBeginCapture(stream, mode));
    const cudaError_t error = PRINT_CALL(release(pinned, block));
    PRINT_CALL(cudaStreamEndCapture(stream, &graph));
    if (error)
        PRINT_CALL(release(pinned, block));
}

static void test_other_sizes(bool pinned)
{
    warm_up(pinned, SMALL);
    for (size_t size = 2 * SMALL; size < 6 * SMALL; size += SMALL) {
        char *block = allocate(pinned, size);
        PRINT_VALUE(is_zero(block, size));
        ASSERT_SUCCESS(cudaMemset(block, 0xff, size));
        ASSERT_SUCCESS(release(pinned, block));
    }
}

static void test_reallocation(bool pinned)
{
    cudaStream_t stream;
    ASSERT_SUCCESS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    for (size_t size = SMALL; size <= LARGE; size += LARGE - SMALL) {
        PRINT_VALUE(size);
        test_use_after_free(pinned, size);
        test_only_free_synchronizes(pinned, size, stream);
        test_during_capture(pinned, size, stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
        test_during_capture(pinned, size, stream, CU_STREAM_CAPTURE_MODE_RELAXED);
    }
    test_other_sizes(pinned);
}

static void test_driver_reset(bool pinned)
{
    char *before = warm_up(pinned, LARGE);
    ASSERT_SUCCESS(cuDevicePrimaryCtxReset(0));
    PRINT_CALL(release(pinned, before));
    char *block = allocate(pinned, LARGE);
    PRINT_CALL(cudaMemset(block, 1, LARGE));
    PRINT_CALL(release(pinned, block));
    warm_up(pinned, LARGE);
}

SCENARIO(device)
{
    test_reallocation(false);
    test_driver_reset(false);
}

static void overwrite_block(void *block)
{
    memset(block, 0xff, LARGE);
}

SCENARIO(pinned)
{
    test_reallocation(true);
    warm_up(true, LARGE);
    char *block = allocate(true, LARGE);
    print_child_status(overwrite_block, block);
    PRINT_VALUE(bytes_are(block, LARGE, 0xff));
    ASSERT_SUCCESS(cudaFreeHost(block));
    PRINT_VALUE(is_zero(allocate(true, LARGE), LARGE));
    test_driver_reset(true);
}

static void pass_freed_block_to_graphs(char *freed, char *live)
{
    cudaGraph_t graph;
    cudaGraphNode_t node;
    const struct cudaMemsetParams fill = {freed, .elementSize = 1, .width = 1, .height = 1};
    ASSERT_SUCCESS(cudaGraphCreate(&graph, 0));
    PRINT_CALL(cudaGraphAddMemsetNode(&node, graph, NULL, 0, &fill));
    PRINT_CALL(
        cudaGraphAddMemcpyNode1D(&node, graph, NULL, 0, live, freed, 1, cudaMemcpyDeviceToDevice));
    PRINT_CALL(cudaGraphAddMemFreeNode(&node, graph, NULL, 0, freed));
}

static void pass_freed_block_to_textures(char *freed)
{
    const struct cudaChannelFormatDesc format = {.x = 32, .f = cudaChannelFormatKindFloat};
    const struct cudaResourceDesc linear = {cudaResourceTypeLinear,
                                            .res.linear = {freed, format, 512}};
    const struct cudaResourceDesc pitched = {cudaResourceTypePitch2D,
                                             .res.pitch2D = {freed, format, 8, 8, 512}};
    const struct cudaTextureDesc texture_desc = {0};
    cudaTextureObject_t texture;
    PRINT_CALL(cudaCreateTextureObject(&texture, &linear, &texture_desc, NULL));
    PRINT_CALL(cudaCreateTextureObject(&texture, &pitched, &texture_desc, NULL));
}

static void pass_freed_block_to_other_calls(char *freed, char *live)
{
    cudaIpcMemHandle_t handle;
    PRINT_CALL(cudaIpcGetMemHandle(&handle, freed));
    PRINT_CALL(cudaMemcpyPeer(live, 0, freed, 0, 1));
    PRINT_CALL(
        cudaMemset3D((struct cudaPitchedPtr){freed, 8, 8, 8}, 0, (struct cudaExtent){8, 8, 8}));
    PRINT_CALL(cudaFreeAsync(freed, NULL));
}

GPU_SCENARIO(freed_block_elsewhere)
{
    char *live = allocate(false, LARGE + 1), *freed = warm_up(false, LARGE);
    pass_freed_block_to_graphs(freed, live);
    pass_freed_block_to_textures(freed);
    pass_freed_block_to_other_calls(freed, live);
}
