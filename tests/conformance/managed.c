/* Advice, prefetching, discarding and stream attachment for managed memory. */
#include "context_binding.h"

enum { NO_DEVICE = 99, SIZE = 1 << 16 };
static struct cudaMemLocation here = {.type = cudaMemLocationTypeDevice, .id = 0};
static struct cudaMemLocation nowhere = {.type = cudaMemLocationTypeDevice, .id = NO_DEVICE};
static struct cudaMemLocation host = {.type = cudaMemLocationTypeHost};
static struct cudaMemLocation invalid = {.type = cudaMemLocationTypeInvalid};
static void *memory, *unmanaged;

#if CUDART_VERSION < 13000
#define advise cudaMemAdvise_v2
#define prefetch cudaMemPrefetchAsync_v2
#define prefetch_twin cudaMemPrefetchAsync_v2_ptsz
DECLARE_PER_THREAD_VARIANT(cudaMemPrefetchAsync, cudaMemPrefetchAsync_ptsz);
#else
#define advise cudaMemAdvise
#define prefetch cudaMemPrefetchAsync
#define prefetch_twin cudaMemPrefetchAsync_ptsz
DECLARE_PER_THREAD_VARIANT(cudaMemDiscardAndPrefetchBatchAsync,
                           cudaMemDiscardAndPrefetchBatchAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMemDiscardBatchAsync, cudaMemDiscardBatchAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMemPrefetchBatchAsync, cudaMemPrefetchBatchAsync_ptsz);
#endif
DECLARE_PER_THREAD_VARIANT(prefetch, prefetch_twin);
DECLARE_PER_THREAD_VARIANT(cudaStreamAttachMemAsync, cudaStreamAttachMemAsync_ptsz);

static void set_up(void)
{
    ASSERT_SUCCESS(cudaMallocManaged(&memory, SIZE, cudaMemAttachGlobal));
    ASSERT_SUCCESS(cudaMalloc(&unmanaged, SIZE));
}

static int attribute(enum cudaMemRangeAttribute which)
{
    int value = 77;
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    ASSERT_SUCCESS(cudaMemRangeGetAttribute(&value, sizeof value, which, memory, SIZE));
    return value;
}

static void test_advice(void)
{
    PRINT_UNBOUND_CALL(advise(memory, SIZE, cudaMemAdviseSetPreferredLocation, host));
    PRINT_VALUE(attribute(cudaMemRangeAttributePreferredLocation));
    PRINT_CALL(advise(memory, SIZE, cudaMemAdviseSetAccessedBy, here));
    PRINT_VALUE(attribute(cudaMemRangeAttributeAccessedBy));
    PRINT_CALL(advise(memory, SIZE, cudaMemAdviseSetReadMostly, invalid));
    PRINT_CALL(advise(memory, SIZE, cudaMemAdviseSetReadMostly, nowhere));
    PRINT_VALUE(attribute(cudaMemRangeAttributeReadMostly));
    PRINT_CALL(advise(memory, SIZE, cudaMemAdviseSetPreferredLocation, nowhere));
    PRINT_CALL(advise(memory, SIZE, cudaMemAdviseSetPreferredLocation, invalid));
    PRINT_CALL(advise(memory, SIZE, 99, here));
    PRINT_CALL(advise(memory, 0, cudaMemAdviseUnsetReadMostly, here));
    PRINT_CALL(advise(NULL, SIZE, cudaMemAdviseUnsetReadMostly, here));
    PRINT_CALL(advise(unmanaged, SIZE, cudaMemAdviseUnsetReadMostly, here));
    PRINT_CALL(advise(memory, SIZE, cudaMemAdviseUnsetReadMostly, here));
}

static void test_prefetch(void)
{
    PRINT_UNBOUND_CALL(prefetch(memory, SIZE, here, 0, NULL));
    PRINT_VALUE(attribute(cudaMemRangeAttributeLastPrefetchLocation));
    PRINT_CALL(prefetch_twin(memory, SIZE, host, 0, NULL));
    PRINT_VALUE(attribute(cudaMemRangeAttributeLastPrefetchLocation));
    PRINT_CALL(prefetch(memory, SIZE, nowhere, 0, NULL));
    PRINT_CALL(prefetch(memory, SIZE, invalid, 0, NULL));
    PRINT_CALL(prefetch(memory, SIZE, here, 1, NULL));
    PRINT_CALL(prefetch(memory, 0, here, 0, NULL));
    PRINT_CALL(prefetch(NULL, SIZE, here, 0, NULL));
    PRINT_CALL(prefetch(unmanaged, SIZE, here, 0, NULL));
}

static void test_range_attributes(void)
{
    enum cudaMemRangeAttribute which[] = {cudaMemRangeAttributeReadMostly,
                                          cudaMemRangeAttributePreferredLocation};
    int values[] = {77, 77};
    void *places[] = {&values[0], &values[1]};
    size_t sizes[] = {sizeof(int), sizeof(int)};
    PRINT_UNBOUND_CALL(cudaMemRangeGetAttributes(places, sizes, which, 2, memory, SIZE));
    PRINT_UNBOUND_CALL(cudaMemRangeGetAttribute(values, sizeof(int), *which, memory, SIZE));
    ASSERT_SUCCESS(cudaSetDevice(0));
    PRINT_CALL(cudaMemRangeGetAttributes(places, sizes, which, 2, memory, SIZE));
    printf("%d %d\n", values[0], values[1]);
    PRINT_CALL(cudaMemRangeGetAttributes(places, sizes, which, 0, memory, SIZE));
    PRINT_CALL(cudaMemRangeGetAttributes(places, sizes, which, 2, unmanaged, SIZE));
    PRINT_CALL(cudaMemRangeGetAttributes(NULL, sizes, which, 2, memory, SIZE));
    PRINT_CALL(cudaMemRangeGetAttributes(places, NULL, which, 2, memory, SIZE));
    PRINT_CALL(cudaMemRangeGetAttributes(places, sizes, NULL, 2, memory, SIZE));
    PRINT_CALL(cudaMemRangeGetAttribute(values, 1, *which, memory, SIZE));
    PRINT_CALL(cudaMemRangeGetAttribute(values, sizeof(int), 99, memory, SIZE));
    PRINT_CALL(cudaMemRangeGetAttribute(values, sizeof(int), *which, memory, 0));
    PRINT_CALL(cudaMemRangeGetAttribute(values, sizeof(int), *which, unmanaged, SIZE));
    PRINT_CALL(cudaMemRangeGetAttribute(NULL, sizeof(int), *which, memory, SIZE));
}

static void test_attach(void)
{
    cudaStream_t stream;
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    PRINT_UNBOUND_CALL(cudaStreamAttachMemAsync(stream, memory, 0, cudaMemAttachSingle));
    PRINT_CALL(cudaStreamAttachMemAsync(stream, memory, SIZE, cudaMemAttachHost));
    PRINT_CALL(cudaStreamAttachMemAsync(stream, memory, 1, cudaMemAttachGlobal));
    PRINT_CALL(cudaStreamAttachMemAsync(stream, memory, 0, 99));
    PRINT_CALL(cudaStreamAttachMemAsync(stream, NULL, 0, cudaMemAttachGlobal));
    PRINT_CALL(cudaStreamAttachMemAsync(stream, unmanaged, 0, cudaMemAttachGlobal));
    /* cudaMemAttachSingle is invalid for the legacy stream. */
    PRINT_CALL(cudaStreamAttachMemAsync(NULL, memory, 0, cudaMemAttachSingle));
    PRINT_CALL(cudaStreamAttachMemAsync_ptsz(NULL, memory, 0, cudaMemAttachSingle));
    PRINT_CALL(cudaStreamAttachMemAsync(NULL, memory, 0, cudaMemAttachGlobal));
}

/* A call in the legacy stream would wait for the blocking stream, and so block the per-thread
 * stream. */
#define PRINT_CALL_AND_GATE(...)                                     \
    do {                                                             \
        cudaStream_t blocking;                                       \
        ASSERT_SUCCESS(cudaStreamCreate(&blocking));                 \
        struct gate *gate = gate_close(blocking);                    \
        scenario_print_call(#__VA_ARGS__, __VA_ARGS__);              \
        ASSERT_SUCCESS(cudaEventRecord(event, cudaStreamPerThread)); \
        ASSERT_SUCCESS(cudaEventSynchronize(event));                 \
        PRINT_VALUE(gate_is_closed(gate));                           \
        gate_open(gate);                                             \
    } while (0)

#if CUDART_VERSION < 13000
static void test_ordinal_variants(void)
{
    PRINT_UNBOUND_CALL(cudaMemAdvise(memory, SIZE, cudaMemAdviseSetPreferredLocation, 0));
    PRINT_VALUE(attribute(cudaMemRangeAttributePreferredLocation));
    PRINT_CALL(cudaMemAdvise(memory, SIZE, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
    PRINT_VALUE(attribute(cudaMemRangeAttributePreferredLocation));
    PRINT_CALL(cudaMemAdvise(memory, SIZE, cudaMemAdviseSetPreferredLocation, NO_DEVICE));
    PRINT_CALL(cudaMemAdvise(memory, SIZE, cudaMemAdviseUnsetReadMostly, NO_DEVICE));
    PRINT_CALL(cudaMemAdvise(NULL, SIZE, cudaMemAdviseUnsetReadMostly, 0));
    PRINT_UNBOUND_CALL(cudaMemPrefetchAsync(memory, SIZE, 0, NULL));
    PRINT_VALUE(attribute(cudaMemRangeAttributeLastPrefetchLocation));
    PRINT_CALL(cudaMemPrefetchAsync_ptsz(memory, SIZE, cudaCpuDeviceId, NULL));
    PRINT_VALUE(attribute(cudaMemRangeAttributeLastPrefetchLocation));
    PRINT_CALL(cudaMemPrefetchAsync(memory, SIZE, NO_DEVICE, NULL));
    PRINT_CALL(cudaMemPrefetchAsync(memory, 0, 0, NULL));
    PRINT_CALL(cudaMemPrefetchAsync(NULL, SIZE, 0, NULL));
}
#endif

SCENARIO(advice)
{
    set_up();
    test_advice();
    test_prefetch();
    test_range_attributes();
    test_attach();
#if CUDART_VERSION < 13000
    test_ordinal_variants();
#endif
}

#if CUDART_VERSION >= 13000
/* A batch rejects the legacy stream, so a _ptsz variant that succeeds used the per-thread
 * stream. */
static void test_prefetch_batch(__typeof__(cudaMemPrefetchBatchAsync) batch,
                                __typeof__(cudaMemPrefetchBatchAsync) per_thread_variant)
{
    size_t size = SIZE, first = 0;
    PRINT_UNBOUND_CALL(batch(&memory, &size, 1, &host, &first, 1, 0, cudaStreamPerThread));
    PRINT_VALUE(attribute(cudaMemRangeAttributeLastPrefetchLocation));
    PRINT_CALL(batch(&memory, &size, 1, &here, &first, 1, 0, NULL));
    PRINT_CALL(per_thread_variant(&memory, &size, 1, &here, &first, 1, 0, NULL));
    PRINT_VALUE(attribute(cudaMemRangeAttributeLastPrefetchLocation));
    PRINT_CALL(per_thread_variant(&memory, &size, 0, &here, &first, 1, 0, NULL));
    PRINT_CALL(per_thread_variant(&memory, &size, 1, &here, &first, 0, 0, NULL));
    PRINT_CALL(per_thread_variant(&memory, &size, 1, &here, &first, 1, 1, NULL));
    PRINT_CALL(per_thread_variant(&memory, &size, 1, &nowhere, &first, 1, 0, NULL));
    PRINT_CALL(per_thread_variant(&unmanaged, &size, 1, &here, &first, 1, 0, NULL));
    PRINT_CALL(per_thread_variant(NULL, &size, 1, &here, &first, 1, 0, NULL));
    PRINT_CALL(per_thread_variant(&memory, NULL, 1, &here, &first, 1, 0, NULL));
    PRINT_CALL(per_thread_variant(&memory, &size, 1, &here, NULL, 1, 0, NULL));
    PRINT_CALL(per_thread_variant(&memory, &size, 1, NULL, &first, 1, 0, NULL));
}

static void test_discard_batch(void)
{
    size_t size = SIZE;
    PRINT_UNBOUND_CALL(cudaMemDiscardBatchAsync(&memory, &size, 1, 0, cudaStreamPerThread));
    PRINT_CALL(cudaMemDiscardBatchAsync(&memory, &size, 1, 0, NULL));
    PRINT_CALL(cudaMemDiscardBatchAsync_ptsz(&memory, &size, 1, 0, NULL));
    PRINT_CALL(cudaMemDiscardBatchAsync_ptsz(&memory, &size, 0, 0, NULL));
    PRINT_CALL(cudaMemDiscardBatchAsync_ptsz(&memory, &size, 1, 1, NULL));
    PRINT_CALL(cudaMemDiscardBatchAsync_ptsz(&unmanaged, &size, 1, 0, NULL));
    PRINT_CALL(cudaMemDiscardBatchAsync_ptsz(NULL, NULL, 1, 0, NULL));
}
#endif

GPU_SCENARIO(twins_and_batches)
{
    cudaEvent_t event;
    set_up();
    ASSERT_SUCCESS(cudaEventCreate(&event));
    PRINT_CALL_AND_GATE(prefetch_twin(memory, SIZE, here, 0, NULL));
#if CUDART_VERSION < 13000
    PRINT_CALL_AND_GATE(cudaMemPrefetchAsync_ptsz(memory, SIZE, cudaCpuDeviceId, NULL));
#else
    test_prefetch_batch(cudaMemPrefetchBatchAsync, cudaMemPrefetchBatchAsync_ptsz);
    test_prefetch_batch(cudaMemDiscardAndPrefetchBatchAsync,
                        cudaMemDiscardAndPrefetchBatchAsync_ptsz);
    test_discard_batch();
#endif
}
