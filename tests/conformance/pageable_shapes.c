/* Large 3D copies between pageable memory and device memory or arrays. Results are read back
 * through pinned memory, which no library stages. */
#include "scenario.h"

#include <cuda.h>
#include <stdlib.h>

enum { BUFFER_BYTES = 40 * MIB };
#define UP cudaMemcpyHostToDevice
#define DOWN cudaMemcpyDeviceToHost

static char *host, *expected, *pinned, *device;
static unsigned seed = 1;

/* The target is `array`, or `device` if that is NULL. The extents and the origin are in
 * elements. */
struct target {
    cudaArray_t array;
    size_t element_size;
    struct cudaExtent full_extent, region;
    struct cudaPos origin;
};

static size_t random_below(size_t bound)
{
    return (size_t)rand_r(&seed) % bound;
}

/* Copies enough bytes to activate staging. */
static void set_up(void)
{
    host = allocate_pageable(BUFFER_BYTES);
    expected = allocate_pageable(BUFFER_BYTES);
    ASSERT_SUCCESS(cudaMallocHost((void **)&pinned, BUFFER_BYTES) ||
                   cudaMalloc((void **)&device, BUFFER_BYTES));
    ASSERT_SUCCESS(cudaMemcpy(device, host, BUFFER_BYTES, UP));
}

static size_t get_size_bytes(const struct target *t, struct cudaExtent extent, size_t padding)
{
    return (extent.width * t->element_size + padding) * (extent.height + padding) * extent.depth;
}

static struct cudaMemcpy3DParms create_copy_parameters(const struct target *t,
                                                       enum cudaMemcpyKind kind, char *memory,
                                                       size_t padding)
{
    const struct cudaPitchedPtr host_pointer = {memory, t->region.width * t->element_size + padding,
                                                0, t->region.height + padding};
    const struct cudaPitchedPtr device_pointer = {t->array ? NULL : device, t->full_extent.width, 0,
                                                  t->full_extent.height};
    if (kind == UP)
        return (struct cudaMemcpy3DParms){
            NULL, {0}, host_pointer, t->array, t->origin, device_pointer, t->region, UP};
    return (struct cudaMemcpy3DParms){t->array, t->origin,    device_pointer, NULL,
                                      {0},      host_pointer, t->region,      DOWN};
}

static cudaError_t copy_region(const struct target *t, enum cudaMemcpyKind kind, char *memory,
                               size_t padding)
{
    const struct cudaMemcpy3DParms copy = create_copy_parameters(t, kind, memory, padding);
    return cudaMemcpy3D(&copy);
}

static void copy_full_extent(struct target t, enum cudaMemcpyKind kind)
{
    t.region = t.full_extent;
    t.origin = (struct cudaPos){0};
    ASSERT_SUCCESS(copy_region(&t, kind, pinned, 0));
}

/* Compares the whole target, to detect writes outside the region too. */
static bool is_upload_correct(const struct target *t, char *memory, size_t padding)
{
    const size_t size = get_size_bytes(t, t->full_extent, 0),
                 width = t->region.width * t->element_size;
    memset(pinned, 0xee, size);
    memset(expected, 0xee, size);
    copy_full_extent(*t, UP);
    pattern_fill(memory, get_size_bytes(t, t->region, padding), seed);
    for (size_t z = 0; z < t->region.depth; z++)
        for (size_t y = 0; y < t->region.height; y++) {
            const size_t row = (t->origin.z + z) * t->full_extent.height + t->origin.y + y;
            memcpy(expected + (row * t->full_extent.width + t->origin.x) * t->element_size,
                   memory + (z * (t->region.height + padding) + y) * (width + padding), width);
        }
    ASSERT_SUCCESS(copy_region(t, UP, memory, padding));
    copy_full_extent(*t, DOWN);
    return memcmp(pinned, expected, size) == 0;
}

static bool is_download_correct(const struct target *t, char *memory, size_t padding)
{
    const size_t size = get_size_bytes(t, t->region, padding) + 64;
    memset(pinned, 0xdd, size);
    memset(memory, 0xdd, size);
    ASSERT_SUCCESS(copy_region(t, DOWN, pinned, padding) || copy_region(t, DOWN, memory, padding));
    return memcmp(pinned, memory, size) == 0;
}

static bool is_round_trip_correct(const struct target *t, size_t padding)
{
    return is_upload_correct(t, host + random_below(64), padding) &&
           is_download_correct(t, host + random_below(64), padding);
}

static void create_array(struct target *t, unsigned flags)
{
    const int bits = t->element_size < 4 ? 8 * (int)t->element_size : 32;
    const struct cudaChannelFormatDesc format = {
        bits, t->element_size > 4 ? bits : 0, t->element_size > 8 ? bits : 0,
        t->element_size > 8 ? bits : 0, cudaChannelFormatKindUnsigned};
    struct cudaExtent extent = t->full_extent;
    extent.depth -= extent.depth == 1 && !flags;
    ASSERT_SUCCESS(cudaMalloc3DArray(&t->array, &format, extent, flags));
}

/* Returns a region of 2 to 10 MiB, with one layer, a few or hundreds. */
static struct target create_random_target(size_t element_size)
{
    const size_t size = (size_t)2 * MIB + random_below((size_t)8 * MIB);
    const size_t depth = random_below(3) ? 2 + random_below(random_below(2) ? 9 : 300) : 1;
    const size_t width =
        (depth == 1 ? 400 + random_below(9000) : 400 + random_below(1500)) / element_size;
    const struct cudaExtent region = {width, size / (width * element_size * depth) + 1, depth};
    const struct cudaPos origin = {random_below(2) * random_below(9),
                                   random_below(2) * random_below(3), random_below(2)};
    const struct cudaExtent full_extent = {width + origin.x + random_below(2),
                                           region.height + origin.y + random_below(2),
                                           depth + origin.z};
    return (struct target){NULL, element_size, full_extent, region, origin};
}

static void test_random_regions(bool is_array)
{
    set_up();
    for (size_t round = 0; round < 30; round++) {
        struct target t = create_random_target(is_array ? (size_t)1 << random_below(5) : 1);
        if (is_array)
            create_array(&t, t.full_extent.depth > 1 && random_below(2) ? cudaArrayLayered : 0);
        printf("%zu by %zu by %zu of %zu: %d\n", t.region.width, t.region.height, t.region.depth,
               t.element_size, is_round_trip_correct(&t, random_below(2) * random_below(5)));
        ASSERT_FALSE(is_array && cudaFreeArray(t.array));
    }
}

SCENARIO(boxes_in_memory)
{
    test_random_regions(false);
}

GPU_SCENARIO(boxes_in_arrays)
{
    test_random_regions(true);
}

static struct target create_2d_target(void)
{
    struct target t = {NULL, 4, {1500, 1100, 1}, {1500, 1100, 1}, {0}};
    create_array(&t, 0);
    return t;
}

GPU_SCENARIO(flat_arrays)
{
    enum { ROW = 6000, ROWS = 1100, SIZE = ROW * ROWS };
    set_up();
    const struct target t = create_2d_target();
    pattern_fill(host, SIZE, 1);
    PRINT_CALL(cudaMemcpy2DToArray(t.array, 0, 0, host, ROW, ROW, ROWS, cudaMemcpyDefault));
    memset(host, 0, BUFFER_BYTES);
    PRINT_CALL(cudaMemcpy2DToArray(t.array, 4, 0, host, ROW, ROW, ROWS, UP));
    PRINT_CALL(cudaMemcpy2DToArray(t.array, 0, 1, host, ROW, ROW, ROWS, UP));
    PRINT_CALL(cudaMemcpy2DFromArray(host, ROW, t.array, 0, 1, ROW, ROWS, DOWN));
    PRINT_VALUE(bytes_are(host, SIZE, 0));
    copy_full_extent(t, DOWN);
    PRINT_VALUE(pattern_holds(pinned, SIZE, 1));
    PRINT_CALL(cudaMemcpyFromArray(host + 1, t.array, 8, 0, SIZE - 12, DOWN));
    PRINT_VALUE(memcmp(host + 1, pinned + 8, SIZE - 12));
    PRINT_CALL(cudaMemcpy2DToArray(t.array, 2, 0, host, ROW, ROW - 4, ROWS, UP));
    PRINT_CALL(cudaMemcpy2DToArray(t.array, 0, 0, host, ROW, ROW - 1, ROWS, UP));
}

GPU_SCENARIO(arrays_in_order)
{
    cudaStream_t stream;
    set_up();
    struct target t = create_2d_target();
    ASSERT_SUCCESS(cudaStreamCreate(&stream) || cudaMemset(device, 7, BUFFER_BYTES));
    gate_close_briefly(stream);
    ASSERT_SUCCESS(cudaMemcpy2DToArrayAsync(t.array, 0, 0, device, 6000, 6000, 1100,
                                            cudaMemcpyDefault, stream));
    ASSERT_SUCCESS(cudaMemcpy2DFromArrayAsync(host, 6000, t.array, 0, 0, 6000, 1100, DOWN, stream));
    PRINT_VALUE(bytes_are(host, (size_t)6000 * 1100, 7));
}

/* Prints whether an upload returns while its stream is blocked. */
GPU_SCENARIO(uploads_that_wait)
{
    static const size_t heights[] = {100, 340, 530, 1100};
    cudaStream_t stream;
    set_up();
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    struct target t = create_2d_target();
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        t.region.height = heights[i];
        const struct cudaMemcpy3DParms copy = create_copy_parameters(&t, UP, host, 0);
        struct gate *gate = gate_close(stream);
        ASSERT_SUCCESS(cudaMemcpy3DAsync(&copy, stream));
        printf("%zu rows: %d\n", heights[i], gate_is_closed(gate));
        gate_open(gate);
        ASSERT_SUCCESS(cudaStreamSynchronize(stream));
    }
}

/* Returns whether a download waits for the legacy stream of the context that owns its source. */
static bool waits_for_owner(const struct target *t, CUcontext owner)
{
    ASSERT_SUCCESS(cuCtxPushCurrent(owner));
    struct gate *gate = gate_close(cudaStreamLegacy);
    ASSERT_SUCCESS(cuCtxPopCurrent(&owner) || copy_region(t, DOWN, host, 0));
    const bool waited = !gate_is_closed(gate);
    gate_open(gate);
    ASSERT_SUCCESS(cuCtxPushCurrent(owner) || cuCtxSynchronize() || cuCtxPopCurrent(&owner));
    return waited;
}

GPU_SCENARIO(another_context)
{
    CUcontext other;
    set_up();
    ASSERT_SUCCESS(cuCtxCreate_v4(&other, NULL, 0, 0) ||
                   cudaMalloc((void **)&device, BUFFER_BYTES));
    const struct target targets[] = {create_2d_target(), create_random_target(1)};
    ASSERT_SUCCESS(cudaSetDevice(0));
    for (size_t i = 0; i < 2; i++) {
        PRINT_VALUE(is_round_trip_correct(&targets[i], 3));
        PRINT_VALUE(waits_for_owner(&targets[i], other));
    }
}
