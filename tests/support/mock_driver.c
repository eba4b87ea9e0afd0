#include "mock_driver.h"

#include <cudaTypedefs.h>
#include <dlfcn.h>
#include <stdio.h>

#define EXPORT __attribute__((visibility("default")))

static void *find_emulator_symbol(const char *symbol)
{
    return dlsym(dlopen(BUILD_DIRECTORY "/stage/lib/opencudart/emulator/libcuda.so.1", RTLD_NOW),
                 symbol);
}

static void *find_mock(const char *name)
{
    char symbol[128];
    snprintf(symbol, sizeof symbol, "mock_%s", name);
    return dlsym(RTLD_DEFAULT, symbol);
}

EXPORT CUresult cuDriverGetVersion(int *version)
{
    void *function = find_mock("cuDriverGetVersion");
    if (!function)
        function = find_emulator_symbol("cuDriverGetVersion");
    return (__extension__(PFN_cuDriverGetVersion_v2020) function)(version);
}

EXPORT CUresult cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags,
                                 CUdriverProcAddressQueryResult *status)
{
    *function = find_mock(name);
    CUresult result = CUDA_SUCCESS;
    if (!*function)
        result = (__extension__(PFN_cuGetProcAddress_v12000) find_emulator_symbol(
            "cuGetProcAddress_v2"))(name, function, version, flags, status);
    if (*function && mock_wrap_function)
        *function = mock_wrap_function(name, *function);
    return result;
}
