/* The driver's own services, for a program that does not link to it: its functions, its profiler
 * and its notifications. */
#pragma once

#include "runtime/core/status.h"

/* `default_stream` is null, or cudaStreamPerThread in a per-thread variant. */
cudaError_t entry_point_find(const char *symbol, void **function, unsigned long long flags,
                             enum cudaDriverEntryPointQueryResult *status,
                             cudaStream_t default_stream);
cudaError_t entry_point_find_by_version(const char *symbol, void **function, unsigned version,
                                        unsigned long long flags,
                                        enum cudaDriverEntryPointQueryResult *status,
                                        cudaStream_t default_stream);

cudaError_t export_table_get(const void **table, const cudaUUID_t *id);

cudaError_t profiler_stop(void);
cudaError_t notification_register(int device, cudaAsyncCallback callback, void *data,
                                  cudaAsyncCallbackHandle_t *handle);
