/* What a pool uses and reserves. */
#include "memory.h"

enum { GRANULARITY_BYTES = 32 << 20 };

static void set_usage(struct usage *usage, cuuint64_t now)
{
    usage->now = now;
    if (now > usage->high)
        usage->high = now;
}

static CUresult reserve(CUmemoryPool pool, size_t size)
{
    const CUmemPoolProps *properties = &pool->properties;
    if (properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE &&
        properties->allocType == CU_MEM_ALLOCATION_TYPE_PINNED) {
        if (size > pool->reserved.now)
            TRY(device_charge(properties->location.id, size - pool->reserved.now));
        else
            devices[properties->location.id].used -= pool->reserved.now - size;
    }
    set_usage(&pool->reserved, size);
    return CUDA_SUCCESS;
}

/* On a nearly full device, fall back to a reservation below GRANULARITY_BYTES. */
CUresult pool_charge(CUmemoryPool pool, size_t size)
{
    const size_t needed = pool->used.now + size, max_size = pool->properties.maxSize;
    ALLOCATED(!max_size || needed <= max_size || needed <= round_up(max_size, GRANULARITY_BYTES));
    if (needed > pool->reserved.now && reserve(pool, round_up(needed, GRANULARITY_BYTES)))
        TRY(reserve(pool, needed));
    set_usage(&pool->used, needed);
    return CUDA_SUCCESS;
}

CUresult pool_trim(CUmemoryPool pool, size_t keep)
{
    const size_t needed = keep > pool->used.now ? keep : pool->used.now;
    if (needed >= pool->reserved.now || round_up(needed, GRANULARITY_BYTES) >= pool->reserved.now)
        return CUDA_SUCCESS;
    return reserve(pool, round_up(needed, GRANULARITY_BYTES));
}
