/* The driver's state in the process, from cuInit to fork and exit, and what every call does. */
#include "calls.h"

#include <stdlib.h>
#include <string.h>

/* What every call returns. It is read before the lock, which a child may inherit locked. */
static _Atomic CUresult state = CUDA_ERROR_NOT_INITIALIZED;
static CUresult initialization_result;
static bool is_loading_eager;

static void reset_in_child(void)
{
    state = CUDA_ERROR_NOT_INITIALIZED;
}

/* Nothing is freed, since other threads may still be in calls at exit. */
static void shut_down(void)
{
    CUresult running = CUDA_SUCCESS;
    atomic_compare_exchange_strong(&state, &running, CUDA_ERROR_DEINITIALIZED);
}

static void end_thread(void *unused)
{
    (void)unused;
    if (call_begin(0) == CUDA_SUCCESS) {
        streams_end_thread();
        while (this_thread.depth)
            context_pop(NULL);
        call_end(CUDA_SUCCESS);
    }
    free(this_thread.stack);
    this_thread.stack = NULL;
}

static CUresult start(void)
{
    VALID(options_read());
    const char *loading_mode = secure_getenv("CUDA_MODULE_LOADING");
    is_loading_eager = loading_mode && strcmp(loading_mode, "EAGER") == 0;
    if (options.sanitize)
        sanitizer_initialize();
    TRY(capability_initialize());
    TRY(devices_initialize());
    TRY(threads_initialize(end_thread));
    ALLOCATED(pthread_atfork(NULL, NULL, reset_in_child) == 0 && atexit(shut_down) == 0);
    state = CUDA_SUCCESS;
    return CUDA_SUCCESS;
}

static void start_once(void)
{
    initialization_result = start();
}

CUresult process_initialize(unsigned flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    VALID(flags == 0);
    pthread_once(&once, start_once);
    return initialization_result ? initialization_result : state;
}

CUmoduleLoadingMode process_get_loading_mode(void)
{
    return is_loading_eager ? CU_MODULE_EAGER_LOADING : CU_MODULE_LAZY_LOADING;
}

CUresult call_begin(unsigned traits)
{
    TRY(state);
    REQUIRE(!this_thread.is_worker || traits & IN_HOST_FUNCTIONS, CUDA_ERROR_NOT_PERMITTED);
    pthread_mutex_lock(&global_lock);
    this_thread.default_stream = traits & PER_THREAD ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
    return CUDA_SUCCESS;
}

CUresult call_end(CUresult result)
{
    pthread_mutex_unlock(&global_lock);
    return result;
}
