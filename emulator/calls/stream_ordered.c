/* Events, host functions and allocations in a stream's order, or as nodes of its capture. */
#include "../memory/sharing.h"
#include "calls.h"

CUresult event_record(CUevent event, CUstream stream, unsigned flags)
{
    VALID(flags <= CU_EVENT_RECORD_EXTERNAL);
    TRY(stream_prepare(&stream));
    REQUIRE(event->object.context == stream->object.context, CUDA_ERROR_INVALID_HANDLE);
    if (is_captured(stream))
        return capture_record(stream, event, flags);
    REQUIRE(!flags, CUDA_ERROR_ILLEGAL_STATE);
    TRY(event->flags & CU_EVENT_INTERPROCESS ? ipc_record_event(event, stream)
                                             : stream_submit(stream, &(struct job){0}, NULL));
    event_set_marker(event, stream->last);
    return CUDA_SUCCESS;
}

CUresult stream_wait_event(CUstream stream, CUevent event, unsigned flags)
{
    VALID(flags <= CU_EVENT_WAIT_EXTERNAL);
    TRY(stream_prepare(&stream));
    if (is_captured(stream) || event->position.capture)
        return capture_wait(stream, event, flags);
    REQUIRE(!flags, CUDA_ERROR_ILLEGAL_STATE);
    TRY(ipc_update_event(event));
    return task_is_pending(event->marker) || options.sanitize
               ? stream_submit(stream, &(struct job){0}, event->marker)
               : CUDA_SUCCESS;
}

CUresult host_launch_function(CUstream stream, CUhostFn function, void *data)
{
    VALID(function);
    if (is_captured(stream))
        return capture_add(stream, HOST_NODE(function, data));
    const struct job job = host_make_job(function, data);
    return stream_submit(stream, &job, NULL);
}

static enum memory_type get_memory_type(const CUmemPoolProps *properties)
{
    if (properties->allocType == CU_MEM_ALLOCATION_TYPE_MANAGED)
        return MEMORY_MANAGED;
    return properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE ? MEMORY_DEVICE : MEMORY_PINNED;
}

static CUresult capture_allocation(CUdeviceptr *out, size_t size, CUmemoryPool pool,
                                   CUstream stream)
{
    CUgraphNodeParams *node = ALLOCATION_NODE({.poolProps = pool->properties, .bytesize = size});
    CUmemAccessDesc descriptors[MAX_DEVICES];
    node->alloc.poolProps.handleTypes = CU_MEM_HANDLE_TYPE_NONE;
    node->alloc.accessDescCount = pool_list_peer_access(descriptors, pool);
    node->alloc.accessDescs = node->alloc.accessDescCount ? descriptors : NULL;
    TRY(capture_add(stream, node));
    return PUT(out, node->alloc.dptr);
}

/* Allocations and frees take effect when they are submitted. Work queued before a free retains the
 * bytes. */
CUresult pool_allocate(CUdeviceptr *out, size_t size, CUmemoryPool pool, CUstream stream)
{
    struct block *block;
    TRY(PUT(out, 0));
    TRY(pool_check(pool));
    VALID(pool->role != POOL_IMPORTED);
    if (is_captured(stream))
        return size ? capture_allocation(out, size, pool, stream) : CUDA_SUCCESS;
    TRY(capture_reject_unsafe_call());
    if (!size)
        return CUDA_SUCCESS;
    TRY(block_create(&block, get_memory_type(&pool->properties), size, pool));
    return PUT(out, block->address);
}

CUresult pool_allocate_current(CUdeviceptr *out, size_t size, CUstream stream)
{
    CUmemoryPool pool;
    const CUmemLocation location = device_location(stream->object.context->device);
    TRY(pool_get_current(&pool, &location, CU_MEM_ALLOCATION_TYPE_PINNED));
    return pool_allocate(out, size, pool, stream);
}

CUresult pool_free(CUdeviceptr address, CUstream stream)
{
    struct block *block = block_find(address);
    if (is_captured(stream))
        return address ? capture_add(stream, FREE_NODE(address)) : CUDA_SUCCESS;
    TRY(capture_reject_unsafe_call());
    if (!address)
        return CUDA_SUCCESS;
    VALID(block && block->address == address && block_is_freeable(block));
    REQUIRE(block->pool || block->type == MEMORY_DEVICE, CUDA_ERROR_NOT_SUPPORTED);
    /* The host may use memory that it can reach until the stream gets to the free. */
    const struct job job = block_make_free_job(block);
    TRY(stream_submit(stream, &job, NULL));
    block_free(block);
    return CUDA_SUCCESS;
}
