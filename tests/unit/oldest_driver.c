/* The CUDA 12.0 driver is the oldest that libcudart.so.12 supports, and too old for
 * libcudart.so.13. */
#include "suite.h"

#include <stdlib.h>

static void emulate_driver_12_0(void)
{
    setenv("OPENCUDART_EMULATE_DRIVER", "12.0", 1);
}

#if OPENCUDART_MAJOR == 12

TEST(functions_of_12_0_are_supported)
{
    char *memory, text[6] = "";
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    emulate_driver_12_0();
    ASSERT_SUCCESS(cudaMalloc((void **)&memory, sizeof text));
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    ASSERT_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASSERT_SUCCESS(cudaMemcpyAsync(memory, "hello", sizeof text, cudaMemcpyHostToDevice, stream));
    ASSERT_SUCCESS(cudaStreamEndCapture(stream, &graph));
    ASSERT_SUCCESS(cudaGraphInstantiate(&executable, graph, 0));
    ASSERT_SUCCESS(cudaGraphLaunch(executable, stream));
    ASSERT_SUCCESS(cudaMemcpy(text, memory, sizeof text, cudaMemcpyDeviceToHost));
    ck_assert_str_eq(text, "hello");
}

TEST(later_functions_require_a_newer_driver_without_side_effects)
{
    const cudaError_t expected = cudaErrorCallRequiresNewerDriver;
    int device;
    size_t count;
    cudaGraph_t graph;
    cudaAsyncCallbackHandle_t handle;
    emulate_driver_12_0();
    ASSERT_SUCCESS(cudaGraphCreate(&graph, 0));
    ASSERT_RETURNS(expected, cudaStreamGetDevice(NULL, &device));
    ASSERT_RETURNS(expected, cudaGraphGetEdges_v2(graph, NULL, NULL, NULL, &count));
    ASSERT_RETURNS(expected, cudaMemcpy3DBatchAsync(0, NULL, &count, 0, cudaStreamPerThread));
    ASSERT_RETURNS(expected, cudaDeviceRegisterAsyncNotification(0, NULL, NULL, &handle));
    ASSERT_RETURNS(expected, cudaGetLastError());
    ASSERT_SUCCESS(cudaGraphGetEdges(graph, NULL, NULL, &count));
}

TEST(entry_points_are_those_of_the_driver)
{
    void *function = NULL;
    emulate_driver_12_0();
    ASSERT_SUCCESS(cudaGetDriverEntryPoint("cuCtxGetId", &function, cudaEnableDefault, NULL));
    ck_assert_ptr_nonnull(function);
}

#else

TEST(the_driver_is_insufficient)
{
    int version;
    emulate_driver_12_0();
    ASSERT_RETURNS(cudaErrorInsufficientDriver, cudaFree(NULL));
    ASSERT_SUCCESS(cudaDriverGetVersion(&version));
    ck_assert_int_eq(version, 12000);
}

#endif
