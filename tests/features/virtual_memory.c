/* Virtual memory management. */
#include "mapping_fixtures.h"

#define READ_WRITE CU_MEM_ACCESS_FLAGS_PROT_READWRITE

TEST(copies_and_kernels_span_adjacent_mappings)
{
    enum { SIZE = 2 * GRANULARITY_BYTES };
    activate_primary_context(0);
    const CUdeviceptr range = reserve_range(3), second = range + GRANULARITY_BYTES;
    char *host = allocate_pageable(SIZE);
    map_allocation(range, create_allocation(0), READ_WRITE);
    map_allocation(second, create_allocation(0), READ_WRITE);
    pattern_fill(host, SIZE, 1);
    ASSERT_SUCCESS(cuMemcpyHtoD(range, host, SIZE));
    memset(host, 0, SIZE);
    ASSERT_SUCCESS(cuMemcpyDtoH(host, range, SIZE));
    ASSERT_TRUE(pattern_holds(host, SIZE, 1));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemcpyDtoH(host, range + 1, SIZE));
    ASSERT_SUCCESS(cuMemsetD32(second - 4, 7, 2));
    ASSERT_SUCCESS(run_increment_kernel(second + 4, second - 4));
    ck_assert_uint_eq(read_word(second), 7);
    ck_assert_uint_eq(read_word(second + 4), 8);
}

TEST(two_mappings_of_one_allocation_are_aliases)
{
    activate_primary_context(0);
    const CUmemGenericAllocationHandle handle = create_allocation(0);
    const CUdeviceptr first = map_allocation(reserve_range(1), handle, READ_WRITE);
    const CUdeviceptr second = map_allocation(reserve_range(1), handle, READ_WRITE);
    ASSERT_SUCCESS(cuMemsetD32(first, 3, 1));
    ASSERT_SUCCESS(cuMemUnmap(first, GRANULARITY_BYTES));
    ck_assert_uint_eq(read_word(second), 3);
    map_allocation(first, create_allocation(0), READ_WRITE);
    ck_assert_uint_eq(read_word(first), 0);
}

TEST(an_allocation_lasts_until_its_last_handle_and_mapping)
{
    CUmemGenericAllocationHandle retained;
    activate_primary_context(0);
    const size_t free_bytes = get_free_memory();
    const CUmemGenericAllocationHandle handle = create_allocation(0);
    const CUdeviceptr address = map_allocation(reserve_range(1), handle, READ_WRITE);
    ASSERT_SUCCESS(cuMemRelease(handle));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemRelease(handle));
    ASSERT_SUCCESS(cuMemRetainAllocationHandle(&retained, (void *)(uintptr_t)(address + 9)));
    ck_assert_uint_eq(retained, handle);
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemAddressFree(address, GRANULARITY_BYTES));
    ASSERT_SUCCESS(cuMemUnmap(address, GRANULARITY_BYTES));
    ck_assert_uint_eq(get_free_memory(), free_bytes - GRANULARITY_BYTES);
    ASSERT_SUCCESS(cuMemRelease(handle));
    ck_assert_uint_eq(get_free_memory(), free_bytes);
    ASSERT_SUCCESS(cuMemAddressFree(address, GRANULARITY_BYTES));
}

TEST(a_read_only_mapping_rejects_writes)
{
    const CUmemAccessDesc access = describe_access(0, CU_MEM_ACCESS_FLAGS_PROT_READ);
    unsigned long long flags;
    activate_primary_context(0);
    capture_stderr();
    const CUdeviceptr address =
        map_allocation(reserve_range(1), create_allocation(0), access.flags);
    ASSERT_SUCCESS(cuMemGetAccess(&flags, &access.location, address));
    ck_assert_uint_eq(flags, access.flags);
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemsetD32(address, 1, 1));
    ASSERT_SUCCESS(run_increment_kernel(allocate_device_memory(4), address));
    ASSERT_RETURNS(CUDA_ERROR_ILLEGAL_ADDRESS, run_increment_kernel(address, address));
    ASSERT_STDERR_CONTAINS("to which device 0 has only read access");
}

TEST_LOOP(a_new_or_removed_mapping_is_inaccessible, 0, 2)
{
    activate_primary_context(0);
    capture_stderr();
    const CUdeviceptr address = reserve_range(1);
    if (_i)
        ASSERT_SUCCESS(cuMemUnmap(map_allocation(address, create_allocation(0), READ_WRITE),
                                  GRANULARITY_BYTES));
    else
        ASSERT_SUCCESS(cuMemMap(address, GRANULARITY_BYTES, 0, create_allocation(0), 0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemcpyDtoH(&(char){0}, address, 1));
    ASSERT_RETURNS(CUDA_ERROR_ILLEGAL_ADDRESS,
                   run_increment_kernel(allocate_device_memory(4), address));
}

TEST(invalid_ranges_are_rejected)
{
    CUdeviceptr aligned;
    activate_primary_context(0);
    const CUmemGenericAllocationHandle handle = create_allocation(0);
    const CUdeviceptr range = reserve_range(3), rest = range + GRANULARITY_BYTES;
    map_allocation(range, handle, READ_WRITE);
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemMap(range, GRANULARITY_BYTES, 0, handle, 0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemMap(rest, 4096, 0, handle, 0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemMap(rest, 2UL * GRANULARITY_BYTES, 0, handle, 0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemUnmap(range, 4096));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemUnmap(rest, GRANULARITY_BYTES));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemFree(range));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE,
                   cuMemExportToShareableHandle(&(int){0}, handle,
                                                CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemAddressReserve(&aligned, 4096, 3, 0, 0));
    ASSERT_SUCCESS(cuMemAddressReserve(&aligned, GRANULARITY_BYTES, 1 << 28, 0, 0));
    ck_assert_uint_eq(aligned % (1 << 28), 0);
}
