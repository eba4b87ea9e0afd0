/* Keeps internal calls from invalidating a capture: allocations and waits run in relaxed mode. */
#pragma once

#include "driver/driver.h"

/* Returns false if the query fails. */
static inline bool stream_is_outside_capture(CUstream stream)
{
    CUstreamCaptureStatus status;
    return driver.cuStreamIsCapturing(stream, &status) == CUDA_SUCCESS &&
           status == CU_STREAM_CAPTURE_STATUS_NONE;
}

/* Returns the previous mode, for capture_mode_restore. */
static inline CUstreamCaptureMode capture_mode_relax(void)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    driver.cuThreadExchangeStreamCaptureMode(&mode);
    return mode;
}

/* mode is relaxed if capture_mode_relax changed nothing, which includes its failure. */
static inline void capture_mode_restore(CUstreamCaptureMode mode)
{
    if (mode != CU_STREAM_CAPTURE_MODE_RELAXED)
        driver.cuThreadExchangeStreamCaptureMode(&mode);
}
