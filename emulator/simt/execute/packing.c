/* The forms of mov that join and split registers. */
#include "../lanes.h"

#define DEFINE_PACKING(name, whole_type, count, bits)                                         \
    static void join_##name(const struct simt_call *call)                                     \
    {                                                                                         \
        SIMT_EACH_WARP(warp, call) {                                                          \
            whole_type *results = SIMT_LANES(whole_type, call->operands[0], warp);            \
            const uint32_t *parts[count];                                                     \
            for (size_t i = 0; i < (count); i++)                                              \
                parts[i] = SIMT_LANES(uint32_t, call->operands[1 + i], warp);                 \
            SIMT_EACH_LANE(lane) {                                                            \
                whole_type whole = 0;                                                         \
                _Pragma("GCC unroll 4") for (size_t i = 0; i < (count); i++) whole |=         \
                    (whole_type)(parts[i][lane] & UINT32_MAX >> (32 - (bits))) << i * (bits); \
                results[lane] = whole;                                                        \
            }                                                                                 \
        }                                                                                     \
    }                                                                                         \
                                                                                              \
    static void split_##name(const struct simt_call *call)                                    \
    {                                                                                         \
        SIMT_EACH_WARP(warp, call) {                                                          \
            const whole_type *wholes = SIMT_LANES(whole_type, call->operands[count], warp);   \
            for (unsigned i = 0; i < (count); i++) {                                          \
                uint32_t *results = SIMT_LANES(uint32_t, call->operands[i], warp);            \
                SIMT_EACH_LANE(lane)                                                          \
                    results[lane] = (uint32_t)(wholes[lane] >> i * (bits));                   \
            }                                                                                 \
        }                                                                                     \
    }

DEFINE_PACKING(2x32, uint64_t, 2, 32)
DEFINE_PACKING(4x16, uint64_t, 4, 16)
DEFINE_PACKING(2x16, uint32_t, 2, 16)
DEFINE_PACKING(4x8, uint32_t, 4, 8)
DEFINE_PACKING(2x8, uint32_t, 2, 8)

static const struct simt_row rows[] = {
    {"mov.b64", "=T,2b32", join_2x32, 0, 0}, {"mov.b64", "=2b32,T", split_2x32, 0, 0},
    {"mov.b64", "=T,4b16", join_4x16, 0, 0}, {"mov.b64", "=4b16,T", split_4x16, 0, 0},
    {"mov.b32", "=T,2b16", join_2x16, 0, 0}, {"mov.b32", "=2b16,T", split_2x16, 0, 0},
    {"mov.b32", "=T,4b8", join_4x8, 0, 0},   {"mov.b32", "=4b8,T", split_4x8, 0, 0},
    {"mov.b16", "=T,2b8", join_2x8, 0, 0},   {"mov.b16", "=2b8,T", split_2x8, 0, 0},
};

SIMT_DEFINE_FAMILY(packing, rows);
