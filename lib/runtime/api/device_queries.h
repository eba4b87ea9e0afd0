/* Device queries. None of these creates a context. */
#pragma once

#include "runtime/context/attributes.h"
#include "runtime/context/properties.h"
#include "runtime/context/startup.h"
#include "runtime/core/major.h"

/* As runtime_ensure, but a forked child passes too. */
static inline cudaError_t device_count_ensure(void)
{
    return LIKELY(runtime_device_count) ? cudaSuccess : runtime_start();
}

/* The fast paths are inline and save no register, since a second call would double their time. */

cudaError_t device_get_count_slow(int *count);
cudaError_t device_get_attribute_slow(int *value, enum cudaDeviceAttr attribute, int device);

static inline cudaError_t device_get_count(int *count)
{
    const int known_count = runtime_device_count;
    if (UNLIKELY(!known_count || !count))
        return device_get_count_slow(count);
    *count = known_count;
    return cudaSuccess;
}

static inline cudaError_t device_get_attribute(int *value, enum cudaDeviceAttr attribute,
                                               int device)
{
    if (LIKELY(runtime_running && value &&
               attribute_get_constant(device, (CUdevice_attribute)attribute, value)))
        return cudaSuccess;
    return device_get_attribute_slow(value, attribute, device);
}

/* For a caller whose struct has only `size` bytes. */
static inline cudaError_t device_get_partial_properties(struct cudaDeviceProp *properties,
                                                        int device, size_t size)
{
    TRY(device_count_ensure());
    REQUIRE(properties, cudaErrorInvalidValue);
    TRY(device_check_ordinal(device));
    if (PROPERTIES_CAN_CHANGE)
        TRY(runtime_ensure());
    return properties_read(device, properties, size);
}

static inline cudaError_t device_get_properties(struct cudaDeviceProp *properties, int device)
{
    return device_get_partial_properties(properties, device,
                                         offsetof(struct cudaDeviceProp, reserved));
}

cudaError_t device_choose(int *device, const struct cudaDeviceProp *requested_properties);
