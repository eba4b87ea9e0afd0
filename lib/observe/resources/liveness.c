#include "observe/resources/liveness.h"

#include "observe/common/call_depth.h"
#include "observe/resources/resource_table.h"

#include <pthread.h>
#include <stdlib.h>

static atomic_bool is_exiting;

/* Sets *id to 0 if the primary context is inactive, and never activates it. */
static CUresult get_primary_context_id(const struct driver *table, CUdevice device,
                                       unsigned long long *id)
{
    unsigned flags;
    int is_active;
    CUcontext primary;
    *id = 0;
    RETURN_ON_ERROR(table->cuDevicePrimaryCtxGetState(device, &flags, &is_active));
    if (!is_active)
        return CUDA_SUCCESS;
    RETURN_ON_ERROR(table->cuDevicePrimaryCtxRetain(&primary, device));
    const CUresult result = table->cuCtxGetId(primary, id);
    table->cuDevicePrimaryCtxRelease(device);
    return result;
}

bool liveness_is_primary_context(const struct driver_access *access,
                                 const struct context_info *context)
{
    unsigned long long id;
    return get_primary_context_id(access->table, context->device, &id) == CUDA_SUCCESS &&
           id == context->id;
}

/* Only a primary context can be queried safely. Any other counts as destroyed, unless its
 * destruction would have been observed. */
static bool is_context_destroyed(const struct driver *table, const struct resource *resource,
                                 const void *destroyed_context)
{
    const struct context_info *context = &resource->context;
    unsigned long long id;
    if (resource->is_context_observed)
        return context->handle == destroyed_context;
    return context->handle && get_primary_context_id(table, context->device, &id) == CUDA_SUCCESS &&
           (id == 0 || id != context->id);
}

static bool is_resource_destroyed(const struct resource *resource, const void *destroyed_context)
{
    const struct driver_access *access = resource->front_end->get_driver();
    CUcontext current;
    /* After its shutdown, the driver reports all memory as unknown. */
    if (!access || access->table->cuCtxGetCurrent(&current) != CUDA_SUCCESS)
        return false;
    if (resource->kind > RESOURCE_LAST_MEMORY)
        return is_context_destroyed(access->table, resource, destroyed_context);
    return driver_query_memory(access, resource->handle).type == MEMORY_PAGEABLE ||
           (resource->buffer_id && access->is_pointer_stale(resource->handle, resource->buffer_id));
}

void liveness_remove_destroyed(const void *destroyed_context)
{
    resource_table_remove_if(is_resource_destroyed, destroyed_context);
}

static void check_at_exit(void)
{
    /* No call is in progress, and a runtime's table may lead to the interposer. */
    call_depth++;
    liveness_remove_destroyed(NULL);
    call_depth--;
    is_exiting = true;
}

/* The driver shuts down in an exit handler that was registered earlier, and so runs later. */
static void register_exit_handler(void)
{
    atexit(check_at_exit);
}

void liveness_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_exit_handler);
}

bool liveness_is_exiting(void)
{
    return is_exiting;
}
