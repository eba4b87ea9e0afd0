/* A make_ function for each vector type, such as make_float2(x, y). */
#include "parts/base.h"

#ifdef OPENCUDART_DEVICE_COMPILER
#pragma GCC system_header
#include_next <vector_functions.h>

#elif !defined(__VECTOR_FUNCTIONS_H__)
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define OPENCUDART_MAKE(name, parameters, ...) \
    static inline name make_##name parameters  \
    {                                          \
        name vector = {__VA_ARGS__};           \
        return vector;                         \
    }
#define OPENCUDART_VECTOR_4(name, T, alignment) \
    OPENCUDART_MAKE(name, (T x, T y, T z, T w), x, y, z, w)
#define OPENCUDART_VECTORS(name, T)                    \
    OPENCUDART_MAKE(name##1, (T x), x)                 \
    OPENCUDART_MAKE(name##2, (T x, T y), x, y)         \
    OPENCUDART_MAKE(name##3, (T x, T y, T z), x, y, z) \
    OPENCUDART_VECTOR_4(name##4, T, 16)

/* The types may be NVIDIA's, which deprecates some. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include "parts/vectors.def"
#pragma GCC diagnostic pop
#undef OPENCUDART_MAKE

#endif
