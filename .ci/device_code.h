/* What nvcc gives a .cu file, for clang-tidy. Clang 14's own headers need a Toolkit older than 12.
 */
#pragma once

#define __constant__ __attribute__((constant))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __host__ __attribute__((host))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __managed__ __device__
#define __shared__ __attribute__((shared))

#include <cuda_runtime.h>
#include <stdlib.h>

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;

/* What <<<>>> calls where clang knows of no Toolkit. */
int cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0);

template <class T> cudaError_t cudaMemcpyFromSymbol(void *, const T &symbol, size_t);
template <class T> cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *, size_t);

template <class T, class Value> __device__ T atomicAdd(T *, Value);
template <class T, class Value> __device__ T atomicSub(T *, Value);
template <class T> __device__ T surf2Dread(cudaSurfaceObject_t, int, int);
template <class T> __device__ void surf2Dwrite(T, cudaSurfaceObject_t, int, int);
template <class T> __device__ T tex1Dfetch(cudaTextureObject_t, int);
template <class T> __device__ T tex2DLod(cudaTextureObject_t, float, float, float);
__device__ long long clock64();
extern "C" __device__ int printf(const char *, ...);
extern "C" __device__ void *malloc(size_t);
extern "C" __device__ void free(void *);
__device__ void __nanosleep(unsigned);
__device__ void cudaGraphSetConditional(cudaGraphConditionalHandle, unsigned);

namespace cooperative_groups
{
struct grid_group {
    __device__ void sync() const;
    __device__ unsigned long long thread_rank() const;
};
__device__ grid_group this_grid();
} // namespace cooperative_groups
