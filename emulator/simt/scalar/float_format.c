#include "float_format.h"

#include "../arithmetic/floating_point.h"
#include "scalar.h"

const struct simt_float_format *simt_get_float_format(enum ptx_type type)
{
    static const struct simt_float_format formats[PTX_TYPE_COUNT] = {
        [PTX_E4M3] = {8, 3, 1, 0x7e, 0x7f},
        [PTX_E4M3X2] = {8, 3, 2, 0x7e, 0x7f},
        [PTX_E5M2] = {8, 2, 1, 0x7b, 0x7f},
        [PTX_E5M2X2] = {8, 2, 2, 0x7b, 0x7f},
        [PTX_F16] = {16, 10, 1, 0x7bff, 0x7fff},
        [PTX_F16X2] = {16, 10, 2, 0x7bff, 0x7fff},
        [PTX_BF16] = {16, 7, 1, 0x7f7f, 0x7fff},
        [PTX_BF16X2] = {16, 7, 2, 0x7f7f, 0x7fff},
        [PTX_TF32] = {19, 10, 1, 0x3fbff, 0x3ffff},
        [PTX_F32] = {32, 23, 1, 0x7f7fffff, SIMT_F32_NAN},
        [PTX_F64] = {64, 52, 1, 0x7fefffffffffffff, SIMT_F64_NAN},
    };
    return formats[type].bit_count ? &formats[type] : NULL;
}

static int get_min_exponent(const struct simt_float_format *format)
{
    return 2 - (1 << (format->bit_count - format->mantissa_bits - 2));
}

double simt_decode_float(const struct simt_float_format *format, uint64_t bits)
{
    uint64_t unit = UINT64_C(1) << format->mantissa_bits, sign_bit = simt_get_sign_bit(format);
    uint64_t magnitude = bits & (sign_bit - 1), mantissa = bits & (unit - 1);
    double sign = bits & sign_bit ? -1 : 1;
    if (format->bit_count == 64)
        return simt_decode_f64(bits);
    if (magnitude > format->max_finite)
        return copysign(mantissa ? NAN : INFINITY, sign);
    int exponent = (int)(SIMT_MAX(magnitude, unit) >> format->mantissa_bits) - 1 +
                   get_min_exponent(format) - (int)format->mantissa_bits;
    double scale = simt_decode_f64((uint64_t)(exponent + 1023) << 52);
    return sign * (double)(magnitude < unit ? mantissa : unit + mantissa) * scale;
}

static bool is_truncated(enum simt_rounding rounding, bool is_negative)
{
    return rounding == SIMT_TOWARD_ZERO || rounding == (is_negative ? SIMT_UPWARD : SIMT_DOWNWARD);
}

/* shift is positive. */
static uint64_t shift_and_round(uint64_t magnitude, int shift, bool is_negative,
                                enum simt_rounding rounding)
{
    shift = SIMT_MIN(shift, 66);
    simt_uint128 half = (simt_uint128)1 << (shift - 1), increment = 0;
    if (rounding == SIMT_TO_NEAREST_EVEN)
        increment = half - 1 + ((simt_uint128)magnitude >> shift & 1);
    else if (rounding == SIMT_TO_NEAREST_AWAY)
        increment = half;
    else if (!is_truncated(rounding, is_negative))
        increment = 2 * half - 1;
    return (uint64_t)((magnitude + increment) >> shift);
}

uint64_t simt_round_to_float(const struct simt_float_format *format, bool is_negative,
                             uint64_t magnitude, int exponent, enum simt_rounding rounding)
{
    uint64_t sign = is_negative ? simt_get_sign_bit(format) : 0;
    if (!magnitude)
        return sign;
    int min_exponent = get_min_exponent(format);
    int leading_exponent = SIMT_MAX(exponent + 63 - __builtin_clzll(magnitude), min_exponent);
    int shift = leading_exponent - (int)format->mantissa_bits - exponent;
    uint64_t significand =
        shift > 0 ? shift_and_round(magnitude, shift, is_negative, rounding) : magnitude << -shift;
    /* The significand's leading bit, and a carry out of it, add to the exponent field. */
    uint64_t bits =
        ((uint64_t)(leading_exponent - min_exponent) << format->mantissa_bits) + significand;
    uint64_t limit = format->max_finite + !is_truncated(rounding, is_negative);
    return sign | SIMT_MIN(bits, limit);
}

uint64_t simt_encode_float(const struct simt_float_format *format, double value,
                           enum simt_rounding rounding)
{
    if (isnan(value))
        return format->nan;
    if (isinf(value))
        return (value < 0 ? simt_get_sign_bit(format) : 0) | (format->max_finite + 1);
    uint64_t bits = simt_encode_f64(value);
    int biased_exponent = (int)(bits >> 52 & 0x7ff);
    uint64_t significand = (bits & simt_make_mask(52)) | (uint64_t)(biased_exponent != 0) << 52;
    return simt_round_to_float(format, bits >> 63, significand, SIMT_MAX(biased_exponent, 1) - 1075,
                               rounding);
}

uint64_t simt_flush_float(const struct simt_float_format *format, uint64_t bits)
{
    uint64_t sign_bit = simt_get_sign_bit(format);
    return (bits & (sign_bit - 1)) >> format->mantissa_bits ? bits : bits & sign_bit;
}
