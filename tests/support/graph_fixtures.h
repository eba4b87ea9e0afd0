/* Fixtures for the graph and capture scenarios, which use CUDA 13's prototypes in both major
 * versions. */
#pragma once

#include "context_binding.h"

#if CUDART_VERSION < 13000 && !defined(USE_CUDA_12_PROTOTYPES)
#undef cudaStreamGetCaptureInfo
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v3
#define cudaStreamGetCaptureInfo_ptsz cudaStreamGetCaptureInfo_v3_ptsz
#define cudaStreamUpdateCaptureDependencies cudaStreamUpdateCaptureDependencies_v2
#define cudaStreamUpdateCaptureDependencies_ptsz cudaStreamUpdateCaptureDependencies_v2_ptsz
#define cudaGraphAddDependencies cudaGraphAddDependencies_v2
#define cudaGraphAddNode cudaGraphAddNode_v2
#define cudaGraphGetEdges cudaGraphGetEdges_v2
#define cudaGraphNodeGetDependencies cudaGraphNodeGetDependencies_v2
#define cudaGraphNodeGetDependentNodes cudaGraphNodeGetDependentNodes_v2
#define cudaGraphRemoveDependencies cudaGraphRemoveDependencies_v2
#endif

static inline cudaGraph_t new_graph(void)
{
    cudaGraph_t graph;
    ASSERT_SUCCESS(cudaGraphCreate(&graph, 0));
    return graph;
}

static inline cudaGraphNode_t new_empty_node(cudaGraph_t graph)
{
    cudaGraphNode_t node;
    ASSERT_SUCCESS(cudaGraphAddEmptyNode(&node, graph, NULL, 0));
    return node;
}

static inline cudaGraphExec_t instantiated(cudaGraph_t graph)
{
    cudaGraphExec_t executable;
    ASSERT_SUCCESS(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    return executable;
}

static inline void run_executable(cudaGraphExec_t executable)
{
    ASSERT_SUCCESS(cudaGraphLaunch(executable, NULL));
    ASSERT_SUCCESS(cudaStreamSynchronize(NULL));
}

static inline void run_graph(cudaGraph_t graph)
{
    cudaGraphExec_t executable = instantiated(graph);
    run_executable(executable);
    ASSERT_SUCCESS(cudaGraphExecDestroy(executable));
}

static inline size_t node_count(cudaGraph_t graph)
{
    size_t count = 0;
    ASSERT_SUCCESS(cudaGraphGetNodes(graph, NULL, &count));
    return count;
}

static inline enum cudaGraphNodeType type_of(cudaGraphNode_t node)
{
    enum cudaGraphNodeType type;
    ASSERT_SUCCESS(cudaGraphNodeGetType(node, &type));
    return type;
}

static inline cudaGraphNode_t only_node(cudaGraph_t graph)
{
    cudaGraphNode_t node;
    size_t count = 1;
    ASSERT_TRUE(node_count(graph) == 1);
    ASSERT_SUCCESS(cudaGraphGetNodes(graph, &node, &count));
    return node;
}

static inline char *new_zeroed_block(size_t size)
{
    void *block;
    ASSERT_SUCCESS(cudaMalloc(&block, size));
    ASSERT_SUCCESS(cudaMemset(block, 0, size));
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    return (char *)block;
}

/* The size is allocated several times first, so that a block cache would retain the block. */
static inline char *freed_block(void)
{
    char *block = NULL;
    for (int i = 0; i < 4; i++)
        ASSERT_SUCCESS(cudaFree(block = new_zeroed_block(512)));
    return block;
}

static inline int int_at(const void *device)
{
    int value;
    ASSERT_SUCCESS(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

static inline cudaGraphNode_t create_counting_node(cudaGraph_t graph, int *counter)
{
    const struct cudaHostNodeParams host = {count_call, counter};
    cudaGraphNode_t node;
    ASSERT_SUCCESS(cudaGraphAddHostNode(&node, graph, NULL, 0, &host));
    return node;
}
