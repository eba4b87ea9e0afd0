/* Queries and synchronization. A synchronization trims pools to their release thresholds. */
#include "../memory/sharing.h"
#include "../streams/task_order.h"
#include "calls.h"

CUresult stream_query(CUstream stream)
{
    TRY(capture_reject_unsafe_call());
    const bool busy = stream->mode == STREAM_MODE_LEGACY
                          ? tasks_are_pending(stream->object.context, STREAM_MODE_BLOCKING)
                          : task_is_pending(stream->last);
    REQUIRE(!busy, CUDA_ERROR_NOT_READY);
    if (stream->mode == STREAM_MODE_LEGACY)
        task_order_observe_tasks(stream->object.context, STREAM_MODE_BLOCKING);
    else
        task_order_observe_task(stream->last);
    return CUDA_SUCCESS;
}

CUresult stream_synchronize(CUstream stream)
{
    TRY(capture_reject_unsafe_call());
    const CUresult result = stream->mode == STREAM_MODE_LEGACY
                                ? tasks_wait(stream->object.context, STREAM_MODE_BLOCKING)
                                : task_wait(stream->last);
    pools_release();
    return result;
}

CUresult event_query(CUevent event)
{
    TRY(capture_reject_event(event));
    TRY(capture_reject_unsafe_call());
    TRY(ipc_update_event(event));
    REQUIRE(!task_is_pending(event->marker), CUDA_ERROR_NOT_READY);
    task_order_observe_task(event->marker);
    return CUDA_SUCCESS;
}

CUresult event_synchronize(CUevent event)
{
    TRY(capture_reject_event(event));
    TRY(capture_reject_unsafe_call());
    TRY(ipc_update_event(event));
    const CUresult result = task_wait(event->marker);
    pools_release();
    return result;
}

CUresult context_synchronize(CUcontext context)
{
    TRY(capture_reject_context(context));
    const CUresult result = tasks_wait(context, STREAM_MODE_NON_BLOCKING);
    pools_release();
    return result;
}
