/* Decides which copies are staged, and runs them in stream order. */
#pragma once

#include "driver/copy_descriptor.h"

/* Returns false for a copy that the driver must make or reject. Otherwise *result is the copy's. */
bool staging_try_copy(const union copy_descriptor *copy, CUstream stream, bool is_blocking,
                      CUresult *result);

bool staging_accepts_batch_item(const union copy_descriptor *copy, CUstream stream);
bool staging_is_stream_idle(CUstream stream);
