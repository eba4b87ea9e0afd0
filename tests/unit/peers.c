/* The driver calls and results of functions that need a second GPU. */
#include "mock_driver.h"
#include "suite.h"

static CUresult mock_result;

static void expect_contexts(CUcontext peer)
{
    CUcontext primary;
    CUdevice current;
    ASSERT_SUCCESS(cuCtxGetDevice(&current));
    ASSERT_SUCCESS(cuDevicePrimaryCtxRetain(&primary, 0));
    ck_assert_int_eq(current, 1);
    ck_assert_ptr_eq(peer, primary);
}

MOCK(cuCtxEnablePeerAccess)(CUcontext peer, unsigned flags)
{
    expect_contexts(peer);
    ck_assert_uint_eq(flags, 5);
    return mock_result;
}

MOCK(cuCtxDisablePeerAccess)(CUcontext peer)
{
    expect_contexts(peer);
    return mock_result;
}

MOCK(cuDeviceCanAccessPeer)(int *can_access, CUdevice device, CUdevice peer)
{
    *can_access = device == 1 && peer == 0;
    return mock_result;
}

MOCK(cuDeviceGetP2PAttribute)
(int *value, CUdevice_P2PAttribute attribute, CUdevice source, CUdevice destination)
{
    ck_assert_int_eq(attribute, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED);
    *value = 100 + 10 * source + destination;
    return mock_result;
}

TEST(access_is_enabled_from_the_current_context_to_the_peers_primary_context)
{
    ASSERT_SUCCESS(cudaSetDevice(1));
    ASSERT_SUCCESS(cudaDeviceEnablePeerAccess(0, 5));
    ASSERT_SUCCESS(cudaDeviceDisablePeerAccess(0));
    mock_result = CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
    ASSERT_RETURNS(cudaErrorPeerAccessAlreadyEnabled, cudaDeviceEnablePeerAccess(0, 5));
    mock_result = CUDA_ERROR_PEER_ACCESS_NOT_ENABLED;
    ASSERT_RETURNS(cudaErrorPeerAccessNotEnabled, cudaDeviceDisablePeerAccess(0));
}

TEST(queries_preserve_source_and_destination)
{
    int value;
    ASSERT_SUCCESS(cudaDeviceCanAccessPeer(&value, 1, 0));
    ck_assert_int_eq(value, 1);
    ASSERT_SUCCESS(cudaDeviceCanAccessPeer(&value, 0, 1));
    ck_assert_int_eq(value, 0);
    ASSERT_SUCCESS(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrNativeAtomicSupported, 1, 0));
    ck_assert_int_eq(value, 110);
    mock_result = CUDA_ERROR_NOT_SUPPORTED;
    ASSERT_RETURNS(mock_result,
                   cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrNativeAtomicSupported, 1, 0));
}

#if OPENCUDART_MAJOR == 13
MOCK(cuDeviceGetP2PAtomicCapabilities)
(unsigned *capabilities, const CUatomicOperation *operations, unsigned count, CUdevice source,
 CUdevice destination)
{
    ck_assert(count == 2 && source == 1 && destination == 0);
    ck_assert_int_eq(operations[0], CU_ATOMIC_OPERATION_CAS);
    ck_assert_int_eq(operations[1], CU_ATOMIC_OPERATION_FLOAT_ADD);
    capabilities[0] = CU_ATOMIC_CAPABILITY_UNSIGNED;
    capabilities[1] = CU_ATOMIC_CAPABILITY_SCALAR_64;
    return mock_result;
}

TEST(atomic_capabilities)
{
    const enum cudaAtomicOperation operations[] = {cudaAtomicOperationCAS,
                                                   cudaAtomicOperationFloatAdd};
    unsigned capabilities[2];
    ASSERT_SUCCESS(cudaDeviceGetP2PAtomicCapabilities(capabilities, operations, 2, 1, 0));
    ck_assert_uint_eq(capabilities[0], cudaAtomicCapabilityUnsigned);
    ck_assert_uint_eq(capabilities[1], cudaAtomicCapabilityScalar64);
}
#endif
