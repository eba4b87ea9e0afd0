/* The kinds of row in the entry tables. Each expands to FUNCTION or PROCEDURE, which the file that
 * includes entries.def defines.
 *
 * A row's variable arguments are an optional TRAITS(...), from observe/event/trait_macros.h, and
 * then its parameters, as observe/rows.h describes. */
#pragma once

#include "observe/rows.h"

/* Calls `function` and records its error. */
#define ENTRY(name, function, ...) STATUS(name, function(EACH(ARGUMENT, __VA_ARGS__)), __VA_ARGS__)
#define NULLARY(name, function, traits) \
    FUNCTION(cudaError_t, name, RECORDED, function(), NO_PARAMETERS(traits))

/* `function` takes last_argument after the parameters. */
#define ENTRY_WITH(name, function, last_argument, ...) \
    STATUS(name, function(EACH(ARGUMENT, __VA_ARGS__), last_argument), __VA_ARGS__)

/* A pair is a function and its per-thread variant, in which a null stream is cudaStreamPerThread.
 */
#define ENTRY_PAIR(name, variant, function, ...)                      \
    ENTRY(name, function, __VA_ARGS__)                                \
    STATUS(variant, function(EACH(PER_THREAD_ARGUMENT, __VA_ARGS__)), \
           ADD_TRAIT(IS_PER_THREAD, __VA_ARGS__))

/* For a stream inside a struct: `function` also takes the default stream. */
#define DEFAULT_STREAM_PAIR(name, variant, function, ...) \
    ENTRY_WITH(name, function, NULL, __VA_ARGS__)         \
    ENTRY_WITH(variant, function, cudaStreamPerThread, __VA_ARGS__)

/* Ensures a context, and passes the arguments to the driver's `function`. */
#define FORWARD(name, function, ...) \
    DRIVER_ENTRY(name, context_ensure, function, DRIVER_ARGUMENT, __VA_ARGS__)
#define FORWARD_NULLARY(name, function, traits) \
    DRIVER_NULLARY(name, context_ensure, function, traits)
#define FORWARD_PAIR(name, variant, function, ...)                              \
    FORWARD(name, function, __VA_ARGS__)                                        \
    DRIVER_ENTRY(variant, context_ensure, function, PER_THREAD_DRIVER_ARGUMENT, \
                 ADD_TRAIT(IS_PER_THREAD, __VA_ARGS__))

/* The same for calls that initialize the runtime, but make no context current. */
#define DIRECT(name, function, ...) \
    DRIVER_ENTRY(name, runtime_ensure, function, DRIVER_ARGUMENT, __VA_ARGS__)
#define DIRECT_NULLARY(name, function, traits) \
    DRIVER_NULLARY(name, runtime_ensure, function, traits)

/* Copies and fills, whose `function` also takes a stream mode. A TRANSFER has all four variants;
 * the asynchronous two end in a stream parameter that the row omits. */
#define BLOCKING_PAIR(name, variant, function, ...)                   \
    ENTRY_WITH(name, function, make_blocking_mode(NULL), __VA_ARGS__) \
    ENTRY_WITH(variant, function, make_blocking_mode(cudaStreamPerThread), __VA_ARGS__)
#define TRANSFER(name, variant, async, async_variant, function, ...) \
    BLOCKING_PAIR(name, variant, function, __VA_ARGS__)              \
    ASYNC_ENTRY(async, function, stream, __VA_ARGS__)                \
    ASYNC_ENTRY(async_variant, function, resolve_per_thread(stream), __VA_ARGS__)

/* The result of `function` is not the status of the call, and is not recorded. */
#define VALUE(type, name, function, ...) \
    FUNCTION(type, name, UNRECORDED, function(EACH(ARGUMENT, __VA_ARGS__)), PARAMETERS(__VA_ARGS__))
#define NULLARY_VALUE(type, name, function, traits) \
    FUNCTION(type, name, UNRECORDED, function(), NO_PARAMETERS(traits))

#define VOID(name, function, ...) \
    PROCEDURE(name, function(EACH(ARGUMENT, __VA_ARGS__)), PARAMETERS(__VA_ARGS__))

/* Shared by the rows above. */

#define STATUS(name, call, ...) FUNCTION(cudaError_t, name, RECORDED, call, PARAMETERS(__VA_ARGS__))
#define DRIVER_ENTRY(name, ensure, function, argument, ...) \
    STATUS(name, DRIVER_CALL(ensure, function(EACH(argument, __VA_ARGS__))), __VA_ARGS__)
#define DRIVER_NULLARY(name, ensure, function, traits) \
    FUNCTION(cudaError_t, name, RECORDED, DRIVER_CALL(ensure, function()), NO_PARAMETERS(traits))
#define ASYNC_ENTRY(name, function, resolved_stream, ...)                                 \
    STATUS(name, function(EACH(ARGUMENT, __VA_ARGS__), make_async_mode(resolved_stream)), \
           ADD_TRAIT(IS_ASYNC, __VA_ARGS__), (cudaStream_t, stream))

#define DRIVER_ARGUMENT(...) CAST_PICK(__VA_ARGS__, CAST, CAST, ARGUMENT, )(__VA_ARGS__, )
#define CAST_PICK(a, b, c, d, choice, ...) choice
#define CAST(type, name, driver_type, ...) (driver_type)(name)

#define PER_THREAD_ARGUMENT(...) RESOLVE_IF_STREAM(ARGUMENT(__VA_ARGS__))
#define PER_THREAD_DRIVER_ARGUMENT(...) RESOLVE_IF_STREAM(DRIVER_ARGUMENT(__VA_ARGS__))

/* The inner selection keeps the unselected branch well typed. */
/* clang-format off */
#define RESOLVE_IF_STREAM(value)                                                                 \
    _Generic((value),                                                                            \
             cudaStream_t: resolve_per_thread(_Generic((value), cudaStream_t: (value), default: NULL)), \
             default: (value))
/* clang-format on */
