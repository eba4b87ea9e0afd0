/* The runtime API in C. */
#include "parts/base.h"

#if defined(OPENCUDART_DEVICE_COMPILER) || \
    (defined(__DRIVER_TYPES_H__) && !defined(OPENCUDART_DRIVER_TYPES_H))
/* The compiler or a library's header brings in the Toolkit's types. They may be older than ours,
 * and only that Toolkit's prototypes are sure to fit them. */
#pragma GCC system_header
#include_next <cuda_runtime_api.h>
#if CUDART_VERSION / 1000 != OPENCUDART_MAJOR
#error "the Toolkit's headers are for another CUDA major than this opencudart package"
#endif

#elif !defined(__CUDA_RUNTIME_API_H__)
#define __CUDA_RUNTIME_API_H__
#define OPENCUDART_RUNTIME_API_H

#include "builtin_types.h"

#define CUDART_VERSION OPENCUDART_RUNTIME_VERSION
#define __CUDART_API_VERSION CUDART_VERSION
#define CUDART_DEVICE

#ifdef OPENCUDART_PER_THREAD
#include "parts/per_thread.h"
#endif

OPENCUDART_BEGIN_C
/* Tells the library which forms of the driver's functions this program knows. */
#if !defined(OPENCUDART_BUILDING) && !defined(__CUDA_ARCH__)
extern int opencudart_header_version;
__attribute__((weak, visibility("default"))) int opencudart_header_version = CUDART_VERSION;
#endif

#include "parts/array_calls.h"
#include "parts/copy_calls.h"
#include "parts/device_calls.h"
#include "parts/external_calls.h"
#include "parts/graph_calls.h"
#include "parts/graph_update_calls.h"
#include "parts/kernel_calls.h"
#include "parts/memory_calls.h"
#include "parts/node_calls.h"
#include "parts/stream_calls.h"
#if OPENCUDART_MAJOR == 12
#include "parts/calls_12.h"
#else
#include "parts/calls_13.h"
#endif
OPENCUDART_END_C

#endif
