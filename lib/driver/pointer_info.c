#include "driver/pointer_info.h"

#include "util/macros.h"

struct pointer_info pointer_get_info(const void *pointer)
{
    CUpointer_attribute attributes[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,      CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_SYNC_MEMOPS,      CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
    };
    struct pointer_info info = {0};
    void *outputs[] = {&info.type,   &info.is_managed, &info.has_sync_memops,
                       &info.device, &info.start,      &info.size};
    const CUresult result = driver.cuPointerGetAttributes(COUNT_OF(attributes), attributes, outputs,
                                                          to_address(pointer));
    return result == CUDA_SUCCESS && info.type ? info : (struct pointer_info){0};
}

static bool get_attribute(CUpointer_attribute attribute, void *output, const void *pointer)
{
    return !driver_direct.cuPointerGetAttributes(1, &attribute, &output, to_address(pointer));
}

bool pointer_is_pageable(const void *pointer)
{
    unsigned type = 0;
    return get_attribute(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, &type, pointer) && !type;
}

unsigned long long pointer_get_buffer_id(const void *pointer)
{
    unsigned long long id = 0;
    return get_attribute(CU_POINTER_ATTRIBUTE_BUFFER_ID, &id, pointer) ? id : 0;
}

bool pointer_is_stale(const void *pointer, unsigned long long buffer_id)
{
    unsigned long long id = 0;
    return get_attribute(CU_POINTER_ATTRIBUTE_BUFFER_ID, &id, pointer) && id != buffer_id;
}
