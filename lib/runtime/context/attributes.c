#include "runtime/context/attributes.h"

#include <time.h>

_Atomic struct cached_attribute attribute_cache[MAX_DEVICE_COUNT][MAX_ATTRIBUTE_COUNT];

/* An administrator can change these while a program runs. */
static bool can_change(CUdevice_attribute attribute)
{
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE:
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
    case CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT:
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE:
    case CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO:
        return true;
    default:
        return false;
    }
}

cudaError_t device_query_attribute(int device, CUdevice_attribute attribute, int *value)
{
    const uint32_t validity = can_change(attribute) ? (uint32_t)time(NULL) << 1 | 1 : VALID_ALWAYS;
    const bool is_cacheable = (unsigned)attribute < MAX_ATTRIBUTE_COUNT;
    struct cached_attribute cached = {.validity = VALID_NEVER};
    if (is_cacheable)
        cached = attribute_cache[device][attribute];
    if (cached.validity != validity) {
        cached.validity = validity;
        TRY_DRIVER(cuDeviceGetAttribute(&cached.value, attribute, device));
        if (is_cacheable)
            attribute_cache[device][attribute] = cached;
    }
    *value = cached.value;
    return cudaSuccess;
}
