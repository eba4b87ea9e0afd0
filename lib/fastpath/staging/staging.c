#include "fastpath/staging/staging.h"

#include "driver/capture_mode.h"
#include "fastpath/staging/eligibility.h"
#include "fastpath/staging/hot_buffer.h"
#include "fastpath/staging/pipeline.h"
#include "fastpath/staging/stream_order.h"

/* Whether this copy, with those that directly preceded it, repays waking the workers. The driver's
 * downloads are slower than its uploads, so staging them pays off sooner. */
static bool should_wake_workers(size_t size, bool is_download)
{
    static _Thread_local struct {
        int64_t end_ns;
        size_t size;
    } burst;
    if (size < (is_download ? MIN_DOWNLOAD_BYTES : MIN_UPLOAD_BYTES))
        return false;
    const int64_t now_ns = clock_get_ns();
    burst.size = size + (now_ns < burst.end_ns ? burst.size : 0);
    burst.end_ns = now_ns + (int64_t)(size / DRIVER_BYTES_PER_NS) + WORKER_POLL_TIMEOUT_NS;
    return burst.size >= (is_download ? MIN_DOWNLOAD_BURST_BYTES : MIN_UPLOAD_BURST_BYTES);
}

static enum staging_reason run_in_ring(const struct staging_plan *plan, CUresult *result)
{
    const size_t size = region_get_size(&plan->region);
    struct ring *ring = ring_acquire(&plan->context, size);
    if (!ring)
        return STAGING_NO_RING;
    if (!plan->region.is_upload)
        ring_extend(ring, &plan->context, size);
    const bool is_done = pipeline_run(plan, ring, result);
    ring_release(ring);
    return is_done ? STAGING_DONE : STAGING_PAGE_FAULT;
}

/* Memory that a green context registers outlives it, so it shares the primary context's rings. The
 * green context keeps that one active, so retaining it creates nothing. */
static enum staging_reason run_in_owning_context(struct staging_plan *plan, CUresult *result)
{
    CUgreenCtx green;
    CUcontext primary;
    const CUdevice device = plan->context.device;
    if (driver_direct.cuStreamGetGreenCtx(plan->stream, &green) || !green)
        return run_in_ring(plan, result);

    /* Under the primary context, a default stream's handle would name the wrong stream. */
    plan->may_detach = false;
    enum staging_reason reason = STAGING_NO_RING;
    if (driver_direct.cuDevicePrimaryCtxRetain(&primary, device))
        return reason;
    if (!driver_direct.cuCtxPushCurrent(primary)) {
        if (devices_get_current_context(&plan->context))
            reason = run_in_ring(plan, result);
        driver_direct.cuCtxPopCurrent(&primary);
    }
    driver_direct.cuDevicePrimaryCtxRelease(device);
    return reason;
}

/* Earlier work may fill the source or wait for another thread's copy, so it completes before the
 * source is read or a ring is acquired. */
static enum staging_reason run_in_order(struct staging_plan *plan, CUresult *result)
{
    if (!(plan->may_wait ? stream_order_wait(plan->stream, plan->has_blocking_sync)
                         : stream_order_is_idle(plan->stream)))
        return STAGING_STREAM_BUSY;
    if (hot_buffer_check(&plan->region))
        return STAGING_HOT_BUFFER;
    return run_in_owning_context(plan, result);
}

static enum staging_reason stage(const union copy_descriptor *copy, CUstream stream,
                                 bool is_blocking, CUresult *result)
{
    struct staging_plan plan;
    const size_t size = extent_get_size(copy->extent);
    if (size < MIN_DOWNLOAD_BYTES)
        return STAGING_TOO_SMALL;
    if (hot_buffer_was_hot(endpoint_get_base(&copy->src), size))
        return STAGING_HOT_BUFFER;
    if (!should_wake_workers(size, copy->dst.type == CU_MEMORYTYPE_HOST))
        return STAGING_TOO_SMALL;
    enum staging_reason reason = eligibility_plan_copy(copy, stream, is_blocking, &plan);
    if (reason != STAGING_DONE)
        return reason;

    const CUstreamCaptureMode mode = capture_mode_relax();
    reason = run_in_order(&plan, result);
    capture_mode_restore(mode);
    return reason;
}

bool staging_try_copy(const union copy_descriptor *copy, CUstream stream, bool is_blocking,
                      CUresult *result)
{
    const enum staging_reason reason = stage(copy, stream, is_blocking, result);
    copy_outcome_record(reason, extent_get_size(copy->extent));
    return reason == STAGING_DONE;
}

bool staging_accepts_batch_item(const union copy_descriptor *copy, CUstream stream)
{
    struct staging_plan plan;
    const enum staging_reason reason = extent_get_size(copy->extent) < BLOCKING_UPLOAD_BYTES
                                           ? STAGING_TOO_SMALL
                                           : eligibility_plan_copy(copy, stream, false, &plan);
    copy_outcome_record(reason == STAGING_DONE ? STAGING_STREAM_BUSY : reason, 0);
    return reason == STAGING_DONE;
}

bool staging_is_stream_idle(CUstream stream)
{
    const CUstreamCaptureMode mode = capture_mode_relax();
    const bool is_idle = stream_order_is_idle(stream);
    capture_mode_restore(mode);
    return is_idle;
}
