/* The memory of allocation nodes. Each device draws it from a pool that programs cannot see. */
#include "graphs.h"

#include <stdlib.h>
#include <string.h>

static void destroy(void *object)
{
    struct reservation *reservation = object;
    free(reservation->access_descriptors);
    if (!reservation->block)
        return;
    reservation->block->reservation = NULL;
    if (!reservation->block->allocated)
        object_retire(reservation->block);
}

static KIND(reservation_kind, struct reservation, .destroy = destroy);

static CUresult get_graph_pool(CUmemoryPool *out, CUdevice device)
{
    const CUmemLocation location = device_location(device);
    return pool_get_builtin(out, &location, CU_MEM_ALLOCATION_TYPE_PINNED, POOL_GRAPHS);
}

static CUresult reserve(struct reservation *reservation, CUDA_MEM_ALLOC_NODE_PARAMS_v2 *request)
{
    CUmemoryPool pool;
    struct block *block;
    TRY(get_graph_pool(&pool, request->poolProps.location.id));
    if (request->accessDescCount) {
        const size_t size = request->accessDescCount * sizeof *request->accessDescs;
        ALLOCATED(reservation->access_descriptors = malloc(size));
        request->accessDescs = memcpy(reservation->access_descriptors, request->accessDescs, size);
    }
    TRY(block_reserve(&block, MEMORY_DEVICE, request->bytesize, pool));
    access_apply_descriptors(block, request->accessDescs, request->accessDescCount);
    reservation->block = block;
    block->reservation = reservation;
    return PUT(&request->dptr, block->address);
}

CUresult reservation_create(struct content *content)
{
    CUDA_MEM_ALLOC_NODE_PARAMS_v2 *request = &content->parameters.alloc;
    VALID(request->bytesize && (request->accessDescs || !request->accessDescCount));
    VALID(request->accessDescCount <= (size_t)device_count);
    VALID(!access_check_descriptors(request->accessDescs, request->accessDescCount));
    TRY(pool_check_properties(&request->poolProps));
    REQUIRE(request->poolProps.location.type == CU_MEM_LOCATION_TYPE_DEVICE,
            CUDA_ERROR_NOT_SUPPORTED);
    struct reservation *reservation = object_create(&reservation_kind, NULL);
    ALLOCATED(reservation);
    const CUresult result = reserve(reservation, request);
    content->held = result ? NULL : object_retain(reservation);
    object_retire(reservation);
    return result;
}

/* An allocation that outlives its graph has no reservation, until a free node names it. */
CUresult reservation_find(struct content *content)
{
    const CUdeviceptr address = content->parameters.free.dptr;
    struct block *block = block_find_overlapping(address, 1);
    VALID(block && block->address == address && block->pool && block->pool->role == POOL_GRAPHS);
    if (block->reservation)
        return PUT(&content->held, object_retain(block->reservation));
    ALLOCATED(block->reservation = object_create(&reservation_kind, NULL));
    block->reservation->block = block;
    content->held = object_retain(block->reservation);
    return object_retire(block->reservation);
}

CUresult graph_memory_trim(CUdevice device)
{
    CUmemoryPool pool;
    TRY(get_graph_pool(&pool, device));
    return pool_trim(pool, 0);
}

static const CUmemPool_attribute pool_attributes[] = {
    [CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT] = CU_MEMPOOL_ATTR_USED_MEM_CURRENT,
    [CU_GRAPH_MEM_ATTR_USED_MEM_HIGH] = CU_MEMPOOL_ATTR_USED_MEM_HIGH,
    [CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT] = CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT,
    [CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH] = CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH,
};

CUresult graph_memory_get_attribute(CUdevice device, CUgraphMem_attribute attribute, void *out)
{
    CUmemoryPool pool;
    VALID((size_t)attribute < COUNT_OF(pool_attributes));
    TRY(get_graph_pool(&pool, device));
    return pool_get_attribute(pool, pool_attributes[attribute], out);
}

CUresult graph_memory_set_attribute(CUdevice device, CUgraphMem_attribute attribute,
                                    const void *value)
{
    CUmemoryPool pool;
    VALID((size_t)attribute < COUNT_OF(pool_attributes));
    TRY(get_graph_pool(&pool, device));
    return pool_set_attribute(pool, pool_attributes[attribute], value);
}
