/* Stream capture, concurrent with other threads' calls. */
#include "model.h"

#include <string.h>

static void launch_graph(cudaGraph_t graph, struct block *block)
{
    cudaGraphExec_t executable;
    struct stream *stream = stream_pick_any();
    ASSERT_RUNTIME_SUCCESS(cudaGraphInstantiate(&executable, graph, 0));
    ASSERT_RUNTIME_SUCCESS(cudaGraphDestroy(graph));
    stream_acquire_block(stream, block);
    ASSERT_RUNTIME_SUCCESS(cudaGraphLaunch(executable, stream->handle));
    stream_synchronize(stream);
    ASSERT_RUNTIME_SUCCESS(cudaGraphExecDestroy(executable));
}

/* A captured copy is one node at any size, and reads its source when the graph runs. */
static void capture_and_launch(enum cudaStreamCaptureMode mode)
{
    struct block *device = block_pick_on_current_device(), *host = block_get_large(PAGEABLE);
    cudaStream_t stream = stream_get(STREAM_COUNT - 1)->handle;
    const size_t size = random_size(device->size), cleared = random_size(size);
    cudaGraph_t graph;
    size_t nodes;
    ASSERT_RUNTIME_SUCCESS(cudaStreamBeginCapture(stream, mode));
    ASSERT_RUNTIME_SUCCESS(
        cudaMemcpyAsync(device->start, host->start, size, cudaMemcpyHostToDevice, stream));
    ASSERT_RUNTIME_SUCCESS(cudaMemsetAsync(device->start, 0, cleared, stream));
    ASSERT_RUNTIME_SUCCESS(cudaStreamEndCapture(stream, &graph));
    ASSERT_RUNTIME_SUCCESS(cudaGraphGetNodes(graph, NULL, &nodes));
    ASSERT_TRUE(nodes == 2);

    block_write(host, 0, size);
    memcpy(device->shadow, host->shadow, size);
    memset(device->shadow, 0, cleared);
    launch_graph(graph, device);
}

void capture_in_local_mode(void)
{
    capture_and_launch(random_below(2) ? cudaStreamCaptureModeThreadLocal
                                       : cudaStreamCaptureModeRelaxed);
}

void capture_in_global_mode(void)
{
    capture_and_launch(cudaStreamCaptureModeGlobal);
}

/* The block cache is likely to hold a block of this size. A rejected cudaFree leaves its block
 * allocated. */
void invalidate_capture(void)
{
    struct block *block = block_pick_on_current_device();
    cudaStream_t stream = stream_get(STREAM_COUNT - 1)->handle;
    cudaGraph_t graph;
    ASSERT_RUNTIME_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    ASSERT_RUNTIME_RETURNS(cudaErrorStreamCaptureUnsupported,
                           random_below(2) ? cudaMalloc(&(void *){0}, 2 * MIB)
                                           : cudaFree(block->allocation));
    ASSERT_RUNTIME_RETURNS(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(stream, &graph));
}
