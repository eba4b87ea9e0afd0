#include "runtime/api/devices.h"

ASSERT_SAME_VALUE(cudaDeviceScheduleMask, CU_CTX_SCHED_MASK);
ASSERT_SAME_VALUE(cudaDeviceMapHost, CU_CTX_MAP_HOST);
ASSERT_SAME_VALUE(cudaDeviceLmemResizeToMax, CU_CTX_LMEM_RESIZE_TO_MAX);
ASSERT_SAME_VALUE(cudaDeviceSyncMemops, CU_CTX_SYNC_MEMOPS);

cudaError_t device_set_candidates(const int *devices, int count)
{
    TRY(runtime_ensure());
    REQUIRE(count >= 0 && count <= runtime_device_count, cudaErrorInvalidValue);
    REQUIRE(devices || count == 0, cudaErrorInvalidValue);
    for (int i = 0; i < count; i++)
        TRY(device_ensure(devices[i]));

    for (int i = 0; i < count; i++)
        thread.candidates[i] = (unsigned char)devices[i];
    thread.candidate_count = (unsigned char)count;
    return cudaSuccess;
}

static bool are_valid_flags(unsigned flags)
{
    const unsigned schedule = flags & cudaDeviceScheduleMask;
    return flags <= cudaDeviceMask && (schedule & (schedule - 1)) == 0;
}

/* Every primary context maps host memory, so that flag is not kept. */
static cudaError_t set_primary_flags(int device, unsigned flags)
{
    flags &= ~(unsigned)cudaDeviceMapHost;
    return from_driver(driver.cuDevicePrimaryCtxSetFlags(device, flags));
}

cudaError_t device_initialize(int device, unsigned device_flags, unsigned flags)
{
    CUcontext context;
    TRY(context_get_primary(device, &context));
    if (!(flags & cudaInitDeviceFlagsAreValid))
        return cudaSuccess;
    REQUIRE(are_valid_flags(device_flags), cudaErrorInvalidValue);
    return set_primary_flags(device, device_flags);
}

cudaError_t device_get_flags(unsigned *flags)
{
    struct context current;
    int active;
    TRY(context_peek(&current));
    REQUIRE(flags, cudaErrorInvalidValue);
    if (current.handle)
        return from_driver(driver.cuCtxGetFlags(flags));
    TRY_DRIVER(cuDevicePrimaryCtxGetState(current.device, flags, &active));
    *flags |= cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t device_set_flags(unsigned flags)
{
    TRY(runtime_ensure());
    REQUIRE(are_valid_flags(flags), cudaErrorInvalidValue);
    TRY(context_ensure());
    REQUIRE(thread.context.is_primary, cudaErrorIncompatibleDriverContext);
    return set_primary_flags(thread.context.device, flags);
}

/* Only a primary context that is current in this thread is reset. */
cudaError_t device_reset(void)
{
    struct context current;
    TRY(context_peek(&current));
    return current.is_primary ? primary_reset(current.device) : cudaSuccess;
}
