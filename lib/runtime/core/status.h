/* Error propagation: every function that can fail returns the runtime's error code. */
#pragma once

#include "driver/driver.h"
#include "util/macros.h"

#include <assert.h>
#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns the error of a call that failed. */
#define TRY(call)                           \
    do {                                    \
        const cudaError_t tried = (call);   \
        if (UNLIKELY(tried != cudaSuccess)) \
            return tried;                   \
    } while (0)

/* Returns `error` unless the condition holds. */
#define REQUIRE(condition, error)   \
    do {                            \
        if (UNLIKELY(!(condition))) \
            return (error);         \
    } while (0)

/* The two APIs number their errors alike. */
static inline cudaError_t from_driver(CUresult result)
{
    return (cudaError_t)result;
}

#define TRY_DRIVER(call) TRY(from_driver(driver.call))

/* Justifies a cast from a type of the runtime to the driver's. */
#define ASSERT_SAME_SIZE(runtime_value, driver_value)            \
    static_assert(sizeof(runtime_value) == sizeof(driver_value), \
                  #runtime_value " is " #driver_value)
#define ASSERT_SAME_VALUE(runtime_value, driver_value)                              \
    static_assert((int)(runtime_value) == (int)(driver_value), #runtime_value " is" \
                                                                              " " #driver_value)
