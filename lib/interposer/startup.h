/* Binds the driver and installs the fast paths, on the first call of a wrapper. */
#pragma once

#include "driver/driver.h"
#include "util/macros.h"

#include <stdatomic.h>

extern atomic_bool interposer_is_started;

/* Returns the driver's error if it cannot be bound, as the Toolkit's stub cannot. */
CUresult interposer_start(void);

static inline CUresult interposer_ensure_started(void)
{
    return LIKELY(interposer_is_started) ? CUDA_SUCCESS : interposer_start();
}
