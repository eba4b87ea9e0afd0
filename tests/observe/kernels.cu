/* The program that on_gpu.py runs. Its argument names a test case. */
#include "assertions.h"

#include <cstdio>
#include <cstdlib>
#include <string>

void launch_foreign();

namespace solver
{
template <class T> __global__ void scale(T *values, T factor)
{
    values[threadIdx.x] += factor;
}
} // namespace solver

__global__ void __launch_bounds__(64) narrow()
{
}

__device__ int table[4];

static char host[4096];

static float *allocate_memory(size_t size)
{
    float *memory;
    ASSERT_SUCCESS(cudaMalloc(&memory, size));
    return memory;
}

static void run_out_of_memory()
{
    void *memory;
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    ASSERT_SUCCESS(cudaThreadExchangeStreamCaptureMode(&mode));
    cudaMalloc(&memory, size_t{1} << 40);
    ASSERT_SUCCESS(cudaThreadExchangeStreamCaptureMode(&mode));
}

/* Includes failing calls that are explained, and that do not invalidate the capture. */
static cudaGraph_t capture_graph(cudaStream_t stream, float *values)
{
    cudaGraph_t graph;
    cudaEvent_t event;
    ASSERT_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASSERT_SUCCESS(cudaMemsetAsync(values, 0, 256, stream));
    for (int i = 0; i < 1001; i++)
        solver::scale<<<1, 64, 0, stream>>>(values, 1.0F);
    std::printf("%s ", cudaGetErrorName(cudaGetLastError()));
    cudaMemcpy2DAsync(values, 4, host, 8, 8, 2, cudaMemcpyHostToDevice, stream);
    run_out_of_memory();
    ASSERT_SUCCESS(cudaEventCreate(&event));
    ASSERT_SUCCESS(cudaEventDestroy(event));
    ASSERT_SUCCESS(cudaMemcpyAsync(values + 1, values, sizeof *values, cudaMemcpyDefault, stream));
    ASSERT_SUCCESS(cudaStreamEndCapture(stream, &graph));
    return graph;
}

static void capture_and_launch()
{
    cudaStream_t stream;
    cudaGraphExec_t executable;
    float *values = allocate_memory(256), result;
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    cudaGraph_t graph = capture_graph(stream, values);
    ASSERT_SUCCESS(cudaGraphInstantiate(&executable, graph));
    ASSERT_SUCCESS(cudaGraphLaunch(executable, stream));
    ASSERT_SUCCESS(cudaMemcpy(&result, values + 1, sizeof result, cudaMemcpyDeviceToHost));
    std::printf("%g", result);
    ASSERT_SUCCESS(cudaGraphExecDestroy(executable));
    ASSERT_SUCCESS(cudaGraphDestroy(graph));
    ASSERT_SUCCESS(cudaStreamDestroy(stream));
    ASSERT_SUCCESS(cudaFree(values));
}

static void make_invalid_calls()
{
    float *values = allocate_memory(256);
    cudaMemcpy(values + 50, host, 100, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(table, host, 17);
    solver::scale<<<1, 2048>>>(values, 1.0F);
    solver::scale<<<dim3(1, 70000), 1>>>(values, 1.0F);
    solver::scale<<<1, 1, 50000>>>(values, 1.0F);
    narrow<<<1, 128>>>();
    solver::scale<<<1, 1>>>(static_cast<float *>(nullptr), 1.0F);
    cudaDeviceSynchronize();
}

static void leak_each_kind()
{
    float *pooled, *pinned, *managed;
    cudaStream_t stream;
    cudaArray_t array;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    allocate_memory(256);
    ASSERT_SUCCESS(cudaMallocAsync(&pooled, 512, nullptr));
    ASSERT_SUCCESS(cudaMallocHost(&pinned, 64));
    ASSERT_SUCCESS(cudaHostRegister(host, 32, 0));
    ASSERT_SUCCESS(cudaMallocManaged(&managed, 16));
    ASSERT_SUCCESS(cudaMallocArray(&array, &format, 8, 4));
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
}

/* The driver destroys the graph of a capture that fails. */
static void invalidate_capture()
{
    cudaStream_t stream;
    cudaGraph_t graph;
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    ASSERT_SUCCESS(cudaGraphCreate(&graph, 0));
    ASSERT_SUCCESS(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0,
                                                 cudaStreamCaptureModeGlobal));
    cudaStreamSynchronize(stream);
    std::printf("%s", cudaGetErrorName(cudaStreamEndCapture(stream, &graph)));
    ASSERT_SUCCESS(cudaStreamDestroy(stream));
}

/* Of the two allocations in a graph, one is never freed. */
static void leak_from_graph()
{
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    void *freed, *leaked;
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    ASSERT_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASSERT_SUCCESS(cudaMallocAsync(&leaked, 100, stream));
    ASSERT_SUCCESS(cudaMallocAsync(&freed, 200, stream));
    ASSERT_SUCCESS(cudaFreeAsync(freed, stream));
    ASSERT_SUCCESS(cudaStreamEndCapture(stream, &graph));
    ASSERT_SUCCESS(cudaGraphInstantiate(&executable, graph));
    ASSERT_SUCCESS(cudaGraphLaunch(executable, stream));
    ASSERT_SUCCESS(cudaStreamSynchronize(stream));
    ASSERT_SUCCESS(cudaGraphExecDestroy(executable));
    ASSERT_SUCCESS(cudaGraphDestroy(graph));
    ASSERT_SUCCESS(cudaStreamDestroy(stream));
}

static float *owned;

static struct Owner {
    ~Owner()
    {
        if (owned)
            cudaFree(owned);
    }
} owner;

int main(int, char **arguments)
{
    const std::string test_case = arguments[1];
    if (test_case == "capture")
        capture_and_launch();
    if (test_case == "mistakes")
        make_invalid_calls();
    if (test_case == "graphs") {
        invalidate_capture();
        leak_from_graph();
    }
    if (test_case == "foreign")
        launch_foreign();
    if (test_case == "leaky" || test_case == "reset")
        leak_each_kind();
    if (test_case == "reset")
        ASSERT_SUCCESS(cudaDeviceReset());
    if (test_case == "leaky" || test_case == "reset")
        owned = allocate_memory(999);
}
