/* Whether a copy or a fill blocks, and in which stream. One function implements all four variants.
 */
#pragma once

#include "runtime/core/status.h"

struct stream_mode {
    CUstream stream;
    bool is_blocking; /* If so, stream is NULL or CU_STREAM_PER_THREAD. */
};

static inline struct stream_mode make_blocking_mode(CUstream default_stream)
{
    return (struct stream_mode){default_stream, true};
}

static inline struct stream_mode make_async_mode(CUstream stream)
{
    return (struct stream_mode){stream, false};
}

/* Calls the driver's blocking function, or its asynchronous one with the stream appended. */
#define CALL_IN_MODE(mode, blocking_function, async_function, ...)                           \
    from_driver(                                                                             \
        (mode).is_blocking                                                                   \
            ? ((mode).stream ? &driver_per_thread : &driver)->blocking_function(__VA_ARGS__) \
            : driver.async_function(__VA_ARGS__, (mode).stream))
