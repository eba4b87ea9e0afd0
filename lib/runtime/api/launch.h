/* Launching kernels. */
#pragma once

#include "runtime/core/status.h"

cudaError_t launch_kernel(const void *func, dim3 grid, dim3 block, void **arguments, size_t shared,
                          cudaStream_t stream);
cudaError_t launch_cooperative(const void *func, dim3 grid, dim3 block, void **arguments,
                               size_t shared, cudaStream_t stream);
cudaError_t launch_with_config(const cudaLaunchConfig_t *config, const void *func, void **arguments,
                               cudaStream_t default_stream);

/* The runtime's error for what the driver said of a launch of this shape. */
cudaError_t launch_convert_result(CUresult result, dim3 grid, dim3 block);

CUlaunchConfig launch_config_to_driver(const cudaLaunchConfig_t *config);
