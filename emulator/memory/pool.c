/* Memory pool lifetime, and the current pool of each location. */
#include "memory.h"

static void destroy(void *pool)
{
    pool_trim(pool, 0);
}

static KIND(pool_kind, struct CUmemPoolHandle_st, .destroy = destroy);

CUresult pool_check(CUmemoryPool pool)
{
    return UNLESS(object_is_live(pool, &pool_kind), CUDA_ERROR_INVALID_VALUE);
}

static CUresult check_location(const CUmemLocation *location, CUmemAllocationType type)
{
    VALID(location &&
          (type == CU_MEM_ALLOCATION_TYPE_PINNED || type == CU_MEM_ALLOCATION_TYPE_MANAGED));
    switch (location->type) {
    case CU_MEM_LOCATION_TYPE_DEVICE:
        return UNLESS(!device_check(location->id), CUDA_ERROR_INVALID_VALUE);
    case CU_MEM_LOCATION_TYPE_HOST:
        return CUDA_SUCCESS;
    case CU_MEM_LOCATION_TYPE_HOST_NUMA:
        return UNLESS(location->id == 0, CUDA_ERROR_INVALID_VALUE);
    case CU_MEM_LOCATION_TYPE_NONE:
        return UNLESS(type == CU_MEM_ALLOCATION_TYPE_MANAGED, CUDA_ERROR_INVALID_VALUE);
    default:
        return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult pool_check_properties(const CUmemPoolProps *properties)
{
    VALID(properties && !properties->win32SecurityAttributes);
    TRY(check_location(&properties->location, properties->allocType));
    return UNLESS(properties->handleTypes <= CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                  CUDA_ERROR_NOT_SUPPORTED);
}

CUresult pool_create(CUmemoryPool *out, const CUmemPoolProps *properties)
{
    VALID(out);
    TRY(pool_check_properties(properties));
    CUmemoryPool pool = object_create(&pool_kind, NULL);
    ALLOCATED(pool);
    pool->properties = *properties;
    const bool on_device = properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE;
    if (!on_device)
        pool->properties.location.id = 0;
    pool->readers = pool->writers = device_bit(on_device ? properties->location.id : CU_DEVICE_CPU);
    for (size_t i = 0; i < COUNT_OF(pool->reuse); i++)
        pool->reuse[i] = 1;
    return PUT(out, pool);
}

CUresult pool_destroy(CUmemoryPool pool)
{
    VALID(pool->role == POOL_CREATED || pool->role == POOL_IMPORTED);
    FOR_EACH(struct CUmemPoolHandle_st, other, pool_kind)
        if (other->replacement == pool)
            other->replacement = NULL;
    return object_retire(pool);
}

static bool matches_location(CUmemoryPool pool, const CUmemLocation *location,
                             CUmemAllocationType type)
{
    const CUmemLocation *own = &pool->properties.location;
    return pool->properties.allocType == type && own->type == location->type &&
           (own->type != CU_MEM_LOCATION_TYPE_DEVICE || own->id == location->id);
}

CUresult pool_get_builtin(CUmemoryPool *out, const CUmemLocation *location,
                          CUmemAllocationType type, enum pool_role role)
{
    TRY(check_location(location, type));
    FOR_EACH(struct CUmemPoolHandle_st, pool, pool_kind)
        if (pool->role == role && matches_location(pool, location, type))
            return PUT(out, pool);
    TRY(pool_create(out, &(CUmemPoolProps){.allocType = type, .location = *location}));
    (*out)->role = role;
    (*out)->threshold = role == POOL_GRAPHS ? UINT64_MAX : 0;
    return CUDA_SUCCESS;
}

CUresult pool_get_current(CUmemoryPool *out, const CUmemLocation *location,
                          CUmemAllocationType type)
{
    TRY(pool_get_builtin(out, location, type, POOL_DEFAULT));
    return (*out)->replacement ? PUT(out, (*out)->replacement) : CUDA_SUCCESS;
}

CUresult pool_set_current(const CUmemLocation *location, CUmemAllocationType type,
                          CUmemoryPool pool)
{
    CUmemoryPool standard;
    TRY(pool_get_builtin(&standard, location, type, POOL_DEFAULT));
    TRY(pool_check(pool));
    VALID(matches_location(pool, location, type) && pool->role != POOL_IMPORTED);
    standard->replacement = pool;
    return CUDA_SUCCESS;
}

void pools_release(void)
{
    FOR_EACH(struct CUmemPoolHandle_st, pool, pool_kind)
        pool_trim(pool, pool->threshold);
}
