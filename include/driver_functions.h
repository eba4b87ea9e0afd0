/* Constructors for the structs that describe a 3D copy. */
#include "parts/base.h"

#ifdef OPENCUDART_DEVICE_COMPILER
#pragma GCC system_header
#include_next <driver_functions.h>

#elif !defined(__DRIVER_FUNCTIONS_H__)
#define __DRIVER_FUNCTIONS_H__

#include "builtin_types.h"

static inline struct cudaPitchedPtr make_cudaPitchedPtr(void *ptr, size_t pitch, size_t xsize,
                                                        size_t ysize)
{
    struct cudaPitchedPtr pitched = {ptr, pitch, xsize, ysize};
    return pitched;
}

static inline struct cudaPos make_cudaPos(size_t x, size_t y, size_t z)
{
    struct cudaPos position = {x, y, z};
    return position;
}

static inline struct cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth)
{
    struct cudaExtent extent = {width, height, depth};
    return extent;
}

#endif
