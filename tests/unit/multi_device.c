/* Each device has its own context, memory, kernels and variables. */
#include "registered_module.h"
#include "suite.h"

#include <cuda.h>
#include <pthread.h>
#include <stdlib.h>

/* Returns a bit for each device whose primary context is active. */
static int get_active_device_mask(void)
{
    int mask = 0;
    for (int device = 0, active; device < 2; device++) {
        ASSERT_SUCCESS(cuDevicePrimaryCtxGetState(device, &(unsigned){0}, &active));
        mask |= active << device;
    }
    return mask;
}

static int *create_device_int(int device, int value)
{
    int *number;
    ASSERT_SUCCESS(cudaSetDevice(device));
    ASSERT_SUCCESS(cudaMalloc((void **)&number, sizeof value));
    ASSERT_SUCCESS(cudaMemcpy(number, &value, sizeof value, cudaMemcpyHostToDevice));
    return number;
}

static int read_device_int(const int *number)
{
    int value;
    ASSERT_SUCCESS(cudaMemcpy(&value, number, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

static int read_variable(void)
{
    int value;
    ASSERT_SUCCESS(
        cudaMemcpyFromSymbol(&value, &variable, sizeof value, 0, cudaMemcpyDeviceToHost));
    return value;
}

static void write_variable(int value)
{
    ASSERT_SUCCESS(cudaMemcpyToSymbol(&variable, &value, sizeof value, 0, cudaMemcpyHostToDevice));
}

static void expect_launch(int kernel, int device)
{
    ASSERT_SUCCESS(code_launch(kernel, NULL));
    ck_assert_int_eq(last_launch.kernel, kernel);
    ck_assert_int_eq(last_launch.device, device);
}

/* Resets through the runtime API, or through the driver API without the runtime's knowledge. */
static void reset_device(int device, int through_driver)
{
    ASSERT_SUCCESS(cudaSetDevice(device));
    ASSERT_SUCCESS(through_driver ? (int)cuDevicePrimaryCtxReset(device) : (int)cudaDeviceReset());
}

static void use_every_fast_path(void)
{
    enum { SIZE = 16 << 20 };
    char *pageable = calloc(1, SIZE);
    void *device, *pinned;
    for (int i = 0; i < 3; i++) {
        ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
        ASSERT_SUCCESS(cudaMemcpy(device, pageable, SIZE, cudaMemcpyDefault));
        ASSERT_SUCCESS(cudaFree(device));
    }
    ASSERT_SUCCESS(cudaMallocHost(&pinned, 4 * SIZE));
    ASSERT_SUCCESS(cudaFreeHost(pinned));
    free(pageable);
}

TEST(selecting_device_1_first_leaves_device_0_without_a_context)
{
    struct cudaDeviceProp properties;
    void **module = code_register();
    ASSERT_SUCCESS(cudaGetDeviceProperties(&properties, 0));
    ck_assert_int_eq(get_active_device_mask(), 0);

    ASSERT_SUCCESS(cudaSetDevice(1));
    use_every_fast_path();
    ck_assert(__cudaInitModule(module));
    expect_launch(0, 1);
    write_variable(1);
    ASSERT_SUCCESS(cudaDeviceCanAccessPeer(&(int){0}, 1, 0));
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    ck_assert_int_eq(get_active_device_mask(), 2);

    ASSERT_SUCCESS(cudaDeviceReset());
    ck_assert_int_eq(get_active_device_mask(), 0);
    ASSERT_SUCCESS(cudaFree(NULL));
    ck_assert_int_eq(get_active_device_mask(), 2);
    __cudaUnregisterFatBinary(module);
    ck_assert_int_eq(get_active_device_mask(), 2);
}

static void *launch_on_default_device(void *unused)
{
    expect_launch(1, 0);
    return unused;
}

TEST(each_thread_has_its_own_device)
{
    pthread_t other;
    code_register();
    ASSERT_SUCCESS(cudaSetDevice(1));
    ASSERT_SUCCESS(pthread_create(&other, NULL, launch_on_default_device, NULL));
    ASSERT_SUCCESS(pthread_join(other, NULL));
    expect_launch(1, 1);
}

TEST_LOOP(resetting_one_device_does_not_affect_the_other, 0, 4)
{
    const int reset_ordinal = _i % 2, surviving_ordinal = !reset_ordinal;
    int *stale_pointer = create_device_int(reset_ordinal, 1),
        *number = create_device_int(surviving_ordinal, 2), *pinned;
    cudaStream_t stream;
    cudaEvent_t event;
    ASSERT_SUCCESS(cudaMallocHost((void **)&pinned, 64 << 20));
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    ASSERT_SUCCESS(cudaEventCreate(&event));

    reset_device(reset_ordinal, _i / 2);
    ASSERT_SUCCESS(cudaSetDevice(surviving_ordinal));
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaFree(stale_pointer));
    ASSERT_SUCCESS(cudaMemcpyAsync(pinned, number, sizeof *number, cudaMemcpyDeviceToHost, stream));
    ASSERT_SUCCESS(cudaEventRecord(event, stream));
    ASSERT_SUCCESS(cudaEventSynchronize(event));
    ck_assert_int_eq(*pinned, 2);
    ASSERT_SUCCESS(cudaFreeHost(pinned));
    ck_assert_int_eq(get_active_device_mask(), 1 << surviving_ordinal);
}

TEST_LOOP(peer_copies_succeed_with_or_without_peer_access, 0, 2)
{
    int *first = create_device_int(0, 1), *second = create_device_int(1, 2),
        *third = create_device_int(1, 3);
    const struct cudaMemcpy3DPeerParms copy_3d = {.srcPtr = {third, 4, 4, 1},
                                                  .srcDevice = 1,
                                                  .dstPtr = {first, 4, 4, 1},
                                                  .extent = {4, 1, 1}};
    if (_i)
        ASSERT_SUCCESS(cudaDeviceEnablePeerAccess(0, 0));
    ASSERT_SUCCESS(cudaMemcpyPeer(second, 1, first, 0, sizeof *first));
    ck_assert_int_eq(read_device_int(second), 1);
    ASSERT_SUCCESS(cudaMemcpy3DPeer(&copy_3d));
    ck_assert_int_eq(read_device_int(first), 3);
    ASSERT_SUCCESS(cudaMemcpyPeerAsync(first, 0, second, 1, sizeof *first, NULL));
    ck_assert_int_eq(read_device_int(first), 1);
    ASSERT_SUCCESS(cudaMemcpy(third, first, sizeof *first, cudaMemcpyDefault));
    ck_assert_int_eq(read_device_int(third), 1);
    ASSERT_RETURNS(cudaErrorInvalidDevice, cudaMemcpyPeer(second, 2, first, 0, sizeof *first));
}

TEST_LOOP(each_device_has_its_own_kernels_and_variables, 0, 2)
{
    code_register();
    for (int i = 0; i < 4; i++) {
        ASSERT_SUCCESS(cudaSetDevice(i % 2));
        expect_launch(i / 2, i % 2);
        ck_assert_int_eq(read_variable(), i < 2 ? 0 : 10 + i - 2);
        write_variable(10 + i);
    }
    reset_device(0, _i);
    expect_launch(0, 0);
    ck_assert_int_eq(read_variable(), 0);
    ASSERT_SUCCESS(cudaSetDevice(1));
    expect_launch(0, 1);
    ck_assert_int_eq(read_variable(), 13);
    ck_assert_int_eq(loaded_library_count, 1);
}

TEST(each_device_has_its_own_function_attributes)
{
    struct cudaFuncAttributes attributes;
    code_register();
    for (int device = 0; device < 2; device++)
        ASSERT_SUCCESS(
            cudaSetDevice(device) ||
            cudaFuncSetAttribute(kernels, cudaFuncAttributeMaxDynamicSharedMemorySize, device));
    for (int device = 0; device < 2; device++) {
        ASSERT_SUCCESS(cudaSetDevice(device) || cudaFuncGetAttributes(&attributes, kernels));
        ck_assert_int_eq(attributes.maxDynamicSharedSizeBytes, device);
    }
}

TEST(a_user_context_has_its_own_kernels_and_variables)
{
    CUcontext context;
    code_register();
    ASSERT_SUCCESS(cudaSetDevice(0));
    for (int generation = 0; generation < 2; generation++) {
        ASSERT_SUCCESS(cuCtxCreate(&context, NULL, 0, 1));
        expect_launch(0, 1);
        ck_assert_int_eq(read_variable(), 0);
        write_variable(5);
        ASSERT_SUCCESS(cuCtxDestroy(context));
    }
    expect_launch(0, 0);
    ck_assert_int_eq(get_active_device_mask(), 1);
}

#if OPENCUDART_MAJOR == 13
TEST(a_kernel_runs_on_the_device_of_its_stream)
{
    cudaStream_t stream;
    code_register();
    ASSERT_SUCCESS(cudaSetDevice(1));
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    ASSERT_SUCCESS(cudaSetDevice(0));
    ASSERT_SUCCESS(code_launch(3, stream));
    ck_assert(last_launch.kernel == 3 && last_launch.device == 1);
    ck_assert_int_eq(rejected_launch_count, 0);
}

/* Under compute-sanitizer no launch may be rejected, since it would report that. */
TEST_LOOP(a_kernel_runs_in_another_context_of_the_only_device, 0, 2)
{
    CUcontext context;
    cudaStream_t stream;
    setenv("CUDA_VISIBLE_DEVICES", "0", 1);
    if (_i)
        setenv("NV_SANITIZER_INJECTION_PORT_BASE", "49152", 1);
    code_register();
    ASSERT_SUCCESS(cudaSetDevice(0) || cuCtxCreate(&context, NULL, 0, 0));
    ASSERT_SUCCESS(cudaStreamCreate(&stream) || cuCtxPopCurrent(NULL));
    ASSERT_SUCCESS(code_launch(3, stream));
    ck_assert(last_launch.kernel == 3 && last_launch.count == 1);
    ck_assert_int_eq(rejected_launch_count, !_i);
}
#endif
