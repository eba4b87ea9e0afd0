/* More dependencies and pinned blocks than a quadratic search or a mapping for each would allow. */
#include "feature_test.h"

enum { DEPENDENCY_COUNT = 100000, PINNED_BLOCK_COUNT = 70000 };

TEST(a_node_has_100000_dependencies)
{
    static CUgraphNode nodes[DEPENDENCY_COUNT];
    size_t edge_count;
    activate_primary_context(0);
    CUgraph graph = create_graph();
    CUstream stream = create_driver_stream(0);
    for (size_t i = 0; i < DEPENDENCY_COUNT; i++)
        ASSERT_SUCCESS(cuGraphAddEmptyNode(&nodes[i], graph, NULL, 0));
    ASSERT_SUCCESS(cuStreamBeginCaptureToGraph(stream, graph, nodes, NULL, DEPENDENCY_COUNT,
                                               CU_STREAM_CAPTURE_MODE_RELAXED));
    ASSERT_SUCCESS(cuMemsetD8Async(allocate_device_memory(1), 1, 1, stream));
    ASSERT_SUCCESS(cuStreamEndCapture(stream, &graph));
    ASSERT_SUCCESS(cuGraphGetEdges(graph, NULL, NULL, NULL, &edge_count));
    ck_assert_uint_eq(edge_count, DEPENDENCY_COUNT);
    ASSERT_SUCCESS(run_executable(instantiate_graph(graph)));
}

TEST(a_process_has_70000_pinned_blocks)
{
    static uint32_t *blocks[PINNED_BLOCK_COUNT];
    activate_primary_context(0);
    FOR_EACH(block, blocks)
        ASSERT_SUCCESS(cuMemAllocHost((void **)block, sizeof **block));
    uint32_t *last = blocks[PINNED_BLOCK_COUNT - 1], *previous = blocks[PINNED_BLOCK_COUNT - 2];
    *previous = 6;
    ASSERT_SUCCESS(run_increment_kernel((uintptr_t)last, (uintptr_t)previous));
    ASSERT_SUCCESS(cuMemFreeHost(previous));
    ck_assert_uint_eq(*last, 7);
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemsetD32((uintptr_t)last, 0, 2));
    ASSERT_SUCCESS(cuDevicePrimaryCtxReset(0));
}
