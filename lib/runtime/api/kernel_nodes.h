/* Nodes that launch a kernel. */
#pragma once

#include "runtime/api/node_target.h"

/* A null context is the current one. */
cudaError_t kernel_node_to_driver(const struct cudaKernelNodeParams *parameters, CUcontext context,
                                  CUDA_KERNEL_NODE_PARAMS *launch);

/* The function is null unless the kernel is registered. */
struct cudaKernelNodeParams kernel_node_from_driver(const CUDA_KERNEL_NODE_PARAMS *launch);

cudaError_t kernel_node_put(const struct node_target *target,
                            const struct cudaKernelNodeParams *parameters);
cudaError_t kernel_node_get(cudaGraphNode_t node, struct cudaKernelNodeParams *parameters);

cudaError_t kernel_node_get_attribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                      cudaLaunchAttributeValue *value);
cudaError_t kernel_node_set_attribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                      const cudaLaunchAttributeValue *value);
