/* The last error, error names and strings, and the runtime after a failed initialization, a fork or
 * a fault. */
#include "context_binding.h"

#include <stdlib.h>

static bool driver_has_started(void)
{
    int count;
    return cuDeviceGetCount(&count) == CUDA_SUCCESS;
}

static void print_versions(void)
{
    int version = 0, drivers = -1;
    PRINT_VALUE(cudaRuntimeGetVersion(&version));
    PRINT_VALUE(version / 1000);
    PRINT_VALUE(cudaDriverGetVersion(&version));
    ASSERT_SUCCESS(cuDriverGetVersion(&drivers));
    PRINT_VALUE(version == drivers);
}

static void set_error_and_exit(void *unused)
{
    (void)unused;
    PRINT_VALUE(cudaPeekAtLastError());
    PRINT_VALUE(cudaGetDevice(NULL));
}

static void test_last_error(void)
{
    int device;
    PRINT_VALUE(cudaSetDevice(-1));
    PRINT_VALUE(cudaGetDevice(&device));
    run_in_thread(set_error_and_exit, NULL);
    PRINT_VALUE(cudaDeviceReset());
    PRINT_VALUE(cudaPeekAtLastError());
    PRINT_VALUE(cudaPeekAtLastError());
    PRINT_VALUE(cudaGetDeviceCount(NULL));
    PRINT_VALUE(cudaGetLastError());
    PRINT_VALUE(cudaGetLastError());
    PRINT_CALL(cudaDriverGetVersion(NULL));
    PRINT_CALL(cudaRuntimeGetVersion(NULL));
}

static void print_error_names(void)
{
    /* Codes 10 and 917 are new in 13.2, which our libcudart.so.13 also supports. */
    for (int code = -1; code <= cudaErrorApiFailureBase; code++)
        if (code != 10 && code != 917 && strncmp(cudaGetErrorName(code), "cuda", 4) == 0)
            printf("%d is %s\n", code, cudaGetErrorName(code));
    puts(cudaGetErrorName(12345));
    puts(cudaGetErrorString(12345));
    puts(cudaGetErrorString(cudaSuccess));
}

static void query_versions(void *unused)
{
    int version;
    (void)unused;
    ASSERT_SUCCESS(cudaRuntimeGetVersion(&version));
    PRINT_VALUE(driver_has_started());
    ASSERT_SUCCESS(cudaDriverGetVersion(&version));
    PRINT_VALUE(driver_has_started());
}

SCENARIO(codes)
{
    print_child_status(query_versions, NULL);
    PRINT_VALUE(driver_has_started());
    PRINT_VALUE(cudaGetLastError());
    PRINT_VALUE(driver_has_started());
    print_context_binding();
    print_error_names();
    print_versions();
    test_last_error();
}

static void print_common_calls(void *unused)
{
    (void)unused;
    struct cudaDeviceProp properties = {0};
    int value = -7;
    unsigned flags;
    char id[16];
    PRINT_VALUE(cudaPeekAtLastError());
    PRINT_CALL(cudaGetDeviceCount(&value));
    PRINT_VALUE(value > 0 ? 1 : value);
    PRINT_CALL(cudaGetDeviceCount(NULL));
    PRINT_CALL(cudaGetDeviceProperties(&properties, 0));
    PRINT_VALUE(properties.warpSize);
    PRINT_CALL(cudaChooseDevice(&value, &properties));
    PRINT_CALL(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
    PRINT_CALL(cudaDeviceGetPCIBusId(id, sizeof id, 0));
    PRINT_CALL(cudaDeviceCanAccessPeer(&value, 0, 0));
    PRINT_CALL(cudaGetDevice(&value));
    PRINT_CALL(cudaGetDevice(NULL));
    PRINT_CALL(cudaSetDevice(0));
    PRINT_CALL(cudaSetDevice(-1));
    PRINT_CALL(cudaInitDevice(0, 0, 0));
    PRINT_CALL(cudaSetValidDevices(NULL, 0));
    PRINT_CALL(cudaGetDeviceFlags(&flags));
    PRINT_CALL(cudaSetDeviceFlags(0));
    PRINT_CALL(cudaDeviceSynchronize());
    PRINT_CALL(cudaStreamQuery(NULL));
    PRINT_VALUE(cudaGetLastError());
    print_versions();
    PRINT_CALL(cudaDeviceReset());
}

SCENARIO(no_visible_device)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    print_common_calls(NULL);
}

SCENARIO(forked)
{
    int count;
    ASSERT_SUCCESS(cudaGetDeviceCount(&count));
    print_child_status(print_common_calls, NULL);
    ASSERT_SUCCESS(cudaSetDevice(0));
    PRINT_VALUE(cudaSetDevice(-1));
    print_child_status(print_common_calls, NULL);
    PRINT_CALL(cudaDeviceSynchronize());
}

/* The first fork happens after the driver has created its threads and locks. */
GPU_SCENARIO(forked_from_a_context)
{
    ASSERT_SUCCESS(cudaSetDevice(0));
    print_child_status(print_common_calls, NULL);
    PRINT_CALL(cudaDeviceSynchronize());
}

static void print_driver_error_strings(void)
{
    const char *text;
    for (int code = 0; code <= cudaErrorUnknown; code++)
        if (strncmp(cudaGetErrorName(code), "cuda", 4) == 0 && !cuGetErrorString(code, &text))
            printf("%d: %s\n", code, cudaGetErrorString(code));
}

static void launch_faulting_kernel(void)
{
    static const char code[] = ".version 7.0\n.target sm_70\n.address_size 64\n"
                               ".visible .entry fault() {\n"
                               ".reg .u64 a; mov.u64 a, 8; st.global.u32 [a], 1; ret; }\n";
    CUmodule module;
    CUfunction function;
    ASSERT_SUCCESS(cuModuleLoadData(&module, code));
    ASSERT_SUCCESS(cuModuleGetFunction(&function, module, "fault"));
    ASSERT_SUCCESS(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
}

static void print_handle_calls(cudaStream_t stream, cudaEvent_t event)
{
    size_t limit;
    unsigned flags;
    int least, greatest;
    cudaMemPool_t pool;
    PRINT_CALL(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
    PRINT_CALL(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    PRINT_CALL(cudaDeviceGetDefaultMemPool(&pool, 0));
    PRINT_CALL(cudaStreamGetFlags(stream, &flags));
    PRINT_CALL(cudaStreamSynchronize(stream));
    PRINT_CALL(cudaEventQuery(event));
    PRINT_CALL(cudaEventDestroy(event));
    PRINT_CALL(cudaStreamDestroy(stream));
}

UNRECORDED_SCENARIO(faulted_with_blocks_to_reuse)
{
    enum { SIZE = 3 << 20 };
    void *device, *pinned;
    for (int i = 0; i < 3; i++)
        ASSERT_SUCCESS(cudaMalloc(&device, SIZE) || cudaMallocHost(&pinned, SIZE) ||
                       cudaFree(device) || cudaFreeHost(pinned));
    launch_faulting_kernel();
    PRINT_CALL(cudaDeviceSynchronize());
    PRINT_CALL(cudaMalloc(&device, SIZE));
    PRINT_CALL(cudaMallocHost(&pinned, SIZE));
}

GPU_SCENARIO(error_strings)
{
    print_driver_error_strings();
}

UNRECORDED_SCENARIO(faulted)
{
    cudaStream_t stream;
    cudaEvent_t event;
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    ASSERT_SUCCESS(cudaEventCreate(&event));
    launch_faulting_kernel();
    PRINT_CALL(cudaDeviceSynchronize());
    PRINT_VALUE(cudaGetLastError());
    print_handle_calls(stream, event);
    PRINT_UNBOUND_CALL(cudaSetDevice(0));
    PRINT_UNBOUND_CALL(cudaDeviceSynchronize());
    print_common_calls(NULL);
    PRINT_CALL(cudaDeviceSynchronize());
}
