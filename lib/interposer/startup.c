#include "interposer/startup.h"

#include "fastpath/fastpath.h"
#include "interposer/next_driver.h"
#include "interposer/wrappers.h"
#include "util/options.h"

#include <pthread.h>

atomic_bool interposer_is_started;
static CUresult start_result;

EXPORT const struct fastpath_interface opencudart_interposer = {copy_outcome_take};

/* A fork may strand the layers' locks and workers, so the child calls the driver directly. */
static void remove_layers(void)
{
    driver = driver_direct;
    driver_per_thread = driver_direct_per_thread;
}

static void start_once(void)
{
    const struct next_driver next = next_driver_get();
    start_result = driver_bind_functions(next.get_version, next.get_proc_address);
    if (start_result != CUDA_SUCCESS)
        return;
    if (options_read() && pthread_atfork(NULL, NULL, remove_layers) == 0)
        fastpath_install_transfers(next.is_hidden);
    interposer_is_started = true;
}

CUresult interposer_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
    return start_result;
}
