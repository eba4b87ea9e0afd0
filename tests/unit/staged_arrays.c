/* Staged copies of arrays. The emulator has none, so here one is a block of device memory. */
#include "mock_driver.h"
#include "suite.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { ELEMENT = 4, WIDTH = 1001, HEIGHT = 301, DEPTH = 31, ROW = WIDTH * ELEMENT };
enum { SIZE = ROW * HEIGHT * DEPTH };

static CUDA_ARRAY3D_DESCRIPTOR descriptor = {WIDTH, HEIGHT, DEPTH, CU_AD_FORMAT_FLOAT, 1, 0};
static void *array;
static char host[SIZE], readback[SIZE];
static int driver_copy_count;

MOCK(cuArray3DGetDescriptor)(CUDA_ARRAY3D_DESCRIPTOR *found)
{
    *found = descriptor;
    return CUDA_SUCCESS;
}

#define FLATTEN(copy, end)                                   \
    if ((copy).end##MemoryType == CU_MEMORYTYPE_ARRAY) {     \
        (copy).end##MemoryType = CU_MEMORYTYPE_DEVICE;       \
        (copy).end##Device = (CUdeviceptr)(copy).end##Array; \
        (copy).end##Pitch = ROW;                             \
        (copy).end##Height = HEIGHT;                         \
    }

MOCK(cuMemcpy3DAsync)(const CUDA_MEMCPY3D *given, CUstream stream)
{
    CUDA_MEMCPY3D copy = *given;
    ck_assert_uint_eq((copy.WidthInBytes | copy.srcXInBytes | copy.dstXInBytes) % ELEMENT, 0);
    FLATTEN(copy, src)
    FLATTEN(copy, dst)
    return cuMemcpy3DAsync(&copy, stream);
}

MOCK(cuMemcpy3D)(void)
{
    driver_copy_count++;
    return CUDA_SUCCESS;
}

static const struct cudaExtent extent = {WIDTH - 2, HEIGHT - 1, DEPTH - 1};

static void upload(struct cudaPos position)
{
    ASSERT_SUCCESS(cudaMalloc(&array, SIZE));
    ASSERT_SUCCESS(cudaMemcpy3D(&(struct cudaMemcpy3DParms){.srcPtr = {host, ROW, 0, HEIGHT},
                                                            .dstArray = array,
                                                            .dstPos = position,
                                                            .extent = extent,
                                                            .kind = cudaMemcpyDefault}));
}

TEST(a_region_makes_a_round_trip)
{
    for (size_t i = 0; i < SIZE; i++)
        host[i] = (char)(i % 251);
    upload((struct cudaPos){2, 1, 1});
    ASSERT_SUCCESS(cudaMemcpy3D(&(struct cudaMemcpy3DParms){.srcArray = array,
                                                            .srcPos = {2, 1, 1},
                                                            .dstPtr = {readback, ROW, 0, HEIGHT},
                                                            .extent = extent,
                                                            .kind = cudaMemcpyDeviceToHost}));
    ck_assert_int_eq(driver_copy_count, 0);
    int mismatch_count = 0;
    for (size_t z = 0; z < extent.depth; z++)
        for (size_t at = z * HEIGHT * ROW; at < (z * HEIGHT + extent.height) * ROW; at += ROW)
            mismatch_count += memcmp(host + at, readback + at, extent.width * ELEMENT) != 0;
    ck_assert_int_eq(mismatch_count, 0);

    const size_t position = (HEIGHT + 1) * ROW + 2 * ELEMENT;
    ASSERT_SUCCESS(cuMemcpyDtoH(readback, (CUdeviceptr)array + position, ROW));
    ck_assert_int_eq(memcmp(host, readback, extent.width * ELEMENT), 0);
}

TEST_LOOP(a_region_out_of_bounds_is_left_to_the_driver, 0, 4)
{
    static const struct cudaPos positions[] = {{3, 0, 0}, {0, 2, 0}, {0, 0, 2}, {0, SIZE_MAX, 0}};
    upload(positions[_i]);
    ck_assert_int_eq(driver_copy_count, 1);
}

TEST_LOOP(an_array_that_may_lack_memory_is_left_to_the_driver, 0, 2)
{
    descriptor.Flags = _i ? CUDA_ARRAY3D_SPARSE : CUDA_ARRAY3D_DEFERRED_MAPPING;
    upload((struct cudaPos){0});
    ck_assert_int_eq(driver_copy_count, 1);
}

TEST(an_array_that_may_be_on_another_device_is_left_to_the_driver)
{
    ASSERT_SUCCESS(cudaSetDevice(1) || cudaSetDevice(0));
    upload((struct cudaPos){0});
    ck_assert_int_eq(driver_copy_count, 1);
}

/* In bytes, each of these wraps around to one element. */
TEST_LOOP(an_element_count_that_overflows_is_invalid, 0, 2)
{
    const size_t count = SIZE_MAX / ELEMENT + 2;
    ASSERT_SUCCESS(cudaMalloc(&array, SIZE));
    const struct cudaMemcpy3DParms copy = {.srcPtr = {host, ROW, 0, HEIGHT},
                                           .dstArray = array,
                                           .dstPos.x = _i ? count : 0,
                                           .extent = {_i ? 1 : count, 1, 1},
                                           .kind = cudaMemcpyDefault};
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaMemcpy3D(&copy));
}
