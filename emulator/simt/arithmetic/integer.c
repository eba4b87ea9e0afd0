/* The common integer instructions. A 16-bit form shares the 32-bit handler if the low half of its
   result depends only on the low halves of its sources. */
#include "elementwise.h"

#define DEFINE_WRAPPING_HANDLERS(bits, type)                     \
    SIMT_HANDLER(add_##bits, type, SIMT_AB(type), a + b);        \
    SIMT_HANDLER(subtract_##bits, type, SIMT_AB(type), a - b);   \
    SIMT_HANDLER(negate_##bits, type, SIMT_A(type), -a);         \
    SIMT_HANDLER(multiply_##bits, type, SIMT_AB(type), (a * b)); \
    SIMT_HANDLER(multiply_add_##bits, type, SIMT_ABC(type), (a * b) + c)
DEFINE_WRAPPING_HANDLERS(32, uint32_t);
DEFINE_WRAPPING_HANDLERS(64, uint64_t);

#define DEFINE_SELECTION_HANDLERS(suffix, lane_type, type)               \
    SIMT_HANDLER(select_minimum_##suffix, lane_type, SIMT_AB(lane_type), \
                 SIMT_MIN((type)a, (type)b));                            \
    SIMT_HANDLER(select_maximum_##suffix, lane_type, SIMT_AB(lane_type), SIMT_MAX((type)a, (type)b))
DEFINE_SELECTION_HANDLERS(u16, uint32_t, uint16_t);
DEFINE_SELECTION_HANDLERS(s16, int32_t, int16_t);
DEFINE_SELECTION_HANDLERS(u32, uint32_t, uint32_t);
DEFINE_SELECTION_HANDLERS(s32, int32_t, int32_t);
DEFINE_SELECTION_HANDLERS(u64, uint64_t, uint64_t);
DEFINE_SELECTION_HANDLERS(s64, int64_t, int64_t);

SIMT_HANDLER(multiply_high_u16, uint32_t, SIMT_AB(uint32_t), (a & 0xffff) * (b & 0xffff) >> 16);
SIMT_HANDLER(multiply_high_s16, int32_t, SIMT_AB(int32_t), ((int16_t)a * (int16_t)b) >> 16);
SIMT_HANDLER(multiply_high_u64, uint64_t, SIMT_AB(uint64_t), ((simt_uint128)a * b) >> 64);
SIMT_HANDLER(multiply_high_s64, int64_t, SIMT_AB(int64_t), ((simt_int128)a * b) >> 64);

#ifdef __AVX2__
/* Multiplies the even and the odd lanes in place. GCC would shuffle them, at twice the cost. */
#define DEFINE_MULTIPLY_HIGH(name, multiply)                                                 \
    static void name(const struct simt_call *call)                                           \
    {                                                                                        \
        const struct simt_operand output = call->operands[0], first = call->operands[1],     \
                                  second = call->operands[2];                                \
        SIMT_EACH_WARP(warp, call)                                                           \
            SIMT_VECTORIZE for (size_t lane = 0; lane < SIMT_WARP_SIZE; lane += 8)           \
            {                                                                                \
                __m256i a =                                                                  \
                    _mm256_loadu_si256((void *)(SIMT_LANES(uint32_t, first, warp) + lane));  \
                __m256i b =                                                                  \
                    _mm256_loadu_si256((void *)(SIMT_LANES(uint32_t, second, warp) + lane)); \
                __m256i even = _mm256_srli_epi64(multiply(a, b), 32);                        \
                __m256i odd = multiply(_mm256_srli_epi64(a, 32), _mm256_srli_epi64(b, 32));  \
                _mm256_storeu_si256((void *)(SIMT_LANES(uint32_t, output, warp) + lane),     \
                                    _mm256_blend_epi32(even, odd, 0xaa));                    \
            }                                                                                \
    }                                                                                        \
    SIMT_END_DEFINITION
DEFINE_MULTIPLY_HIGH(multiply_high_u32, _mm256_mul_epu32);
DEFINE_MULTIPLY_HIGH(multiply_high_s32, _mm256_mul_epi32);
#else
SIMT_HANDLER(multiply_high_u32, uint32_t, SIMT_AB(uint32_t), ((uint64_t)a * b) >> 32);
SIMT_HANDLER(multiply_high_s32, int32_t, SIMT_AB(int32_t), ((int64_t)a * b) >> 32);
#endif

SIMT_HANDLER(take_absolute_s32, uint32_t, SIMT_A(uint32_t), (int32_t)a < 0 ? -a : a);
SIMT_HANDLER(take_absolute_s64, uint64_t, SIMT_A(uint64_t), (int64_t)a < 0 ? -a : a);
SIMT_HANDLER(multiply_wide_u16, uint32_t, SIMT_AB(uint32_t), (a & 0xffff) * (b & 0xffff));
SIMT_HANDLER(multiply_wide_s16, int32_t, SIMT_AB(int32_t), (int16_t)a *(int16_t)b);
SIMT_HANDLER(multiply_wide_u32, uint64_t, SIMT_AB(uint32_t), (uint64_t)a *b);
SIMT_HANDLER(multiply_wide_s32, int64_t, SIMT_AB(int32_t), (int64_t)a *b);
SIMT_HANDLER(multiply_add_wide_u32, uint64_t, SIMT_AB(uint32_t) SIMT_SOURCE(uint64_t, c, 3),
             (uint64_t)a *b + c);
SIMT_HANDLER(multiply_add_wide_s32, uint64_t, SIMT_AB(int32_t) SIMT_SOURCE(uint64_t, c, 3),
             (uint64_t)((int64_t)a *b) + c);

/* Vector units cannot divide integers, but a quotient of doubles truncates to the same value.
   The two special divisors are replaced so that the conversion back stays in range. */
SIMT_INLINE uint32_t compute_quotient_s32(int32_t a, int32_t b)
{
    int32_t is_special = (b == 0) | (b == -1), divisor = is_special ? 1 : b;
    uint32_t quotient = (uint32_t)(int32_t)((double)a / divisor);
    return (b < 0 && is_special ? -quotient : quotient) | -(uint32_t)(b == 0);
}

SIMT_INLINE double convert_u32_to_double(uint32_t value)
{
    return (int32_t)(value ^ 0x80000000) + 0x1p31;
}

SIMT_INLINE uint32_t compute_quotient_u32(uint32_t a, uint32_t b)
{
    double quotient = convert_u32_to_double(a) / convert_u32_to_double(SIMT_MAX(b, 2));
    uint32_t truncated = (uint32_t)(int32_t)quotient;
    return (b == 1 ? a : truncated) | -(uint32_t)(b == 0);
}

SIMT_HANDLER(divide_s32, uint32_t, SIMT_AB(int32_t), compute_quotient_s32(a, b));
SIMT_HANDLER(divide_u32, uint32_t, SIMT_AB(uint32_t), compute_quotient_u32(a, b));
SIMT_HANDLER(take_remainder_s32, uint32_t, SIMT_AB(uint32_t),
             (a - compute_quotient_s32((int32_t)a, (int32_t)b) * b) | -(uint32_t)(b == 0));
SIMT_HANDLER(take_remainder_u32, uint32_t, SIMT_AB(uint32_t),
             (a - compute_quotient_u32(a, b) * b) | -(uint32_t)(b == 0));

SIMT_INLINE int32_t extract_byte(uint32_t word, unsigned index, int32_t sign_bit)
{
    return (int32_t)((word >> 8 * index & 0xff) ^ (uint32_t)sign_bit) - sign_bit;
}

static void compute_dot_product(const struct simt_call *call)
{
    const int32_t a_sign_bit = call->form->types[0] == PTX_S32 ? 0x80 : 0;
    const int32_t b_sign_bit = call->form->types[1] == PTX_S32 ? 0x80 : 0;
#define PRODUCT(index) (extract_byte(a, index, a_sign_bit) * extract_byte(b, index, b_sign_bit))
    SIMT_MAP_LANES(call, uint32_t, SIMT_ABC(uint32_t),
                   c + (uint32_t)(PRODUCT(0) + PRODUCT(1) + PRODUCT(2) + PRODUCT(3)));
}

#define WRAPPING_ROWS(opcode, signature, handler)                 \
    SIMT_ROW(opcode ".u16|s16|u32|s32", signature, handler##_32), \
        SIMT_ROW(opcode ".u64|s64", signature, handler##_64)
#define TYPED_ROWS(type)                                         \
    SIMT_ROW("min." #type, "=T,T,T", select_minimum_##type),     \
        SIMT_ROW("max." #type, "=T,T,T", select_maximum_##type), \
        SIMT_ROW("mul.hi." #type, "=T,T,T", multiply_high_##type)

static const struct simt_row rows[] = {
    WRAPPING_ROWS("add", "=T,T,T", add),
    WRAPPING_ROWS("sub", "=T,T,T", subtract),
    WRAPPING_ROWS("neg", "=T,T", negate),
    WRAPPING_ROWS("mul.lo", "=T,T,T", multiply),
    WRAPPING_ROWS("mad.lo", "=T,T,T,T", multiply_add),
    TYPED_ROWS(u16),
    TYPED_ROWS(s16),
    TYPED_ROWS(u32),
    TYPED_ROWS(s32),
    TYPED_ROWS(u64),
    TYPED_ROWS(s64),
    SIMT_ROW("abs.s32", "=T,T", take_absolute_s32),
    SIMT_ROW("abs.s64", "=T,T", take_absolute_s64),
    SIMT_ROW("mul.wide.u16", "=u32,T,T", multiply_wide_u16),
    SIMT_ROW("mul.wide.s16", "=s32,T,T", multiply_wide_s16),
    SIMT_ROW("mul.wide.u32", "=u64,T,T", multiply_wide_u32),
    SIMT_ROW("mul.wide.s32", "=s64,T,T", multiply_wide_s32),
    SIMT_ROW("mad.wide.u32", "=u64,T,T,u64", multiply_add_wide_u32),
    SIMT_ROW("mad.wide.s32", "=s64,T,T,s64", multiply_add_wide_s32),
    SIMT_ROW("div.u32", "=T,T,T", divide_u32),
    SIMT_ROW("div.s32", "=T,T,T", divide_s32),
    SIMT_ROW("rem.u32", "=T,T,T", take_remainder_u32),
    SIMT_ROW("rem.s32", "=T,T,T", take_remainder_s32),
    SIMT_ROW("dp4a.u32|s32.u32|s32", "=u32,T,U,u32", compute_dot_product),
};
SIMT_DEFINE_FAMILY(integer, rows);
