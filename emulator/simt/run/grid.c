/* Distributes a grid's blocks. They start in order, so a block can always wait for an earlier one.
   A worker whose blocks only wait starts more, so they can also wait for later ones. */
#include "../gang.h"
#include "helpers.h"
#include "util/clock.h"

#include <fenv.h>
#include <sched.h>

enum {
    /* Waking a thread costs more than a shorter grid takes. */
    HELPER_DELAY_NS = 30 * NS_PER_US,
    MAX_CLAIMED_BLOCKS = 64,
    /* A claim takes this fraction of the remaining blocks, so that workers finish together. */
    CLAIM_DIVISOR = 128,
    /* Each time slice adds 1 to the stall score, or IDLE_SLICE_SCORE if it wrote no memory. */
    STALL_THRESHOLD = 1024,
    IDLE_SLICE_SCORE = STALL_THRESHOLD / 4,
};

struct block_queue {
    struct simt_worker *worker;
    struct simt_block *resident, *unused;
    uint32_t resident_count, stall_score;
    uint64_t next_index, end_index; /* claimed, and not yet started */
    /* For the calling thread only. */
    struct helper_job *job;
    int64_t start_time_ns;
    bool has_posted_job;
};

static void post_job_if_due(struct block_queue *queue)
{
    const struct simt_grid *grid = queue->worker->grid;
    if (!queue->job || queue->has_posted_job || grid->next_block >= grid->block_count ||
        clock_get_ns() - queue->start_time_ns < HELPER_DELAY_NS)
        return;
    queue->job->open_count = grid->block_count - grid->next_block;
    queue->has_posted_job = true;
    helpers_post_job(queue->job);
}

/* Blocks that may wait for each other are claimed singly, or they would run one after another. */
static bool claim_blocks(struct block_queue *queue)
{
    struct simt_grid *grid = queue->worker->grid;
    uint64_t count = queue->end_index && !grid->kernel->is_polling
                         ? (grid->block_count - queue->end_index) / CLAIM_DIVISOR + 1
                         : 1;
    count = count < MAX_CLAIMED_BLOCKS ? count : MAX_CLAIMED_BLOCKS;
    const uint64_t first =
        atomic_fetch_add_explicit(&grid->next_block, count, memory_order_relaxed);
    if (first >= grid->block_count)
        return false;
    queue->next_index = first;
    queue->end_index = first + count < grid->block_count ? first + count : grid->block_count;
    return true;
}

static bool admit_block(struct block_queue *queue)
{
    if (queue->next_index == queue->end_index && !claim_blocks(queue))
        return false;
    struct simt_block *block = queue->unused ? queue->unused : simt_create_block(queue->worker);
    queue->unused = block->next;
    block->next = queue->resident;
    queue->resident = block;
    queue->resident_count++;
    simt_start_block(block, queue->next_index++);
    return true;
}

static void run_resident_blocks(struct block_queue *queue)
{
    for (struct simt_block **link = &queue->resident, *block; (block = *link);) {
        if (simt_run_block(block)) {
            *link = block->next;
            block->next = queue->unused;
            queue->unused = block;
            queue->resident_count--;
            queue->stall_score = 0;
        } else {
            link = &block->next;
        }
    }
}

static void handle_stall(struct block_queue *queue)
{
    const struct simt_grid *grid = queue->worker->grid;
    queue->stall_score += queue->worker->has_written ? 1 : IDLE_SLICE_SCORE;
    if (queue->stall_score < STALL_THRESHOLD)
        return;
    queue->stall_score = 0;
    sched_yield();
    for (uint32_t count = queue->resident_count;
         count && queue->resident_count < grid->launch->max_resident_blocks && admit_block(queue);)
        count--;
}

static bool should_continue(struct simt_worker *worker)
{
    struct simt_grid *grid = worker->grid;
    if (grid->launch->is_cancelled && *grid->launch->is_cancelled)
        simt_record_failure(grid, SIMT_CANCELLED, "the launch was cancelled");
    if (worker->free_count != grid->free_count)
        simt_clear_region_cache(worker);
    return !grid->has_failed;
}

static void run_queue(struct block_queue *queue)
{
    struct simt_worker *worker = queue->worker;
    while (should_continue(worker) && (queue->resident || admit_block(queue))) {
        worker->has_written = false;
        run_resident_blocks(queue);
        post_job_if_due(queue);
        if (queue->resident && worker->grid->kernel->is_polling)
            handle_stall(queue);
    }
}

static void run_queue_until_failure(struct block_queue *queue)
{
    struct simt_worker *worker = queue->worker;
    switch (setjmp(worker->on_failure)) {
    case 0:
        run_queue(queue);
        break;
    case ARENA_EXHAUSTED:
        simt_record_failure(worker->grid, SIMT_OUT_OF_MEMORY, "the host is out of memory");
        break;
    default:
        break;
    }
}

static void run_worker(struct simt_grid *grid, struct helper_job *job)
{
    _Alignas(64) uint64_t scratch[SCRATCH_COUNT][GANG_LANES];
    struct simt_worker worker = {.grid = grid, .scratch = scratch};
    struct block_queue queue = {.worker = &worker, .job = job, .start_time_ns = clock_get_ns()};
    fenv_t environment;
    worker.arena.on_failure = &worker.on_failure;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    run_queue_until_failure(&queue);
    fesetenv(&environment);
    arena_free(&worker.arena);
    if (queue.has_posted_job)
        helpers_finish_job(job);
}

static void help_with_grid(void *grid)
{
    run_worker(grid, NULL);
}

enum simt_status simt_run_grid(const struct simt_launch *launch, struct simt_result *result)
{
    const struct ptx_program *source = simt_get_source(launch->program);
    struct simt_grid grid = {.launch = launch,
                             .isa = simt_get_isa(),
                             .kernel = simt_prepare_kernel(launch->program, launch->kernel, result),
                             .result = result,
                             .block_count = (uint64_t)launch->grid_size[0] * launch->grid_size[1] *
                                            launch->grid_size[2]};
    if (!grid.kernel)
        return result->status;
    grid.code =
        simt_get_code(launch->program, (uint32_t)(launch->kernel - source->functions), result);
    result->status = SIMT_OK;
    result->has_global_address = false;
    result->message[0] = 0;
    run_worker(&grid, &(struct helper_job){.run = help_with_grid, .argument = &grid});
    return result->status;
}
