/* The .approx instructions of f32 and f64. Each polynomial is a Taylor series, in ascending powers.
 */
#include "exponential.h"

SIMT_INLINE float compute_log2(float x)
{
    /* 2 atanh(s) / (s ln 2), in s^2 */
    static const float coefficients[4] = {0.961796694F, 0.577078016F, 0.412198583F, 0.320598898F};
    enum { SQRT_HALF_BITS = 0x3f3504f3 };
    uint32_t bits = simt_encode_f32(x * (x < FLT_MIN ? 0x1p23F : 1));
    int32_t exponent = (int32_t)(bits - SQRT_HALF_BITS) >> 23;
    float mantissa = simt_decode_f32(bits - ((uint32_t)exponent << 23));
    float s = (mantissa - 1) / (mantissa + 1);
    float result = fmaf(s, fmaf(simt_evaluate_polynomial(s * s, coefficients), s * s, 2.88539008F),
                        (float)exponent - (x < FLT_MIN ? 23.0F : 0));
    float special = x == 0 ? -INFINITY : x < 0 ? NAN : x;
    return ((x > 0) & (x < INFINITY)) ? result : special;
}

/* The GPU multiplies by 1 / 2 pi, rounds toward zero and keeps the fraction. Doing the same gives
   its results for large arguments too. */
SIMT_INLINE float reduce_to_turns(float radians)
{
    const float scale = 0.159154937F;
    float turns = radians * scale, error = fmaf(radians, scale, -turns);
    float truncated = simt_decode_f32(simt_encode_f32(turns) - (error * turns < 0));
    return truncated - rintf(truncated);
}

/* sin(2 pi turns), for turns from -1/4 to 1/4 */
SIMT_INLINE float compute_sine_of_turns(float turns)
{
    static const float coefficients[8] = {6.28318531F, -41.3417022F, 81.6052493F, -76.7058598F,
                                          42.0586939F, -15.0946426F, 3.81995258F, 0};
    float sine = turns * simt_evaluate_long_polynomial(turns * turns, coefficients);
    return copysignf(1 < fabsf(sine) ? 1 : fabsf(sine), turns);
}

SIMT_INLINE float compute_sine(float x)
{
    float turns = reduce_to_turns(x), reflected = copysignf(0.5F, turns) - turns;
    float result = compute_sine_of_turns(fabsf(turns) > 0.25F ? reflected : turns);
    return x == 0 ? x : result;
}

/* The GPU multiplies by a reciprocal that it flushes to zero. */
SIMT_INLINE float compute_quotient(float a, float b)
{
    return a / (fabsf(b) > 0x1p126F ? copysignf(INFINITY, b) : b);
}

SIMT_F32_HANDLERS(approximate_exp2, A, simt_compute_exp2(a));
SIMT_F32_HANDLERS(approximate_log2, A, compute_log2(a));
SIMT_F32_HANDLERS(approximate_rsqrt, A, 1 / sqrtf(a));
SIMT_F32_HANDLERS(approximate_quotient, AB, compute_quotient(a, b));
SIMT_HANDLER(approximate_sine, float, SIMT_FLUSHED_A, simt_canonicalize_f32(compute_sine(a)));
SIMT_HANDLER(approximate_cosine, float, SIMT_A(float),
             simt_canonicalize_f32(compute_sine_of_turns(0.25F - fabsf(reduce_to_turns(a)))));
SIMT_HANDLER(approximate_tanh, float, SIMT_A(float), simt_canonicalize_f32(simt_compute_tanh(a)));

/* The .ftz.f64 forms read and write only the high word. */
SIMT_INLINE double truncate_to_high_word(double value)
{
    uint64_t mask = fabs(value) < DBL_MIN ? UINT64_C(1) << 63 : UINT64_MAX << 32;
    return simt_decode_f64(simt_encode_f64(value) & mask);
}

SIMT_INLINE double finish_high_word(double value)
{
    return truncate_to_high_word(isnan(value) ? simt_decode_f64(INT64_MAX) : value);
}

SIMT_HANDLER(approximate_reciprocal_ftz_f64, double, SIMT_A(double),
             finish_high_word(1 / truncate_to_high_word(a)));
SIMT_HANDLER(approximate_rsqrt_ftz_f64, double, SIMT_A(double),
             finish_high_word(1 / sqrt(truncate_to_high_word(a))));
SIMT_HANDLER(approximate_rsqrt_f64, double, SIMT_A(double),
             simt_propagate_nan(a, simt_canonicalize_f64(1 / sqrt(a))));

static const struct simt_row rows[] = {
    SIMT_F32_ROWS("ex2.approx", "=T,T", approximate_exp2),
    SIMT_F32_ROWS("lg2.approx", "=T,T", approximate_log2),
    SIMT_F32_ROWS("rsqrt.approx", "=T,T", approximate_rsqrt),
    SIMT_F32_ROWS("div.approx", "=T,T,T", approximate_quotient),
    SIMT_ROW("sin.approx.ftz?.f32", "=T,T", approximate_sine),
    SIMT_ROW("cos.approx.ftz?.f32", "=T,T", approximate_cosine),
    SIMT_ROW("tanh.approx.f32", "=T,T", approximate_tanh),
    SIMT_ROW("rcp.approx.ftz.f64", "=T,T", approximate_reciprocal_ftz_f64),
    SIMT_ROW("rsqrt.approx.ftz.f64", "=T,T", approximate_rsqrt_ftz_f64),
    SIMT_ROW("rsqrt.approx.f64", "=T,T", approximate_rsqrt_f64),
};
SIMT_DEFINE_FAMILY(approximate, rows);
