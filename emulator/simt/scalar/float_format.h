/* Floating-point formats from 8 to 64 bits, and correct rounding to each. */
#pragma once

#include "../handler.h"

struct simt_float_format {
    unsigned bit_count; /* of an element, without the zeros that pad tf32 */
    unsigned mantissa_bits;
    unsigned element_count; /* in a register: 2 for a packed type */
    uint64_t max_finite, nan;
};

/* NULL unless type is a floating-point type. */
const struct simt_float_format *simt_get_float_format(enum ptx_type type);

enum simt_rounding {
    SIMT_TO_NEAREST_EVEN,
    SIMT_TOWARD_ZERO,
    SIMT_DOWNWARD,
    SIMT_UPWARD,
    SIMT_TO_NEAREST_AWAY
};

/* Exact. Ignores the bits above the element. */
double simt_decode_float(const struct simt_float_format *format, uint64_t bits);

/* Rounds magnitude * 2^exponent. An overflow gives max_finite, or max_finite + 1 for infinity. */
uint64_t simt_round_to_float(const struct simt_float_format *format, bool is_negative,
                             uint64_t magnitude, int exponent, enum simt_rounding rounding);
uint64_t simt_encode_float(const struct simt_float_format *format, double value,
                           enum simt_rounding rounding);

/* Turns a subnormal element into a zero of the same sign. */
uint64_t simt_flush_float(const struct simt_float_format *format, uint64_t bits);

static inline uint64_t simt_get_sign_bit(const struct simt_float_format *format)
{
    return UINT64_C(1) << (format->bit_count - 1);
}
