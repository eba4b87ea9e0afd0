/* What the layers need to know about the current context and the devices. */
#pragma once

#include "driver/driver.h"

/* A reset keeps the handle, so state that belongs to a context is keyed on the id. */
struct context_info {
    CUcontext handle;
    unsigned long long id;
    CUdevice device;
};

/* Returns false unless a usable context is current. */
bool devices_get_current_context(struct context_info *context);

/* Returns `fallback` if the query fails. */
bool devices_get_flag(CUdevice device, CUdevice_attribute attribute, bool fallback);

/* Whether no other device has an active primary context. */
bool devices_is_only_active(CUdevice device);
