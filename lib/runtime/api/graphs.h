/* The calls on whole graphs, and on the memory that devices keep for them, that do more than
 * forward. */
#pragma once

#include "runtime/core/status.h"

struct cudaExecutionContext_st;

cudaError_t graph_print(cudaGraph_t graph, const char *path, unsigned flags);
cudaError_t graph_instantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                              cudaGraphInstantiateParams *parameters, cudaStream_t default_stream);
cudaError_t graph_update(cudaGraphExec_t executable, cudaGraph_t graph,
                         cudaGraphExecUpdateResultInfo *result_info);

cudaError_t graph_condition_create(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                   unsigned value, unsigned flags);
cudaError_t graph_condition_create_in(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                      struct cudaExecutionContext_st *ctx, unsigned value,
                                      unsigned flags);

cudaError_t graph_memory_trim(int device);
cudaError_t graph_memory_get(int device, enum cudaGraphMemAttributeType attribute, void *value);
cudaError_t graph_memory_set(int device, enum cudaGraphMemAttributeType attribute, void *value);
