#include "fastpath/cache/context_resources.h"

#include "driver/capture_mode.h"
#include "driver/pointer_info.h"

#include <stdatomic.h>

static struct resources {
    _Atomic(CUstream) stream;
    void *anchor; /* Keeps the page of the synchronization allocations mapped. */
    unsigned long long anchor_id;
    atomic_ullong context_id; /* Plus 1, so that 0 is none. */
    atomic_bool is_locked;
} devices[MAX_DEVICE_COUNT];

/* Write-combined memory has its own pages, so this shares none with most programs' blocks. */
static CUresult allocate_byte(void **pointer)
{
    return driver_direct.cuMemHostAlloc(pointer, 1, CU_MEMHOSTALLOC_WRITECOMBINED);
}

static bool is_alive(const struct resources *resources)
{
    return resources->context_id && !pointer_is_stale(resources->anchor, resources->anchor_id);
}

static void create(struct resources *resources, const struct context_info *context)
{
    CUstream stream;
    resources->context_id = 0;
    if (driver_direct.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING))
        return;
    if (allocate_byte(&resources->anchor)) {
        driver_direct.cuStreamDestroy(stream);
        return;
    }
    resources->anchor_id = pointer_get_buffer_id(resources->anchor);
    resources->stream = stream;
    resources->context_id = context->id + 1;
}

bool context_resources_prepare(const struct context_info *context)
{
    struct resources *resources = &devices[context->device];
    if (resources->context_id != context->id + 1 && !atomic_exchange(&resources->is_locked, true)) {
        const CUstreamCaptureMode mode = capture_mode_relax();
        if (resources->context_id != context->id + 1 && !is_alive(resources))
            create(resources, context);
        capture_mode_restore(mode);
        resources->is_locked = false;
    }
    return resources->context_id == context->id + 1;
}

/* Free a 1-byte pinned allocation to get cuMemFree's implicit synchronization. cuCtxSynchronize
 * would invalidate active captures. */
CUresult context_resources_synchronize(void)
{
    void *sync_allocation;
    RETURN_ON_ERROR(allocate_byte(&sync_allocation));
    return driver_direct.cuMemFreeHost(sync_allocation);
}

CUresult context_resources_free_async(CUdevice device, CUdeviceptr address)
{
    CUstream stream = devices[device].stream;
    RETURN_ON_ERROR(driver_direct.cuMemFreeAsync(address, stream));
    driver_direct.cuStreamSynchronize(stream);
    return CUDA_SUCCESS;
}

void context_resources_destroy(void)
{
    for (struct resources *resources = devices; resources < devices + MAX_DEVICE_COUNT;
         resources++) {
        if (is_alive(resources) && !driver_direct.cuMemFreeHost(resources->anchor)) {
            driver_direct.cuStreamDestroy(resources->stream);
            resources->context_id = 0;
        }
    }
}
