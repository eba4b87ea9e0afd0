/* Special registers, and the instructions on time and memory order. Each block is its own cluster.
 */
#include "../values.h"
#include "util/clock.h"

enum {
    WARPS_PER_MULTIPROCESSOR = 64,
    /* nanosleep may return at once. Only a longer sleep is worth the wait, to a program that uses
       it to keep a stream busy. */
    MIN_SLEEP_NS = 20 * NS_PER_US,
    MAX_SLEEP_NS = NS_PER_MS,
};

bool simt_is_thread_dependent(enum ptx_special_register special)
{
    return special <= PTX_TID_Z || special == PTX_LANEID || special == PTX_WARPID ||
           (special >= PTX_LANEMASK_EQ && special <= PTX_LANEMASK_GT);
}

/* The registers that have x, y and z. */
static uint64_t read_coordinate(const struct simt_gang *gang, enum ptx_special_register special,
                                size_t lane)
{
    const struct simt_launch *launch = gang->worker->grid->launch;
    const unsigned axis = special % 3;
    uint32_t thread[3];
    switch (special - axis) {
    case PTX_TID_X:
        simt_get_thread_index(gang, lane, thread);
        return thread[axis];
    case PTX_NTID_X:
        return launch->block_size[axis];
    case PTX_CTAID_X:
    case PTX_CLUSTERID_X:
        return gang->block->index[axis];
    case PTX_NCTAID_X:
    case PTX_NCLUSTERID_X:
        return launch->grid_size[axis];
    default:
        return special - axis == PTX_CLUSTER_NCTAID_X;
    }
}

uint64_t simt_read_special_register(const struct simt_gang *gang, enum ptx_special_register special,
                                    size_t lane)
{
    const struct simt_launch *launch = gang->worker->grid->launch;
    const uint32_t bit = 1U << lane % SIMT_WARP_SIZE;
    if (special <= PTX_CLUSTER_NCTAID_Z)
        return read_coordinate(gang, special, lane);
    // clang-format off
    switch (special) {
    case PTX_LANEID: return lane % SIMT_WARP_SIZE;
    case PTX_WARPID: return (gang->first_thread + lane) / SIMT_WARP_SIZE;
    case PTX_NWARPID: return WARPS_PER_MULTIPROCESSOR;
    case PTX_SMID: return gang->block->linear_index % launch->multiprocessor_count;
    case PTX_NSMID: return launch->multiprocessor_count;
    case PTX_GRIDID: return launch->grid_id;
    case PTX_LANEMASK_EQ: return bit;
    case PTX_LANEMASK_LE: return bit | (bit - 1);
    case PTX_LANEMASK_LT: return bit - 1;
    case PTX_LANEMASK_GE: return ~(bit - 1);
    case PTX_LANEMASK_GT: return ~(bit | (bit - 1));
    case PTX_TOTAL_SMEM_SIZE: return gang->block->shared.size;
    case PTX_AGGR_SMEM_SIZE: return gang->block->shared.size + RESERVED_SHARED_BYTES;
    case PTX_DYNAMIC_SMEM_SIZE: return launch->dynamic_shared_bytes;
    case PTX_CLUSTER_NCTARANK: return 1;
    default: return 0;
    }
    // clang-format on
}

/* The emulated clock rate is 1 GHz, so a cycle is a nanosecond. */
const struct simt_op *simt_execute_read_clock(struct simt_gang *gang, const struct simt_op *op)
{
    const bool is_high_half = op->operation == PTX_CLOCK_HI || op->operation == PTX_GLOBALTIMER_HI;
    write_uniform(gang, get_operand(gang, op, 0),
                  (uint64_t)clock_get_ns() >> (is_high_half ? 32 : 0));
    charge_budget(gang, POLL_COST);
    return op + 1;
}

const struct simt_op *simt_execute_sleep(struct simt_gang *gang, const struct simt_op *op)
{
    const uint64_t duration_ns =
        get_lane(gang, get_operand(gang, op, 0), mask_find_first_lane(gang->active));
    if (duration_ns < MIN_SLEEP_NS) {
        charge_budget(gang, FAILED_ATOMIC_COST);
        return op + 1;
    }
    gang->wake_time_ns =
        clock_get_ns() + (int64_t)(duration_ns < MAX_SLEEP_NS ? duration_ns : MAX_SLEEP_NS);
    yield_group(gang);
    return op + 1;
}

/* GCC rejects fences under ThreadSanitizer, which does not see kernels' accesses anyway. */
#if defined __SANITIZE_THREAD__ && !defined __clang__
#pragma GCC diagnostic ignored "-Wtsan"
#endif

const struct simt_op *simt_execute_fence(struct simt_gang *gang, const struct simt_op *op)
{
    (void)gang;
    if (op->operation == memory_order_seq_cst)
        atomic_thread_fence(memory_order_seq_cst);
    else
        atomic_thread_fence(memory_order_acq_rel);
    return op + 1;
}
