/* The driver calls for launches, attributes and occupancy of a registered kernel. */
#include "call_recorder.h"
#include "compiler_abi.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { KERNEL = 11, FUNCTION = 12 };
static const char kernel, unregistered_kernel;
static const dim3 grid = {1, 2, 3}, block = {4, 5, 6};
static cudaLaunchConfig_t config = {{1, 2, 3}, {4, 5, 6}, 7, NULL, HANDLE(8), 9};

#define BY_MAJOR(for_12, for_13) (OPENCUDART_MAJOR == 12 ? (for_12) : (for_13))
#define MOCK_HANDLE_GETTER(name, handle)  \
    MOCK(name)(void **result_pointer)     \
    {                                     \
        *result_pointer = HANDLE(handle); \
        return CUDA_SUCCESS;              \
    }
MOCK_HANDLE_GETTER(cuLibraryLoadData, 10)
MOCK_HANDLE_GETTER(cuLibraryGetKernel, KERNEL)
MOCK_HANDLE_GETTER(cuKernelGetFunction, FUNCTION)

/* clang-format off */
/* The headers of a fat binary with code for sm_75, and PTX for compute_90a. */
static const _Alignas(8) uint32_t images[] = {0xba55ed50, 16 << 16 | 1, 128, 0,
    2, 64, 0, 0, 0, 0, 0, 75, 0, 0, 0, 0, 0, 0, 0, 0,
    1, 64, 0, 0, 0, 0, 0, 90, 0, 0, 1 << 20, 0, 0, 0, 0, 0};
/* clang-format on */
static const struct {
    uint32_t magic, version;
    const void *images;
} wrapper = {0x466243b1, 1, images};

static void register_kernel(void)
{
    __cudaRegisterFunction(__cudaRegisterFatBinary(&wrapper), &kernel, NULL, "kernel", -1, NULL,
                           NULL, NULL, NULL, NULL);
}

#define MOCK_LAUNCH(name)                                                                          \
    MOCK(name)                                                                                     \
    (void *function, unsigned x, unsigned y, unsigned z, unsigned i, unsigned j, unsigned k,       \
     unsigned shared, CUstream stream, void **arguments)                                           \
    {                                                                                              \
        return record_call(#name " %u %u%u%u %u%u%u %u %u %u", HANDLE_ID(function), x, y, z, i, j, \
                           k, shared, HANDLE_ID(stream), HANDLE_ID(arguments));                    \
    }
MOCK_LAUNCH(cuLaunchKernel)
MOCK_LAUNCH(cuLaunchCooperativeKernel)

static CUresult record_config(const void *function, const CUlaunchConfig *c)
{
    return record_call("%u %u%u%u %u%u%u %u %u %u", HANDLE_ID(function), c->gridDimX, c->gridDimY,
                       c->gridDimZ, c->blockDimX, c->blockDimY, c->blockDimZ, c->sharedMemBytes,
                       HANDLE_ID(c->attrs), c->numAttrs);
}

MOCK(cuLaunchKernelEx)(const CUlaunchConfig *c, void *function, void **arguments)
{
    record_call("%u %u: ", HANDLE_ID(c->hStream), HANDLE_ID(arguments));
    return record_config(function, c);
}

TEST(launches)
{
    register_kernel();
    ASSERT_FORWARDS("cuLaunchKernel 12 123 456 7 2 9",
                    cudaLaunchKernel(&kernel, grid, block, HANDLE(9), 7, cudaStreamPerThread));
    ASSERT_FORWARDS(
        "cuLaunchCooperativeKernel 12 123 456 7 1 9",
        cudaLaunchCooperativeKernel(&kernel, grid, block, HANDLE(9), 7, cudaStreamLegacy));
    ASSERT_FORWARDS("0 5: 12 123 456 7 8 9", cudaLaunchKernelExC(&config, &kernel, HANDLE(5)));
    ASSERT_NOT_FORWARDED(cudaErrorInvalidValue, cudaLaunchKernelExC(NULL, &kernel, NULL));
    ASSERT_NOT_FORWARDED(cudaErrorInvalidDeviceFunction,
                         cudaLaunchKernel(NULL, grid, block, NULL, 0, NULL));
}

TEST(invalid_dimensions_return_the_major_versions_error)
{
    const cudaError_t expected = BY_MAJOR(cudaErrorInvalidConfiguration, cudaErrorInvalidValue);
    register_kernel();
    mock_result = CUDA_ERROR_INVALID_VALUE;
    ASSERT_RETURNS(expected, cudaLaunchKernel(&kernel, (dim3){1, 0, 1}, block, NULL, 0, NULL));
    ASSERT_RETURNS(expected, cudaLaunchKernel(&kernel, grid, (dim3){64, 32, 1}, NULL, 0, NULL));
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaLaunchKernel(&kernel, grid, block, NULL, 0, NULL));
}

MOCK(cuFuncGetAttribute)(int *value, int attribute)
{
    *value = 100 + attribute;
    return CUDA_SUCCESS;
}

MOCK(cuKernelGetAttribute)(int *value, int attribute)
{
    *value = 200 + attribute;
    return CUDA_SUCCESS;
}

/* A cudaKernel_t is accepted in place of a host address. */
TEST_LOOP(attributes_are_read, 0, 2)
{
    struct cudaFuncAttributes a;
    register_kernel();
    ASSERT_SUCCESS(cudaFuncGetAttributes(&a, _i ? HANDLE(KERNEL) : &kernel));
    ck_assert_int_eq(a.numRegs, 100 + CU_FUNC_ATTRIBUTE_NUM_REGS);
    ck_assert_int_eq(a.localSizeBytes, 100 + CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
    ck_assert_int_eq(a.preferredShmemCarveout,
                     BY_MAJOR(100, 200) + CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
}

#define MOCK_SETTER(name)                                               \
    MOCK(name)(void *function, int value)                               \
    {                                                                   \
        return record_call(#name " %u %d", HANDLE_ID(function), value); \
    }
MOCK_SETTER(cuFuncSetCacheConfig)
MOCK_SETTER(cuFuncSetSharedMemConfig)

MOCK(cuFuncSetAttribute)(void *function, int attribute, int value)
{
    return record_call("%u %d %d", HANDLE_ID(function), attribute, value);
}

MOCK(cuKernelSetAttribute)(int attribute, int value, void *handle, CUdevice device)
{
    return record_call("%u %d %d on %d", HANDLE_ID(handle), attribute, value, device);
}

TEST(attributes_are_set)
{
    const enum cudaFuncAttribute shared = cudaFuncAttributeMaxDynamicSharedMemorySize;
    register_kernel();
    ASSERT_SUCCESS(cudaSetDevice(1));
    ASSERT_FORWARDS(BY_MAJOR("12 8 5", "11 8 5 on 1"), cudaFuncSetAttribute(&kernel, shared, 5));
    ASSERT_FORWARDS("11 8 5 on 0", cudaKernelSetAttributeForDevice(HANDLE(KERNEL), shared, 5, 0));
    ASSERT_FORWARDS("cuFuncSetCacheConfig 12 2",
                    cudaFuncSetCacheConfig(&kernel, cudaFuncCachePreferL1));
    ASSERT_FORWARDS("cuFuncSetSharedMemConfig 12 1",
                    cudaFuncSetSharedMemConfig(&kernel, cudaSharedMemBankSizeFourByte));
}

MOCK(cuFuncGetName)(void **name, void *function)
{
    return RECORD_CREATION(name, "%u", HANDLE_ID(function));
}

MOCK(cuFuncGetParamInfo)(void *function, size_t index, void *offset, void *size)
{
    return record_call("%u %zu %u %u", HANDLE_ID(function), index, HANDLE_ID(offset),
                       HANDLE_ID(size));
}

TEST(handles_names_and_parameters)
{
    register_kernel();
    ASSERT_SUCCESS(cudaGetKernel(OUTPUT, &kernel));
    ASSERT_HANDLE_EQUAL(output_handle, KERNEL);
    ASSERT_SUCCESS(cudaGetFuncBySymbol(OUTPUT, &kernel));
    ASSERT_HANDLE_EQUAL(output_handle, FUNCTION);
    ASSERT_NOT_FORWARDED(cudaErrorInvalidDeviceFunction,
                         cudaGetKernel(OUTPUT, &unregistered_kernel));
    ASSERT_CREATES("12", cudaFuncGetName(OUTPUT, &kernel));
    ASSERT_FORWARDS("12 3 4 5", cudaFuncGetParamInfo(&kernel, 3, HANDLE(4), HANDLE(5)));
}

MOCK(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)
(void *count, void *function, int threads, size_t shared, unsigned flags)
{
    return record_call("%u %u %d %zu %u", HANDLE_ID(count), HANDLE_ID(function), threads, shared,
                       flags);
}

MOCK(cuOccupancyAvailableDynamicSMemPerBlock)
(void *size, void *function, int count, int threads)
{
    return record_call("%u %u %d %d", HANDLE_ID(size), HANDLE_ID(function), count, threads);
}

#define MOCK_CLUSTER_QUERY(name, label)                                       \
    MOCK(name)(void *result_pointer, void *function, const CUlaunchConfig *c) \
    {                                                                         \
        record_call(label " %u: ", HANDLE_ID(result_pointer));                \
        return record_config(function, c);                                    \
    }
MOCK_CLUSTER_QUERY(cuOccupancyMaxActiveClusters, "count")
MOCK_CLUSTER_QUERY(cuOccupancyMaxPotentialClusterSize, "size")

TEST(occupancy)
{
    void *result_pointer = HANDLE(3);
    register_kernel();
    ASSERT_FORWARDS("3 12 4 5 0",
                    cudaOccupancyMaxActiveBlocksPerMultiprocessor(result_pointer, &kernel, 4, 5));
    ASSERT_FORWARDS("3 12 4 5 1", cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
                                      result_pointer, &kernel, 4, 5, 1));
    ASSERT_FORWARDS("3 12 4 5",
                    cudaOccupancyAvailableDynamicSMemPerBlock(result_pointer, &kernel, 4, 5));
    ASSERT_FORWARDS("count 3: 12 123 456 7 8 9",
                    cudaOccupancyMaxActiveClusters(result_pointer, &kernel, &config));
    ASSERT_FORWARDS("size 3: 12 123 456 7 8 9",
                    cudaOccupancyMaxPotentialClusterSize(result_pointer, &kernel, &config));
}

static const struct launch_failure {
    CUresult result;
    dim3 grid, block;
    size_t shared;
    const char *reason;
} launch_failures[] = {
    {CUDA_ERROR_INVALID_VALUE, {1, 0, 1}, {1, 1, 1}, 0, "the grid's y is 0"},
    {CUDA_ERROR_INVALID_VALUE, {1, 1, 1}, {64, 32, 1}, 0, "2048 threads a block, and this device"},
    {CUDA_ERROR_INVALID_VALUE, {1, 1, 1}, {1, 1, 1}, 1 << 20, "shared memory, and this device"},
    {CUDA_ERROR_INVALID_VALUE, {1, 1, 1}, {1, 1, 1}, 200, "this kernel allows 108 until"},
    {CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, {1, 1, 1}, {101, 1, 1}, 0, "launch bounds allow 100"},
    {CUDA_ERROR_NO_BINARY_FOR_GPU, {1, 1, 1}, {1, 1, 1}, 0, "built for sm_75, compute_90a, and"},
};

TEST_LOOP(a_rejected_launch_is_explained, 0, COUNT_OF(launch_failures))
{
    const struct launch_failure *r = &launch_failures[_i];
    const int saved_stderr = dup(STDERR_FILENO);
    char message[512] = "";
    ASSERT_SUCCESS(setenv("OPENCUDART_EXPLAIN", "1", 1));
    register_kernel();
    mock_result = r->result;
    dup2(memfd_create("messages", 0), STDERR_FILENO);
    ck_assert_int_ne(cudaLaunchKernel(&kernel, r->grid, r->block, NULL, r->shared, NULL), 0);
    ck_assert_int_gt(pread(STDERR_FILENO, message, sizeof message - 1, 0), 0);
    dup2(saved_stderr, STDERR_FILENO);
    ck_assert_msg(strstr(message, r->reason), "%s", message);
}

#if OPENCUDART_MAJOR == 12
MOCK(cuLaunchCooperativeKernelMultiDevice)
(const CUDA_LAUNCH_PARAMS *launches, unsigned count, unsigned flags)
{
    for (const CUDA_LAUNCH_PARAMS *l = launches; l < launches + count; l++) {
        CUdevice device;
        ASSERT_SUCCESS(cuStreamGetDevice(l->hStream, &device));
        record_call("%u %u %u %u on %d; ", HANDLE_ID(l->function), l->gridDimZ, l->blockDimX,
                    l->sharedMemBytes, device);
    }
    return record_call("%u", flags);
}

TEST(a_multi_device_launch_preserves_the_current_device)
{
    struct cudaLaunchParams launches[2];
    int device;
    register_kernel();
    for (device = 2; device--;) {
        launches[device] = (struct cudaLaunchParams){(void *)&kernel, grid, block, NULL, 7, NULL};
        ASSERT_SUCCESS(cudaSetDevice(device) || cudaStreamCreate(&launches[device].stream));
    }
    ASSERT_FORWARDS("12 3 4 7 on 0; 12 3 4 7 on 1; 1",
                    cudaLaunchCooperativeKernelMultiDevice(launches, 2, 1));
    ASSERT_SUCCESS(cudaGetDevice(&device) || device);
    ASSERT_NOT_FORWARDED(cudaErrorInvalidValue,
                         cudaLaunchCooperativeKernelMultiDevice(launches, 3, 0));
}
#endif
