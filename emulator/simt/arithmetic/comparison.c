/* setp with one output and no Boolean operator, and selp. */
#include "floating_point.h"

/* Every operator is one of a few tests, with these as the row's variant. */
enum { SWAPPED = 1, INVERTED = 2 };

#define DEFINE_TEST(name, lane_type, convert, condition)                                \
    static void name(const struct simt_call *call)                                      \
    {                                                                                   \
        const size_t is_swapped = call->form->variant & SWAPPED;                        \
        const uint32_t inversion = -(call->form->variant / INVERTED);                   \
        const struct simt_operand output = call->operands[0],                           \
                                  first = call->operands[1 + is_swapped],               \
                                  second = call->operands[2 - is_swapped];              \
        SIMT_EACH_WARP(warp, call) {                                                    \
            int32_t truth[SIMT_WARP_SIZE];                                              \
            SIMT_EACH_LANE(lane) {                                                      \
                const lane_type a = convert(SIMT_LANES(lane_type, first, warp)[lane]);  \
                const lane_type b = convert(SIMT_LANES(lane_type, second, warp)[lane]); \
                truth[lane] = -(int32_t)(condition);                                    \
            }                                                                           \
            SIMT_PREDICATE(output, warp) = simt_pack_predicate(truth) ^ inversion;      \
        }                                                                               \
    }                                                                                   \
    SIMT_END_DEFINITION

DEFINE_TEST(test_equal_16, int32_t, (uint16_t), a == b);
DEFINE_TEST(test_equal_32, int32_t, (int32_t), a == b);
DEFINE_TEST(test_equal_64, int64_t, (int64_t), a == b);
DEFINE_TEST(test_at_least_u16, uint32_t, (uint16_t), a >= b);
DEFINE_TEST(test_less_s16, int32_t, (int16_t), a < b);
DEFINE_TEST(test_at_least_u32, uint32_t, (uint32_t), a >= b);
DEFINE_TEST(test_less_s32, int32_t, (int32_t), a < b);
DEFINE_TEST(test_at_least_u64, uint64_t, (uint64_t), a >= b);
DEFINE_TEST(test_less_s64, int64_t, (int64_t), a < b);

#define DEFINE_FLOAT_TESTS(suffix, type, convert)                                 \
    DEFINE_TEST(test_equal_##suffix, type, convert, a == b);                      \
    DEFINE_TEST(test_less_##suffix, type, convert, a < b);                        \
    DEFINE_TEST(test_less_or_equal_##suffix, type, convert, a <= b);              \
    DEFINE_TEST(test_less_or_greater_##suffix, type, convert, (a < b) | (a > b)); \
    DEFINE_TEST(test_unordered_##suffix, type, convert, isunordered(a, b))
DEFINE_FLOAT_TESTS(f32, float, (float));
DEFINE_FLOAT_TESTS(ftz_f32, float, simt_flush_f32);
DEFINE_FLOAT_TESTS(f64, double, (double));

#define DEFINE_SELECTION_HANDLER(bits)                                   \
    SIMT_HANDLER(select_##bits, uint##bits##_t, SIMT_AB(uint##bits##_t), \
                 simt_test_lane(SIMT_PREDICATE(operands[3], warp), lane) ? a : b)
DEFINE_SELECTION_HANDLER(32);
DEFINE_SELECTION_HANDLER(64);

#define ROW(syntax, test, variant) SIMT_VARIANT_ROW("setp." syntax, "=pred,T,T", test, variant)
/* A test gives one operator, and inverted its opposite. */
#define ROW_PAIR(operator_name, opposite_name, types, test, variant) \
    ROW(operator_name types, test, variant), ROW(opposite_name types, test, (variant) | INVERTED)

#define INTEGER_ROWS(bits)                                                        \
    ROW_PAIR("eq", "ne", ".b" #bits "|u" #bits "|s" #bits, test_equal_##bits, 0), \
        ROW_PAIR("lt", "ge", ".s" #bits, test_less_s##bits, 0),                   \
        ROW_PAIR("gt", "le", ".s" #bits, test_less_s##bits, SWAPPED),             \
        ROW_PAIR("ge|hs", "lt|lo", ".u" #bits, test_at_least_u##bits, 0),         \
        ROW_PAIR("le|ls", "gt|hi", ".u" #bits, test_at_least_u##bits, SWAPPED)
#define FLOAT_ROWS(types, suffix)                                           \
    ROW_PAIR("eq", "neu", types, test_equal_##suffix, 0),                   \
        ROW_PAIR("lt", "geu", types, test_less_##suffix, 0),                \
        ROW_PAIR("gt", "leu", types, test_less_##suffix, SWAPPED),          \
        ROW_PAIR("le", "gtu", types, test_less_or_equal_##suffix, 0),       \
        ROW_PAIR("ge", "ltu", types, test_less_or_equal_##suffix, SWAPPED), \
        ROW_PAIR("ne", "equ", types, test_less_or_greater_##suffix, 0),     \
        ROW_PAIR("nan", "num", types, test_unordered_##suffix, 0)

static const struct simt_row rows[] = {
    INTEGER_ROWS(32),
    INTEGER_ROWS(64),
    INTEGER_ROWS(16),
    FLOAT_ROWS(".f32", f32),
    FLOAT_ROWS(".ftz.f32", ftz_f32),
    FLOAT_ROWS(".f64", f64),
    SIMT_ROW("selp.b16|u16|s16|b32|u32|s32|f32", "=T,T,T,pred", select_32),
    SIMT_ROW("selp.b64|u64|s64|f64", "=T,T,T,pred", select_64),
};
SIMT_DEFINE_FAMILY(comparison, rows);
