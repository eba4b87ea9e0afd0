/* The common logic, shift and bit field instructions. */
#include "elementwise.h"

#define DEFINE_LOGIC_HANDLERS(name, sources, expression)              \
    SIMT_HANDLER(name##_32, uint32_t, sources(uint32_t), expression); \
    SIMT_HANDLER(name##_64, uint64_t, sources(uint64_t), expression)
DEFINE_LOGIC_HANDLERS(apply_and, SIMT_AB, (a & b));
DEFINE_LOGIC_HANDLERS(apply_or, SIMT_AB, a | b);
DEFINE_LOGIC_HANDLERS(apply_xor, SIMT_AB, a ^ b);
DEFINE_LOGIC_HANDLERS(apply_not, SIMT_A, ~a);

#define DEFINE_PREDICATE_HANDLER(name, expression)              \
    static void name##_predicates(const struct simt_call *call) \
    {                                                           \
        SIMT_EACH_WARP(warp, call)                              \
            PREDICATE(0) = expression;                          \
    }                                                           \
    SIMT_END_DEFINITION
#define PREDICATE(index) SIMT_PREDICATE(call->operands[index], warp)
DEFINE_PREDICATE_HANDLER(apply_and, PREDICATE(1) & PREDICATE(2));
DEFINE_PREDICATE_HANDLER(apply_or, PREDICATE(1) | PREDICATE(2));
DEFINE_PREDICATE_HANDLER(apply_xor, PREDICATE(1) ^ PREDICATE(2));
DEFINE_PREDICATE_HANDLER(apply_not, ~PREDICATE(1));

SIMT_INLINE uint32_t select_bits(uint32_t mask, uint32_t if_set, uint32_t if_clear)
{
    return (mask & if_set) | (~mask & if_clear);
}

/* The low four bits of table, indexed by b and c. */
SIMT_INLINE uint32_t look_up_pair(uint32_t b, uint32_t c, uint32_t table)
{
    return select_bits(b, select_bits(c, -(table >> 3 & 1), -(table >> 2 & 1)),
                       select_bits(c, -(table >> 1 & 1), -(table & 1)));
}

static void apply_lookup_table(const struct simt_call *call)
{
    const uint32_t table =
        *SIMT_LANES(uint32_t, call->operands[4], (size_t)__builtin_ctz(call->warps));
    SIMT_MAP_LANES(call, uint32_t, SIMT_ABC(uint32_t),
                   select_bits(a, look_up_pair(b, c, table >> 4), look_up_pair(b, c, table)));
}

#define SHIFT_SOURCES(type) SIMT_A(type) SIMT_SOURCE(uint32_t, b, 2)
SIMT_HANDLER(shift_left_32, uint32_t, SIMT_AB(uint32_t), a << (b & 31) & -(uint32_t)(b < 32));
SIMT_HANDLER(shift_right_u16, uint32_t, SIMT_AB(uint32_t), (a & 0xffff) >> SIMT_MIN(b, 16));
SIMT_HANDLER(shift_right_u32, uint32_t, SIMT_AB(uint32_t), a >> (b & 31) & -(uint32_t)(b < 32));
SIMT_HANDLER(shift_right_s16, int32_t, SHIFT_SOURCES(int32_t), (int16_t)a >> SIMT_MIN(b, 31));
SIMT_HANDLER(shift_right_s32, int32_t, SHIFT_SOURCES(int32_t), a >> SIMT_MIN(b, 31));
SIMT_HANDLER(shift_left_64, uint64_t, SHIFT_SOURCES(uint64_t), a << (b & 63) & -(uint64_t)(b < 64));
SIMT_HANDLER(shift_right_u64, uint64_t, SHIFT_SOURCES(uint64_t),
             a >> (b & 63) & -(uint64_t)(b < 64));
SIMT_HANDLER(shift_right_s64, int64_t, SHIFT_SOURCES(int64_t), a >> SIMT_MIN(b, 63));

/* Bits count to count + 31 of high:low, for a count from 0 to 32. */
SIMT_INLINE uint32_t extract_word(uint32_t low, uint32_t high, uint32_t count)
{
    uint32_t word = low >> (count & 31) | high << 1 << (~count & 31);
    return count == 32 ? high : word;
}

enum { SHIFT_RIGHT, SHIFT_LEFT };

static void shift_funnel(const struct simt_call *call)
{
    const uint32_t count_mask = simt_has_modifier(call, SIMT_CLAMP) ? UINT32_MAX : 31;
    /* A left shift by count is a right shift by 32 - count, which is ~count + 33. */
    const uint32_t inversion = -(uint32_t)(call->form->variant == SHIFT_LEFT);
    SIMT_MAP_LANES(
        call, uint32_t, SIMT_ABC(uint32_t),
        extract_word(a, b, (SIMT_MIN(c & count_mask, 32) ^ inversion) + (inversion & 33)));
}

SIMT_INLINE uint32_t make_low_mask(uint32_t bit_count)
{
    return ~(UINT32_MAX << (bit_count & 31)) | -(uint32_t)(bit_count > 31);
}

SIMT_INLINE uint32_t extract_field(uint32_t word, uint32_t position, uint32_t length)
{
    return word >> (position & 31) & make_low_mask(length) & -(uint32_t)(position < 32);
}

SIMT_INLINE uint32_t insert_field(uint32_t field, uint32_t word, uint32_t position, uint32_t length)
{
    uint32_t mask = make_low_mask(length) << (position & 31) & -(uint32_t)(position < 32);
    return select_bits(mask, field << (position & 31), word);
}

SIMT_HANDLER(extract_field_u32, uint32_t, SIMT_ABC(uint32_t), extract_field(a, b & 0xff, c & 0xff));
SIMT_HANDLER(insert_field_32, uint32_t, SIMT_ABC(uint32_t) SIMT_SOURCE(uint32_t, d, 4),
             insert_field(a, b, c & 0xff, d & 0xff));

SIMT_INLINE uint64_t insert_wide_field(uint64_t field, uint64_t word, uint64_t position,
                                       uint64_t length)
{
    uint64_t ones = -(uint64_t)(position < 64);
    uint64_t mask = (ones & ~(ones << (length & 63) & -(uint64_t)(length < 64))) << (position & 63);
    return (field << (position & 63) & mask) | (word & ~mask);
}

/* nvcc joins two words with this. */
SIMT_HANDLER(insert_field_64, uint64_t,
             SIMT_AB(uint64_t) SIMT_SOURCE(uint32_t, c, 3) SIMT_SOURCE(uint32_t, d, 4),
             insert_wide_field(a, b, c & 0xff, d & 0xff));

/* Bit 3 of a selector replicates the sign of the selected byte. */
SIMT_INLINE uint32_t select_byte(uint32_t a, uint32_t b, uint32_t selector)
{
    uint32_t byte = (selector & 4 ? b : a) >> (selector & 3) * 8 & 0xff;
    return selector & 8 ? -(byte >> 7) & 0xff : byte;
}

SIMT_HANDLER(permute_bytes, uint32_t, SIMT_ABC(uint32_t),
             select_byte(a, b, c) | select_byte(a, b, c >> 4) << 8 |
                 select_byte(a, b, c >> 8) << 16 | select_byte(a, b, c >> 12) << 24);

SIMT_HANDLER(count_ones_32, uint32_t, SIMT_A(uint32_t), __builtin_popcount(a));
SIMT_HANDLER(count_ones_64, uint32_t, SIMT_A(uint64_t), __builtin_popcountll(a));
SIMT_HANDLER(count_leading_zeros_32, uint32_t, SIMT_A(uint32_t), a ? __builtin_clz(a) : 32);
SIMT_HANDLER(count_leading_zeros_64, uint32_t, SIMT_A(uint64_t), a ? __builtin_clzll(a) : 64);

#define LOGIC_ROWS(opcode, signature)                             \
    SIMT_ROW(#opcode ".b16|b32", signature, apply_##opcode##_32), \
        SIMT_ROW(#opcode ".b64", signature, apply_##opcode##_64), \
        SIMT_ROW(#opcode ".pred", signature, apply_##opcode##_predicates)

static const struct simt_row rows[] = {
    LOGIC_ROWS(and, "=T,T,T"),
    LOGIC_ROWS(or, "=T,T,T"),
    LOGIC_ROWS(xor, "=T,T,T"),
    LOGIC_ROWS(not, "=T,T"),
    SIMT_ROW("lop3.b32", "=T,T,T,T,u32", apply_lookup_table),
    SIMT_ROW("shl.b16|b32", "=T,T,u32", shift_left_32),
    SIMT_ROW("shl.b64", "=T,T,u32", shift_left_64),
    SIMT_ROW("shr.b16|u16", "=T,T,u32", shift_right_u16),
    SIMT_ROW("shr.b32|u32", "=T,T,u32", shift_right_u32),
    SIMT_ROW("shr.b64|u64", "=T,T,u32", shift_right_u64),
    SIMT_ROW("shr.s16", "=T,T,u32", shift_right_s16),
    SIMT_ROW("shr.s32", "=T,T,u32", shift_right_s32),
    SIMT_ROW("shr.s64", "=T,T,u32", shift_right_s64),
    SIMT_VARIANT_ROW("shf.l.clamp|wrap.b32", "=T,T,T,u32", shift_funnel, SHIFT_LEFT),
    SIMT_VARIANT_ROW("shf.r.clamp|wrap.b32", "=T,T,T,u32", shift_funnel, SHIFT_RIGHT),
    SIMT_ROW("bfe.u32", "=T,T,u32,u32", extract_field_u32),
    SIMT_ROW("bfi.b32", "=T,T,T,u32,u32", insert_field_32),
    SIMT_ROW("bfi.b64", "=T,T,T,u32,u32", insert_field_64),
    SIMT_ROW("prmt.b32", "=T,T,T,T", permute_bytes),
    SIMT_ROW("popc.b32", "=u32,T", count_ones_32),
    SIMT_ROW("popc.b64", "=u32,T", count_ones_64),
    SIMT_ROW("clz.b32", "=u32,T", count_leading_zeros_32),
    SIMT_ROW("clz.b64", "=u32,T", count_leading_zeros_64),
};
SIMT_DEFINE_FAMILY(logic, rows);
