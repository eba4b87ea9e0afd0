/* What shfl, vote, match, redux and elect compute for the participating lanes of one warp. */
#pragma once

#include "atomic_operations.h"

struct warp_operands {
    uint32_t lanes, predicate;
    const uint32_t *data[MAX_DATA_INPUTS];
};

SIMT_INLINE void permute_warp(uint32_t *results, const uint32_t *values, const int32_t *sources)
{
#pragma GCC unroll 8
    for (size_t lane = 0; lane < SIMT_WARP_SIZE; lane++)
        results[lane] = values[sources[lane]];
}

/* Finds the lane that each lane reads. Returns the lanes whose source is in range. */
SIMT_INLINE uint32_t find_sources(const uint32_t *offsets, const uint32_t *controls,
                                  enum collective_operation operation, int32_t *sources)
{
    int32_t is_in_range[SIMT_WARP_SIZE];
    SIMT_VECTORIZE
    for (int32_t lane = 0; lane < SIMT_WARP_SIZE; lane++) {
        const int32_t offset = (int32_t)(offsets[lane] & 31),
                      segment = (int32_t)(controls[lane] >> 8 & 31);
        const int32_t bound = (lane & segment) | ((int32_t)(controls[lane] & 31) & ~segment);
        const int32_t source = operation == COLLECTIVE_SHUFFLE_UP     ? lane - offset
                               : operation == COLLECTIVE_SHUFFLE_DOWN ? lane + offset
                               : operation == COLLECTIVE_SHUFFLE_BUTTERFLY
                                   ? lane ^ offset
                                   : (lane & segment) | (offset & ~segment);
        const bool is_valid =
            operation == COLLECTIVE_SHUFFLE_UP ? source >= bound : source <= bound;
        is_in_range[lane] = -is_valid;
        sources[lane] = is_valid ? source : lane;
    }
    return simt_pack_predicate(is_in_range);
}

static inline uint32_t plan_shuffle(const uint32_t *offsets, const uint32_t *controls,
                                    enum collective_operation operation, int32_t *sources)
{
    if (operation == COLLECTIVE_SHUFFLE_UP)
        return find_sources(offsets, controls, COLLECTIVE_SHUFFLE_UP, sources);
    if (operation == COLLECTIVE_SHUFFLE_DOWN)
        return find_sources(offsets, controls, COLLECTIVE_SHUFFLE_DOWN, sources);
    if (operation == COLLECTIVE_SHUFFLE_BUTTERFLY)
        return find_sources(offsets, controls, COLLECTIVE_SHUFFLE_BUTTERFLY, sources);
    return find_sources(offsets, controls, COLLECTIVE_SHUFFLE_INDEX, sources);
}

/* results may be one of the data arrays. */
static inline uint32_t shuffle(const struct simt_op *op, const struct warp_operands *operands,
                               uint32_t *results)
{
    uint32_t values[SIMT_WARP_SIZE];
    int32_t sources[SIMT_WARP_SIZE];
    const uint32_t in_range =
        plan_shuffle(operands->data[1], operands->data[2], op->operation, sources);
    copy_words(values, operands->data[0], SIMT_WARP_SIZE);
    permute_warp(results, values, sources);
    return in_range;
}

SIMT_INLINE uint32_t find_equal_lanes(const uint32_t *words, uint32_t word)
{
    int32_t is_equal[SIMT_WARP_SIZE];
    SIMT_EACH_LANE(lane)
        is_equal[lane] = -(words[lane] == word);
    return simt_pack_predicate(is_equal);
}

/* Returns the lanes whose 64-bit value, in the first two data arrays, equals lane's. */
SIMT_INLINE uint32_t find_matches(const struct warp_operands *operands, size_t lane)
{
    return operands->lanes & find_equal_lanes(operands->data[0], operands->data[0][lane]) &
           find_equal_lanes(operands->data[1], operands->data[1][lane]);
}

static inline uint32_t match_any(const struct warp_operands *operands, uint32_t *results)
{
    uint32_t matches[SIMT_WARP_SIZE] = {0};
    SIMT_EACH_BIT(lane, operands->lanes)
        matches[lane] = find_matches(operands, lane);
    copy_words(results, matches, SIMT_WARP_SIZE);
    return 0;
}

static inline uint32_t reduce(const struct simt_op *op, const struct warp_operands *operands)
{
    uint64_t result = operands->data[0][find_first_bit(operands->lanes)];
    SIMT_EACH_BIT(lane, operands->lanes & (operands->lanes - 1))
        result = apply_integer_atomic(op->operation - COLLECTIVE_REDUCE, sizeof(uint32_t),
                                      op->is_signed, result, operands->data[0][lane], 0);
    return (uint32_t)result;
}

SIMT_INLINE uint32_t broadcast(uint32_t *results, uint32_t word, uint32_t predicate)
{
    SIMT_EACH_LANE(lane)
        results[lane] = word;
    return predicate;
}

/* Writes all 32 results, and returns the predicate result. */
static inline uint32_t apply_collective(const struct simt_op *op,
                                        const struct warp_operands *operands, uint32_t *results)
{
    const uint32_t lanes = operands->lanes, votes = operands->predicate & lanes;
    switch (op->operation) {
    case COLLECTIVE_SYNCHRONIZE:
        return 0;
    case COLLECTIVE_SHUFFLE_UP:
    case COLLECTIVE_SHUFFLE_DOWN:
    case COLLECTIVE_SHUFFLE_BUTTERFLY:
    case COLLECTIVE_SHUFFLE_INDEX:
        return shuffle(op, operands, results);
    case COLLECTIVE_VOTE_ALL:
        return votes == lanes ? lanes : 0;
    case COLLECTIVE_VOTE_ANY:
        return votes ? lanes : 0;
    case COLLECTIVE_VOTE_UNIFORM:
        return !votes || votes == lanes ? lanes : 0;
    case COLLECTIVE_BALLOT:
        return broadcast(results, votes, 0);
    case COLLECTIVE_MATCH_ANY:
        return match_any(operands, results);
    case COLLECTIVE_MATCH_ALL: {
        const uint32_t matches = find_matches(operands, find_first_bit(lanes)) == lanes ? lanes : 0;
        return broadcast(results, matches, matches);
    }
    case COLLECTIVE_ELECT:
        return broadcast(results, (uint32_t)find_first_bit(lanes), lanes & -lanes);
    default:
        return broadcast(results, reduce(op, operands), 0);
    }
}
