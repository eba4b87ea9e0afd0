/* The fixture of the array copy scenarios. Each table cell is a copy's result, followed by a digest
 * of all the fixture's memory if the copy changed it. */
#pragma once

#include "array_fixtures.h"

enum { SIZE = 1024 };
#define DEFAULT_KIND cudaMemcpyDefault

/* Two arrays with the same format and extent, and linear memory. */
static struct fixture {
    const char *name;
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent;
    size_t row_bytes, rows; /* The row count is in elements, so a compressed block is one row. */
    cudaArray_t array, other;
} fixture;
static unsigned char *host, *device, *pinned;

static inline void transfer_array(cudaArray_t array, void *memory, bool into_array)
{
    CUDA_MEMCPY3D copy = {.WidthInBytes = fixture.row_bytes, .Height = fixture.rows};
    copy.Depth = fixture.extent.depth ? fixture.extent.depth : 1;
    copy.srcMemoryType = into_array ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_ARRAY;
    copy.dstMemoryType = into_array ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_HOST;
    copy.srcArray = copy.dstArray = (CUarray)array;
    copy.srcHost = copy.dstHost = memory;
    ASSERT_SUCCESS(DRIVER_FUNCTION(cuMemcpy3D)(&copy));
}

static inline void reset_contents(void)
{
    pattern_fill(host, SIZE, 1);
    transfer_array(fixture.array, host, true);
    pattern_fill(host, SIZE, 2);
    transfer_array(fixture.other, host, true);
    pattern_fill(host, SIZE, 3);
    ASSERT_SUCCESS(cudaMemcpy(device, host, SIZE, DEFAULT_KIND));
    pattern_fill(host, SIZE, 4);
    pattern_fill(pinned, SIZE, 5);
}

static inline unsigned compute_digest(void)
{
    unsigned char all[5][SIZE] = {0};
    unsigned sum = 0;
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    transfer_array(fixture.array, all[0], false);
    transfer_array(fixture.other, all[1], false);
    ASSERT_SUCCESS(cudaMemcpy(all[2], device, SIZE, DEFAULT_KIND));
    memcpy(all[3], host, SIZE);
    memcpy(all[4], pinned, SIZE);
    for (size_t i = 0; i < sizeof all; i++)
        sum = (sum * 31 + all[i / SIZE][i % SIZE]) % 65521;
    return sum;
}

static unsigned initial_digest;

static inline void print_digest_if_changed(void)
{
    const unsigned sum = compute_digest();
    if (sum == initial_digest)
        return;
    printf("/%04x", sum);
    reset_contents();
}

#define PRINT_COPY(...) (PRINT_RESULT(__VA_ARGS__), print_digest_if_changed())

static inline void set_up_fixture(struct fixture next)
{
    if (!host) {
        host = allocate_pageable(SIZE);
        ASSERT_SUCCESS(cudaMalloc((void **)&device, SIZE));
        ASSERT_SUCCESS(cudaMallocHost((void **)&pinned, SIZE));
    }
    fixture = next;
    fixture.array = create_array(fixture.format, fixture.extent, 0);
    fixture.other = create_array(fixture.format, fixture.extent, 0);
    reset_contents();
    initial_digest = compute_digest();
    puts(fixture.name);
}

#define FIXTURE(name, format, extent, row_bytes, rows) \
    ((struct fixture){name, format, extent, row_bytes, rows, NULL, NULL})
#define FIXTURE_2D FIXTURE("plane", FORMAT_FLOAT, EXTENT(8, 4, 0), 32, 4)
#define FIXTURE_BC1 FIXTURE("blocks", FORMAT_BC1, EXTENT(16, 16, 0), 32, 4)
#define FIXTURE_3D FIXTURE("volume", FORMAT_FLOAT, EXTENT(8, 4, 3), 32, 4)

static inline void for_each_fixture(void (*run)(void))
{
    const struct fixture fixtures[] = {
        FIXTURE_2D,
        FIXTURE_3D,
        FIXTURE("line", FORMAT_FLOAT, EXTENT(8, 0, 0), 32, 1),
        FIXTURE_BC1,
        FIXTURE("partial blocks", FORMAT_BC1, EXTENT(14, 14, 0), 32, 4),
        FIXTURE("packed", FORMAT(10, 10, 10, 2, UnsignedNormalized1010102), EXTENT(8, 4, 0), 32, 4),
    };
    FOR_EACH(next, fixtures) {
        set_up_fixture(*next);
        run();
    }
}
