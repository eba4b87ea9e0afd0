/* Choosing, configuring and resetting devices. */
#pragma once

#include "runtime/api/device_queries.h"
#include "runtime/context/context.h"

/* Inline, since a second call would be measurable. */

static inline cudaError_t device_get_current(int *device)
{
    TRY(device_count_ensure());
    REQUIRE(device, cudaErrorInvalidValue);
    return context_get_device(device);
}

static inline cudaError_t device_set_current(int device)
{
    TRY(device_count_ensure());
    TRY(device_check_ordinal(device));
    return context_select(device);
}

cudaError_t device_set_candidates(const int *devices, int count);
cudaError_t device_initialize(int device, unsigned device_flags, unsigned flags);
cudaError_t device_get_flags(unsigned *flags);
cudaError_t device_set_flags(unsigned flags);
cudaError_t device_reset(void);
