/* Memory and semaphores that another API owns. */
#pragma once

#include "runtime/core/status.h"

cudaError_t external_import_memory(cudaExternalMemory_t *memory,
                                   const struct cudaExternalMemoryHandleDesc *desc);
cudaError_t external_map_buffer(void **pointer, cudaExternalMemory_t memory,
                                const struct cudaExternalMemoryBufferDesc *desc);
cudaError_t external_map_mipmap(cudaMipmappedArray_t *mipmap, cudaExternalMemory_t memory,
                                const struct cudaExternalMemoryMipmappedArrayDesc *desc);

cudaError_t external_import_semaphore(cudaExternalSemaphore_t *semaphore,
                                      const struct cudaExternalSemaphoreHandleDesc *desc);
cudaError_t external_signal(const cudaExternalSemaphore_t *semaphores,
                            const struct cudaExternalSemaphoreSignalParams *parameters,
                            unsigned count, cudaStream_t stream);
cudaError_t external_wait(const cudaExternalSemaphore_t *semaphores,
                          const struct cudaExternalSemaphoreWaitParams *parameters, unsigned count,
                          cudaStream_t stream);
