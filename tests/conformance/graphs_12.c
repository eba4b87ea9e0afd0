/* The prototypes without edge data, which only CUDA 12 has. */
#define USE_CUDA_12_PROTOTYPES
#include "graph_fixtures.h"

#if CUDART_VERSION < 13000

#undef cudaStreamGetCaptureInfo
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t, enum cudaStreamCaptureStatus *,
                                     unsigned long long *);
DECLARE_PER_THREAD_VARIANT(cudaStreamGetCaptureInfo, cudaStreamGetCaptureInfo_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamGetCaptureInfo_v2, cudaStreamGetCaptureInfo_v2_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamUpdateCaptureDependencies,
                           cudaStreamUpdateCaptureDependencies_ptsz);

static cudaGraph_t graph;
static cudaGraphNode_t a, b, from, to;
static size_t count;

static void test_edges(void)
{
    struct cudaGraphNodeParams empty = {.type = cudaGraphNodeTypeEmpty};
    PRINT_CALL(cudaGraphAddNode(&b, graph, &a, 1, NULL));
    PRINT_CALL(cudaGraphAddNode(&b, graph, NULL, 1, &empty));
    PRINT_UNBOUND_CALL(cudaGraphAddNode(&b, graph, &a, 1, &empty));
    PRINT_UNBOUND_CALL(cudaGraphRemoveDependencies(graph, &a, &b, 1));
    PRINT_CALL(cudaGraphRemoveDependencies(graph, &a, &b, 1));
    PRINT_CALL(cudaGraphRemoveDependencies(graph, NULL, NULL, 0));
    PRINT_UNBOUND_CALL(cudaGraphAddDependencies(graph, &b, &a, 1));
    PRINT_CALL(cudaGraphAddDependencies(graph, NULL, &a, 1));
    PRINT_CALL(cudaGraphAddDependencies(graph, NULL, NULL, 0));
    count = 1;
    PRINT_UNBOUND_CALL(cudaGraphGetEdges(graph, &from, &to, &count));
    PRINT_VALUE(count), PRINT_VALUE(from == b && to == a);
    PRINT_CALL(cudaGraphGetEdges(graph, &from, &to, NULL));
    PRINT_UNBOUND_CALL(cudaGraphNodeGetDependencies(a, &to, &count));
    PRINT_VALUE(count), PRINT_VALUE(to == b);
    PRINT_CALL(cudaGraphNodeGetDependencies(NULL, &to, &count));
    PRINT_UNBOUND_CALL(cudaGraphNodeGetDependentNodes(b, &from, &count));
    PRINT_VALUE(count), PRINT_VALUE(from == a);
    PRINT_CALL(cudaGraphNodeGetDependentNodes(b, &from, NULL));
}

static void test_capture(void)
{
    cudaStream_t stream = cudaStreamPerThread;
    enum cudaStreamCaptureStatus status;
    unsigned long long id, same_id;
    const cudaGraphNode_t *tips;
    cudaGraph_t growing;
    ASSERT_SUCCESS(
        cudaStreamBeginCaptureToGraph(stream, graph, NULL, NULL, 0, cudaStreamCaptureModeGlobal));
    PRINT_UNBOUND_CALL(cudaStreamGetCaptureInfo(stream, &status, &id));
    PRINT_CALL(cudaStreamGetCaptureInfo_ptsz(NULL, &status, &same_id));
    PRINT_VALUE(status), PRINT_VALUE(id == same_id);
    PRINT_CALL(cudaStreamGetCaptureInfo(stream, &status, NULL));
    PRINT_CALL(cudaStreamGetCaptureInfo(stream, NULL, &id));
    PRINT_UNBOUND_CALL(cudaStreamUpdateCaptureDependencies(stream, &a, 1, 0));
    PRINT_CALL(cudaStreamUpdateCaptureDependencies(stream, &a, 1, 2));
    PRINT_UNBOUND_CALL(cudaStreamGetCaptureInfo_v2(stream, &status, &id, &growing, &tips, &count));
    PRINT_VALUE(growing == graph), PRINT_VALUE(count), PRINT_VALUE(tips[0] == a);
    PRINT_CALL(cudaStreamGetCaptureInfo_v2(stream, NULL, &id, &growing, &tips, &count));
    PRINT_CALL(cudaStreamUpdateCaptureDependencies_ptsz(NULL, &b, 1, 1));
    PRINT_CALL(cudaStreamGetCaptureInfo_v2_ptsz(NULL, &status, NULL, NULL, &tips, &count));
    PRINT_VALUE(count), PRINT_VALUE(tips[0] == b);
}

SCENARIO(plain_edges)
{
    graph = new_graph();
    a = new_empty_node(graph);
    test_edges();
    test_capture();
}

#endif
