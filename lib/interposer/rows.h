/* The kinds of row in calls/. Each expands to CALL, which the file that includes all.def defines:
 *
 *   CALL(symbol, name, version, flags, purpose, result, PARAMETERS(...))
 *
 * cuGetProcAddress returns the driver's `symbol` for name, version and flags. `result` may use the
 * parameters, the fast paths in `driver`, and NEXT, which is the driver's own function. A row's
 * variable arguments are its traits and parameters, as observe/rows.h describes.
 *
 * cuda.h defines many symbols as macros, so each kind of row must expand to CALL directly, and
 * only paste or stringify its name. */
#pragma once

#include "observe/rows.h"

#define LEGACY CU_GET_PROC_ADDRESS_LEGACY_STREAM
#define PER_THREAD CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM

/* Without an observer, cuGetProcAddress bypasses an OBSERVED_ONLY wrapper. */
enum wrapper_purpose { OBSERVED_ONLY, FAST_PATH };

#define ARGUMENTS(...) EACH(ARGUMENT, __VA_ARGS__)
#define ASYNC_PARAMETERS(...) PARAMETERS(ADD_TRAIT(IS_ASYNC, __VA_ARGS__), (CUstream, hStream))

/* Calls the driver's own function. */
#define FORWARD(name, suffix, version, ...)                                                 \
    CALL(name##suffix, #name, version, LEGACY, OBSERVED_ONLY, NEXT(ARGUMENTS(__VA_ARGS__)), \
         PARAMETERS(__VA_ARGS__))

/* Also its per-thread variant, whose symbol ends in `variant`: _ptds or _ptsz. */
#define FORWARD_PAIR(name, suffix, variant, version, ...)                                   \
    CALL(name##suffix, #name, version, LEGACY, OBSERVED_ONLY, NEXT(ARGUMENTS(__VA_ARGS__)), \
         PARAMETERS(__VA_ARGS__))                                                           \
    CALL(name##suffix##variant, #name, version, PER_THREAD, OBSERVED_ONLY,                  \
         NEXT(ARGUMENTS(__VA_ARGS__)), PARAMETERS(ADD_TRAIT(IS_PER_THREAD, __VA_ARGS__)))

/* The same for an asynchronous copy or fill, whose row omits the final stream parameter. */
#define FORWARD_ASYNC(name, suffix, ...)                                                           \
    CALL(name##suffix, #name, 12000, LEGACY, OBSERVED_ONLY, NEXT(ARGUMENTS(__VA_ARGS__), hStream), \
         ASYNC_PARAMETERS(__VA_ARGS__))                                                            \
    CALL(name##suffix##_ptsz, #name, 12000, PER_THREAD, OBSERVED_ONLY,                             \
         NEXT(ARGUMENTS(__VA_ARGS__), hStream), ASYNC_PARAMETERS(__VA_ARGS__))

/* Calls the dispatch table's member of the same name. */
#define DISPATCH(name, suffix, version, ...)                                                   \
    CALL(name##suffix, #name, version, LEGACY, FAST_PATH, driver.name(ARGUMENTS(__VA_ARGS__)), \
         PARAMETERS(__VA_ARGS__))

/* Evaluates `result`. */
#define CUSTOM(name, suffix, version, result, ...) \
    CALL(name##suffix, #name, version, LEGACY, FAST_PATH, result, PARAMETERS(__VA_ARGS__))

#define BLOCKING_COPY(name, suffix, ...)                                                     \
    CALL(name##suffix, #name, 12000, LEGACY, FAST_PATH, driver.name(ARGUMENTS(__VA_ARGS__)), \
         PARAMETERS(__VA_ARGS__))                                                            \
    CALL(name##suffix##_ptds, #name, 12000, PER_THREAD, FAST_PATH,                           \
         driver_per_thread.name(ARGUMENTS(__VA_ARGS__)), PARAMETERS(__VA_ARGS__))

#define ASYNC_COPY(name, suffix, ...)                                                   \
    CALL(name##suffix, #name, 12000, LEGACY, FAST_PATH,                                 \
         driver.name(ARGUMENTS(__VA_ARGS__), hStream), ASYNC_PARAMETERS(__VA_ARGS__))   \
    CALL(name##suffix##_ptsz, #name, 12000, PER_THREAD, FAST_PATH,                      \
         driver.name(ARGUMENTS(__VA_ARGS__), hStream ? hStream : CU_STREAM_PER_THREAD), \
         ASYNC_PARAMETERS(__VA_ARGS__))

/* The driver decides whether a batch accepts the null stream. */
#define BATCH_COPY(name, suffix, version, member, ...)                                  \
    CALL(name##suffix, #name, version, LEGACY, FAST_PATH,                               \
         driver.member(ARGUMENTS(__VA_ARGS__), hStream), ASYNC_PARAMETERS(__VA_ARGS__)) \
    CALL(name##suffix##_ptsz, #name, version, PER_THREAD, FAST_PATH,                    \
         (hStream ? driver.member : NEXT)(ARGUMENTS(__VA_ARGS__), hStream),             \
         ASYNC_PARAMETERS(__VA_ARGS__))
