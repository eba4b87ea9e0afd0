/* Pointer queries. */
#include "sharing.h"

CUresult pointer_get_range(CUdeviceptr *base, size_t *size, CUdeviceptr address)
{
    const struct block *block = block_find(address);
    REQUIRE(block, CUDA_ERROR_NOT_FOUND);
    PUT_OPTIONAL(base, block->address);
    PUT_OPTIONAL(size, block->size);
    return CUDA_SUCCESS;
}

CUresult pointer_get_device_address(CUdeviceptr *out, void *pointer, unsigned flags)
{
    const struct block *block = block_find(as_address(pointer));
    TRY(PUT(out, 0));
    VALID(flags == 0 && block && block->type != MEMORY_DEVICE);
    return PUT(out, as_address(pointer));
}

CUresult pointer_get_host_flags(unsigned *out, void *pointer)
{
    const struct block *block = block_find(as_address(pointer));
    VALID(block && is_host_block(block));
    return PUT(out, block->flags | CU_MEMHOSTALLOC_DEVICEMAP);
}

static CUmemorytype get_memory_type(const struct block *block)
{
    if (!block->allocated)
        return 0;
    return is_host_block(block) ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
}

static CUDA_POINTER_ATTRIBUTE_ACCESS_FLAGS get_access_flags(const struct block *block)
{
    if (!block->allocated)
        return CU_POINTER_ATTRIBUTE_ACCESS_FLAG_NONE;
    return block->type == MEMORY_REGISTERED && block->is_read_only
               ? CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READ
               : CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE;
}

static CUmemAllocationHandleType get_handle_types(const struct block *block)
{
    if (block->origin == ORIGIN_MAPPED)
        return block->physical_allocation->properties.requestedHandleTypes;
    return block->pool ? block->pool->properties.handleTypes : CU_MEM_HANDLE_TYPE_NONE;
}

static CUresult describe(void *out, CUpointer_attribute attribute, const struct block *block,
                         CUdeviceptr address)
{
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        return PUT((CUcontext *)out, block->object.context);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return PUT((CUmemorytype *)out, get_memory_type(block));
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        return PUT((CUdeviceptr *)out, block->allocated ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        return PUT((void **)out, block->type == MEMORY_DEVICE ? NULL : as_pointer(address));
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
        return PUT((unsigned *)out, block->sync_memops);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID:
        return PUT((unsigned long long *)out, block->object.id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        return PUT((unsigned *)out, block->type == MEMORY_MANAGED);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return PUT((int *)out, block->device);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR:
        return PUT((CUdeviceptr *)out, block->address);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE:
        return PUT((size_t *)out, block->size);
    case CU_POINTER_ATTRIBUTE_MAPPED:
        return PUT((unsigned *)out, block->allocated);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
        return PUT((unsigned *)out, get_access_flags(block));
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
        return PUT((CUmemoryPool *)out, block->reservation ? NULL : block->pool);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
        return PUT((unsigned *)out, block_is_ipc_capable(block));
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
        return PUT((unsigned *)out, get_handle_types(block));
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE:
        return PUT((unsigned *)out, 0);
    default:
        return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult pointer_get_attribute(void *out, CUpointer_attribute attribute, CUdeviceptr address)
{
    const struct block *block = block_find(address);
    VALID(block &&
          (attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || block->type != MEMORY_DEVICE));
    return describe(out, attribute, block, address);
}

CUresult pointer_get_attributes(unsigned count, const CUpointer_attribute *attributes, void **outs,
                                CUdeviceptr address)
{
    static const struct block unknown = {.type = MEMORY_REGISTERED, .device = CU_DEVICE_INVALID};
    const struct block *block = block_find(address);
    VALID(count && attributes && outs);
    for (unsigned i = 0; i < count; i++)
        TRY(describe(outs[i], attributes[i], block ? block : &unknown, address));
    return CUDA_SUCCESS;
}

CUresult pointer_set_attribute(const void *value, CUpointer_attribute attribute,
                               CUdeviceptr address)
{
    struct block *block = block_find(address);
    VALID(value && block && attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS);
    block->sync_memops = *(const unsigned *)value;
    return CUDA_SUCCESS;
}
