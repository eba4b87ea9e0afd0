/* The choice of major, and the macros that the other headers are written with.
 *
 * Our headers have the include guards of NVIDIA's. Libraries such as cuBLAS include NVIDIA's from
 * their own directory, so a file gets each header once, from whichever set it reaches first. */
#ifndef OPENCUDART_BASE_H
#define OPENCUDART_BASE_H

#ifndef OPENCUDART_MAJOR
#define OPENCUDART_MAJOR 13
#endif

#if OPENCUDART_MAJOR == 13
#define OPENCUDART_RUNTIME_VERSION 13020
#elif OPENCUDART_MAJOR == 12
#define OPENCUDART_RUNTIME_VERSION 12090
#else
#error "OPENCUDART_MAJOR must be 12 or 13"
#endif

/* The library itself defines OPENCUDART_BUILDING, to see each function under its exported name. */
#if defined(OPENCUDART_BUILDING) || defined(CUDA_ENABLE_DEPRECATED)
#define OPENCUDART_DEPRECATED
#else
#define OPENCUDART_DEPRECATED __attribute__((deprecated))
#endif

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(OPENCUDART_BUILDING)
#define OPENCUDART_PER_THREAD
#endif

#ifdef __cplusplus
#define OPENCUDART_BEGIN_C extern "C" {
#define OPENCUDART_END_C }
#define OPENCUDART_DEFAULT(value) = value
#else
#define OPENCUDART_BEGIN_C
#define OPENCUDART_END_C
#define OPENCUDART_DEFAULT(value)
#endif

/* Device code needs the Toolkit's declarations, so for nvcc and for clang's CUDA mode our
 * headers include the Toolkit's of the same name. nvcc's last host pass defines only
 * __CUDA_ARCH_LIST__. */
#if defined(__NVCC__) || defined(__CUDA_ARCH_LIST__) || defined(__CLANG_CUDA_RUNTIME_WRAPPER_H__)
#define OPENCUDART_DEVICE_COMPILER
#else

/* Code that is shared with nvcc uses these. To a host compiler, most mean nothing. */
#ifndef __HOST_DEFINES_H__
#define CUDARTAPI
#define CUDARTAPI_CDECL
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(a) __align__(a)
#define __cudart_builtin__
#define __device_builtin__
#undef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif

#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#ifndef __shared__
#define __shared__
#endif
#ifndef __constant__
#define __constant__
#endif
#ifndef __managed__
#define __managed__
#endif
#ifndef __grid_constant__
#define __grid_constant__
#endif

#endif /* a host compiler */

#endif
