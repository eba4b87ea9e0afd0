#include "runtime/api/host_memory.h"

#include "runtime/context/context.h"

ASSERT_SAME_VALUE(cudaHostAllocPortable, CU_MEMHOSTALLOC_PORTABLE);
ASSERT_SAME_VALUE(cudaHostAllocMapped, CU_MEMHOSTALLOC_DEVICEMAP);
ASSERT_SAME_VALUE(cudaHostAllocWriteCombined, CU_MEMHOSTALLOC_WRITECOMBINED);
ASSERT_SAME_VALUE(cudaHostRegisterPortable, CU_MEMHOSTREGISTER_PORTABLE);
ASSERT_SAME_VALUE(cudaHostRegisterMapped, CU_MEMHOSTREGISTER_DEVICEMAP);
ASSERT_SAME_VALUE(cudaHostRegisterIoMemory, CU_MEMHOSTREGISTER_IOMEMORY);
ASSERT_SAME_VALUE(cudaHostRegisterReadOnly, CU_MEMHOSTREGISTER_READ_ONLY);

cudaError_t host_allocate(void **pointer, size_t size, unsigned flags)
{
    TRY(context_ensure());
    REQUIRE(pointer, cudaErrorInvalidValue);
    *pointer = NULL;
    return size ? from_driver(driver.cuMemHostAlloc(pointer, size, flags)) : cudaSuccess;
}

cudaError_t host_allocate_default(void **pointer, size_t size)
{
    return host_allocate(pointer, size, cudaHostAllocDefault);
}

cudaError_t host_get_device_pointer(void **device_pointer, void *pointer, unsigned flags)
{
    TRY(context_ensure());
    REQUIRE(device_pointer, cudaErrorInvalidValue);
    return from_driver(
        driver.cuMemHostGetDevicePointer((CUdeviceptr *)device_pointer, pointer, flags));
}

cudaError_t host_get_flags(unsigned *flags, void *pointer)
{
    TRY(context_ensure());
    REQUIRE(flags, cudaErrorInvalidValue);
    return from_driver(driver.cuMemHostGetFlags(flags, pointer));
}
