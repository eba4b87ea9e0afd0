/* Active captures, and the calls that they prohibit. */
#include "streams.h"

static void retire(void *object)
{
    struct capture *capture = object;
    FOR_EACH(struct CUstream_st, stream, stream_kind)
        if (stream->position.capture == capture)
            capture_position_clear(&stream->position);
    if (capture->owns_graph)
        object_retire(capture->graph);
    object_release(capture->graph);
}

KIND(capture_kind, struct capture, .retire = retire);

static bool is_captured_in(CUstream stream, CUcontext context, enum stream_mode max_mode)
{
    return is_captured(stream) && stream->object.context == context && stream->mode <= max_mode;
}

static CUresult invalidate_captures(CUcontext context, enum stream_mode max_mode, CUresult error)
{
    CUresult result = CUDA_SUCCESS;
    FOR_EACH(struct CUstream_st, stream, stream_kind)
        if (is_captured_in(stream, context, max_mode))
            result = capture_invalidate(stream->position.capture, error);
    return result;
}

bool capture_blocks_legacy(CUstream legacy)
{
    if (legacy->mode == STREAM_MODE_LEGACY && !TAILQ_EMPTY(&capture_kind.live))
        FOR_EACH(struct CUstream_st, stream, stream_kind)
            if (is_captured_in(stream, legacy->object.context, STREAM_MODE_BLOCKING))
                return true;
    return false;
}

static CUresult check_capture_state(CUstream stream)
{
    if (capture_blocks_legacy(stream))
        return invalidate_captures(stream->object.context, STREAM_MODE_BLOCKING,
                                   CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    return UNLESS(!is_captured(stream) || !stream->position.capture->invalidated,
                  CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
}

CUresult capture_reject_stream(CUstream stream)
{
    if (!is_captured(stream))
        return CUDA_SUCCESS;
    return capture_invalidate(stream->position.capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

CUresult capture_reject_context(CUcontext context)
{
    return invalidate_captures(context, STREAM_MODE_NON_BLOCKING,
                               CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

CUresult capture_reject_event(CUevent event)
{
    struct capture *capture = event->position.capture;
    if (!capture)
        return CUDA_SUCCESS;
    VALID(capture->object.live);
    return capture_invalidate(capture, CUDA_ERROR_CAPTURED_EVENT);
}

static bool restricts_this_thread(const struct capture *capture)
{
    const CUstreamCaptureMode mode = this_thread.capture_mode;
    if (capture->thread != this_thread.id)
        return mode == CU_STREAM_CAPTURE_MODE_GLOBAL && capture->mode == mode;
    return mode != CU_STREAM_CAPTURE_MODE_RELAXED &&
           capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED;
}

CUresult capture_reject_unsafe_call(void)
{
    CUresult result = CUDA_SUCCESS;
    FOR_EACH(struct capture, capture, capture_kind)
        if (restricts_this_thread(capture))
            result = capture_invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    return result;
}

CUresult capture_exchange_mode(CUstreamCaptureMode *mode)
{
    const CUstreamCaptureMode previous = this_thread.capture_mode;
    VALID(mode);
    this_thread.capture_mode = *mode;
    return PUT(mode, previous);
}

CUresult stream_prepare(CUstream *stream)
{
    TRY(stream_resolve(stream));
    return check_capture_state(*stream);
}

CUresult stream_prepare_uncaptured(CUstream *stream)
{
    TRY(stream_prepare(stream));
    return capture_reject_stream(*stream);
}
