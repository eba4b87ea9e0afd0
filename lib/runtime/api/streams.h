/* The few calls on streams and events that do more than forward. */
#pragma once

#include "runtime/core/status.h"

cudaError_t stream_create(cudaStream_t *stream);
cudaError_t stream_get_device(cudaStream_t stream, int *device);
cudaError_t stream_add_callback(cudaStream_t stream, cudaStreamCallback_t function, void *data,
                                unsigned flags, cudaStream_t default_stream);
cudaError_t event_create(cudaEvent_t *event);
cudaError_t event_get_elapsed_time(float *milliseconds, cudaEvent_t start, cudaEvent_t end);
