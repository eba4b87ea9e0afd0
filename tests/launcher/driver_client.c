/* A program that uses only the driver API. `driver_client copies` prints each form of copy, with
 * whether the interposer staged it. `driver_client pinned` prints how a large pinned block behaves.
 */
#include "assertions.h"
#include "common.h"

#include <cuda.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROW_BYTES = 64 * KIB, ROW_COUNT = 128, COPY_BYTES = ROW_BYTES * ROW_COUNT };
enum { PINNED_BYTES = 64 * MIB + 4096 + 8, WARM_UP_COUNT = 16, BYTE_VALUE = 0x5a };

static CUdeviceptr device_memory;
static char source[COPY_BYTES], destination[COPY_BYTES], *host_memory;
static CUstream stream;

static void copy_unified(void *function, bool is_upload)
{
    CUresult (*call)(CUdeviceptr, CUdeviceptr, size_t, CUstream) = function;
    const CUdeviceptr host = (uintptr_t)host_memory;
    ASSERT_SUCCESS(is_upload ? call(device_memory, host, COPY_BYTES, stream)
                             : call(host, device_memory, COPY_BYTES, stream));
}

static void copy_2d(void *function, bool is_upload)
{
    CUresult (*call)(const CUDA_MEMCPY2D *, CUstream) = function;
    const CUDA_MEMCPY2D copy = {
        .srcMemoryType = is_upload ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
        .dstMemoryType = is_upload ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
        .srcHost = host_memory,
        .dstHost = host_memory,
        .srcDevice = device_memory,
        .dstDevice = device_memory,
        .srcPitch = ROW_BYTES,
        .dstPitch = ROW_BYTES,
        .WidthInBytes = ROW_BYTES,
        .Height = ROW_COUNT};
    ASSERT_SUCCESS(call(&copy, stream));
}

static void copy_3d(void *function, bool is_upload)
{
    CUresult (*call)(const CUDA_MEMCPY3D *, CUstream) = function;
    const CUDA_MEMCPY3D copy = {
        .srcMemoryType = is_upload ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
        .dstMemoryType = is_upload ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
        .srcHost = host_memory,
        .dstHost = host_memory,
        .srcDevice = device_memory,
        .dstDevice = device_memory,
        .srcPitch = ROW_BYTES,
        .dstPitch = ROW_BYTES,
        .srcHeight = ROW_COUNT / 2,
        .dstHeight = ROW_COUNT / 2,
        .WidthInBytes = ROW_BYTES,
        .Height = ROW_COUNT / 2,
        .Depth = 2};
    ASSERT_SUCCESS(call(&copy, stream));
}

/* CUDA 12's forms take a failure index, before the stream or the flags. */
static void copy_batch_form(void *function, bool is_upload, bool has_failure_index)
{
    CUdeviceptr host = (uintptr_t)host_memory;
    CUdeviceptr *dst = is_upload ? &device_memory : &host,
                *src = is_upload ? &host : &device_memory;
    CUmemcpyAttributes attributes = {.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_ANY};
    size_t size = COPY_BYTES, index = 0, failure_index;
    CUresult (*call)(CUdeviceptr *, CUdeviceptr *, size_t *, size_t, CUmemcpyAttributes *, size_t *,
                     size_t, void *, CUstream) = function;
    ASSERT_SUCCESS(call(dst, src, &size, 1, &attributes, &index, 1,
                        has_failure_index ? (void *)&failure_index : stream, stream));
}

static void copy_batch_12(void *function, bool is_upload)
{
    copy_batch_form(function, is_upload, true);
}

static void copy_batch_13(void *function, bool is_upload)
{
    copy_batch_form(function, is_upload, false);
}

/* A blocking function ignores the stream, which follows its last argument. */
static const struct form {
    const char *name, *suffix;
    int version;
    void (*copy)(void *function, bool is_upload);
} forms[] = {
    {"cuMemcpy", "", 12000, copy_unified},
    {"cuMemcpyAsync", "", 12000, copy_unified},
    {"cuMemcpyHtoD", "_v2", 12000, copy_unified},
    {"cuMemcpyHtoDAsync", "_v2", 12000, copy_unified},
    {"cuMemcpyDtoH", "_v2", 12000, copy_unified},
    {"cuMemcpyDtoHAsync", "_v2", 12000, copy_unified},
    {"cuMemcpy2D", "_v2", 12000, copy_2d},
    {"cuMemcpy2DUnaligned", "_v2", 12000, copy_2d},
    {"cuMemcpy2DAsync", "_v2", 12000, copy_2d},
    {"cuMemcpy3D", "_v2", 12000, copy_3d},
    {"cuMemcpy3DAsync", "_v2", 12000, copy_3d},
    {"cuMemcpyBatchAsync", "", 12080, copy_batch_12},
    {"cuMemcpyBatchAsync", "_v2", 13000, copy_batch_13},
};

/* Returns the bytes that the interposer staged since the last call. */
static size_t take_staged_bytes(void)
{
    struct outcome {
        size_t staged_bytes;
        int reason;
    } (*const *take_outcome)(void) = dlsym(RTLD_DEFAULT, "opencudart_interposer");
    return take_outcome ? (*take_outcome)().staged_bytes : 0;
}

static void check_copy(const struct form *form, void *function, const char *symbol, bool is_upload)
{
    /* The source never changes, because a buffer that is rewritten between uploads is not staged.
     */
    host_memory = is_upload ? source : memset(destination, 0, COPY_BYTES);
    ASSERT_SUCCESS(cuMemsetD8(device_memory, is_upload ? 0 : BYTE_VALUE, COPY_BYTES));
    ASSERT_SUCCESS(cuCtxSynchronize());
    take_staged_bytes();
    form->copy(function, is_upload);
    printf("%s %s %s\n", symbol, is_upload ? "upload" : "download",
           take_staged_bytes() == COPY_BYTES ? "staged" : "direct");
    ASSERT_SUCCESS(cuCtxSynchronize());
    if (is_upload)
        ASSERT_SUCCESS(cuMemcpyDtoH(memset(destination, 0, COPY_BYTES), device_memory, COPY_BYTES));
    ASSERT_MEMORY_EQUAL(source, destination, COPY_BYTES);
}

/* Linking, dlsym and both forms of cuGetProcAddress must find one function. */
static void check_form(const struct form *form, bool is_per_thread)
{
    char symbol[64];
    const bool is_async = strstr(form->name, "Async");
    const cuuint64_t flags = is_per_thread ? CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM : 0;
    snprintf(symbol, sizeof symbol, "%s%s%s", form->name, form->suffix,
             !is_per_thread ? ""
             : is_async     ? "_ptsz"
                            : "_ptds");
    void *function = dlsym(RTLD_DEFAULT, symbol), *found;
    ASSERT_TRUE(function == dlsym(dlopen("libcuda.so.1", RTLD_NOW), symbol));
    static const int lookup_versions[] = {11030, 12000};
    FOR_EACH(version, lookup_versions) {
        CUresult (*look_up)(const char *, void **, int, cuuint64_t, void *);
        ASSERT_SUCCESS(cuGetProcAddress("cuGetProcAddress", (void **)&look_up, *version, 0, NULL));
        ASSERT_SUCCESS(look_up(form->name, &found, form->version, flags, NULL));
        ASSERT_TRUE(found == function);
    }
    if (!strstr(form->name, "DtoH"))
        check_copy(form, function, symbol, true);
    if (!strstr(form->name, "HtoD"))
        check_copy(form, function, symbol, false);
}

static void check_copies(void)
{
    ASSERT_SUCCESS(cuMemAlloc(&device_memory, COPY_BYTES));
    memset(source, BYTE_VALUE, COPY_BYTES);
    for (int round = 0; round < WARM_UP_COUNT; round++)
        ASSERT_SUCCESS(cuMemcpyDtoH(destination, device_memory, COPY_BYTES));
    CUstream created;
    ASSERT_SUCCESS(cuStreamCreate(&created, 0));
    FOR_EACH(form, forms) {
        stream = strstr(form->name, "Batch") ? created : NULL;
        check_form(form, false);
        check_form(form, true);
    }
}

#define PRINT_RESULT(call) printf("%s = %d\n", #call, (int)(call))

static bool is_mapped(char *start)
{
    unsigned char is_resident;
    return mincore(start, 1, &is_resident) == 0;
}

static void print_attributes(char *block)
{
    for (int attribute = 1; attribute <= CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE;
         attribute++) {
        uint64_t value[2] = {0};
        const CUresult result = cuPointerGetAttribute(value, attribute, (uintptr_t)block + 8);
        const bool is_identifier = attribute == CU_POINTER_ATTRIBUTE_CONTEXT ||
                                   attribute == CU_POINTER_ATTRIBUTE_BUFFER_ID ||
                                   attribute == CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID;
        const uint64_t offset = *value - (uintptr_t)block;
        printf("attribute %d: %d, %llu\n", attribute, result,
               (unsigned long long)(is_identifier  ? *value != 0
                                    : offset < MIB ? offset
                                                   : *value));
    }
}

static void print_block(char *block)
{
    unsigned flags = 99;
    CUdeviceptr address = 0;
    size_t size = 0;
    CUresult (*register_v1)(void *, size_t, unsigned) = dlsym(RTLD_DEFAULT, "cuMemHostRegister");
    PRINT_RESULT(block[0] | block[PINNED_BYTES - 1]);
    PRINT_RESULT(cuMemHostGetFlags(&flags, block + 8));
    PRINT_RESULT(flags);
    PRINT_RESULT(cuMemHostGetDevicePointer(&address, block + 8, 0));
    PRINT_RESULT(address - (uintptr_t)block);
    PRINT_RESULT(cuMemGetAddressRange(&address, &size, (uintptr_t)block + 8));
    PRINT_RESULT(size);
    print_attributes(block);
    PRINT_RESULT(cuMemHostRegister(block, MIB, 0));
    PRINT_RESULT(register_v1 ? register_v1(block, MIB, 0) : 0);
    PRINT_RESULT(cuMemHostUnregister(block));
    PRINT_RESULT(cuMemFreeHost(block + MIB));
    PRINT_RESULT(cuMemFreeAsync((uintptr_t)block, NULL));
}

static void print_freeing(CUcontext context)
{
    CUcontext other;
    void *blocks[4];
    ASSERT_SUCCESS(cuCtxCreate(&other, NULL, 0, 0));
    for (size_t index = 0; index < COUNT_OF(blocks); index++)
        ASSERT_SUCCESS(cuMemAllocHost(&blocks[index], PINNED_BYTES));
    PRINT_RESULT(cuMemFree((uintptr_t)blocks[3]));
    ASSERT_SUCCESS(cuCtxSetCurrent(NULL));
    PRINT_RESULT(cuMemFreeHost(blocks[0]));
    PRINT_RESULT(cuMemAllocHost(&blocks[0], PINNED_BYTES));
    ASSERT_SUCCESS(cuCtxSetCurrent(context));
    PRINT_RESULT(cuMemFreeHost(blocks[1]));
    ASSERT_SUCCESS(cuCtxDestroy(other));
    fprintf(stderr, "mapped after cuCtxDestroy: %d\n", is_mapped(blocks[2]));
    PRINT_RESULT(cuMemFreeHost(blocks[2]));
}

static void print_forked_child(char *block)
{
    int status;
    fflush(stdout);
    if (fork() == 0) {
        *block = 42;
        _exit((int)cuMemFreeHost(block));
    }
    wait(&status);
    PRINT_RESULT(status);
    PRINT_RESULT(*block);
}

static void print_pinned(CUcontext context)
{
    static const unsigned flag_sets[] = {0, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP};
    FOR_EACH(flags, flag_sets) {
        void *block;
        ASSERT_SUCCESS(cuMemHostAlloc(&block, PINNED_BYTES, *flags));
        print_block(block);
        print_forked_child(block);
        PRINT_RESULT(cuMemFreeHost(block));
        PRINT_RESULT(cuMemFreeHost(block));
    }
    print_freeing(context);
}

int main(int count, char **arguments)
{
    CUcontext context;
    ASSERT_TRUE(count == 2);
    ASSERT_SUCCESS(cuInit(0));
    ASSERT_SUCCESS(cuDevicePrimaryCtxRetain(&context, 0));
    ASSERT_SUCCESS(cuCtxSetCurrent(context));
    if (strcmp(arguments[1], "copies") == 0)
        check_copies();
    else
        print_pinned(context);
    return EXIT_SUCCESS;
}
