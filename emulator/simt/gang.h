/* The state of a running grid: its workers, their blocks, and the blocks' gangs. */
#pragma once

#include "code.h"
#include "util/macros.h"

enum {
    BLOCK_GANGS = SIMT_MAX_BLOCK_THREADS / GANG_LANES,
    BARRIER_COUNT = 16,
    /* simt_merge_affine uses the first two, and simt_resolve_gang the last. */
    SCRATCH_COUNT = MAX_OUTPUTS + 3,
    /* A gang yields when its budget is spent. A backward branch costs 1. */
    TIME_SLICE_BUDGET = 1 << 14,
    POLL_COST = TIME_SLICE_BUDGET / 32,
    FAILED_ATOMIC_COST = TIME_SLICE_BUDGET / 4,
};

/* Each includes the bits of the one before, so the shape of a result is the AND of its inputs'. */
enum shape { SHAPE_VARYING = 0, SHAPE_AFFINE = 1, SHAPE_UNIFORM = 3 };

/* base + column * column_step + row * row_step, for a lane's column and row in its gang. For
   32-bit lanes all three are sign-extended. A uniform predicate's base is 0 or all ones. */
struct affine {
    uint64_t base, column_step, row_step;
};

/* A register or a constant, for all lanes of a gang. */
struct simt_value {
    struct affine affine;     /* unless the shape is SHAPE_VARYING */
    struct simt_operand view; /* lanes is NULL until an affine value is materialized */
    void *shared_lanes;       /* storage for one warp, when all warps are equal */
    void *own_lanes;          /* storage for all warps */
    uint8_t shape, lane_bytes;
    bool is_preserved; /* waiting lanes of the frame still need it */
};

_Static_assert(sizeof(struct simt_value) == VALUE_BYTES, "ops hold byte offsets");

/* One activation of a function, by the lanes that called it together. */
struct simt_frame {
    const struct simt_code *code;
    struct simt_value *values;
    struct simt_frame *parent; /* or the next free frame */
    const struct call_site *call_site;
    simt_mask lanes;     /* that have not yet returned */
    simt_mask preserved; /* as in simt_code.live_registers; mirrors simt_value.is_preserved */
    uint32_t depth;
    uint64_t stack_base, stack_top; /* local addresses */
    uint64_t dynamic_stack_bytes;   /* of recursion and alloca, with the callers' */
};

/* Lanes that wait to continue at op. */
struct simt_group {
    simt_mask lanes;
    struct simt_frame *frame;
    const struct simt_op *op;
};

/* The operands and results of lanes that meet in a collective from different branches. */
struct simt_exchange {
    simt_mask waiting, predicates, result_predicates;
    const struct simt_op *ops[GANG_LANES];
    uint32_t member_masks[GANG_LANES], data[MAX_DATA_INPUTS][GANG_LANES], results[GANG_LANES];
};

/* Addresses of one state space, and the host memory behind them. */
struct memory_range {
    uint64_t address, size;
    char *bytes;
    uint64_t lane_stride; /* nonzero for local memory, where each lane has its own bytes */
};

struct simt_gang {
    /* The group that is running. */
    struct simt_value *values;
    const struct simt_op *stop; /* the scheduler runs before this op or any later one */
    struct simt_frame *frame;
    simt_mask active;
    uint32_t active_warps;
    int32_t budget;

    /* Lanes form rows, as the block's threads do if that is possible, and else one for each warp.
     */
    uint32_t row_width, last_column, last_row;
    uint32_t index, warp_count, lane_count, first_thread;
    bool is_regular;     /* the lanes of each warp have the same relative columns and rows */
    bool has_whole_rows; /* in each warp */

    struct simt_worker *worker;
    struct simt_block *block;
    simt_mask launched, live, blocked, yielded;
    ARRAY(struct simt_group) groups; /* the one with the highest priority is last */
    struct simt_call call;
    const struct simt_op *call_op; /* for simt_resolve_address */
    uint32_t columns[GANG_LANES], rows[GANG_LANES];

    struct simt_frame *kernel_frame;
    struct simt_frame **free_frames; /* by function */
    char *local_bytes;
    uint64_t local_stride;
    struct simt_exchange *exchange; /* NULL until it is needed */
    simt_mask barrier_results;      /* a count for each warp */
    int64_t wake_time_ns;           /* 0 unless it is in nanosleep */
};

struct simt_barrier {
    simt_mask arrived[BLOCK_GANGS], waiting[BLOCK_GANGS];
    uint32_t complete_warps; /* of the block: those whose live lanes have all arrived */
    uint32_t expected_thread_count, true_predicate_count;
};

struct simt_block {
    struct memory_range shared;
    uint32_t index[3];
    uint64_t linear_index;
    uint32_t live_warps, pending_barriers; /* bit masks */
    uint32_t gang_count;
    struct simt_gang *gangs;
    struct simt_block *next;
    void *instrumentation;
    struct simt_barrier barriers[BARRIER_COUNT];
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): next_block has its own cache line
struct simt_grid {
    const struct simt_launch *launch;
    const struct simt_isa *isa;
    const struct simt_kernel *kernel;
    const struct simt_code *code;
    struct simt_result *result;
    uint64_t block_count;
    atomic_bool has_failed;
    atomic_uint free_count; /* of the device heap */
    _Alignas(64) atomic_uint_fast64_t next_block;
};

/* A host thread's part in one grid. */
struct simt_worker {
    struct simt_grid *grid;
    struct memory_range region_cache[REGION_CACHE_ENTRIES], window;
    uintptr_t previous_bursts[REGION_CACHE_ENTRIES];
    uint64_t (*scratch)[GANG_LANES]; /* SCRATCH_COUNT of them */
    bool has_written;                /* to memory that other threads can read */
    unsigned free_count;
    ARRAY(char) output; /* of the current printf */
    struct arena arena;
    jmp_buf on_failure;
};

enum { WORKER_FAILED = 1 };

/* Makes the scheduler run after the current op. */
SIMT_INLINE void request_scheduling(struct simt_gang *gang)
{
    gang->stop = NULL;
}

SIMT_INLINE void charge_budget(struct simt_gang *gang, int32_t cost)
{
    gang->budget = gang->budget > cost ? gang->budget - cost : 0;
}

/* Ends the running group's turn until the gang's next time slice. */
SIMT_INLINE void yield_group(struct simt_gang *gang)
{
    gang->yielded |= gang->active;
    gang->budget = TIME_SLICE_BUDGET;
    request_scheduling(gang);
}

/* scheduler.c, barriers.c and collectives.c, for each instruction set */
#define simt_run_gang SIMT_FOR_ISA(simt_run_gang)
#define simt_enqueue_group SIMT_FOR_ISA(simt_enqueue_group)
#define simt_update_barriers SIMT_FOR_ISA(simt_update_barriers)
#define simt_update_exchange SIMT_FOR_ISA(simt_update_exchange)
void simt_run_gang(struct simt_gang *gang);
void simt_enqueue_group(struct simt_gang *gang, const struct simt_group *group);
/* These release the lanes that waited only for lanes that have now arrived or exited. */
void simt_update_barriers(struct simt_gang *gang);
void simt_update_exchange(struct simt_gang *gang);

/* blocks.c */
struct simt_block *simt_create_block(struct simt_worker *worker);
void simt_start_block(struct simt_block *block, uint64_t linear_index);
/* Runs one time slice. Returns whether the block has finished. */
bool simt_run_block(struct simt_block *block);
void simt_get_thread_index(const struct simt_gang *gang, size_t lane, uint32_t index[3]);

/* frames.c */
void *simt_allocate_aligned(struct simt_worker *worker, size_t size);
struct simt_frame *simt_create_frame(struct simt_gang *gang, const struct simt_code *code);
void simt_load_block_constants(struct simt_gang *gang, struct simt_frame *frame);
void simt_reserve_stack(struct simt_gang *gang, uint64_t size);

/* calls.c. Removes the active lanes from frame, and frees it if none remain. */
void simt_leave_frame(struct simt_gang *gang, struct simt_frame *frame);

/* special_registers.c */
bool simt_is_thread_dependent(enum ptx_special_register special);
uint64_t simt_read_special_register(const struct simt_gang *gang, enum ptx_special_register special,
                                    size_t lane);

/* address_spaces.c */
struct memory_access {
    uint64_t address, size, alignment_mask;
    enum ptx_space space;
    enum access_kind kind;
    size_t cache_index;
};

/* Returns the range that contains access->address and permits access->kind, or an empty one. */
const struct memory_range *simt_find_range(struct simt_gang *gang,
                                           const struct memory_access *access);
/* Returns the host memory of one lane's access, or faults. */
char *simt_resolve_access(struct simt_gang *gang, const struct simt_op *op, size_t lane,
                          const struct memory_access *access);
void simt_clear_region_cache(struct simt_worker *worker);

/* faults.c. These end the grid; the first failure is the one that is reported. */
_Noreturn void simt_fail(struct simt_worker *worker, const struct simt_result *result);
_Noreturn __attribute__((format(printf, 5, 6))) void
simt_fault(struct simt_gang *gang, const struct simt_op *op, size_t lane, enum simt_status status,
           const char *format, ...);
_Noreturn void simt_report_deadlock(struct simt_block *block);
/* This one returns. */
__attribute__((format(printf, 3, 4))) void
simt_record_failure(struct simt_grid *grid, enum simt_status status, const char *format, ...);
/* These append to result's message. */
__attribute__((format(printf, 2, 3))) void simt_append_message(struct simt_result *result,
                                                               const char *format, ...);
void simt_describe_thread(struct simt_result *result, const struct simt_gang *gang, size_t lane);
void simt_append_op_location(struct simt_result *result, const struct simt_frame *frame,
                             const struct simt_op *op, const struct simt_grid *grid);

/* system_calls.c */
void simt_run_system_call(struct simt_gang *gang, const struct simt_op *op, size_t lane,
                          const struct ptx_function *function);

/* printf.c. Both use generic addresses. */
/* Returns the number of arguments that format_address's text consumed. */
int simt_print(struct simt_gang *gang, const struct simt_op *op, size_t lane,
               uint64_t format_address, uint64_t arguments_address);
/* Returns the host's view of a string, after checking all its bytes. */
const char *simt_resolve_string(struct simt_gang *gang, const struct simt_op *op, size_t lane,
                                uint64_t address, size_t max_length);
