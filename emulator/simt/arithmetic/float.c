/* Single- and double-precision arithmetic that is exact to IEEE 754. */
#include "floating_point.h"

SIMT_F32_HANDLERS(add, AB, a + b);
SIMT_F32_HANDLERS(subtract, AB, a - b);
SIMT_F32_HANDLERS(multiply, AB, (a * b));
SIMT_F32_HANDLERS(multiply_add, ABC, fmaf(a, b, c));
SIMT_F32_HANDLERS(divide, AB, a / b);
SIMT_F32_HANDLERS(take_reciprocal, A, 1 / a);
SIMT_F32_HANDLERS(take_square_root, A, sqrtf(a));
SIMT_F32_HANDLERS(take_absolute, A, fabsf(a));
SIMT_F32_HANDLERS(negate, A, -a);

static void saturate_output(const struct simt_call *call)
{
    SIMT_MAP_LANES(call, float, SIMT_SOURCE(float, result, 0), simt_saturate_f32(result));
}

#define DEFINE_SATURATING_HANDLER(name)                                          \
    static void name##_sat_f32(const struct simt_call *call)                     \
    {                                                                            \
        (simt_has_modifier(call, SIMT_FTZ) ? name##_ftz_f32 : name##_f32)(call); \
        saturate_output(call);                                                   \
    }                                                                            \
    SIMT_END_DEFINITION
DEFINE_SATURATING_HANDLER(add);
DEFINE_SATURATING_HANDLER(subtract);
DEFINE_SATURATING_HANDLER(multiply);
DEFINE_SATURATING_HANDLER(multiply_add);

SIMT_F32_HANDLERS(select_minimum, AB, simt_get_minimum_f32(a, b));
SIMT_F32_HANDLERS(select_maximum, AB, simt_get_maximum_f32(a, b));

SIMT_HANDLER(copy_sign_f32, float, SIMT_AB(float), copysignf(b, a));
SIMT_HANDLER(copy_sign_f64, double, SIMT_AB(double), copysign(b, a));

/* result is a NaN only if source is. */
SIMT_INLINE double quiet_nan(double source, double result)
{
    double quiet_source = simt_decode_f64(simt_encode_f64(source) | SIMT_F64_QUIET_BIT);
    return isnan(result) ? quiet_source : result;
}

/* The first NaN among the sources, in the order given, replaces the result. */
#define PROPAGATE_1(first, result) simt_propagate_nan(first, simt_canonicalize_f64(result))
#define PROPAGATE_2(first, second, result) simt_propagate_nan(first, PROPAGATE_1(second, result))
#define F64_HANDLER(name, sources, expression) \
    SIMT_ROUNDING_HANDLER(name##_f64, double, SIMT_##sources(double), expression)
F64_HANDLER(add, AB, PROPAGATE_2(b, a, a + b));
F64_HANDLER(subtract, AB, PROPAGATE_2(b, a, a - b));
F64_HANDLER(multiply, AB, PROPAGATE_2(b, a, (a * b)));
F64_HANDLER(multiply_add, ABC, simt_multiply_add_f64(a, b, c));
F64_HANDLER(divide, AB, PROPAGATE_2(a, b, a / b));
F64_HANDLER(take_reciprocal, A, PROPAGATE_1(a, 1 / a));
F64_HANDLER(take_square_root, A, PROPAGATE_1(a, sqrt(a)));
F64_HANDLER(take_absolute, A, simt_propagate_nan(a, fabs(a)));
F64_HANDLER(negate, A, simt_propagate_nan(a, -a));
F64_HANDLER(select_minimum, AB, quiet_nan(b, simt_get_minimum_f64(a, b)));
F64_HANDLER(select_maximum, AB, quiet_nan(b, simt_get_maximum_f64(a, b)));

#define ROWS(syntax, signature, name) \
    SIMT_F32_ROWS(syntax, signature, name), SIMT_ROW(syntax ".f64", signature, name##_f64)
#define ROWS_WITH_SAT(syntax, signature, name) \
    ROWS(syntax, signature, name), SIMT_ROW(syntax ".ftz?.sat.f32", signature, name##_sat_f32)

static const struct simt_row rows[] = {
    ROWS_WITH_SAT("add" SIMT_ROUNDING "?", "=T,T,T", add),
    ROWS_WITH_SAT("sub" SIMT_ROUNDING "?", "=T,T,T", subtract),
    ROWS_WITH_SAT("mul" SIMT_ROUNDING "?", "=T,T,T", multiply),
    ROWS_WITH_SAT("fma" SIMT_ROUNDING, "=T,T,T,T", multiply_add),
    ROWS_WITH_SAT("mad" SIMT_ROUNDING "?", "=T,T,T,T", multiply_add),
    ROWS("div" SIMT_ROUNDING, "=T,T,T", divide),
    ROWS("rcp" SIMT_ROUNDING, "=T,T", take_reciprocal),
    ROWS("sqrt" SIMT_ROUNDING, "=T,T", take_square_root),
    ROWS("abs", "=T,T", take_absolute),
    ROWS("neg", "=T,T", negate),
    ROWS("min", "=T,T,T", select_minimum),
    ROWS("max", "=T,T,T", select_maximum),
    SIMT_ROW("copysign.f32", "=T,T,T", copy_sign_f32),
    SIMT_ROW("copysign.f64", "=T,T,T", copy_sign_f64),
    /* The exact result is within the error bounds of these. */
    SIMT_F32_ROWS("div.full", "=T,T,T", divide),
    SIMT_F32_ROWS("rcp.approx", "=T,T", take_reciprocal),
    SIMT_F32_ROWS("sqrt.approx", "=T,T", take_square_root),
};
SIMT_DEFINE_FAMILY(float, rows);
