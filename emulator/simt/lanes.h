/* Loops over lanes, for the files that are compiled once for each instruction set of the host.
   Everything in such a file is static or named with SIMT_FOR_ISA. */
#pragma once

#include "handler.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

#ifndef SIMT_ISA
#define SIMT_ISA baseline
#endif
#define SIMT_PASTE(name, isa) name##_##isa
#define SIMT_EXPAND_AND_PASTE(name, isa) SIMT_PASTE(name, isa)
#define SIMT_FOR_ISA(name) SIMT_EXPAND_AND_PASTE(name, SIMT_ISA)

/* Ends a family's file. families.def lists name. */
#define SIMT_DEFINE_FAMILY(name, rows) \
    const struct simt_family SIMT_FOR_ISA(simt_##name##_family) = {rows, sizeof rows / sizeof *rows}

#define SIMT_INLINE static inline __attribute__((always_inline))

#ifdef __clang__
#define SIMT_VECTORIZE
#else
#define SIMT_VECTORIZE _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
#endif

/* Each set bit of a 32-bit mask, from the lowest. */
#define SIMT_EACH_BIT(index, mask)                                             \
    for (size_t index##_bits = (mask), index;                                  \
         index##_bits && (index = (size_t)__builtin_ctzl(index##_bits), true); \
         index##_bits &= index##_bits - 1)
#define SIMT_EACH_WARP(warp, call) SIMT_EACH_BIT(warp, (call)->warps)
/* For a body that vectorizes. Lanes must be independent. */
#define SIMT_EACH_LANE(lane) SIMT_VECTORIZE for (size_t lane = 0; lane < SIMT_WARP_SIZE; lane++)
/* For a body that is slow and scalar. */
#define SIMT_EACH_ACTIVE_LANE(lane, call, warp) SIMT_EACH_BIT(lane, (call)->lane_masks[warp])

/* A warp's 32 lanes of a struct simt_operand. Copy the operand to a local variable before the loop
   over warps, or each store makes the compiler load it again. */
#define SIMT_LANES(type, operand, warp) \
    ((type *)(operand).lanes + ((warp)*SIMT_WARP_SIZE & (operand).index_mask))
/* A warp's bits of a predicate operand, as an lvalue. */
#define SIMT_PREDICATE(operand, warp) (((uint32_t *)(operand).lanes)[(warp) & (operand).index_mask])

/* Bit i of the result is the sign of truth[i]: store -(a < b) there. */
SIMT_INLINE uint32_t simt_pack_predicate(const int32_t *truth)
{
    uint32_t bits = 0;
#if defined __AVX2__
    const __m256i_u *words = (const __m256i_u *)truth;
    const __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(words[0], words[1]),
                                             _mm256_packs_epi32(words[2], words[3]));
    bits = (uint32_t)_mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
#elif defined __SSE2__
    for (unsigned i = 0; i < SIMT_WARP_SIZE; i += 4)
        bits |= (uint32_t)_mm_movemask_ps(_mm_loadu_ps((const float *)truth + i)) << i;
#else
    for (unsigned i = 0; i < SIMT_WARP_SIZE; i++)
        bits |= (uint32_t)(truth[i] >> 31) & 1U << i;
#endif
    return bits;
}

/* bits >> lane & 1, in a form that vectorizes in SIMT_EACH_LANE. */
SIMT_INLINE bool simt_test_lane(uint32_t bits, size_t lane)
{
#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
    static const uint32_t lane_bits[SIMT_WARP_SIZE] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                                       FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                                       FOUR_BITS(24), FOUR_BITS(28)};
#undef FOUR_BITS
    return (bits & lane_bits[lane]) != 0;
}

/* Defines a handler for "=d,a,b" whose result is an expression of a and b. The types are those of
   lanes: 32 or 64 bits wide. Other signatures follow this pattern. */
#define SIMT_BINARY_HANDLER(name, result_type, source_type, expression)                  \
    static void name(const struct simt_call *call)                                       \
    {                                                                                    \
        const struct simt_operand output = call->operands[0], first = call->operands[1], \
                                  second = call->operands[2];                            \
        SIMT_EACH_WARP(warp, call) {                                                     \
            result_type *results = SIMT_LANES(result_type, output, warp);                \
            const source_type *first_lanes = SIMT_LANES(source_type, first, warp);       \
            const source_type *second_lanes = SIMT_LANES(source_type, second, warp);     \
            SIMT_EACH_LANE(lane) {                                                       \
                const source_type a = first_lanes[lane], b = second_lanes[lane];         \
                results[lane] = (expression);                                            \
            }                                                                            \
        }                                                                                \
    }
