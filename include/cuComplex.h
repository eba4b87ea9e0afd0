/* Complex numbers as cuBLAS and cuFFT store them, in single and double precision. */
#include "parts/base.h"

#ifdef OPENCUDART_DEVICE_COMPILER
#pragma GCC system_header
#include_next <cuComplex.h>

#elif !defined(CU_COMPLEX_H_)
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_types.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

/* F is the suffix that libm has too: f, or nothing. */
#define OPENCUDART_COMPLEX(Complex, Real, F)                                 \
    static inline Complex make_##Complex(Real real, Real imaginary)          \
    {                                                                        \
        Complex z = {real, imaginary};                                       \
        return z;                                                            \
    }                                                                        \
    static inline Real cuCreal##F(Complex z)                                 \
    {                                                                        \
        return z.x;                                                          \
    }                                                                        \
    static inline Real cuCimag##F(Complex z)                                 \
    {                                                                        \
        return z.y;                                                          \
    }                                                                        \
    static inline Real cuCabs##F(Complex z)                                  \
    {                                                                        \
        return hypot##F(z.x, z.y);                                           \
    }                                                                        \
    static inline Complex cuConj##F(Complex z)                               \
    {                                                                        \
        return make_##Complex(z.x, -z.y);                                    \
    }                                                                        \
    static inline Complex cuCadd##F(Complex a, Complex b)                    \
    {                                                                        \
        return make_##Complex(a.x + b.x, a.y + b.y);                         \
    }                                                                        \
    static inline Complex cuCsub##F(Complex a, Complex b)                    \
    {                                                                        \
        return make_##Complex(a.x - b.x, a.y - b.y);                         \
    }                                                                        \
    static inline Complex cuCmul##F(Complex a, Complex b)                    \
    {                                                                        \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); \
    }                                                                        \
    static inline Complex cuCfma##F(Complex a, Complex b, Complex c)         \
    {                                                                        \
        return cuCadd##F(cuCmul##F(a, b), c);                                \
    }                                                                        \
    static inline Complex cuCdiv##F(Complex a, Complex b)                    \
    {                                                                        \
        /* Scaled, so that squaring b cannot overflow. */                    \
        const Real scale = fabs##F(b.x) + fabs##F(b.y);                      \
        const Complex top = {a.x / scale, a.y / scale};                      \
        const Complex bottom = {b.x / scale, b.y / scale};                   \
        const Complex product = cuCmul##F(top, cuConj##F(bottom));           \
        const Real norm = bottom.x * bottom.x + bottom.y * bottom.y;         \
        return make_##Complex(product.x / norm, product.y / norm);           \
    }

OPENCUDART_COMPLEX(cuFloatComplex, float, f)
OPENCUDART_COMPLEX(cuDoubleComplex, double, )
#undef OPENCUDART_COMPLEX

static inline cuComplex make_cuComplex(float real, float imaginary)
{
    return make_cuFloatComplex(real, imaginary);
}

static inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z)
{
    return make_cuDoubleComplex((double)z.x, (double)z.y);
}

static inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z)
{
    return make_cuFloatComplex((float)z.x, (float)z.y);
}

#endif
