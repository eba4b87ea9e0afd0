#include "fastpath/devices.h"

bool devices_get_current_context(struct context_info *context)
{
    return !driver_direct.cuCtxGetCurrent(&context->handle) && context->handle &&
           !driver_direct.cuCtxGetId(context->handle, &context->id) &&
           !driver_direct.cuCtxGetDevice(&context->device) && context->device < MAX_DEVICE_COUNT;
}

bool devices_get_flag(CUdevice device, CUdevice_attribute attribute, bool fallback)
{
    int value;
    return driver_direct.cuDeviceGetAttribute(&value, attribute, device) ? fallback : value;
}

bool devices_is_only_active(CUdevice device)
{
    int count, is_active;
    unsigned flags;
    if (driver_direct.cuDeviceGetCount(&count))
        return false;
    for (CUdevice other = 0; other < count; other++)
        if (other != device &&
            (driver_direct.cuDevicePrimaryCtxGetState(other, &flags, &is_active) || is_active))
            return false;
    return true;
}
