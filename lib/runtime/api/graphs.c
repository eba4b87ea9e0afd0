#include "runtime/api/graphs.h"

#include "runtime/api/execution_contexts.h"
#include "runtime/context/context.h"

/* What the rows cast. */
ASSERT_SAME_SIZE(cudaGraphEdgeData, CUgraphEdgeData);
ASSERT_SAME_SIZE(cudaGraphExecUpdateResultInfo, CUgraphExecUpdateResultInfo);
ASSERT_SAME_SIZE(struct cudaHostNodeParams, CUDA_HOST_NODE_PARAMS);
ASSERT_SAME_SIZE(struct cudaMemAllocNodeParams, CUDA_MEM_ALLOC_NODE_PARAMS);
ASSERT_SAME_SIZE(struct cudaExternalSemaphoreSignalNodeParams, CUDA_EXT_SEM_SIGNAL_NODE_PARAMS);
ASSERT_SAME_SIZE(struct cudaExternalSemaphoreWaitNodeParams, CUDA_EXT_SEM_WAIT_NODE_PARAMS);
ASSERT_SAME_VALUE(cudaGraphExecUpdateErrorAttributesChanged,
                  CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED);

ASSERT_SAME_VALUE(cudaGraphInstantiateConditionalHandleUnused,
                  CUDA_GRAPH_INSTANTIATE_CONDITIONAL_HANDLE_UNUSED);
ASSERT_SAME_VALUE(cudaGraphMemAttrReservedMemHigh, CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH);

cudaError_t graph_print(cudaGraph_t graph, const char *path, unsigned flags)
{
    TRY(context_ensure());
    return from_driver(
        driver.cuGraphDebugDotPrint(graph, path, flags | CU_GRAPH_DEBUG_DOT_FLAGS_RUNTIME_TYPES));
}

cudaError_t graph_instantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                              cudaGraphInstantiateParams *parameters, cudaStream_t default_stream)
{
    TRY(context_ensure());
    REQUIRE(parameters, cudaErrorInvalidValue);
    CUDA_GRAPH_INSTANTIATE_PARAMS converted = {
        .flags = parameters->flags,
        .hUploadStream = parameters->uploadStream ? parameters->uploadStream : default_stream,
    };
    const CUresult result = driver.cuGraphInstantiateWithParams(executable, graph, &converted);
    parameters->errNode_out = converted.hErrNode_out;
    parameters->result_out = (cudaGraphInstantiateResult)converted.result_out;
    return from_driver(result);
}

cudaError_t graph_update(cudaGraphExec_t executable, cudaGraph_t graph,
                         cudaGraphExecUpdateResultInfo *result_info)
{
    /* The driver would reject these too, but describe the outcome as a success. */
    REQUIRE(executable && graph, cudaErrorInvalidValue);
    TRY(context_ensure());
    return from_driver(
        driver.cuGraphExecUpdate(executable, graph, (CUgraphExecUpdateResultInfo *)result_info));
}

cudaError_t graph_condition_create(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                   unsigned value, unsigned flags)
{
    return graph_condition_create_in(handle, graph, NULL, value, flags);
}

cudaError_t graph_condition_create_in(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                      struct cudaExecutionContext_st *ctx, unsigned value,
                                      unsigned flags)
{
    CUcontext context = to_driver_context(ctx);
    TRY(runtime_ensure());
    if (!context)
        TRY_DRIVER(cuCtxGetCurrent(&context));
    return from_driver(driver.cuGraphConditionalHandleCreate((CUgraphConditionalHandle *)handle,
                                                             graph, context, value, flags));
}

cudaError_t graph_memory_trim(int device)
{
    TRY(device_ensure(device));
    return from_driver(driver.cuDeviceGraphMemTrim(device));
}

cudaError_t graph_memory_get(int device, enum cudaGraphMemAttributeType attribute, void *value)
{
    TRY(device_ensure(device));
    return from_driver(
        driver.cuDeviceGetGraphMemAttribute(device, (CUgraphMem_attribute)attribute, value));
}

cudaError_t graph_memory_set(int device, enum cudaGraphMemAttributeType attribute, void *value)
{
    TRY(device_ensure(device));
    return from_driver(
        driver.cuDeviceSetGraphMemAttribute(device, (CUgraphMem_attribute)attribute, value));
}
