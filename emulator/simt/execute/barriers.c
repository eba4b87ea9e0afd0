/* A block's barriers. A warp counts as arrived once all its live lanes have, from any branch. */
#include "../values.h"

enum { BARRIER_NUMBER_INPUT, THREAD_COUNT_INPUT, BARRIER_PREDICATE_INPUT };

static void release_barrier(struct simt_block *block, size_t number)
{
    struct simt_barrier *barrier = &block->barriers[number];
    bool has_incomplete_warp = false;
    if (UNLIKELY(block->instrumentation))
        simt_instrumentation->pass_barrier(block, barrier->complete_warps);
    for (size_t i = 0; i < block->gang_count; i++) {
        struct simt_gang *gang = &block->gangs[i];
        const simt_mask warp_bits = {1, 2, 4, 8, 16, 32, 64, 128};
        const simt_mask complete =
            (simt_mask)((warp_bits & barrier->complete_warps >> i * GANG_WARPS) != 0);
        const simt_mask released = barrier->waiting[i] & complete;
        gang->blocked &= ~released;
        const simt_mask woken = (simt_mask)(released != 0);
        gang->barrier_results =
            (gang->barrier_results & ~woken) | (woken & barrier->true_predicate_count);
        barrier->waiting[i] &= ~complete;
        barrier->arrived[i] &= ~complete;
        has_incomplete_warp |= !mask_is_empty(barrier->arrived[i]);
    }
    barrier->complete_warps = barrier->true_predicate_count = 0;
    if (!has_incomplete_warp)
        block->pending_barriers &= ~(1U << number);
}

SIMT_INLINE void update_barrier(struct simt_gang *gang, size_t number)
{
    struct simt_block *block = gang->block;
    struct simt_barrier *barrier = &block->barriers[number];
    const simt_mask arrived = barrier->arrived[gang->index];
    barrier->complete_warps |= (mask_get_warps(arrived) & ~mask_get_warps(gang->live & ~arrived))
                               << gang->first_thread / SIMT_WARP_SIZE;
    const uint32_t thread_count =
        (uint32_t)__builtin_popcount(barrier->complete_warps) * SIMT_WARP_SIZE;
    if (!(block->live_warps & ~barrier->complete_warps) ||
        (barrier->expected_thread_count && thread_count >= barrier->expected_thread_count))
        release_barrier(block, number);
}

void simt_update_barriers(struct simt_gang *gang)
{
    SIMT_EACH_BIT(number, gang->block->pending_barriers)
        update_barrier(gang, number);
}

SIMT_INLINE void arrive_at_barrier(struct simt_gang *gang, const struct simt_op *op,
                                   simt_mask lanes)
{
    struct simt_block *block = gang->block;
    const size_t lane = mask_find_first_lane(lanes);
    const uint64_t number = get_lane(gang, get_operand(gang, op, BARRIER_NUMBER_INPUT), lane);
    const uint64_t thread_count = get_lane(gang, get_operand(gang, op, THREAD_COUNT_INPUT), lane);
    if (number >= BARRIER_COUNT)
        simt_fault(gang, op, lane, SIMT_ILLEGAL_INSTRUCTION, "barrier number %lu is above %d",
                   number, BARRIER_COUNT - 1);
    struct simt_barrier *barrier = &block->barriers[number];
    block->pending_barriers |= 1U << number;
    barrier->expected_thread_count = (uint32_t)thread_count;
    barrier->arrived[gang->index] |= lanes;
    if (op->operation != BARRIER_ARRIVE) {
        barrier->waiting[gang->index] |= lanes;
        gang->blocked |= lanes;
    }
    if (op->operation == BARRIER_COUNT_PREDICATES) {
        const simt_mask votes =
            lanes & get_predicate(get_operand(gang, op, BARRIER_PREDICATE_INPUT));
        for (size_t warp = 0; warp < GANG_WARPS; warp++)
            barrier->true_predicate_count += (uint32_t)__builtin_popcount(votes[warp]);
    }
    update_barrier(gang, number);
}

SIMT_INLINE bool is_whole_block(const struct simt_gang *gang)
{
    return gang->block->gang_count == 1 && !gang->groups.count && !gang->block->pending_barriers;
}

DEFINE_EXECUTOR(barrier)
{
    const struct simt_value *number = get_operand(gang, op, BARRIER_NUMBER_INPUT);
    const struct simt_value *thread_count = get_operand(gang, op, THREAD_COUNT_INPUT);
    if ((number->shape & thread_count->shape) == SHAPE_UNIFORM && !thread_count->affine.base) {
        if (is_whole_block(gang) && op->operation == BARRIER_SYNCHRONIZE &&
            number->affine.base < BARRIER_COUNT)
            return op + 1;
        arrive_at_barrier(gang, op, gang->active);
    } else {
        SIMT_EACH_BIT(warp, gang->active_warps) {
            simt_mask lanes = {0};
            lanes[warp] = gang->active[warp];
            arrive_at_barrier(gang, op, lanes);
        }
    }
    if (gang->groups.count || !mask_is_empty(gang->blocked))
        request_scheduling(gang);
    return op + 1;
}

DEFINE_EXECUTOR(barrier_result)
{
    write_warp_values(gang, get_operand(gang, op, 0), gang->barrier_results);
    return op + 1;
}
