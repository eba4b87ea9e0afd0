/* The stream and pinned page that the block cache needs in a context. One context on each device
 * has them, and so only that one caches blocks. */
#pragma once

#include "fastpath/devices.h"

/* Creates them in the current context if the device has none. Returns whether context has them. */
bool context_resources_prepare(const struct context_info *context);

/* Waits and fails as cuMemFree does in the current context. */
CUresult context_resources_synchronize(void);

/* Frees device memory that no work uses, without waiting for the program's streams. */
CUresult context_resources_free_async(CUdevice device, CUdeviceptr address);

void context_resources_destroy(void);
