/* Creates blocks and runs their gangs in turn. A worker reuses its blocks within a grid. */
#include "../gang.h"
#include "util/clock.h"

static uint32_t get_thread_count(const struct simt_launch *launch)
{
    return launch->block_size[0] * launch->block_size[1] * launch->block_size[2];
}

void simt_get_thread_index(const struct simt_gang *gang, size_t lane, uint32_t index[3])
{
    const uint32_t *size = gang->worker->grid->launch->block_size;
    const uint32_t thread = gang->first_thread + (uint32_t)lane, row = thread / size[0];
    index[0] = thread % size[0];
    index[1] = row % size[1];
    index[2] = row / size[1];
}

/* With the block's own rows, tid.x and tid.y are affine. With warps as rows, tid.x / 32 and
   tid.x % 32 are. */
static uint32_t choose_row_width(const struct simt_launch *launch)
{
    const uint32_t width = launch->block_size[0], thread_count = get_thread_count(launch);
    const bool do_gangs_start_rows = thread_count <= GANG_LANES || GANG_LANES % width == 0;
    return width > 1 && width < thread_count && do_gangs_start_rows ? width : SIMT_WARP_SIZE;
}

static void arrange_lanes(struct simt_gang *gang, uint32_t width)
{
    gang->row_width = width;
    gang->last_column = (gang->lane_count < width ? gang->lane_count : width) - 1;
    gang->last_row = (gang->lane_count - 1) / width;
    gang->has_whole_rows = SIMT_WARP_SIZE % width == 0;
    gang->is_regular = gang->has_whole_rows || width % SIMT_WARP_SIZE == 0;
    for (uint32_t lane = 0, column = 0, row = 0; lane < gang->warp_count * SIMT_WARP_SIZE; lane++) {
        gang->columns[lane] = column;
        gang->rows[lane] = row;
        if (++column == width) {
            column = 0;
            row++;
        }
    }
}

static void initialize_gang(struct simt_worker *worker, struct simt_block *block, uint32_t index)
{
    const struct simt_launch *launch = worker->grid->launch;
    struct simt_gang *gang = &block->gangs[index];
    const uint32_t remaining = get_thread_count(launch) - index * GANG_LANES;
    gang->worker = worker;
    gang->block = block;
    gang->call.gang = gang;
    gang->call.lane_masks = (const uint32_t *)&gang->active;
    gang->index = index;
    gang->first_thread = index * GANG_LANES;
    gang->lane_count = remaining < GANG_LANES ? remaining : GANG_LANES;
    gang->warp_count = (gang->lane_count + SIMT_WARP_SIZE - 1) / SIMT_WARP_SIZE;
    for (uint32_t warp = 0; warp < gang->warp_count; warp++)
        gang->launched[warp] = UINT32_MAX;
    gang->launched[gang->warp_count - 1] >>= -gang->lane_count % SIMT_WARP_SIZE;
    arrange_lanes(gang, choose_row_width(launch));
    gang->kernel_frame = simt_create_frame(gang, worker->grid->code);
    simt_reserve_stack(gang, worker->grid->code->frame_bytes);
}

struct simt_block *simt_create_block(struct simt_worker *worker)
{
    const struct simt_grid *grid = worker->grid;
    const uint32_t dynamic_bytes = grid->launch->dynamic_shared_bytes;
    struct simt_block *block = ARENA_NEW(&worker->arena, struct simt_block, 1);
    block->shared.address = RESERVED_SHARED_BYTES;
    block->shared.size =
        dynamic_bytes ? grid->kernel->dynamic_shared_address - RESERVED_SHARED_BYTES + dynamic_bytes
                      : grid->kernel->resources.shared_bytes;
    block->shared.bytes = simt_allocate_aligned(worker, block->shared.size);
    block->gang_count = (get_thread_count(grid->launch) + GANG_LANES - 1) / GANG_LANES;
    block->gangs = simt_allocate_aligned(worker, block->gang_count * sizeof *block->gangs);
    for (uint32_t i = 0; i < block->gang_count; i++)
        initialize_gang(worker, block, i);
    return block;
}

static void start_gang(struct simt_gang *gang)
{
    struct simt_frame *frame = gang->kernel_frame;
    gang->live = frame->lanes = gang->launched;
    gang->budget = TIME_SLICE_BUDGET;
    gang->wake_time_ns = 0;
    gang->block->live_warps |= ((1U << gang->warp_count) - 1) << gang->index * GANG_WARPS;
    frame->stack_top = frame->code->frame_bytes;
    frame->dynamic_stack_bytes = 0;
    simt_load_block_constants(gang, frame);
    simt_enqueue_group(gang, &(struct simt_group){gang->launched, frame, frame->code->ops});
}

void simt_start_block(struct simt_block *block, uint64_t linear_index)
{
    const uint32_t *size = block->gangs->worker->grid->launch->grid_size;
    const uint64_t row = linear_index / size[0];
    block->linear_index = linear_index;
    block->index[0] = (uint32_t)(linear_index % size[0]);
    block->index[1] = (uint32_t)row % size[1];
    block->index[2] = (uint32_t)row / size[1];
    SIMT_EACH_BIT(number, block->pending_barriers)
        block->barriers[number] = (struct simt_barrier){0};
    block->pending_barriers = 0;
    for (uint32_t i = 0; i < block->gang_count; i++)
        start_gang(&block->gangs[i]);
}

bool simt_run_block(struct simt_block *block)
{
    for (bool has_yielded = false; block->live_warps && !has_yielded;) {
        bool is_any_runnable = false;
        for (struct simt_gang *gang = block->gangs; gang < block->gangs + block->gang_count;
             gang++) {
            if (mask_is_empty(gang->live & ~gang->blocked))
                continue;
            is_any_runnable = true;
            if (gang->wake_time_ns && clock_get_ns() >= gang->wake_time_ns)
                gang->wake_time_ns = 0;
            if (!gang->wake_time_ns)
                gang->worker->grid->isa->run_gang(gang);
            has_yielded |= !mask_is_empty(gang->yielded);
        }
        if (!is_any_runnable)
            simt_report_deadlock(block);
    }
    return !block->live_warps;
}
