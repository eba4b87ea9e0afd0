/* CUDA 12's own functions, in terms of those that both major versions share. */
#pragma once

#include "runtime/core/status.h"

#if OPENCUDART_MAJOR == 12

/* Devices */
cudaError_t device_get_properties_v1(struct cudaDeviceProp *properties, int device);
cudaError_t device_convert_double(const double *value);

/* Events */
cudaError_t event_get_elapsed_time_v1(float *milliseconds, cudaEvent_t start, cudaEvent_t end);

/* Kernels */
cudaError_t launch_on_devices(const struct cudaLaunchParams *launches, unsigned count,
                              unsigned flags);

/* Interoperation */
cudaError_t external_signal_v1(const cudaExternalSemaphore_t *semaphores,
                               const struct cudaExternalSemaphoreSignalParams_v1 *parameters,
                               unsigned count, cudaStream_t stream);
cudaError_t external_wait_v1(const cudaExternalSemaphore_t *semaphores,
                             const struct cudaExternalSemaphoreWaitParams_v1 *parameters,
                             unsigned count, cudaStream_t stream);

#endif
