#include "runtime/api/versions.h"

#include "runtime/context/startup.h"
#include "runtime/core/major.h"
#include "util/launcher_sections.h"

#include <sys/param.h>

__attribute__((used, section(RELEASE_SECTION))) static volatile struct release_range replaced;

/* Our cuda_runtime_api.h defines this in each program that is compiled with it. */
extern int opencudart_header_version __attribute__((weak, visibility("default")));

static bool has_header_version(void)
{
    return &opencudart_header_version && opencudart_header_version / 1000 == OPENCUDART_MAJOR;
}

int version_get_newest_release(void)
{
    const int newest = replaced.newest;
    if (has_header_version())
        return MAX(newest, opencudart_header_version);
    return newest ? newest : NEWEST_RUNTIME;
}

int version_get_runtime_release(void)
{
    const int release = replaced.oldest;
    if (release)
        return release;
    return has_header_version()
               ? MIN(MAX(driver_version, OLDEST_RUNTIME), opencudart_header_version)
               : OPENCUDART_MAJOR * 1000;
}

/* Programs may go on to call the driver without cuInit, as NVIDIA's runtime lets them. */
cudaError_t version_get_driver(int *version)
{
    REQUIRE(version, cudaErrorInvalidValue);
    runtime_ensure();
    *version = driver_version;
    return cudaSuccess;
}

cudaError_t version_get_runtime(int *version)
{
    REQUIRE(version, cudaErrorInvalidValue);
    runtime_load();
    *version = version_get_runtime_release();
    return cudaSuccess;
}
