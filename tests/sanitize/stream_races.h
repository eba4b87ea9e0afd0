/* Defects that --sanitize=stream finds. */
#pragma once

#include "uninitialized.h"

static cudaStream_t create_stream(unsigned flags = cudaStreamDefault)
{
    cudaStream_t stream;
    ASSERT_SUCCESS(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

static cudaEvent_t record_event(cudaStream_t stream)
{
    cudaEvent_t event;
    ASSERT_SUCCESS(cudaEventCreate(&event));
    ASSERT_SUCCESS(cudaEventRecord(event, stream));
    return event;
}

static int *allocate_pinned()
{
    int *buffer;
    ASSERT_SUCCESS(cudaMallocHost(&buffer, BUFFER_BYTES));
    return buffer;
}

CASE(missing_event, "race between streams")
{
    int *data = allocate_zeroed(), *copy = allocate_buffer();
    cudaStream_t producer = create_stream(), consumer = create_stream();
    assign<<<BLOCK_COUNT, THREAD_COUNT, 0, producer>>>(data, ELEMENT_COUNT);
    cudaEvent_t event = record_event(producer);
    usleep(10000); /* so that the kernels happen to run in order */
    if (is_fixed)
        ASSERT_SUCCESS(cudaStreamWaitEvent(consumer, event));
    copy_elements<<<BLOCK_COUNT, THREAD_COUNT, 0, consumer>>>(copy, data);
}

CASE(event_recorded_early, "race between streams")
{
    int *data = allocate_zeroed();
    cudaStream_t first = create_stream(), second = create_stream();
    cudaEvent_t event = record_event(first);
    assign<<<BLOCK_COUNT, THREAD_COUNT, 0, first>>>(data, ELEMENT_COUNT);
    ASSERT_SUCCESS(cudaStreamWaitEvent(second, is_fixed ? record_event(first) : event));
    increment<<<BLOCK_COUNT, THREAD_COUNT, 0, second>>>(data);
}

CASE(non_blocking_stream, "race between streams")
{
    int *data = allocate_zeroed();
    cudaStream_t stream = create_stream(is_fixed ? cudaStreamDefault : cudaStreamNonBlocking);
    ASSERT_SUCCESS(cudaMemset(data, 0, BUFFER_BYTES));
    count_threads<<<BLOCK_COUNT, THREAD_COUNT, 0, stream>>>(data);
}

CASE(other_stream_synchronized, "race between streams")
{
    int *data = allocate_zeroed(), *host = allocate_pinned();
    cudaStream_t first = create_stream(), second = create_stream();
    increment<<<BLOCK_COUNT, THREAD_COUNT, 0, first>>>(data);
    ASSERT_SUCCESS(cudaStreamSynchronize(is_fixed ? first : second));
    ASSERT_SUCCESS(cudaMemcpyAsync(host, data, BUFFER_BYTES, cudaMemcpyDefault, second));
}

CASE(input_overwritten, "race between streams")
{
    int *data = allocate_zeroed(), *copy = allocate_buffer(), *host = allocate_pinned();
    cudaStream_t first = create_stream(), second = create_stream();
    copy_elements<<<BLOCK_COUNT, THREAD_COUNT, 0, first>>>(copy, data);
    while (is_fixed && cudaStreamQuery(first) == cudaErrorNotReady)
        usleep(1000);
    ASSERT_SUCCESS(cudaMemcpyAsync(data, host, BUFFER_BYTES, cudaMemcpyDefault, second));
}

CASE(chunks_overlap, "race between streams")
{
    char *data = (char *)allocate_buffer(), *host = (char *)allocate_pinned();
    ASSERT_SUCCESS(cudaMemcpyAsync(host, data, 1001, cudaMemcpyDefault, create_stream()));
    usleep(10000);
    ASSERT_SUCCESS(
        cudaMemcpyAsync(host + 1000 + is_fixed, data, 1000, cudaMemcpyDefault, create_stream()));
}

CASE(freed_in_other_stream, "race between streams")
{
    int *data;
    cudaStream_t first = create_stream(), second = create_stream();
    ASSERT_SUCCESS(cudaMallocAsync(&data, BUFFER_BYTES, first));
    assign<<<BLOCK_COUNT, THREAD_COUNT, 0, first>>>(data, ELEMENT_COUNT);
    if (is_fixed)
        ASSERT_SUCCESS(cudaEventSynchronize(record_event(first)));
    ASSERT_SUCCESS(cudaFreeAsync(data, second));
}

CASE(missing_graph_edge, "race between streams")
{
    int *data = allocate_zeroed();
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStream_t origin = create_stream(), branch = create_stream();
    ASSERT_SUCCESS(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    ASSERT_SUCCESS(cudaStreamWaitEvent(branch, record_event(origin)));
    assign<<<BLOCK_COUNT, THREAD_COUNT, 0, origin>>>(data, ELEMENT_COUNT);
    if (is_fixed)
        ASSERT_SUCCESS(cudaStreamWaitEvent(branch, record_event(origin)));
    increment<<<BLOCK_COUNT, THREAD_COUNT, 0, branch>>>(data);
    ASSERT_SUCCESS(cudaStreamWaitEvent(origin, record_event(branch)));
    ASSERT_SUCCESS(cudaStreamEndCapture(origin, &graph));
    ASSERT_SUCCESS(cudaGraphInstantiate(&executable, graph));
    for (int i = 0; i < 2; i++)
        ASSERT_SUCCESS(cudaGraphLaunch(executable, origin));
}
