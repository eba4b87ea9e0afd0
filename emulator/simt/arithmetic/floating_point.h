/* How the GPU's floating-point results differ from the host's: NaNs, .ftz, .sat and rounding. */
#pragma once

#include "elementwise.h"

#include <float.h>
#include <math.h>

#define SIMT_F32_NAN UINT32_C(0x7fffffff)
#define SIMT_F32_SIGN UINT32_C(0x80000000)
#define SIMT_F64_NAN UINT64_C(0xfff8000000000000)
#define SIMT_F64_QUIET_BIT (UINT64_C(1) << 51)

#define SIMT_DEFINE_BIT_CAST(name, result_type, source_type) \
    SIMT_INLINE result_type name(source_type source)         \
    {                                                        \
        return (union {                                      \
                   source_type source;                       \
                   result_type result;                       \
               }){source}                                    \
            .result;                                         \
    }                                                        \
    SIMT_END_DEFINITION
SIMT_DEFINE_BIT_CAST(simt_encode_f32, uint32_t, float);
SIMT_DEFINE_BIT_CAST(simt_decode_f32, float, uint32_t);
SIMT_DEFINE_BIT_CAST(simt_encode_f64, uint64_t, double);
SIMT_DEFINE_BIT_CAST(simt_decode_f64, double, uint64_t);

SIMT_INLINE float simt_canonicalize_f32(float value)
{
    return isnan(value) ? simt_decode_f32(SIMT_F32_NAN) : value;
}

/* A double-precision instruction passes a source's NaN on, with its payload. */
SIMT_INLINE double simt_propagate_nan(double source, double result)
{
    double quiet_source = simt_decode_f64(simt_encode_f64(source) | SIMT_F64_QUIET_BIT);
    return isnan(source) ? quiet_source : result;
}

SIMT_INLINE double simt_canonicalize_f64(double value)
{
    return isnan(value) ? simt_decode_f64(SIMT_F64_NAN) : value;
}

SIMT_INLINE double simt_multiply_add_f64(double a, double b, double c)
{
    double result = simt_propagate_nan(a, simt_canonicalize_f64(fma(a, b, c)));
    return simt_propagate_nan(b, simt_propagate_nan(c, result));
}

/* A value with a magnitude below threshold becomes a zero of the same sign. */
SIMT_INLINE float simt_flush_below(float value, float threshold)
{
    uint32_t mask = fabsf(value) < threshold ? SIMT_F32_SIGN : UINT32_MAX;
    return simt_decode_f32(simt_encode_f32(value) & mask);
}

SIMT_INLINE float simt_flush_f32(float value)
{
    return simt_flush_below(value, FLT_MIN);
}

SIMT_INLINE float simt_get_flush_threshold(const struct simt_call *call)
{
    return simt_has_modifier(call, SIMT_FTZ) ? FLT_MIN : 0;
}

/* NaN and -0 become +0. */
SIMT_INLINE float simt_saturate_f32(float value)
{
    float nonnegative = value > 0 ? value : 0;
    return nonnegative < 1 ? nonnegative : 1;
}

/* A NaN loses to a number, and -0 is less than +0. */
#define SIMT_DEFINE_SELECTION(name, suffix, type, comparison, zero_operator)                     \
    SIMT_INLINE type name##_##suffix(type a, type b)                                             \
    {                                                                                            \
        type merged =                                                                            \
            simt_decode_##suffix(simt_encode_##suffix(a) zero_operator simt_encode_##suffix(b)); \
        type ordered = a comparison b ? a : b, number = isnan(b) ? a : ordered;                  \
        return a == b ? merged : number;                                                         \
    }                                                                                            \
    SIMT_END_DEFINITION
SIMT_DEFINE_SELECTION(simt_get_minimum, f32, float, <, |);
SIMT_DEFINE_SELECTION(simt_get_maximum, f32, float, >, &);
SIMT_DEFINE_SELECTION(simt_get_minimum, f64, double, <, |);
SIMT_DEFINE_SELECTION(simt_get_maximum, f64, double, >, &);

/* Groups for a row's syntax. */
#define SIMT_ROUNDING ".rn|rz|rm|rp"
#define SIMT_INTEGER_ROUNDING ".rni|rzi|rmi|rpi"

/* Sets the host's rounding mode to the instruction's, and back to the default. They are not inline,
   so that the compiler moves no load or store of lanes across them. */
void simt_set_rounding_mode(const struct simt_form *form);
void simt_reset_rounding_mode(void);

SIMT_INLINE bool simt_has_directed_rounding(const struct simt_form *form)
{
    return form->modifiers & (1U << SIMT_RZ | 1U << SIMT_RM | 1U << SIMT_RP);
}

/* As SIMT_HANDLER, in the instruction's rounding mode. */
#define SIMT_ROUNDING_HANDLER(name, result_type, sources, expression)    \
    static void name(const struct simt_call *call)                       \
    {                                                                    \
        const bool is_directed = simt_has_directed_rounding(call->form); \
        if (is_directed)                                                 \
            simt_set_rounding_mode(call->form);                          \
        SIMT_MAP_LANES(call, result_type, sources, expression);          \
        if (is_directed)                                                 \
            simt_reset_rounding_mode();                                  \
    }                                                                    \
    SIMT_END_DEFINITION

/* As SIMT_A and its relatives, for .ftz. */
#define SIMT_FLUSHED_SOURCE(name, index) \
    const float name = simt_flush_f32(SIMT_LANES(const float, operands[index], warp)[lane]);
#define SIMT_FLUSHED_A SIMT_FLUSHED_SOURCE(a, 1)
#define SIMT_FLUSHED_AB SIMT_FLUSHED_A SIMT_FLUSHED_SOURCE(b, 2)
#define SIMT_FLUSHED_ABC SIMT_FLUSHED_AB SIMT_FLUSHED_SOURCE(c, 3)

/* Defines name_f32 and name_ftz_f32. sources is A, AB or ABC. */
#define SIMT_F32_HANDLERS(name, sources, expression)                     \
    SIMT_ROUNDING_HANDLER(name##_f32, float, SIMT_##sources(float),      \
                          simt_canonicalize_f32(expression));            \
    SIMT_ROUNDING_HANDLER(name##_ftz_f32, float, SIMT_FLUSHED_##sources, \
                          simt_canonicalize_f32(simt_flush_f32(expression)))
#define SIMT_F32_ROWS(syntax, signature, name)      \
    SIMT_ROW(syntax ".f32", signature, name##_f32), \
        SIMT_ROW(syntax ".ftz.f32", signature, name##_ftz_f32)
