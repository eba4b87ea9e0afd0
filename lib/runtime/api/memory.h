/* Allocating and freeing device and managed memory. */
#pragma once

#include "runtime/core/status.h"

cudaError_t memory_allocate(void **pointer, size_t size);
cudaError_t memory_allocate_managed(void **pointer, size_t size, unsigned flags);
cudaError_t memory_allocate_2d(void **pointer, size_t *pitch, size_t width, size_t height);
cudaError_t memory_allocate_3d(struct cudaPitchedPtr *pointer, struct cudaExtent extent);
