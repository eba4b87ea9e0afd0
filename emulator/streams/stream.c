/* Stream lifetime, and the order of their work. */
#include "../sanitize/sanitize.h"
#include "streams.h"

static void leave_capture(CUstream stream)
{
    struct capture *capture = stream->position.capture;
    if (capture && capture->origin == stream)
        object_retire(capture);
    capture_position_clear(&stream->position);
}

static void retire(void *object)
{
    CUstream stream = object;
    leave_capture(stream);
    object_release(stream->last);
}

KIND(stream_kind, struct CUstream_st, .retire = retire);

CUresult stream_create_in_context(CUstream *out, CUcontext context, enum stream_mode mode)
{
    CUstream stream = object_create(&stream_kind, context);
    ALLOCATED(stream);
    stream->mode = mode;
    stream->attributes.policy = (CUsynchronizationPolicy)-1; /* as the driver reports none */
    stream->attributes.domain_map.remote = 1;
    return PUT(out, stream);
}

int stream_clamp_priority(int priority)
{
    if (priority > LEAST_PRIORITY)
        return LEAST_PRIORITY;
    return priority < GREATEST_PRIORITY ? GREATEST_PRIORITY : priority;
}

CUresult stream_create(CUstream *out, unsigned flags, int priority)
{
    VALID(out && flags <= CU_STREAM_NON_BLOCKING);
    TRY(stream_create_in_context(out, context_get_current(),
                                 flags ? STREAM_MODE_NON_BLOCKING : STREAM_MODE_BLOCKING));
    (*out)->attributes.priority = stream_clamp_priority(priority);
    return CUDA_SUCCESS;
}

CUresult stream_destroy(CUstream stream)
{
    REQUIRE(stream->mode != STREAM_MODE_LEGACY && !stream->thread, CUDA_ERROR_INVALID_HANDLE);
    return object_retire(stream);
}

void streams_end_thread(void)
{
    FOR_EACH(struct CUstream_st, stream, stream_kind)
        if (stream->thread == this_thread.id)
            object_retire(stream);
}

static CUresult get_per_thread_stream(CUstream *out)
{
    TRY(thread_register());
    FOR_EACH(struct CUstream_st, stream, stream_kind)
        if (stream->thread == this_thread.id && stream->object.context == context_get_current())
            return PUT(out, stream);
    TRY(stream_create_in_context(out, context_get_current(), STREAM_MODE_BLOCKING));
    (*out)->thread = this_thread.id;
    return CUDA_SUCCESS;
}

CUresult stream_resolve(CUstream *stream)
{
    CUstream handle = *stream ? *stream : this_thread.default_stream;
    if (handle != CU_STREAM_LEGACY && handle != CU_STREAM_PER_THREAD) {
        REQUIRE(object_is_live(handle, &stream_kind), CUDA_ERROR_INVALID_HANDLE);
        return context_check(handle->object.context);
    }
    TRY(context_check(context_get_current()));
    if (handle == CU_STREAM_PER_THREAD)
        return get_per_thread_stream(stream);
    return PUT(stream, context_get_current()->legacy_stream);
}

/* Starts a task as the stream's next, and releases it. */
static CUresult stream_append(CUstream stream, struct task *task)
{
    task->mode = stream->mode;
    if (options.sanitize)
        sanitizer_set_stream(task->job.sanitizer_task,
                             stream->mode == STREAM_MODE_LEGACY ? 0 : stream->object.id);
    if (stream->mode == STREAM_MODE_LEGACY)
        task_add_blocking_dependencies(task);
    else
        task_add_dependency(task, stream->last);
    if (stream->mode == STREAM_MODE_BLOCKING)
        task_add_dependency(task, stream->object.context->legacy_stream->last);
    CUresult result = task_start(task);
    if (!result)
        OBJECT_SET(stream->last, task);
    if (!result && task->job.runs_in_caller)
        result = task_run_in_caller(task);
    object_release(task);
    return result;
}

CUresult stream_submit(CUstream stream, const struct job *job, struct task *earlier)
{
    struct task *task;
    TRY(task_create(&task, stream->object.context, job));
    task_add_dependency(task, earlier);
    return stream_append(stream, task);
}
