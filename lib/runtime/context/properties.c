#include "runtime/context/properties.h"

#include "runtime/context/attributes.h"
#include "runtime/core/major.h"
#include "runtime/core/runtime_state.h"

#include <stdlib.h>
#include <string.h>

/* An int, an unsigned or a size_t. Each table ends with a size of 0. */
struct field {
    unsigned short offset, size;
    CUdevice_attribute attribute;
};

#define PROPERTY(member, attribute)                                                         \
    {offsetof(struct cudaDeviceProp, member), sizeof(((struct cudaDeviceProp *)0)->member), \
     CU_DEVICE_ATTRIBUTE_##attribute},

static const struct field variable_fields[] = {VARIABLE_PROPERTIES{0}};
static const struct field constant_fields[] = {
#include "runtime/context/properties.def"
    CONSTANT_PROPERTIES{0}};

static _Atomic(const struct cudaDeviceProp *) cached_properties[MAX_DEVICE_COUNT];

static void set_field(struct cudaDeviceProp *properties, const struct field *field, int value)
{
    void *address = (char *)properties + field->offset;
    if (field->size == sizeof value)
        *(int *)address = value;
    else
        *(size_t *)address = (size_t)value;
}

static long long get_field(const struct cudaDeviceProp *properties, const struct field *field)
{
    const void *address = (const char *)properties + field->offset;
    return field->size == sizeof(int) ? *(const int *)address : (long long)*(const size_t *)address;
}

static cudaError_t fill_fields(struct cudaDeviceProp *properties, const struct field *fields,
                               int device)
{
    for (const struct field *field = fields; field->size; field++) {
        int value;
        TRY(device_query_attribute(device, field->attribute, &value));
        set_field(properties, field, value);
    }
    return cudaSuccess;
}

static cudaError_t query_properties(struct cudaDeviceProp *properties, int device)
{
    TRY(fill_fields(properties, constant_fields, device));
    TRY_DRIVER(cuDeviceGetName(properties->name, sizeof properties->name, device));
    TRY_DRIVER(cuDeviceGetUuid(&properties->uuid, device));
    return from_driver(driver.cuDeviceTotalMem(&properties->totalGlobalMem, device));
}

/* Threads may race through here: the first to finish supplies them all. */
static __attribute__((noinline)) cudaError_t cache_properties_slow(int device)
{
    struct cudaDeviceProp *properties = calloc(1, sizeof *properties);
    REQUIRE(properties, cudaErrorMemoryAllocation);
    const cudaError_t error = query_properties(properties, device);
    const struct cudaDeviceProp *none = NULL;
    if (error || !atomic_compare_exchange_strong(&cached_properties[device], &none, properties))
        free(properties);
    return error;
}

static cudaError_t cache_properties(int device)
{
    return LIKELY(cached_properties[device]) ? cudaSuccess : cache_properties_slow(device);
}

cudaError_t properties_read(int device, struct cudaDeviceProp *properties, size_t size)
{
    TRY(cache_properties(device));
    memcpy(properties, cached_properties[device], size);
    return PROPERTIES_CAN_CHANGE ? fill_fields(properties, variable_fields, device) : cudaSuccess;
}

/* A newer major version meets any requested minor version. */
static bool meets_request(const struct cudaDeviceProp *device,
                          const struct cudaDeviceProp *requested_properties,
                          const struct field *field)
{
    if (field->attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR &&
        device->major != requested_properties->major)
        return device->major > requested_properties->major;
    return get_field(device, field) >= get_field(requested_properties, field);
}

cudaError_t properties_score(int device, const struct cudaDeviceProp *requested_properties,
                             int *score)
{
    TRY(cache_properties(device));
    const struct cudaDeviceProp *actual = cached_properties[device];
    *score = strncmp(actual->name, requested_properties->name, sizeof actual->name) == 0;
    *score += actual->totalGlobalMem >= requested_properties->totalGlobalMem;
    for (const struct field *field = constant_fields; field->size; field++)
        *score += get_field(requested_properties, field) > 0 &&
                  meets_request(actual, requested_properties, field);
    return cudaSuccess;
}

void properties_cache_all(void)
{
    for (int device = 0; runtime_running && device < runtime_device_count; device++)
        cache_properties(device);
}

void properties_free_all(void)
{
    for (int device = 0; device < runtime_device_count; device++)
        free((void *)atomic_exchange(&cached_properties[device], NULL));
}
