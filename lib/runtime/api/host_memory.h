/* Pinned and registered host memory. */
#pragma once

#include "runtime/core/status.h"

cudaError_t host_allocate(void **pointer, size_t size, unsigned flags);
cudaError_t host_allocate_default(void **pointer, size_t size);
cudaError_t host_get_device_pointer(void **device_pointer, void *pointer, unsigned flags);
cudaError_t host_get_flags(unsigned *flags, void *pointer);
