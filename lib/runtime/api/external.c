/* The descriptions are copied field by field: CUDA 12's end before the driver's reserved fields,
 * and programs leave those of CUDA 13's unset. */
#include "runtime/api/external.h"

#include "runtime/api/arrays.h"
#include "runtime/context/context.h"

#include <string.h>

ASSERT_SAME_VALUE(cudaExternalMemoryHandleTypeNvSciBuf, CU_EXTERNAL_MEMORY_HANDLE_TYPE_NVSCIBUF);
ASSERT_SAME_VALUE(cudaExternalSemaphoreHandleTypeTimelineSemaphoreWin32,
                  CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_WIN32);
ASSERT_SAME_SIZE(struct cudaExternalSemaphoreSignalParams, CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS);
ASSERT_SAME_SIZE(struct cudaExternalSemaphoreWaitParams, CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS);

cudaError_t external_import_memory(cudaExternalMemory_t *memory,
                                   const struct cudaExternalMemoryHandleDesc *desc)
{
    REQUIRE(desc, cudaErrorInvalidValue);
    TRY(context_ensure());
    REQUIRE(desc->type <= cudaExternalMemoryHandleTypeNvSciBuf, cudaErrorInvalidValue);
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC described = {(CUexternalMemoryHandleType)desc->type,
                                                  .size = desc->size, .flags = desc->flags};
    memcpy(&described.handle, &desc->handle, sizeof desc->handle);
    return from_driver(driver.cuImportExternalMemory((CUexternalMemory *)memory, &described));
}

cudaError_t external_map_buffer(void **pointer, cudaExternalMemory_t memory,
                                const struct cudaExternalMemoryBufferDesc *desc)
{
    REQUIRE(desc, cudaErrorInvalidValue);
    TRY(context_ensure());
    const CUDA_EXTERNAL_MEMORY_BUFFER_DESC described = {desc->offset, desc->size,
                                                        .flags = desc->flags};
    return from_driver(driver.cuExternalMemoryGetMappedBuffer(
        (CUdeviceptr *)pointer, (CUexternalMemory)memory, &described));
}

cudaError_t external_map_mipmap(cudaMipmappedArray_t *mipmap, cudaExternalMemory_t memory,
                                const struct cudaExternalMemoryMipmappedArrayDesc *desc)
{
    REQUIRE(desc, cudaErrorInvalidValue);
    CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC described = {desc->offset,
                                                           .numLevels = desc->numLevels};
    TRY(array_describe(&desc->formatDesc, desc->extent, desc->flags, &described.arrayDesc));
    TRY(context_ensure());
    return from_driver(driver.cuExternalMemoryGetMappedMipmappedArray(
        (CUmipmappedArray *)mipmap, (CUexternalMemory)memory, &described));
}

cudaError_t external_import_semaphore(cudaExternalSemaphore_t *semaphore,
                                      const struct cudaExternalSemaphoreHandleDesc *desc)
{
    REQUIRE(desc, cudaErrorInvalidValue);
    TRY(context_ensure());
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC described = {(CUexternalSemaphoreHandleType)desc->type,
                                                     .flags = desc->flags};
    memcpy(&described.handle, &desc->handle, sizeof desc->handle);
    return from_driver(
        driver.cuImportExternalSemaphore((CUexternalSemaphore *)semaphore, &described));
}

cudaError_t external_signal(const cudaExternalSemaphore_t *semaphores,
                            const struct cudaExternalSemaphoreSignalParams *parameters,
                            unsigned count, cudaStream_t stream)
{
    TRY(context_ensure());
    return from_driver(driver.cuSignalExternalSemaphoresAsync(
        (const CUexternalSemaphore *)semaphores, (const void *)parameters, count, stream));
}

cudaError_t external_wait(const cudaExternalSemaphore_t *semaphores,
                          const struct cudaExternalSemaphoreWaitParams *parameters, unsigned count,
                          cudaStream_t stream)
{
    TRY(context_ensure());
    return from_driver(driver.cuWaitExternalSemaphoresAsync(
        (const CUexternalSemaphore *)semaphores, (const void *)parameters, count, stream));
}
