/* Whether the calling thread's copies were staged, for the observers. */
#pragma once

#include <stddef.h>

/* X(name, text). The first is what a copy has if the staging layer is not installed. */
#define STAGING_REASONS(X)                                                        \
    X(STAGING_DISABLED, "staging is off")                                         \
    X(STAGING_DONE, "staged")                                                     \
    X(STAGING_TOO_SMALL, "too small to gain")                                     \
    X(STAGING_NOT_PAGEABLE, "not between pageable and device memory")             \
    X(STAGING_WARMING_UP, "before a staging buffer pays off")                     \
    X(STAGING_NO_WORKERS, "no spare CPU, or the thread has its own priority")     \
    X(STAGING_UNSUPPORTED_SHAPE, "narrow rows, or a range that is out of bounds") \
    X(STAGING_UNSUPPORTED_MEMORY, "managed memory, or another device's")          \
    X(STAGING_UNSUPPORTED_DEVICE, "the device reads pageable memory directly")    \
    X(STAGING_UNSUPPORTED_STREAM, "a capture, or another context's stream")       \
    X(STAGING_STREAM_BUSY, "the stream had earlier work")                         \
    X(STAGING_HOT_BUFFER, "the buffer is rewritten between uploads")              \
    X(STAGING_NO_RING, "no staging buffer was free")                              \
    X(STAGING_PAGE_FAULT, "the host memory may raise a signal")

#define STAGING_ENUMERATOR(name, text) name,
enum staging_reason { STAGING_REASONS(STAGING_ENUMERATOR) STAGING_REASON_COUNT };

struct copy_outcome {
    size_t staged_bytes;
    enum staging_reason reason; /* Of the last copy. */
};

/* Returns the outcome of this thread's copies since the previous call, and clears it. */
struct copy_outcome copy_outcome_take(void);

/* Makes copy_outcome_take call `take`, which belongs to the library that has the staging layer. */
void copy_outcome_set_source(struct copy_outcome (*take)(void));

void copy_outcome_record(enum staging_reason reason, size_t size);
