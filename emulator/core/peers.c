/* Peer access. Every device can reach every other. */
#include "core.h"

CUresult peer_can_access(int *out, CUdevice device, CUdevice peer)
{
    VALID(out);
    TRY(device_check(device));
    TRY(device_check(peer));
    return PUT(out, device != peer);
}

CUresult peer_get_attribute(int *out, CUdevice_P2PAttribute attribute, CUdevice device,
                            CUdevice peer)
{
    int reachable;
    VALID(out);
    TRY(peer_can_access(&reachable, device, peer));
    REQUIRE(reachable, CUDA_ERROR_INVALID_DEVICE);
    VALID(attribute >= CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK &&
          attribute <= CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED);
    return PUT(out, attribute == CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED);
}

static CUresult check_peer(CUcontext peer)
{
    REQUIRE(peer, CUDA_ERROR_INVALID_CONTEXT);
    return context_resolve(&peer);
}

CUresult peer_check_both(CUcontext one, CUcontext other)
{
    TRY(check_peer(one));
    return check_peer(other);
}

CUresult peer_enable(CUcontext peer, unsigned flags)
{
    VALID(flags == 0);
    TRY(check_peer(peer));
    REQUIRE(peer->device != context_get_current()->device, CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
    REQUIRE(!(context_get_current()->peers & device_bit(peer->device)),
            CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
    context_get_current()->peers |= device_bit(peer->device);
    return CUDA_SUCCESS;
}

CUresult peer_disable(CUcontext peer)
{
    TRY(check_peer(peer));
    REQUIRE(context_get_current()->peers & device_bit(peer->device),
            CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
    context_get_current()->peers &= ~device_bit(peer->device);
    return CUDA_SUCCESS;
}

void peers_disable_all(CUcontext context)
{
    context->peers = 0;
    if (is_primary(context))
        FOR_EACH(struct CUctx_st, other, context_kind)
            other->peers &= ~device_bit(context->device);
}
