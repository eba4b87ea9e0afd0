/* The semantics of large copies of pageable memory, whether or not they are staged. */
#include "scenario.h"

#include <cuda.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <unistd.h>

enum { SIZE = 20 * MIB + 13 };
#define UP cudaMemcpyHostToDevice
#define DOWN cudaMemcpyDeviceToHost

static char *device, *source, *destination;
static cudaStream_t blocking, free_running;

static bool device_holds(size_t size, unsigned seed)
{
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    ASSERT_SUCCESS(cudaMemcpy(destination, device, size, DOWN));
    return pattern_holds(destination, size, seed);
}

/* Copies enough bytes to activate staging. */
static void set_up(void)
{
    ASSERT_SUCCESS(cudaMalloc((void **)&device, SIZE));
    ASSERT_SUCCESS(cudaStreamCreate(&blocking));
    ASSERT_SUCCESS(cudaStreamCreateWithFlags(&free_running, cudaStreamNonBlocking));
    source = allocate_pageable(2 * SIZE);
    destination = allocate_pageable(2 * SIZE);
    pattern_fill(source, SIZE, 1);
    ASSERT_SUCCESS(cudaMemcpy(device, source, SIZE, UP));
    PRINT_VALUE(device_holds(SIZE, 1));
}

static void test_unaligned_copies(void)
{
    for (size_t size = 200 * KIB + 1; size < SIZE - 100; size = size * 3 - 2) {
        const size_t shift = size % 61;
        pattern_fill(source + 3, size, (unsigned)size);
        memset(destination, 0xee, size + 100);
        ASSERT_SUCCESS(
            cudaMemcpyAsync(device + shift, source + 3, size, cudaMemcpyDefault, blocking));
        memset(source + 3, 0, size);
        ASSERT_SUCCESS(cudaMemcpyAsync(destination + 7, device + shift, size, DOWN, blocking));
        printf("%zu bytes: %d\n", size,
               pattern_holds(destination + 7, size, (unsigned)size) &&
                   bytes_are(destination, 7, 0xee) && bytes_are(destination + 7 + size, 93, 0xee));
    }
}

/* Copies a 3D region to the device and back, and compares it with the source, padding included. */
static void test_3d_round_trip(struct cudaExtent extent, size_t host_padding, size_t device_padding)
{
    const size_t pitch = extent.width + host_padding, rows = extent.height + host_padding;
    const struct cudaPitchedPtr there = {device, extent.width + device_padding, 0,
                                         extent.height + device_padding};
    const struct cudaPos origin = {device_padding / 2, device_padding / 2, 0};
    const size_t span = pitch * rows * extent.depth;
    pattern_fill(source, span, 2);
    memset(destination, 0xee, span);
    ASSERT_SUCCESS(cudaMemcpy3D(&(struct cudaMemcpy3DParms){.srcPtr = {source, pitch, 0, rows},
                                                            .dstPtr = there,
                                                            .dstPos = origin,
                                                            .extent = extent,
                                                            .kind = UP}));
    for (size_t z = 0; z < extent.depth; z++)
        ASSERT_SUCCESS(cudaMemcpy2D(destination + z * pitch * rows, pitch,
                                    device + (z * there.ysize + origin.y) * there.pitch + origin.x,
                                    there.pitch, extent.width, extent.height, DOWN));

    for (size_t row = 0; row < rows * extent.depth; row++) {
        const size_t copied_width = row % rows < extent.height ? extent.width : 0;
        memset(source + row * pitch + copied_width, 0xee, pitch - copied_width);
    }
    printf("%zu by %zu by %zu: %d\n", extent.width, extent.height, extent.depth,
           memcmp(source, destination, span));
}

static void test_out_of_range(void)
{
    pattern_fill(source, SIZE, 3);
    ASSERT_SUCCESS(cudaMemcpy(device, source, SIZE, UP));
    memset(source, 0, SIZE);
    memset(destination, 0xee, SIZE + 1);
    PRINT_CALL(cudaMemcpy(device, source, SIZE + 1, UP));
    PRINT_CALL(cudaMemcpy(destination, device + 1, SIZE, DOWN));
    PRINT_CALL(cudaMemcpy2D(device, 2 * MIB, source, MIB, MIB, 11, UP));
    PRINT_CALL(cudaMemcpy(destination, source, SIZE, UP));
    PRINT_VALUE(bytes_are(destination, SIZE + 1, 0xee));
    PRINT_VALUE(device_holds(SIZE, 3));
}

static void test_partly_registered(void)
{
    pattern_fill(source, SIZE, 4);
    ASSERT_SUCCESS(cudaHostRegister(source + 4 * MIB, 4 * MIB, 0));
    PRINT_CALL(cudaMemcpy(device, source + 4 * MIB, 8 * MIB, UP));
    PRINT_CALL(cudaMemcpy(device, source, 6 * MIB, UP));
    PRINT_CALL(cudaMemcpy(device, source, SIZE, UP));
    PRINT_VALUE(device_holds(SIZE, 4));
    ASSERT_SUCCESS(cudaHostUnregister(source + 4 * MIB));
}

static cudaError_t batch(bool upload, size_t last_size, enum cudaMemcpySrcAccessOrder order)
{
    char *host = upload ? source : destination;
    void *host_pointers[] = {host, host + 8 * MIB, host + 8 * MIB + 5};
    void *there[] = {device, device + 8 * MIB, device + 8 * MIB + 5};
    size_t sizes[] = {8 * MIB, 5, last_size}, first = 0;
    struct cudaMemcpyAttributes attributes = {.srcAccessOrder = order};
    const cudaError_t error = cudaMemcpyBatchAsync(upload ? there : host_pointers,
                                                   (void *)(upload ? host_pointers : there), sizes,
                                                   3, &attributes, &first, 1,
#if CUDART_VERSION < 13000
                                                   &(size_t){0},
#endif
                                                   blocking);
    ASSERT_SUCCESS(cudaStreamSynchronize(blocking));
    return error;
}

SCENARIO(batches)
{
    enum { REST = SIZE - 8 * MIB - 5 };
    set_up();
    pattern_fill(source, SIZE, 9);
    PRINT_CALL(batch(true, REST, cudaMemcpySrcAccessOrderDuringApiCall));
    memset(source, 0, SIZE);
    PRINT_CALL(batch(true, REST + 1, cudaMemcpySrcAccessOrderStream));
    PRINT_CALL(batch(true, REST, cudaMemcpySrcAccessOrderInvalid));
    PRINT_CALL(batch(false, REST, cudaMemcpySrcAccessOrderStream));
    PRINT_VALUE(pattern_holds(destination, SIZE, 9));
}

static struct cudaMemcpy3DOperand operand(void *start, size_t pitch, size_t rows)
{
    return (struct cudaMemcpy3DOperand){cudaMemcpyOperandTypePointer,
                                        .op.ptr = {start, pitch, .layerHeight = rows}};
}

/* The batch also has a small copy within the last 8 bytes of the device block. */
static cudaError_t batch_of_boxes(struct cudaMemcpy3DOperand to, struct cudaMemcpy3DOperand from,
                                  struct cudaExtent extent, unsigned long long flags)
{
    struct cudaMemcpy3DBatchOp operations[] = {
        {operand(device + SIZE - 8, 0, 0),
         operand(device + SIZE - 4, 0, 0),
         {2, 2, 1},
         cudaMemcpySrcAccessOrderStream,
         0},
        {from, to, extent, cudaMemcpySrcAccessOrderStream, 0}};
    const cudaError_t error = cudaMemcpy3DBatchAsync(2, operations,
#if CUDART_VERSION < 13000
                                                     &(size_t){0},
#endif
                                                     flags, blocking);
    ASSERT_SUCCESS(cudaStreamSynchronize(blocking));
    return error;
}

SCENARIO(boxes)
{
    const struct cudaExtent extent = {1001, 703, 11};
    const size_t size = extent.width * extent.height * extent.depth;
    set_up();
    const struct cudaMemcpy3DOperand there = operand(device + 1, 1024, 710);
    const struct cudaMemcpy3DOperand packed = operand(source, 0, 0);
    pattern_fill(source, size, 11);
    PRINT_CALL(batch_of_boxes(there, packed, extent, 0));
    memset(source, 0, size);
    PRINT_CALL(batch_of_boxes(there, packed, extent, 1));
    PRINT_CALL(batch_of_boxes(operand(device + 1, 1000, 710), packed, extent, 0));
    PRINT_CALL(batch_of_boxes(operand(device + 1, 1024, 702), packed, extent, 0));
    PRINT_CALL(batch_of_boxes(operand(device + 1, 4096, 710), packed, extent, 0));
    memset(destination, 0xee, size + 1);
    PRINT_CALL(batch_of_boxes(operand(destination, 0, 0), there, extent, 0));
    PRINT_VALUE(pattern_holds(destination, size, 11) && bytes_are(destination + size, 1, 0xee));
}

SCENARIO(bytes)
{
    set_up();
    test_unaligned_copies();
    test_3d_round_trip((struct cudaExtent){4001, 3001, 1}, 7, 95);
    test_3d_round_trip((struct cudaExtent){1001, 701, 9}, 3, 10);
    test_3d_round_trip((struct cudaExtent){1024, 512, 11}, 0, 8);
    test_3d_round_trip((struct cudaExtent){1000, 500, 11}, 5, 0);
    test_3d_round_trip((struct cudaExtent){3 * MIB + 1, 3, 1}, 2, 2);
    test_3d_round_trip((struct cudaExtent){17, 101, 301}, 1, 2);
    test_out_of_range();
    test_partly_registered();
    ASSERT_SUCCESS(cudaDeviceReset());
    set_up();
}

SCENARIO(long_copies)
{
    enum { LONG = 101 * MIB + 7 };
    char *host = allocate_pageable(LONG + 1);
    ASSERT_SUCCESS(cudaMalloc((void **)&device, LONG));
    for (unsigned round = 0; round < 2; round++) {
        pattern_fill(host + round, LONG, round);
        PRINT_CALL(cudaMemcpy(device, host + round, LONG, UP));
        PRINT_CALL(cudaMemcpy(host + !round, device, LONG, DOWN));
        PRINT_VALUE(pattern_holds(host + !round, LONG, round));
    }
}

static void fill_source_after_delay(void *seed)
{
    usleep(20000);
    pattern_fill(source, SIZE, *(unsigned *)seed);
}

/* The driver buffers the start of an upload before it waits for the stream, so an asynchronous copy
 * is guaranteed to see the stream's writes only after the first 8 MiB. */
static void test_upload_ordering(cudaStream_t producer_stream, cudaStream_t copy_executor,
                                 unsigned seed)
{
    ASSERT_SUCCESS(cudaLaunchHostFunc(producer_stream, fill_source_after_delay, &seed));
    ASSERT_SUCCESS(cudaMemcpyAsync(device, source, SIZE, UP, copy_executor));
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    ASSERT_SUCCESS(cudaMemcpy(destination, device, SIZE, DOWN));
    PRINT_VALUE(memcmp(destination + 8 * MIB, source + 8 * MIB, SIZE - 8 * MIB));
}

static void test_download_ordering(cudaStream_t producer_stream, cudaStream_t copy_executor,
                                   unsigned char value)
{
    gate_close_briefly(producer_stream);
    ASSERT_SUCCESS(cudaMemsetAsync(device, value, SIZE, producer_stream));
    ASSERT_SUCCESS(cudaMemcpyAsync(destination, device, SIZE, DOWN, copy_executor));
    PRINT_VALUE(bytes_are(destination, SIZE, value));
}

static void test_small_upload_is_asynchronous(cudaStream_t blocked_stream,
                                              cudaStream_t copy_executor, size_t size)
{
    pattern_fill(source, size, 5);
    struct gate *gate = gate_close(blocked_stream);
    ASSERT_SUCCESS(cudaMemsetAsync(device, 0, size, blocked_stream));
    ASSERT_SUCCESS(cudaMemcpyAsync(device, source, size, UP, copy_executor));
    PRINT_VALUE(gate_is_closed(gate));
    memset(source, 0, size);
    gate_open(gate);
    PRINT_VALUE(device_holds(size, 5));
}

static void *copy_behind_gate(void *buffer)
{
    ASSERT_SUCCESS(cudaMemcpyAsync(destination + SIZE, buffer, SIZE, DOWN, free_running));
    return NULL;
}

static void test_copy_beside_blocked_thread(void)
{
    pthread_t blocked;
    void *other;
    ASSERT_SUCCESS(cudaMalloc(&other, SIZE));
    pattern_fill(source, SIZE, 6);
    struct gate *gate = gate_close(free_running);
    ASSERT_SUCCESS(pthread_create(&blocked, NULL, copy_behind_gate, other));
    usleep(20000);
    ASSERT_SUCCESS(cudaMemcpyAsync(device, source, SIZE, UP, blocking));
    ASSERT_SUCCESS(cudaStreamSynchronize(blocking));
    PRINT_VALUE(gate_is_closed(gate));
    gate_open(gate);
    ASSERT_SUCCESS(pthread_join(blocked, NULL));
    PRINT_VALUE(device_holds(SIZE, 6));
}

SCENARIO(order)
{
    set_up();
    const cudaStream_t pairs[][2] = {{blocking, blocking},
                                     {cudaStreamLegacy, blocking},
                                     {blocking, NULL},
                                     {cudaStreamLegacy, cudaStreamPerThread},
                                     {free_running, free_running}};
    for (unsigned i = 0; i < COUNT_OF(pairs); i++) {
        test_upload_ordering(pairs[i][0], pairs[i][1], 10 + i);
        test_download_ordering(pairs[i][0], pairs[i][1], (unsigned char)(20 + i));
        test_small_upload_is_asynchronous(pairs[i][0], pairs[i][1], i % 2 ? MIB : 2 * MIB);
    }
    test_copy_beside_blocked_thread();
}

static void copy_round_trip(void *unused)
{
    (void)unused;
    pattern_fill(source, SIZE, 7);
    PRINT_CALL(cudaMemcpyAsync(device, source, SIZE, UP, blocking));
    PRINT_CALL(cudaMemcpy(destination, device, SIZE, DOWN));
    PRINT_VALUE(pattern_holds(destination, SIZE, 7));
}

SCENARIO(capture)
{
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    size_t nodes;
    set_up();

    ASSERT_SUCCESS(cudaStreamBeginCapture(free_running, cudaStreamCaptureModeGlobal));
    PRINT_CALL(cudaMemcpyAsync(device, source, SIZE, UP, free_running));
    run_in_thread(copy_round_trip, NULL);
    copy_round_trip(NULL);
    PRINT_CALL(cudaStreamEndCapture(free_running, &graph));
    ASSERT_SUCCESS(cudaGraphGetNodes(graph, NULL, &nodes));
    PRINT_VALUE(nodes);
    ASSERT_SUCCESS(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    pattern_fill(source, SIZE, 8);
    ASSERT_SUCCESS(cudaGraphLaunch(executable, free_running));
    PRINT_VALUE(device_holds(SIZE, 8));

    ASSERT_SUCCESS(cudaStreamBeginCapture(blocking, cudaStreamCaptureModeRelaxed));
    PRINT_CALL(cudaMemcpy(device, source, SIZE, UP));
    PRINT_CALL(cudaStreamEndCapture(blocking, &graph));
}

static atomic_bool copy_has_begun;

static void *copy_in_legacy_stream(void *variant)
{
    copy_has_begun = true;
    switch ((uintptr_t)variant) {
    case 0:
        return (void *)cudaGetErrorName(cudaMemcpy(device, source, SIZE, UP));
    case 1:
        return (void *)cudaGetErrorName(cudaMemcpy(destination, device, SIZE, DOWN));
    case 2:
        return (void *)cudaGetErrorName(cudaMemcpyAsync(device, source, SIZE, UP, NULL));
    default:
        return (void *)cudaGetErrorName(cudaMemcpyAsync(destination, device, SIZE, DOWN, NULL));
    }
}

/* Under NVIDIA's library the gate times out, since beginning the capture waits for the copy. */
GPU_SCENARIO(capture_begun_meanwhile)
{
    set_up();
    for (uintptr_t variant = 0; variant < 8; variant++) {
        pthread_t copy_executor;
        cudaGraph_t graph;
        void *result;
        struct gate *gate = gate_close(cudaStreamLegacy);
        copy_has_begun = false;
        ASSERT_SUCCESS(
            pthread_create(&copy_executor, NULL, copy_in_legacy_stream, (void *)(variant % 4)));
        while (!copy_has_begun)
            usleep(100);
        usleep(500000);
        if (variant < 4)
            ASSERT_SUCCESS(cudaStreamBeginCapture(blocking, cudaStreamCaptureModeThreadLocal));
        else
            ASSERT_SUCCESS(cuStreamBeginCapture(blocking, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
        gate_open(gate);
        ASSERT_SUCCESS(pthread_join(copy_executor, &result));
        puts(result);
        PRINT_CALL(cudaStreamEndCapture(blocking, &graph));
        PRINT_VALUE(device_holds(SIZE, 1));
    }
}
