/* The current context. Other libraries may switch, reset or destroy it between any two calls, so
 * every call queries the driver, and thread.context only caches the last result. */
#pragma once

#include "runtime/context/primary.h"
#include "runtime/context/startup.h"

/* Makes a live context current, and describes it in thread.context. */
cudaError_t context_ensure(void);

/* The slow paths of the inline functions. */
cudaError_t context_adopt(void);
cudaError_t context_switch(int device);
cudaError_t context_query_device(CUcontext handle, int *device);

/* Whether any context is current, even a destroyed one. */
static inline bool context_exists(void)
{
    CUcontext handle;
    return runtime_running && !driver.cuCtxGetCurrent(&handle) && handle;
}

/* cuCtxGetId fails if no context is current, which a debugger must not see. */
static inline bool context_is_unchanged(const struct thread *self)
{
    unsigned long long id;
    return LIKELY(self->reset_generation == reset_generation) &&
           (UNLIKELY(runtime_is_debugged) ? context_exists() : runtime_running) &&
           LIKELY(!driver.cuCtxGetId(NULL, &id)) && LIKELY(id == self->context.id);
}

/* Returns the device that context_ensure would use, and creates no context. */
static inline cudaError_t context_get_device(int *device)
{
    CUcontext handle;
    TRY(runtime_ensure());
    TRY_DRIVER(cuCtxGetCurrent(&handle));
    for (int i = 0; handle && i < runtime_device_count; i++) {
        if (LIKELY(primaries[i].handle == handle)) {
            *device = i;
            return cudaSuccess;
        }
    }
    return context_query_device(handle, device);
}

/* Describes the current context, even a destroyed one, except for its id. If there is none, the
 * handle is NULL and the device is that of context_get_device. */
cudaError_t context_peek(struct context *context);

/* Makes a device's primary context current. */
static inline cudaError_t context_select(int device)
{
    struct thread *self = cache_tls_address(&thread);
    if (UNLIKELY(!self->context.is_primary || self->context.device != device ||
                 !context_is_unchanged(self)))
        TRY(context_switch(device));
    self->candidates[0] = (unsigned char)device;
    self->candidate_count = 1;
    return cudaSuccess;
}

/* Returns a device's live primary context, without making it current. */
cudaError_t context_get_primary(int device, CUcontext *handle);
