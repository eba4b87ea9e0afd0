/* The memory behind a texture or a surface: an array, a mipmapped array, or linear memory. */
#pragma once

#include "runtime/api/formats.h"

cudaError_t resource_to_driver(const struct cudaResourceDesc *runtime_value,
                               CUDA_RESOURCE_DESC *driver_value);
cudaError_t resource_from_driver(const CUDA_RESOURCE_DESC *driver_value,
                                 struct cudaResourceDesc *runtime_value);
cudaError_t resource_get_texel(const CUDA_RESOURCE_DESC *resource, enum texel *texel);
