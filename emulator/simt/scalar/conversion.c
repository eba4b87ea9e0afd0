/* cvt between any two types, with any modifiers. */
#include "../arithmetic/floating_point.h"
#include "float_format.h"
#include "scalar.h"

enum { TF32_PADDING_BITS = 13 };

static enum simt_rounding get_rounding(const struct simt_lane *lane)
{
    if (simt_lane_has_modifier(lane, SIMT_RZ))
        return SIMT_TOWARD_ZERO;
    if (simt_lane_has_modifier(lane, SIMT_RM))
        return SIMT_DOWNWARD;
    if (simt_lane_has_modifier(lane, SIMT_RP))
        return SIMT_UPWARD;
    return simt_lane_has_modifier(lane, SIMT_RNA) ? SIMT_TO_NEAREST_AWAY : SIMT_TO_NEAREST_EVEN;
}

static double apply_integer_rounding(const struct simt_lane *lane, double value)
{
    if (simt_lane_has_modifier(lane, SIMT_RZI))
        return trunc(value);
    if (simt_lane_has_modifier(lane, SIMT_RMI))
        return floor(value);
    if (simt_lane_has_modifier(lane, SIMT_RPI))
        return ceil(value);
    return simt_lane_has_modifier(lane, SIMT_RNI) ? rint(value) : value;
}

/* .ftz applies only to f32. */
static uint64_t apply_ftz(const struct simt_lane *lane, enum ptx_type type, uint64_t bits)
{
    bool is_flushed = type == PTX_F32 && simt_lane_has_modifier(lane, SIMT_FTZ);
    return is_flushed ? simt_flush_float(simt_get_float_format(type), bits) : bits;
}

static double read_float(const struct simt_lane *lane, uint64_t bits)
{
    enum ptx_type type = lane->form->types[1];
    return apply_integer_rounding(
        lane, simt_decode_float(simt_get_float_format(type), apply_ftz(lane, type, bits)));
}

static uint64_t saturate_to_result_type(const struct simt_lane *lane, simt_int128 value)
{
    enum ptx_type type = lane->form->types[0];
    return (uint64_t)simt_saturate_integer(value, simt_get_type_bits(type),
                                           simt_is_signed_type(type));
}

SIMT_SCALAR_HANDLER(saturate_integer)
{
    return saturate_to_result_type(lane, simt_get_source_value(lane, 0));
}

/* c is 0 if the instruction has no third source. */
SIMT_SCALAR_HANDLER(pack_saturated)
{
    unsigned width = simt_get_type_bits(lane->form->types[0]);
    uint64_t high = saturate_to_result_type(lane, (int64_t)lane->a) & simt_make_mask(width);
    uint64_t low = saturate_to_result_type(lane, (int64_t)lane->b) & simt_make_mask(width);
    return (lane->c << width | high) << width | low;
}

SIMT_SCALAR_HANDLER(convert_float_to_integer)
{
    enum ptx_type type = lane->form->types[0];
    unsigned width = simt_get_type_bits(type);
    double value = read_float(lane, lane->a);
    if (!isnan(value))
        return saturate_to_result_type(lane, (simt_int128)fmin(fmax(value, -0x1p64), 0x1p64));
    if (width < 64 && lane->form->types[1] != PTX_F64)
        return 0;
    return (uint64_t)simt_extend_bits(UINT64_C(1) << (width - 1), width, simt_is_signed_type(type));
}

SIMT_SCALAR_HANDLER(convert_integer_to_float)
{
    simt_int128 value = simt_get_source_value(lane, 0);
    if (simt_lane_has_modifier(lane, SIMT_SAT))
        value = value > 0;
    return simt_round_to_float(simt_get_float_format(lane->form->types[0]), value < 0,
                               (uint64_t)(value < 0 ? -value : value), 0, get_rounding(lane));
}

/* A NaN from or to f64 keeps its sign and the high bits of its payload. */
static uint64_t convert_nan(const struct simt_float_format *result,
                            const struct simt_float_format *source, uint64_t bits)
{
    if (result->bit_count < 64 && source->bit_count < 64)
        return result->nan;
    uint64_t payload = bits << (64 - source->mantissa_bits) | UINT64_C(1) << 63;
    uint64_t sign = bits & simt_get_sign_bit(source) ? simt_get_sign_bit(result) : 0;
    return sign | (result->max_finite + 1) | payload >> (64 - result->mantissa_bits);
}

static uint64_t convert_element(const struct simt_lane *lane, uint64_t source_bits)
{
    const struct simt_float_format *format = simt_get_float_format(lane->form->types[0]);
    double value = read_float(lane, source_bits);
    if (simt_lane_has_modifier(lane, SIMT_SAT))
        value = value > 0 ? fmin(value, 1) : 0;
    if (isnan(value))
        return convert_nan(format, simt_get_float_format(lane->form->types[1]), source_bits);
    if (simt_lane_has_modifier(lane, SIMT_RELU) && value <= 0)
        return 0;
    uint64_t bits = simt_encode_float(format, value, get_rounding(lane));
    if (simt_lane_has_modifier(lane, SIMT_SATFINITE))
        bits = SIMT_MIN(bits, (bits & simt_get_sign_bit(format)) | format->max_finite);
    return apply_ftz(lane, lane->form->types[0], bits);
}

SIMT_SCALAR_HANDLER(convert_float)
{
    return convert_element(lane, lane->a);
}

SIMT_SCALAR_HANDLER(convert_to_tf32)
{
    return convert_element(lane, lane->a) << TF32_PADDING_BITS;
}

/* From two sources, or from the two halves of one. */
SIMT_SCALAR_HANDLER(convert_pair)
{
    unsigned source_width = simt_get_type_bits(lane->form->types[1]) / 2;
    unsigned result_width = simt_get_type_bits(lane->form->types[0]) / 2;
    if (lane->form->types[1] == PTX_F32)
        return convert_element(lane, lane->a) << result_width | convert_element(lane, lane->b);
    return convert_element(lane, lane->a >> source_width) << result_width |
           convert_element(lane, lane->a);
}

#define INTEGERS ".u8|s8|u16|s16|u32|s32|u64|s64"
#define FLOATS ".f16|bf16|f32|f64"

static const struct simt_row rows[] = {
    SIMT_ROW("cvt.sat" INTEGERS INTEGERS, "=T,U", saturate_integer),
    SIMT_ROW("cvt.pack.sat.u16|s16.s32", "=b32,U,U", pack_saturated),
    SIMT_ROW("cvt.pack.sat.u8|s8|u4|s4|u2|s2.s32.b32", "=b32,U,U,V", pack_saturated),
    SIMT_ROW("cvt" SIMT_INTEGER_ROUNDING ".ftz?.sat?" INTEGERS FLOATS, "=T,U",
             convert_float_to_integer),
    SIMT_ROW("cvt" SIMT_ROUNDING ".ftz?.sat?" FLOATS INTEGERS, "=T,U", convert_integer_to_float),
    SIMT_ROW("cvt" SIMT_ROUNDING "|rni|rzi|rmi|rpi?.ftz?.sat?" FLOATS FLOATS, "=T,U",
             convert_float),
    SIMT_ROW("cvt.rn|rz.relu?.satfinite?.f16|bf16.f32", "=T,U", convert_float),
    SIMT_ROW("cvt.rn|rz|rna.relu?.satfinite?.tf32.f32", "=T,U", convert_to_tf32),
    SIMT_ROW("cvt.rn|rz.relu?.satfinite?.f16x2|bf16x2.f32", "=T,U,U", convert_pair),
    SIMT_ROW("cvt.rn.satfinite.relu?.e4m3x2|e5m2x2.f32", "=T,U,U", convert_pair),
    SIMT_ROW("cvt.rn.satfinite.relu?.e4m3x2|e5m2x2.f16x2", "=T,U", convert_pair),
    SIMT_ROW("cvt.rn.relu?.f16x2.e4m3x2|e5m2x2", "=T,U", convert_pair),
};
SIMT_DEFINE_FAMILY(scalar_conversion, rows);
