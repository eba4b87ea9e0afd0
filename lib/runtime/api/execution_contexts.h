/* Execution contexts, of CUDA 13.1. The handle of one is the driver's CUcontext, be it a primary
 * context or a green one, so a struct that holds one needs no conversion. */
#pragma once

#include "runtime/core/status.h"

struct cudaExecutionContext_st;

static inline CUcontext to_driver_context(struct cudaExecutionContext_st *ctx)
{
    return (CUcontext)ctx;
}

#if OPENCUDART_MAJOR == 13

cudaError_t execution_context_get_primary(cudaExecutionContext_t *ctx, int device);
cudaError_t execution_context_create(cudaExecutionContext_t *ctx, cudaDevResourceDesc_t description,
                                     int device, unsigned flags);
cudaError_t execution_context_destroy(cudaExecutionContext_t ctx);
cudaError_t execution_context_get_device(int *device, cudaExecutionContext_t ctx);
cudaError_t execution_context_get_id(cudaExecutionContext_t ctx, unsigned long long *id);
cudaError_t execution_context_get_resource(cudaExecutionContext_t ctx, cudaDevResource *resource,
                                           enum cudaDevResourceType type);
cudaError_t execution_context_create_stream(cudaStream_t *stream, cudaExecutionContext_t ctx,
                                            unsigned flags, int priority);
cudaError_t execution_context_synchronize(cudaExecutionContext_t ctx);
cudaError_t execution_context_record_event(cudaExecutionContext_t ctx, cudaEvent_t event);
cudaError_t execution_context_wait_event(cudaExecutionContext_t ctx, cudaEvent_t event);

cudaError_t stream_get_resource(cudaStream_t stream, cudaDevResource *resource,
                                enum cudaDevResourceType type);
cudaError_t resources_describe(cudaDevResourceDesc_t *description, cudaDevResource *resources,
                               unsigned count);

#endif
