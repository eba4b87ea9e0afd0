#include "runtime/api/capture.h"

#include "runtime/context/context.h"

ASSERT_SAME_VALUE(cudaStreamCaptureModeRelaxed, CU_STREAM_CAPTURE_MODE_RELAXED);
ASSERT_SAME_VALUE(cudaStreamCaptureStatusInvalidated, CU_STREAM_CAPTURE_STATUS_INVALIDATED);

/* Allocators call this before every allocation, so the query itself checks the context. */
cudaError_t capture_get_status(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    if (UNLIKELY(!context_exists() || runtime_is_debugged))
        TRY(context_ensure());
    const CUresult result = driver.cuStreamIsCapturing(stream, (CUstreamCaptureStatus *)status);
    if (LIKELY(result != CUDA_ERROR_CONTEXT_IS_DESTROYED))
        return from_driver(result);
    TRY(context_ensure());
    return from_driver(driver.cuStreamIsCapturing(stream, (CUstreamCaptureStatus *)status));
}

cudaError_t capture_exchange_mode(enum cudaStreamCaptureMode *mode)
{
    TRY(context_ensure());
    REQUIRE(mode, cudaErrorInvalidValue);
    return from_driver(driver.cuThreadExchangeStreamCaptureMode((CUstreamCaptureMode *)mode));
}
