/* f16 conversions for positive normal numbers, which are all that the workloads have. The general
   ones of libgcc would slow the scalar loops down, and flatter the emulator. */
#pragma once

#include <stdint.h>

union float_bits {
    float value;
    uint32_t bits;
};

static inline float widen_half(uint16_t half)
{
    return (union float_bits){.bits = ((uint32_t)half << 13) + (112U << 23)}.value;
}

static inline uint16_t narrow_to_half(float value)
{
    uint32_t bits = (union float_bits){.value = value}.bits;
    return (uint16_t)((bits - (112U << 23) + 0xfff + (bits >> 13 & 1)) >> 13);
}
