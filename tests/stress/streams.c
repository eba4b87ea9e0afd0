/* Streams, events and host functions, which order the accesses to a block, and context switches. */
#include "model.h"

struct stream *stream_get(size_t index)
{
    struct stream *stream = &self->streams[self->context_index][index];
    if (index < 2)
        stream->handle = index ? cudaStreamPerThread : NULL;
    else if (!stream->handle)
        ASSERT_RUNTIME_SUCCESS(cudaStreamCreateWithFlags(
            &stream->handle, index == 2 ? cudaStreamDefault : cudaStreamNonBlocking));
    return stream;
}

struct stream *stream_pick_any(void)
{
    return stream_get(random_below(STREAM_COUNT));
}

static cudaEvent_t record_event(const struct stream *stream)
{
    cudaEvent_t event;
    ASSERT_RUNTIME_SUCCESS(cudaEventCreateWithFlags(&event, random_below(2) ? cudaEventDisableTiming
                                                                            : cudaEventDefault));
    ASSERT_RUNTIME_SUCCESS(cudaEventRecord(event, stream->handle));
    return event;
}

static void mark_idle(struct stream *stream)
{
    ASSERT_TRUE(stream->completed_call_count == stream->queued_call_count);
    for (struct block *block = self->blocks; block < self->blocks + BLOCK_COUNT; block++)
        if (block->pending_stream == stream)
            block->pending_stream = NULL;
}

void stream_synchronize(struct stream *stream)
{
    if (random_below(2)) {
        ASSERT_RUNTIME_SUCCESS(cudaStreamSynchronize(stream->handle));
    } else {
        cudaEvent_t event = record_event(stream);
        ASSERT_RUNTIME_SUCCESS(cudaEventSynchronize(event));
        ASSERT_RUNTIME_SUCCESS(cudaEventQuery(event));
        ASSERT_RUNTIME_SUCCESS(cudaEventDestroy(event));
    }
    mark_idle(stream);
}

void block_synchronize(struct block *block)
{
    if (block->pending_stream)
        stream_synchronize(block->pending_stream);
}

/* Pageable memory has no pending access once a call returns. */
void stream_acquire_block(struct stream *stream, struct block *block)
{
    if (block->pending_stream && block->pending_stream != stream) {
        cudaEvent_t event = record_event(block->pending_stream);
        ASSERT_RUNTIME_SUCCESS(cudaStreamWaitEvent(stream->handle, event, 0));
        ASSERT_RUNTIME_SUCCESS(cudaEventDestroy(event));
    }
    block->pending_stream = block->memory == PAGEABLE ? NULL : stream;
}

void stream_synchronize_all(void)
{
    for (struct block *block = self->blocks; block < self->blocks + BLOCK_COUNT; block++)
        block_synchronize(block);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        struct stream *stream = &self->streams[self->context_index][i];
        if (stream->completed_call_count != stream->queued_call_count)
            stream_synchronize(stream);
    }
}

void synchronize_stream(void)
{
    stream_synchronize(stream_pick_any());
}

void synchronize_device(void)
{
    ASSERT_RUNTIME_SUCCESS(cudaDeviceSynchronize());
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        mark_idle(stream_get(i));
        ASSERT_RUNTIME_SUCCESS(cudaStreamQuery(stream_get(i)->handle));
    }
}

void replace_stream(void)
{
    struct stream *stream = stream_get(2 + random_below(STREAM_COUNT - 2));
    stream_synchronize(stream);
    ASSERT_RUNTIME_SUCCESS(cudaStreamDestroy(stream->handle));
    stream->handle = NULL;
}

static void count_call(void *stream)
{
    ((struct stream *)stream)->completed_call_count++;
}

static void count_callback(cudaStream_t handle, cudaError_t status, void *stream)
{
    (void)handle;
    if (status == cudaSuccess)
        count_call(stream);
}

void enqueue_host_function(void)
{
    struct stream *stream = stream_pick_any();
    stream->queued_call_count++;
    ASSERT_RUNTIME_SUCCESS(random_below(2)
                               ? cudaLaunchHostFunc(stream->handle, count_call, stream)
                               : cudaStreamAddCallback(stream->handle, count_callback, stream, 0));
}

void context_switch_to(int context_index)
{
    int device;
    stream_synchronize_all();
    if (context_index == USER_CONTEXT)
        ASSERT_SUCCESS(cuCtxSetCurrent(shared_state.user_context));
    else
        ASSERT_RUNTIME_SUCCESS(cudaSetDevice(context_index));
    self->context_index = context_index;
    ASSERT_RUNTIME_SUCCESS(cudaGetDevice(&device));
    ASSERT_TRUE(device == context_get_device(context_index));
}

void switch_context(void)
{
    CUcontext current;
    ASSERT_SUCCESS(cuCtxGetCurrent(&current));
    ASSERT_TRUE((current == shared_state.user_context) == (self->context_index == USER_CONTEXT));
    context_switch_to(random_below(5) ? (int)random_below((size_t)shared_state.active_device_count)
                                      : USER_CONTEXT);
}
