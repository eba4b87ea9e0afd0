#include "fastpath/cache/layer.h"

#include "fastpath/cache/block_cache.h"
#include "fastpath/copy_forms.h"

#define RETRY_AFTER(flush, call)        \
    const CUresult first_result = call; \
    return first_result == CUDA_ERROR_OUT_OF_MEMORY && flush() ? call : first_result

static bool is_cached(CUdeviceptr address)
{
    return block_cache_contains(to_pointer(address));
}

static bool copy_uses_cached(union copy_descriptor copy)
{
    return block_cache_contains(endpoint_get_base(&copy.src)) ||
           block_cache_contains(endpoint_get_base(&copy.dst));
}

static bool node_uses_cached(const CUgraphNodeParams *node)
{
    if (node && node->type == CU_GRAPH_NODE_TYPE_MEMCPY)
        return copy_uses_cached(describe_3d_copy(&node->memcpy.copyParams));
    return node && node->type == CU_GRAPH_NODE_TYPE_MEMSET && is_cached(node->memset.dst);
}

static bool batch_uses_cached(const struct batch *batch)
{
    for (size_t index = 0; index < batch_get_count(batch); index++) {
        if (!copy_uses_cached(describe_batch_item(batch, index)))
            continue;
        if (batch->failed_index)
            *batch->failed_index = index;
        return true;
    }
    return false;
}

#define GUARD(wrapper, parameters, condition, call)           \
    static CUresult wrapper parameters                        \
    {                                                         \
        return (condition) ? CUDA_ERROR_INVALID_VALUE : call; \
    }
#define REJECT(name, parameters, arguments, condition) \
    GUARD(cache_##name, parameters, condition, below_cache.name arguments)
#define REJECT_BLOCKING(name, parameters, arguments, condition) \
    REJECT(name, parameters, arguments, condition)              \
    GUARD(cache_per_thread_##name, parameters, condition, below_cache_per_thread.name arguments)
#define RETRY(name, parameters, arguments)                                 \
    static CUresult cache_##name parameters                                \
    {                                                                      \
        RETRY_AFTER(block_cache_flush_device, below_cache.name arguments); \
    }
#include "fastpath/cache/calls.def"

#define BLOCKING_COPY(name, parameters, arguments, descriptor) \
    REJECT_BLOCKING(name, parameters, arguments, copy_uses_cached(descriptor))
#define ASYNC_COPY(name, parameters, arguments, descriptor)                        \
    REJECT(name, (UNPACK parameters, CUstream stream), (UNPACK arguments, stream), \
           copy_uses_cached(descriptor))
#define BATCH_COPY(name, parameters, arguments, members)                               \
    static CUresult cache_##name(UNPACK parameters, CUstream stream)                   \
    {                                                                                  \
        const struct batch batch = {UNPACK members};                                   \
        return batch_uses_cached(&batch) ? CUDA_ERROR_INVALID_VALUE                    \
                                         : below_cache.name(UNPACK arguments, stream); \
    }
#include "fastpath/copies.def"

static CUresult allocate_device(CUdeviceptr *address, size_t size)
{
    RETRY_AFTER(block_cache_flush_device,
                block_cache_allocate((struct block_kind){0}, size, (void **)address));
}

static CUresult allocate_host(void **pointer, size_t size, unsigned flags)
{
    RETRY_AFTER(block_cache_flush_all,
                block_cache_allocate((struct block_kind){true, flags}, size, pointer));
}

static CUresult register_host(void *pointer, size_t size, unsigned flags)
{
    RETRY_AFTER(block_cache_flush_all, below_cache.cuMemHostRegister(pointer, size, flags));
}

static CUresult free_device(CUdeviceptr address)
{
    return block_cache_free(false, to_pointer(address));
}

static CUresult free_host(void *pointer)
{
    return block_cache_free(true, pointer);
}

static CUresult get_memory_info(size_t *available, size_t *total)
{
    block_cache_flush_device();
    return below_cache.cuMemGetInfo(available, total);
}

static CUresult export_memory(CUipcMemHandle *handle, CUdeviceptr address)
{
    if (is_cached(address))
        return CUDA_ERROR_INVALID_VALUE;
    block_cache_exclude(to_pointer(address));
    return below_cache.cuIpcGetMemHandle(handle, address);
}

/* A cached block has the attributes of any unknown address, which include that address. */
static CUresult get_pointer_attributes(unsigned count, CUpointer_attribute *attributes,
                                       void **outputs, CUdeviceptr address)
{
    enum { UNKNOWN_ADDRESS = 1 };
    if (!is_cached(address))
        return below_cache.cuPointerGetAttributes(count, attributes, outputs, address);
    RETURN_ON_ERROR(
        below_cache.cuPointerGetAttributes(count, attributes, outputs, UNKNOWN_ADDRESS));
    for (unsigned index = 0; index < count; index++)
        if (attributes[index] == CU_POINTER_ATTRIBUTE_HOST_POINTER && *(void **)outputs[index])
            *(void **)outputs[index] = to_pointer(address);
    return CUDA_SUCCESS;
}

void cache_install(void)
{
    if (!block_cache_initialize())
        return;
    driver.cuMemAlloc = allocate_device;
    driver.cuMemHostAlloc = allocate_host;
    driver.cuMemHostRegister = register_host;
    driver.cuMemFree = free_device;
    driver.cuMemFreeHost = free_host;
    driver.cuMemGetInfo = get_memory_info;
    driver.cuIpcGetMemHandle = export_memory;
    driver.cuPointerGetAttributes = get_pointer_attributes;

#undef REJECT
#undef REJECT_BLOCKING
#undef RETRY
#define REJECT(name, ...) driver.name = cache_##name;
#define REJECT_BLOCKING(name, ...) \
    driver.name = cache_##name;    \
    driver_per_thread.name = cache_per_thread_##name;
#define RETRY REJECT
#define BLOCKING_COPY(name, ...) REJECT_BLOCKING(name, )
#define ASYNC_COPY REJECT
#define BATCH_COPY REJECT
#include "fastpath/cache/calls.def"
#include "fastpath/copies.def"
}
