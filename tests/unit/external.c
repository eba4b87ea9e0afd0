/* The driver calls that external memory and semaphore functions make. */
#include "call_recorder.h"

#include <dlfcn.h>

#define MOCK_IMPORT(name, type)                 \
    MOCK(name)(void **handle, const type *desc) \
    {                                           \
        *handle = HANDLE(CREATED_HANDLE);       \
        return RECORD_STRUCT(desc);             \
    }
MOCK_IMPORT(cuImportExternalMemory, CUDA_EXTERNAL_MEMORY_HANDLE_DESC)
MOCK_IMPORT(cuImportExternalSemaphore, CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC)

#define MOCK_MAPPING(name, type)                                         \
    MOCK(name)(void **handle, CUexternalMemory memory, const type *desc) \
    {                                                                    \
        *handle = HANDLE(CREATED_HANDLE);                                \
        record_call("in %u:", HANDLE_ID(memory));                        \
        return RECORD_STRUCT(desc);                                      \
    }
MOCK_MAPPING(cuExternalMemoryGetMappedBuffer, CUDA_EXTERNAL_MEMORY_BUFFER_DESC)
MOCK_MAPPING(cuExternalMemoryGetMappedMipmappedArray, CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC)

MOCK_DESTRUCTOR(cuDestroyExternalMemory)
MOCK_DESTRUCTOR(cuDestroyExternalSemaphore)

#define MOCK_SEMAPHORE_OPERATION(name, verb, type)                                       \
    MOCK(name)                                                                           \
    (const void *semaphores, const type *parameters, unsigned count, CUstream stream)    \
    {                                                                                    \
        record_call(verb " %u in stream %u:", HANDLE_ID(semaphores), HANDLE_ID(stream)); \
        for (unsigned i = 0; i < count; i++)                                             \
            RECORD_STRUCT(&parameters[i]);                                               \
        return mock_result;                                                              \
    }
MOCK_SEMAPHORE_OPERATION(cuSignalExternalSemaphoresAsync, "signal",
                         CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS)
MOCK_SEMAPHORE_OPERATION(cuWaitExternalSemaphoresAsync, "wait", CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS)

MOCK(cuDeviceGetNvSciSyncAttributes)(void *list, CUdevice device, int flags)
{
    return record_call("%u %d %d", HANDLE_ID(list), device, flags);
}

/* Returns a descriptor whose 32-bit words count up from 1, including reserved words and those past
 * its end. */
static void *get_numbered_words(void)
{
    static _Alignas(void *) unsigned words[100];
    for (unsigned i = 0; i < COUNT_OF(words); i++)
        words[i] = i + 1;
    return words;
}

TEST(memory_is_imported_mapped_and_destroyed)
{
    cudaExternalMemory_t memory;
    cudaMipmappedArray_t mipmap;
    void *pointer;
    ASSERT_FORWARDS(" 1 0 3 4 5 6 7 8 9;", cudaImportExternalMemory(&memory, get_numbered_words()));
    ASSERT_FORWARDS("in 7: 1 2 3 4 5;",
                    cudaExternalMemoryGetMappedBuffer(&pointer, memory, get_numbered_words()));
    ASSERT_HANDLE_EQUAL(pointer, CREATED_HANDLE);

    struct cudaExternalMemoryMipmappedArrayDesc *image = get_numbered_words();
    ASSERT_NOT_FORWARDED(cudaErrorInvalidChannelDescriptor,
                         cudaExternalMemoryGetMappedMipmappedArray(&mipmap, memory, image));
    image->formatDesc = FORMAT_FLOAT;
    ASSERT_FORWARDS("in 7: 1 2 9 10 11 12 13 14 32 1 15 0 16;",
                    cudaExternalMemoryGetMappedMipmappedArray(&mipmap, memory, image));
    ASSERT_HANDLE_EQUAL(mipmap, CREATED_HANDLE);
    ASSERT_FORWARDS("cuDestroyExternalMemory 7", cudaDestroyExternalMemory(memory));
}

TEST(semaphores_are_imported_and_destroyed)
{
    cudaExternalSemaphore_t semaphore;
    ASSERT_FORWARDS(" 1 0 3 4 5 6 7;",
                    cudaImportExternalSemaphore(&semaphore, get_numbered_words()));
    ASSERT_FORWARDS("cuDestroyExternalSemaphore 7", cudaDestroyExternalSemaphore(semaphore));
    ASSERT_FORWARDS("5 1 2", cudaDeviceGetNvSciSyncAttributes(HANDLE(5), 1, cudaNvSciSyncAttrWait));
}

#define CURRENT_PARAMETERS                                                                        \
    " 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 " \
    "34 35 36;"
#define RESERVED_WORDS " 0 0 0 0 0 0 0 0 0 0"
#define LEGACY_SIGNAL_PARAMETERS \
    " 1 2 3 4 5 6 0 0" RESERVED_WORDS " 7; 9 10 11 12 13 14 0 0" RESERVED_WORDS " 15;"
#define LEGACY_WAIT_PARAMETERS \
    " 1 2 3 4 5 6 7 8" RESERVED_WORDS " 9; 11 12 13 14 15 16 17 18" RESERVED_WORDS " 19;"

/* Looked up by name, since the headers hide the per-thread and legacy variants. */
static const struct {
    const char *name;
    unsigned count;
    const char *expected;
} operations[] = {
#if OPENCUDART_MAJOR == 12
    {"cudaSignalExternalSemaphoresAsync", 2, "signal 5 in stream 0:" LEGACY_SIGNAL_PARAMETERS},
    {"cudaSignalExternalSemaphoresAsync_ptsz", 2, "signal 5 in stream 2:" LEGACY_SIGNAL_PARAMETERS},
    {"cudaSignalExternalSemaphoresAsync_v2", 1, "signal 5 in stream 0:" CURRENT_PARAMETERS},
    {"cudaSignalExternalSemaphoresAsync_v2_ptsz", 1, "signal 5 in stream 2:" CURRENT_PARAMETERS},
    {"cudaWaitExternalSemaphoresAsync", 2, "wait 5 in stream 0:" LEGACY_WAIT_PARAMETERS},
    {"cudaWaitExternalSemaphoresAsync_ptsz", 2, "wait 5 in stream 2:" LEGACY_WAIT_PARAMETERS},
    {"cudaWaitExternalSemaphoresAsync_v2", 1, "wait 5 in stream 0:" CURRENT_PARAMETERS},
    {"cudaWaitExternalSemaphoresAsync_v2_ptsz", 1, "wait 5 in stream 2:" CURRENT_PARAMETERS},
#else
    {"cudaSignalExternalSemaphoresAsync", 1, "signal 5 in stream 0:" CURRENT_PARAMETERS},
    {"cudaSignalExternalSemaphoresAsync_ptsz", 1, "signal 5 in stream 2:" CURRENT_PARAMETERS},
    {"cudaWaitExternalSemaphoresAsync", 1, "wait 5 in stream 0:" CURRENT_PARAMETERS},
    {"cudaWaitExternalSemaphoresAsync_ptsz", 1, "wait 5 in stream 2:" CURRENT_PARAMETERS},
#endif
};

TEST_LOOP(semaphores_are_signalled_and_awaited, 0, COUNT_OF(operations))
{
    cudaError_t (*operation)(void *, void *, unsigned, cudaStream_t) =
        dlsym(RTLD_DEFAULT, operations[_i].name);
    ASSERT_FORWARDS(operations[_i].expected,
                    operation(HANDLE(5), get_numbered_words(), operations[_i].count, NULL));
}
