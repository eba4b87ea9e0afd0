/* Runs another library's work on the runtime's memory, streams and captures, and prints a hash of
 * the output. */
#pragma once

#include "scenario.h"

#include <functional>
#include <string_view>
#include <vector>

/* Enough floats for copies to be staged. */
constexpr int MATRIX_ORDER = 1024, COUNT = MATRIX_ORDER * MATRIX_ORDER,
              BYTES = COUNT * sizeof(float);

/* Reads `input`, which it may overwrite, and writes `output`. Both hold COUNT floats. */
using Work = std::function<void(float *input, float *output)>;

inline cudaStream_t create_stream()
{
    cudaStream_t stream;
    ASSERT_SUCCESS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

template <typename Value> Value *upload(const std::vector<Value> &values)
{
    Value *copy;
    ASSERT_SUCCESS(cudaMalloc(&copy, values.size() * sizeof(Value)));
    ASSERT_SUCCESS(
        cudaMemcpy(copy, values.data(), values.size() * sizeof(Value), cudaMemcpyHostToDevice));
    ASSERT_SUCCESS(cudaStreamSynchronize(nullptr));
    return copy;
}

inline void *allocate_workspace(size_t size)
{
    return upload(std::vector<char>(size + 1));
}

/* Only stream order synchronizes the upload, the work and the download. */
inline void print_result_hash(const char *title, cudaStream_t stream, const Work &work)
{
    std::vector<float> values(COUNT);
    for (int i = 0; i < COUNT; i++)
        values[i] = static_cast<float>(i % 251 - 125);
    float *input, *output;
    ASSERT_SUCCESS(cudaMalloc(&input, BYTES));
    ASSERT_SUCCESS(cudaMallocAsync(&output, BYTES, stream));
    ASSERT_SUCCESS(cudaMemsetAsync(output, 0, BYTES, stream));
    ASSERT_SUCCESS(cudaMemcpyAsync(input, values.data(), BYTES, cudaMemcpyHostToDevice, stream));
    work(input, output);
    ASSERT_SUCCESS(cudaMemcpyAsync(values.data(), output, BYTES, cudaMemcpyDeviceToHost, stream));
    ASSERT_SUCCESS(cudaFreeAsync(output, stream));
    ASSERT_SUCCESS(cudaFree(input));

    ASSERT_FALSE(bytes_are(values.data(), BYTES, 0));
    const std::string_view bytes(reinterpret_cast<const char *>(values.data()), BYTES);
    printf("%s: %zx\n", title, std::hash<std::string_view>()(bytes));
}

/* Later rounds stage their copies, and reuse a cached input block if the block cache is on. */
inline void run_in_stream(cudaStream_t stream, const Work &work)
{
    for (int round = 0; round < 6; round++)
        print_result_hash("in a stream", stream, work);
}

inline void run_in_stream_and_graph(cudaStream_t stream, const Work &work)
{
    run_in_stream(stream, work);
    print_result_hash("in a graph", stream, [&](float *input, float *output) {
        cudaGraph_t graph;
        cudaGraphExec_t executable;
        ASSERT_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        work(input, output);
        ASSERT_SUCCESS(cudaStreamEndCapture(stream, &graph));
        ASSERT_SUCCESS(cudaGraphInstantiate(&executable, graph));
        ASSERT_SUCCESS(cudaGraphLaunch(executable, stream));
        ASSERT_SUCCESS(cudaGraphExecDestroy(executable));
        ASSERT_SUCCESS(cudaGraphDestroy(graph));
    });
}
