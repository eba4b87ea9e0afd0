#include "runtime/api/peers.h"

#include "runtime/context/context.h"

cudaError_t peer_can_access(int *can_access, int device, int peer)
{
    TRY(device_ensure(device));
    TRY(device_ensure(peer));
    return from_driver(driver.cuDeviceCanAccessPeer(can_access, device, peer));
}

static cudaError_t peer_context(int peer, CUcontext *context)
{
    TRY(context_ensure());
    REQUIRE(thread.context.is_primary, cudaErrorIncompatibleDriverContext);
    return context_get_primary(peer, context);
}

cudaError_t peer_enable(int peer, unsigned flags)
{
    CUcontext context;
    TRY(peer_context(peer, &context));
    return from_driver(driver.cuCtxEnablePeerAccess(context, flags));
}

cudaError_t peer_disable(int peer)
{
    CUcontext context;
    TRY(peer_context(peer, &context));
    return from_driver(driver.cuCtxDisablePeerAccess(context));
}
