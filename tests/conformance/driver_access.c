/* The driver's entry points, the profiler, asynchronous notifications and the driver's log. */
#include "context_binding.h"

#include <stdlib.h>
#include <unistd.h>

DECLARE_PER_THREAD_VARIANT(cudaGetDriverEntryPoint, cudaGetDriverEntryPoint_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaGetDriverEntryPointByVersion, cudaGetDriverEntryPointByVersion_ptsz);

/* cuda_profiler_api.h is in a separate package. */
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

static char untouched;
static void *function;
static enum cudaDriverEntryPointQueryResult status;

static void *get_driver_function(const char *name, int version, cuuint64_t flags)
{
    void *found = NULL;
    ASSERT_SUCCESS(cuGetProcAddress(name, &found, version, flags, NULL));
    return found;
}

static const char *describe_function(void)
{
    const cuuint64_t per_thread = CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
    if (!function || function == &untouched)
        return function ? "untouched" : "null";
    if (function == get_driver_function("cuStreamQuery", 12000, CU_GET_PROC_ADDRESS_LEGACY_STREAM))
        return "the legacy form";
    return function == get_driver_function("cuStreamQuery", 12000, per_thread)
               ? "the per-thread form"
               : "another";
}

#define LOOK_UP(...)                                                                      \
    (function = &untouched, status = 9, scenario_print_call(#__VA_ARGS__, (__VA_ARGS__)), \
     printf("function: %s, status: %d\n", describe_function(), (int)status))

static void test_lookup_flags(void)
{
    for (unsigned flags = 0; flags < 5; flags++) {
        PRINT_VALUE(flags);
        LOOK_UP(cudaGetDriverEntryPoint("cuStreamQuery", &function, flags, &status));
        LOOK_UP(cudaGetDriverEntryPoint_ptsz("cuStreamQuery", &function, flags, &status));
        LOOK_UP(
            cudaGetDriverEntryPointByVersion("cuStreamQuery", &function, 12000, flags, &status));
        LOOK_UP(cudaGetDriverEntryPointByVersion_ptsz("cuStreamQuery", &function, 12000, flags,
                                                      &status));
    }
}

static void test_invalid_lookups(void)
{
    LOOK_UP(cudaGetDriverEntryPoint("cuNothing", &function, 0, &status));
    LOOK_UP(cudaGetDriverEntryPoint("", &function, 0, &status));
    LOOK_UP(cudaGetDriverEntryPoint("cuStreamQuery", &function, 0, NULL));
    LOOK_UP(cudaGetDriverEntryPointByVersion("cuNothing", &function, 12000, 0, &status));
    LOOK_UP(cudaGetDriverEntryPointByVersion("cuCtxGetId", &function, 11080, 0, &status));
    LOOK_UP(cudaGetDriverEntryPointByVersion("cuCtxGetId", &function, 0, 0, &status));
    LOOK_UP(cudaGetDriverEntryPointByVersion("cuCtxGetId", &function, 99000, 0, &status));
    LOOK_UP(cudaGetDriverEntryPointByVersion("cuCtxGetId", &function, ~0U, 0, &status));
}

SCENARIO(entry_points)
{
    int count;
    PRINT_UNBOUND_CALL(cudaGetDriverEntryPointByVersion("cuInit", &function, 12000, 0, NULL));
    PRINT_VALUE(cuDeviceGetCount(&count));
    PRINT_UNBOUND_CALL(cudaGetDriverEntryPoint("cuInit", &function, 0, NULL));
    test_lookup_flags();
    test_invalid_lookups();
}

static void test_unknown_export_table(void)
{
    const void *table = &untouched;
    const cudaUUID_t unknown = {{1, 2, 3}};
    PRINT_UNBOUND_CALL(cudaGetExportTable(&table, &unknown));
    PRINT_VALUE(table == &untouched);
    PRINT_CALL(cudaGetExportTable(NULL, &unknown));
    PRINT_CALL(cudaGetExportTable(&table, NULL));
}

static void test_profiler(void)
{
    PRINT_UNBOUND_CALL(cudaProfilerStop());
    PRINT_UNBOUND_CALL(cudaProfilerStart());
    PRINT_CALL(cudaProfilerStart());
    PRINT_CALL(cudaProfilerStop());
    PRINT_CALL(cudaProfilerStop());
}

static void on_notification(cudaAsyncNotificationInfo_t *info, void *data,
                            cudaAsyncCallbackHandle_t handle)
{
    (void)info, (void)data, (void)handle;
}

static void test_notifications(void)
{
    cudaAsyncCallbackHandle_t handle = NULL;
    PRINT_UNBOUND_CALL(cudaDeviceRegisterAsyncNotification(0, on_notification, NULL, &handle));
    PRINT_VALUE(handle != NULL);
    PRINT_CALL(cudaDeviceUnregisterAsyncNotification(-1, handle));
    PRINT_UNBOUND_CALL(cudaDeviceUnregisterAsyncNotification(0, handle));
    PRINT_CALL(cudaDeviceUnregisterAsyncNotification(0, NULL));
    PRINT_CALL(cudaDeviceUnregisterAsyncNotification(99, NULL));
    PRINT_CALL(cudaDeviceRegisterAsyncNotification(-1, on_notification, NULL, &handle));
    PRINT_CALL(cudaDeviceRegisterAsyncNotification(99, on_notification, NULL, &handle));
    PRINT_CALL(cudaDeviceRegisterAsyncNotification(99, NULL, NULL, NULL));
    PRINT_CALL(cudaDeviceRegisterAsyncNotification(0, NULL, NULL, &handle));
}

GPU_SCENARIO(tools)
{
    test_unknown_export_table();
    /* cuCtxGetDevice has a new variant in CUDA 13, so it shows which version the runtime
     * requests. */
    ASSERT_SUCCESS(cudaGetDriverEntryPoint("cuCtxGetDevice", &function, 0, NULL));
    PRINT_VALUE(function == get_driver_function("cuCtxGetDevice", 12000, 0));
    test_profiler();
    test_notifications();
}

#if CUDART_VERSION >= 13000

static void count_message(void *count, cudaLogLevel level, char *message, size_t length)
{
    *(int *)count += level == cudaLogLevelError && length && *message;
}

static void trigger_log_message(void)
{
    CUdevice device;
    PRINT_VALUE(cuDeviceGet(&device, -1));
}

static void test_log_callbacks(void)
{
    int messages = 0;
    cudaLogsCallbackHandle handle = NULL;
    PRINT_UNBOUND_CALL(cudaLogsRegisterCallback(count_message, &messages, &handle));
    PRINT_VALUE(cuInit(0));
    trigger_log_message();
    PRINT_VALUE(messages > 0);
    PRINT_UNBOUND_CALL(cudaLogsUnregisterCallback(handle));
    messages = 0;
    trigger_log_message();
    PRINT_VALUE(messages);
    PRINT_CALL(cudaLogsUnregisterCallback(NULL));
    PRINT_CALL(cudaLogsRegisterCallback(NULL, NULL, &handle));
    PRINT_CALL(cudaLogsRegisterCallback(count_message, &messages, NULL));
}

static void dump_to_memory(void)
{
    char text[4096];
    size_t size = sizeof text;
    cudaLogIterator iterator;
    PRINT_UNBOUND_CALL(cudaLogsCurrent(&iterator, 0));
    trigger_log_message();
    PRINT_UNBOUND_CALL(cudaLogsDumpToMemory(&iterator, text, &size, 0));
    PRINT_VALUE(size > 0 && size == strlen(text));
    PRINT_CALL(cudaLogsDumpToMemory(&iterator, text, &size, 0));
    PRINT_VALUE(size);
    size = 2;
    PRINT_CALL(cudaLogsDumpToMemory(NULL, text, &size, 0));
    size = sizeof text;
    PRINT_CALL(cudaLogsDumpToMemory(NULL, text, &size, 1));
    PRINT_CALL(cudaLogsDumpToMemory(NULL, NULL, &size, 0));
    PRINT_CALL(cudaLogsDumpToMemory(NULL, text, NULL, 0));
    PRINT_CALL(cudaLogsCurrent(&iterator, 1));
    PRINT_CALL(cudaLogsCurrent(NULL, 0));
}

static void dump_to_file(void)
{
    char path[] = "/tmp/opencudart-log-XXXXXX";
    const int file = mkstemp(path);
    PRINT_UNBOUND_CALL(cudaLogsDumpToFile(NULL, path, 0));
    PRINT_VALUE(lseek(file, 0, SEEK_END) > 0);
    PRINT_CALL(cudaLogsDumpToFile(NULL, path, 1));
    unlink(path);
    PRINT_CALL(cudaLogsDumpToFile(NULL, "/nonexistent/log", 0));
    PRINT_CALL(cudaLogsDumpToFile(NULL, NULL, 0));
}

GPU_SCENARIO(logs)
{
    test_log_callbacks();
    dump_to_memory();
    dump_to_file();
}

#endif
