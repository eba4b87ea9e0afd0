/* Interprocess events. Records are numbered in shared memory, which the other processes poll. */
#include "../streams/polling.h"
#include "sharing.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

struct event_state {
    _Atomic uint64_t recorded_number, completed_number;
    _Atomic pid_t recording_process;
};

static struct event_state *get_state(const struct shared_memory *memory)
{
    return (void *)memory->bytes;
}

static CUresult ensure_state(CUevent event)
{
    return event->shared_memory
               ? CUDA_SUCCESS
               : shared_memory_create(&event->shared_memory, sizeof(struct event_state),
                                      SHARED_EVENT, event->object.context->device, true);
}

CUresult ipc_export_event(CUipcEventHandle *out, CUevent event)
{
    VALID(out);
    REQUIRE(event->flags & CU_EVENT_INTERPROCESS, CUDA_ERROR_INVALID_HANDLE);
    TRY(ensure_state(event));
    shared_memory_get_handle(out, event->shared_memory);
    return CUDA_SUCCESS;
}

CUresult ipc_open_event(CUevent *out, const CUipcEventHandle *handle)
{
    CUevent event;
    VALID(out);
    REQUIRE(!shared_memory_is_own_handle(handle), CUDA_ERROR_INVALID_CONTEXT);
    TRY(event_create(&event, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING));
    TRY(object_retire_on_error(event,
                               shared_memory_open(&event->shared_memory, handle, SHARED_EVENT)));
    return PUT(out, event);
}

static void complete_record(const struct job *job)
{
    struct event_state *state = get_state(job->held[0]);
    uint64_t completed_number = state->completed_number;
    while (completed_number < job->record_number &&
           !atomic_compare_exchange_weak(&state->completed_number, &completed_number,
                                         job->record_number))
        continue;
}

CUresult ipc_record_event(CUevent event, CUstream stream)
{
    TRY(ensure_state(event));
    struct event_state *state = get_state(event->shared_memory);
    state->recording_process = getpid();
    event->record_number = ++state->recorded_number;
    const struct job job = {.run = complete_record,
                            .runs_after_fault = true,
                            .held = {event->shared_memory},
                            .record_number = event->record_number};
    const CUresult result = stream_submit(stream, &job, NULL);
    if (result)
        complete_record(&job);
    return result;
}

/* A process that has exited completes no more records. */
static void wait_for_record(const struct job *job)
{
    const struct event_state *state = get_state(job->held[0]);
    for (long interval_ns = 0; state->completed_number < job->record_number &&
                               (kill(state->recording_process, 0) == 0 || errno != ESRCH);)
        polling_sleep(&interval_ns);
    if (job->sanitizer_task)
        sanitizer_assume_order();
}

CUresult ipc_update_event(CUevent event)
{
    struct task *task;
    if (!event->shared_memory)
        return CUDA_SUCCESS;
    const struct event_state *state = get_state(event->shared_memory);
    const uint64_t number = state->recorded_number;
    /* A task that polls may not have noticed yet. */
    if (state->completed_number >= number && event->marker &&
        event->marker->job.run == wait_for_record)
        OBJECT_SET(event->marker, NULL);
    if (state->completed_number >= number || number == event->record_number)
        return CUDA_SUCCESS;
    TRY(task_create(&task, event->object.context,
                    &(struct job){.run = wait_for_record,
                                  .held = {event->shared_memory},
                                  .record_number = number}));
    const CUresult result = task_start(task);
    if (!result) {
        event_set_marker(event, task);
        event->record_number = number;
    }
    object_release(task);
    return result;
}
