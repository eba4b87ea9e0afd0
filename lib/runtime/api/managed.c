#include "runtime/api/managed.h"

#include "runtime/context/context.h"

static CUmemLocation location_to_driver(struct cudaMemLocation location)
{
    return (CUmemLocation){.type = (CUmemLocationType)location.type, .id = location.id};
}

cudaError_t managed_advise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                           struct cudaMemLocation location)
{
    TRY(context_ensure());
    return from_driver(driver.cuMemAdvise(to_address(pointer), size, (CUmem_advise)advice,
                                          location_to_driver(location)));
}

cudaError_t managed_prefetch(const void *pointer, size_t size, struct cudaMemLocation location,
                             unsigned flags, cudaStream_t stream)
{
    TRY(context_ensure());
    return from_driver(driver.cuMemPrefetchAsync(to_address(pointer), size,
                                                 location_to_driver(location), flags, stream));
}
