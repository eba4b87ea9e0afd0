/* Memory and an event that one process exports and another opens. */
#include "context_binding.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 1 << 20 };

struct handles {
    cudaIpcMemHandle_t memory;
    cudaIpcEventHandle_t event;
};

static bool device_bytes_equal(const void *memory, unsigned char value)
{
    void *copy = allocate_pageable(SIZE);
    ASSERT_SUCCESS(cudaMemcpy(copy, memory, SIZE, cudaMemcpyDeviceToHost));
    return bytes_are(copy, SIZE, value);
}

static void test_invalid_imports(struct handles handles)
{
    void *memory;
    cudaEvent_t event;
    PRINT_CALL(cudaIpcOpenMemHandle(NULL, handles.memory, cudaIpcMemLazyEnablePeerAccess));
    PRINT_CALL(cudaIpcOpenMemHandle(&memory, handles.memory, 2));
    PRINT_CALL(
        cudaIpcOpenMemHandle(&memory, (cudaIpcMemHandle_t){0}, cudaIpcMemLazyEnablePeerAccess));
    PRINT_CALL(cudaIpcOpenEventHandle(NULL, handles.event));
    PRINT_CALL(cudaIpcOpenEventHandle(&event, (cudaIpcEventHandle_t){0}));
    PRINT_CALL(cudaIpcCloseMemHandle(NULL));
}

static void run_importer(struct handles handles)
{
    void *memory;
    cudaEvent_t event;
    PRINT_UNBOUND_CALL(
        cudaIpcOpenMemHandle(&memory, handles.memory, cudaIpcMemLazyEnablePeerAccess));
    PRINT_UNBOUND_CALL(cudaIpcOpenEventHandle(&event, handles.event));
    PRINT_CALL(cudaEventSynchronize(event));
    PRINT_VALUE(device_bytes_equal(memory, 1));
    ASSERT_SUCCESS(cudaMemset(memory, 2, SIZE));
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    PRINT_UNBOUND_CALL(cudaIpcCloseMemHandle(memory));
    PRINT_CALL(cudaIpcCloseMemHandle(memory));
    PRINT_CALL(cudaEventDestroy(event));
    test_invalid_imports(handles);
}

/* Returns the pipe from which the child reads its handles. Must precede the first CUDA call, since
 * it forks. */
static int start_importer(void)
{
    int pipe_descriptors[2];
    struct handles handles;
    ASSERT_SUCCESS(pipe(pipe_descriptors));
    if (fork() != 0)
        return pipe_descriptors[1];
    close(pipe_descriptors[1]);
    ASSERT_TRUE(read(pipe_descriptors[0], &handles, sizeof handles) == sizeof handles);
    run_importer(handles);
    exit(EXIT_SUCCESS);
}

static void test_invalid_exports(void *memory)
{
    struct handles handles;
    cudaEvent_t private;
    ASSERT_SUCCESS(cudaEventCreate(&private));
    PRINT_CALL(cudaIpcGetMemHandle(&handles.memory, NULL));
    PRINT_CALL(cudaIpcGetMemHandle(&handles.memory, &handles));
    PRINT_CALL(cudaIpcGetEventHandle(&handles.event, NULL));
    PRINT_CALL(cudaIpcGetEventHandle(&handles.event, private));
    PRINT_CALL(cudaIpcCloseMemHandle(memory));
}

/* The size is allocated repeatedly, so that a block cache would retain the block. */
static void test_export_after_free(void)
{
    cudaIpcMemHandle_t handle;
    void *memory;
    for (int i = 0; i < 8; i++) {
        ASSERT_SUCCESS(cudaMalloc(&memory, SIZE));
        ASSERT_SUCCESS(cudaFree(memory));
    }
    PRINT_CALL(cudaIpcGetMemHandle(&handle, memory));
}

static void test_import_in_exporter(struct handles handles)
{
    void *memory;
    cudaEvent_t event;
    PRINT_CALL(cudaIpcOpenMemHandle(&memory, handles.memory, cudaIpcMemLazyEnablePeerAccess));
    PRINT_CALL(cudaIpcOpenEventHandle(&event, handles.event));
}

GPU_SCENARIO(two_processes)
{
    const int to_importer = start_importer();
    struct handles handles;
    void *memory;
    cudaEvent_t event;
    int status = -1;
    ASSERT_SUCCESS(cudaMalloc(&memory, SIZE));
    ASSERT_SUCCESS(
        cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
    PRINT_UNBOUND_CALL(cudaIpcGetMemHandle(&handles.memory, memory));
    PRINT_UNBOUND_CALL(cudaIpcGetEventHandle(&handles.event, event));
    ASSERT_SUCCESS(cudaMemset(memory, 1, SIZE));
    ASSERT_SUCCESS(cudaEventRecord(event, NULL));
    ASSERT_TRUE(write(to_importer, &handles, sizeof handles) == sizeof handles);
    wait(&status);
    PRINT_VALUE(status);
    PRINT_VALUE(device_bytes_equal(memory, 2));
    test_import_in_exporter(handles);
    test_invalid_exports(memory);
    PRINT_CALL(cudaFree(memory));
    test_export_after_free();
}
