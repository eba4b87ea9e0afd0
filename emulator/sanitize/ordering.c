#include "ordering.h"

#include "../ptx/arena.h"
#include "../simt/lanes.h"

enum { MAX_CLAIMED_CHUNKS = 64 };

static _Atomic uint64_t release_count;

static uint32_t get_maximum(uint32_t first, uint32_t second)
{
    return first > second ? first : second;
}

static void claim_ticks(struct block_order *order, uint32_t chunk_count)
{
    order->tick = history_claim_ticks((struct tick_owner){order->task->record, order->block_index},
                                      chunk_count);
    if (order->tick != order->range_end)
        order->range_start = order->tick;
    order->range_end = order->tick + chunk_count * TICKS_PER_CHUNK;
}

void ordering_start_block(struct block_order *order, uint64_t block_index)
{
    for (size_t i = 0; order->has_acquired && i < order->warp_count; i++)
        order->warps[i].acquired_flags = order->warps[i].acquire_time = 0;
    order->block_index = block_index;
    order->range_end = 0;
    order->is_tick_used = order->has_fence = order->has_acquired = false;
    claim_ticks(order, 1);
    order->first_tick = order->barrier_tick = order->tick;
}

void ordering_advance_tick(struct block_order *order)
{
    if (order->is_tick_used && ++order->tick == order->range_end) {
        const uint32_t chunk_count = (order->tick - order->first_tick) / TICKS_PER_CHUNK;
        claim_ticks(order, chunk_count < MAX_CLAIMED_CHUNKS ? chunk_count : MAX_CLAIMED_CHUNKS);
    }
    order->is_tick_used = false;
}

/* A releasing thread sets previous_tick first and tick last. */
static uint32_t get_acquired_tick(const struct warp_order *observer, const struct release *release,
                                  uint64_t flags)
{
    if (!(release->flags & flags))
        return 0;
    const uint32_t tick = release->tick;
    return release->time <= observer->acquire_time ? tick : release->previous_tick;
}

/* Returns the bound on the accesses of warp that all lanes of observer follow. */
static uint32_t get_ordered_tick(const struct block_order *order, size_t observer_index,
                                 size_t warp)
{
    const struct warp_order *observer = &order->warps[observer_index];
    return get_maximum(
        get_maximum(order->barrier_tick, observer->warp_ticks[warp]),
        get_acquired_tick(observer, &order->warps[warp].block_release, observer->acquired_flags));
}

static void share_acquires(struct block_order *order, uint32_t warps)
{
    uint64_t flags = 0, time = 0;
    SIMT_EACH_BIT(warp, warps) {
        flags |= order->warps[warp].acquired_flags;
        time = order->warps[warp].acquire_time > time ? order->warps[warp].acquire_time : time;
    }
    SIMT_EACH_BIT(warp, warps) {
        order->warps[warp].acquired_flags = flags;
        order->warps[warp].acquire_time = time;
    }
}

/* Each member learns the present tick of all members, and what any of them knew of the others. */
static void merge_rows(uint32_t *rows, size_t row_stride, uint32_t members, uint32_t tick)
{
    uint32_t merged[SIMT_WARP_SIZE] = {0};
    SIMT_EACH_BIT(member, members)
        SIMT_EACH_LANE(i)
            merged[i] = get_maximum(merged[i], rows[member * row_stride + i]);
    SIMT_EACH_BIT(member, members)
        merged[member] = tick;
    SIMT_EACH_BIT(member, members)
        memcpy(rows + member * row_stride, merged, sizeof merged);
}

void ordering_pass_barrier(struct block_order *order, uint32_t warps, bool is_whole_block)
{
    ordering_advance_tick(order);
    if (order->has_acquired)
        share_acquires(order, warps);
    if (is_whole_block)
        order->barrier_tick = order->tick;
    else
        merge_rows(order->warps->warp_ticks, sizeof *order->warps / sizeof(uint32_t), warps,
                   order->tick);
}

void ordering_synchronize_lanes(struct block_order *order, size_t warp_index, uint32_t lanes,
                                bool is_whole_warp)
{
    struct warp_order *warp = &order->warps[warp_index];
    if (is_whole_warp) {
        warp->converged_tick = order->tick;
        return;
    }
    if (!warp->lane_ticks)
        warp->lane_ticks = arena_allocate(order->arena, SIMT_WARP_SIZE, sizeof *warp->lane_ticks);
    merge_rows((uint32_t *)warp->lane_ticks, SIMT_WARP_SIZE, lanes, order->tick);
}

/* Returns the bound on the accesses of warp that one of observers follows or has made. */
static uint32_t get_visible_tick(const struct block_order *order, uint32_t observers, size_t warp)
{
    uint32_t tick = 0;
    if (observers >> warp & 1)
        return order->tick;
    SIMT_EACH_BIT(observer, observers)
        tick = get_maximum(tick, get_ordered_tick(order, observer, warp));
    return tick;
}

void ordering_fence(struct block_order *order, uint32_t warps, enum memory_scope scope)
{
    ordering_advance_tick(order);
    order->has_fence = true;
    for (size_t warp = 0; warp < order->warp_count; warp++) {
        uint32_t *fenced_ticks = order->warps[warp].fenced_ticks;
        const uint32_t tick = get_visible_tick(order, warps, warp);
        for (size_t i = 0; i <= scope; i++)
            fenced_ticks[i] = get_maximum(fenced_ticks[i], tick);
    }
}

static void add_flags(_Atomic uint64_t *set, uint64_t flags)
{
    if (flags & ~*set)
        *set |= flags;
}

static void release_warp(struct block_order *order, size_t warp, uint32_t visible_tick,
                         uint64_t flags, enum memory_scope scope)
{
    const uint32_t fenced_tick = order->warps[warp].fenced_ticks[scope];
    const uint32_t tick = fenced_tick < visible_tick ? fenced_tick : visible_tick;
    if (tick <= order->first_tick)
        return;
    struct release *release = &order->warps[warp].block_release;
    if (scope == SCOPE_DEVICE)
        release = history_get_releases(order->task->record) +
                  order->block_index * order->warp_count + warp;
    add_flags(&release->flags, flags);
    if (tick > release->tick) {
        release->previous_tick = release->tick;
        release->time = ++release_count;
        release->tick = tick;
    }
}

#define EACH_FLAG(index, flags)                                                                   \
    for (uint64_t rest = (flags), index; rest && (index = (uint64_t)__builtin_ctzll(rest), true); \
         rest &= rest - 1)

void ordering_release(struct block_order *order, uint32_t warps, uint64_t flags,
                      enum memory_scope scope)
{
    uint64_t acquired_flags = 0;
    task_record_signal(order->task);
    SIMT_EACH_BIT(warp, warps)
        acquired_flags |= order->warps[warp].acquired_flags;
    EACH_FLAG(index, acquired_flags ? flags : 0)
    add_flags(&order->task->implied_flags[index], acquired_flags);
    for (size_t warp = 0; order->has_fence && warp < order->warp_count; warp++) {
        const uint32_t visible_tick = get_visible_tick(order, warps, warp);
        for (enum memory_scope i = SCOPE_BLOCK; i <= scope; i++)
            release_warp(order, warp, visible_tick, flags, i);
    }
}

void ordering_acquire(struct block_order *order, uint32_t warps, uint64_t flags)
{
    const uint64_t time = release_count;
    EACH_FLAG(index, flags)
    flags |= order->task->implied_flags[index];
    SIMT_EACH_BIT(warp, warps) {
        order->warps[warp].acquired_flags |= flags;
        order->warps[warp].acquire_time = time;
    }
    order->has_acquired = true;
}

static bool is_ordered_in_block(const struct block_order *order, shadow_cell cell, uint32_t thread)
{
    const uint32_t tick = cell_get_tick(cell), other = cell_get_thread(cell);
    const struct warp_order *warp = &order->warps[thread / SIMT_WARP_SIZE];
    if (other / SIMT_WARP_SIZE == thread / SIMT_WARP_SIZE &&
        (other == thread || tick < warp->converged_tick ||
         (warp->lane_ticks &&
          tick < warp->lane_ticks[thread % SIMT_WARP_SIZE][other % SIMT_WARP_SIZE])))
        return true;
    return tick < get_ordered_tick(order, thread / SIMT_WARP_SIZE, other / SIMT_WARP_SIZE);
}

SHADOW_ACCESS bool ordering_is_ordered(const struct block_order *order, shadow_cell cell,
                                       uint32_t thread)
{
    const struct tick_owner owner = history_get_owner(cell_get_tick(cell));
    const struct warp_order *observer = &order->warps[thread / SIMT_WARP_SIZE];
    const bool is_same_task = owner.record == order->task->record;
    if (is_same_task && owner.block_index == order->block_index)
        return is_ordered_in_block(order, cell, thread);
    if (!observer->acquired_flags)
        return false;
    if (!is_same_task && task_precedes_signal(owner.record))
        return true;
    const struct release *releases = owner.record->releases;
    const size_t index = owner.block_index * history_count_warps(owner.record) +
                         cell_get_thread(cell) / SIMT_WARP_SIZE;
    return releases &&
           cell_get_tick(cell) < get_acquired_tick(observer, &releases[index],
                                                   is_same_task ? observer->acquired_flags : ~0UL);
}
