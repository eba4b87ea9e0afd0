/* Threads make random calls, and compare each result and each byte with a model. The model is a
 * shadow copy of every block, which each call updates immediately, whenever the device executes
 * it. */
#pragma once

#include "assertions.h"
#include "common.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_BLOCK_BYTES = 6 * MIB, BLOCK_COUNT = 12, STREAM_COUNT = 5, MAX_DEVICE_COUNT = 4 };

/* A context index is a device's ordinal for its primary context, or USER_CONTEXT for the one from
 * cuCtxCreate. */
enum { NO_CONTEXT = -1, USER_CONTEXT = MAX_DEVICE_COUNT, CONTEXT_COUNT };

enum memory { PAGEABLE, REGISTERED, PINNED, DEVICE };

struct block {
    char *allocation; /* NULL for an empty slot. */
    char *start;      /* The start of the shadowed range. */
    char *shadow;
    size_t size;
    enum memory memory;
    int context_index;
    struct stream *pending_stream; /* The stream whose work on the block may be incomplete. */
};

/* A context's first two streams are the legacy and per-thread streams. Its last is non-blocking. */
struct stream {
    cudaStream_t handle;
    unsigned queued_call_count;
    atomic_uint completed_call_count;
};

/* A thread's state. Only the streams of its current context have pending work. */
struct thread_state {
    int thread_index, context_index;
    uint64_t random_state;
    unsigned long step;
    const char *operation;
    struct block blocks[BLOCK_COUNT];
    struct stream streams[CONTEXT_COUNT][STREAM_COUNT];
};

/* Modified only between rounds. */
extern struct shared_state {
    int active_device_count;
    CUcontext user_context; /* On device 0. */
} shared_state;

extern _Thread_local struct thread_state *self;

/* random.c */
size_t random_below(size_t limit);
size_t random_size(size_t limit);
void random_init_bytes(void);
const char *random_get_bytes(size_t size);

/* paths.c */
enum path {
    STAGED_UP,
    STAGED_DOWN = 3,
    STAGED_BATCH = 6,
    CACHED_DEVICE,
    CACHED_PINNED,
    LARGE_PINNED,
    PATHS
};
void paths_prepare(void);
unsigned long paths_events_recorded(void);
void paths_count(enum path path, bool reached);
void paths_print(void);

/* blocks.c */
struct block *block_pick_any(void);
struct block *block_get_large(enum memory memory);
struct block *block_pick_on_current_device(void);
void block_expect_unknown(const void *pointer);
void block_release(struct block *block);
void block_verify(struct block *block);
void block_write(struct block *block, size_t offset, size_t size);
void block_discard_for_context(struct thread_state *thread_state, int context_index);
void replace_block(void), reallocate_block(void), pin_large_block(void), verify_block(void),
    check_pointer_attributes(void);

/* streams.c */
struct stream *stream_get(size_t index);
struct stream *stream_pick_any(void);
void stream_acquire_block(struct stream *stream, struct block *block);
void stream_synchronize(struct stream *stream);
void block_synchronize(struct block *block);
void stream_synchronize_all(void);
void context_switch_to(int context_index);
void replace_stream(void), enqueue_host_function(void), synchronize_stream(void),
    synchronize_device(void), switch_context(void);

/* copies.c */
void copy_random_blocks(void), copy_large_blocks(void), copy_batch(void), copy_to_peer(void),
    fill_block(void);

/* captures.c */
void capture_in_local_mode(void), capture_in_global_mode(void), invalidate_capture(void);

/* invalid_calls.c */
void pass_invalid_argument(void), overrun_block(void), use_after_free(void);

static inline int context_get_device(int context_index)
{
    return context_index == USER_CONTEXT ? 0 : context_index;
}
