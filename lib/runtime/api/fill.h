/* cudaMemset in its three shapes. */
#pragma once

#include "runtime/api/stream_mode.h"

cudaError_t fill_linear(void *pointer, int value, size_t size, struct stream_mode mode);
cudaError_t fill_2d(void *pointer, size_t pitch, int value, size_t width, size_t height,
                    struct stream_mode mode);
cudaError_t fill_3d(struct cudaPitchedPtr pointer, int value, struct cudaExtent extent,
                    struct stream_mode mode);
