/* Expands a row to an exported function, which records its error and, if an observer is enabled,
 * reports the call. */
#pragma once

#include "runtime/context/context.h"
#include "runtime/core/errors.h"
#include "runtime/entry/front_end.h"
#include "runtime/entry/rows.h"
#include "runtime/entry/trait_values.h"

#define EXPORT __attribute__((visibility("default")))

#define FUNCTION(...) DEFINE_FUNCTION(__VA_ARGS__)
#define DEFINE_FUNCTION(type, name, recording, expression, parameters, observed_parameters,       \
                        observed_arguments, traits, ...)                                          \
    static COLD_NOINLINE type observed_##name observed_parameters                                 \
    {                                                                                             \
        type returned;                                                                            \
        OBSERVE(&runtime_front_end, returned = expression, &returned, SHAPE(returned), recording, \
                #name "\0" #type #parameters, traits, __VA_ARGS__);                               \
        return returned;                                                                          \
    }                                                                                             \
    EXPORT type name parameters;                                                                  \
    EXPORT type name parameters                                                                   \
    {                                                                                             \
        if (UNLIKELY(observe_is_enabled()))                                                       \
            return observed_##name observed_arguments;                                            \
        return recording##_RESULT(expression, traits);                                            \
    }

#define PROCEDURE(...) DEFINE_PROCEDURE(__VA_ARGS__)
#define DEFINE_PROCEDURE(name, statement, parameters, observed_parameters, observed_arguments,  \
                         ...)                                                                   \
    static COLD_NOINLINE void observed_##name observed_parameters                               \
    {                                                                                           \
        OBSERVE(&runtime_front_end, statement, NULL, 0, UNRECORDED, #name "\0void" #parameters, \
                __VA_ARGS__);                                                                   \
    }                                                                                           \
    EXPORT void name parameters;                                                                \
    EXPORT void name parameters                                                                 \
    {                                                                                           \
        if (UNLIKELY(observe_is_enabled()))                                                     \
            observed_##name observed_arguments;                                                 \
        else                                                                                    \
            statement;                                                                          \
    }

enum { UNRECORDED, RECORDED };
#define UNRECORDED_RESULT(expression, traits) (expression)

/* The traits have no side effects, so only the constant is_release remains of them. */
#define RECORDED_RESULT(expression, traits)                                                \
    __extension__({                                                                        \
        const cudaError_t call_status = expression;                                        \
        LIKELY(call_status == cudaSuccess)                                                 \
        ? cudaSuccess                                                                      \
        : error_record(call_status,                                                        \
                       (struct call_traits){.front_end = NULL, UNPACK traits}.is_release); \
    })

#define DRIVER_CALL(ensure, call)                                            \
    __extension__({                                                          \
        const cudaError_t ensured = ensure();                                \
        LIKELY(ensured == cudaSuccess) ? from_driver(driver.call) : ensured; \
    })

static inline cudaStream_t resolve_per_thread(cudaStream_t stream)
{
    return stream ? stream : cudaStreamPerThread;
}
