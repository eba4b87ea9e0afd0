/* Warp collectives. When all members are active, the op computes the outputs of the op after it and
   skips that op. Otherwise the lanes leave their operands in the gang's exchange and block, and the
   op after it fetches their results. */
#include "warp_operations.h"

static bool are_all_members_active(const struct simt_gang *gang, const struct simt_value *members)
{
    return members->shape == SHAPE_UNIFORM &&
           mask_is_empty((gang->live & ~gang->active & (uint32_t)members->affine.base) &
                         (simt_mask)(gang->active != 0));
}

static void run_converged(struct simt_gang *gang, const struct simt_op *op)
{
    struct simt_operand data[MAX_DATA_INPUTS];
    for (size_t i = 0; i < MAX_DATA_INPUTS; i++)
        data[i] = get_view(gang, get_operand(gang, op, FIRST_DATA_INPUT + i));
    const simt_mask predicate = get_predicate(get_operand(gang, op, PREDICATE_INPUT));
    const uint32_t members = (uint32_t)get_operand(gang, op, MEMBER_MASK_INPUT)->affine.base;
    struct simt_value *word = get_operand(gang, op + 1, 0), *flag = get_operand(gang, op + 1, 1);
    const struct simt_operand words = begin_output(gang, word, 0, SIZE_MAX);
    const struct simt_operand flags = begin_output(gang, flag, 1, SIZE_MAX);
    SIMT_EACH_BIT(warp, gang->active_warps) {
        const uint32_t active = gang->active[warp];
        const struct warp_operands operands = {active & members ? active & members : active,
                                               predicate[warp],
                                               {SIMT_LANES(uint32_t, data[0], warp),
                                                SIMT_LANES(uint32_t, data[1], warp),
                                                SIMT_LANES(uint32_t, data[2], warp)}};
        SIMT_PREDICATE(flags, warp) =
            apply_collective(op, &operands, SIMT_LANES(uint32_t, words, warp));
    }
    finish_output(gang, word, words);
    finish_output(gang, flag, flags);
}

/* Each lane in range reads the lane at the same distance, so whole vectors move. */
SIMT_INLINE void shift_warp(uint32_t *results, const uint32_t *values, ptrdiff_t distance,
                            uint32_t in_range)
{
    const uint32_t *shifted = values + distance;
    SIMT_EACH_LANE(lane) {
        const uint32_t own = values[lane], other = shifted[lane];
        results[lane] = simt_test_lane(in_range, lane) ? other : own;
    }
}

/* All warps shuffle alike, so the sources are found once. */
static void run_uniform_shuffle(struct simt_gang *gang, const struct simt_op *op)
{
    const struct simt_operand data = get_view(gang, get_operand(gang, op, FIRST_DATA_INPUT));
    struct simt_value *offset = get_operand(gang, op, FIRST_DATA_INPUT + 1);
    struct simt_value *word = get_operand(gang, op + 1, 0), *flag = get_operand(gang, op + 1, 1);
    int32_t sources[SIMT_WARP_SIZE];
    const uint32_t in_range = plan_shuffle(
        get_view(gang, offset).lanes,
        get_view(gang, get_operand(gang, op, FIRST_DATA_INPUT + 2)).lanes, op->operation, sources);
    const ptrdiff_t distance = (ptrdiff_t)(offset->affine.base % SIMT_WARP_SIZE);
    /* There is scratch memory on both sides of this copy, for shift_warp to read. */
    const struct simt_operand copy = {gang->worker->scratch[2], SIZE_MAX};
    SIMT_EACH_BIT(warp, gang->active_warps)
        copy_words(SIMT_LANES(uint32_t, copy, warp), SIMT_LANES(uint32_t, data, warp),
                   SIMT_WARP_SIZE);
    const struct simt_operand words = begin_output(gang, word, 0, SIZE_MAX);
    SIMT_EACH_BIT(warp, gang->active_warps) {
        if (op->operation <= COLLECTIVE_SHUFFLE_DOWN)
            shift_warp(SIMT_LANES(uint32_t, words, warp), SIMT_LANES(uint32_t, copy, warp),
                       op->operation == COLLECTIVE_SHUFFLE_UP ? -distance : distance, in_range);
        else
            permute_warp(SIMT_LANES(uint32_t, words, warp), SIMT_LANES(uint32_t, copy, warp),
                         sources);
    }
    finish_output(gang, word, words);
    const struct simt_operand flags = begin_output(gang, flag, 0, 0);
    SIMT_PREDICATE(flags, 0) = in_range;
    finish_output(gang, flag, flags);
}

static bool is_uniform_shuffle(const struct simt_gang *gang, const struct simt_op *op)
{
    return op->operation <= COLLECTIVE_SHUFFLE_INDEX &&
           (get_operand(gang, op, FIRST_DATA_INPUT + 1)->shape &
            get_operand(gang, op, FIRST_DATA_INPUT + 2)->shape) == SHAPE_UNIFORM;
}

static void complete_exchange(struct simt_gang *gang, size_t warp, uint32_t lanes)
{
    struct simt_exchange *exchange = gang->exchange;
    const size_t first = warp * SIMT_WARP_SIZE;
    const struct warp_operands operands = {
        lanes,
        exchange->predicates[warp],
        {exchange->data[0] + first, exchange->data[1] + first, exchange->data[2] + first}};
    uint32_t results[SIMT_WARP_SIZE] = {0};
    const uint32_t flags =
        apply_collective(exchange->ops[first + find_first_bit(lanes)], &operands, results);
    SIMT_EACH_BIT(lane, lanes)
        exchange->results[first + lane] = results[lane];
    exchange->result_predicates[warp] =
        (exchange->result_predicates[warp] & ~lanes) | (flags & lanes);
    exchange->waiting[warp] &= ~lanes;
    gang->blocked[warp] &= ~lanes;
}

/* Lanes meet if they have the same member mask. */
void simt_update_exchange(struct simt_gang *gang)
{
    const struct simt_exchange *exchange = gang->exchange;
    SIMT_EACH_BIT(warp, mask_get_warps(exchange->waiting)) {
        const uint32_t *member_masks = exchange->member_masks + warp * SIMT_WARP_SIZE;
        for (uint32_t remaining = exchange->waiting[warp]; remaining;) {
            const uint32_t members = member_masks[find_first_bit(remaining)];
            const uint32_t lanes = remaining & find_equal_lanes(member_masks, members);
            remaining &= ~lanes;
            if (!(members & gang->live[warp] & ~lanes))
                complete_exchange(gang, warp, lanes);
        }
    }
}

static void deposit_words(struct simt_gang *gang, uint32_t *words, struct simt_value *value)
{
    struct simt_value target = {.view = {words, SIZE_MAX}, .own_lanes = words, .lane_bytes = 4};
    simt_merge_lanes(gang, &target, get_view(gang, value));
}

static void join_exchange(struct simt_gang *gang, const struct simt_op *op)
{
    if (!gang->exchange)
        gang->exchange = ARENA_NEW(&gang->worker->arena, struct simt_exchange, 1);
    struct simt_exchange *exchange = gang->exchange;
    deposit_words(gang, exchange->member_masks, get_operand(gang, op, MEMBER_MASK_INPUT));
    if (op->operation != COLLECTIVE_SYNCHRONIZE) {
        for (size_t i = 0; i < MAX_DATA_INPUTS; i++)
            deposit_words(gang, exchange->data[i], get_operand(gang, op, FIRST_DATA_INPUT + i));
        exchange->predicates =
            (exchange->predicates & ~gang->active) |
            (get_predicate(get_operand(gang, op, PREDICATE_INPUT)) & gang->active);
    }
    SIMT_EACH_BIT(warp, gang->active_warps)
        SIMT_EACH_BIT(lane, gang->active[warp])
            exchange->ops[warp * SIMT_WARP_SIZE + lane] = op;
    exchange->waiting |= gang->active;
    gang->blocked |= gang->active;
    simt_update_exchange(gang);
    request_scheduling(gang);
}

DEFINE_EXECUTOR(collective)
{
    if (!are_all_members_active(gang, get_operand(gang, op, MEMBER_MASK_INPUT))) {
        join_exchange(gang, op);
        return op + 1;
    }
    if (op->operation == COLLECTIVE_SYNCHRONIZE)
        return op + 1;
    const uint32_t members = (uint32_t)get_operand(gang, op, MEMBER_MASK_INPUT)->affine.base;
    if (is_uniform_shuffle(gang, op))
        run_uniform_shuffle(gang, op);
    else if (op->operation == COLLECTIVE_BALLOT)
        write_warp_values(gang, get_operand(gang, op + 1, 0),
                          get_predicate(get_operand(gang, op, PREDICATE_INPUT)) & gang->active &
                              (members ? members : UINT32_MAX));
    else
        run_converged(gang, op);
    return op + 2;
}

DEFINE_EXECUTOR(collective_result)
{
    struct simt_exchange *exchange = gang->exchange;
    simt_merge_lanes(gang, get_operand(gang, op, 0),
                     (struct simt_operand){exchange->results, SIZE_MAX});
    simt_merge_lanes(gang, get_operand(gang, op, 1),
                     (struct simt_operand){&exchange->result_predicates, SIZE_MAX});
    return op + 1;
}

DEFINE_EXECUTOR(active_mask)
{
    write_warp_values(gang, get_operand(gang, op, 0), gang->active);
    return op + 1;
}
