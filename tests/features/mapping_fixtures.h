/* Virtual memory management on device 0. */
#pragma once

#include "feature_test.h"

static inline CUmemGenericAllocationHandle create_allocation(CUmemAllocationHandleType type)
{
    const CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                            .requestedHandleTypes = type,
                                            .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    CUmemGenericAllocationHandle handle;
    size_t granularity_bytes;
    ASSERT_SUCCESS(cuMemGetAllocationGranularity(&granularity_bytes, &properties,
                                                 CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    ck_assert_uint_eq(granularity_bytes, GRANULARITY_BYTES);
    ASSERT_SUCCESS(cuMemCreate(&handle, GRANULARITY_BYTES, &properties, 0));
    return handle;
}

static inline CUdeviceptr reserve_range(size_t granule_count)
{
    CUdeviceptr address;
    ASSERT_SUCCESS(cuMemAddressReserve(&address, granule_count * GRANULARITY_BYTES, 0, 0, 0));
    return address;
}

static inline CUdeviceptr map_allocation(CUdeviceptr address, CUmemGenericAllocationHandle handle,
                                         CUmemAccess_flags flags)
{
    const CUmemAccessDesc access = describe_access(0, flags);
    ASSERT_SUCCESS(cuMemMap(address, GRANULARITY_BYTES, 0, handle, 0));
    ASSERT_SUCCESS(cuMemSetAccess(address, GRANULARITY_BYTES, &access, 1));
    return address;
}
