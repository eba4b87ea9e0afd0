/* Barriers, warp collectives and fences: the order that they give, and their misuse.

   A barrier does not wait for threads that have exited, and returning early is common in correct
   code. A thread has skipped a barrier only if it went on to access memory in the code after it. */
#include "block_state.h"
#include "report.h"
#include "support.h"

#include <stdlib.h>

enum { THREAD_COUNT_INPUT = 1 };

static const struct simt_op *execute_original(struct simt_gang *gang, const struct simt_op *op)
{
    return get_checks(gang->frame->code, op)->execute(gang, op);
}

static shadow_cell make_event_cell(const struct block_state *state, const struct gang_event *event)
{
    return cell_make(state->order.tick, get_checks(event->code, event->op)->site,
                     event->first_thread + (uint32_t)mask_find_first_lane(event->lanes));
}

static void report_events(const struct block_state *state, enum finding_kind kind,
                          const struct gang_event *current, const struct gang_event *previous)
{
    report_finding(&(struct finding){.kind = kind,
                                     .current = make_event_cell(state, current),
                                     .previous = previous ? make_event_cell(state, previous) : 0});
}

/* Follows forward edges only. Ops are in topological order, so one pass is enough. */
static bool is_reachable(const struct op_checks *checks, uint32_t from, uint32_t to)
{
    bool *is_reached = sanitizer_allocate(to - from + 1);
    is_reached[0] = true;
    for (uint32_t i = from; i < to; i++)
        for (size_t k = 0; is_reached[i - from] && k < COUNT_OF(checks->successors); k++)
            if (checks[i].successors[k] > i && checks[i].successors[k] <= to)
                is_reached[checks[i].successors[k] - from] = true;
    const bool result = is_reached[to - from];
    free(is_reached);
    return result;
}

static void check_skipped(struct block_state *state, enum finding_kind kind,
                          const struct gang_event *arrival, const struct gang_event *access)
{
    const struct simt_code *code = arrival->code;
    if (code != access->code || access->op <= arrival->op ||
        (state->unreachable.from == arrival->op && state->unreachable.to == access->op))
        return;
    if (is_reachable(code->instrumentation, (uint32_t)(arrival->op - code->ops),
                     (uint32_t)(access->op - code->ops))) {
        report_events(state, kind, arrival, access);
    } else {
        state->unreachable.from = arrival->op;
        state->unreachable.to = access->op;
    }
}

void synchronization_check_barrier(struct block_state *state)
{
    if (state->barrier_arrival.op && state->exited_access.op)
        check_skipped(state, FINDING_SKIPPED_BARRIER, &state->barrier_arrival,
                      &state->exited_access);
}

static void record_arrival(struct block_state *state, const struct gang_event *event)
{
    const struct gang_event *first = &state->barrier_arrival;
    const struct op_checks *checks = get_checks(event->code, event->op);
    if (!first->op)
        state->barrier_arrival = *event;
    else if (checks->is_aligned && get_checks(first->code, first->op)->is_aligned &&
             checks->site != get_checks(first->code, first->op)->site)
        report_events(state, FINDING_DIFFERENT_BARRIERS, event, first);
}

/* A gang that is the whole block passes a barrier without the executor's hook. */
const struct simt_op *sanitizer_execute_barrier(struct simt_gang *gang, const struct simt_op *op)
{
    struct block_state *state = block_state_get(gang);
    const struct gang_event event = make_event(gang, op);
    const struct simt_value *thread_count = get_operand(gang, op, THREAD_COUNT_INPUT);
    if (thread_count->shape == SHAPE_UNIFORM && !thread_count->affine.base)
        record_arrival(state, &event);
    const struct simt_op *next = execute_original(gang, op);
    if (state->barrier_arrival.op && !gang->block->pending_barriers)
        block_state_pass_barrier(gang->block, gang->block->live_warps);
    return next;
}

static void check_waiting_lanes(struct block_state *state, const struct simt_gang *gang,
                                struct gang_event access)
{
    const struct simt_exchange *exchange = gang->exchange;
    const simt_mask exiting_lanes = access.lanes;
    SIMT_EACH_BIT(warp, mask_get_warps(exchange->waiting) & mask_get_warps(exiting_lanes)) {
        const size_t lane = warp * SIMT_WARP_SIZE + find_first_bit(exchange->waiting[warp]);
        struct gang_event arrival = {access.code, exchange->ops[lane], {0}, gang->first_thread};
        arrival.lanes[warp] = exchange->waiting[warp];
        access.lanes = (simt_mask){0};
        access.lanes[warp] = exiting_lanes[warp] & exchange->member_masks[lane];
        if (access.lanes[warp] && (uintptr_t)arrival.op >= (uintptr_t)access.code->ops)
            check_skipped(state, FINDING_SKIPPED_COLLECTIVE, &arrival, &access);
    }
}

const struct simt_op *sanitizer_execute_exit(struct simt_gang *gang, const struct simt_op *op)
{
    struct block_state *state = block_state_get(gang);
    struct gang_event access = state->last_accesses[gang->index];
    access.lanes &= gang->active;
    if (access.op && !mask_is_empty(access.lanes)) {
        state->exited_access = access;
        if (gang->exchange)
            check_waiting_lanes(state, gang, access);
    }
    return execute_original(gang, op);
}

static void synchronize_lanes(struct block_state *state, const struct simt_gang *gang, size_t warp,
                              uint32_t members)
{
    ordering_synchronize_lanes(&state->order, gang->first_thread / SIMT_WARP_SIZE + warp, members,
                               !(gang->launched[warp] & ~members));
}

static uint32_t find_lanes_with_mask(const struct simt_gang *gang, const struct simt_value *masks,
                                     size_t warp, uint32_t members)
{
    uint32_t lanes = 0;
    if (masks->shape == SHAPE_UNIFORM)
        return gang->active[warp];
    SIMT_EACH_BIT(lane, gang->active[warp])
        lanes |= (uint32_t)(get_lane(gang, masks, warp * SIMT_WARP_SIZE + lane) == members) << lane;
    return lanes;
}

static void check_warp_collective(struct block_state *state, const struct simt_gang *gang,
                                  const struct simt_op *op, size_t warp)
{
    const struct simt_value *masks = get_operand(gang, op, MEMBER_MASK_INPUT);
    for (uint32_t remaining = gang->active[warp], lanes; remaining; remaining &= ~lanes) {
        const uint32_t members =
            (uint32_t)get_lane(gang, masks, warp * SIMT_WARP_SIZE + find_first_bit(remaining));
        lanes = find_lanes_with_mask(gang, masks, warp, members);
        if (members && lanes & ~members) {
            struct gang_event event = {gang->frame->code, op, {0}, gang->first_thread};
            event.lanes[warp] = lanes & ~members;
            report_events(state, FINDING_LANE_OUTSIDE_MASK, &event, NULL);
        }
        if (op->operation == COLLECTIVE_SYNCHRONIZE)
            synchronize_lanes(state, gang, warp, members);
    }
}

/* Each arrival at a __syncwarp orders all its members, so the last one gives the full order.
   Shuffles and votes order no memory. */
const struct simt_op *sanitizer_execute_collective(struct simt_gang *gang, const struct simt_op *op)
{
    struct block_state *state = block_state_get(gang);
    if (op->operation == COLLECTIVE_SYNCHRONIZE)
        ordering_advance_tick(&state->order);
    SIMT_EACH_BIT(warp, gang->active_warps)
        check_warp_collective(state, gang, op, warp);
    return execute_original(gang, op);
}

/* Which lane accesses an element of a matrix is unspecified, so all lanes follow the access. */
const struct simt_op *sanitizer_execute_warp_wide(struct simt_gang *gang, const struct simt_op *op)
{
    struct block_state *state = block_state_get(gang);
    const struct simt_op *next = execute_original(gang, op);
    ordering_advance_tick(&state->order);
    SIMT_EACH_BIT(warp, gang->active_warps)
        synchronize_lanes(state, gang, warp, UINT32_MAX);
    return next;
}

const struct simt_op *sanitizer_execute_fence(struct simt_gang *gang, const struct simt_op *op)
{
    ordering_fence(&block_state_get(gang)->order, get_block_warps(gang),
                   get_checks(gang->frame->code, op)->scope);
    return execute_original(gang, op);
}
