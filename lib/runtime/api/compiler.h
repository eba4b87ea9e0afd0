/* The calls that nvcc generates: registering device code, and the two halves of <<<>>>. */
#pragma once

#include "runtime/core/status.h"

void **compiler_register_binary(void *wrapper);
void compiler_complete_binary(void **handle);
void compiler_unregister_binary(void **handle);
void compiler_register_kernel(void **handle, const char *host, const char *name);
void compiler_register_variable(void **handle, char *host, const char *name);
void compiler_register_managed(void **handle, void **pointer, const char *name);
char compiler_init_module(void **handle);

cudaError_t compiler_get_kernel(cudaKernel_t *kernel, const void *func);
unsigned compiler_push_configuration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream);
cudaError_t compiler_pop_configuration(dim3 *grid, dim3 *block, size_t *shared, void *stream);
