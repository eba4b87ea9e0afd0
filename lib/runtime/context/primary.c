#include "runtime/context/primary.h"

#include "runtime/registry/modules.h"

#include <pthread.h>

struct primary primaries[MAX_DEVICE_COUNT];
atomic_uint reset_generation = 1;

static _Atomic(CUcontext) substitutes[MAX_DEVICE_COUNT];

/* Orders retains and resets. One for each device, since creating a context is slow. */
__extension__ static pthread_mutex_t locks[MAX_DEVICE_COUNT] = {[0 ... MAX_DEVICE_COUNT - 1] =
                                                                    PTHREAD_MUTEX_INITIALIZER};

bool primary_has_substitute(int device)
{
    return primaries[device].is_retained && primaries[device].handle == substitutes[device];
}

static cudaError_t query_active(int device, int *is_active)
{
    unsigned flags;
    return from_driver(driver.cuDevicePrimaryCtxGetState(device, &flags, is_active));
}

static bool is_alive(const struct primary *primary)
{
    unsigned long long id;
    return primary->is_retained && !driver.cuCtxGetId(primary->handle, &id) && id == primary->id;
}

/* With the lock held. Takes over one reference to handle. */
static cudaError_t publish(int device, CUcontext handle)
{
    unsigned long long id;
    primaries[device].handle = handle;
    TRY_DRIVER(cuCtxGetId(handle, &id));
    primaries[device].id = id;
    primaries[device].is_retained = true;
    return cudaSuccess;
}

/* A reset through the driver keeps the runtime's reference, but only a retain reactivates the
 * context. If releasing the duplicate deactivates it, the program had released that reference. */
static cudaError_t release_duplicate_reference(int device, CUcontext *handle)
{
    int is_active = true;
    driver.cuDevicePrimaryCtxRelease(device);
    query_active(device, &is_active);
    return is_active ? cudaSuccess : from_driver(driver.cuDevicePrimaryCtxRetain(handle, device));
}

static cudaError_t activate(int device)
{
    CUcontext handle;
    const bool holds_reference = primaries[device].is_retained && !primary_has_substitute(device);
    TRY_DRIVER(cuDevicePrimaryCtxRetain(&handle, device));
    primaries[device].is_retained = false;
    if (holds_reference)
        TRY(release_duplicate_reference(device, &handle));
    const cudaError_t error = publish(device, handle);
    if (error)
        driver.cuDevicePrimaryCtxRelease(device);
    return error;
}

static cudaError_t retain_locked(int device)
{
    const struct primary *primary = &primaries[device];
    int is_active = primary_has_substitute(device);
    if (primary->is_retained && !is_active)
        TRY(query_active(device, &is_active));
    if (is_active) {
        /* A context that has faulted returns no id, and stays until a reset. */
        unsigned long long id;
        const cudaError_t error = from_driver(driver.cuCtxGetId(primary->handle, &id));
        if (error ? is_device_fault(error) : id == primary->id)
            return cudaSuccess;
        REQUIRE(!error || error == cudaErrorContextIsDestroyed, error);
    }
    return activate(device);
}

cudaError_t primary_retain(int device)
{
    if (is_alive(&primaries[device]))
        return cudaSuccess;
    pthread_mutex_lock(&locks[device]);
    const cudaError_t error = retain_locked(device);
    pthread_mutex_unlock(&locks[device]);
    REQUIRE(!is_device_fault(error), cudaErrorDevicesUnavailable);
    TRY(error);
    modules_load_if_eager();
    return cudaSuccess;
}

/* Only a retain reveals the handle. It activates an inactive primary context, which is right only
 * if `current` is destroyed too. */
static cudaError_t discover_handle(CUcontext current, int device)
{
    unsigned long long id;
    int is_active;
    CUcontext handle;
    TRY(query_active(device, &is_active));
    if (!is_active && driver.cuCtxGetId(current, &id) != CUDA_ERROR_CONTEXT_IS_DESTROYED)
        return cudaSuccess;
    TRY_DRIVER(cuDevicePrimaryCtxRetain(&handle, device));
    driver.cuDevicePrimaryCtxRelease(device);
    primaries[device].handle = handle;
    return cudaSuccess;
}

cudaError_t primary_classify(struct context *context)
{
    const struct primary *primary = &primaries[context->device];
    if (!primary->handle)
        TRY(discover_handle(context->handle, context->device));
    context->is_primary = context->handle == primary->handle;
    return cudaSuccess;
}

/* With the lock held. */
static cudaError_t release_reference(int device)
{
    const bool is_substitute = primary_has_substitute(device);
    reset_generation++;
    if (!atomic_exchange(&primaries[device].is_retained, false))
        return cudaSuccess;
    if (is_substitute)
        return from_driver(driver.cuCtxDestroy(atomic_exchange(&primaries[device].handle, NULL)));
    /* This fails if the program has released the runtime's reference. */
    driver.cuDevicePrimaryCtxRelease(device);
    return cudaSuccess;
}

cudaError_t primary_substitute(int device, CUcontext handle)
{
    pthread_mutex_lock(&locks[device]);
    release_reference(device);
    substitutes[device] = handle;
    const cudaError_t error = publish(device, handle);
    if (error)
        driver.cuCtxDestroy(atomic_exchange(&primaries[device].handle, NULL));
    pthread_mutex_unlock(&locks[device]);
    return error;
}

int primary_find_destroyed_substitute(CUcontext handle)
{
    for (int device = 0; device < runtime_device_count; device++)
        if (substitutes[device] == handle && !primary_has_substitute(device))
            return device;
    return -1;
}

cudaError_t primary_reset(int device)
{
    pthread_mutex_lock(&locks[device]);
    cudaError_t error = release_reference(device);
    if (!error)
        error = from_driver(driver.cuDevicePrimaryCtxReset(device));
    pthread_mutex_unlock(&locks[device]);
    return error;
}

void primaries_release(void)
{
    for (int device = 0; device < runtime_device_count; device++) {
        pthread_mutex_lock(&locks[device]);
        release_reference(device);
        pthread_mutex_unlock(&locks[device]);
    }
}
