/* A cache of the devices' attributes, filled on demand and read without a lock. */
#pragma once

#include "runtime/core/status.h"

#include <stdatomic.h>

/* Allows for later drivers' attributes. Higher ones are not cached. */
enum { MAX_ATTRIBUTE_COUNT = 192 };

/* Any other validity is odd, and encodes the second in which the value was read. */
enum { VALID_NEVER = 0, VALID_ALWAYS = 2 };

struct cached_attribute {
    int value;
    uint32_t validity; /* VALID_NEVER, VALID_ALWAYS or a second. */
};

extern _Atomic struct cached_attribute attribute_cache[MAX_DEVICE_COUNT][MAX_ATTRIBUTE_COUNT];

/* Returns whether a constant attribute is cached, and reads it. Accepts any ordinal. */
static inline bool attribute_get_constant(int device, CUdevice_attribute attribute, int *value)
{
    if (UNLIKELY((unsigned)device >= MAX_DEVICE_COUNT ||
                 (unsigned)attribute >= MAX_ATTRIBUTE_COUNT))
        return false;
    const struct cached_attribute cached = attribute_cache[device][attribute];
    if (UNLIKELY(cached.validity != VALID_ALWAYS))
        return false;
    *value = cached.value;
    return true;
}

/* Requires device_ensure. */
cudaError_t device_query_attribute(int device, CUdevice_attribute attribute, int *value);
