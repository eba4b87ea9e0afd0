/* Stream memory operations, virtual memory management and conditional nodes, with the arguments
   whose result the documentation leaves open. */
#include "ptx_module.h"

GPU_SCENARIO(memory_operations)
{
    CUdeviceptr words;
    CUgraph graph;
    size_t node_count;
    ASSERT_SUCCESS(cudaSetDevice(0));
    ASSERT_SUCCESS(cuMemAlloc(&words, 16));
    CUstreamBatchMemOpParams operation = {
        .writeValue = {.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32, .address = words}};
    PRINT_VALUE(cuStreamWriteValue32(NULL, words, 1, 0));
    PRINT_VALUE(cuStreamWriteValue32(NULL, words, 1, 2));
    PRINT_VALUE(cuStreamWriteValue32(NULL, 0, 1, 0));
    PRINT_VALUE(cuStreamWriteValue64(NULL, words + 4, 1, 0));
    PRINT_VALUE(cuStreamWaitValue32(NULL, words, 1, 8));
    PRINT_VALUE(cuStreamWaitValue32(NULL, words, 1, CU_STREAM_WAIT_VALUE_FLUSH));
    PRINT_VALUE(cuStreamBatchMemOp(NULL, 0, &operation, 0));
    PRINT_VALUE(cuStreamBatchMemOp(NULL, 1, &operation, 1));
    ASSERT_SUCCESS(cuStreamBeginCapture(CU_STREAM_PER_THREAD, CU_STREAM_CAPTURE_MODE_GLOBAL));
    PRINT_VALUE(cuStreamWriteValue32(CU_STREAM_PER_THREAD, words, 1, 0));
    ASSERT_SUCCESS(cuStreamEndCapture(CU_STREAM_PER_THREAD, &graph));
    ASSERT_SUCCESS(cuGraphGetNodes(graph, NULL, &node_count));
    PRINT_VALUE(node_count);
}

GPU_SCENARIO(virtual_memory)
{
    const CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                            .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    const CUmemAccessDesc read_only = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READ};
    CUmemGenericAllocationHandle handle;
    CUdeviceptr range;
    size_t size;
    char byte = 0;
    ASSERT_SUCCESS(cudaSetDevice(0));
    ASSERT_SUCCESS(cuMemGetAllocationGranularity(&size, &properties, 0));
    PRINT_VALUE(cuMemCreate(&handle, size / 2, &properties, 0));
    PRINT_VALUE(cuMemAddressReserve(&range, size / 2, 0, 0, 0));
    ASSERT_SUCCESS(cuMemCreate(&handle, 2 * size, &properties, 0));
    ASSERT_SUCCESS(cuMemAddressReserve(&range, 4 * size, 0, 0, 0));
    PRINT_VALUE(cuMemMap(range + 2 * size, size, size, handle, 0));
    PRINT_VALUE(cuMemMap(range + 3 * size, size, 0, handle, 0));
    PRINT_VALUE(cuMemMap(range, 2 * size, 0, handle, 0));
    PRINT_VALUE(cuMemMap(range, 2 * size, 0, handle, 0));
    PRINT_VALUE(cuMemcpyDtoH(&byte, range, 1));
    PRINT_VALUE(cuMemSetAccess(range, size, &read_only, 1));
    PRINT_VALUE(cuMemSetAccess(range, 2 * size, &read_only, 1));
    PRINT_VALUE(cuMemFree(range));
    PRINT_VALUE(cuMemUnmap(range, size));
    PRINT_VALUE(cuMemcpyHtoD(range, &byte, 1));
    PRINT_VALUE(cuMemAddressFree(range, 4 * size));
}

GPU_SCENARIO(conditional_nodes)
{
    CUgraphNodeParams node = {.type = CU_GRAPH_NODE_TYPE_CONDITIONAL};
    CUDA_CONDITIONAL_NODE_PARAMS *conditional = &node.conditional;
    CUgraph graph, clone;
    CUgraphExec executable;
    CUgraphNode added;
    ASSERT_SUCCESS(cudaSetDevice(0));
    ASSERT_SUCCESS(cuCtxGetCurrent(&conditional->ctx));
    ASSERT_SUCCESS(cuGraphCreate(&graph, 0));
    ASSERT_SUCCESS(
        cuGraphConditionalHandleCreate(&conditional->handle, graph, conditional->ctx, 0, 0));
    PRINT_VALUE(cuGraphInstantiate(&executable, graph, 0));
    conditional->size = 1;
    PRINT_VALUE(cuGraphAddNode_v2(&added, graph, NULL, NULL, 0, &node));
    conditional->phGraph_out = NULL;
    PRINT_VALUE(cuGraphAddNode_v2(&added, graph, NULL, NULL, 0, &node));
    PRINT_VALUE(cuGraphClone(&clone, graph));
    PRINT_VALUE(cuGraphInstantiate(&executable, graph, 0));
    PRINT_VALUE(cuGraphInstantiate(&executable, graph, 0));
}
