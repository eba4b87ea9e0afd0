/* Replaces clang's CUDA headers, which support only older Toolkits. */
#pragma once

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))

#include <__clang_cuda_builtin_vars.h>
#include <cuda_runtime_api.h>

extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                                void *stream = nullptr);
