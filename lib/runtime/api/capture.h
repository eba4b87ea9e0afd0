/* Stream capture calls that do more than forward. */
#pragma once

#include "runtime/core/status.h"

cudaError_t capture_get_status(cudaStream_t stream, enum cudaStreamCaptureStatus *status);
cudaError_t capture_exchange_mode(enum cudaStreamCaptureMode *mode);
