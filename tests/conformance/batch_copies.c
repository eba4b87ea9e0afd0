/* Batched copies. CUDA 12's prototypes have an extra output, the index of the failed copy. */
#include "context_binding.h"

DECLARE_PER_THREAD_VARIANT(cudaMemcpyBatchAsync, cudaMemcpyBatchAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMemcpy3DBatchAsync, cudaMemcpy3DBatchAsync_ptsz);

enum { SIZE = 4096, UNTOUCHED = 77 };

static size_t failed_index = UNTOUCHED;
static char *device, *pinned, *pageable;
static cudaStream_t stream;

#if CUDART_VERSION < 13000
typedef void *source;
#define FAILED_INDEX &failed_index,
#define PER_THREAD NULL
#else
typedef const void *source;
#define FAILED_INDEX
/* In CUDA 13, NVIDIA's _ptsz variants reject the NULL stream, which ours accept. */
#define PER_THREAD cudaStreamPerThread
#endif

struct batch {
    void *to[2];
    source from[2];
    size_t sizes[2];
    size_t count;
    struct cudaMemcpyAttributes attributes[2];
    size_t attribute_indices[2];
    size_t attribute_count;
};

static void set_up(void)
{
    ASSERT_SUCCESS(cudaMalloc((void **)&device, 2 * SIZE));
    ASSERT_SUCCESS(cudaMallocHost((void **)&pinned, 2 * SIZE));
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    pageable = allocate_pageable(2 * SIZE);
    pattern_fill(pinned, SIZE, 1);
    pattern_fill(pageable, SIZE, 2);
}

static void print_failed_index(void)
{
    if (failed_index != UNTOUCHED)
        PRINT_VALUE(failed_index);
    failed_index = UNTOUCHED;
}

static struct batch create_upload_batch(void)
{
    return (struct batch){{device, device + SIZE},
                          {pinned, pageable},
                          {SIZE, SIZE},
                          2,
                          {{.srcAccessOrder = cudaMemcpySrcAccessOrderStream},
                           {.srcAccessOrder = cudaMemcpySrcAccessOrderDuringApiCall}},
                          {0, 1},
                          2};
}

static cudaError_t submit_batch(__typeof__(cudaMemcpyBatchAsync) *copy, struct batch batch,
                                cudaStream_t target_stream)
{
    return copy(batch.to, batch.from, batch.sizes, batch.count, batch.attributes,
                batch.attribute_indices, batch.attribute_count, FAILED_INDEX target_stream);
}

static void print_and_clear_device(void)
{
    char *readback = allocate_pageable(2 * SIZE);
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    ASSERT_SUCCESS(cudaMemcpy(readback, device, 2 * SIZE, cudaMemcpyDeviceToHost));
    PRINT_VALUE(pattern_holds(readback, SIZE, 1));
    PRINT_VALUE(pattern_holds(readback + SIZE, SIZE, 2));
    ASSERT_SUCCESS(cudaMemset(device, 0, 2 * SIZE));
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    print_failed_index();
}

/* Submits a valid upload batch after applying the assignment `change`. */
#define SUBMIT_MODIFIED(change)                                                          \
    do {                                                                                 \
        struct batch batch = create_upload_batch();                                      \
        batch.change;                                                                    \
        scenario_print_call(#change, submit_batch(cudaMemcpyBatchAsync, batch, stream)); \
        print_failed_index();                                                            \
    } while (0)

static void test_invalid_batches(void)
{
    SUBMIT_MODIFIED(count = 0);
    SUBMIT_MODIFIED(attribute_count = 0);
    SUBMIT_MODIFIED(count = 1);
    SUBMIT_MODIFIED(attribute_indices[0] = 1);
    SUBMIT_MODIFIED(attribute_indices[1] = 2);
    SUBMIT_MODIFIED(to[1] = NULL);
    SUBMIT_MODIFIED(from[0] = NULL);
    SUBMIT_MODIFIED(sizes[1] = 0);
    SUBMIT_MODIFIED(sizes[1] = SIZE + 1);
    SUBMIT_MODIFIED(attributes[1].srcAccessOrder = cudaMemcpySrcAccessOrderInvalid);
    SUBMIT_MODIFIED(attributes[1].srcAccessOrder = 4);
    SUBMIT_MODIFIED(attributes[1].flags = cudaMemcpyFlagPreferOverlapWithCompute);
    SUBMIT_MODIFIED(attributes[1].flags = 64);
    SUBMIT_MODIFIED(attributes[0].srcLocHint.type = 99);
}

static void test_null_arrays(void)
{
    struct batch b = create_upload_batch();
    PRINT_CALL(cudaMemcpyBatchAsync(NULL, b.from, b.sizes, 2, b.attributes, b.attribute_indices, 2,
                                    FAILED_INDEX stream));
    PRINT_CALL(cudaMemcpyBatchAsync(b.to, NULL, b.sizes, 2, b.attributes, b.attribute_indices, 2,
                                    FAILED_INDEX stream));
    PRINT_CALL(cudaMemcpyBatchAsync(b.to, b.from, NULL, 2, b.attributes, b.attribute_indices, 2,
                                    FAILED_INDEX stream));
    PRINT_CALL(cudaMemcpyBatchAsync(NULL, NULL, NULL, 0, NULL, NULL, 0, FAILED_INDEX stream));
    PRINT_CALL(
        cudaMemcpyBatchAsync(b.to, b.from, b.sizes, 2, b.attributes, NULL, 2, FAILED_INDEX stream));
    PRINT_CALL(cudaMemcpyBatchAsync(b.to, b.from, b.sizes, 2, NULL, b.attribute_indices, 2,
                                    FAILED_INDEX stream));
    print_failed_index();
}

static struct cudaMemcpy3DBatchOp create_3d_operation(void *to, void *from)
{
    return (struct cudaMemcpy3DBatchOp){
        .src = {cudaMemcpyOperandTypePointer, {.ptr = {.ptr = from}}},
        .dst = {cudaMemcpyOperandTypePointer, {.ptr = {.ptr = to}}},
        .extent = {64, 16, 4},
        .srcAccessOrder = cudaMemcpySrcAccessOrderStream};
}

static cudaError_t submit_3d(__typeof__(cudaMemcpy3DBatchAsync) *copy,
                             struct cudaMemcpy3DBatchOp second, cudaStream_t target_stream)
{
    return copy(2, (struct cudaMemcpy3DBatchOp[]){create_3d_operation(device, pinned), second},
                FAILED_INDEX 0, target_stream);
}

#define SUBMIT_MODIFIED_3D(change)                                                    \
    do {                                                                              \
        struct cudaMemcpy3DBatchOp op = create_3d_operation(device + SIZE, pageable); \
        op.change;                                                                    \
        scenario_print_call(#change, submit_3d(cudaMemcpy3DBatchAsync, op, stream));  \
        print_failed_index();                                                         \
    } while (0)

static void test_invalid_3d_batches(void)
{
    SUBMIT_MODIFIED_3D(extent.width = 0);
    SUBMIT_MODIFIED_3D(extent.depth = 5);
    SUBMIT_MODIFIED_3D(src.op.ptr.rowLength = 63);
    SUBMIT_MODIFIED_3D(dst.op.ptr.layerHeight = 15);
    SUBMIT_MODIFIED_3D(dst.op.ptr.ptr = NULL);
    SUBMIT_MODIFIED_3D(src.type = 0);
    SUBMIT_MODIFIED_3D(dst.type = 3);
    SUBMIT_MODIFIED_3D(srcAccessOrder = cudaMemcpySrcAccessOrderInvalid);
    SUBMIT_MODIFIED_3D(flags = 64);

    struct cudaMemcpy3DBatchOp op = create_3d_operation(device, pinned);
    PRINT_CALL(cudaMemcpy3DBatchAsync(1, &op, FAILED_INDEX 1, stream));
    PRINT_CALL(cudaMemcpy3DBatchAsync(0, &op, FAILED_INDEX 0, stream));
    PRINT_CALL(cudaMemcpy3DBatchAsync(1, NULL, FAILED_INDEX 0, stream));
    print_failed_index();
}

static void test_array_operands(void)
{
    cudaArray_t array;
    const struct cudaChannelFormatDesc words = {32, 0, 0, 0, cudaChannelFormatKindUnsigned};
    ASSERT_SUCCESS(cudaMalloc3DArray(&array, &words, (struct cudaExtent){17, 18, 7}, 0));
    struct cudaMemcpy3DBatchOp in = create_3d_operation(NULL, pinned),
                               out = create_3d_operation(device, NULL);
    in.dst = out.src =
        (struct cudaMemcpy3DOperand){cudaMemcpyOperandTypeArray, {.array = {array, {1, 2, 3}}}};
    in.extent.width = out.extent.width = 16;
    PRINT_CALL(cudaMemcpy3DBatchAsync(1, &in, FAILED_INDEX 0, stream));
    PRINT_CALL(cudaMemcpy3DBatchAsync(1, &out, FAILED_INDEX 0, stream));
    print_and_clear_device();
}

static void test_default_streams(void)
{
    struct cudaMemcpy3DBatchOp op = create_3d_operation(device, pinned);
    struct batch first = create_upload_batch();
    first.count = first.attribute_count = 1;
    PRINT_CALL(submit_batch(cudaMemcpyBatchAsync, first, NULL));
    PRINT_CALL(submit_batch(cudaMemcpyBatchAsync, first, cudaStreamLegacy));
    PRINT_CALL(cudaMemcpy3DBatchAsync(1, &op, FAILED_INDEX 0, NULL));
    PRINT_CALL(submit_batch(cudaMemcpyBatchAsync_ptsz, first, PER_THREAD));
    print_and_clear_device();
    PRINT_CALL(cudaMemcpy3DBatchAsync_ptsz(1, &op, FAILED_INDEX 0, PER_THREAD));
    print_and_clear_device();

    cudaGraph_t graph;
    ASSERT_SUCCESS(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeRelaxed));
    PRINT_CALL(submit_batch(cudaMemcpyBatchAsync_ptsz, first, PER_THREAD));
    PRINT_CALL(cudaMemcpy3DBatchAsync_ptsz(1, &op, FAILED_INDEX 0, PER_THREAD));
    PRINT_CALL(cudaStreamEndCapture(cudaStreamPerThread, &graph));
}

GPU_SCENARIO(copies)
{
    set_up();
    PRINT_UNBOUND_CALL(submit_batch(cudaMemcpyBatchAsync, create_upload_batch(), stream));
    print_and_clear_device();
    PRINT_UNBOUND_CALL(
        submit_3d(cudaMemcpy3DBatchAsync, create_3d_operation(device + SIZE, pageable), stream));
    print_and_clear_device();
    test_array_operands();
    test_default_streams();
}

GPU_SCENARIO(bad_arguments)
{
    set_up();
    test_invalid_batches();
    test_invalid_3d_batches();
    test_null_arrays();
}
