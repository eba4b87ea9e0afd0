/* Functions that need a driver newer than CUDA 13.0, or a GPU under memory pressure. */
#include "call_recorder.h"

#define DECLARE_PTSZ_VARIANT(base) extern __typeof__(base) base##_ptsz
DECLARE_PTSZ_VARIANT(cudaLaunchHostFunc_v2);
DECLARE_PTSZ_VARIANT(cudaMemcpyWithAttributesAsync);
DECLARE_PTSZ_VARIANT(cudaMemcpy3DWithAttributesAsync);
DECLARE_PTSZ_VARIANT(cudaMemcpyBatchAsync);
DECLARE_PTSZ_VARIANT(cudaMemcpy3DBatchAsync);

/* The mocks record cudaStreamPerThread as stream 2. */
#define A HANDLE(11)
#define B HANDLE(12)
#define C HANDLE(13)
#define D HANDLE(14)

static int driver_version = 13020;

/* The mocks identify an operation by its width. */
static struct cudaMemcpy3DBatchOp operations[3] = {{.extent.width = 11}};

MOCK(cuDriverGetVersion)(int *version)
{
    *version = driver_version;
    return CUDA_SUCCESS;
}

static void host_function(void *data)
{
    record_call("called with %u ", HANDLE_ID(data));
}

MOCK(cuLaunchHostFunc)(CUstream stream, CUhostFn function, void *data, unsigned mode)
{
    function(data);
    return record_call("on %u in mode %u", HANDLE_ID(stream), mode);
}

TEST(host_function_modes_are_forwarded)
{
    ASSERT_FORWARDS("called with 11 on 0 in mode 1",
                    cudaLaunchHostFunc_v2(NULL, host_function, A, cudaHostTaskSpinWait));
    ASSERT_FORWARDS("called with 12 on 2 in mode 0",
                    cudaLaunchHostFunc_v2_ptsz(NULL, host_function, B, cudaHostTaskBlocking));
}

MOCK(cuMemcpyWithAttributesAsync)
(CUdeviceptr to, CUdeviceptr from, size_t size, void *attributes, CUstream stream)
{
    return record_call("%llu %llu %zu %u on %u", to, from, size, HANDLE_ID(attributes),
                       HANDLE_ID(stream));
}

MOCK(cuMemcpy3DWithAttributesAsync)
(CUDA_MEMCPY3D_BATCH_OP *operation, unsigned long long flags, CUstream stream)
{
    return record_call("%zu %llu on %u", operation->extent.width, flags, HANDLE_ID(stream));
}

TEST(copy_attributes_are_forwarded)
{
    ASSERT_FORWARDS("11 12 7 13 on 14", cudaMemcpyWithAttributesAsync(A, B, 7, C, D));
    ASSERT_FORWARDS("11 12 7 13 on 2", cudaMemcpyWithAttributesAsync_ptsz(A, B, 7, C, NULL));
    ASSERT_FORWARDS("11 5 on 12", cudaMemcpy3DWithAttributesAsync(operations, 5, B));
    ASSERT_FORWARDS("11 5 on 2", cudaMemcpy3DWithAttributesAsync_ptsz(operations, 5, NULL));
}

MOCK(cuMemcpyBatchAsync)
(void **to, void **from, const size_t *sizes, size_t count, void *attributes,
 void *attribute_indices, size_t attribute_count, CUstream stream)
{
    return record_call("%u %u %zu %zu %u %u %zu on %u", HANDLE_ID(*to), HANDLE_ID(*from), *sizes,
                       count, HANDLE_ID(attributes), HANDLE_ID(attribute_indices), attribute_count,
                       HANDLE_ID(stream));
}

MOCK(cuMemcpy3DBatchAsync)
(size_t count, CUDA_MEMCPY3D_BATCH_OP *operation, unsigned long long flags, CUstream stream)
{
    return record_call("%zu %zu %llu on %u", count, operation->extent.width, flags,
                       HANDLE_ID(stream));
}

TEST(batch_ptsz_variants_use_the_per_thread_stream)
{
    void *to = A;
    const void *from = B;
    const size_t size = 9;
    ASSERT_FORWARDS("11 12 9 1 13 14 3 on 2",
                    cudaMemcpyBatchAsync_ptsz(&to, &from, &size, 1, C, D, 3, NULL));
    ASSERT_FORWARDS("3 11 5 on 2", cudaMemcpy3DBatchAsync_ptsz(3, operations, 5, NULL));
}

MOCK(cuDevSmResourceSplit)
(void *groups, unsigned count, const void *input, void *remainder, unsigned flags, void *parameters)
{
    return record_call("%u %u %u %u %u %u", HANDLE_ID(groups), count, HANDLE_ID(input),
                       HANDLE_ID(remainder), flags, HANDLE_ID(parameters));
}

TEST(resources_split_into_groups)
{
    ASSERT_FORWARDS("11 3 12 13 5 14", cudaDevSmResourceSplit(A, 3, B, C, 5, D));
}

MOCK(cuKernelGetFunction)(CUfunction *function, CUkernel kernel)
{
    *function = kernel == A ? B : NULL;
    return CUDA_SUCCESS;
}

MOCK(cuFuncGetParamCount)(CUfunction function, size_t *count)
{
    *count = 4;
    return record_call("%u", HANDLE_ID(function));
}

TEST(parameters_are_counted_for_the_kernels_function)
{
    size_t count = 0;
    ASSERT_FORWARDS("12", cudaFuncGetParamCount(A, &count));
    ck_assert_uint_eq(count, 4);
}

/* The older driver's cuLaunchHostFunc has the same lookup name, and must not be called instead of
 * the new variant. */
TEST(an_older_driver_is_not_called)
{
    const cudaError_t expected = cudaErrorCallRequiresNewerDriver;
    driver_version = 13000;
    ASSERT_NOT_FORWARDED(expected,
                         cudaLaunchHostFunc_v2(NULL, host_function, NULL, cudaHostTaskBlocking));
    ASSERT_NOT_FORWARDED(expected, cudaMemcpyWithAttributesAsync(A, B, 7, C, NULL));
    ASSERT_NOT_FORWARDED(expected, cudaMemcpy3DWithAttributesAsync(operations, 0, NULL));
    ASSERT_NOT_FORWARDED(expected, cudaDevSmResourceSplit(A, 3, B, C, 0, D));
    ASSERT_NOT_FORWARDED(expected, cudaFuncGetParamCount(A, &(size_t){0}));
    ASSERT_SUCCESS(cudaDeviceSynchronize());
}

MOCK(cuDeviceRegisterAsyncNotification)
(CUdevice device, CUasyncCallback callback, void *data, CUasyncCallbackHandle *handle)
{
    callback(&(CUasyncNotificationInfo){CU_ASYNC_NOTIFICATION_TYPE_OVER_BUDGET, {{4096}}}, data, B);
    return RECORD_CREATION(handle, "on device %d", device);
}

static void on_notification(cudaAsyncNotificationInfo_t *info, void *data,
                            cudaAsyncCallbackHandle_t handle)
{
    ck_assert_int_eq(info->type, cudaAsyncNotificationTypeOverBudget);
    record_call("%llu over, %u %u ", info->info.overBudget.bytesOverBudget, HANDLE_ID(data),
                HANDLE_ID(handle));
}

TEST(notifications_reach_the_callback)
{
    ASSERT_CREATES("4096 over, 11 12 on device 1",
                   cudaDeviceRegisterAsyncNotification(1, on_notification, A, OUTPUT));
    ASSERT_NOT_FORWARDED(cudaErrorInvalidValue,
                         cudaDeviceRegisterAsyncNotification(1, on_notification, A, NULL));
}
