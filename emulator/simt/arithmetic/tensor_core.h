/* The arithmetic of the sm_90 tensor core. It multiplies exactly, aligns the
   products and C to the largest of their exponents, truncates each to FRACTION_BITS below that, and
   adds them exactly. A product's exponent is the sum of its factors' exponents. */
#pragma once

#include "../matrix/fragment.h"
#include "../scalar/float_format.h"
#include "exponential.h"

enum {
    FRACTION_BITS = 25,
    ZERO_EXPONENT = -400,
    MAX_MODERATE_EXPONENT = 50,
    MAX_ELEMENT_COUNT = 512
};

/* Row-major */
struct matrix {
    _Alignas(64) float values[MAX_ELEMENT_COUNT];
    int16_t exponents[MAX_ELEMENT_COUNT];
    int32_t max_exponent_magnitude; /* of the nonzero values */
};

struct product {
    struct matrix a, b, c;

    bool is_f16; /* the result */
};

/* NOLINTBEGIN(clang-analyzer-core.*): it cannot relate the counts to the initialized elements. */
/* The exponent to which the terms of one element of the result are aligned. */
SIMT_INLINE int16_t find_max_exponent(const struct product *product, struct simt_shape shape,
                                      size_t row, size_t column)
{
    int16_t exponent = product->c.exponents[row * shape.n + column];
#pragma GCC unroll 16
    for (size_t k = 0; k < shape.k; k++) {
        int16_t sum = (int16_t)(product->a.exponents[row * shape.k + k] +
                                product->b.exponents[k * shape.n + column]);
        exponent = (int16_t)SIMT_MAX(exponent, sum);
    }
    return exponent;
}

/* For any values. The result is rounded to type, whether by truncation (f32) or to nearest (f16).
 */
static inline float compute_element(const struct product *product, struct simt_shape shape,
                                    size_t row, size_t column)
{
    const double scale = ldexp(1, FRACTION_BITS - find_max_exponent(product, shape, row, column));
    double sum = 0 + trunc(product->c.values[row * shape.n + column] * scale);
    for (size_t k = 0; k < shape.k; k++)
        sum += trunc((double)product->a.values[row * shape.k + k] *
                     product->b.values[k * shape.n + column] * scale);
    const struct simt_float_format *format =
        simt_get_float_format(product->is_f16 ? PTX_F16 : PTX_F32);
    bool is_truncated = !product->is_f16 && fabs(sum / scale) < 0x1p128;
    uint64_t bits = simt_encode_float(format, sum / scale,
                                      is_truncated ? SIMT_TOWARD_ZERO : SIMT_TO_NEAREST_EVEN);
    return simt_canonicalize_f32((float)simt_decode_float(format, bits) + 0);
}

/* For values that keep every step in the normal range of float. A term has at most 27 bits, so 16
   of them fit an int32_t. For f16 the result is rounded to odd, so that it can be rounded again. */
SIMT_INLINE float compute_moderate_element(const struct product *product, struct simt_shape shape,
                                           size_t row, size_t column)
{
    const int32_t max_exponent = find_max_exponent(product, shape, row, column);
    const int32_t exponent = SIMT_MAX(max_exponent, -2 * MAX_MODERATE_EXPONENT);
    const float scale = simt_make_power_of_two(FRACTION_BITS - exponent);
    int32_t sum = 0;
#pragma GCC unroll 16
    for (size_t k = 0; k < shape.k; k++)
        sum += (int32_t)(product->a.values[row * shape.k + k] *
                         product->b.values[k * shape.n + column] * scale);
    uint64_t bits =
        simt_encode_f64((double)sum + (int32_t)(product->c.values[row * shape.n + column] * scale));
    const uint64_t low_mask = (1 << (DBL_MANT_DIG - FLT_MANT_DIG)) - 1;
    bits |= (bits & low_mask) + (product->is_f16 ? low_mask : 0);
    return (float)simt_decode_f64(bits & ~low_mask) *
           simt_make_power_of_two(exponent - FRACTION_BITS);
}

SIMT_INLINE void compute_moderate_elements(float *restrict results, const struct product *product,
                                           struct simt_shape shape)
{
    for (size_t row = 0; row < shape.m; row++)
#pragma GCC unroll 1
        for (size_t column = 0; column < (shape.n & ~7U); column++)
            results[row * shape.n + column] = compute_moderate_element(product, shape, row, column);
}

/* A constant shape lets the compiler unroll its loops, and vectorize over columns. */
static inline void compute_elements(float *restrict results, const struct product *product,
                                    struct simt_shape shape)
{
    bool is_moderate = product->a.max_exponent_magnitude <= MAX_MODERATE_EXPONENT &&
                       product->b.max_exponent_magnitude <= MAX_MODERATE_EXPONENT &&
                       product->c.max_exponent_magnitude <= 2 * MAX_MODERATE_EXPONENT;
    if (is_moderate && shape.k == 16 && shape.n == 16)
        compute_moderate_elements(results, product, (struct simt_shape){shape.m, 16, 16});
    else if (is_moderate && shape.k == 16 && shape.n == 8)
        compute_moderate_elements(results, product, (struct simt_shape){shape.m, 8, 16});
    else if (is_moderate && shape.k == 16)
        compute_moderate_elements(results, product, (struct simt_shape){shape.m, 32, 16});
    else if (is_moderate && shape.k == 8)
        compute_moderate_elements(results, product, (struct simt_shape){shape.m, shape.n, 8});
    else
        for (size_t i = 0; i < shape.m * shape.n; i++)
            results[i] = compute_element(product, shape, i / shape.n, i % shape.n);
}
/* NOLINTEND(clang-analyzer-core.*) */
