/* Cases that create resources, and release them in different ways or not at all. */
#include "test_program.h"

#include <cuda.h>
#include <dlfcn.h>

TEST_CASE(leaks_each_kind)
{
    cudaStream_t stream;
    cudaEvent_t event;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    void *pinned;
    for (volatile int i = 0; i < 3; i++)
        allocate_memory(100);
    ASSERT_SUCCESS(cudaMallocHost(&pinned, 64));
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    ASSERT_SUCCESS(cudaEventCreate(&event));
    ASSERT_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASSERT_SUCCESS(cudaStreamEndCapture(stream, &graph));
    ASSERT_SUCCESS(cudaGraphInstantiate(&executable, graph, 0));
    printf("buffered");
}

TEST_CASE(leaks_and_fails)
{
    allocate_memory(100);
    exit(7);
}

TEST_CASE(leaks_after_reset)
{
    leaks_each_kind();
    ASSERT_SUCCESS(cudaDeviceReset());
    allocate_memory(77);
}

TEST_CASE(reset_by_driver)
{
    leaks_each_kind();
    ASSERT_SUCCESS(cuDevicePrimaryCtxReset(0));
}

TEST_CASE(freed_by_driver)
{
    ASSERT_SUCCESS(cuMemFree((CUdeviceptr)allocate_memory(100)));
}

/* The address is in use again at exit, but by another allocation. */
TEST_CASE(replaced_by_driver)
{
    CUdeviceptr first = (CUdeviceptr)allocate_memory(100), second;
    ASSERT_SUCCESS(cuMemFree(first));
    for (long attempt = 0; attempt < 1000000; attempt++) {
        ASSERT_SUCCESS(cuMemAlloc(&second, 100));
        if (second == first)
            return;
        ASSERT_SUCCESS(cuMemFree(second));
    }
    ASSERT_TRUE(second == first);
}

static void capture_to_graph(cudaStream_t stream, cudaGraph_t graph)
{
    ASSERT_SUCCESS(
        cudaStreamBeginCaptureToGraph(stream, graph, NULL, NULL, 0, cudaStreamCaptureModeGlobal));
    ASSERT_SUCCESS(cudaStreamEndCapture(stream, &graph));
}

/* The program owns neither a graph that was moved into another, nor a node's child graph. */
TEST_CASE(nests_graphs)
{
    cudaStream_t stream;
    cudaGraph_t parent, child_graph;
    cudaGraphNode_t node;
    struct cudaGraphNodeParams child = {.type = cudaGraphNodeTypeGraph};
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    ASSERT_SUCCESS(cudaGraphCreate(&parent, 0));
    ASSERT_SUCCESS(cudaGraphCreate(&child.graph.graph, 0));
    capture_to_graph(stream, child.graph.graph);
    child.graph.ownership = cudaGraphChildGraphOwnershipMove;
#if OPENCUDART_MAJOR == 12
    ASSERT_SUCCESS(cudaGraphAddNode(&node, parent, NULL, 0, &child));
#else
    ASSERT_SUCCESS(cudaGraphAddNode(&node, parent, NULL, NULL, 0, &child));
#endif
    ASSERT_SUCCESS(cudaGraphChildGraphNodeGetGraph(node, &child_graph));
    capture_to_graph(stream, child_graph);
    ASSERT_SUCCESS(cudaGraphDestroy(parent));
    ASSERT_SUCCESS(cudaStreamDestroy(stream));
}

static cudaStream_t invalidate_capture_to_graph(void)
{
    cudaStream_t stream;
    cudaGraph_t graph;
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    ASSERT_SUCCESS(cudaGraphCreate(&graph, 0));
    ASSERT_SUCCESS(
        cudaStreamBeginCaptureToGraph(stream, graph, NULL, NULL, 0, cudaStreamCaptureModeGlobal));
    ASSERT_TRUE(cudaStreamSynchronize(stream) == cudaErrorStreamCaptureUnsupported);
    ASSERT_TRUE(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
    return stream;
}

TEST_CASE(invalidates_capture)
{
    ASSERT_SUCCESS(cudaStreamDestroy(invalidate_capture_to_graph()));
}

TEST_CASE(leaks_captured_graph)
{
    cudaGraph_t graph;
    cudaStream_t stream = invalidate_capture_to_graph();
    ASSERT_SUCCESS(cudaGraphCreate(&graph, 0));
    capture_to_graph(stream, graph);
    ASSERT_SUCCESS(cudaStreamDestroy(stream));
}

static void *freed_by_handler, *freed_by_destructor;

static void free_in_handler(void)
{
    cudaFree(freed_by_handler);
}

__attribute__((destructor)) static void free_in_destructor(void)
{
    if (freed_by_destructor)
        cudaFree(freed_by_destructor);
}

TEST_CASE(freed_late)
{
    atexit(free_in_handler);
    freed_by_handler = allocate_memory(100);
    freed_by_destructor = allocate_memory(100);
}

/* Looks up a function in the library that program_arguments[2] names. */
#define OTHER_MAJOR(name) \
    (__extension__(__typeof__(name) *) dlsym(dlopen(program_arguments[2], RTLD_NOW), #name))

TEST_CASE(uses_both_majors)
{
    void *memory;
    allocate_memory(111);
    ASSERT_SUCCESS(OTHER_MAJOR(cudaMalloc)(&memory, 222));
}

/* Only the pinned memory leaks, because its release fails. */
TEST_CASE(released_by_other_major)
{
    cudaStream_t stream;
    cudaEvent_t event;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    void *pinned;
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    ASSERT_SUCCESS(cudaGraphCreate(&graph, 0));
    ASSERT_SUCCESS(cudaGraphInstantiate(&executable, graph, 0));
    ASSERT_SUCCESS(cudaMallocHost(&pinned, 64));
    ASSERT_SUCCESS(OTHER_MAJOR(cudaStreamDestroy)(stream));
    ASSERT_SUCCESS(OTHER_MAJOR(cudaGraphExecDestroy)(executable));
    ASSERT_SUCCESS(OTHER_MAJOR(cudaGraphDestroy)(graph));
    ASSERT_SUCCESS(OTHER_MAJOR(cudaFree)(allocate_memory(100)));
    ASSERT_TRUE(OTHER_MAJOR(cudaFree)(pinned) == cudaErrorInvalidValue);
    ASSERT_SUCCESS(OTHER_MAJOR(cudaEventCreate)(&event));
    ASSERT_SUCCESS(cudaEventDestroy(event));
}

NOINLINE void grow_solver(int size) __asm__("_ZN6solver4growEi");
NOINLINE void step_solver(int size) __asm__("_ZN6solver4stepEi");

void grow_solver(int size)
{
    void *memory;
    ASSERT_SUCCESS(cudaMalloc(&memory, (size_t)size));
}

void step_solver(int size)
{
    grow_solver(size);
    ASSERT_SUCCESS(cudaGetLastError());
}

/* As in Python, the C++ runtime is in no global scope. */
TEST_CASE(leaks_beside_cxx_runtime)
{
    ASSERT_TRUE(dlopen("libstdc++.so.6", RTLD_NOW | RTLD_LOCAL));
    step_solver(100);
}
