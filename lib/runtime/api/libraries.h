/* Device code that the program loads itself. */
#pragma once

#include "runtime/core/status.h"

cudaError_t library_get_managed(void **address, size_t *size, cudaLibrary_t library,
                                const char *name);
cudaError_t kernel_set_attribute(cudaKernel_t kernel, enum cudaFuncAttribute attribute, int value,
                                 int device);
