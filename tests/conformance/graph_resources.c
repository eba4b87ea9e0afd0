/* Allocation and free nodes, a device's graph memory, and semaphore nodes. */
#include "graph_fixtures.h"

#include <stdint.h>

static cudaGraph_t graph;
static cudaGraphNode_t node, empty;

static const struct cudaMemAccessDesc read_write_access = {{cudaMemLocationTypeDevice, 0},
                                                           cudaMemAccessFlagsProtReadWrite};
static const struct cudaMemPoolProps pool = {.allocType = cudaMemAllocationTypePinned,
                                             .location = {cudaMemLocationTypeDevice, 0}};

static void test_invalid_allocations(void)
{
    struct cudaMemAllocNodeParams request = {pool, NULL, 0, 0, &request};
    PRINT_CALL(cudaGraphAddMemAllocNode(&node, graph, NULL, 0, NULL));
    PRINT_CALL(cudaGraphAddMemAllocNode(&node, graph, NULL, 0, &request));
    PRINT_VALUE(!request.dptr);
    request.bytesize = 256;
    PRINT_CALL(cudaGraphAddMemAllocNode(NULL, graph, NULL, 0, &request));
    request.poolProps.location.id = 99;
    PRINT_CALL(cudaGraphAddMemAllocNode(&node, graph, NULL, 0, &request));
    PRINT_CALL(cudaGraphAddMemFreeNode(&node, graph, NULL, 0, NULL));
    PRINT_CALL(cudaGraphAddMemFreeNode(&node, graph, NULL, 0, new_zeroed_block(16)));
}

static void test_allocation_and_free_nodes(void)
{
    struct cudaMemAllocNodeParams request = {pool, &read_write_access, 1, 256, NULL}, got = {0};
    cudaGraphNode_t allocation;
    void *address = &address;
    PRINT_UNBOUND_CALL(cudaGraphAddMemAllocNode(&allocation, graph, NULL, 0, &request));
    PRINT_CALL(cudaGraphMemAllocNodeGetParams(allocation, NULL));
    PRINT_CALL(cudaGraphMemAllocNodeGetParams(empty, &got));
    PRINT_UNBOUND_CALL(cudaGraphMemAllocNodeGetParams(allocation, &got));
    PRINT_VALUE(got.dptr && got.dptr == request.dptr), PRINT_VALUE(got.bytesize),
        PRINT_VALUE(got.accessDescCount);
    PRINT_UNBOUND_CALL(cudaGraphAddMemFreeNode(&node, graph, &allocation, 1, request.dptr));
    PRINT_CALL(cudaGraphMemFreeNodeGetParams(node, NULL));
    PRINT_CALL(cudaGraphMemFreeNodeGetParams(empty, &address));
    PRINT_VALUE(address == &address);
    PRINT_UNBOUND_CALL(cudaGraphMemFreeNodeGetParams(node, &address));
    PRINT_VALUE(address == request.dptr), PRINT_VALUE(type_of(allocation)),
        PRINT_VALUE(type_of(node));
    run_graph(graph);
}

static void test_generic_nodes(void)
{
    /* The whole union must be zero, which initializing one member does not guarantee. */
    struct cudaGraphNodeParams request = {.type = cudaGraphNodeTypeMemAlloc};
    struct cudaGraphNodeParams release = {.type = cudaGraphNodeTypeMemFree};
    struct cudaGraphNodeParams moved = {.type = cudaGraphNodeTypeGraph};
    request.alloc.poolProps = pool;
    request.alloc.bytesize = 256;
    cudaGraphNode_t allocation;
    PRINT_CALL(cudaGraphAddNode(&allocation, graph, NULL, NULL, 0, &request));
    release.free.dptr = request.alloc.dptr;
    PRINT_CALL(cudaGraphAddNode(&node, graph, &allocation, NULL, 1, &release));
    PRINT_CALL(cudaGraphNodeSetParams(allocation, &request));
    PRINT_CALL(cudaGraphNodeSetParams(node, &release));

    moved.graph.graph = graph;
    moved.graph.ownership = cudaGraphChildGraphOwnershipMove;
    cudaGraph_t inner;
    PRINT_CALL(cudaGraphAddNode(&node, new_graph(), NULL, NULL, 0, &moved));
    PRINT_CALL(cudaGraphChildGraphNodeGetGraph(node, &inner));
    PRINT_VALUE(inner == graph);
}

static uint64_t graph_memory(enum cudaGraphMemAttributeType attribute)
{
    uint64_t bytes;
    ASSERT_SUCCESS(cudaDeviceGetGraphMemAttribute(0, attribute, &bytes));
    return bytes;
}

static void test_device_graph_memory(void)
{
    uint64_t bytes = 1;
    PRINT_VALUE(graph_memory(cudaGraphMemAttrReservedMemCurrent) > 0);
    PRINT_CALL(cudaDeviceGraphMemTrim(-1));
    PRINT_CALL(cudaDeviceGraphMemTrim(99));
    PRINT_UNBOUND_CALL(cudaDeviceGraphMemTrim(0));
    PRINT_VALUE(graph_memory(cudaGraphMemAttrReservedMemCurrent));
    PRINT_CALL(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &bytes));
    bytes = 0;
    PRINT_CALL(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &bytes));
    PRINT_CALL(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, NULL));
    PRINT_CALL(cudaDeviceSetGraphMemAttribute(99, cudaGraphMemAttrUsedMemHigh, &bytes));
    PRINT_UNBOUND_CALL(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &bytes));
    PRINT_CALL(cudaDeviceGetGraphMemAttribute(0, 4, &bytes));
    PRINT_CALL(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, NULL));
    PRINT_CALL(cudaDeviceGetGraphMemAttribute(99, cudaGraphMemAttrUsedMemHigh, &bytes));
    PRINT_CALL(cudaDeviceGetGraphMemAttribute(99, 4, NULL));
    PRINT_UNBOUND_CALL(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &bytes));
    PRINT_VALUE(bytes);
}

/* Only another API can create a semaphore, so these nodes have none. */
static void test_empty_semaphore_nodes(void)
{
    struct cudaExternalSemaphoreSignalNodeParams signal = {0};
    struct cudaExternalSemaphoreWaitNodeParams wait = {0};
    graph = new_graph();
    empty = new_empty_node(graph);
    cudaGraphExec_t executable = instantiated(graph);
    PRINT_UNBOUND_CALL(cudaGraphAddExternalSemaphoresSignalNode(&node, graph, NULL, 0, &signal));
    PRINT_UNBOUND_CALL(cudaGraphAddExternalSemaphoresWaitNode(&node, graph, NULL, 0, &wait));
    PRINT_UNBOUND_CALL(cudaGraphExternalSemaphoresSignalNodeGetParams(empty, &signal));
    PRINT_UNBOUND_CALL(cudaGraphExternalSemaphoresWaitNodeGetParams(empty, &wait));
    PRINT_UNBOUND_CALL(cudaGraphExternalSemaphoresSignalNodeSetParams(empty, &signal));
    PRINT_UNBOUND_CALL(cudaGraphExternalSemaphoresWaitNodeSetParams(empty, &wait));
    PRINT_UNBOUND_CALL(
        cudaGraphExecExternalSemaphoresSignalNodeSetParams(executable, empty, &signal));
    PRINT_UNBOUND_CALL(cudaGraphExecExternalSemaphoresWaitNodeSetParams(executable, empty, &wait));
    PRINT_CALL(cudaGraphAddExternalSemaphoresSignalNode(&node, graph, NULL, 0, NULL));
    PRINT_CALL(cudaGraphAddExternalSemaphoresWaitNode(&node, graph, NULL, 0, NULL));
    PRINT_CALL(cudaGraphExternalSemaphoresSignalNodeGetParams(empty, NULL));
    PRINT_CALL(cudaGraphExternalSemaphoresWaitNodeSetParams(empty, NULL));
    struct cudaGraphNodeParams generic = {.type = cudaGraphNodeTypeExtSemaphoreSignal};
    PRINT_CALL(cudaGraphAddNode(&node, graph, NULL, NULL, 0, &generic));
    generic.type = cudaGraphNodeTypeExtSemaphoreWait;
    PRINT_CALL(cudaGraphAddNode(&node, graph, NULL, NULL, 0, &generic));
}

/* The runtime has no enumerator for this driver node type. */
static void test_batch_memory_operation_node(void)
{
    CUstreamBatchMemOpParams write = {.writeValue = {.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32,
                                                     .address = (uintptr_t)new_zeroed_block(16)}};
    CUDA_BATCH_MEM_OP_NODE_PARAMS batch = {.count = 1, .paramArray = &write};
    enum cudaGraphNodeType type = 77;
    ASSERT_SUCCESS(cuCtxGetCurrent(&batch.ctx));
    ASSERT_SUCCESS(cuGraphAddBatchMemOpNode(&node, graph, NULL, 0, &batch));
    PRINT_CALL(cudaGraphNodeGetType(node, &type));
    PRINT_VALUE(type);
    CUgraphNodeParams generic = {CU_GRAPH_NODE_TYPE_BATCH_MEM_OP,
                                 .memOp = {batch.ctx, 1, &write, 0}};
    PRINT_CALL(
        cudaGraphAddNode(&node, graph, NULL, NULL, 0, (struct cudaGraphNodeParams *)&generic));
}

SCENARIO(memory)
{
    graph = new_graph();
    empty = new_empty_node(graph);
    test_invalid_allocations();
    test_allocation_and_free_nodes();
    test_generic_nodes();
    test_device_graph_memory();
}

GPU_SCENARIO(nodes)
{
    test_empty_semaphore_nodes();
    test_batch_memory_operation_node();
}
