/* 3D copies to, from and between arrays. */
#include "array_copy_fixture.h"

static void copy_sync_and_async(struct cudaMemcpy3DParms copy)
{
    PRINT_COPY(cudaMemcpy3D(&copy));
    PRINT_COPY(cudaMemcpy3DAsync(&copy, NULL));
}

static void copy_region(struct cudaPos position, struct cudaExtent extent,
                        struct cudaPitchedPtr memory, enum cudaMemcpyKind kind)
{
    cudaArray_t array = fixture.array, other = fixture.other;
    const struct cudaPos origin = {0}, inside = {1, 1, 1};
    const struct cudaPitchedPtr none = {0};
    printf("%zux%zux%zu at %zu,%zu,%zu pitch %zu kind %d:", extent.width, extent.height,
           extent.depth, position.x, position.y, position.z, memory.pitch, kind);
    copy_sync_and_async(
        (struct cudaMemcpy3DParms){NULL, inside, memory, array, position, none, extent, kind});
    copy_sync_and_async(
        (struct cudaMemcpy3DParms){array, position, none, NULL, inside, memory, extent, kind});
    copy_sync_and_async(
        (struct cudaMemcpy3DParms){array, position, none, other, origin, none, extent, kind});
    PRINT_COPY(cudaMemcpy3DPeer(
        &(struct cudaMemcpy3DPeerParms){array, position, none, 0, other, origin, none, 0, extent}));
    putchar('\n');
}

static void test_regions(void)
{
    static const struct {
        struct cudaPos position;
        struct cudaExtent extent;
    } cases[] = {{{0, 0, 0}, {8, 4, 3}}, {{0, 0, 0}, {8, 4, 1}},   {{1, 1, 1}, {3, 2, 2}},
                 {{4, 4, 0}, {8, 8, 1}}, {{2, 0, 0}, {3, 1, 1}},   {{0, 2, 0}, {4, 6, 1}},
                 {{6, 0, 0}, {4, 1, 1}}, {{0, 0, 0}, {16, 16, 1}}, {{0, 0, 0}, {8, 0, 0}},
                 {{0, 0, 0}, {8, 1, 0}}, {{0, 0, 0}, {11, 1, 1}}};
    FOR_EACH(c, cases)
        copy_region(c->position, c->extent, (struct cudaPitchedPtr){host, 40, 0, 5}, DEFAULT_KIND);
    for (size_t pitch = 1; pitch <= 16; pitch *= 2) {
        copy_region(cases[0].position, EXTENT(8, 8, 1), (struct cudaPitchedPtr){host, pitch, 0, 9},
                    DEFAULT_KIND);
        copy_region(cases[0].position, EXTENT(8, 4, 1), (struct cudaPitchedPtr){host, pitch, 0, 5},
                    DEFAULT_KIND);
        copy_region(cases[0].position, EXTENT(8, 1, 2), (struct cudaPitchedPtr){host, pitch, 0, 5},
                    DEFAULT_KIND);
    }
    for (size_t rows = 0; rows < 3; rows++)
        copy_region(cases[0].position, EXTENT(8, 8, 3), (struct cudaPitchedPtr){host, 40, 0, rows},
                    DEFAULT_KIND);
}

static void test_mismatched_endpoints(void)
{
    const struct cudaPitchedPtr memory = {host, 40, 0, 5};
    cudaArray_t array = fixture.array, bytes = create_array(FORMAT_UINT8, EXTENT(32, 4, 3), 0);
    const struct cudaExtent extent = {4, 2, 2};
    copy_sync_and_async((struct cudaMemcpy3DParms){
        .srcArray = array, .dstArray = bytes, .extent = extent, .kind = DEFAULT_KIND});
    copy_sync_and_async((struct cudaMemcpy3DParms){.srcArray = array,
                                                   .srcPtr = memory,
                                                   .dstArray = fixture.other,
                                                   .extent = extent,
                                                   .kind = DEFAULT_KIND});
    copy_sync_and_async((struct cudaMemcpy3DParms){.srcArray = array,
                                                   .dstPtr = memory,
                                                   .dstArray = fixture.other,
                                                   .extent = extent,
                                                   .kind = DEFAULT_KIND});
    putchar('\n');
}

/* Both arrays have 8-byte elements. */
static void test_compressed_and_plain_arrays(void)
{
    const struct cudaPitchedPtr none = {0};
    const struct cudaPos origin = {0}, block = {4, 4, 0};
    cudaArray_t array = fixture.array,
                pairs = create_array(FORMAT(32, 32, 0, 0, Float), EXTENT(16, 16, 0), 0);
    ASSERT_SUCCESS(cudaMemcpyToArray(pairs, 0, 0, host, SIZE, DEFAULT_KIND));
    for (size_t edge_length = 1; edge_length <= 8; edge_length *= 2) {
        const struct cudaExtent extent = {edge_length, edge_length, 1};
        copy_sync_and_async((struct cudaMemcpy3DParms){pairs, block, none, array, block, none,
                                                       extent, DEFAULT_KIND});
        copy_sync_and_async((struct cudaMemcpy3DParms){array, block, none, pairs, block, none,
                                                       extent, DEFAULT_KIND});
        copy_sync_and_async((struct cudaMemcpy3DParms){array, origin, none, pairs, origin, none,
                                                       extent, DEFAULT_KIND});
        PRINT_COPY(cudaMemcpyFromArray(host, pairs, 0, 0, SIZE, DEFAULT_KIND));
    }
    putchar('\n');
}

GPU_SCENARIO(three_dimensions)
{
    for_each_fixture(test_regions);
    set_up_fixture(FIXTURE_3D);
    void *const memories[] = {host, device, NULL};
    FOR_EACH(memory, memories)
        for (int kind = 0; kind <= DEFAULT_KIND + 1; kind++)
            copy_region((struct cudaPos){1, 1, 1}, EXTENT(3, 2, 2),
                        (struct cudaPitchedPtr){*memory, 40, 0, 5}, (enum cudaMemcpyKind)kind);
    test_mismatched_endpoints();
    set_up_fixture(FIXTURE_BC1);
    test_compressed_and_plain_arrays();
}
