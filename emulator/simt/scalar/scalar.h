/* The rare forms of instructions, as functions of one lane. They are compiled once. */
#pragma once

#include "../arithmetic/elementwise.h"

struct simt_lane {
    const struct simt_form *form;
    /* Each source is extended to 64 bits: with its sign if its type is signed, else with zeros. */
    union {
        uint64_t sources[5];
        struct {
            uint64_t a, b, c, d, e;
        };
    };
    uint64_t second_result;
};

typedef uint64_t simt_lane_function(struct simt_lane *lane);

void simt_map_active_lanes(const struct simt_call *call, simt_lane_function *function);

/* Defines the handler name. The body of its lane function follows, and returns the first result. */
#define SIMT_SCALAR_HANDLER(name)                    \
    static simt_lane_function name##_in_lane;        \
    static void name(const struct simt_call *call)   \
    {                                                \
        simt_map_active_lanes(call, name##_in_lane); \
    }                                                \
    static uint64_t name##_in_lane(struct simt_lane *lane)

unsigned simt_get_type_bits(enum ptx_type type);
bool simt_is_signed_type(enum ptx_type type);

static inline bool simt_lane_has_modifier(const struct simt_lane *lane, enum simt_modifier modifier)
{
    return lane->form->modifiers >> modifier & 1;
}

static inline uint64_t simt_make_mask(uint64_t bit_count)
{
    return bit_count < 64 ? (UINT64_C(1) << bit_count) - 1 : UINT64_MAX;
}

/* The value of the low bit_count bits, for a bit_count from 1 to 64. */
static inline simt_int128 simt_extend_bits(uint64_t bits, unsigned bit_count, bool is_signed)
{
    uint64_t sign_bit = (uint64_t)is_signed << ((bit_count - 1) & 63);
    return (simt_int128)((bits & simt_make_mask(bit_count)) ^ sign_bit) - sign_bit;
}

static inline simt_int128 simt_saturate_integer(simt_int128 value, unsigned bit_count,
                                                bool is_signed)
{
    simt_int128 maximum = simt_make_mask(bit_count - is_signed);
    simt_int128 minimum = is_signed ? ~maximum : 0;
    return SIMT_MAX(minimum, SIMT_MIN(value, maximum));
}

/* The value of an integer source. */
static inline simt_int128 simt_get_source_value(const struct simt_lane *lane, unsigned index)
{
    enum ptx_type type = lane->form->operand_types[lane->form->output_count + index];
    return simt_extend_bits(lane->sources[index], 64, simt_is_signed_type(type));
}
