/* exp2 and tanh, in a form that vectorizes. Each polynomial is a Taylor series, in ascending
 * powers. */
#pragma once

#include "floating_point.h"

SIMT_INLINE float simt_evaluate_polynomial(float x, const float coefficients[static 4])
{
    return fmaf(fmaf(fmaf(coefficients[3], x, coefficients[2]), x, coefficients[1]), x,
                coefficients[0]);
}

/* Eight coefficients, as two independent chains of four. */
SIMT_INLINE float simt_evaluate_long_polynomial(float x, const float coefficients[static 8])
{
    float square = x * x;
    return fmaf(simt_evaluate_polynomial(x, coefficients + 4), square * square,
                simt_evaluate_polynomial(x, coefficients));
}

SIMT_INLINE float simt_make_power_of_two(int32_t exponent)
{
    return simt_decode_f32((uint32_t)(exponent + 127) << 23);
}

SIMT_INLINE float simt_compute_exp2(float x)
{
    /* (2^f - 1) / f. The last addition is apart, to keep the error below 1 ulp. */
    static const float coefficients[8] = {
        0.693147182F,   0.240226507F,    0.0555041097F,  0.00961812865F,
        0.00133335579F, 0.000154035297F, 1.52527336e-5F, 0};
    float raised = x > -160 ? x : -160, clamped = raised < 130 ? raised : 130;
    float integer = rintf(clamped), fraction = clamped - integer;
    float mantissa = fmaf(simt_evaluate_long_polynomial(fraction, coefficients), fraction, 1);
    int32_t exponent = (int32_t)integer;
    /* Two factors, because 2^exponent may be out of range although the result is not. */
    float result = mantissa * simt_make_power_of_two(exponent >> 1) *
                   simt_make_power_of_two(exponent - (exponent >> 1));
    return isnan(x) ? x : result;
}

SIMT_INLINE float simt_compute_tanh(float x)
{
    static const float coefficients[4] = {1, -1.0F / 3, 2.0F / 15, -17.0F / 315};
    float large = copysignf(1 - 2 / (simt_compute_exp2(2.88539008F * fabsf(x)) + 1), x);
    float small = x * simt_evaluate_polynomial(x * x, coefficients);
    return fabsf(x) < 0.25F ? small : large;
}
