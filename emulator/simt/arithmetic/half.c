/* f16 and bf16 arithmetic, in float. A scalar form runs as the packed one, and its high halves are
   ignored. Rounding twice is exact for sums and products, since float has over twice the digits. */
#include "half.h"
#include "exponential.h"

enum { ELEMENT_COUNT = 2 * SIMT_WARP_SIZE };
enum operation {
    EXP2,
    TANH,
    ADD,
    SUBTRACT,
    MULTIPLY,
    MULTIPLY_ADD,
    NEGATE,
    ABSOLUTE,
    MINIMUM,
    MAXIMUM
};

typedef float elements[ELEMENT_COUNT];
#define EACH_ELEMENT(index) SIMT_EACH_ELEMENT(index, ELEMENT_COUNT)

static bool is_bf16(const struct simt_call *call)
{
    return call->form->types[0] == PTX_BF16 || call->form->types[0] == PTX_BF16X2;
}

static void flush_elements(const struct simt_call *call, elements values)
{
    const float threshold = is_bf16(call) ? FLT_MIN : 0x1p-14F;
    EACH_ELEMENT(i)
        values[i] = simt_flush_below(values[i], threshold);
}

static void read_source(const struct simt_call *call, size_t index, size_t warp, elements values)
{
    const uint16_t *halves = (uint16_t *)SIMT_LANES(uint32_t, call->operands[index], warp);
    if (is_bf16(call))
        EACH_ELEMENT(i)
            values[i] = simt_widen_bf16(halves[i]);
    else
        simt_widen_f16_array(values, halves, ELEMENT_COUNT);
    if (simt_has_modifier(call, SIMT_FTZ))
        flush_elements(call, values);
}

/* Rounds to odd, so that a second rounding to fewer digits is correct. error has the sign of the
   exact result minus sum. */
SIMT_INLINE float round_to_odd(float sum, float error)
{
    uint32_t bits = simt_encode_f32(sum), is_rounded_away = (bits ^ simt_encode_f32(error)) >> 31;
    return simt_decode_f32(fabsf(error) > 0 ? (bits - is_rounded_away) | 1 : bits);
}

/* The product is exact, and the error is that of the sum, by Knuth's TwoSum. */
SIMT_INLINE float multiply_add_f16(float a, float b, float c)
{
    float product = a * b, sum = product + c, rounded_c = sum - product;
    return round_to_odd(sum, (product - (sum - rounded_c)) + (c - rounded_c));
}

/* A product of bf16 can be below the range of float, so the error is a scaled double. It is exact
   whenever sum is a tie. */
SIMT_INLINE float multiply_add_bf16(float a, float b, float c)
{
    float sum = fmaf(a, b, c), error = (float)(((double)a * b - sum + c) * 0x1p160);
    return round_to_odd(sum, (simt_encode_f32(sum) & 0xffff) == 0x8000 ? error : 0);
}

#define COMPUTE(expression)                             \
    EACH_ELEMENT(i) {                                   \
        results[i] = simt_canonicalize_f32(expression); \
    }                                                   \
    return

/* NOLINTBEGIN(clang-analyzer-core.*): the operation reads only the sources that its row has. */
static void compute_elements(const struct simt_call *call, elements results, const elements a,
                             const elements b, const elements c)
{
    switch ((enum operation)call->form->variant) {
    case EXP2:
        COMPUTE(simt_compute_exp2(a[i]));
    case TANH:
        COMPUTE(simt_compute_tanh(a[i]));
    case ADD:
        COMPUTE(a[i] + b[i]);
    case SUBTRACT:
        COMPUTE(a[i] - b[i]);
    case MULTIPLY:
        COMPUTE(a[i] * b[i]);
    case NEGATE:
        COMPUTE(-a[i]);
    case ABSOLUTE:
        COMPUTE(fabsf(a[i]));
    case MINIMUM:
        COMPUTE(simt_get_minimum_f32(a[i], b[i]));
    case MAXIMUM:
        COMPUTE(simt_get_maximum_f32(a[i], b[i]));
    case MULTIPLY_ADD:
        if (is_bf16(call)) {
            COMPUTE(multiply_add_bf16(a[i], b[i], c[i]));
        }
        COMPUTE(multiply_add_f16(a[i], b[i], c[i]));
    }
}

/* NOLINTEND(clang-analyzer-core.*) */

static void write_result(const struct simt_call *call, size_t warp, elements values)
{
    uint16_t *halves = (uint16_t *)SIMT_LANES(uint32_t, call->operands[0], warp);
    if (simt_has_modifier(call, SIMT_FTZ))
        flush_elements(call, values);
    if (simt_has_modifier(call, SIMT_SAT))
        EACH_ELEMENT(i)
            values[i] = simt_saturate_f32(values[i]);
    if (simt_has_modifier(call, SIMT_RELU))
        EACH_ELEMENT(i)
            values[i] = values[i] <= 0 ? 0 : values[i];
    if (is_bf16(call))
        EACH_ELEMENT(i)
            halves[i] = (uint16_t)simt_narrow_to_bf16(values[i]);
    else
        simt_narrow_to_f16_array(halves, values, ELEMENT_COUNT);
}

static void compute_halves(const struct simt_call *call)
{
    _Alignas(64) elements operands[4];
    SIMT_EACH_WARP(warp, call) {
        for (size_t i = 1; i < call->form->operand_count; i++)
            read_source(call, i, warp, operands[i]);
        compute_elements(call, operands[0], operands[1], operands[2], operands[3]);
        write_result(call, warp, operands[0]);
    }
}

static void convert_f16_to_f32(const struct simt_call *call)
{
    SIMT_EACH_WARP(warp, call) {
        const uint32_t *source = SIMT_LANES(uint32_t, call->operands[1], warp);
        float *results = SIMT_LANES(float, call->operands[0], warp);
        uint16_t halves[SIMT_WARP_SIZE];
        SIMT_EACH_LANE(lane)
            halves[lane] = (uint16_t)source[lane];
        simt_widen_f16_array(results, halves, SIMT_WARP_SIZE);
        SIMT_EACH_LANE(lane)
            results[lane] = simt_canonicalize_f32(results[lane]);
    }
}

/* The only source of the scalar form fills both halves. */
static void convert_f32_to_f16(const struct simt_call *call)
{
    SIMT_EACH_WARP(warp, call) {
        const float *high = SIMT_LANES(float, call->operands[1], warp);
        const float *low = SIMT_LANES(float, call->operands[call->form->operand_count - 1], warp);
        elements values;
        SIMT_EACH_LANE(lane) {
            values[2 * lane] = simt_canonicalize_f32(low[lane]);
            values[2 * lane + 1] = simt_canonicalize_f32(high[lane]);
        }
        simt_narrow_to_f16_array((uint16_t *)SIMT_LANES(uint32_t, call->operands[0], warp), values,
                                 ELEMENT_COUNT);
    }
}

SIMT_HANDLER(convert_bf16_to_f32, float, SIMT_A(uint32_t), simt_widen_bf16(a));
SIMT_HANDLER(convert_f32_to_bf16, uint32_t, SIMT_A(float), simt_narrow_to_bf16(a));
SIMT_HANDLER(convert_f32_to_bf16x2, uint32_t, SIMT_AB(float),
             simt_narrow_to_bf16(a) << 16 | simt_narrow_to_bf16(b));

#define ROWS(syntax, f16_modifiers, signature, operation)                                      \
    SIMT_VARIANT_ROW(syntax f16_modifiers ".f16|f16x2", signature, compute_halves, operation), \
        SIMT_VARIANT_ROW(syntax ".bf16|bf16x2", signature, compute_halves, operation)

static const struct simt_row rows[] = {
    ROWS("add.rn?", ".ftz?.sat?", "=T,T,T", ADD),
    ROWS("sub.rn?", ".ftz?.sat?", "=T,T,T", SUBTRACT),
    ROWS("mul.rn?", ".ftz?.sat?", "=T,T,T", MULTIPLY),
    ROWS("fma.rn.relu?.oob?", ".ftz?.sat?", "=T,T,T,T", MULTIPLY_ADD),
    ROWS("tanh.approx", "", "=T,T", TANH),
    SIMT_VARIANT_ROW("ex2.approx.f16|f16x2", "=T,T", compute_halves, EXP2),
    SIMT_VARIANT_ROW("ex2.approx.ftz.bf16|bf16x2", "=T,T", compute_halves, EXP2),
    ROWS("neg", ".ftz?", "=T,T", NEGATE),
    ROWS("abs", ".ftz?", "=T,T", ABSOLUTE),
    ROWS("min", ".ftz?", "=T,T,T", MINIMUM),
    ROWS("max", ".ftz?", "=T,T,T", MAXIMUM),
    SIMT_ROW("cvt.f32.f16", "=T,U", convert_f16_to_f32),
    SIMT_ROW("cvt.rn.f16.f32", "=T,U", convert_f32_to_f16),
    SIMT_ROW("cvt.rn.f16x2.f32", "=T,U,U", convert_f32_to_f16),
    SIMT_ROW("cvt.f32.bf16", "=T,U", convert_bf16_to_f32),
    SIMT_ROW("cvt.rn.bf16.f32", "=T,U", convert_f32_to_bf16),
    SIMT_ROW("cvt.rn.bf16x2.f32", "=T,U,U", convert_f32_to_bf16x2),
};
SIMT_DEFINE_FAMILY(half, rows);
