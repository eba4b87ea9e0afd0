#include "runtime/api/nodes.h"

#include "runtime/api/copy_nodes.h"
#include "runtime/api/kernel_nodes.h"
#include "runtime/context/context.h"
#include "runtime/core/major.h"

#include <string.h>

/* The two APIs lay out every kind alike, but for kernels and copies. */
ASSERT_SAME_SIZE(struct cudaGraphNodeParams, CUgraphNodeParams);
ASSERT_SAME_VALUE(cudaGraphNodeTypeConditional, CU_GRAPH_NODE_TYPE_CONDITIONAL);

#define END_OF(member) \
    (offsetof(struct cudaGraphNodeParams, member) + sizeof((struct cudaGraphNodeParams *)0)->member)

/* Where each kind's parameters end. Zero for a kind that only the driver has. */
static const unsigned short end_offsets[] = {
    [cudaGraphNodeTypeKernel] = END_OF(kernel),
    [cudaGraphNodeTypeMemcpy] = END_OF(memcpy),
    [cudaGraphNodeTypeMemset] = END_OF(memset),
    [cudaGraphNodeTypeHost] = END_OF(host),
    [cudaGraphNodeTypeGraph] = END_OF(graph),
    [cudaGraphNodeTypeEmpty] = END_OF(reserved0),
    [cudaGraphNodeTypeWaitEvent] = END_OF(eventWait),
    [cudaGraphNodeTypeEventRecord] = END_OF(eventRecord),
    [cudaGraphNodeTypeExtSemaphoreSignal] = END_OF(extSemSignal),
    [cudaGraphNodeTypeExtSemaphoreWait] = END_OF(extSemWait),
    [cudaGraphNodeTypeMemAlloc] = END_OF(alloc),
    [cudaGraphNodeTypeMemFree] = END_OF(free),
    [cudaGraphNodeTypeConditional] = END_OF(conditional),
};

bool node_type_is_known(unsigned type)
{
    return type < COUNT_OF(end_offsets) && end_offsets[type];
}

/* A later release may give a meaning to the spare bytes, as 13.1 did. */
static bool has_zeros_after_end(const struct cudaGraphNodeParams *parameters)
{
    static const char zeros[sizeof *parameters];
    const size_t end = end_offsets[parameters->type];
    return memcmp((const char *)parameters + end, zeros, sizeof zeros - end) == 0;
}

cudaError_t node_get_type(cudaGraphNode_t node, enum cudaGraphNodeType *type)
{
    CUgraphNodeType found;
    REQUIRE(type, cudaErrorInvalidValue);
    TRY(context_ensure());
    TRY_DRIVER(cuGraphNodeGetType(node, &found));
    REQUIRE(node_type_is_known(found), cudaErrorUnknown);
    *type = (enum cudaGraphNodeType)found;
    return cudaSuccess;
}

static cudaError_t kernel_to_driver(const struct cudaKernelNodeParamsV2 *kernel,
                                    CUDA_KERNEL_NODE_PARAMS_v3 *converted)
{
    struct cudaKernelNodeParams start;
    CUDA_KERNEL_NODE_PARAMS launch;
    memcpy(&start, kernel, sizeof start);
    TRY(kernel_node_to_driver(&start, NODE_CONTEXT(kernel), &launch));
    memcpy(converted, &launch, sizeof launch);
    return cudaSuccess;
}

static void default_to_current(CUcontext *context)
{
    if (!*context)
        *context = thread.context.handle;
}

static cudaError_t node_to_driver(const struct cudaGraphNodeParams *parameters,
                                  CUgraphNodeParams *converted)
{
    memcpy(converted, parameters, sizeof *converted);
    switch (parameters->type) {
    case cudaGraphNodeTypeKernel:
        return kernel_to_driver(&parameters->kernel, &converted->kernel);
    case cudaGraphNodeTypeMemcpy:
        /* In CUDA 12 the context's bytes are reserved. */
        REQUIRE(converted->memcpy.copyCtx == NODE_CONTEXT(&parameters->memcpy),
                cudaErrorInvalidValue);
        default_to_current(&converted->memcpy.copyCtx);
        return copy_node_to_driver(&parameters->memcpy.copyParams, &converted->memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
        default_to_current(&converted->memset.ctx);
        return cudaSuccess;
    case cudaGraphNodeTypeConditional:
        default_to_current(&converted->conditional.ctx);
        return cudaSuccess;
    default:
        return cudaSuccess;
    }
}

static cudaError_t add_node(const struct node_target *target,
                            struct cudaGraphNodeParams *parameters, CUgraphNodeParams *converted)
{
    /* The form with edge data needs a later driver. */
    if (target->edges)
        TRY_DRIVER(cuGraphAddNode(target->added, target->graph, target->dependencies,
                                  (const CUgraphEdgeData *)target->edges, target->count,
                                  converted));
    else
        TRY_DRIVER(cuGraphAddNodePlain(NEW_NODE_ARGUMENTS(target), converted));

    if (parameters->type == cudaGraphNodeTypeMemAlloc)
        parameters->alloc.dptr = to_pointer(converted->alloc.dptr);
    if (parameters->type == cudaGraphNodeTypeConditional)
        parameters->conditional.phGraph_out = converted->conditional.phGraph_out;
    return cudaSuccess;
}

cudaError_t node_put(const struct node_target *target, struct cudaGraphNodeParams *parameters)
{
    CUgraphNodeParams converted;
    REQUIRE(parameters, cudaErrorInvalidValue);
    TRY(context_ensure());
    REQUIRE(node_type_is_known(parameters->type) && has_zeros_after_end(parameters),
            cudaErrorInvalidValue);
    TRY(node_to_driver(parameters, &converted));
    if (target->kind == NEW_NODE)
        return add_node(target, parameters, &converted);
    if (target->kind == EXISTING_NODE)
        return from_driver(driver.cuGraphNodeSetParams(target->node, &converted));
    return from_driver(
        driver.cuGraphExecNodeSetParams(EXECUTABLE_NODE_ARGUMENTS(target), &converted));
}
