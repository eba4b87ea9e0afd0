/* Vectors of one to four numbers, such as float4, and dim3. */
#include "parts/base.h"

#ifdef OPENCUDART_DEVICE_COMPILER
#pragma GCC system_header
#include_next <vector_types.h>

#elif !defined(__VECTOR_TYPES_H__)
#define __VECTOR_TYPES_H__

#define OPENCUDART_VECTOR(name, element, alignment, ...)      \
    typedef struct __attribute__((aligned(alignment))) name { \
        element __VA_ARGS__;                                  \
    } name;
#define OPENCUDART_VECTOR_4(name, element, alignment) \
    OPENCUDART_VECTOR(name, element, alignment, x, y, z, w)
#define OPENCUDART_VECTORS(name, element)                          \
    OPENCUDART_VECTOR(name##1, element, sizeof(element), x)        \
    OPENCUDART_VECTOR(name##2, element, 2 * sizeof(element), x, y) \
    OPENCUDART_VECTOR(name##3, element, sizeof(element), x, y, z)  \
    OPENCUDART_VECTOR_4(name##4, element, sizeof(element) < 4 ? 4 * sizeof(element) : 16)
#include "parts/vectors.def"
#undef OPENCUDART_VECTOR

typedef struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned int width = 1, unsigned int height = 1, unsigned int depth = 1)
        : x(width), y(height), z(depth)
    {
    }
    constexpr dim3(uint3 vector) : x(vector.x), y(vector.y), z(vector.z)
    {
    }
    constexpr operator uint3() const
    {
        return uint3{x, y, z};
    }
#endif
} dim3;

/* The Toolkit's headers put these around their uses of double4, which we do not deprecate. */
#define __NV_SILENCE_DEPRECATION_BEGIN
#define __NV_SILENCE_DEPRECATION_END

#endif
