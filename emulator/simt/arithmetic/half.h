/* Conversions between arrays of f16 or bf16 and of float. count is a multiple of 8. */
#pragma once

#include "floating_point.h"

#define SIMT_EACH_ELEMENT(index, count) \
    SIMT_VECTORIZE for (size_t index = 0; index < (count); index++)

SIMT_INLINE float simt_widen_bf16(uint32_t bits)
{
    return simt_decode_f32(bits << 16);
}

SIMT_INLINE uint32_t simt_narrow_to_bf16(float value)
{
    uint32_t bits = simt_encode_f32(value);
    return isnan(value) ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

#ifdef __F16C__

SIMT_INLINE void simt_widen_f16_array(float *values, const uint16_t *halves, size_t count)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i += 8)
        _mm256_storeu_ps(values + i, _mm256_cvtph_ps(_mm_loadu_si128((const void *)(halves + i))));
}

/* A NaN must be canonical. */
SIMT_INLINE void simt_narrow_to_f16_array(uint16_t *halves, const float *values, size_t count)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i += 8)
        _mm_storeu_si128((void *)(halves + i),
                         _mm256_cvtps_ph(_mm256_loadu_ps(values + i), _MM_FROUND_TO_NEAREST_INT));
}

#else

static inline void simt_widen_f16_array(float *values, const uint16_t *halves, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t sign = (halves[i] & 0x8000U) << 16, magnitude = halves[i] & 0x7fffU;
        uint32_t normal = (magnitude << 13) + ((magnitude < 0x7c00 ? 112U : 224U) << 23);
        uint32_t subnormal = simt_encode_f32((float)(int32_t)magnitude * 0x1p-24F);
        values[i] = simt_decode_f32(sign | (magnitude < 0x400 ? subnormal : normal));
    }
}

static inline void simt_narrow_to_f16_array(uint16_t *halves, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the caller sets count values. */
        float magnitude = fabsf(values[i]);
        uint32_t bits = simt_encode_f32(magnitude),
                 sign = (simt_encode_f32(values[i]) ^ bits) >> 16;
        uint32_t normal = (bits - (112U << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
        /* The sum's last place is that of a subnormal f16. */
        uint32_t subnormal = simt_encode_f32(magnitude + 0.5F) - simt_encode_f32(0.5F);
        uint32_t number = sign | (magnitude < 0x1p-14F ? subnormal : SIMT_MIN(normal, 0x7c00));
        halves[i] = (uint16_t)(isnan(magnitude) ? 0x7fff : number);
    }
}

#endif
