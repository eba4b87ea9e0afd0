#include "runtime/api/node_inspection.h"

#include "runtime/api/copy_nodes.h"
#include "runtime/api/kernel_nodes.h"
#include "runtime/api/nodes.h"
#include "runtime/context/context.h"

#include <string.h>

/* A kernel that is not registered is identified by one of the driver's handles. */
static void set_unregistered_kernel(const CUDA_KERNEL_NODE_PARAMS *launch,
                                    struct cudaKernelNodeParamsV2 *kernel)
{
    kernel->func = launch->kern ? (void *)launch->kern : (void *)launch->func;
    kernel->functionType =
        launch->kern ? cudaKernelFunctionTypeKernel : cudaKernelFunctionTypeFunction;
}

static void kernel_from_driver(const CUDA_KERNEL_NODE_PARAMS_v3 *found,
                               struct cudaKernelNodeParamsV2 *kernel)
{
    CUDA_KERNEL_NODE_PARAMS launch;
    memcpy(&launch, found, sizeof launch);
    const struct cudaKernelNodeParams start = kernel_node_from_driver(&launch);
    memcpy(kernel, &start, sizeof start);
    kernel->ctx = (cudaExecutionContext_t)launch.ctx;
    kernel->functionType = cudaKernelFunctionTypeDeviceEntry;
    if (!kernel->func)
        set_unregistered_kernel(&launch, kernel);
}

static cudaError_t copy_from_driver(const CUDA_MEMCPY_NODE_PARAMS *found,
                                    struct cudaMemcpyNodeParams *copy)
{
    copy->flags = found->flags;
    copy->ctx = (cudaExecutionContext_t)found->copyCtx;
    return copy_node_from_driver(&found->copyParams, &copy->copyParams);
}

cudaError_t node_get_parameters(cudaGraphNode_t node, struct cudaGraphNodeParams *parameters)
{
    CUgraphNodeParams found = {0};
    REQUIRE(parameters, cudaErrorInvalidValue);
    TRY(context_ensure());
    TRY_DRIVER(cuGraphNodeGetParams(node, &found));
    REQUIRE(node_type_is_known(found.type), cudaErrorNotSupported);

    *parameters = (struct cudaGraphNodeParams){.type = (enum cudaGraphNodeType)found.type};
    if (found.type == CU_GRAPH_NODE_TYPE_MEMCPY)
        return copy_from_driver(&found.memcpy, &parameters->memcpy);
    if (found.type == CU_GRAPH_NODE_TYPE_KERNEL)
        kernel_from_driver(&found.kernel, &parameters->kernel);
    else
        memcpy(parameters, &found, sizeof found);
    return cudaSuccess;
}
