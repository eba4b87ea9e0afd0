/* The runtime's exports that nvcc-generated code calls, for tests that call them directly. */
#pragma once

#include <cuda_runtime_api.h>

/* The driver loads PTX text as it does a fat binary. */
#define EMPTY_KERNEL_PTX ".version 8.0\n.target sm_75\n.address_size 64\n.entry kernel() { ret; }"

void **__cudaRegisterFatBinary(const void *wrapper);
void __cudaRegisterFatBinaryEnd(void **module);
void __cudaUnregisterFatBinary(void **module);
char __cudaInitModule(void **module);
void __cudaRegisterFunction(void **module, const void *host, const char *device, const char *name,
                            int thread_limit, void *thread_index, void *block_index,
                            void *block_size, void *grid_size, int *warp_size);
void __cudaRegisterHostVar(void **module, const char *name, void *host, size_t size);
void __cudaRegisterUnifiedTable(void **module, void *functions, size_t functions_size, void *data,
                                size_t data_size);
void __cudaRegisterVar(void **module, void *host, char *device, const char *name, int is_external,
                       size_t size, int is_constant, int is_global);
void __cudaRegisterManagedVar(void **module, void *pointer, char *device, const char *name,
                              int is_external, size_t size, int is_constant, int is_global);
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream);
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, void *stream);
