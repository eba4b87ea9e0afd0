/* Events. An event refers to a marker task in a stream, or to a position in a capture. */
#include "streams.h"
#include "task_order.h"

static void retire(void *event)
{
    event_set_marker(event, NULL);
    object_release(((CUevent)event)->shared_memory);
}

KIND(event_kind, struct CUevent_st, .retire = retire);

CUresult event_create(CUevent *out, unsigned flags)
{
    VALID(out &&
          flags <= (CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS));
    VALID(!(flags & CU_EVENT_INTERPROCESS) || flags & CU_EVENT_DISABLE_TIMING);
    CUevent event = object_create(&event_kind, context_get_current());
    ALLOCATED(event);
    event->flags = flags;
    return PUT(out, event);
}

CUresult event_check(CUevent event)
{
    REQUIRE(object_is_live(event, &event_kind), CUDA_ERROR_INVALID_HANDLE);
    return context_check(event->object.context);
}

void event_set_marker(CUevent event, struct task *marker)
{
    capture_position_clear(&event->position);
    OBJECT_SET(event->marker, marker);
}

static CUresult check_timed(CUevent event)
{
    TRY(event_check(event));
    TRY(capture_reject_event(event));
    return UNLESS(event->marker && !(event->flags & CU_EVENT_DISABLE_TIMING),
                  CUDA_ERROR_INVALID_HANDLE);
}

CUresult event_get_elapsed_time(float *milliseconds, CUevent start, CUevent end)
{
    VALID(milliseconds);
    TRY(check_timed(start));
    TRY(check_timed(end));
    REQUIRE(start->object.context == end->object.context, CUDA_ERROR_INVALID_HANDLE);
    REQUIRE(!task_is_pending(start->marker) && !task_is_pending(end->marker), CUDA_ERROR_NOT_READY);
    task_order_observe_task(start->marker);
    task_order_observe_task(end->marker);
    const struct timespec from = start->marker->finished, to = end->marker->finished;
    return PUT(milliseconds, (float)((double)(to.tv_sec - from.tv_sec) * 1e3 +
                                     (double)(to.tv_nsec - from.tv_nsec) / 1e6));
}
