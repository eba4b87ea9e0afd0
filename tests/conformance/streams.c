/* Streams, events and host functions. */
#include "context_binding.h"

DECLARE_PER_THREAD_VARIANT(cudaEventRecord, cudaEventRecord_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaEventRecordWithFlags, cudaEventRecordWithFlags_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaLaunchHostFunc, cudaLaunchHostFunc_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamAddCallback, cudaStreamAddCallback_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamCopyAttributes, cudaStreamCopyAttributes_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamGetAttribute, cudaStreamGetAttribute_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamGetDevice, cudaStreamGetDevice_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamGetFlags, cudaStreamGetFlags_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamGetId, cudaStreamGetId_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamGetPriority, cudaStreamGetPriority_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamQuery, cudaStreamQuery_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamSetAttribute, cudaStreamSetAttribute_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamSynchronize, cudaStreamSynchronize_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaStreamWaitEvent, cudaStreamWaitEvent_ptsz);

static cudaStream_t create_stream(void)
{
    cudaStream_t stream;
    ASSERT_SUCCESS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

static cudaEvent_t create_event(unsigned flags)
{
    cudaEvent_t event;
    ASSERT_SUCCESS(cudaEventCreateWithFlags(&event, flags));
    return event;
}

static void print_stream(cudaStream_t stream)
{
    unsigned flags = 7;
    int priority = 7, device = 7;
    PRINT_UNBOUND_CALL(cudaStreamGetFlags(stream, &flags));
    PRINT_UNBOUND_CALL(cudaStreamGetPriority(stream, &priority));
    PRINT_UNBOUND_CALL(cudaStreamGetDevice(stream, &device));
    printf("flags %u, priority %d, device %d\n", flags, priority, device);
}

static void test_stream_creation(void)
{
    cudaStream_t stream = NULL;
    PRINT_UNBOUND_CALL(cudaStreamCreate(NULL));
    PRINT_CALL(cudaStreamCreateWithFlags(NULL, 0));
    PRINT_CALL(cudaStreamCreateWithFlags(&stream, 2));
    PRINT_CALL(cudaStreamCreateWithPriority(NULL, 0, 0));
    PRINT_CALL(cudaStreamCreateWithPriority(&stream, 2, 0));
    PRINT_VALUE(stream == NULL);
    PRINT_UNBOUND_CALL(cudaStreamCreate(&stream));
    print_stream(stream);
    PRINT_UNBOUND_CALL(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    print_stream(stream);
    PRINT_UNBOUND_CALL(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1));
    print_stream(stream);
    PRINT_CALL(cudaStreamCreateWithPriority(&stream, 0, 100));
    print_stream(stream);
    PRINT_UNBOUND_CALL(cudaStreamDestroy(stream));
}

static void test_default_streams(void)
{
    print_stream(NULL);
    print_stream(cudaStreamLegacy);
    print_stream(cudaStreamPerThread);
    PRINT_UNBOUND_CALL(cudaStreamDestroy(NULL));
    PRINT_CALL(cudaStreamDestroy(cudaStreamLegacy));
    PRINT_CALL(cudaStreamDestroy(cudaStreamPerThread));
    PRINT_CALL(cudaStreamGetFlags(NULL, NULL));
    PRINT_CALL(cudaStreamGetPriority(NULL, NULL));
    PRINT_CALL(cudaStreamGetId(NULL, NULL));
}

static void test_ids(void)
{
    unsigned long long null, legacy, per_thread, twin, own;
    cudaStream_t stream = create_stream();
    PRINT_UNBOUND_CALL(cudaStreamGetId(NULL, &null));
    PRINT_UNBOUND_CALL(cudaStreamGetId(stream, &own));
    PRINT_CALL(cudaStreamGetId(cudaStreamLegacy, &legacy));
    PRINT_CALL(cudaStreamGetId(cudaStreamPerThread, &per_thread));
    PRINT_CALL(cudaStreamGetId_ptsz(NULL, &twin));
    PRINT_VALUE(null == legacy && twin == per_thread);
    PRINT_VALUE(null != twin && own != null && own != twin);
}

static void test_synchronization(void)
{
    cudaStream_t stream = create_stream();
    PRINT_UNBOUND_CALL(cudaStreamQuery(stream));
    PRINT_UNBOUND_CALL(cudaStreamSynchronize(stream));
    PRINT_UNBOUND_CALL(cudaStreamQuery(NULL));
    PRINT_UNBOUND_CALL(cudaStreamSynchronize(NULL));
    struct gate *gate = gate_close(stream);
    PRINT_CALL(cudaStreamQuery(stream));
    PRINT_CALL(cudaStreamSynchronize(NULL));
    PRINT_VALUE(gate_is_closed(gate));
    gate_open(gate);
    gate = gate_close_briefly(stream);
    PRINT_CALL(cudaStreamSynchronize(stream));
    PRINT_VALUE(gate_is_closed(gate));
    gate = gate_close_briefly(stream);
    PRINT_CALL(cudaStreamDestroy(stream));
    PRINT_CALL(cudaDeviceSynchronize());
    PRINT_VALUE(gate_is_closed(gate));
}

static void report(cudaStream_t stream, cudaError_t status, void *expected)
{
    printf("called back with status %d, and %s stream\n", status,
           stream == expected ? "the same" : "another");
}

static void test_callback(cudaStream_t stream, __typeof__(cudaStreamAddCallback) add)
{
    struct gate *gate = gate_close(stream);
    PRINT_UNBOUND_CALL(add(stream, report, stream, 0));
    gate_open(gate);
    ASSERT_SUCCESS(cudaDeviceSynchronize());
}

static void test_host_functions(void)
{
    int calls = 0;
    cudaStream_t stream = create_stream();
    PRINT_UNBOUND_CALL(cudaLaunchHostFunc(stream, count_call, &calls));
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    PRINT_UNBOUND_CALL(cudaLaunchHostFunc(NULL, count_call, &calls));
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    PRINT_VALUE(calls);
    PRINT_CALL(cudaLaunchHostFunc(stream, NULL, NULL));
    PRINT_CALL(cudaStreamAddCallback(stream, NULL, NULL, 0));
    PRINT_CALL(cudaStreamAddCallback(stream, report, NULL, 1));
    test_callback(stream, cudaStreamAddCallback);
    test_callback(NULL, cudaStreamAddCallback);
    test_callback(cudaStreamPerThread, cudaStreamAddCallback);
    test_callback(NULL, cudaStreamAddCallback_ptsz);
}

SCENARIO(streams)
{
    test_stream_creation();
    test_default_streams();
    test_ids();
    test_synchronization();
    test_host_functions();
}

static void test_event_creation(void)
{
    cudaEvent_t event = NULL;
    PRINT_UNBOUND_CALL(cudaEventCreate(NULL));
    PRINT_CALL(cudaEventCreateWithFlags(NULL, 0));
    PRINT_CALL(cudaEventCreateWithFlags(&event, 8));
    PRINT_CALL(cudaEventCreateWithFlags(&event, 0x100));
    PRINT_CALL(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
    PRINT_VALUE(event == NULL);
    PRINT_UNBOUND_CALL(
        cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming));
    PRINT_UNBOUND_CALL(cudaEventCreate(&event));
    PRINT_UNBOUND_CALL(cudaEventQuery(event));
    PRINT_UNBOUND_CALL(cudaEventSynchronize(event));
    PRINT_UNBOUND_CALL(cudaEventDestroy(event));
}

static void test_null_events(void)
{
    PRINT_UNBOUND_CALL(cudaEventDestroy(NULL));
    PRINT_UNBOUND_CALL(cudaEventQuery(NULL));
    PRINT_UNBOUND_CALL(cudaEventSynchronize(NULL));
    PRINT_UNBOUND_CALL(cudaEventRecord(NULL, NULL));
    PRINT_CALL(cudaEventRecordWithFlags(NULL, NULL, 0));
    PRINT_CALL(cudaStreamWaitEvent(NULL, NULL, 0));
}

static void test_event_ordering(void)
{
    cudaStream_t first = create_stream(), second = create_stream();
    cudaEvent_t event = create_event(0);
    PRINT_CALL(cudaEventRecordWithFlags(event, first, cudaEventRecordExternal));
    PRINT_CALL(cudaEventRecordWithFlags(event, first, 2));
    PRINT_CALL(cudaStreamWaitEvent(second, event, cudaEventWaitExternal));
    PRINT_CALL(cudaStreamWaitEvent(second, event, 2));
    PRINT_UNBOUND_CALL(cudaEventRecordWithFlags(event, first, 0));
    struct gate *gate = gate_close(first);
    PRINT_UNBOUND_CALL(cudaEventRecord(event, first));
    PRINT_UNBOUND_CALL(cudaStreamWaitEvent(second, event, 0));
    PRINT_CALL(cudaEventQuery(event));
    PRINT_CALL(cudaStreamQuery(second));
    gate_open(gate);
    PRINT_CALL(cudaEventSynchronize(event));
    PRINT_CALL(cudaEventQuery(event));
    PRINT_CALL(cudaStreamSynchronize(second));
}

static void test_elapsed_time(__typeof__(cudaEventElapsedTime) elapsed)
{
    cudaEvent_t start = create_event(0), end = create_event(0);
    cudaEvent_t untimed = create_event(cudaEventDisableTiming);
    float time = -7;
    PRINT_CALL(elapsed(&time, start, end));
    ASSERT_SUCCESS(cudaEventRecord(start, NULL));
    ASSERT_SUCCESS(cudaEventRecord(untimed, NULL));
    struct gate *gate = gate_close(NULL);
    ASSERT_SUCCESS(cudaEventRecord(end, NULL));
    PRINT_CALL(elapsed(&time, start, end));
    gate_open(gate);
    ASSERT_SUCCESS(cudaEventSynchronize(end));
    PRINT_CALL(elapsed(&time, start, untimed));
    PRINT_CALL(elapsed(&time, NULL, end));
    PRINT_CALL(elapsed(&time, start, NULL));
    PRINT_CALL(elapsed(NULL, start, end));
    PRINT_CALL(elapsed(NULL, NULL, NULL));
    PRINT_VALUE(time == -7);
    PRINT_UNBOUND_CALL(elapsed(&time, start, end));
    PRINT_VALUE(time > 0);
}

SCENARIO(events)
{
    test_event_creation();
    test_null_events();
    test_event_ordering();
    test_elapsed_time(cudaEventElapsedTime);
#if CUDART_VERSION < 13000
    test_elapsed_time(cudaEventElapsedTime_v2);
#endif
}

/* A call in the legacy stream would invalidate the capture, or be rejected. */
static void test_per_thread_capture(void)
{
    cudaEvent_t event = create_event(0);
    cudaGraph_t graph;
    size_t nodes;
    int calls = 0;
    ASSERT_SUCCESS(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    PRINT_CALL(cudaLaunchHostFunc_ptsz(NULL, count_call, &calls));
    PRINT_CALL(cudaEventRecordWithFlags_ptsz(event, NULL, cudaEventRecordExternal));
    PRINT_CALL(cudaStreamWaitEvent_ptsz(NULL, event, cudaEventWaitExternal));
    PRINT_CALL(cudaEventRecord_ptsz(event, NULL));
    ASSERT_SUCCESS(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    ASSERT_SUCCESS(cudaGraphGetNodes(graph, NULL, &nodes));
    PRINT_VALUE(nodes);
}

static void print_per_thread_stream(void)
{
    unsigned flags = 7;
    int priority = 7, device = 7;
    PRINT_CALL(cudaStreamGetFlags_ptsz(NULL, &flags));
    PRINT_CALL(cudaStreamGetPriority_ptsz(NULL, &priority));
    PRINT_CALL(cudaStreamGetDevice_ptsz(NULL, &device));
    printf("flags %u, priority %d, device %d\n", flags, priority, device);
}

/* A capturing stream rejects these queries. */
static void test_per_thread_queries(void)
{
    cudaGraph_t graph;
    print_per_thread_stream();
    ASSERT_SUCCESS(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    print_per_thread_stream();
    PRINT_CALL(cudaStreamEndCapture(cudaStreamPerThread, &graph));
}

/* The legacy stream would wait for the blocking stream. */
static void test_per_thread_synchronization(void)
{
    cudaStream_t blocking;
    ASSERT_SUCCESS(cudaStreamCreate(&blocking));
    struct gate *gate = gate_close(blocking);
    PRINT_CALL(cudaStreamQuery(NULL));
    PRINT_CALL(cudaStreamQuery_ptsz(NULL));
    PRINT_CALL(cudaStreamSynchronize_ptsz(NULL));
    PRINT_VALUE(gate_is_closed(gate));
    gate_open(gate);
    gate = gate_close(cudaStreamPerThread);
    PRINT_CALL(cudaStreamQuery_ptsz(NULL));
    gate_open(gate);
    ASSERT_SUCCESS(cudaDeviceSynchronize());
}

static int policy_of(cudaStream_t stream)
{
    cudaStreamAttrValue value;
    ASSERT_SUCCESS(
        cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
    return (int)value.syncPolicy;
}

static void test_attributes(void)
{
    const cudaStreamAttrID policy = cudaStreamAttributeSynchronizationPolicy;
    cudaStreamAttrValue value = {.syncPolicy = cudaSyncPolicyYield};
    cudaStream_t stream = create_stream(), other = create_stream();
    PRINT_UNBOUND_CALL(cudaStreamSetAttribute(stream, policy, &value));
    PRINT_UNBOUND_CALL(cudaStreamCopyAttributes(other, stream));
    PRINT_UNBOUND_CALL(cudaStreamGetAttribute(other, policy, &value));
    PRINT_VALUE(policy_of(other));
    PRINT_CALL(cudaStreamSetAttribute(stream, policy, &(cudaStreamAttrValue){.syncPolicy = 99}));
    PRINT_CALL(cudaStreamSetAttribute(stream, 99, &value));
    PRINT_CALL(cudaStreamGetAttribute(stream, 99, &value));

    PRINT_CALL(cudaStreamCopyAttributes_ptsz(NULL, stream));
    PRINT_VALUE(policy_of(cudaStreamPerThread));
    PRINT_CALL(cudaStreamSetAttribute_ptsz(NULL, policy, &(cudaStreamAttrValue){.syncPolicy = 2}));
    PRINT_CALL(cudaStreamGetAttribute_ptsz(NULL, policy, &value));
    PRINT_VALUE(value.syncPolicy);
    PRINT_VALUE(policy_of(cudaStreamPerThread));
    PRINT_VALUE(policy_of(NULL));
}

SCENARIO(twins_and_attributes)
{
    test_per_thread_capture();
    test_per_thread_queries();
    test_per_thread_synchronization();
    test_attributes();
}

static bool is_padding(size_t offset)
{
    const struct cudaAccessPolicyWindow window;
    return offset >= offsetof(struct cudaAccessPolicyWindow, missProp) + sizeof window.missProp &&
           offset < sizeof window;
}

/* The 0xee fill shows which bytes are written. */
static void dump_attribute(cudaStream_t stream, int attribute)
{
    cudaStreamAttrValue value;
    memset(&value, 0xee, sizeof value);
    const cudaError_t error = cudaStreamGetAttribute(stream, attribute, &value);
    printf("attribute %d: error %d, ", attribute, error);
    for (size_t i = 0; i < sizeof value; i++)
        if (!is_padding(i))
            printf("%02x", (unsigned char)value.pad[i]);
    memset(&value, 0, sizeof value);
    printf(", setting zero gives %d\n", cudaStreamSetAttribute(stream, attribute, &value));
}

GPU_SCENARIO(every_attribute)
{
    cudaStream_t stream = create_stream();
    const cudaStreamAttrValue window = {.accessPolicyWindow = {(void *)0x10000, 4096, 0.5F,
                                                               cudaAccessPropertyPersisting,
                                                               cudaAccessPropertyStreaming}};
    PRINT_CALL(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window));
    PRINT_CALL(cudaStreamSetAttribute(stream, cudaStreamAttributePriority,
                                      &(cudaStreamAttrValue){.priority = -2}));
    for (int attribute = 0; attribute < 20; attribute++)
        dump_attribute(stream, attribute);
}
