/* Advice and prefetching for managed memory. */
#pragma once

#include "runtime/core/status.h"

cudaError_t managed_advise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                           struct cudaMemLocation location);
cudaError_t managed_prefetch(const void *pointer, size_t size, struct cudaMemLocation location,
                             unsigned flags, cudaStream_t stream);
