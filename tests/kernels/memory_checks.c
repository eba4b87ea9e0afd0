/* Kernels' accesses are checked against exact allocations, whose lifetime follows stream order. */
#include "kernel_test.h"

#include <pthread.h>

static const char text[] =
    PTX_HEADER ".visible .global .u32 table[3];\n"
               ".visible .const .u32 constant;\n"
               ".extern .func (.param .b64 result) malloc(.param .b64 size);\n"
               ".extern .func free(.param .b64 pointer);\n"
               ".entry store(.param .u64 pointer) {\n"
               "    .reg .u64 p;\n"
               "    ld.param.u64 p, [pointer];\n"
               "    st.u32 [p], 42;\n"
               "}\n"
               /* Waits until *pointer is an address, and stores there. */
               ".entry store_when_ready(.param .u64 pointer) {\n"
               "    .reg .u64 p, target; .reg .pred is_null;\n"
               "    ld.param.u64 p, [pointer];\n"
               "poll:\n"
               "    ld.acquire.sys.u64 target, [p];\n"
               "    setp.eq.u64 is_null, target, 0;\n"
               "    @is_null bra poll;\n"
               "    st.u32 [target], 42;\n"
               "}\n"
               ".entry allocate(.param .u64 pointer) {\n"
               "    .reg .u64 p, value; .param .b64 size; .param .b64 result;\n"
               "    ld.param.u64 p, [pointer];\n"
               "    ld.u64 value, [p];\n"
               "    st.param.b64 [size], value;\n"
               "    call (result), malloc, (size);\n"
               "    ld.param.b64 value, [result];\n"
               "    st.u64 [p], value;\n"
               "}\n"
               ".entry release(.param .u64 pointer) {\n"
               "    .reg .u64 p; .param .b64 argument;\n"
               "    ld.param.u64 p, [pointer];\n"
               "    st.param.b64 [argument], p;\n"
               "    call free, (argument);\n"
               "}\n";

static CUmodule module;
static CUstream stream;

static void initialize(void)
{
    module = load_module(text);
    ASSERT_SUCCESS(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    capture_stderr();
}

static void launch(const char *name, CUdeviceptr address, CUstream launch_stream)
{
    ASSERT_SUCCESS(cuLaunchKernel(get_function(module, name), 1, 1, 1, 1, 1, 1, 0, launch_stream,
                                  (void *[]){&address}, NULL));
}

static CUresult run_kernel(const char *name, CUdeviceptr address)
{
    launch(name, address, stream);
    return cuStreamSynchronize(stream);
}

static void expect_illegal_store(CUdeviceptr address, const char *expected)
{
    ASSERT_RETURNS(CUDA_ERROR_ILLEGAL_ADDRESS, run_kernel("store", address));
    ASSERT_STDERR_CONTAINS("opencudart: kernel store: block (0,0,0), thread (0,0,0): ");
    ASSERT_STDERR_CONTAINS(expected);
    ck_assert_str_eq(strchr(read_stderr(), '\n'), "\n");
}

static const char *const type_names[] = {"device", "managed", "pinned", "registered"};

static CUdeviceptr allocate(int type, size_t size)
{
    CUdeviceptr address = (uintptr_t)allocate_pageable(size + 4096) + 64;
    ASSERT_SUCCESS(type == 0   ? cuMemAlloc(&address, size)
                   : type == 1 ? cuMemAllocManaged(&address, size, CU_MEM_ATTACH_GLOBAL)
                   : type == 2 ? cuMemAllocHost((void **)&address, size)
                               : cuMemHostRegister((void *)address, size, 0));
    return address;
}

TEST_LOOP(a_store_past_the_exact_size_faults, 0, 8)
{
    const size_t size = _i < 4 ? 100 : MIB;
    char expected[64];
    initialize();
    const CUdeviceptr address = allocate(_i % 4, size);
    ASSERT_SUCCESS(run_kernel("store", address + size - 4));
    snprintf(expected, sizeof expected, "0 bytes after the %s allocation (%zu bytes at ",
             type_names[_i % 4], size);
    expect_illegal_store(address + size, expected);
}

TEST(a_store_before_an_allocation_faults)
{
    initialize();
    expect_illegal_store(allocate(0, 100) - 8, "8 bytes before the device allocation (100 bytes");
}

TEST(a_store_to_pageable_memory_faults_and_changes_nothing)
{
    int value = 1;
    initialize();
    expect_illegal_store((uintptr_t)&value, "illegal");
    ck_assert_int_eq(value, 1);
}

TEST_LOOP(a_store_to_a_freed_block_faults_after_another_allocation, 0, 6)
{
    const int type = _i % 3;
    const size_t size = _i < 3 ? 100 : 8 * MIB;
    char expected[64];
    initialize();
    const CUdeviceptr address = allocate(type, size);
    ASSERT_SUCCESS(type == 2 ? cuMemFreeHost((void *)address) : cuMemFree(address));
    allocate(type, size);
    snprintf(expected, sizeof expected, "8 bytes inside the freed %s allocation", type_names[type]);
    expect_illegal_store(address + 8, expected);
}

TEST_LOOP(a_report_names_a_variable, 0, 2)
{
    CUdeviceptr address;
    initialize();
    ASSERT_SUCCESS(cuModuleGetGlobal(&address, NULL, module, _i ? "constant" : "table"));
    expect_illegal_store(address + (_i ? 0 : 12), _i ? "inside the variable constant (4 bytes"
                                                     : "after the variable table (12 bytes");
}

TEST_LOOP(a_stream_ordered_free_separates_earlier_from_later_kernels, 0, 2)
{
    CUdeviceptr address;
    initialize();
    struct gate *gate = gate_close(stream);
    ASSERT_SUCCESS(cuMemAllocAsync(&address, MIB, stream));
    launch("store", address, stream);
    ASSERT_SUCCESS(cuMemFreeAsync(address, stream));
    if (_i)
        launch("store", address, stream);
    gate_open(gate);
    ASSERT_RETURNS(_i ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS, cuStreamSynchronize(stream));
    if (_i)
        ASSERT_STDERR_CONTAINS("0 bytes inside the freed device allocation");
}

TEST(a_graph_allocation_is_valid_between_its_nodes_in_every_launch)
{
    CUdeviceptr address;
    CUgraph graph;
    CUgraphExec executable;
    initialize();
    ASSERT_SUCCESS(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    ASSERT_SUCCESS(cuMemAllocAsync(&address, 4, stream));
    launch("store", address, stream);
    ASSERT_SUCCESS(cuMemFreeAsync(address, stream) || cuStreamEndCapture(stream, &graph));
    ASSERT_SUCCESS(cuGraphInstantiate(&executable, graph, 0));
    for (int i = 0; i < 3; i++)
        ASSERT_SUCCESS(cuGraphLaunch(executable, stream));
    ASSERT_SUCCESS(cuStreamSynchronize(stream));
    expect_illegal_store(address, "inside the freed device allocation");
}

TEST(a_queued_kernel_outlives_its_module)
{
    CUdeviceptr address;
    initialize();
    ASSERT_SUCCESS(cuModuleGetGlobal(&address, NULL, module, "table"));
    struct gate *gate = gate_close(stream);
    launch("store", address, stream);
    ASSERT_SUCCESS(cuModuleUnload(module));
    gate_open(gate);
    ASSERT_SUCCESS(cuStreamSynchronize(stream));
}

TEST(a_running_kernel_sees_a_later_allocation)
{
    initialize();
    _Atomic CUdeviceptr *target = (void *)allocate(2, sizeof *target);
    launch("store_when_ready", (uintptr_t)target, stream);
    const int *value = (void *)allocate(1, sizeof *value);
    *target = (uintptr_t)value;
    ASSERT_SUCCESS(cuStreamSynchronize(stream));
    ck_assert_int_eq(*value, 42);
}

TEST(a_fault_cancels_a_kernel_that_would_never_finish)
{
    initialize();
    launch("store_when_ready", allocate(0, 8), NULL);
    launch("store", 0, stream);
    ASSERT_RETURNS(CUDA_ERROR_ILLEGAL_ADDRESS, cuCtxSynchronize());
}

static void *allocate_launch_and_free(void *seed)
{
    CUdeviceptr addresses[32] = {0};
    ASSERT_SUCCESS(cudaSetDevice(0));
    for (int i = 0; i < 1000; i++) {
        CUdeviceptr *address = &addresses[rand_r(seed) % (int)COUNT_OF(addresses)];
        const size_t size = 4 + 4 * (size_t)(rand_r(seed) % 50000);
        ASSERT_SUCCESS(cuMemFreeAsync(*address, CU_STREAM_PER_THREAD));
        ASSERT_SUCCESS(cuMemAllocAsync(address, size, CU_STREAM_PER_THREAD));
        launch("store", *address + size - 4, CU_STREAM_PER_THREAD);
    }
    ASSERT_SUCCESS(cuStreamSynchronize(CU_STREAM_PER_THREAD));
    return NULL;
}

TEST(kernels_find_their_blocks_while_other_threads_change_the_map)
{
    pthread_t threads[3];
    unsigned seeds[] = {1, 2, 3};
    initialize();
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ASSERT_SUCCESS(pthread_create(&threads[i], NULL, allocate_launch_and_free, &seeds[i]));
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ASSERT_SUCCESS(pthread_join(threads[i], NULL));
}

static CUdeviceptr allocate_on_heap(size_t size)
{
    static CUdeviceptr *value;
    if (!value)
        value = (void *)allocate(1, sizeof *value);
    *value = size;
    ASSERT_SUCCESS(run_kernel("allocate", (uintptr_t)value));
    return *value;
}

TEST_LOOP(the_device_heap_has_exact_sizes, 0, 2)
{
    initialize();
    const CUdeviceptr address = allocate_on_heap(20);
    ASSERT_TRUE(allocate_on_heap(20));
    ASSERT_SUCCESS(run_kernel("store", address + 16));
    if (_i)
        ASSERT_SUCCESS(run_kernel("release", address));
    expect_illegal_store(address + (_i ? 0 : 20),
                         _i ? "in freed or unallocated memory of the device heap"
                            : "0 bytes after the device heap allocation (20 bytes");
}

TEST(the_device_heap_is_limited_and_reused)
{
    initialize();
    const CUdeviceptr long_lived = allocate_on_heap(MIB);
    for (int i = 0; i < 20; i++) {
        const CUdeviceptr address = allocate_on_heap(5 * MIB);
        ASSERT_TRUE(address && (address > long_lived + MIB || address + 5 * MIB < long_lived));
        ASSERT_FALSE(allocate_on_heap(3 * MIB));
        ASSERT_SUCCESS(run_kernel("release", address));
    }
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 64 * MIB));
    ASSERT_TRUE(run_kernel("release", long_lived + 16));
}
