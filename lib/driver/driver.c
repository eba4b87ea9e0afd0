#include "driver/driver.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

struct driver driver, driver_per_thread, driver_direct, driver_direct_per_thread;
int driver_version;

static const struct row {
    const char *name;
    size_t offset;
    int version;
    bool is_blocking;
} rows[] = {
#define DRIVER(name, version) {#name, offsetof(struct driver, name), version, false},
#define DRIVER_AS(member, name, version) {#name, offsetof(struct driver, member), version, false},
#define BLOCKING(name, version) {#name, offsetof(struct driver, name), version, true},
#include "driver/functions.def"
};

CUresult driver_return_unsupported(void)
{
    return CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER;
}

static void bind_row(struct driver *table, const struct row *row, int version, cuuint64_t flags,
                     PFN_cuGetProcAddress_v12000 get_proc_address)
{
    void *function = NULL;
    /* The per-thread variants date from CUDA 7, and an older version would not find them. */
    const int requested =
        flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM ? 7000 : row->version;
    if (requested > version || get_proc_address(row->name, &function, requested, flags, NULL) ||
        !function)
        function = __extension__(void *) driver_return_unsupported;
    memcpy((char *)table + row->offset, &function, sizeof function);
}

CUresult driver_bind_functions(PFN_cuDriverGetVersion_v2020 get_version,
                               PFN_cuGetProcAddress_v12000 get_proc_address)
{
    if (!get_version)
        return CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER;

    int version = 0;
    const CUresult result = get_version(&version);
    if (result != CUDA_SUCCESS)
        return result;
    driver_version = version;
    if (!get_proc_address)
        return CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER;

    for (const struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++) {
        bind_row(&driver, row, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, get_proc_address);
        if (row->is_blocking)
            bind_row(&driver_per_thread, row, version,
                     CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, get_proc_address);
    }
    driver_direct = driver;
    driver_direct_per_thread = driver_per_thread;
    return CUDA_SUCCESS;
}

CUresult driver_bind(void *library)
{
    return driver_bind_functions(
        __extension__(PFN_cuDriverGetVersion_v2020) dlsym(library, "cuDriverGetVersion"),
        __extension__(PFN_cuGetProcAddress_v12000) dlsym(library, "cuGetProcAddress_v2"));
}
