/* Graphs on the CUDA 12.0 driver, which supports neither edge data nor generic nodes. */
#define OPENCUDART_MAJOR 12
#include "suite.h"

#include <stdlib.h>

static cudaGraph_t graph;
static cudaGraphNode_t a, b;

static void create_two_node_graph(void)
{
    setenv("OPENCUDART_EMULATE_DRIVER", "12.0", 1);
    ASSERT_SUCCESS(cudaGraphCreate(&graph, 0));
    ASSERT_SUCCESS(cudaGraphAddEmptyNode(&a, graph, NULL, 0));
    ASSERT_SUCCESS(cudaGraphAddEmptyNode(&b, graph, NULL, 0));
}

TEST(edges_without_data_are_supported)
{
    cudaGraphNode_t from, to;
    size_t count = 1;
    create_two_node_graph();
    ASSERT_SUCCESS(cudaGraphAddDependencies(graph, &a, &b, 1));
    ASSERT_SUCCESS(cudaGraphGetEdges(graph, &from, &to, &count));
    ck_assert(from == a && to == b);
    ASSERT_SUCCESS(cudaGraphNodeGetDependencies(b, &to, &count));
    ASSERT_SUCCESS(cudaGraphNodeGetDependentNodes(a, &from, &count));
    ck_assert(to == a && from == b);
    ASSERT_SUCCESS(cudaGraphRemoveDependencies(graph, &a, &b, 1));
}

TEST(capture_is_supported)
{
    cudaStream_t stream = cudaStreamPerThread;
    enum cudaStreamCaptureStatus status;
    const cudaGraphNode_t *capture_dependencies;
    size_t count;
    create_two_node_graph();
    ASSERT_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASSERT_SUCCESS(cudaStreamGetCaptureInfo(stream, &status, NULL, &graph, NULL, NULL));
    ASSERT_SUCCESS(cudaGraphAddEmptyNode(&a, graph, NULL, 0));
    ASSERT_SUCCESS(
        cudaStreamUpdateCaptureDependencies(stream, &a, 1, cudaStreamSetCaptureDependencies));
    ASSERT_SUCCESS(
        cudaStreamGetCaptureInfo(stream, &status, NULL, NULL, &capture_dependencies, &count));
    ck_assert(count == 1 && capture_dependencies[0] == a);
    ASSERT_SUCCESS(cudaStreamEndCapture(stream, &graph));
}

TEST(later_functions_require_a_newer_driver)
{
    struct cudaGraphNodeParams empty = {.type = cudaGraphNodeTypeEmpty};
    create_two_node_graph();
    ASSERT_RETURNS(cudaErrorCallRequiresNewerDriver,
                   cudaGraphAddDependencies_v2(graph, &a, &b, NULL, 1));
    ASSERT_RETURNS(cudaErrorCallRequiresNewerDriver, cudaGraphAddNode(&a, graph, NULL, 0, &empty));
}
