/* The emulator's options and symbols, and behaviour that cannot be recorded on one GPU. */
#include "driver_fixtures.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static FILE *captured_stderr;

static void capture_stderr(void)
{
    captured_stderr = tmpfile();
    ck_assert_int_ge(dup2(fileno(captured_stderr), STDERR_FILENO), 0);
}

static void expect_one_line_with(const char *substring)
{
    char line[200];
    rewind(captured_stderr);
    ck_assert_ptr_nonnull(fgets(line, sizeof line, captured_stderr));
    ck_assert_ptr_nonnull(strstr(line, substring));
    ck_assert_ptr_null(fgets(line, sizeof line, captured_stderr));
}

static const char *const invalid_options[][2] = {
    {"OPENCUDART_EMULATE", "two"},        {"OPENCUDART_EMULATE", "-1"},
    {"OPENCUDART_EMULATE", "64"},         {"OPENCUDART_EMULATE_MEMORY", "0"},
    {"OPENCUDART_EMULATE_MEMORY", "1GX"}, {"OPENCUDART_EMULATE_MEMORY", "99999999999G"},
    {"OPENCUDART_EMULATE_DRIVER", "12"},  {"OPENCUDART_EMULATE_DRIVER", "12.0.1"},
};

TEST_LOOP(an_invalid_option_is_named, 0, COUNT_OF(invalid_options))
{
    int count;
    setenv(invalid_options[_i][0], invalid_options[_i][1], 1);
    capture_stderr();
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuInit(0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuInit(0));
    ASSERT_RETURNS(CUDA_ERROR_NOT_INITIALIZED, cuDeviceGetCount(&count));
    expect_one_line_with(invalid_options[_i][0]);
}

static const struct {
    const char *list;
    CUresult result;
    const char *buses;
} visibility_cases[] = {
    {"2,0", CUDA_SUCCESS, "31"},
    {"1,7,0", CUDA_SUCCESS, "2"},
    {"GPU-02,1", CUDA_SUCCESS, "32"},
    {"", CUDA_ERROR_NO_DEVICE, NULL},
    {"-1", CUDA_ERROR_NO_DEVICE, NULL},
    {"GPU-0", CUDA_ERROR_NO_DEVICE, NULL},
    {"0,0", CUDA_ERROR_INVALID_DEVICE, NULL},
};

TEST_LOOP(visible_devices_are_chosen_and_ordered, 0, COUNT_OF(visibility_cases))
{
    int count, bus;
    setenv("OPENCUDART_EMULATE", "3", 1);
    setenv("CUDA_VISIBLE_DEVICES", visibility_cases[_i].list, 1);
    ASSERT_RETURNS(visibility_cases[_i].result, cuInit(0));
    if (!visibility_cases[_i].buses)
        return;
    ASSERT_SUCCESS(cuDeviceGetCount(&count));
    ck_assert_int_eq(count, (int)strlen(visibility_cases[_i].buses));
    for (int device = 0; device < count; device++) {
        ASSERT_SUCCESS(cuDeviceGetAttribute(&bus, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, device));
        ck_assert_int_eq(bus, visibility_cases[_i].buses[device] - '0');
    }
}

TEST(each_device_has_its_own_memory)
{
    CUdeviceptr extra_block;
    setenv("OPENCUDART_EMULATE_MEMORY", "1M", 1);
    activate_primary_context(0);
    const CUdeviceptr full_block = allocate_device_memory(1 << 20);
    ASSERT_RETURNS(CUDA_ERROR_OUT_OF_MEMORY, cuMemAlloc(&extra_block, 1));
    ASSERT_RETURNS(CUDA_ERROR_OUT_OF_MEMORY, cuMemAllocAsync(&extra_block, 1, NULL));
    activate_primary_context(1);
    ck_assert_uint_eq(get_free_memory(), 1 << 20);
    ASSERT_SUCCESS(cuMemFree(full_block));
    activate_primary_context(0);
    ASSERT_SUCCESS(cuMemAllocAsync(&extra_block, 1 << 20, NULL));
}

static void *look_up_function(const char *name, int version, cuuint64_t flags)
{
    void *function;
    ASSERT_SUCCESS(cuGetProcAddress(name, &function, version, flags, NULL));
    return function;
}

static const struct {
    const char *name;
    int version;
    bool per_thread;
    const char *symbol;
} symbol_cases[] = {
    {"cuMemAlloc", 12000, true, "cuMemAlloc_v2"},
    {"cuMemcpyHtoD", 12000, true, "cuMemcpyHtoD_v2_ptds"},
    {"cuStreamGetCaptureInfo", 11020, false, "cuStreamGetCaptureInfo"},
    {"cuStreamGetCaptureInfo", 12020, true, "cuStreamGetCaptureInfo_v2_ptsz"},
    {"cuStreamGetCaptureInfo", 13000, false, "cuStreamGetCaptureInfo_v3"},
    {"cuLaunchKernel", 12000, true, "cuLaunchKernel_ptsz"},
};

TEST_LOOP(lookup_returns_the_variant_for_the_version, 0, COUNT_OF(symbol_cases))
{
    const cuuint64_t flags =
        symbol_cases[_i].per_thread ? CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM : 0;
    void *function = look_up_function(symbol_cases[_i].name, symbol_cases[_i].version, flags);
    ck_assert_ptr_nonnull(function);
    ck_assert_ptr_eq(function, dlsym(RTLD_DEFAULT, symbol_cases[_i].symbol));
}

TEST(an_older_driver_lacks_newer_functions)
{
    int value;
    void *function;
    setenv("OPENCUDART_EMULATE_DRIVER", "12.0", 1);
    activate_primary_context(0);
    ASSERT_SUCCESS(cuDriverGetVersion(&value));
    ck_assert_int_eq(value, 12000);
    ck_assert_ptr_nonnull(look_up_function("cuCtxGetId", 12000, 0));
    ck_assert_ptr_null(look_up_function("cuCtxSetFlags", 12000, 0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuGetProcAddress("cuInit", &function, 12010, 0, NULL));
    ASSERT_RETURNS(CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER, cuCtxSetFlags(0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE,
                   cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID, 0));
}

TEST(host_access_to_device_memory_faults)
{
    int status;
    activate_primary_context(0);
    const CUdeviceptr block = allocate_device_memory(100);
    if (fork() == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(SIGSEGV, SIG_DFL);
        _exit(*(volatile char *)(uintptr_t)block);
    }
    wait(&status);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
}

TEST(peer_copies_transfer_data)
{
    char text[6] = "";
    CUcontext first_context = activate_primary_context(0);
    const CUdeviceptr source = allocate_device_memory(sizeof text);
    ASSERT_SUCCESS(cuMemcpyHtoD(source, "peers", sizeof text));
    CUcontext second_context = activate_primary_context(1);
    const CUdeviceptr destination = allocate_device_memory(sizeof text);
    ASSERT_SUCCESS(cuCtxEnablePeerAccess(first_context, 0));
    ASSERT_SUCCESS(cuMemcpyPeer(destination, second_context, source, first_context, sizeof text));
    ASSERT_SUCCESS(cuMemcpyDtoH(text, destination, sizeof text));
    ck_assert_str_eq(text, "peers");
    ASSERT_SUCCESS(cuDevicePrimaryCtxReset(0));
    ASSERT_SUCCESS(cuDevicePrimaryCtxRetain(&first_context, 0));
    ASSERT_RETURNS(CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, cuCtxDisablePeerAccess(first_context));
}

TEST(a_host_function_blocks_only_its_stream)
{
    sem_t gates[20];
    CUstream streams[COUNT_OF(gates)];
    activate_primary_context(0);
    for (size_t i = 0; i < COUNT_OF(gates); i++)
        block_stream(streams[i] = create_driver_stream(0), &gates[i]);
    for (size_t i = COUNT_OF(gates); i-- > 0;) {
        ASSERT_RETURNS(CUDA_ERROR_NOT_READY, cuStreamQuery(streams[i]));
        post_semaphore(&gates[i]);
        ASSERT_SUCCESS(cuStreamSynchronize(streams[i]));
    }
}

static void store_status(CUstream stream, CUresult status, void *out)
{
    (void)stream;
    *(CUresult *)out = status;
}

TEST(an_injected_fault_is_stream_ordered_and_persists_after_reset)
{
    CUresult (*fault)(CUstream) =
        (CUresult(*)(CUstream))look_up_function("cuEmulatorFault", 12000, 0);
    CUresult status = CUDA_SUCCESS;
    CUdeviceptr block;
    sem_t gate;
    activate_primary_context(0);
    block_stream(NULL, &gate);
    ASSERT_SUCCESS(fault(NULL));
    ASSERT_SUCCESS(cuStreamAddCallback(NULL, store_status, &status, 0));
    ASSERT_SUCCESS(cuMemAlloc(&block, 1));
    post_semaphore(&gate);
    ASSERT_RETURNS(CUDA_ERROR_ILLEGAL_ADDRESS, cuCtxSynchronize());
    ASSERT_RETURNS(CUDA_ERROR_ILLEGAL_ADDRESS, cuMemAlloc(&block, 1));
    activate_primary_context(1);
    ASSERT_SUCCESS(cuMemAlloc(&block, 1));
    ASSERT_SUCCESS(cuDevicePrimaryCtxReset(0));
    ASSERT_RETURNS(CUDA_ERROR_ILLEGAL_ADDRESS, status);
    ASSERT_RETURNS(CUDA_ERROR_ILLEGAL_ADDRESS, cuDevicePrimaryCtxRetain(&(CUcontext){NULL}, 0));
}

TEST(a_graph_that_references_freed_memory_faults)
{
    CUgraph graph;
    CUgraphExec executable;
    activate_primary_context(0);
    CUstream stream = create_driver_stream(0);
    const CUdeviceptr block = allocate_device_memory(8);
    ASSERT_SUCCESS(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    ASSERT_SUCCESS(cuMemcpyAsync(block, (uintptr_t)&graph, 1, stream));
    ASSERT_SUCCESS(cuStreamEndCapture(stream, &graph));
    ASSERT_SUCCESS(cuGraphInstantiate(&executable, graph, 0));
    ASSERT_SUCCESS(cuMemFree(block));
    ASSERT_SUCCESS(cuGraphLaunch(executable, stream));
    ASSERT_RETURNS(CUDA_ERROR_ILLEGAL_ADDRESS, cuStreamSynchronize(stream));
}

TEST(an_executables_memory_stays_on_its_device)
{
    CUgraph graph;
    CUgraphExec executable;
    CUgraphNode copy_node, fill_node;
    setenv("OPENCUDART_EMULATE", "2", 1);
    activate_primary_context(1);
    const CUdeviceptr foreign = allocate_device_memory(8);
    CUcontext context = activate_primary_context(0);
    CUDA_MEMSET_NODE_PARAMS fill = {allocate_device_memory(8), .elementSize = 1, .width = 8,
                                    .height = 1};
    CUDA_MEMCPY3D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                          .srcDevice = fill.dst,
                          .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                          .dstDevice = allocate_device_memory(8),
                          .WidthInBytes = 8,
                          .Height = 1,
                          .Depth = 1};
    ASSERT_SUCCESS(cuGraphCreate(&graph, 0));
    ASSERT_SUCCESS(cuGraphAddMemcpyNode(&copy_node, graph, NULL, 0, &copy, context));
    ASSERT_SUCCESS(cuGraphAddMemsetNode(&fill_node, graph, NULL, 0, &fill, context));
    ASSERT_SUCCESS(cuGraphInstantiate(&executable, graph, 0));
    ASSERT_SUCCESS(cuMemFree(fill.dst));
    copy.srcDevice = fill.dst = foreign;
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE,
                   cuGraphExecMemcpyNodeSetParams(executable, copy_node, &copy, context));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE,
                   cuGraphExecMemsetNodeSetParams(executable, fill_node, &fill, context));
    copy.srcDevice = fill.dst = allocate_device_memory(8);
    ASSERT_SUCCESS(cuGraphExecMemcpyNodeSetParams(executable, copy_node, &copy, context));
    ASSERT_SUCCESS(cuGraphExecMemsetNodeSetParams(executable, fill_node, &fill, context));
}

static void *post_after_delay(void *gate)
{
    usleep(20000);
    post_semaphore(gate);
    return NULL;
}

TEST(unregistering_waits_for_other_devices)
{
    static char host[8] = "host";
    pthread_t thread;
    sem_t gate;
    activate_primary_context(0);
    ASSERT_SUCCESS(cuMemHostRegister(host, sizeof host, 0));
    activate_primary_context(1);
    const CUdeviceptr zeros = allocate_device_memory(sizeof host);
    block_stream(NULL, &gate);
    ASSERT_SUCCESS(cuMemcpyDtoHAsync(host, zeros, sizeof host, NULL));
    activate_primary_context(0);
    ASSERT_SUCCESS(pthread_create(&thread, NULL, post_after_delay, &gate));
    ASSERT_SUCCESS(cuMemHostUnregister(host));
    ck_assert_str_eq(host, "");
    ASSERT_SUCCESS(pthread_join(thread, NULL));
}
