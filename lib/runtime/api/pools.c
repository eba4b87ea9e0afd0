#include "runtime/api/pools.h"

#include "runtime/context/startup.h"

ASSERT_SAME_SIZE(struct cudaMemAccessDesc, CUmemAccessDesc);
ASSERT_SAME_SIZE(struct cudaMemLocation, CUmemLocation);
ASSERT_SAME_SIZE(struct cudaMemPoolProps, CUmemPoolProps);
ASSERT_SAME_SIZE(struct cudaMemPoolPtrExportData, CUmemPoolPtrExportData);

/* The driver rejects a null list, even an empty one. */
cudaError_t pool_set_access(cudaMemPool_t pool, const struct cudaMemAccessDesc *descriptors,
                            size_t count)
{
    static const CUmemAccessDesc none;
    TRY(runtime_ensure());
    return from_driver(driver.cuMemPoolSetAccess(
        pool, count ? (const CUmemAccessDesc *)descriptors : &none, count));
}
