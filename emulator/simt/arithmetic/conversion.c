/* The common conversions between integers, f32 and f64. */
#include "floating_point.h"

/* Keeps the low bits of a value, and extends them with zeros or with their sign. */
struct extension {
    uint32_t mask, sign_bit;
};

SIMT_INLINE struct extension get_extension(enum ptx_type type)
{
    static const struct extension extensions[PTX_TYPE_COUNT] = {
        [PTX_U8] = {0xff, 0},         [PTX_U16] = {0xffff, 0},
        [PTX_U32] = {UINT32_MAX, 0},  [PTX_S8] = {0xff, 0x80},
        [PTX_S16] = {0xffff, 0x8000}, [PTX_S32] = {UINT32_MAX, 0x80000000}};
    return extensions[type];
}

SIMT_INLINE uint32_t extend_to_32(uint32_t value, struct extension extension)
{
    return ((value & extension.mask) ^ extension.sign_bit) - extension.sign_bit;
}

static void convert_32_to_32(const struct simt_call *call)
{
    const struct extension result = get_extension(call->form->types[0]);
    const struct extension source = get_extension(call->form->types[1]);
    SIMT_MAP_LANES(call, uint32_t, SIMT_A(uint32_t), extend_to_32(extend_to_32(a, source), result));
}

static void convert_64_to_32(const struct simt_call *call)
{
    const struct extension result = get_extension(call->form->types[0]);
    SIMT_MAP_LANES(call, uint32_t, SIMT_A(uint64_t), extend_to_32((uint32_t)a, result));
}

static void convert_narrow_to_64(const struct simt_call *call)
{
    const struct extension source = get_extension(call->form->types[1]);
    SIMT_MAP_LANES(call, int64_t, SIMT_A(uint32_t), (int32_t)extend_to_32(a, source));
}

static void convert_narrow_to_f32(const struct simt_call *call)
{
    const struct extension source = get_extension(call->form->types[1]);
    SIMT_MAP_LANES(call, float, SIMT_A(uint32_t), (int32_t)extend_to_32(a, source));
}

SIMT_HANDLER(convert_u32_to_64, uint64_t, SIMT_A(uint32_t), a);
SIMT_HANDLER(convert_s32_to_64, int64_t, SIMT_A(int32_t), a);
SIMT_HANDLER(convert_64_to_64, uint64_t, SIMT_A(uint64_t), a);
SIMT_HANDLER(convert_s32_to_f32, float, SIMT_A(int32_t), a);
SIMT_HANDLER(convert_u32_to_f32, float, SIMT_A(uint32_t), a);
SIMT_HANDLER(convert_s64_to_f32, float, SIMT_A(int64_t), a);
SIMT_HANDLER(convert_s32_to_f64, double, SIMT_A(int32_t), a);
SIMT_HANDLER(convert_u32_to_f64, double, SIMT_A(uint32_t), a);
SIMT_HANDLER(convert_s64_to_f64, double, SIMT_A(int64_t), a);
SIMT_HANDLER(convert_f32_to_f64, double, SIMT_A(float), a);
SIMT_HANDLER(convert_f64_to_f32, float, SIMT_A(double), a);
SIMT_HANDLER(saturate_f32, float, SIMT_A(float), simt_saturate_f32(a));
SIMT_HANDLER(saturate_ftz_f32, float, SIMT_FLUSHED_A, simt_saturate_f32(a));

/* These saturate, and keep the host's conversion in range. */
SIMT_INLINE int32_t truncate_f32_to_s32(float value)
{
    int32_t truncated = (int32_t)(fabsf(value) < 0x1p31F ? value : 0);
    return truncated | (value >= 0x1p31F ? INT32_MAX : 0) | (value <= -0x1p31F ? INT32_MIN : 0);
}

SIMT_INLINE uint32_t truncate_f32_to_u32(float value)
{
    uint32_t truncated = (uint32_t)(((value > 0) & (value < 0x1p32F)) ? value : 0);
    return truncated | (value >= 0x1p32F ? UINT32_MAX : 0);
}

/* NaN becomes INT32_MIN. */
SIMT_INLINE int32_t truncate_f64_to_s32(double value)
{
    double raised = value > INT32_MIN ? value : INT32_MIN;
    return (int32_t)(raised < INT32_MAX ? raised : INT32_MAX);
}

SIMT_HANDLER(convert_f32_to_u32, uint32_t, SIMT_A(float), truncate_f32_to_u32(a));

#define DEFINE_INTEGRAL_HANDLERS(mode, function)                                                \
    static void round_f32_##mode(const struct simt_call *call)                                  \
    {                                                                                           \
        const float threshold = simt_get_flush_threshold(call);                                 \
        SIMT_MAP_LANES(call, float, SIMT_A(float),                                              \
                       simt_canonicalize_f32(function##f(simt_flush_below(a, threshold))));     \
    }                                                                                           \
    SIMT_HANDLER(round_f64_##mode, double, SIMT_A(double), simt_propagate_nan(a, function(a))); \
    SIMT_HANDLER(convert_f32_to_s32_##mode, int32_t, SIMT_A(float),                             \
                 truncate_f32_to_s32(function##f(a)));                                          \
    SIMT_HANDLER(convert_f64_to_s32_##mode, int32_t, SIMT_A(double),                            \
                 truncate_f64_to_s32(function(a)))
DEFINE_INTEGRAL_HANDLERS(rni, rint);
DEFINE_INTEGRAL_HANDLERS(rzi, trunc);
DEFINE_INTEGRAL_HANDLERS(rmi, floor);
DEFINE_INTEGRAL_HANDLERS(rpi, ceil);

#define ROW(syntax, handler) SIMT_ROW("cvt" syntax, "=T,U", handler)
/* ftz is given for the modes in which it cannot change an integer result. */
#define INTEGRAL_ROWS(mode, ftz)                                                                   \
    ROW("." #mode ".ftz?.f32.f32", round_f32_##mode), ROW("." #mode ".f64.f64", round_f64_##mode), \
        ROW("." #mode ftz ".s32.f32", convert_f32_to_s32_##mode),                                  \
        ROW("." #mode ".s32.f64", convert_f64_to_s32_##mode)
#define UP_TO_16_BITS ".u8|s8|u16|s16"
#define UP_TO_32_BITS UP_TO_16_BITS "|u32|s32"

static const struct simt_row rows[] = {
    ROW(UP_TO_32_BITS UP_TO_32_BITS, convert_32_to_32),
    ROW(UP_TO_32_BITS ".u64|s64", convert_64_to_32),
    ROW(".u64|s64" UP_TO_16_BITS, convert_narrow_to_64),
    ROW(".u64|s64.u32", convert_u32_to_64),
    ROW(".u64|s64.s32", convert_s32_to_64),
    ROW(".u64|s64.u64|s64", convert_64_to_64),
    ROW(SIMT_ROUNDING ".f32" UP_TO_16_BITS, convert_narrow_to_f32),
    ROW(".rn.f32.s32", convert_s32_to_f32),
    ROW(".rn.f32.u32", convert_u32_to_f32),
    ROW(".rn.f32.s64", convert_s64_to_f32),
    ROW(SIMT_ROUNDING ".f64.s32", convert_s32_to_f64),
    ROW(SIMT_ROUNDING ".f64.u32", convert_u32_to_f64),
    ROW(".rn.f64.s64", convert_s64_to_f64),
    ROW(".f64.f32", convert_f32_to_f64),
    ROW(".rn.f32.f64", convert_f64_to_f32),
    ROW(".sat.f32.f32", saturate_f32),
    ROW(".ftz.sat.f32.f32", saturate_ftz_f32),
    ROW(".rzi.ftz?.u32.f32", convert_f32_to_u32),
    INTEGRAL_ROWS(rni, ".ftz?"),
    INTEGRAL_ROWS(rzi, ".ftz?"),
    INTEGRAL_ROWS(rmi, ""),
    INTEGRAL_ROWS(rpi, ""),
};
SIMT_DEFINE_FAMILY(conversion, rows);
