/* The order between the threads of a block, and from other blocks to them. Where it departs from
   the PTX memory model it assumes more order, so it can lose a report but not invent one:

   - Fences, releases and acquires count for a whole warp.
   - Any strong read acquires, with or without a fence after it.
   - Variables that threads synchronize through, called flags here, are hashed to 64 bits. */
#pragma once

#include "../simt/handler.h"
#include "shadow.h"
#include "tasks.h"

enum { MAX_BLOCK_WARPS = SIMT_MAX_BLOCK_THREADS / SIMT_WARP_SIZE };

/* Keeps the first words of different allocations on different flags. */
enum { FLAG_HASH_STEP = 11 };

enum memory_scope { SCOPE_BLOCK, SCOPE_DEVICE, SCOPE_COUNT };

/* The ticks that are ordered before an access without a look at their owner: those below horizon,
   those in [start, start + barrier_span), and the thread's own up to start + span. */
struct tick_window {
    uint32_t horizon, start, barrier_span, span;
};

/* Each tick below is a bound: accesses with lower ticks are ordered. Ticks only grow, so what an
   earlier block left in these fields orders nothing. */
struct warp_order {
    uint32_t converged_tick;                /* of the whole warp's last __syncwarp */
    uint32_t (*lane_ticks)[SIMT_WARP_SIZE]; /* by observer and lane, after a partial __syncwarp */
    uint32_t warp_ticks[MAX_BLOCK_WARPS];   /* by warp, from barriers of part of the block */
    uint32_t fenced_ticks[SCOPE_COUNT];
    struct release block_release;
    uint64_t acquired_flags, acquire_time;
};

struct block_order {
    struct sanitizer_task *task;
    struct arena *arena;
    uint64_t block_index;
    uint32_t warp_count;
    uint32_t tick, barrier_tick;
    uint32_t first_tick, range_start, range_end; /* the range has consecutive ticks of the block */
    bool is_tick_used, has_fence, has_acquired;
    struct warp_order *warps;
};

static inline struct tick_window ordering_get_window(const struct block_order *order,
                                                     bool is_shared)
{
    const uint32_t start = order->range_start;
    return (struct tick_window){is_shared ? order->barrier_tick : order->task->horizon_tick, start,
                                order->barrier_tick > start ? order->barrier_tick - start : 0,
                                order->tick - start};
}

/* Returns the flags of size bytes. */
static inline uint64_t ordering_hash_flags(uint64_t offset, size_t size, uint32_t serial_number)
{
    const size_t word_count = (size + WORD_BYTES - 1) / WORD_BYTES;
    const uint64_t bits = word_count < FLAG_HASH_COUNT ? (1UL << word_count) - 1 : UINT64_MAX;
    const uint64_t shift = offset / WORD_BYTES + (uint64_t)serial_number * FLAG_HASH_STEP;
    return bits << shift % FLAG_HASH_COUNT | bits >> -shift % FLAG_HASH_COUNT;
}

void ordering_start_block(struct block_order *order, uint64_t block_index);
/* warps and lanes are bit masks. */
void ordering_pass_barrier(struct block_order *order, uint32_t warps, bool is_whole_block);
void ordering_advance_tick(struct block_order *order);
/* Call ordering_advance_tick first. */
void ordering_synchronize_lanes(struct block_order *order, size_t warp, uint32_t lanes,
                                bool is_whole_warp);
void ordering_fence(struct block_order *order, uint32_t warps, enum memory_scope scope);
/* Call the first before the write takes effect, and the second after the read. */
void ordering_release(struct block_order *order, uint32_t warps, uint64_t flags,
                      enum memory_scope scope);
void ordering_acquire(struct block_order *order, uint32_t warps, uint64_t flags);

/* Whether the access in cell, which may be any task's, is ordered before thread's next one. */
bool ordering_is_ordered(const struct block_order *order, shadow_cell cell, uint32_t thread);
