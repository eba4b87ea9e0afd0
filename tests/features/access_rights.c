/* Access to another device's memory. The memory is on device 0, and the work runs on device 1. */
#include "feature_test.h"

static CUcontext owner, peer;
static CUmemoryPool pool;
static CUdeviceptr plain, pooled, local;

static void initialize(void)
{
    capture_stderr();
    owner = activate_primary_context(0);
    plain = allocate_device_memory(4);
    ASSERT_SUCCESS(cuDeviceGetDefaultMemPool(&pool, 0));
    ASSERT_SUCCESS(cuMemAllocAsync(&pooled, 4, NULL));
    ASSERT_SUCCESS(cuMemsetD32(plain, 0, 1));
    ASSERT_SUCCESS(cuMemsetD32(pooled, 0, 1));
    ASSERT_SUCCESS(cuCtxSynchronize());
    peer = activate_primary_context(1);
    local = allocate_device_memory(4);
    ASSERT_SUCCESS(cuMemsetD32(local, 0, 1));
}

TEST(a_kernel_needs_peer_access)
{
    initialize();
    ASSERT_SUCCESS(cuMemcpyDtoD(local, plain, 4));
    ASSERT_SUCCESS(cuCtxEnablePeerAccess(owner, 0));
    ASSERT_SUCCESS(run_increment_kernel(plain, plain));
    ck_assert_uint_eq(read_word(plain), 1);
    ASSERT_SUCCESS(cuCtxDisablePeerAccess(owner));
    ASSERT_RETURNS(CUDA_ERROR_ILLEGAL_ADDRESS, run_increment_kernel(local, plain));
    ASSERT_STDERR_CONTAINS("to which device 1 has no access");
}

TEST(peer_access_does_not_cover_pools)
{
    initialize();
    ASSERT_SUCCESS(cuCtxEnablePeerAccess(owner, 0));
    ASSERT_SUCCESS(cuMemcpyPeerAsync(local, peer, pooled, owner, 4, NULL));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemcpyDtoDAsync(local, pooled, 4, NULL));
    ASSERT_RETURNS(CUDA_ERROR_ILLEGAL_ADDRESS, run_increment_kernel(local, pooled));
}

TEST(pool_access_covers_existing_allocations)
{
    const CUmemAccessDesc access = describe_access(1, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    initialize();
    ASSERT_SUCCESS(cuMemPoolSetAccess(pool, &access, 1));
    ASSERT_SUCCESS(run_increment_kernel(pooled, local));
    ASSERT_SUCCESS(cuMemcpyDtoDAsync(local, pooled, 4, NULL));
    ck_assert_uint_eq(read_word(local), 1);
}

TEST_LOOP(a_graph_allocation_has_the_access_of_its_node, 0, 2)
{
    const CUmemAccessDesc access = describe_access(1, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    CUDA_MEM_ALLOC_NODE_PARAMS request = {
        .poolProps = {CU_MEM_ALLOCATION_TYPE_PINNED, .location.type = CU_MEM_LOCATION_TYPE_DEVICE},
        .accessDescs = &access,
        .accessDescCount = (size_t)_i,
        .bytesize = 4};
    initialize();
    CUgraph graph = create_graph();
    ASSERT_SUCCESS(cuGraphAddMemAllocNode(&(CUgraphNode){0}, graph, NULL, 0, &request));
    ASSERT_SUCCESS(run_executable(instantiate_graph(graph)));
    ASSERT_RETURNS(_i ? CUDA_SUCCESS : CUDA_ERROR_ILLEGAL_ADDRESS,
                   run_increment_kernel(request.dptr, local));
}
