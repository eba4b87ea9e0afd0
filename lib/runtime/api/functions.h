/* Finding kernels, and their attributes. A kernel is its host address, or a cudaKernel_t. */
#pragma once

#include "runtime/core/status.h"

/* These three ensure a context. */
cudaError_t function_resolve(const void *func, CUfunction *function);
cudaError_t function_resolve_for_launch(const void *func, CUstream stream, CUfunction *function);
cudaError_t function_resolve_kernel(const void *func, CUkernel *kernel);

cudaError_t function_get_by_symbol(cudaFunction_t *function, const void *func);
cudaError_t function_get_kernel(cudaKernel_t *kernel, const void *func);
cudaError_t function_get_attributes(struct cudaFuncAttributes *attributes, const void *func);
cudaError_t function_set_attribute(const void *func, enum cudaFuncAttribute attribute, int value);
cudaError_t function_set_cache_config(const void *func, enum cudaFuncCache config);
cudaError_t function_set_shared_config(const void *func, enum cudaSharedMemConfig config);
cudaError_t function_get_name(const char **name, const void *func);
cudaError_t function_get_parameter(const void *func, size_t index, size_t *offset, size_t *size);
cudaError_t function_count_parameters(const void *func, size_t *count);
