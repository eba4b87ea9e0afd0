/* The video instructions: arithmetic on selected bytes or halves of 32-bit registers. */
#include "relation.h"
#include "scalar.h"

#include <string.h>

/* A row's variant is an operation, plus PACKED times the number of elements for a SIMD form. */
enum operation {
    ADD,
    SUBTRACT,
    ABSOLUTE_DIFFERENCE,
    MINIMUM,
    MAXIMUM,
    AVERAGE,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    COMPARE,
    PACKED
};

enum { RESULT_INDEX, A_INDEX, B_INDEX };

static bool is_signed_operand(const struct simt_lane *lane, unsigned index)
{
    return lane->form->operand_types[index] == PTX_S32;
}

static unsigned get_selector_width(const char *selector)
{
    return !*selector ? 32 : *selector == 'b' ? 8 : 16;
}

static unsigned get_selector_shift(const char *selector)
{
    return *selector ? (unsigned)(selector[1] - '0') * get_selector_width(selector) & 31 : 0;
}

static simt_int128 select_source(const struct simt_lane *lane, unsigned index)
{
    const char *selector = lane->form->selectors[index];
    return simt_extend_bits(lane->sources[index - 1] >> get_selector_shift(selector),
                            get_selector_width(selector), is_signed_operand(lane, index));
}

static simt_int128 apply_operation(const struct simt_lane *lane, simt_int128 a, simt_int128 b)
{
    unsigned count = simt_lane_has_modifier(lane, SIMT_CLAMP) && b > 31 ? 32 : (unsigned)b & 31;
    switch (lane->form->variant % PACKED) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case ABSOLUTE_DIFFERENCE:
        return a < b ? b - a : a - b;
    case MINIMUM:
        return SIMT_MIN(a, b);
    case MAXIMUM:
        return SIMT_MAX(a, b);
    case AVERAGE:
        return (a + b + (a + b >= 0)) >> 1;
    case SHIFT_LEFT:
        return a * ((simt_int128)1 << count);
    case SHIFT_RIGHT:
        return a >> count;
    default:
        return !!(simt_get_relation(lane->form) & (a < b   ? SIMT_LESS
                                                   : a > b ? SIMT_GREATER
                                                           : SIMT_EQUAL));
    }
}

static simt_int128 compute_element(const struct simt_lane *lane, simt_int128 a, simt_int128 b,
                                   unsigned width)
{
    simt_int128 value = apply_operation(lane, a, b);
    if (simt_lane_has_modifier(lane, SIMT_SAT))
        return simt_saturate_integer(value, width, is_signed_operand(lane, RESULT_INDEX));
    return value;
}

static uint64_t merge_element(uint64_t word, simt_int128 element, unsigned width, unsigned shift)
{
    uint32_t mask = (uint32_t)simt_make_mask(width) << (shift & 31);
    return (word & ~mask) | ((uint32_t)element << (shift & 31) & mask);
}

SIMT_SCALAR_HANDLER(compute_scalar)
{
    const char *selector = lane->form->selectors[RESULT_INDEX];
    unsigned width = get_selector_width(selector);
    simt_int128 value =
        compute_element(lane, select_source(lane, A_INDEX), select_source(lane, B_INDEX), width);
    simt_int128 c = simt_get_source_value(lane, 2);
    if (simt_lane_has_modifier(lane, SIMT_ADD))
        return (uint64_t)(value + c);
    if (simt_lane_has_modifier(lane, SIMT_MIN))
        return (uint64_t)SIMT_MIN(value, c);
    if (simt_lane_has_modifier(lane, SIMT_MAX))
        return (uint64_t)SIMT_MAX(value, c);
    return merge_element(lane->c, value, width, get_selector_shift(selector));
}

/* A selector has a digit for each element, from the highest, that indexes the elements of b:a. */
static simt_int128 select_element(const struct simt_lane *lane, unsigned operand_index,
                                  unsigned element_index)
{
    const char *selector = lane->form->selectors[operand_index];
    unsigned count = lane->form->variant / PACKED, width = 32 / count;
    unsigned index = *selector ? (unsigned)(selector[count - element_index] - '0')
                               : element_index + (operand_index == B_INDEX ? count : 0);
    return simt_extend_bits((lane->b << 32 | (uint32_t)lane->a) >> (index * width & 63), width,
                            is_signed_operand(lane, operand_index));
}

SIMT_SCALAR_HANDLER(compute_packed)
{
    const char *mask = lane->form->selectors[RESULT_INDEX];
    unsigned count = lane->form->variant / PACKED, width = 32 / count;
    uint64_t result = lane->c;
    for (unsigned i = 0; i < count; i++) {
        if (*mask && !strchr(mask, '0' + (int)i))
            continue;
        simt_int128 value = compute_element(lane, select_element(lane, A_INDEX, i),
                                            select_element(lane, B_INDEX, i), width);
        result = simt_lane_has_modifier(lane, SIMT_ADD)
                     ? result + (uint64_t)value
                     : merge_element(result, value, width, i * width);
    }
    return result;
}

SIMT_SCALAR_HANDLER(multiply_add)
{
    unsigned negated_mask = lane->form->negated_mask;
    bool is_product_negated = (negated_mask >> A_INDEX ^ negated_mask >> B_INDEX) & 1;
    bool is_c_negated = negated_mask >> 3 & 1;
    bool is_signed = is_signed_operand(lane, A_INDEX) || is_signed_operand(lane, B_INDEX) ||
                     is_product_negated || is_c_negated;
    simt_int128 product = select_source(lane, A_INDEX) * select_source(lane, B_INDEX);
    simt_int128 c = simt_extend_bits(lane->c, 32, is_signed);
    simt_int128 sum = (is_product_negated ? -product : product) + (is_c_negated ? -c : c) +
                      simt_lane_has_modifier(lane, SIMT_PO);
    sum >>=
        7 * simt_lane_has_modifier(lane, SIMT_SHR7) + 15 * simt_lane_has_modifier(lane, SIMT_SHR15);
    return (uint64_t)(simt_lane_has_modifier(lane, SIMT_SAT)
                          ? simt_saturate_integer(sum, 32, is_signed)
                          : sum);
}

#define TYPE ".u32|s32"
#define ROW(syntax, signature, handler, variant)                \
    {                                                           \
        syntax, signature, handler, variant, SIMT_HAS_SELECTORS \
    }
#define SCALAR_ROWS(syntax, signature, c_type, operation) \
    ROW(syntax, signature, compute_scalar, operation),    \
        ROW(syntax ".add|min|max?", signature "," c_type, compute_scalar, operation)
#define PACKED_ROWS(opcode, modifiers, signature, operation)                        \
    ROW(opcode "2" modifiers, signature, compute_packed, (operation) + 2 * PACKED), \
        ROW(opcode "4" modifiers, signature, compute_packed, (operation) + 4 * PACKED)
#define ARITHMETIC_ROWS(opcode, operation)                                \
    SCALAR_ROWS(opcode TYPE TYPE TYPE ".sat?", "=T,U,V", "T", operation), \
        PACKED_ROWS(opcode, TYPE TYPE TYPE ".sat|add?", "=T,U,V,T", operation)

static const struct simt_row rows[] = {
    ARITHMETIC_ROWS("vadd", ADD),
    ARITHMETIC_ROWS("vsub", SUBTRACT),
    ARITHMETIC_ROWS("vabsdiff", ABSOLUTE_DIFFERENCE),
    ARITHMETIC_ROWS("vmin", MINIMUM),
    ARITHMETIC_ROWS("vmax", MAXIMUM),
    PACKED_ROWS("vavrg", TYPE TYPE TYPE ".sat|add?", "=T,U,V,T", AVERAGE),
    SCALAR_ROWS("vshl" TYPE TYPE ".u32.sat?.clamp|wrap", "=T,U,V", "T", SHIFT_LEFT),
    SCALAR_ROWS("vshr" TYPE TYPE ".u32.sat?.clamp|wrap", "=T,U,V", "T", SHIFT_RIGHT),
    SCALAR_ROWS("vset" TYPE TYPE SIMT_INTEGER_OPERATORS, "=u32,T,U", "u32", COMPARE),
    PACKED_ROWS("vset", TYPE TYPE SIMT_INTEGER_OPERATORS ".add?", "=u32,T,U,u32", COMPARE),
    ROW("vmad" TYPE TYPE TYPE ".po?.sat?.shr7|shr15?", "=T,U,V,T", multiply_add, 0),
};
SIMT_DEFINE_FAMILY(video, rows);
