/* A pool's settings and counters, and who may access it. */
#include "memory.h"

static bool is_reuse_policy(CUmemPool_attribute attribute)
{
    return attribute >= CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES &&
           attribute <= CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES;
}

CUresult pool_get_attribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *out)
{
    const cuuint64_t amounts[] = {[CU_MEMPOOL_ATTR_RELEASE_THRESHOLD] = pool->threshold,
                                  [CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT] = pool->reserved.now,
                                  [CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH] = pool->reserved.high,
                                  [CU_MEMPOOL_ATTR_USED_MEM_CURRENT] = pool->used.now,
                                  [CU_MEMPOOL_ATTR_USED_MEM_HIGH] = pool->used.high};
    if (is_reuse_policy(attribute))
        return PUT((int *)out, pool->reuse[attribute]);
    VALID(attribute && (size_t)attribute < COUNT_OF(amounts));
    return PUT((cuuint64_t *)out, amounts[attribute]);
}

CUresult pool_set_attribute(CUmemoryPool pool, CUmemPool_attribute attribute, const void *value)
{
    VALID(value);
    if (is_reuse_policy(attribute))
        return PUT(&pool->reuse[attribute], *(const int *)value != 0);
    if (attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD)
        return PUT(&pool->threshold, *(const cuuint64_t *)value);
    VALID(attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH ||
          attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH);
    VALID(*(const cuuint64_t *)value == 0);
    struct usage *usage =
        attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH ? &pool->used : &pool->reserved;
    return PUT(&usage->high, usage->now);
}

static CUresult get_accessor_bit(uint64_t *out, const CUmemLocation *location)
{
    VALID(location);
    if (location->type == CU_MEM_LOCATION_TYPE_HOST ||
        location->type == CU_MEM_LOCATION_TYPE_HOST_NUMA)
        return PUT(out, device_bit(CU_DEVICE_CPU));
    VALID(location->type == CU_MEM_LOCATION_TYPE_DEVICE);
    TRY(device_check(location->id));
    return PUT(out, device_bit(location->id));
}

CUresult pool_get_access(CUmemAccess_flags *out, CUmemoryPool pool, const CUmemLocation *location)
{
    uint64_t bit;
    VALID(get_accessor_bit(&bit, location) == CUDA_SUCCESS);
    if (pool->writers & bit)
        return PUT(out, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    return PUT(out,
               pool->readers & bit ? CU_MEM_ACCESS_FLAGS_PROT_READ : CU_MEM_ACCESS_FLAGS_PROT_NONE);
}

static CUresult grant_access(CUmemoryPool pool, const CUmemAccessDesc *descriptor)
{
    uint64_t bit, own = 0;
    TRY(get_accessor_bit(&bit, &descriptor->location));
    get_accessor_bit(&own, &pool->properties.location);
    const bool writes = descriptor->flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    VALID(writes || descriptor->flags <= CU_MEM_ACCESS_FLAGS_PROT_READ);
    REQUIRE(writes || bit != own, CUDA_ERROR_INVALID_DEVICE);
    pool->writers = writes ? pool->writers | bit : pool->writers & ~bit;
    pool->readers = descriptor->flags ? pool->readers | bit : pool->readers & ~bit;
    FOR_EACH(struct block, block, block_kind)
        if (block->pool == pool && block->type != MEMORY_MANAGED)
            access_initialize(block);
    return CUDA_SUCCESS;
}

CUresult pool_set_access(CUmemoryPool pool, const CUmemAccessDesc *access_descriptors, size_t count)
{
    VALID(access_descriptors || !count);
    for (size_t i = 0; i < count; i++)
        TRY(grant_access(pool, &access_descriptors[i]));
    return CUDA_SUCCESS;
}

size_t pool_list_peer_access(CUmemAccessDesc *descriptors, CUmemoryPool pool)
{
    size_t count = 0;
    for (CUdevice device = 0; device < device_count; device++) {
        CUmemAccessDesc descriptor = {.location = device_location(device)};
        pool_get_access(&descriptor.flags, pool, &descriptor.location);
        if (descriptor.flags && device != pool->properties.location.id)
            descriptors[count++] = descriptor;
    }
    return count;
}
