/* Who made a recorded access. An access is stamped with a tick, and each tick belongs to one copy,
   fill or block. A block takes a higher tick whenever its threads synchronize. */
#pragma once

#include "host_stack.h"

#include <stdatomic.h>
#include <stdbool.h>

enum { TICKS_PER_CHUNK = 16 };

/* Which of a warp's accesses other threads can acquire: those before tick, and since time. */
struct release {
    _Atomic uint32_t tick, previous_tick;
    _Atomic uint64_t time;
    _Atomic uint64_t flags; /* the hashed addresses of the variables that it released through */
};

/* A task that has begun to run. */
struct task_record {
    uint32_t chain, sequence; /* its position in the vector clocks */
    uint32_t first_tick;
    bool is_in_stream;
    uint64_t stream_id;
    const struct host_stack *stack;
    const char *operation;   /* such as "copy"; NULL for a kernel */
    const char *kernel_name; /* mangled */
    uint32_t grid_size[3], block_size[3];
    _Atomic(struct release *) releases; /* by block and warp; NULL until the first */
    struct task_record *previous, *previous_in_chain;
};

struct tick_owner {
    struct task_record *record;
    uint64_t block_index;
};

extern struct tick_owner *history_owners;

/* Thread-safe. tick must have been claimed. */
static inline struct tick_owner history_get_owner(uint32_t tick)
{
    return history_owners[tick / TICKS_PER_CHUNK];
}

/* These are thread-safe. The first returns the lowest of chunk_count * TICKS_PER_CHUNK ticks. */
uint32_t history_claim_ticks(struct tick_owner owner, uint32_t chunk_count);
struct release *history_get_releases(struct task_record *record);
uint32_t history_count_warps(const struct task_record *record);

/* These need global_lock. */
void history_initialize(void);
struct task_record *history_add_record(const struct task_record *record);
size_t history_get_size_bytes(void);
/* No task may be running, and no recorded access may remain. */
void history_clear(void);
