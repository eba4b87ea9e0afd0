/* The allocations of cuMemCreate, which have no address until they are mapped. */
#include "sharing.h"

static void retire(void *object)
{
    struct physical_allocation *allocation = object;
    devices[allocation->properties.location.id].used -= allocation->charged_bytes;
    object_release(allocation->memory);
}

static KIND(allocation_kind, struct physical_allocation, .retire = retire);

static CUresult check_properties(const CUmemAllocationProp *properties)
{
    VALID(properties && properties->type == CU_MEM_ALLOCATION_TYPE_PINNED &&
          !properties->win32HandleMetaData);
    REQUIRE_SUPPORTED(properties->location.type != CU_MEM_LOCATION_TYPE_HOST &&
                          properties->location.type != CU_MEM_LOCATION_TYPE_HOST_NUMA,
                      "virtual memory management of host memory");
    VALID(properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE);
    return device_check(properties->location.id);
}

CUresult allocation_get_granularity(size_t *out, const CUmemAllocationProp *properties,
                                    CUmemAllocationGranularity_flags option)
{
    VALID(option <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    TRY(check_properties(properties));
    return PUT(out, MAPPING_GRANULARITY_BYTES);
}

static CUresult create_object(struct physical_allocation **out)
{
    ALLOCATED(*out = object_create(&allocation_kind, NULL));
    (*out)->handle_count = 1;
    return CUDA_SUCCESS;
}

static CUresult allocate_memory(struct physical_allocation *allocation, size_t size)
{
    const CUdevice device = allocation->properties.location.id;
    TRY(device_charge(device, size));
    allocation->charged_bytes = size;
    return shared_memory_create(&allocation->memory, size, SHARED_ALLOCATION, device,
                                allocation->properties.requestedHandleTypes);
}

CUresult allocation_create(CUmemGenericAllocationHandle *out, size_t size,
                           const CUmemAllocationProp *properties, unsigned long long flags)
{
    struct physical_allocation *allocation;
    VALID(out && size && size % MAPPING_GRANULARITY_BYTES == 0 && flags == 0);
    TRY(check_properties(properties));
    REQUIRE(properties->requestedHandleTypes <= CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
            CUDA_ERROR_NOT_SUPPORTED);
    TRY(create_object(&allocation));
    allocation->properties = *properties;
    allocation->properties.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
    TRY(object_retire_on_error(allocation, allocate_memory(allocation, size)));
    return PUT(out, as_address(allocation));
}

CUresult allocation_check(CUmemGenericAllocationHandle handle)
{
    const struct physical_allocation *allocation = as_pointer(handle);
    return UNLESS(object_is_live(allocation, &allocation_kind) && allocation->handle_count,
                  CUDA_ERROR_INVALID_VALUE);
}

CUresult allocation_release(struct physical_allocation *allocation)
{
    return --allocation->handle_count || allocation->mapping_count ? CUDA_SUCCESS
                                                                   : object_retire(allocation);
}

void allocation_remove_mapping(struct physical_allocation *allocation)
{
    if (!--allocation->mapping_count && !allocation->handle_count)
        object_retire(allocation);
}

CUresult allocation_retain_at(CUmemGenericAllocationHandle *out, CUdeviceptr address)
{
    const struct block *block = block_find(address);
    VALID(out && block && block->origin == ORIGIN_MAPPED);
    block->physical_allocation->handle_count++;
    return PUT(out, as_address(block->physical_allocation));
}

CUresult allocation_export(void *out, const struct physical_allocation *allocation,
                           CUmemAllocationHandleType type, unsigned long long flags)
{
    VALID(out && flags == 0 && type && type == allocation->properties.requestedHandleTypes);
    return shared_memory_export(out, allocation->memory);
}

static CUresult import_memory(struct physical_allocation *allocation, int descriptor)
{
    TRY(shared_memory_import(&allocation->memory, descriptor, SHARED_ALLOCATION));
    const CUdevice device = shared_memory_get_device(allocation->memory, CU_DEVICE_INVALID);
    TRY(device_check(device));
    allocation->properties =
        (CUmemAllocationProp){.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                              .requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                              .location = device_location(device)};
    return CUDA_SUCCESS;
}

CUresult allocation_import(CUmemGenericAllocationHandle *out, void *descriptor,
                           CUmemAllocationHandleType type)
{
    struct physical_allocation *allocation;
    VALID(out && type);
    REQUIRE(type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, CUDA_ERROR_NOT_SUPPORTED);
    TRY(create_object(&allocation));
    TRY(object_retire_on_error(allocation, import_memory(allocation, (int)(intptr_t)descriptor)));
    return PUT(out, as_address(allocation));
}
