#include "runtime/context/startup.h"

#include "fastpath/fastpath.h"
#include "runtime/context/properties.h"
#include "runtime/core/major.h"
#include "runtime/core/thread_state.h"
#include "runtime/registry/registry_lock.h"
#include "util/debugger_detection.h"
#include "util/log.h"
#include "util/options.h"
#include "util/unknown_variables.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EMULATOR "emulator/libcuda.so.1"

bool runtime_is_exiting;

static cudaError_t load_result, start_result;

static void *open_library(const char *path, const char *variable)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        log_message("%s: %s", variable, dlerror());
    return library;
}

/* An installed tree may have moved, so look beside our own file first. That finds nothing for a
 * static archive, whose code is in the program's file. */
static void *open_emulator(void)
{
    Dl_info self;
    char path[PATH_MAX];
    const char *slash = dladdr(&load_result, &self) ? strrchr(self.dli_fname, '/') : NULL;
    if (slash && strstr(slash, "/libcudart.so") == slash) {
        snprintf(path, sizeof path, "%.*s/../" EMULATOR, (int)(slash - self.dli_fname),
                 self.dli_fname);
        void *library = dlopen(path, RTLD_NOW);
        if (library)
            return library;
    }
    return open_library(PKGLIBDIR "/" EMULATOR, "OPENCUDART_EMULATE");
}

static void *open_driver(void)
{
    if (options.emulate)
        return open_emulator();
    if (options.driver)
        return open_library(options.driver, "OPENCUDART_DRIVER");
    return dlopen("libcuda.so.1", RTLD_NOW);
}

static cudaError_t load_driver(void)
{
    REQUIRE(options_read(), cudaErrorInitializationError);
    /* The launcher has warned already. */
    const char *auditors = getenv("LD_AUDIT");
    if (!auditors || !strstr(auditors, "opencudart/audit.so"))
        unknown_variables_warn();
    void *library = open_driver();
    REQUIRE(library, cudaErrorInsufficientDriver);
    const CUresult result = driver_bind(library);
    REQUIRE(result != CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER, cudaErrorInsufficientDriver);
    TRY(from_driver(result));
    REQUIRE(driver_version >= OLDEST_DRIVER, cudaErrorInsufficientDriver);
    const struct fastpath_interface *interposer = dlsym(library, FASTPATH_INTERFACE_SYMBOL);
    if (interposer)
        fastpath_install_above(interposer);
    else
        fastpath_install(false);
    /* A failed lookup must not become the program's next dlerror. */
    dlerror();
    return cudaSuccess;
}

static void load_once(void)
{
    load_result = load_driver();
}

cudaError_t runtime_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    return load_result;
}

/* The driver does not work in a child. Every call stops here, before any lock or worker that the
 * fork may have left locked or dead. */
static void stop_in_child(void)
{
    runtime_is_forked = true;
    runtime_running = false;
}

static cudaError_t start_runtime(void)
{
    TRY(runtime_load());
    TRY_DRIVER(cuInit(0));
    REQUIRE(!pthread_atfork(properties_cache_all, NULL, stop_in_child), cudaErrorMemoryAllocation);

    int count;
    TRY_DRIVER(cuDeviceGetCount(&count));
    REQUIRE(count > 0, cudaErrorNoDevice);
    runtime_device_count = count < MAX_DEVICE_COUNT ? count : MAX_DEVICE_COUNT;
    runtime_is_debugged = is_under_compute_sanitizer() || is_under_debugger();
    registry_detect_exit(&runtime_is_exiting);
    runtime_running = true;
    return cudaSuccess;
}

static void start_once(void)
{
    start_result = start_runtime();
}

/* A failure is final: the driver takes as long to fail as to start, on every attempt. */
cudaError_t runtime_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    REQUIRE(!runtime_is_forked, cudaErrorInitializationError);
    pthread_once(&once, start_once);
    return start_result;
}
