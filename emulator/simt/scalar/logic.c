/* The rare logic and bit field instructions. */
#include "scalar.h"

SIMT_SCALAR_HANDLER(negate_logically)
{
    return !lane->a;
}

SIMT_SCALAR_HANDLER(apply_lookup_table)
{
    uint32_t result = 0;
    for (unsigned i = 0; i < 8; i++)
        if (lane->d >> i & 1)
            result |= (uint32_t)((i & 4 ? lane->a : ~lane->a) & (i & 2 ? lane->b : ~lane->b) &
                                 (i & 1 ? lane->c : ~lane->c));
    lane->second_result =
        simt_lane_has_modifier(lane, SIMT_AND) ? result && lane->e : result || lane->e;
    return result;
}

static uint64_t reverse_bits(uint64_t bits, unsigned width)
{
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(bits) >> (64 - width);
}

SIMT_SCALAR_HANDLER(reverse_source)
{
    return reverse_bits(lane->a, lane->form->types[0] == PTX_B64 ? 64 : 32);
}

SIMT_SCALAR_HANDLER(find_highest_bit)
{
    uint64_t bits = simt_get_source_value(lane, 0) < 0 ? ~lane->a : lane->a;
    if (!bits)
        return UINT32_MAX;
    unsigned position = 63 - (unsigned)__builtin_clzll(bits);
    if (simt_lane_has_modifier(lane, SIMT_SHIFTAMT))
        return simt_get_type_bits(lane->form->types[0]) - 1 - position;
    return position;
}

SIMT_SCALAR_HANDLER(find_nth_set_bit)
{
    int64_t offset = (int64_t)lane->c, step = offset < 0 ? -1 : 1, remaining_count = offset * step;
    if (!offset)
        return lane->b < 32 && lane->a >> lane->b & 1 ? lane->b : UINT32_MAX;
    for (uint64_t position = lane->b; position < 32; position += (uint64_t)step)
        if (lane->a >> position & 1 && !--remaining_count)
            return position;
    return UINT32_MAX;
}

SIMT_SCALAR_HANDLER(extract_field)
{
    unsigned position = lane->b & 0xff, length = lane->c & 0xff;
    uint64_t field = (uint64_t)(simt_get_source_value(lane, 0) >> SIMT_MIN(position, 64));
    bool is_signed = simt_is_signed_type(lane->form->types[0]);
    return length ? (uint64_t)simt_extend_bits(field, SIMT_MIN(length, 64), is_signed) : 0;
}

static unsigned limit_bit_count(const struct simt_lane *lane, uint64_t count)
{
    return (unsigned)(simt_lane_has_modifier(lane, SIMT_CLAMP) ? SIMT_MIN(count, 32) : count & 31);
}

SIMT_SCALAR_HANDLER(extend_low_bits)
{
    unsigned length = limit_bit_count(lane, lane->b);
    return length ? (uint64_t)simt_extend_bits(lane->a, length, lane->form->types[0] == PTX_S32)
                  : 0;
}

SIMT_SCALAR_HANDLER(make_field_mask)
{
    return simt_make_mask(limit_bit_count(lane, lane->b)) << limit_bit_count(lane, lane->a);
}

enum { FORWARD_4, BACKWARD_4, REPLICATE_8, CLAMP_LEFT, CLAMP_RIGHT, REPLICATE_16 };

SIMT_SCALAR_HANDLER(permute_bytes)
{
    static const uint16_t selectors[][4] = {
        [FORWARD_4] = {0x3210, 0x4321, 0x5432, 0x6543},
        [BACKWARD_4] = {0x5670, 0x6701, 0x7012, 0x0123},
        [REPLICATE_8] = {0x0000, 0x1111, 0x2222, 0x3333},
        [CLAMP_LEFT] = {0x3210, 0x3211, 0x3222, 0x3333},
        [CLAMP_RIGHT] = {0x0000, 0x1110, 0x2210, 0x3210},
        [REPLICATE_16] = {0x1010, 0x3232, 0x1010, 0x3232},
    };
    unsigned selector = selectors[lane->form->variant][lane->c & 3];
    uint64_t bytes = lane->b << 32 | lane->a, result = 0;
    for (unsigned i = 0; i < 4; i++)
        result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

#define PERMUTATION_ROW(mode, variant) \
    SIMT_VARIANT_ROW("prmt.b32." mode, "=T,T,T,T", permute_bytes, variant)

static const struct simt_row rows[] = {
    SIMT_ROW("cnot.b16|b32|b64", "=T,T", negate_logically),
    SIMT_ROW("lop3.and|or.b32", "=T,=pred,T,T,T,u32,pred", apply_lookup_table),
    SIMT_ROW("brev.b32|b64", "=T,T", reverse_source),
    SIMT_ROW("bfind.shiftamt?.u32|s32|u64|s64", "=u32,T", find_highest_bit),
    SIMT_ROW("fns.b32", "=T,T,u32,s32", find_nth_set_bit),
    SIMT_ROW("bfe.s32|u64|s64", "=T,T,u32,u32", extract_field),
    SIMT_ROW("szext.clamp|wrap.u32|s32", "=T,T,u32", extend_low_bits),
    SIMT_ROW("bmsk.clamp|wrap.b32", "=T,u32,u32", make_field_mask),
    PERMUTATION_ROW("f4e", FORWARD_4),
    PERMUTATION_ROW("b4e", BACKWARD_4),
    PERMUTATION_ROW("rc8", REPLICATE_8),
    PERMUTATION_ROW("ecl", CLAMP_LEFT),
    PERMUTATION_ROW("ecr", CLAMP_RIGHT),
    PERMUTATION_ROW("rc16", REPLICATE_16),
};
SIMT_DEFINE_FAMILY(scalar_logic, rows);
