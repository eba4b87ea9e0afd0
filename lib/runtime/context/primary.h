/* The runtime's one reference to each device's primary context. */
#pragma once

#include "runtime/core/runtime_state.h"
#include "runtime/core/thread_state.h"

extern struct primary {
    _Atomic(CUcontext) handle;
    atomic_ullong id; /* Of the incarnation that the runtime last saw. */
    atomic_bool is_retained;
} primaries[MAX_DEVICE_COUNT];

/* Counts the runtime's resets from 1, so that other threads notice one without a failing call. */
extern atomic_uint reset_generation;

/* After one of these errors, the driver gives the process no new context on the device. */
static inline bool is_device_fault(cudaError_t error)
{
    return error >= cudaErrorIllegalAddress && error < cudaErrorNotPermitted;
}

/* Makes primaries[device] a live context. */
cudaError_t primary_retain(int device);

/* Sets context->is_primary, and activates no context unless context->handle is destroyed. */
cudaError_t primary_classify(struct context *context);

/* Uses `handle` as the device's primary context until a reset, which destroys it. */
cudaError_t primary_substitute(int device, CUcontext handle);
bool primary_has_substitute(int device);

/* Returns the device whose substitute context `handle` was before a reset, or -1. */
int primary_find_destroyed_substitute(CUcontext handle);

cudaError_t primary_reset(int device);

void primaries_release(void);
