#include "block_state.h"

static struct block_state *create_state(struct simt_gang *gang)
{
    struct arena *arena = &gang->worker->arena;
    const struct memory_range *range = &gang->block->shared;
    const struct sanitizer_allocation allocation = {
        .address = range->address, .size = range->size, .bytes = range->bytes};
    struct block_state *state = ARENA_NEW(arena, struct block_state, 1);
    struct block_order *order = &state->order;
    order->task = gang->worker->grid->launch->instrumentation;
    order->arena = arena;
    order->warp_count = history_count_warps(order->task->record);
    order->warps = ARENA_NEW(arena, struct warp_order, order->warp_count);
    const size_t storage_bytes = shadow_initialize(&state->shared, &allocation);
    shadow_attach_storage(&state->shared,
                          ARENA_NEW(arena, shadow_cell, storage_bytes / sizeof(shadow_cell) + 1));
    state->shared.grid = gang->worker->grid;
    return state;
}

static void start_barrier_interval(struct block_state *state)
{
    state->deferred_reads.count = 0;
    state->has_written_shared = false;
    state->shared.has_earlier_reads = false;
    state->barrier_arrival.op = state->exited_access.op = NULL;
    for (size_t i = 0; i < BLOCK_GANGS; i++)
        state->last_accesses[i].op = NULL;
}

struct block_state *block_state_start(struct simt_gang *gang)
{
    if (!gang->block->instrumentation)
        gang->block->instrumentation = create_state(gang);
    struct block_state *state = gang->block->instrumentation;
    ordering_start_block(&state->order, gang->block->linear_index);
    shadow_mark_unwritten(&state->shared);
    start_barrier_interval(state);
    return state;
}

void block_state_pass_barrier(struct simt_block *block, uint32_t warps)
{
    struct block_state *state = block->instrumentation;
    struct shadow *shared = &state->shared;
    const bool is_whole_block = !(block->live_warps & ~warps);
    ordering_pass_barrier(&state->order, warps, is_whole_block);
    if (!is_whole_block)
        return;
    synchronization_check_barrier(state);
    if (state->has_written_shared && shadow_is_all_written(shared, 0, shared->allocation.size))
        shared->is_initialized = true;
    start_barrier_interval(state);
}
