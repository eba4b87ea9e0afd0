/* The runtime API, with its helper functions and its C++ overloads. */
#include "parts/base.h"

#ifndef OPENCUDART_DEVICE_COMPILER
#include "cuda_runtime_api.h"
#endif

#ifndef OPENCUDART_RUNTIME_API_H
/* The prototypes are the Toolkit's (see cuda_runtime_api.h), so the overloads must be too. */
#pragma GCC system_header
#include_next <cuda_runtime.h>

#elif !defined(__CUDA_RUNTIME_H__)
#define __CUDA_RUNTIME_H__

#include "channel_descriptor.h"
#include "driver_functions.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __cplusplus
/* The program may have included us inside extern "C". */
extern "C++" {
#include <utility>

#include "parts/kernel_overloads.h"
#include "parts/memory_overloads.h"
#include "parts/major_overloads.h"
}
#endif

#endif
