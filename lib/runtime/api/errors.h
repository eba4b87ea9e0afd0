/* The last error, and the names and texts of the codes. */
#pragma once

#include "runtime/context/startup.h"
#include "runtime/core/errors.h"

cudaError_t error_get_last_slow(bool clears_error);

static inline cudaError_t error_get_last(bool clears_error)
{
    return LIKELY(runtime_running && !pending_error_count) ? cudaSuccess
                                                           : error_get_last_slow(clears_error);
}

static inline cudaError_t error_peek_last(void)
{
    return error_get_last(false);
}

static inline cudaError_t error_take_last(void)
{
    return error_get_last(true);
}

const char *error_get_name(cudaError_t error);
const char *error_get_text(cudaError_t error);
