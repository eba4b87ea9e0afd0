/* 2D and linear copies to, from and between arrays. */
#include "array_copy_fixture.h"

#include <limits.h>

DECLARE_PER_THREAD_VARIANT(cudaMemcpy2DToArray, cudaMemcpy2DToArray_ptds);
DECLARE_PER_THREAD_VARIANT(cudaMemcpy2DFromArray, cudaMemcpy2DFromArray_ptds);
DECLARE_PER_THREAD_VARIANT(cudaMemcpy2DArrayToArray, cudaMemcpy2DArrayToArray_ptds);
DECLARE_PER_THREAD_VARIANT(cudaMemcpyToArray, cudaMemcpyToArray_ptds);
DECLARE_PER_THREAD_VARIANT(cudaMemcpyFromArray, cudaMemcpyFromArray_ptds);
DECLARE_PER_THREAD_VARIANT(cudaMemcpyArrayToArray, cudaMemcpyArrayToArray_ptds);
DECLARE_PER_THREAD_VARIANT(cudaMemcpy2DToArrayAsync, cudaMemcpy2DToArrayAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMemcpy2DFromArrayAsync, cudaMemcpy2DFromArrayAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMemcpyToArrayAsync, cudaMemcpyToArrayAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMemcpyFromArrayAsync, cudaMemcpyFromArrayAsync_ptsz);

static void copy_2d(size_t x, size_t y, size_t pitch, size_t width, size_t height, void *memory,
                    enum cudaMemcpyKind kind)
{
    cudaArray_t array = fixture.array, other = fixture.other;
    printf("%zux%zu at %zu,%zu pitch %zu kind %d:", width, height, x, y, pitch, kind);
    PRINT_COPY(cudaMemcpy2DToArray(array, x, y, memory, pitch, width, height, kind));
    PRINT_COPY(cudaMemcpy2DToArrayAsync(array, x, y, memory, pitch, width, height, kind, NULL));
    PRINT_COPY(cudaMemcpy2DFromArray(memory, pitch, array, x, y, width, height, kind));
    PRINT_COPY(cudaMemcpy2DFromArrayAsync(memory, pitch, array, x, y, width, height, kind, NULL));
    PRINT_COPY(cudaMemcpy2DArrayToArray(array, x, y, other, 0, 0, width, height, kind));
    PRINT_COPY(cudaMemcpy2DArrayToArray(array, 0, 0, other, x, y, width, height, kind));
    putchar('\n');
}

static void copy_linear(size_t x, size_t y, size_t count, void *memory, enum cudaMemcpyKind kind)
{
    cudaArray_t array = fixture.array, other = fixture.other;
    printf("%zu at %zu,%zu kind %d:", count, x, y, kind);
    PRINT_COPY(cudaMemcpyToArray(array, x, y, memory, count, kind));
    PRINT_COPY(cudaMemcpyToArrayAsync(array, x, y, memory, count, kind, NULL));
    PRINT_COPY(cudaMemcpyFromArray(memory, array, x, y, count, kind));
    PRINT_COPY(cudaMemcpyFromArrayAsync(memory, array, x, y, count, kind, NULL));
    PRINT_COPY(cudaMemcpyArrayToArray(array, x, y, other, 8, 0, count, kind));
    PRINT_COPY(cudaMemcpyArrayToArray(array, 0, 0, other, x, y, count, kind));
    putchar('\n');
}

static void test_2d_copies(void)
{
    static const size_t cases[][5] = {
        {0, 0, 32, 32, 4}, {8, 1, 40, 16, 2}, {8, 0, 19, 16, 1},  {8, 0, 19, 16, 2},
        {2, 0, 32, 8, 1},  {0, 0, 32, 6, 1},  {0, 0, 8, 16, 1},   {0, 0, 8, 16, 2},
        {0, 0, 0, 16, 2},  {0, 0, 8, 16, 0},  {99, 99, 32, 0, 2}, {24, 0, 32, 16, 1},
        {0, 3, 32, 32, 2}, {0, 4, 32, 32, 4}, {0, 0, 32, 32, 16}, {0, 0, 1ULL << 40, 16, 1}};
    FOR_EACH(c, cases)
        copy_2d((*c)[0], (*c)[1], (*c)[2], (*c)[3], (*c)[4], host, DEFAULT_KIND);
    copy_2d(8, 0, 19, 16, 2, device + 1, DEFAULT_KIND);
}

static void test_linear_copies(void)
{
    static const size_t cases[][3] = {{0, 0, 128}, {8, 0, 16}, {8, 0, 24}, {8, 0, 104}, {0, 1, 40},
                                      {0, 0, 8},   {2, 0, 8},  {0, 0, 6},  {0, 0, 38},  {8, 0, 128},
                                      {0, 0, 160}, {32, 0, 8}, {40, 0, 8}, {0, 4, 8},   {99, 99, 0},
                                      {0, 0, 512}, {32, 3, 8}};
    FOR_EACH(c, cases)
        copy_linear((*c)[0], (*c)[1], (*c)[2], host, DEFAULT_KIND);
    copy_linear(8, 0, 104, device + 1, DEFAULT_KIND);
}

static void test_directions(void)
{
    void *const memories[] = {host, pinned, device, NULL, device + SIZE - 40};
    FOR_EACH(memory, memories) {
        for (int kind = 0; kind <= DEFAULT_KIND + 1; kind++) {
            copy_2d(8, 1, 32, 16, 2, *memory, (enum cudaMemcpyKind)kind);
            copy_linear(8, 1, 64, *memory, (enum cudaMemcpyKind)kind);
        }
    }
    copy_2d(0, 0, 32, 0, 2, NULL, DEFAULT_KIND + 1);
    copy_2d(0, 0, 8, 16, 2, host, DEFAULT_KIND + 1);
    copy_linear(0, 0, 0, NULL, DEFAULT_KIND + 1);
}

static void test_null_arrays(size_t size, enum cudaMemcpyKind kind)
{
    cudaArray_t array = fixture.array;
    PRINT_UNBOUND_CALL(cudaMemcpy2DToArray(NULL, 0, 0, host, 32, size, 2, kind));
    PRINT_UNBOUND_CALL(cudaMemcpy2DFromArray(host, 32, NULL, 0, 0, size, 2, kind));
    PRINT_UNBOUND_CALL(cudaMemcpy2DArrayToArray(NULL, 0, 0, array, 0, 0, size, 2, kind));
    PRINT_UNBOUND_CALL(cudaMemcpy2DArrayToArray(array, 0, 0, NULL, 0, 0, size, 2, kind));
    PRINT_UNBOUND_CALL(cudaMemcpyToArray(NULL, 0, 0, host, size, kind));
    PRINT_UNBOUND_CALL(cudaMemcpyFromArray(host, NULL, 0, 0, size, kind));
    PRINT_UNBOUND_CALL(cudaMemcpyArrayToArray(NULL, 0, 0, array, 0, 0, size, kind));
    PRINT_UNBOUND_CALL(cudaMemcpyArrayToArray(array, 0, 0, NULL, 0, 0, size, kind));
}

static void test_mismatched_arrays(void)
{
    cudaArray_t array = fixture.array, narrow = create_array(FORMAT_UINT8, EXTENT(12, 12, 0), 0);
    cudaArray_t video = create_array(FORMAT_NV12, EXTENT(16, 8, 0), VIDEO_ARRAY_FLAGS);
    PRINT_COPY(cudaMemcpyToArray(narrow, 0, 0, host, 144, DEFAULT_KIND));
    PRINT_COPY(cudaMemcpyArrayToArray(array, 4, 0, narrow, 5, 1, 100, DEFAULT_KIND));
    PRINT_COPY(cudaMemcpy2DArrayToArray(array, 4, 0, narrow, 3, 1, 8, 3, DEFAULT_KIND));
    PRINT_COPY(cudaMemcpyArrayToArray(array, 8, 0, array, 0, 0, 100, DEFAULT_KIND));
    PRINT_COPY(cudaMemcpyToArray(video, 0, 0, host, 128, DEFAULT_KIND));
    PRINT_COPY(cudaMemcpy2DToArray(video, 0, 0, host, 16, 16, 8, DEFAULT_KIND));
    putchar('\n');
}

/* The documented limit is the device's maximum pitch, INT_MAX. */
static void test_maximum_pitch(void)
{
    void *large_block;
    ASSERT_SUCCESS(cudaMalloc(&large_block, (size_t)INT_MAX + SIZE));
    ASSERT_SUCCESS(cudaMemset(large_block, 1, (size_t)INT_MAX + SIZE));
    copy_2d(0, 0, INT_MAX, 16, 2, large_block, DEFAULT_KIND);
    copy_2d(0, 0, INT_MAX + 1UL, 16, 2, large_block, DEFAULT_KIND);
    ASSERT_SUCCESS(cudaFree(large_block));
}

/* cudaMemcpyArrayToArray uses a temporary buffer, which must outlive its copies even if it comes
 * from the block cache. */
static void test_blocked_stream(void)
{
    for (int i = 0; i < 4; i++) {
        struct gate *gate = gate_close_briefly(NULL);
        PRINT_RESULT(
            cudaMemcpyArrayToArray(fixture.array, 8, 0, fixture.other, 4, 0, 100, DEFAULT_KIND));
        printf(" %s", gate_is_closed(gate) ? "at once" : "waits");
        print_digest_if_changed();
    }
    putchar('\n');
}

GPU_SCENARIO(two_dimensions)
{
    for_each_fixture(test_2d_copies);
    for_each_fixture(test_linear_copies);
    set_up_fixture(FIXTURE_2D);
    test_directions();
    test_maximum_pitch();
    test_blocked_stream();
    test_mismatched_arrays();
    test_null_arrays(16, DEFAULT_KIND);
    test_null_arrays(0, DEFAULT_KIND);
    test_null_arrays(64, DEFAULT_KIND + 1);
}

static void begin_capture(void)
{
    ASSERT_SUCCESS(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeRelaxed));
}

static void end_capture(void)
{
    cudaGraph_t graph;
    size_t nodes;
    if (PRINT_RESULT(cudaStreamEndCapture(cudaStreamPerThread, &graph))) {
        ASSERT_SUCCESS(cudaGraphGetNodes(graph, NULL, &nodes));
        printf(" with %zu nodes", nodes);
    }
    putchar('\n');
}

#define PRINT_CAPTURED_CALL(...) (begin_capture(), PRINT_CALL(__VA_ARGS__), end_capture())

static void test_per_thread_copies(void)
{
    cudaArray_t array = fixture.array, other = fixture.other;
    PRINT_COPY(cudaMemcpy2DToArray_ptds(array, 8, 1, host, 24, 16, 2, DEFAULT_KIND));
    PRINT_COPY(cudaMemcpy2DFromArray_ptds(host, 24, array, 8, 1, 16, 2, DEFAULT_KIND));
    PRINT_COPY(cudaMemcpy2DArrayToArray_ptds(array, 8, 1, other, 4, 2, 16, 2, DEFAULT_KIND));
    PRINT_COPY(cudaMemcpyToArray_ptds(array, 8, 0, host, 100, DEFAULT_KIND));
    PRINT_COPY(cudaMemcpyFromArray_ptds(host, array, 8, 0, 100, DEFAULT_KIND));
    PRINT_COPY(cudaMemcpyArrayToArray_ptds(array, 8, 0, other, 4, 0, 100, DEFAULT_KIND));
    putchar('\n');
}

GPU_SCENARIO(streams)
{
    set_up_fixture(FIXTURE_2D);
    test_per_thread_copies();
    cudaArray_t array = fixture.array, other = fixture.other;
    PRINT_CAPTURED_CALL(
        cudaMemcpy2DToArrayAsync_ptsz(array, 8, 1, pinned, 24, 16, 2, DEFAULT_KIND, NULL));
    PRINT_CAPTURED_CALL(
        cudaMemcpy2DFromArrayAsync_ptsz(pinned, 24, array, 8, 1, 16, 2, DEFAULT_KIND, NULL));
    PRINT_CAPTURED_CALL(cudaMemcpyToArrayAsync_ptsz(array, 8, 0, pinned, 100, DEFAULT_KIND, NULL));
    PRINT_CAPTURED_CALL(
        cudaMemcpyFromArrayAsync_ptsz(pinned, array, 8, 0, 100, DEFAULT_KIND, NULL));
    PRINT_CAPTURED_CALL(
        cudaMemcpyToArrayAsync(array, 0, 0, pinned, 128, DEFAULT_KIND, cudaStreamPerThread));
    PRINT_CAPTURED_CALL(cudaMemcpyToArrayAsync(array, 0, 0, pinned, 128, DEFAULT_KIND, NULL));
    PRINT_CAPTURED_CALL(cudaMemcpy2DToArray(array, 8, 1, device, 24, 16, 2, DEFAULT_KIND));
    PRINT_CAPTURED_CALL(cudaMemcpy2DToArray_ptds(array, 8, 1, device, 24, 16, 2, DEFAULT_KIND));
    PRINT_CAPTURED_CALL(cudaMemcpy2DFromArray_ptds(device, 24, array, 8, 1, 16, 2, DEFAULT_KIND));
    PRINT_CAPTURED_CALL(
        cudaMemcpy2DArrayToArray_ptds(array, 8, 1, other, 4, 2, 16, 2, DEFAULT_KIND));
    PRINT_CAPTURED_CALL(cudaMemcpyToArray_ptds(array, 8, 0, device, 100, DEFAULT_KIND));
    PRINT_CAPTURED_CALL(cudaMemcpyFromArray_ptds(device, array, 8, 0, 100, DEFAULT_KIND));
    PRINT_CAPTURED_CALL(cudaMemcpyArrayToArray_ptds(array, 8, 0, other, 4, 0, 100, DEFAULT_KIND));
    PRINT_CAPTURED_CALL(cudaMemcpyArrayToArray(array, 8, 0, other, 4, 0, 100, DEFAULT_KIND));
}
