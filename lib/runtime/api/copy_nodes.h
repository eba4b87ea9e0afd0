/* Nodes that copy or fill. */
#pragma once

#include "runtime/api/node_target.h"

cudaError_t copy_node_to_driver(const struct cudaMemcpy3DParms *parameters, CUDA_MEMCPY3D *copy);
cudaError_t copy_node_from_driver(const CUDA_MEMCPY3D *copy, struct cudaMemcpy3DParms *parameters);

cudaError_t copy_node_get(cudaGraphNode_t node, struct cudaMemcpy3DParms *parameters);
cudaError_t copy_node_put(const struct node_target *target,
                          const struct cudaMemcpy3DParms *parameters);
cudaError_t copy_node_put_linear(const struct node_target *target, void *dst, const void *src,
                                 size_t count, enum cudaMemcpyKind kind);
cudaError_t copy_node_put_to_symbol(const struct node_target *target, const void *symbol,
                                    const void *src, size_t count, size_t offset,
                                    enum cudaMemcpyKind kind);
cudaError_t copy_node_put_from_symbol(const struct node_target *target, void *dst,
                                      const void *symbol, size_t count, size_t offset,
                                      enum cudaMemcpyKind kind);

cudaError_t fill_node_put(const struct node_target *target,
                          const struct cudaMemsetParams *parameters);
