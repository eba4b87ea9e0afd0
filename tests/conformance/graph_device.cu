/* Conditional nodes and copies of symbols, which need device code. */
#include "graph_fixtures.h"

#include <cuda_runtime.h>

__device__ int table[4];
__managed__ int managed;

__global__ void count_to(int *counter, int limit, cudaGraphConditionalHandle handle)
{
    cudaGraphSetConditional(handle, ++*counter < limit);
}

static cudaGraph_t graph;
static cudaGraphExec_t executable;

static void test_while_node()
{
    cudaGraphConditionalHandle handle;
    cudaGraphNode_t node;
    int *sum = (int *)new_zeroed_block(sizeof *sum);
    graph = new_graph();
    PRINT_CALL(cudaGraphConditionalHandleCreate(NULL, graph, 1, 0));
    PRINT_CALL(cudaGraphConditionalHandleCreate(&handle, NULL, 1, 0));
    PRINT_CALL(cudaGraphConditionalHandleCreate(&handle, graph, 1, 2));
    PRINT_UNBOUND_CALL(cudaGraphConditionalHandleCreate(&handle, graph, 1, 0));
    ASSERT_SUCCESS(cudaSetDevice(0));
    PRINT_CALL(cudaGraphConditionalHandleCreate(&handle, graph, 1, cudaGraphCondAssignDefault));

    cudaGraphNodeParams loop = {};
    memset(loop.reserved1, 0, sizeof loop.reserved1);
    loop.type = cudaGraphNodeTypeConditional;
    loop.conditional = {handle, cudaGraphCondTypeWhile, 2};
    PRINT_CALL(cudaGraphAddNode(&node, graph, NULL, NULL, 0, &loop));
    PRINT_VALUE(!loop.conditional.phGraph_out);
    loop.conditional.size = 1;
    PRINT_UNBOUND_CALL(cudaGraphAddNode(&node, graph, NULL, NULL, 0, &loop));
    PRINT_VALUE(loop.reserved1[3]);
#if CUDART_VERSION >= 13000
    PRINT_VALUE(type_of(node));
#endif
    ASSERT_SUCCESS(cudaStreamBeginCaptureToGraph(cudaStreamPerThread,
                                                 loop.conditional.phGraph_out[0], NULL, NULL, 0,
                                                 cudaStreamCaptureModeGlobal));
    count_to<<<1, 1, 0, cudaStreamPerThread>>>(sum, 5, handle);
    ASSERT_SUCCESS(cudaStreamEndCapture(cudaStreamPerThread, NULL));
    run_executable(executable = instantiated(graph));
    PRINT_VALUE(int_at(sum));
    PRINT_CALL(cudaGraphNodeSetParams(node, &loop));
    PRINT_CALL(cudaGraphExecNodeSetParams(executable, node, &loop));
}

static int values[4] = {1, 2, 3, 4}, results[4];

/* Passes one range of `symbol` to each of the six functions that take one. */
static void try_symbol(const void *symbol, size_t size, size_t offset, int to_kind, int from_kind)
{
    const cudaMemcpyKind to = (cudaMemcpyKind)to_kind, from = (cudaMemcpyKind)from_kind;
    cudaGraphNode_t in, out;
    printf("%zu bytes at %zu, of kinds %d and %d\n", size, offset, to, from);
    graph = new_graph();
    PRINT_CALL(
        cudaGraphAddMemcpyNodeToSymbol(&in, graph, NULL, 0, symbol, values, size, offset, to));
    PRINT_CALL(
        cudaGraphAddMemcpyNodeFromSymbol(&out, graph, 0, 0, results, symbol, size, offset, from));
    graph = new_graph();
    ASSERT_SUCCESS(cudaGraphAddMemcpyNodeToSymbol(&in, graph, NULL, 0, table, values, 4, 0,
                                                  cudaMemcpyHostToDevice));
    ASSERT_SUCCESS(cudaGraphAddMemcpyNodeFromSymbol(&out, graph, &in, 1, results, table, 4, 0,
                                                    cudaMemcpyDeviceToHost));
    executable = instantiated(graph);
    PRINT_CALL(cudaGraphMemcpyNodeSetParamsToSymbol(in, symbol, values, size, offset, to));
    PRINT_CALL(cudaGraphMemcpyNodeSetParamsFromSymbol(out, results, symbol, size, offset, from));
    PRINT_CALL(
        cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, in, symbol, values, size, offset, to));
    PRINT_CALL(cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, out, results, symbol, size,
                                                          offset, from));
    memset(results, 0, sizeof results);
    run_executable(executable);
    cudaMemcpy3DParms actual;
    ASSERT_SUCCESS(cudaGraphMemcpyNodeGetParams(in, &actual));
    printf("    %d %d %d, at %zu, pitch %zu, kind %d\n", results[0], results[1], results[2],
           actual.dstPos.x, actual.dstPtr.pitch, actual.kind);
}

static void test_symbol_nodes()
{
    const int up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;
    try_symbol(table, 8, 4, up, down);
    try_symbol(table, 12, 4, cudaMemcpyDefault, cudaMemcpyDefault);
    try_symbol(table, 8, 0, down, up);
    try_symbol(table, 8, 0, cudaMemcpyHostToHost, 5);
    try_symbol(table, 8, 0, cudaMemcpyDeviceToDevice, cudaMemcpyDeviceToDevice);
    try_symbol(table, 0, 0, up, down);
    try_symbol(table, 16, 4, up, down);
    try_symbol(table, 16, 4, down, up);
    try_symbol(table, 8, (size_t)-4, up, down);
    try_symbol(values, 8, 0, down, up);
    try_symbol(values, 0, 0, up, down);
    try_symbol(NULL, 8, 0, up, down);
    try_symbol((void *)count_to, 8, 0, up, down);
    try_symbol(&managed, 4, 0, up, down);
}

GPU_SCENARIO(conditions)
{
    test_while_node();
}

UNRECORDED_SCENARIO(symbols)
{
    test_symbol_nodes();
}
