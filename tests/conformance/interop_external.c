/* External memory and semaphores. */
#include "array_fixtures.h"

DECLARE_PER_THREAD_VARIANT(cudaSignalExternalSemaphoresAsync,
                           cudaSignalExternalSemaphoresAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaWaitExternalSemaphoresAsync, cudaWaitExternalSemaphoresAsync_ptsz);
#if CUDART_VERSION < 13000
DECLARE_PER_THREAD_VARIANT(cudaSignalExternalSemaphoresAsync,
                           cudaSignalExternalSemaphoresAsync_v2_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaWaitExternalSemaphoresAsync,
                           cudaWaitExternalSemaphoresAsync_v2_ptsz);
#endif

enum { SIZE = 2 << 20 };

#define MEMORY(...) (&(struct cudaExternalMemoryHandleDesc){__VA_ARGS__})
#define BUFFER(...) (&(struct cudaExternalMemoryBufferDesc){__VA_ARGS__})
#define IMAGE(...) (&(struct cudaExternalMemoryMipmappedArrayDesc){__VA_ARGS__})
#define SEMAPHORE(...) (&(struct cudaExternalSemaphoreHandleDesc){__VA_ARGS__})

static int export_file_descriptor(void)
{
    const CUmemAllocationProp properties = {
        .type = CU_MEM_ALLOCATION_TYPE_PINNED,
        .requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
        .location.type = CU_MEM_LOCATION_TYPE_DEVICE,
    };
    CUmemGenericAllocationHandle handle;
    int descriptor;
    ASSERT_SUCCESS(cudaSetDevice(0));
    ASSERT_SUCCESS(DRIVER_FUNCTION(cuMemCreate)(&handle, SIZE, &properties, 0));
    ASSERT_SUCCESS(DRIVER_FUNCTION(cuMemExportToShareableHandle)(
        &descriptor, handle, properties.requestedHandleTypes, 0));
    return descriptor;
}

static void test_buffers(cudaExternalMemory_t memory)
{
    void *full_buffer, *upper_half;
    char *host = allocate_pageable(4096);
    PRINT_UNBOUND_CALL(cudaExternalMemoryGetMappedBuffer(NULL, memory, BUFFER(.size = SIZE)));
    PRINT_UNBOUND_CALL(cudaExternalMemoryGetMappedBuffer(&full_buffer, memory, NULL));
    PRINT_UNBOUND_CALL(cudaExternalMemoryGetMappedBuffer(&full_buffer, memory, BUFFER(.size = 0)));
    PRINT_UNBOUND_CALL(
        cudaExternalMemoryGetMappedBuffer(&full_buffer, memory, BUFFER(.size = SIZE, .flags = 1)));
    PRINT_UNBOUND_CALL(
        cudaExternalMemoryGetMappedBuffer(POISON(full_buffer), memory, BUFFER(.size = 2 * SIZE)));
    PRINT_WORDS(full_buffer);
    if (PRINT_CALL(cudaExternalMemoryGetMappedBuffer(&full_buffer, memory, BUFFER(.size = SIZE))) !=
        cudaSuccess)
        return;
    ASSERT_SUCCESS(cudaExternalMemoryGetMappedBuffer(&upper_half, memory,
                                                     BUFFER(.offset = SIZE / 2, .size = SIZE / 2)));
    pattern_fill(host, 4096, 1);
    ASSERT_SUCCESS(cudaMemcpy(upper_half, host, 4096, cudaMemcpyDefault));
    ASSERT_SUCCESS(
        cudaMemcpy(memset(host, 0, 4096), (char *)full_buffer + SIZE / 2, 4096, cudaMemcpyDefault));
    PRINT_VALUE(pattern_holds(host, 4096, 1));
    PRINT_CALL(cudaFree(upper_half));
    PRINT_CALL(cudaFree(full_buffer));
}

static void test_images(cudaExternalMemory_t memory)
{
    const struct cudaExternalMemoryMipmappedArrayDesc valid = {.formatDesc = FORMAT_FLOAT,
                                                               .extent = {64, 32, 0},
                                                               .flags = cudaArraySurfaceLoadStore,
                                                               .numLevels = 2};
    cudaMipmappedArray_t mipmap;
    cudaArray_t level;
    struct cudaExtent extent;
    unsigned flags;
    PRINT_UNBOUND_CALL(cudaExternalMemoryGetMappedMipmappedArray(NULL, memory, &valid));
    PRINT_UNBOUND_CALL(cudaExternalMemoryGetMappedMipmappedArray(&mipmap, memory, NULL));
    PRINT_UNBOUND_CALL(cudaExternalMemoryGetMappedMipmappedArray(
        &mipmap, memory, IMAGE(.formatDesc = FORMAT_INVALID)));
    PRINT_UNBOUND_CALL(cudaExternalMemoryGetMappedMipmappedArray(
        POISON(mipmap), memory, IMAGE(.formatDesc = FORMAT_FLOAT)));
    PRINT_WORDS(mipmap);
    if (PRINT_CALL(cudaExternalMemoryGetMappedMipmappedArray(&mipmap, memory, &valid)) !=
        cudaSuccess)
        return;
    ASSERT_SUCCESS(cudaGetMipmappedArrayLevel(&level, mipmap, 1));
    ASSERT_SUCCESS(cudaArrayGetInfo(NULL, &extent, &flags, level));
    PRINT_WORDS(extent);
    PRINT_WORDS(flags);
    PRINT_CALL(cudaFreeMipmappedArray(mipmap));
}

static void test_memory_import(void)
{
    const int fd = export_file_descriptor();
    cudaExternalMemory_t memory;
    for (int type = 0; type < 10; type++)
        PRINT_RESULT(cudaImportExternalMemory(
            POISON(memory), MEMORY(.type = type, .handle.fd = type == 1 ? -1 : 0, .size = SIZE)));
    PRINT_WORDS(memory);
    PRINT_UNBOUND_CALL(
        cudaImportExternalMemory(NULL, MEMORY(.type = 1, .handle.fd = fd, .size = SIZE)));
    PRINT_UNBOUND_CALL(cudaImportExternalMemory(&memory, NULL));
    PRINT_UNBOUND_CALL(cudaImportExternalMemory(&memory, MEMORY(.type = 1, .handle.fd = fd)));
    PRINT_UNBOUND_CALL(cudaImportExternalMemory(
        &memory, MEMORY(.type = 1, .handle.fd = fd, .size = SIZE, .flags = 8)));
    PRINT_UNBOUND_CALL(cudaDestroyExternalMemory(NULL));
    test_buffers(NULL);
    test_images(NULL);
    if (PRINT_CALL(cudaImportExternalMemory(
            &memory, MEMORY(.type = 1, .handle.fd = fd, .size = SIZE))) != cudaSuccess)
        return;
    test_buffers(memory);
    test_images(memory);
    PRINT_UNBOUND_CALL(cudaDestroyExternalMemory(memory));
}

static void test_semaphores(void)
{
    const struct cudaExternalSemaphoreSignalParams signal = {0};
    const struct cudaExternalSemaphoreWaitParams wait = {0};
    cudaExternalSemaphore_t semaphore, none = NULL;
    for (int type = 0; type < 12; type++)
        PRINT_RESULT(cudaImportExternalSemaphore(
            POISON(semaphore),
            SEMAPHORE(.type = type, .handle.fd = type == 1 || type == 9 ? -1 : 0)));
    PRINT_WORDS(semaphore);
    PRINT_UNBOUND_CALL(cudaImportExternalSemaphore(NULL, SEMAPHORE(.type = 1, .handle.fd = -1)));
    PRINT_UNBOUND_CALL(cudaImportExternalSemaphore(&semaphore, NULL));
    PRINT_UNBOUND_CALL(cudaDestroyExternalSemaphore(NULL));
    for (unsigned count = 0; count < 2; count++) {
        PRINT_UNBOUND_CALL(cudaSignalExternalSemaphoresAsync(NULL, &signal, count, NULL));
        PRINT_UNBOUND_CALL(cudaSignalExternalSemaphoresAsync(&none, NULL, count, NULL));
        PRINT_UNBOUND_CALL(cudaSignalExternalSemaphoresAsync_ptsz(NULL, &signal, count, NULL));
        PRINT_UNBOUND_CALL(cudaWaitExternalSemaphoresAsync(NULL, &wait, count, NULL));
        PRINT_UNBOUND_CALL(cudaWaitExternalSemaphoresAsync(&none, NULL, count, NULL));
        PRINT_UNBOUND_CALL(cudaWaitExternalSemaphoresAsync(&none, &wait, count, NULL));
        PRINT_UNBOUND_CALL(cudaWaitExternalSemaphoresAsync_ptsz(NULL, &wait, count, NULL));
    }
#if CUDART_VERSION < 13000
    PRINT_UNBOUND_CALL(cudaSignalExternalSemaphoresAsync_v2_ptsz(&none, NULL, 1, NULL));
    PRINT_UNBOUND_CALL(cudaWaitExternalSemaphoresAsync_v2_ptsz(&none, &wait, 1, NULL));
#endif
    PRINT_UNBOUND_CALL(cudaDeviceGetNvSciSyncAttributes(NULL, 0, cudaNvSciSyncAttrSignal));
    PRINT_UNBOUND_CALL(cudaDeviceGetNvSciSyncAttributes(NULL, 99, cudaNvSciSyncAttrWait));
    PRINT_UNBOUND_CALL(cudaDeviceGetNvSciSyncAttributes(allocate_pageable(4096), 0, 0));
}

GPU_SCENARIO(handles)
{
    test_memory_import();
    test_semaphores();
}
