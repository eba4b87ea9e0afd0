#include "runtime/api/kernel_nodes.h"

#include "runtime/api/functions.h"
#include "runtime/context/context.h"
#include "runtime/core/major.h"
#include "runtime/registry/bindings.h"

ASSERT_SAME_SIZE(cudaLaunchAttributeValue, CUkernelNodeAttrValue);

/* In `kern` the driver takes a kernel or a function, and finds its instance in `ctx`. */
static cudaError_t set_kernel_handle(const void *func, CUDA_KERNEL_NODE_PARAMS *launch)
{
    if (launch->ctx || (LAUNCHES_ANY_HANDLE && !kernel_find(func)))
        return function_resolve_kernel(func, &launch->kern);
    return function_resolve(func, &launch->func);
}

cudaError_t kernel_node_to_driver(const struct cudaKernelNodeParams *parameters, CUcontext context,
                                  CUDA_KERNEL_NODE_PARAMS *launch)
{
    const dim3 grid = parameters->gridDim, block = parameters->blockDim;
    *launch = (CUDA_KERNEL_NODE_PARAMS){
        .gridDimX = grid.x,
        .gridDimY = grid.y,
        .gridDimZ = grid.z,
        .blockDimX = block.x,
        .blockDimY = block.y,
        .blockDimZ = block.z,
        .sharedMemBytes = parameters->sharedMemBytes,
        .kernelParams = parameters->kernelParams,
        .extra = parameters->extra,
        .ctx = context,
    };
    return set_kernel_handle(parameters->func, launch);
}

struct cudaKernelNodeParams kernel_node_from_driver(const CUDA_KERNEL_NODE_PARAMS *launch)
{
    const void *host = launch->kern ? kernel_find_host_address(launch->kern)
                                    : kernel_get_host_address(launch->func);
    return (struct cudaKernelNodeParams){
        .func = (void *)host,
        .gridDim = {launch->gridDimX, launch->gridDimY, launch->gridDimZ},
        .blockDim = {launch->blockDimX, launch->blockDimY, launch->blockDimZ},
        .sharedMemBytes = launch->sharedMemBytes,
        .kernelParams = launch->kernelParams,
        .extra = launch->extra,
    };
}

cudaError_t kernel_node_put(const struct node_target *target,
                            const struct cudaKernelNodeParams *parameters)
{
    CUDA_KERNEL_NODE_PARAMS launch;
    REQUIRE(parameters, cudaErrorInvalidValue);
    TRY(kernel_node_to_driver(parameters, NULL, &launch));
    if (target->kind == NEW_NODE)
        return from_driver(driver.cuGraphAddKernelNode(NEW_NODE_ARGUMENTS(target), &launch));
    if (target->kind == EXISTING_NODE)
        return from_driver(driver.cuGraphKernelNodeSetParams(target->node, &launch));
    return from_driver(
        driver.cuGraphExecKernelNodeSetParams(EXECUTABLE_NODE_ARGUMENTS(target), &launch));
}

cudaError_t kernel_node_get(cudaGraphNode_t node, struct cudaKernelNodeParams *parameters)
{
    CUDA_KERNEL_NODE_PARAMS launch = {0};
    REQUIRE(parameters, cudaErrorInvalidValue);
    TRY(context_ensure());
    TRY_DRIVER(cuGraphKernelNodeGetParams(node, &launch));
    const struct cudaKernelNodeParams found = kernel_node_from_driver(&launch);
    REQUIRE(found.func, cudaErrorInvalidDeviceFunction);
    *parameters = found;
    return cudaSuccess;
}

static cudaError_t check_attribute(cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue *value)
{
    REQUIRE(value && attribute <= LAST_KERNEL_NODE_ATTRIBUTE, cudaErrorInvalidValue);
    return context_ensure();
}

cudaError_t kernel_node_get_attribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                      cudaLaunchAttributeValue *value)
{
    TRY(check_attribute(attribute, value));
    return from_driver(driver.cuGraphKernelNodeGetAttribute(node, (CUkernelNodeAttrID)attribute,
                                                            (CUkernelNodeAttrValue *)value));
}

cudaError_t kernel_node_set_attribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                      const cudaLaunchAttributeValue *value)
{
    TRY(check_attribute(attribute, value));
    return from_driver(driver.cuGraphKernelNodeSetAttribute(node, (CUkernelNodeAttrID)attribute,
                                                            (const CUkernelNodeAttrValue *)value));
}
