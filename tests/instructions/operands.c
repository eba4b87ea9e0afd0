/* Edge-case and seeded random operands. Any change here invalidates the recordings. */
#include "instructions.h"

#include <math.h>
#include <string.h>

enum { EDGE_COUNT = 32, EDGE_PAIR_COUNT = EDGE_COUNT * EDGE_COUNT, WARP_SIZE = 32 };

static const struct operand_type types[] = {
    {"pred ", PREDICATES, 1, 1, 0},
    {"b16 u16 s16 u8 s8 e4m3x2 e5m2x2 ", INTEGERS, 16, 16, 0},
    {"b32 u32 s32 ", INTEGERS, 32, 32, 0},
    {"b64 u64 s64 ", INTEGERS, 64, 64, 0},
    {"u16x2 s16x2 ", INTEGERS, 32, 16, 0},
    {"count ", BIT_COUNTS, 32, 32, 0},
    {"f16 ", FLOATS, 16, 16, 10},
    {"f16x2 ", FLOATS, 32, 16, 10},
    {"bf16 ", FLOATS, 16, 16, 7},
    {"bf16x2 ", FLOATS, 32, 16, 7},
    {"f32 tf32 ", FLOATS, 32, 32, 23},
    {"f64 ", FLOATS, 64, 64, 52},
    {"e4m3x4 ", FLOATS, 32, 8, 3},
    {"e5m2x4 ", FLOATS, 32, 8, 2},
};
enum { TYPE_COUNT = sizeof types / sizeof *types };

struct generator {
    const struct operand_type *type;
    unsigned position;
    uint64_t state;
};

const struct operand_type *operands_find_type(const char *name, size_t length)
{
    for (const struct operand_type *type = types; type < types + TYPE_COUNT; type++)
        for (const char *alias = type->names; *alias; alias = strchr(alias, ' ') + 1)
            if (!strncmp(alias, name, length) && alias[length] == ' ')
                return type;
    return NULL;
}

size_t operands_get_column_index(const struct operand_type *type, unsigned position)
{
    return (size_t)(type - types) * MAX_SOURCE_COUNT + position;
}

size_t operands_get_column_count(void)
{
    return (size_t)TYPE_COUNT * MAX_SOURCE_COUNT;
}

static uint64_t make_mask(uint64_t bit_count)
{
    return bit_count < 64 ? (UINT64_C(1) << bit_count) - 1 : UINT64_MAX;
}

/* SplitMix64 */
static uint64_t draw_bits(struct generator *generator)
{
    uint64_t bits = generator->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static int draw_between(struct generator *generator, int minimum, int maximum)
{
    return minimum + (int)(draw_bits(generator) % (unsigned)(maximum - minimum + 1));
}

/* Random leading bits and then zeros, give or take 1: rounding ties and their neighbors. */
static uint64_t draw_near_tie(struct generator *generator, unsigned bit_count)
{
    uint64_t low_bits = make_mask((unsigned)draw_between(generator, 0, (int)bit_count));
    uint64_t bits = draw_bits(generator) & ~low_bits;
    return (bits + (uint64_t)(draw_between(generator, -2, 2) / 2)) & make_mask(bit_count);
}

static uint64_t get_exponent_mask(const struct operand_type *type)
{
    return make_mask(type->element_bits - 1 - type->mantissa_bits);
}

static uint64_t get_float_edge(const struct generator *generator, unsigned index)
{
    const struct operand_type *type = generator->type;
    uint64_t unit = UINT64_C(1) << type->mantissa_bits, quiet_bit = unit / 2;
    uint64_t infinity = get_exponent_mask(type) * unit, one = get_exponent_mask(type) / 2 * unit;
    uint64_t payload =
        ((0x123456789abcdU + generator->position * 0x1111111111112U) % quiet_bit) | 1;
    const uint64_t magnitudes[EDGE_COUNT / 2] = {0,
                                                 1,
                                                 unit - 1,
                                                 unit,
                                                 unit + 1,
                                                 one - unit,
                                                 one - 1,
                                                 one,
                                                 one + 1,
                                                 one + unit / 2,
                                                 one + unit + unit / 4,
                                                 infinity - 1,
                                                 infinity,
                                                 infinity | payload,
                                                 infinity | quiet_bit,
                                                 infinity | quiet_bit | payload};
    return magnitudes[index / 2] | index % 2 * (infinity + unit);
}

static uint64_t get_edge(const struct generator *generator, unsigned index)
{
    static const uint32_t counts[EDGE_COUNT] = {
        0,  1,  2,   3,   4,   5,   7,       8,          9,          15,        16,
        17, 23, 24,  30,  31,  32,  33,      40,         48,         62,        63,
        64, 65, 128, 255, 256, 264, 0x10001, 0x80000000, 0xfffffffe, 0xffffffff};
    uint64_t sign = make_mask(generator->type->element_bits - 1) + 1;
    const uint64_t integers[EDGE_COUNT / 2] = {
        0,      1,        2,         31,         0x7f,       0x80,     0xff,     0x7fff,
        0xffff, 0x7fffff, 0x1000001, 0x7fffffff, 0xffffffff, sign / 2, sign - 2, sign - 1};
    if (generator->type->distribution == FLOATS)
        return get_float_edge(generator, index);
    if (generator->type->distribution == BIT_COUNTS)
        return counts[index];
    return index % 2 ? ~integers[index / 2] : integers[index / 2];
}

static uint64_t draw_edge(struct generator *generator)
{
    return get_edge(generator, (unsigned)draw_between(generator, 0, EDGE_COUNT - 1));
}

/* A warp has one range of exponents, so that sums and matrix products cancel and round. */
static int draw_exponent(struct generator *generator, unsigned warp_index, int bias)
{
    static const int ranges[][2] = {{-1, 1},   {-4, 4}, {-12, 12},    {-2, 33},   {28, 65},
                                    {-27, -5}, {6, 17}, {-152, -124}, {-76, -62}, {124, 129}};
    enum { RANGE_COUNT = sizeof ranges / sizeof *ranges };
    unsigned index = warp_index % (RANGE_COUNT + 3);
    if (index == RANGE_COUNT)
        return draw_between(generator, -bias, bias);
    if (index > RANGE_COUNT && generator->position != 1)
        return (index % 2 ? -bias : bias - 2) + draw_between(generator, 0, 2);
    const int *range = ranges[index < RANGE_COUNT ? index : 0];
    int exponent = draw_between(generator, range[0], range[1]);
    return exponent < -bias || exponent > bias ? exponent % (bias / 2 + 1) : exponent;
}

static uint64_t draw_float(struct generator *generator, unsigned warp_index)
{
    const struct operand_type *type = generator->type;
    int bias = (int)(get_exponent_mask(type) / 2);
    int exponent = draw_exponent(generator, warp_index, bias) + bias;
    uint64_t mantissa = warp_index % 2 ? draw_near_tie(generator, type->mantissa_bits)
                                       : draw_bits(generator) & make_mask(type->mantissa_bits);
    uint64_t sign = draw_bits(generator) << (type->element_bits - 1);
    return sign | (uint64_t)exponent << type->mantissa_bits | mantissa;
}

static uint64_t draw_integer(struct generator *generator, unsigned warp_index)
{
    int bit_count = draw_between(generator, 1, (int)generator->type->element_bits);
    uint64_t magnitude = draw_near_tie(generator, (unsigned)bit_count);
    if (warp_index % 2)
        return draw_bits(generator);
    return draw_bits(generator) % 2 ? magnitude : -magnitude;
}

static uint64_t draw_element(struct generator *generator, unsigned sample_index, bool is_lowest)
{
    unsigned warp_index = sample_index / WARP_SIZE;
    if (generator->type->distribution == PREDICATES)
        return draw_bits(generator);
    if (sample_index < EDGE_PAIR_COUNT && generator->position < 2 && is_lowest)
        return get_edge(generator, generator->position ? warp_index : sample_index % EDGE_COUNT);
    if (sample_index < EDGE_PAIR_COUNT || (warp_index % 8 == 0 && draw_bits(generator) % 8 == 0))
        return draw_edge(generator);
    if (generator->type->distribution == BIT_COUNTS)
        return (uint64_t)draw_between(generator, 0, warp_index % 2 ? 31 : 70);
    if (generator->type->distribution == INTEGERS)
        return draw_integer(generator, warp_index);
    /* Mostly zeros in the last warps, so that a matrix product has few terms. */
    if (sample_index >= SAMPLE_COUNT - 8 * WARP_SIZE && draw_bits(generator) % 4)
        return draw_bits(generator) % 8 ? 0 : draw_edge(generator);
    return draw_float(generator, warp_index);
}

void operands_fill_column(size_t column_index, column values)
{
    const struct operand_type *type = &types[column_index / MAX_SOURCE_COUNT];
    struct generator generator = {type, (unsigned)column_index % MAX_SOURCE_COUNT,
                                  column_index << 32};
    for (unsigned i = 0; i < SAMPLE_COUNT; i++) {
        values[i] = 0;
        for (unsigned shift = 0; shift < type->register_bits; shift += type->element_bits)
            values[i] |= (draw_element(&generator, i, !shift) & make_mask(type->element_bits))
                         << shift;
    }
}

double operands_decode_float(const struct operand_type *type, uint64_t bits)
{
    uint64_t exponent_mask = get_exponent_mask(type), unit = UINT64_C(1) << type->mantissa_bits;
    uint64_t exponent = bits / unit & exponent_mask, mantissa = bits % unit;
    double sign = bits >> (type->element_bits - 1) & 1 ? -1 : 1;
    if (exponent == exponent_mask)
        return mantissa ? NAN : sign * INFINITY;
    return sign * ldexp((double)(exponent ? unit + mantissa : 2 * mantissa),
                        (int)exponent - (int)(exponent_mask / 2 + type->mantissa_bits));
}
