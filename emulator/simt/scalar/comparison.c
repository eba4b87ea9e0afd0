/* set, slct, testp, and the rare forms of setp, min and max. */
#include "../arithmetic/floating_point.h"
#include "float_format.h"
#include "relation.h"
#include "scalar.h"

static const struct simt_float_format *get_source_format(const struct simt_lane *lane,
                                                         unsigned index)
{
    return simt_get_float_format(lane->form->operand_types[lane->form->output_count + index]);
}

static double read_element(const struct simt_lane *lane, unsigned source_index,
                           unsigned element_index)
{
    const struct simt_float_format *format = get_source_format(lane, source_index);
    uint64_t bits = lane->sources[source_index] >> 16 * element_index;
    bool is_flushed = simt_lane_has_modifier(lane, SIMT_FTZ) && format->bit_count < 64;
    return simt_decode_float(format, is_flushed ? simt_flush_float(format, bits) : bits);
}

static bool has_packed_sources(const struct simt_lane *lane)
{
    return get_source_format(lane, 0) && get_source_format(lane, 0)->element_count == 2;
}

#define GET_OUTCOME(a, b) \
    ((a) < (b) ? SIMT_LESS : (a) > (b) ? SIMT_GREATER : (a) == (b) ? SIMT_EQUAL : SIMT_UNORDERED)

static bool compare_sources(const struct simt_lane *lane, unsigned element_index)
{
    if (get_source_format(lane, 0)) {
        double a = read_element(lane, 0, element_index), b = read_element(lane, 1, element_index);
        return simt_get_relation(lane->form) & GET_OUTCOME(a, b);
    }
    simt_int128 a = simt_get_source_value(lane, 0), b = simt_get_source_value(lane, 1);
    return simt_get_relation(lane->form) & GET_OUTCOME(a, b);
}

/* c is 0 if the instruction has no Boolean operator. */
static bool apply_boolean_operator(const struct simt_lane *lane, bool condition)
{
    if (simt_lane_has_modifier(lane, SIMT_AND))
        return condition && lane->c;
    return simt_lane_has_modifier(lane, SIMT_OR) ? condition || lane->c : condition != lane->c;
}

SIMT_SCALAR_HANDLER(set_predicates)
{
    bool condition = compare_sources(lane, 0);
    bool second_condition = has_packed_sources(lane) ? compare_sources(lane, 1) : !condition;
    lane->second_result = apply_boolean_operator(lane, second_condition);
    return apply_boolean_operator(lane, condition);
}

SIMT_SCALAR_HANDLER(set_value)
{
    const struct simt_float_format *format = simt_get_float_format(lane->form->types[0]);
    uint64_t truth = format ? simt_encode_float(format, 1, SIMT_TO_NEAREST_EVEN) : UINT32_MAX;
    uint64_t low = apply_boolean_operator(lane, compare_sources(lane, 0)) ? truth : 0;
    if (!has_packed_sources(lane))
        return low;
    uint64_t high = apply_boolean_operator(lane, compare_sources(lane, 1)) ? truth : 0;
    return high << 16 | (low & 0xffff);
}

SIMT_SCALAR_HANDLER(select_by_sign)
{
    bool is_nonnegative =
        get_source_format(lane, 2) ? read_element(lane, 2, 0) >= 0 : (int64_t)lane->c >= 0;
    return is_nonnegative ? lane->a : lane->b;
}

/* testp's variant is a set of these. */
enum {
    ZERO = 1 << FP_ZERO,
    SUBNORMAL = 1 << FP_SUBNORMAL,
    NORMAL = 1 << FP_NORMAL,
    INFINITE = 1 << FP_INFINITE,
    NOT_A_NUMBER = 1 << FP_NAN
};

SIMT_SCALAR_HANDLER(test_class)
{
    int class = lane->form->types[0] == PTX_F32 ? fpclassify(simt_decode_f32((uint32_t)lane->a))
                                                : fpclassify(simt_decode_f64(lane->a));
    return lane->form->variant >> class & 1;
}

enum { MINIMUM, MAXIMUM };

static double select_element(const struct simt_lane *lane, double a, double b)
{
    if (isnan(a) || isnan(b))
        return simt_lane_has_modifier(lane, SIMT_PROPAGATE_NAN) ? NAN : isnan(a) ? b : a;
    return lane->form->variant == MINIMUM ? simt_get_minimum_f64(a, b) : simt_get_maximum_f64(a, b);
}

SIMT_SCALAR_HANDLER(select_extremum)
{
    const struct simt_float_format *format = get_source_format(lane, 0);
    uint64_t result = 0;
    for (unsigned i = 0; i < format->element_count; i++) {
        double a = read_element(lane, 0, i), b = read_element(lane, 1, i);
        double value = select_element(lane, a, b);
        if (simt_lane_has_modifier(lane, SIMT_XORSIGN))
            value =
                copysign(select_element(lane, fabs(a), fabs(b)), copysign(1, a) * copysign(1, b));
        result |= simt_encode_float(format, value, SIMT_TO_NEAREST_EVEN) << 16 * i;
    }
    return result;
}

#define INTEGERS ".b16|b32|b64|u16|u32|u64|s16|s32|s64"
#define FLOATS ".f16|f16x2|bf16|bf16x2|f32|f64"
#define SET_RESULTS FLOATS "|u16|s16|u32|s32"
#define COMPARISON_ROWS(opcode, result_types, signature, handler)                      \
    SIMT_ROW(opcode SIMT_INTEGER_OPERATORS result_types INTEGERS, signature, handler), \
        SIMT_ROW(opcode SIMT_FLOAT_OPERATORS ".ftz?" result_types FLOATS, signature, handler)
#define BOOLEAN_ROWS(opcode, result_types, signature, handler) \
    COMPARISON_ROWS(opcode, result_types, signature, handler), \
        COMPARISON_ROWS(opcode ".and|or|xor", result_types, signature ",pred", handler)
#define CLASS_ROW(name, classes) \
    SIMT_VARIANT_ROW("testp." name ".f32|f64", "=pred,T", test_class, classes)
#define EXTREMUM_ROWS(opcode, variant)                                                      \
    SIMT_VARIANT_ROW(opcode ".ftz?.NaN?" FLOATS, "=T,T,T", select_extremum, variant),       \
        SIMT_VARIANT_ROW(opcode ".ftz?.NaN?.xorsign.abs" FLOATS, "=T,T,T", select_extremum, \
                         variant)

static const struct simt_row rows[] = {
    BOOLEAN_ROWS("setp", "", "=pred,T,T", set_predicates),
    BOOLEAN_ROWS("setp", "", "=pred,=pred,T,T", set_predicates),
    BOOLEAN_ROWS("set", SET_RESULTS, "=T,U,U", set_value),
    SIMT_ROW("slct.ftz?" INTEGERS "|f32|f64.s32|f32", "=T,T,T,U", select_by_sign),
    CLASS_ROW("finite", ZERO | SUBNORMAL | NORMAL),
    CLASS_ROW("infinite", INFINITE),
    CLASS_ROW("number", ZERO | SUBNORMAL | NORMAL | INFINITE),
    CLASS_ROW("notanumber", NOT_A_NUMBER),
    CLASS_ROW("normal", ZERO | NORMAL),
    CLASS_ROW("subnormal", SUBNORMAL),
    EXTREMUM_ROWS("min", MINIMUM),
    EXTREMUM_ROWS("max", MAXIMUM),
};
SIMT_DEFINE_FAMILY(scalar_comparison, rows);
