#include "runtime/api/driver_access.h"

#include "runtime/api/versions.h"
#include "runtime/context/context.h"
#include "runtime/core/major.h"

#include <sys/param.h>

ASSERT_SAME_VALUE(cudaEnableLegacyStream, CU_GET_PROC_ADDRESS_LEGACY_STREAM);
ASSERT_SAME_VALUE(cudaEnablePerThreadDefaultStream, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
ASSERT_SAME_VALUE(cudaDriverEntryPointSymbolNotFound, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
ASSERT_SAME_VALUE(cudaDriverEntryPointVersionNotSufficent,
                  CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
ASSERT_SAME_SIZE(cudaAsyncNotificationInfo_t, CUasyncNotificationInfo);
ASSERT_SAME_VALUE(cudaAsyncNotificationTypeOverBudget, CU_ASYNC_NOTIFICATION_TYPE_OVER_BUDGET);

cudaError_t entry_point_find_by_version(const char *symbol, void **function, unsigned version,
                                        unsigned long long flags,
                                        enum cudaDriverEntryPointQueryResult *status,
                                        cudaStream_t default_stream)
{
    TRY(runtime_ensure());
    REQUIRE(symbol && function, cudaErrorInvalidValue);
    if (flags == cudaEnableDefault && default_stream)
        flags = cudaEnablePerThreadDefaultStream;
    return from_driver(driver.cuGetProcAddress(symbol, function, (int)version, flags,
                                               (CUdriverProcAddressQueryResult *)status));
}

/* A program that names a function knows at least its first form. Returns the first version from
 * oldest_version on that has symbol, or oldest_version if none has. */
static int find_first_version(const char *symbol, int oldest_version)
{
    enum { MINOR_VERSION_STEP = 10 };
    for (int version = oldest_version; version <= MIN(driver_version, version_get_newest_release());
         version += MINOR_VERSION_STEP) {
        void *function = NULL;
        if (!driver.cuGetProcAddress(symbol, &function, version, 0, NULL) && function)
            return version;
    }
    return oldest_version;
}

cudaError_t entry_point_find(const char *symbol, void **function, unsigned long long flags,
                             enum cudaDriverEntryPointQueryResult *status,
                             cudaStream_t default_stream)
{
    TRY(runtime_ensure());
    int version = MIN(version_get_runtime_release(), driver_version);
    if (symbol)
        version = find_first_version(symbol, version);
    return entry_point_find_by_version(symbol, function, (unsigned)version, flags, status,
                                       default_stream);
}

cudaError_t export_table_get(const void **table, const cudaUUID_t *id)
{
    TRY(runtime_load());
    return from_driver(driver.cuGetExportTable(table, (const CUuuid *)id));
}

/* With no context there is nothing to stop, and none is created. */
cudaError_t profiler_stop(void)
{
    CUcontext current;
    TRY(runtime_ensure());
    TRY_DRIVER(cuCtxGetCurrent(&current));
    if (!current)
        return cudaSuccess;
    TRY(context_ensure());
    return from_driver(driver.cuProfilerStop());
}

cudaError_t notification_register(int device, cudaAsyncCallback callback, void *data,
                                  cudaAsyncCallbackHandle_t *handle)
{
    TRY(runtime_ensure());
    REQUIRE(handle, cudaErrorInvalidValue);
    return from_driver(driver.cuDeviceRegisterAsyncNotification(
        device, (CUasyncCallback)callback, data, (CUasyncCallbackHandle *)handle));
}
