/* The rare integer instructions. */
#include "scalar.h"

/* A row's variant is a set of these. */
enum {
    HIGH_HALF = 1,
    SOURCES_OF_24_BITS = 2,
    SUBTRACTION = 4,
    CARRY_IN = 8,
    REMAINDER = 16,
    MINIMUM = 32,
    MAXIMUM = 64,
};

static unsigned get_width(const struct simt_lane *lane)
{
    return simt_get_type_bits(lane->form->types[0]);
}

static uint64_t apply_saturation(const struct simt_lane *lane, simt_int128 value)
{
    bool is_saturated = simt_lane_has_modifier(lane, SIMT_SAT);
    return (uint64_t)(is_saturated ? simt_saturate_integer(value, 32, true) : value);
}

SIMT_SCALAR_HANDLER(add_saturated)
{
    return apply_saturation(lane,
                            (int64_t)(lane->form->variant ? lane->a - lane->b : lane->a + lane->b));
}

/* The low or the high half of the product of a and b, as a variant selects. */
static uint64_t compute_product(const struct simt_lane *lane)
{
    bool is_signed = simt_is_signed_type(lane->form->types[0]);
    bool is_24_bit = lane->form->variant & SOURCES_OF_24_BITS;
    unsigned width = is_24_bit ? 24 : get_width(lane), high_shift = is_24_bit ? 16 : width;
    simt_uint128 product = (simt_uint128)simt_extend_bits(lane->a, width, is_signed) *
                           (simt_uint128)simt_extend_bits(lane->b, width, is_signed);
    return (uint64_t)(product >> (lane->form->variant & HIGH_HALF ? high_shift : 0));
}

/* c is 0 if the instruction has no third source. */
SIMT_SCALAR_HANDLER(multiply_add)
{
    return apply_saturation(lane, (int64_t)(compute_product(lane) + lane->c));
}

static uint64_t add_and_set_carry(struct simt_lane *lane, uint64_t a, uint64_t b, uint64_t carry)
{
    uint64_t mask = simt_make_mask(get_width(lane));
    simt_uint128 sum = (simt_uint128)(a & mask) + (b & mask) + carry;
    lane->second_result = sum > mask;
    return (uint64_t)sum;
}

/* The GPU subtracts by adding the complement, so its flag is clear after a borrow. */
SIMT_SCALAR_HANDLER(add_with_carry)
{
    bool is_subtraction = lane->form->variant & SUBTRACTION;
    return add_and_set_carry(lane, lane->a, is_subtraction ? ~lane->b : lane->b,
                             lane->form->variant & CARRY_IN ? lane->c : is_subtraction);
}

SIMT_SCALAR_HANDLER(multiply_add_with_carry)
{
    return add_and_set_carry(lane, compute_product(lane), lane->c, lane->d);
}

SIMT_SCALAR_HANDLER(divide)
{
    simt_int128 a = simt_get_source_value(lane, 0), b = simt_get_source_value(lane, 1);
    if (!b)
        return UINT64_MAX;
    return (uint64_t)(lane->form->variant & REMAINDER ? a % b : a / b);
}

SIMT_SCALAR_HANDLER(take_absolute)
{
    return (int64_t)lane->a < 0 ? -lane->a : lane->a;
}

SIMT_SCALAR_HANDLER(add_absolute_difference)
{
    simt_int128 difference = simt_get_source_value(lane, 0) - simt_get_source_value(lane, 1);
    return lane->c + (uint64_t)(difference < 0 ? -difference : difference);
}

/* add, min and max of packed halves, and min and max with .relu */
SIMT_SCALAR_HANDLER(combine_elements)
{
    enum ptx_type type = lane->form->types[0];
    unsigned width = type == PTX_S32 ? 32 : 16;
    uint64_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += width) {
        simt_int128 a = simt_extend_bits(lane->a >> shift, width, type != PTX_U16X2);
        simt_int128 b = simt_extend_bits(lane->b >> shift, width, type != PTX_U16X2);
        simt_int128 selected = lane->form->variant & MINIMUM ? SIMT_MIN(a, b) : SIMT_MAX(a, b);
        simt_int128 element = lane->form->variant ? selected : a + b;
        if (element > 0 || !simt_lane_has_modifier(lane, SIMT_RELU))
            result |= ((uint64_t)element & simt_make_mask(width)) << shift;
    }
    return result;
}

SIMT_SCALAR_HANDLER(compute_dot_product_of_pairs)
{
    uint64_t bytes = lane->b >> (lane->form->variant & HIGH_HALF ? 16 : 0);
    simt_int128 sum = lane->c;
    for (unsigned i = 0; i < 2; i++)
        sum += simt_extend_bits(lane->a >> 16 * i, 16, lane->form->types[0] == PTX_S32) *
               simt_extend_bits(bytes >> 8 * i, 8, lane->form->types[1] == PTX_S32);
    return (uint64_t)sum;
}

#define ROW SIMT_VARIANT_ROW
#define CARRY_TYPES ".u32|s32|u64|s64"
#define ALL_TYPES CARRY_TYPES "|u16|s16"
#define CARRY_ROWS(opcode, modifier, sources, handler, variant)                                   \
    ROW(opcode modifier ".cc" CARRY_TYPES, "=T,=cc," sources, handler, variant),                  \
        ROW(opcode "c" modifier CARRY_TYPES, "=T," sources ",cc", handler, (variant) | CARRY_IN), \
        ROW(opcode "c" modifier ".cc" CARRY_TYPES, "=T,=cc," sources ",cc", handler,              \
            (variant) | CARRY_IN)

static const struct simt_row rows[] = {
    ROW("add.sat.s32", "=T,T,T", add_saturated, 0),
    ROW("sub.sat.s32", "=T,T,T", add_saturated, SUBTRACTION),
    ROW("mad.hi" ALL_TYPES, "=T,T,T,T", multiply_add, HIGH_HALF),
    ROW("mad.hi.sat.s32", "=T,T,T,T", multiply_add, HIGH_HALF),
    ROW("mad.wide.u16", "=u32,T,T,u32", multiply_add, 0),
    ROW("mad.wide.s16", "=s32,T,T,s32", multiply_add, 0),
    ROW("mul24.lo.u32|s32", "=T,T,T", multiply_add, SOURCES_OF_24_BITS),
    ROW("mul24.hi.u32|s32", "=T,T,T", multiply_add, SOURCES_OF_24_BITS | HIGH_HALF),
    ROW("mad24.lo.u32|s32", "=T,T,T,T", multiply_add, SOURCES_OF_24_BITS),
    ROW("mad24.hi.sat?.u32|s32", "=T,T,T,T", multiply_add, SOURCES_OF_24_BITS | HIGH_HALF),
    CARRY_ROWS("add", "", "T,T", add_with_carry, 0),
    CARRY_ROWS("sub", "", "T,T", add_with_carry, SUBTRACTION),
    CARRY_ROWS("mad", ".lo", "T,T,T", multiply_add_with_carry, 0),
    CARRY_ROWS("mad", ".hi", "T,T,T", multiply_add_with_carry, HIGH_HALF),
    ROW("div.u16|s16|u64|s64", "=T,T,T", divide, 0),
    ROW("rem.u16|s16|u64|s64", "=T,T,T", divide, REMAINDER),
    ROW("abs.s16", "=T,T", take_absolute, 0),
    ROW("sad" ALL_TYPES, "=T,T,T,T", add_absolute_difference, 0),
    ROW("add.u16x2|s16x2", "=T,T,T", combine_elements, 0),
    ROW("min.relu?.u16x2|s16x2|s32", "=T,T,T", combine_elements, MINIMUM),
    ROW("max.relu?.u16x2|s16x2|s32", "=T,T,T", combine_elements, MAXIMUM),
    ROW("dp2a.lo.u32|s32.u32|s32", "=u32,T,U,u32", compute_dot_product_of_pairs, 0),
    ROW("dp2a.hi.u32|s32.u32|s32", "=u32,T,U,u32", compute_dot_product_of_pairs, HIGH_HALF),
};
SIMT_DEFINE_FAMILY(scalar_integer, rows);
