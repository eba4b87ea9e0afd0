#include "runtime/context/context.h"

#include "runtime/registry/modules.h"

static void cache_context(struct thread *self, struct context context, unsigned generation)
{
    self->context = context;
    self->reset_generation = generation;
}

static cudaError_t enter_primary(int device)
{
    const unsigned generation = reset_generation;
    const struct primary *primary = &primaries[device];
    TRY(primary_retain(device));
    TRY_DRIVER(cuCtxSetCurrent(primary->handle));
    cache_context(&thread, (struct context){primary->handle, primary->id, device, true},
                  generation);
    return cudaSuccess;
}

static int get_candidate(const struct thread *self, int index)
{
    return self->candidate_count ? self->candidates[index] : index;
}

/* Skips devices that another process holds exclusively. */
static cudaError_t enter_first_available(void)
{
    const int count = thread.candidate_count ? thread.candidate_count : runtime_device_count;
    for (int i = 0; i < count; i++) {
        const cudaError_t error = enter_primary(get_candidate(&thread, i));
        if (error != cudaErrorDevicesUnavailable)
            return error;
    }
    return cudaErrorDevicesUnavailable;
}

/* Returns the device of a substitute primary context that a reset has destroyed, or -1. The driver
 * may have reused its handle since. */
static int find_reset_device(CUcontext handle)
{
    unsigned long long id;
    const int device = primary_find_destroyed_substitute(handle);
    return device >= 0 && driver.cuCtxGetId(handle, &id) ? device : -1;
}

cudaError_t context_adopt(void)
{
    CUcontext handle;
    TRY(runtime_ensure());
    TRY_DRIVER(cuCtxGetCurrent(&handle));
    if (!handle)
        return enter_first_available();
    struct context context = {.handle = handle, .device = find_reset_device(handle)};
    if (context.device >= 0)
        return enter_primary(context.device);

    TRY_DRIVER(cuCtxGetDevice(&context.device));
    TRY(primary_classify(&context));
    if (context.is_primary)
        return enter_primary(context.device);

    const CUresult result = driver.cuCtxGetId(handle, &context.id);
    REQUIRE(result != CUDA_ERROR_CONTEXT_IS_DESTROYED, cudaErrorDeviceUninitialized);
    /* The driver call that follows reports a fault. */
    if (is_device_fault(from_driver(result)) && handle == thread.context.handle)
        return cudaSuccess;
    TRY(from_driver(result));
    cache_context(&thread, context, reset_generation);
    modules_load_if_eager();
    return cudaSuccess;
}

cudaError_t context_ensure(void)
{
    return LIKELY(context_is_unchanged(cache_tls_address(&thread))) ? cudaSuccess : context_adopt();
}

cudaError_t context_query_device(CUcontext handle, int *device)
{
    const int known = handle ? find_reset_device(handle) : get_candidate(&thread, 0);
    if (known < 0)
        return from_driver(driver.cuCtxGetDevice(device));
    *device = known;
    return cudaSuccess;
}

cudaError_t context_peek(struct context *context)
{
    *context = (struct context){0};
    TRY(context_get_device(&context->device));
    TRY_DRIVER(cuCtxGetCurrent(&context->handle));
    if (context->handle && find_reset_device(context->handle) >= 0)
        context->handle = NULL;
    return context->handle ? primary_classify(context) : cudaSuccess;
}

cudaError_t context_switch(int device)
{
    TRY(device_ensure(device));
    return enter_primary(device);
}

cudaError_t context_get_primary(int device, CUcontext *handle)
{
    TRY(device_ensure(device));
    TRY(primary_retain(device));
    *handle = primaries[device].handle;
    return cudaSuccess;
}
