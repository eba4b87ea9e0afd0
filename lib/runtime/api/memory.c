#include "runtime/api/memory.h"

#include "runtime/context/context.h"

ASSERT_SAME_SIZE(void *, CUdeviceptr);
ASSERT_SAME_VALUE(cudaMemAttachGlobal, CU_MEM_ATTACH_GLOBAL);
ASSERT_SAME_VALUE(cudaMemAttachHost, CU_MEM_ATTACH_HOST);

cudaError_t memory_allocate(void **pointer, size_t size)
{
    TRY(context_ensure());
    REQUIRE(pointer, cudaErrorInvalidValue);
    *pointer = NULL;
    return size ? from_driver(driver.cuMemAlloc((CUdeviceptr *)pointer, size)) : cudaSuccess;
}

cudaError_t memory_allocate_managed(void **pointer, size_t size, unsigned flags)
{
    TRY(context_ensure());
    REQUIRE(pointer, cudaErrorInvalidValue);
    *pointer = NULL;
    if (!size)
        return cudaSuccess;
    return from_driver(driver.cuMemAllocManaged((CUdeviceptr *)pointer, size, flags));
}

cudaError_t memory_allocate_2d(void **pointer, size_t *pitch, size_t width, size_t height)
{
    enum { MIN_ELEMENT_BYTES = 4 };
    TRY(context_ensure());
    REQUIRE(pointer && pitch, cudaErrorInvalidValue);
    if (!width || !height) {
        *pointer = NULL;
        *pitch = 0;
        return cudaSuccess;
    }
    return from_driver(
        driver.cuMemAllocPitch((CUdeviceptr *)pointer, pitch, width, height, MIN_ELEMENT_BYTES));
}

cudaError_t memory_allocate_3d(struct cudaPitchedPtr *pointer, struct cudaExtent extent)
{
    size_t row_count;
    TRY(context_ensure());
    REQUIRE(pointer, cudaErrorInvalidValue);
    REQUIRE(!__builtin_mul_overflow(extent.height, extent.depth, &row_count) || !extent.width,
            cudaErrorInvalidValue);
    TRY(memory_allocate_2d(&pointer->ptr, &pointer->pitch, extent.width, row_count));
    pointer->xsize = extent.width;
    pointer->ysize = extent.height;
    return cudaSuccess;
}
