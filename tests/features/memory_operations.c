/* Stream memory operations. */
#include "feature_test.h"

static CUstream stream;
static CUdeviceptr words;

static void initialize(void)
{
    activate_primary_context(0);
    stream = create_driver_stream(CU_STREAM_NON_BLOCKING);
    words = allocate_device_memory(32);
    ASSERT_SUCCESS(cuMemsetD32(words, 0, 8));
    ASSERT_SUCCESS(cuCtxSynchronize());
}

static const struct wait_case {
    unsigned flags;
    bool is_64_bit;
    uint64_t operand, blocking_value, releasing_value;
} wait_cases[] = {
    {CU_STREAM_WAIT_VALUE_GEQ, false, 5, 4, 5},
    {CU_STREAM_WAIT_VALUE_GEQ, false, 0xfffffffe, 0xfffffffd, 1},
    {CU_STREAM_WAIT_VALUE_GEQ, false, 1, 0xffffffff, 2},
    {CU_STREAM_WAIT_VALUE_GEQ, true, 1ULL << 40, 0xffffffff, 1ULL << 41},
    {CU_STREAM_WAIT_VALUE_EQ, false, 7, 8, 7},
    {CU_STREAM_WAIT_VALUE_EQ, true, 7, (1ULL << 32) + 7, 7},
    {CU_STREAM_WAIT_VALUE_AND, false, 6, 9, 4},
    {CU_STREAM_WAIT_VALUE_NOR, false, 0xfffffffe, 1, 2},
    {CU_STREAM_WAIT_VALUE_NOR, true, 0xffffffff, ~0ULL << 32, 0},
};

TEST_LOOP(a_wait_blocks_its_stream_until_the_condition_holds, 0, COUNT_OF(wait_cases))
{
    const struct wait_case *test = &wait_cases[_i];
    initialize();
    ASSERT_SUCCESS(cuStreamWriteValue64(stream, words, test->blocking_value, 0));
    ASSERT_SUCCESS(cuStreamSynchronize(stream));
    ASSERT_SUCCESS(test->is_64_bit
                       ? cuStreamWaitValue64(stream, words, test->operand, test->flags)
                       : cuStreamWaitValue32(stream, words, (uint32_t)test->operand, test->flags));
    ASSERT_SUCCESS(cuStreamWriteValue32(stream, words + 8, 42, 0));
    usleep(10000);
    ASSERT_RETURNS(CUDA_ERROR_NOT_READY, cuStreamQuery(stream));
    ck_assert_uint_eq(read_word(words + 8), 0);
    ASSERT_SUCCESS(cuStreamWriteValue64(NULL, words, test->releasing_value, 0));
    ASSERT_SUCCESS(cuStreamSynchronize(stream));
    ck_assert_uint_eq(read_word(words + 8), 42);
    ck_assert_uint_eq(read_word(words + 12), 0);
}

static CUstreamBatchMemOpParams make_write(CUdeviceptr address, uint32_t value)
{
    return (CUstreamBatchMemOpParams){
        .writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, address, .value = value}};
}

TEST(a_batch_runs_in_order_and_sees_the_host)
{
    _Atomic uint32_t *flag;
    initialize();
    ASSERT_SUCCESS(cuMemAllocHost((void **)&flag, sizeof *flag));
    CUstreamBatchMemOpParams operations[] = {
        make_write((uintptr_t)flag, 1),
        {.waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, (uintptr_t)flag, .value = 2}},
        {.memoryBarrier = {CU_STREAM_MEM_OP_BARRIER, CU_STREAM_MEMORY_BARRIER_TYPE_GPU}},
        make_write(words, 3)};
    ASSERT_SUCCESS(cuStreamBatchMemOp(stream, COUNT_OF(operations), operations, 0));
    memset(operations, 0, sizeof operations);
    while (*flag != 1)
        usleep(100);
    ck_assert_uint_eq(read_word(words), 0);
    *flag = 2;
    ASSERT_SUCCESS(cuStreamSynchronize(stream));
    ck_assert_uint_eq(read_word(words), 3);
}

TEST(invalid_operations_are_rejected)
{
    uint32_t pageable;
    initialize();
    CUstreamBatchMemOpParams operations[] = {make_write(words, 1), make_write(words + 32, 1)};
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuStreamWriteValue64(stream, words + 4, 1, 0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuStreamWriteValue32(stream, words, 1, 2));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE,
                   cuStreamWaitValue32(stream, (uintptr_t)&pageable, 1, 0));
    ASSERT_RETURNS(CUDA_ERROR_NOT_SUPPORTED,
                   cuStreamWaitValue32(stream, words, 0, CU_STREAM_WAIT_VALUE_FLUSH));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuStreamBatchMemOp(stream, 2, operations, 0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuStreamBatchMemOp(stream, 256, operations, 0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuStreamBatchMemOp(stream, 1, operations, 1));
    ASSERT_SUCCESS(cuStreamSynchronize(stream));
    ck_assert_uint_eq(read_word(words), 0);
}

TEST(a_captured_operation_is_a_node_that_can_be_updated)
{
    CUDA_BATCH_MEM_OP_NODE_PARAMS parameters;
    CUgraph graph;
    CUgraphNode node;
    initialize();
    ASSERT_SUCCESS(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    ASSERT_SUCCESS(cuStreamWriteValue32(stream, words, 5, 0));
    ASSERT_SUCCESS(cuStreamEndCapture(stream, &graph));
    ASSERT_SUCCESS(cuGraphGetNodes(graph, &node, &(size_t){1}));
    ASSERT_SUCCESS(cuGraphBatchMemOpNodeGetParams(node, &parameters));
    ck_assert_uint_eq(parameters.paramArray[parameters.count - 1].writeValue.value, 5);
    ck_assert_uint_eq(read_word(words), 0);
    CUgraphExec executable = instantiate_graph(graph);
    ASSERT_SUCCESS(run_executable(executable));
    ck_assert_uint_eq(read_word(words), 5);

    parameters.paramArray = (CUstreamBatchMemOpParams[]){make_write(words, 6)};
    ASSERT_SUCCESS(cuGraphExecBatchMemOpNodeSetParams(executable, node, &parameters));
    ASSERT_SUCCESS(run_executable(executable));
    ck_assert_uint_eq(read_word(words), 6);
    ASSERT_SUCCESS(cuMemFree(words));
    ASSERT_RETURNS(CUDA_ERROR_ILLEGAL_ADDRESS, run_executable(executable));
}
