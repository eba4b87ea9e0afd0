#include "fastpath/fastpath.h"

#include "fastpath/cache/block_cache.h"
#include "fastpath/cache/layer.h"
#include "fastpath/pinned/pinned.h"
#include "fastpath/staging/layer.h"
#include "fastpath/staging/rings.h"
#include "util/debugger_detection.h"
#include "util/options.h"
#include "util/thread_pool.h"

/* A reset unregisters the host memory that the layers mapped, and leaves it to them to unmap. */
static CUresult reset_primary_context(CUdevice device)
{
    RETURN_ON_ERROR(driver_direct.cuDevicePrimaryCtxReset(device));
    pinned_unmap_stale_blocks();
    rings_unmap_stale(device);
    return CUDA_SUCCESS;
}

void fastpath_install_transfers(bool sees_every_call)
{
    if (!options.threads)
        return;
    driver.cuDevicePrimaryCtxReset = reset_primary_context;
    staging_install();
    if (sees_every_call)
        pinned_install();
}

static void install_cache(void)
{
    if (options.cache && !is_under_debugger())
        cache_install();
}

void fastpath_install(bool sees_every_call)
{
    fastpath_install_transfers(sees_every_call);
    install_cache();
}

void fastpath_install_above(const struct fastpath_interface *interposer)
{
    copy_outcome_set_source(interposer->take_copy_outcome);
    install_cache();
}

void fastpath_shut_down(void)
{
    block_cache_destroy();
    rings_destroy();
    thread_pool_stop();
}
