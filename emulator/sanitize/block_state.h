/* The checks inside a running kernel. The decoder gives each op that they need a wrapper, which
   calls the op's own executor. */
#pragma once

#include "../simt/values.h"
#include "conflicts.h"

/* How a loaded value is used, which decides whether it may be uninitialized. */
enum value_use {
    USE_NONE,        /* or only as a choice of selp, for which the compiler loads speculatively */
    USE_STRUCT_COPY, /* stored or passed on, along with the bytes around it */
    USE_COPY,
    USE_COMPUTATION,
};

enum { MAX_LOADED_ELEMENTS = 8 };

/* By op, in simt_code.instrumentation. */
struct op_checks {
    simt_executor *execute;
    uint32_t successors[2]; /* indices of ops, or UINT32_MAX */
    site_index site;
    uint8_t scope;
    uint8_t uses[MAX_LOADED_ELEMENTS]; /* enum value_use */
    bool is_strong, is_release;
    bool is_aligned;                /* a barrier that all threads must reach at one instruction */
    bool may_read_unwritten_shared; /* by design of the library that it is from */
};

/* The lanes of a gang at one op. */
struct gang_event {
    const struct simt_code *code;
    const struct simt_op *op;
    simt_mask lanes;
    uint32_t first_thread;
};

struct deferred_read {
    struct gang_event event;
    const struct simt_gang *gang;
    struct affine address;
    uint32_t tick;
};

/* In simt_block.instrumentation. */
struct block_state {
    struct block_order order;
    struct shadow shared;
    struct shadow *shadow_cache[REGION_CACHE_ENTRIES];
    /* Reads of shared memory since the last barrier. They matter only if a write follows. */
    ARRAY(struct deferred_read) deferred_reads;
    bool has_written_shared; /* since the last barrier */
    /* Since the last barrier; op is NULL if there is none. */
    struct gang_event last_accesses[BLOCK_GANGS], barrier_arrival, exited_access;
    struct {
        const struct simt_op *from, *to;
    } unreachable;
};

static inline const struct op_checks *get_checks(const struct simt_code *code,
                                                 const struct simt_op *op)
{
    return (const struct op_checks *)code->instrumentation + (op - code->ops);
}

static inline uint32_t get_block_warps(const struct simt_gang *gang)
{
    return gang->active_warps << gang->first_thread / SIMT_WARP_SIZE;
}

static inline struct gang_event make_event(const struct simt_gang *gang, const struct simt_op *op)
{
    return (struct gang_event){gang->frame->code, op, gang->active, gang->first_thread};
}

/* block_state.c */
struct block_state *block_state_start(struct simt_gang *gang);

static inline struct block_state *block_state_get(struct simt_gang *gang)
{
    struct block_state *state = gang->block->instrumentation;
    return LIKELY(state && state->order.block_index == gang->block->linear_index)
               ? state
               : block_state_start(gang);
}

void block_state_pass_barrier(struct simt_block *block, uint32_t warps);

/* accesses.c */
simt_executor sanitizer_execute_access;
void sanitizer_check_matrix_access(struct simt_gang *gang, size_t lane,
                                   const struct memory_access *access);

/* synchronization.c */
simt_executor sanitizer_execute_barrier, sanitizer_execute_collective, sanitizer_execute_fence,
    sanitizer_execute_exit, sanitizer_execute_warp_wide;
void synchronization_check_barrier(struct block_state *state);
