/* Driver semantics that the emulator must match, and that no runtime scenario exercises. */
#include "graph_fixtures.h"

#include <stdint.h>

/* The recorded transcripts spell this call by its old name. */
#define in_thread run_in_thread

/* Prints a driver call and its result. */
#define PRINT_DRIVER_CALL(...) printf("%s -> %d\n", #__VA_ARGS__, (int)(__VA_ARGS__))

/* Prints the result of a call made while `stream` is capturing, and the result of ending the
 * capture. */
#define PRINT_DURING_CAPTURE(mode, ...)                                              \
    do {                                                                             \
        ASSERT_SUCCESS(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_##mode)); \
        const int result = (__VA_ARGS__);                                            \
        printf("%s: %s -> %d, ", #mode, #__VA_ARGS__, result);                       \
        printf("ends with %d\n", cuStreamEndCapture(stream, &graph));                \
    } while (0)

enum { SIZE = 4096 };

static CUcontext context;
static CUstream stream, other;
static CUevent event, recorded;
static CUgraph graph;
static CUgraphExec executable;
static CUdeviceptr device, second, address;
static void *pinned, *host;
static unsigned flags;
static unsigned long long id;
static size_t size;
static int calls;

static void set_up(void)
{
    ASSERT_SUCCESS(cudaSetDevice(0));
    ASSERT_SUCCESS(cuCtxGetCurrent(&context));
    ASSERT_SUCCESS(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    ASSERT_SUCCESS(cuStreamCreate(&other, CU_STREAM_NON_BLOCKING));
    ASSERT_SUCCESS(cuEventCreate(&event, 0));
    ASSERT_SUCCESS(cuEventCreate(&recorded, 0));
    ASSERT_SUCCESS(cuEventRecord(recorded, other));
    ASSERT_SUCCESS(cuMemAlloc(&device, SIZE));
    ASSERT_SUCCESS(cuMemAlloc(&second, SIZE));
    ASSERT_SUCCESS(cuMemAllocHost(&pinned, SIZE));
    host = allocate_pageable(SIZE);
    executable = instantiated(new_graph());
    ASSERT_SUCCESS(cuCtxSynchronize());
}

static void ignore(CUstream callback_stream, CUresult status, void *data)
{
    (void)callback_stream, (void)status, (void)data;
}

static void test_capturing_stream(void)
{
    CUcontext owner;
    CUstreamAttrValue value = {.syncPolicy = CU_SYNC_POLICY_SPIN};
    PRINT_DURING_CAPTURE(RELAXED, cuStreamGetCtx(stream, &owner));
    PRINT_DURING_CAPTURE(RELAXED, cuStreamGetId(stream, &id));
    PRINT_DURING_CAPTURE(RELAXED, cuStreamGetFlags(stream, &flags));
    PRINT_DURING_CAPTURE(RELAXED, cuStreamGetPriority(stream, &calls));
    PRINT_DURING_CAPTURE(
        RELAXED, cuStreamSetAttribute(stream, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, &value));
    PRINT_DURING_CAPTURE(
        RELAXED, cuStreamGetAttribute(stream, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, &value));
    PRINT_DURING_CAPTURE(RELAXED, cuStreamQuery(stream));
    PRINT_DURING_CAPTURE(RELAXED, cuStreamAddCallback(stream, ignore, NULL, 0));
    PRINT_DURING_CAPTURE(RELAXED, cuStreamWaitEvent(stream, recorded, 0));
    PRINT_DURING_CAPTURE(RELAXED, cuStreamWaitEvent(stream, event, 0));
    PRINT_DURING_CAPTURE(RELAXED, cuGraphLaunch(executable, stream));
    PRINT_DURING_CAPTURE(RELAXED, cuGraphUpload(executable, stream));
    PRINT_DURING_CAPTURE(RELAXED, cuMemFreeAsync(device, stream));
    PRINT_DURING_CAPTURE(RELAXED, cuMemcpyDtoDAsync(device, second, SIZE + 1, stream));
    PRINT_DURING_CAPTURE(RELAXED, cuMemsetD8Async(device, 0, SIZE + 1, stream));
    PRINT_DURING_CAPTURE(RELAXED, cuCtxSynchronize());
}

static void test_other_streams(void)
{
    PRINT_DURING_CAPTURE(GLOBAL, cuStreamQuery(other));
    PRINT_DURING_CAPTURE(GLOBAL, cuStreamSynchronize(other));
    PRINT_DURING_CAPTURE(GLOBAL, cuEventQuery(recorded));
    PRINT_DURING_CAPTURE(GLOBAL, cuEventSynchronize(recorded));
    PRINT_DURING_CAPTURE(GLOBAL, cuMemAllocAsync(&address, SIZE, other));
    PRINT_DURING_CAPTURE(GLOBAL, cuMemcpyHtoD(device, host, SIZE));
    PRINT_DURING_CAPTURE(GLOBAL, cuMemsetD8(device, 0, SIZE));
    PRINT_DURING_CAPTURE(GLOBAL, cuMemGetInfo(&size, &size));
    PRINT_DURING_CAPTURE(GLOBAL, cuMemHostRegister(host, SIZE, 0));
    PRINT_DURING_CAPTURE(GLOBAL, cuMemAllocManaged(&address, SIZE, CU_MEM_ATTACH_GLOBAL));
    PRINT_DURING_CAPTURE(GLOBAL, cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 1024));
    PRINT_DURING_CAPTURE(GLOBAL, cuGraphInstantiate(&executable, new_graph(), 0));
    PRINT_DURING_CAPTURE(THREAD_LOCAL, cuMemFree(second));
}

static int fork_to_other(void)
{
    ASSERT_SUCCESS(cuEventRecord(event, stream));
    return cuStreamWaitEvent(other, event, 0);
}

static int join_from_other(void)
{
    ASSERT_SUCCESS(cuEventRecord(event, other));
    return cuStreamWaitEvent(stream, event, 0);
}

static void end_capture(void *unused)
{
    (void)unused;
    PRINT_DRIVER_CALL(cuStreamEndCapture(stream, &graph));
}

static void test_cross_stream_capture(void)
{
    PRINT_DURING_CAPTURE(RELAXED, fork_to_other());
    PRINT_DURING_CAPTURE(RELAXED, (fork_to_other(), cuLaunchHostFunc(other, count_call, &calls)));
    PRINT_DURING_CAPTURE(
        RELAXED, (fork_to_other(), cuLaunchHostFunc(other, count_call, &calls), join_from_other()));
    PRINT_VALUE(node_count(graph));
    PRINT_DRIVER_CALL(cuEventQuery(event));
    PRINT_DRIVER_CALL(cuEventSynchronize(event));
    PRINT_DRIVER_CALL(cuStreamWaitEvent(other, event, 0));
    PRINT_DURING_CAPTURE(RELAXED, (fork_to_other(), cuEventQuery(event)));
    PRINT_DURING_CAPTURE(RELAXED, (fork_to_other(), cuStreamWaitEvent(NULL, event, 0)));
    PRINT_DURING_CAPTURE(RELAXED, (fork_to_other(), cuStreamEndCapture(other, &graph)));
    ASSERT_SUCCESS(cuStreamBeginCapture(other, CU_STREAM_CAPTURE_MODE_RELAXED));
    PRINT_DURING_CAPTURE(RELAXED, fork_to_other());
    PRINT_DRIVER_CALL(cuStreamEndCapture(other, &graph));
    PRINT_DURING_CAPTURE(GLOBAL, (in_thread(end_capture, NULL), 0));
}

SCENARIO(capture)
{
    set_up();
    test_capturing_stream();
    test_other_streams();
    test_cross_stream_capture();
}

#define PRINT_WHETHER_BLOCKING(...)                                                  \
    do {                                                                             \
        struct gate *gate = gate_close_briefly(NULL);                                \
        ASSERT_SUCCESS(__VA_ARGS__);                                                 \
        printf("%s %s\n", #__VA_ARGS__, gate_is_closed(gate) ? "returns" : "waits"); \
        gate_open(gate);                                                             \
        ASSERT_SUCCESS(cuCtxSynchronize());                                          \
    } while (0)

static void test_blocking_calls(void)
{
    const CUdeviceptr mapped = (uintptr_t)pinned;
    PRINT_WHETHER_BLOCKING(cuMemcpyHtoD(device, host, 16));
    PRINT_WHETHER_BLOCKING(cuMemcpyHtoD(device, pinned, 16));
    PRINT_WHETHER_BLOCKING(cuMemcpyDtoD(device, second, 16));
    PRINT_WHETHER_BLOCKING(cuMemcpyDtoHAsync(host, device, 16, NULL));
    PRINT_WHETHER_BLOCKING(cuMemcpyAsync(mapped, mapped + 16, 16, NULL));
    PRINT_WHETHER_BLOCKING(cuMemcpyAsync(mapped, (uintptr_t)host, 16, NULL));
    PRINT_WHETHER_BLOCKING(cuMemsetD8(device, 0, 16));
    PRINT_WHETHER_BLOCKING(cuMemsetD8(mapped, 0, 16));
}

static void call_from_host_function(void *unused)
{
    CUcontext current;
    CUmemorytype type;
    (void)unused;
    PRINT_DRIVER_CALL(cuCtxGetCurrent(&current));
    PRINT_DRIVER_CALL(cuDeviceGetCount(&calls));
    PRINT_DRIVER_CALL(cuCtxSetCurrent(context));
    PRINT_DRIVER_CALL(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, device));
    PRINT_DRIVER_CALL(cuMemAlloc(&address, SIZE));
    PRINT_DRIVER_CALL(cuStreamQuery(other));
    PRINT_DRIVER_CALL(cuEventQuery(recorded));
}

static void test_graph_memory(void)
{
    CUgraph clone;
    CUgraphExec twin;
    PRINT_DURING_CAPTURE(GLOBAL, cuMemAllocAsync(&address, SIZE, stream));
    PRINT_DRIVER_CALL(cuGraphClone(&clone, graph));
    PRINT_DRIVER_CALL(cuGraphDestroyNode(only_node(graph)));
    executable = instantiated(graph);
    PRINT_DRIVER_CALL(cuGraphInstantiate(&twin, graph, 0));
    PRINT_DRIVER_CALL(cuGraphLaunch(executable, stream));
    PRINT_DRIVER_CALL(cuMemsetD8Async(address, 1, SIZE, stream));
    PRINT_DRIVER_CALL(cuGraphLaunch(executable, stream));
    PRINT_DRIVER_CALL(cuMemFreeAsync(address, stream));
    PRINT_DRIVER_CALL(cuGraphLaunch(executable, stream));
    PRINT_DRIVER_CALL(cuStreamSynchronize(stream));
    PRINT_DRIVER_CALL(cuMemFree(address));
    PRINT_DRIVER_CALL(cuMemFree(address));
}

static void test_contexts(void)
{
    CUcontext own, popped = context;
    PRINT_DRIVER_CALL(cuDevicePrimaryCtxSetFlags(0, CU_CTX_MAP_HOST));
    PRINT_DRIVER_CALL(cuCtxDestroy(context));
    ASSERT_SUCCESS(cuCtxCreate_v4(&own, NULL, CU_CTX_SCHED_YIELD, 0));
    PRINT_DRIVER_CALL(cuCtxGetFlags(&flags));
    PRINT_VALUE(flags);
    PRINT_DRIVER_CALL(cuEventRecord(recorded, NULL));
    PRINT_DRIVER_CALL(cuMemsetD8(device, 0, SIZE));
    PRINT_DRIVER_CALL(cuCtxEnablePeerAccess(own, 0));
    PRINT_DRIVER_CALL(cuCtxDestroy(own));
    PRINT_DRIVER_CALL(cuCtxPopCurrent(NULL));
    PRINT_DRIVER_CALL(cuCtxPopCurrent(&popped));
    PRINT_DRIVER_CALL(cuMemsetD8Async(device, 0, SIZE, stream));
    PRINT_DRIVER_CALL(cuMemFree(second));
    PRINT_DRIVER_CALL(cuMemFreeHost(pinned));
}

static void print_lookup(const char *name, int version)
{
    void *function = &function;
    CUdriverProcAddressQueryResult status = 7;
    const CUresult result = cuGetProcAddress(name, &function, version, 0, &status);
    printf("%s at %d: %d, status %d, null %d\n", name, version, result, status, !function);
}

SCENARIO(nothing_during_capture)
{
    CUdeviceptr address;
    void *pointer;
    set_up();
    PRINT_DURING_CAPTURE(GLOBAL, cuMemFree(0));
    PRINT_DURING_CAPTURE(THREAD_LOCAL, cuMemFree(0));
    PRINT_DURING_CAPTURE(RELAXED, cuMemFree(0));
    PRINT_DURING_CAPTURE(GLOBAL, cuMemFreeHost(NULL));
    PRINT_DURING_CAPTURE(GLOBAL, cuMemAlloc(&address, 0));
    PRINT_DURING_CAPTURE(GLOBAL, cuMemHostAlloc(&pointer, 0, 0));
    PRINT_DURING_CAPTURE(GLOBAL, cuMemAllocAsync(&address, 0, other));
    PRINT_DURING_CAPTURE(GLOBAL, cuMemFreeAsync(0, other));
    PRINT_DURING_CAPTURE(GLOBAL, cudaFree(NULL));
    PRINT_DURING_CAPTURE(GLOBAL, cudaFreeHost(NULL));
    PRINT_DURING_CAPTURE(GLOBAL, cudaMalloc(&pointer, 0));
    PRINT_DURING_CAPTURE(GLOBAL, cudaMallocHost(&pointer, 0));
}

SCENARIO(calls)
{
    set_up();
    test_blocking_calls();
    ASSERT_SUCCESS(cuLaunchHostFunc(stream, call_from_host_function, NULL));
    ASSERT_SUCCESS(cuStreamSynchronize(stream));
    test_graph_memory();
    print_lookup("cuMemAlloc_v2", 12000);
    print_lookup("cuCtxGetId", 11080);
    print_lookup("cuInit", 99000);
    test_contexts();
}
