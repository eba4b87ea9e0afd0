/* Stream capture. */
#include "graph_fixtures.h"

DECLARE_PER_THREAD_VARIANT(cudaGraphInstantiateWithParams, cudaGraphInstantiateWithParams_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaGraphLaunch, cudaGraphLaunch_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaGraphUpload, cudaGraphUpload_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamBeginCapture, cudaStreamBeginCapture_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamBeginCaptureToGraph, cudaStreamBeginCaptureToGraph_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamEndCapture, cudaStreamEndCapture_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamGetCaptureInfo, cudaStreamGetCaptureInfo_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamIsCapturing, cudaStreamIsCapturing_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamUpdateCaptureDependencies,
                           cudaStreamUpdateCaptureDependencies_ptsz);

#define GLOBAL cudaStreamCaptureModeGlobal
#define RELAXED cudaStreamCaptureModeRelaxed

static cudaStream_t stream;
static cudaGraph_t graph;
static enum cudaStreamCaptureStatus status;
static const cudaGraphNode_t *tips;
static const cudaGraphEdgeData *edges;
static size_t count;
static unsigned long long id;
static int calls;

static enum cudaStreamCaptureStatus status_of(cudaStream_t target_stream)
{
    ASSERT_SUCCESS(cudaStreamIsCapturing(target_stream, &status));
    return status;
}

static size_t tip_count(cudaStream_t target_stream)
{
    ASSERT_SUCCESS(
        cudaStreamGetCaptureInfo(target_stream, &status, NULL, NULL, &tips, NULL, &count));
    return count;
}

static void test_idle_stream(void)
{
    status = 7, id = 7, count = 7, graph = (cudaGraph_t)&graph;
    PRINT_UNBOUND_CALL(cudaStreamIsCapturing(stream, &status));
    PRINT_VALUE(status);
    PRINT_UNBOUND_CALL(cudaStreamIsCapturing(NULL, &status));
    PRINT_CALL(cudaStreamIsCapturing(stream, NULL));
    PRINT_UNBOUND_CALL(
        cudaStreamGetCaptureInfo(stream, &status, &id, &graph, &tips, &edges, &count));
    PRINT_VALUE(id), PRINT_VALUE(count), PRINT_VALUE(!graph);
    PRINT_CALL(cudaStreamGetCaptureInfo(stream, NULL, &id, &graph, &tips, &edges, &count));
    PRINT_CALL(cudaStreamUpdateCaptureDependencies(stream, NULL, NULL, 0, 0));
    graph = (cudaGraph_t)&graph;
    PRINT_CALL(cudaStreamEndCapture(stream, &graph));
    PRINT_VALUE(!graph);
    PRINT_CALL(cudaStreamBeginCapture(NULL, GLOBAL));
    PRINT_CALL(cudaStreamBeginCapture(cudaStreamLegacy, GLOBAL));
    PRINT_CALL(cudaStreamBeginCapture(stream, 3));
}

static void test_capturing_work(void)
{
    cudaGraph_t growing;
    PRINT_UNBOUND_CALL(cudaStreamBeginCapture(stream, GLOBAL));
    PRINT_CALL(cudaStreamBeginCapture(stream, GLOBAL));
    PRINT_VALUE(status_of(stream)), PRINT_VALUE(tip_count(stream));
    ASSERT_SUCCESS(cudaLaunchHostFunc(stream, count_call, &calls));
    PRINT_CALL(cudaStreamGetCaptureInfo(stream, &status, &id, &growing, &tips, &edges, &count));
    PRINT_VALUE(status), PRINT_VALUE(id != 0), PRINT_VALUE(count), PRINT_VALUE(type_of(tips[0]));
    PRINT_CALL(cudaStreamGetCaptureInfo(stream, &status, NULL, NULL, NULL, NULL, NULL));
    PRINT_CALL(cudaStreamGetCaptureInfo(stream, &status, NULL, NULL, NULL, &edges, &count));
    PRINT_CALL(cudaStreamGetCaptureInfo(stream, &status, NULL, NULL, &tips, NULL, NULL));
    status = 7;
    PRINT_CALL(cudaStreamIsCapturing(NULL, &status));
    PRINT_VALUE(status);
    status = 7;
    PRINT_CALL(cudaStreamGetCaptureInfo(NULL, &status, NULL, NULL, NULL, NULL, NULL));
    PRINT_VALUE(status);
    PRINT_UNBOUND_CALL(cudaStreamEndCapture(stream, &graph));
    PRINT_VALUE(graph == growing), PRINT_VALUE(status_of(stream)), PRINT_VALUE(calls);
    run_graph(graph);
    PRINT_VALUE(calls);
}

static void test_dependency_updates(void)
{
    graph = new_graph();
    cudaGraphNode_t nodes[] = {new_empty_node(graph), new_empty_node(graph)};
    cudaGraph_t same;
    PRINT_CALL(cudaStreamBeginCaptureToGraph(stream, NULL, NULL, NULL, 0, GLOBAL));
    PRINT_CALL(cudaStreamBeginCaptureToGraph(stream, graph, NULL, NULL, 1, GLOBAL));
    PRINT_CALL(cudaStreamBeginCaptureToGraph(stream, graph, nodes, NULL, 1, 3));
    PRINT_CALL(cudaStreamBeginCaptureToGraph(NULL, graph, nodes, NULL, 1, GLOBAL));
    PRINT_UNBOUND_CALL(cudaStreamBeginCaptureToGraph(stream, graph, nodes, NULL, 1, GLOBAL));
    PRINT_VALUE(tip_count(stream));
    PRINT_UNBOUND_CALL(cudaStreamUpdateCaptureDependencies(stream, nodes + 1, NULL, 1, 0));
    PRINT_VALUE(tip_count(stream));
    PRINT_CALL(cudaStreamUpdateCaptureDependencies(stream, nodes + 1, NULL, 1, 1));
    PRINT_VALUE(tip_count(stream)), PRINT_VALUE(tips[0] == nodes[1]);
    PRINT_CALL(cudaStreamUpdateCaptureDependencies(stream, nodes, NULL, 1, 2));
    PRINT_CALL(cudaStreamUpdateCaptureDependencies(stream, NULL, NULL, 1, 0));
    PRINT_CALL(cudaStreamEndCapture(stream, &same));
    PRINT_VALUE(same == graph);
    ASSERT_SUCCESS(cudaStreamBeginCaptureToGraph(stream, graph, NULL, NULL, 0, GLOBAL));
    PRINT_CALL(cudaStreamEndCapture(stream, NULL));
    PRINT_VALUE(status_of(stream));
}

static void test_invalidation(void)
{
    ASSERT_SUCCESS(cudaStreamBeginCapture(stream, GLOBAL));
    PRINT_CALL(cudaStreamSynchronize(stream));
    PRINT_VALUE(status_of(stream));
    PRINT_CALL(cudaStreamGetCaptureInfo(stream, &status, NULL, NULL, NULL, NULL, NULL));
    PRINT_VALUE(status);
    PRINT_CALL(cudaStreamEndCapture(stream, &graph));
    PRINT_VALUE(!graph), PRINT_VALUE(status_of(stream));
}

static void end_capture(void *unused)
{
    (void)unused;
    PRINT_CALL(cudaStreamEndCapture(stream, &graph));
}

static void test_capture_modes(void)
{
    enum cudaStreamCaptureMode mode = RELAXED;
    void *block;
    ASSERT_SUCCESS(cudaStreamBeginCapture(stream, GLOBAL));
    PRINT_UNBOUND_CALL(cudaThreadExchangeStreamCaptureMode(&mode));
    PRINT_VALUE(mode);
    PRINT_CALL(cudaMalloc(&block, 16));
    PRINT_CALL(cudaThreadExchangeStreamCaptureMode(&mode));
    PRINT_VALUE(mode);
    PRINT_CALL(cudaMalloc(&block, 16));
    PRINT_CALL(cudaStreamEndCapture(stream, &graph));
    mode = 3;
    PRINT_CALL(cudaThreadExchangeStreamCaptureMode(&mode));
    PRINT_VALUE(mode);
    PRINT_CALL(cudaThreadExchangeStreamCaptureMode(&mode));
    PRINT_VALUE(mode);
    ASSERT_SUCCESS(cudaStreamBeginCapture(stream, RELAXED));
    run_in_thread(end_capture, NULL);
    ASSERT_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    run_in_thread(end_capture, NULL);
}

static void test_after_reset(void)
{
    ASSERT_SUCCESS(cudaDeviceReset());
    PRINT_CALL(cudaStreamIsCapturing(NULL, &status));
    ASSERT_SUCCESS(cuDevicePrimaryCtxReset(0));
    PRINT_CALL(cudaStreamIsCapturing(NULL, &status));
}

SCENARIO(streams)
{
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    test_idle_stream();
    test_capturing_work();
    test_dependency_updates();
    test_invalidation();
    test_capture_modes();
    test_after_reset();
}

static void test_per_thread_capture(void)
{
    PRINT_CALL(cudaStreamBeginCapture_ptsz(NULL, GLOBAL));
    PRINT_VALUE(status_of(cudaStreamPerThread));
    status = 7;
    PRINT_CALL(cudaStreamIsCapturing_ptsz(NULL, &status));
    PRINT_VALUE(status);
    PRINT_CALL(cudaStreamGetCaptureInfo_ptsz(NULL, &status, &id, &graph, &tips, &edges, &count));
    PRINT_VALUE(status);
    cudaGraphNode_t node = create_counting_node(graph, &calls);
    PRINT_CALL(cudaStreamUpdateCaptureDependencies_ptsz(NULL, &node, NULL, 1, 0));
    PRINT_VALUE(tip_count(cudaStreamPerThread));
    PRINT_CALL(cudaStreamEndCapture_ptsz(NULL, &graph));
    PRINT_CALL(cudaStreamBeginCaptureToGraph_ptsz(NULL, graph, &node, NULL, 1, GLOBAL));
    PRINT_VALUE(tip_count(cudaStreamPerThread));
    ASSERT_SUCCESS(cudaStreamEndCapture(cudaStreamPerThread, &graph));
}

/* While a blocking stream is capturing, the legacy stream cannot be used. */
static void test_per_thread_launch(void)
{
    cudaGraphInstantiateParams options = {.flags = cudaGraphInstantiateFlagUpload};
    cudaGraphExec_t executable;
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    PRINT_CALL(cudaGraphInstantiateWithParams_ptsz(&executable, graph, &options));
    PRINT_VALUE(!options.uploadStream), PRINT_VALUE(options.result_out);
    PRINT_CALL(cudaGraphUpload_ptsz(executable, NULL));
    PRINT_CALL(cudaGraphLaunch_ptsz(executable, NULL));
    ASSERT_SUCCESS(cudaStreamSynchronize(cudaStreamPerThread));
    PRINT_VALUE(calls);

    ASSERT_SUCCESS(cudaStreamBeginCapture(stream, RELAXED));
    PRINT_CALL(cudaGraphInstantiateWithParams_ptsz(&executable, graph, &options));
    PRINT_CALL(cudaGraphUpload_ptsz(executable, NULL));
    PRINT_CALL(cudaGraphLaunch_ptsz(executable, NULL));
    PRINT_VALUE(status_of(stream));
    PRINT_CALL(cudaGraphInstantiateWithParams(&executable, graph, &options));
    PRINT_VALUE(status_of(stream));
}

SCENARIO(twins)
{
    test_per_thread_capture();
    test_per_thread_launch();
}
