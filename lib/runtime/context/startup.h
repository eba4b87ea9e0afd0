/* Starts the runtime, on the first call that needs it. */
#pragma once

#include "runtime/core/runtime_state.h"
#include "runtime/core/status.h"

/* Set by exit, if the runtime has started. */
extern bool runtime_is_exiting;

/* Reads the options and loads the driver, without initializing it. */
cudaError_t runtime_load(void);

cudaError_t runtime_start(void);

/* After a success, `driver` may be called. */
static inline cudaError_t runtime_ensure(void)
{
    if (LIKELY(atomic_load_explicit(&runtime_running, memory_order_acquire)))
        return cudaSuccess;
    return runtime_start();
}

static inline cudaError_t device_check_ordinal(int device)
{
    return device >= 0 && device < runtime_device_count ? cudaSuccess : cudaErrorInvalidDevice;
}

static inline cudaError_t device_ensure(int device)
{
    TRY(runtime_ensure());
    return device_check_ordinal(device);
}
