/* EGL's fences, and the frames of its streams and images. */
#pragma once

#include "runtime/core/status.h"

#include <cuda_egl_interop.h>

cudaError_t egl_create_event(cudaEvent_t *event, EGLSyncKHR sync, unsigned flags);
cudaError_t egl_present_frame(cudaEglStreamConnection *connection, cudaEglFrame frame,
                              cudaStream_t *stream);
cudaError_t egl_return_frame(cudaEglStreamConnection *connection, cudaEglFrame *frame,
                             cudaStream_t *stream);
cudaError_t egl_get_frame(cudaEglFrame *frame, cudaGraphicsResource_t resource, unsigned index,
                          unsigned level);
