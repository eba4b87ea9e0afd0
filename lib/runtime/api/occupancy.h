/* How many blocks and clusters of a kernel fit on the device. */
#pragma once

#include "runtime/core/status.h"

cudaError_t occupancy_get_block_count(int *count, const void *func, int block_size, size_t shared);
cudaError_t occupancy_get_block_count_with_flags(int *count, const void *func, int block_size,
                                                 size_t shared, unsigned flags);
cudaError_t occupancy_get_available_shared(size_t *shared, const void *func, int count,
                                           int block_size);
cudaError_t occupancy_get_cluster_size(int *size, const void *func,
                                       const cudaLaunchConfig_t *config);
cudaError_t occupancy_get_cluster_count(int *count, const void *func,
                                        const cudaLaunchConfig_t *config);
