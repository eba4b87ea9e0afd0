#include "runtime/api/device_queries.h"

cudaError_t device_get_count_slow(int *count)
{
    TRY(device_count_ensure());
    REQUIRE(count, cudaErrorInvalidValue);
    *count = runtime_device_count;
    return cudaSuccess;
}

cudaError_t device_get_attribute_slow(int *value, enum cudaDeviceAttr attribute, int device)
{
    TRY(runtime_ensure());
    REQUIRE(value, cudaErrorInvalidValue);
    TRY(device_check_ordinal(device));
    return device_query_attribute(device, (CUdevice_attribute)attribute, value);
}

cudaError_t device_choose(int *device, const struct cudaDeviceProp *requested_properties)
{
    TRY(device_count_ensure());
    REQUIRE(device && requested_properties, cudaErrorInvalidValue);
    for (int candidate = 0, best = -1, score; candidate < runtime_device_count; candidate++) {
        TRY(properties_score(candidate, requested_properties, &score));
        if (score > best) {
            best = score;
            *device = candidate;
        }
    }
    return cudaSuccess;
}
