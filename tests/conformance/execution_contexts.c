/* The functions of CUDA 13.1 and 13.2, except graphs. On an older driver, both libraries must
 * return the same error. */
#include "context_binding.h"

DECLARE_PER_THREAD_VARIANT(cudaStreamGetDevResource, cudaStreamGetDevResource_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaLaunchHostFunc_v2, cudaLaunchHostFunc_v2_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMemcpyWithAttributesAsync, cudaMemcpyWithAttributesAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMemcpy3DWithAttributesAsync, cudaMemcpy3DWithAttributesAsync_ptsz);

static cudaDevResource device_resource, groups[2], remainder, resource;
static cudaDevResourceDesc_t description;

/* Fills the resource with 0xff, to show which bytes a call writes. */
static cudaDevResource *poison_resource(cudaDevResource *target)
{
    return memset(target, 0xff, sizeof *target);
}

static void print_resource(const cudaDevResource *printed)
{
    printf("type %d, %d SMs, at least %d, aligned to %d, flags %d, next %s\n", (int)printed->type,
           (int)printed->sm.smCount, (int)printed->sm.minSmPartitionSize,
           (int)printed->sm.smCoscheduledAlignment, (int)printed->sm.flags,
           printed->nextResource ? "set" : "null");
}

static void get_device_resources(void)
{
    PRINT_UNBOUND_CALL(
        cudaDeviceGetDevResource(0, poison_resource(&device_resource), cudaDevResourceTypeSm));
    print_resource(&device_resource);
    PRINT_CALL(cudaDeviceGetDevResource(0, poison_resource(&resource), cudaDevResourceTypeInvalid));
    print_resource(&resource);
    PRINT_CALL(cudaDeviceGetDevResource(0, &resource, cudaDevResourceTypeWorkqueueConfig));
    PRINT_CALL(cudaDeviceGetDevResource(0, &resource, cudaDevResourceTypeWorkqueue));
    PRINT_CALL(cudaDeviceGetDevResource(0, &resource, 5));
    PRINT_CALL(cudaDeviceGetDevResource(-1, &resource, cudaDevResourceTypeSm));
    PRINT_CALL(cudaDeviceGetDevResource(99, NULL, cudaDevResourceTypeSm));
    PRINT_CALL(cudaDeviceGetDevResource(0, NULL, cudaDevResourceTypeSm));
}

static void test_split(void)
{
    unsigned count = 0;
    PRINT_UNBOUND_CALL(cudaDevSmResourceSplitByCount(NULL, &count, &device_resource, NULL, 0, 16));
    PRINT_VALUE(count);
    count = 2;
    poison_resource(&groups[1]);
    PRINT_CALL(cudaDevSmResourceSplitByCount(poison_resource(groups), &count, &device_resource,
                                             poison_resource(&remainder), 0, 16));
    PRINT_VALUE(count);
    print_resource(&groups[0]);
    print_resource(&groups[1]);
    print_resource(&remainder);
}

static void test_invalid_splits(void)
{
    unsigned count = 1;
    cudaDevSmResourceGroupParams parameters = {.smCount = 16};
    PRINT_UNBOUND_CALL(
        cudaDevSmResourceSplit(&resource, 1, &device_resource, NULL, 0, &parameters));
    PRINT_CALL(cudaDevSmResourceSplit(NULL, 0, NULL, NULL, 0, NULL));
    PRINT_CALL(cudaDevSmResourceSplitByCount(&resource, &count, &groups[0], NULL, 0, 8));
    PRINT_CALL(cudaDevSmResourceSplitByCount(&resource, &count, &device_resource, NULL, 0, 100000));
    PRINT_CALL(cudaDevSmResourceSplitByCount(&resource, &count, &device_resource, NULL, 64, 8));
    PRINT_CALL(cudaDevSmResourceSplitByCount(&resource, &count, &(cudaDevResource){0}, NULL, 0, 8));
    PRINT_CALL(cudaDevSmResourceSplitByCount(&resource, NULL, &device_resource, NULL, 0, 8));
    PRINT_CALL(cudaDevSmResourceSplitByCount(&resource, &count, NULL, NULL, 0, 8));
}

static void test_descriptors(void)
{
    PRINT_UNBOUND_CALL(cudaDevResourceGenerateDesc(&description, groups, 2));
    PRINT_CALL(cudaDevResourceGenerateDesc(&description, &(cudaDevResource){0}, 1));
    PRINT_CALL(cudaDevResourceGenerateDesc(&description,
                                           (cudaDevResource[]){device_resource, remainder}, 2));
}

GPU_SCENARIO(resources)
{
    get_device_resources();
    test_split();
    test_descriptors();
}

GPU_SCENARIO(bad_splits)
{
    ASSERT_SUCCESS(cudaDeviceGetDevResource(0, &device_resource, cudaDevResourceTypeSm));
    ASSERT_SUCCESS(
        cudaDevSmResourceSplitByCount(groups, &(unsigned){1}, &device_resource, NULL, 0, 16));
    test_invalid_splits();
}

static void create_partition_descriptor(void)
{
    unsigned count = 1;
    ASSERT_SUCCESS(cudaDeviceGetDevResource(0, &device_resource, cudaDevResourceTypeSm));
    ASSERT_SUCCESS(cudaDevSmResourceSplitByCount(groups, &count, &device_resource, NULL, 0, 16));
    ASSERT_SUCCESS(cudaDevResourceGenerateDesc(&description, groups, 1));
}

static void query_context(cudaExecutionContext_t context)
{
    int device = -1;
    unsigned long long id = 0;
    PRINT_UNBOUND_CALL(cudaExecutionCtxGetDevice(&device, context));
    PRINT_VALUE(device);
    PRINT_UNBOUND_CALL(cudaExecutionCtxGetId(context, &id));
    PRINT_VALUE(id);
    PRINT_UNBOUND_CALL(
        cudaExecutionCtxGetDevResource(context, poison_resource(&resource), cudaDevResourceTypeSm));
    print_resource(&resource);
    PRINT_CALL(cudaExecutionCtxGetDevResource(context, &resource, cudaDevResourceTypeInvalid));
    PRINT_CALL(cudaExecutionCtxGetDevResource(context, &resource, cudaDevResourceTypeWorkqueue));
    PRINT_CALL(cudaExecutionCtxGetDevResource(context, NULL, cudaDevResourceTypeSm));
    PRINT_CALL(cudaExecutionCtxGetDevice(NULL, context));
    PRINT_CALL(cudaExecutionCtxGetId(context, NULL));
}

static cudaStream_t create_stream(cudaExecutionContext_t context, unsigned flags)
{
    int priority;
    CUgreenCtx green;
    cudaStream_t stream = NULL;
    PRINT_UNBOUND_CALL(cudaExecutionCtxStreamCreate(&stream, context, flags, -1));
    if (flags <= cudaStreamNonBlocking && stream) {
        ASSERT_SUCCESS(cudaStreamGetFlags(stream, &flags));
        ASSERT_SUCCESS(cudaStreamGetPriority(stream, &priority));
        ASSERT_SUCCESS(cuStreamGetGreenCtx(stream, &green));
        printf("flags %u, priority %d, %s\n", flags, priority, green ? "green" : "primary");
    }
    return stream;
}

static void test_event_ordering(cudaExecutionContext_t context, cudaStream_t stream)
{
    cudaEvent_t event;
    ASSERT_SUCCESS(cudaEventCreate(&event));
    struct gate *gate = gate_close(stream);
    PRINT_UNBOUND_CALL(cudaExecutionCtxRecordEvent(context, event));
    PRINT_CALL(cudaEventQuery(event));
    PRINT_UNBOUND_CALL(cudaExecutionCtxWaitEvent(context, event));
    gate_open(gate);
    gate = gate_close_briefly(stream);
    PRINT_UNBOUND_CALL(cudaExecutionCtxSynchronize(context));
    PRINT_VALUE(gate_is_closed(gate));
    PRINT_CALL(cudaExecutionCtxRecordEvent(context, NULL));
    PRINT_CALL(cudaExecutionCtxWaitEvent(context, NULL));
}

static void use_context(cudaExecutionContext_t context)
{
    query_context(context);
    create_stream(context, cudaStreamNonBlocking);
    create_stream(context, 2);
    PRINT_CALL(cudaExecutionCtxStreamCreate(NULL, context, 0, 0));
    cudaStream_t stream = create_stream(context, cudaStreamDefault);
    PRINT_UNBOUND_CALL(
        cudaStreamGetDevResource(stream, poison_resource(&resource), cudaDevResourceTypeSm));
    print_resource(&resource);
    test_event_ordering(context, stream);
}

GPU_SCENARIO(green)
{
    cudaExecutionContext_t context, other;
    create_partition_descriptor();
    PRINT_UNBOUND_CALL(cudaGreenCtxCreate(&context, description, 0, 0));
    use_context(context);
    PRINT_UNBOUND_CALL(cudaExecutionCtxDestroy(context));
    for (unsigned flags = 0; flags < 3; flags++) {
        create_partition_descriptor();
        PRINT_CALL(cudaGreenCtxCreate(&other, description, 0, flags));
    }
    create_partition_descriptor();
    PRINT_CALL(cudaGreenCtxCreate(&other, description, -1, 0));
    PRINT_CALL(cudaGreenCtxCreate(NULL, NULL, 99, 0));
    PRINT_CALL(cudaGreenCtxCreate(NULL, description, 0, 0));
    PRINT_CALL(cudaGreenCtxCreate(&other, NULL, 0, 0));
}

GPU_SCENARIO(primary)
{
    cudaExecutionContext_t context, second_handle;
    PRINT_UNBOUND_CALL(cudaDeviceGetExecutionCtx(&context, 0));
    use_context(context);
    PRINT_CALL(cudaDeviceGetExecutionCtx(&second_handle, -1));
    PRINT_CALL(cudaDeviceGetExecutionCtx(NULL, 99));
    PRINT_CALL(cudaDeviceGetExecutionCtx(NULL, 0));
    ASSERT_SUCCESS(cudaSetDevice(0));
    ASSERT_SUCCESS(cudaDeviceReset());
    puts("after a reset");
    PRINT_CALL(cudaDeviceGetExecutionCtx(&second_handle, 0));
    PRINT_VALUE(second_handle == context);
    PRINT_UNBOUND_CALL(cudaExecutionCtxSynchronize(second_handle));
    query_context(second_handle);
    create_stream(second_handle, 0);
}

GPU_SCENARIO(no_context)
{
    cudaEvent_t event;
    ASSERT_SUCCESS(cudaEventCreate(&event));
    query_context(NULL);
    create_stream(NULL, 0);
    PRINT_CALL(cudaExecutionCtxSynchronize(NULL));
    PRINT_CALL(cudaExecutionCtxRecordEvent(NULL, event));
    PRINT_CALL(cudaExecutionCtxWaitEvent(NULL, event));
    PRINT_CALL(cudaExecutionCtxDestroy(NULL));
}

static void launch_host_functions(void)
{
    static int calls;
    PRINT_UNBOUND_CALL(cudaLaunchHostFunc_v2(NULL, count_call, &calls, cudaHostTaskBlocking));
    PRINT_CALL(cudaLaunchHostFunc_v2_ptsz(NULL, count_call, &calls, cudaHostTaskSpinWait));
    PRINT_CALL(cudaLaunchHostFunc_v2(NULL, count_call, &calls, 9));
    PRINT_CALL(cudaLaunchHostFunc_v2(NULL, NULL, NULL, cudaHostTaskBlocking));
    ASSERT_SUCCESS(cudaDeviceSynchronize());
    PRINT_VALUE(calls);
}

static void copy_with_attributes(void)
{
    char *memory;
    cudaStream_t stream;
    ASSERT_SUCCESS(cudaMalloc((void **)&memory, 64));
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    struct cudaMemcpyAttributes attributes = {.srcAccessOrder = cudaMemcpySrcAccessOrderStream};
    struct cudaMemcpy3DBatchOp op = {
        .src = {cudaMemcpyOperandTypePointer, {.ptr = {.ptr = memory}}},
        .dst = {cudaMemcpyOperandTypePointer, {.ptr = {.ptr = memory + 32}}},
        .extent = {8, 2, 2},
        .srcAccessOrder = cudaMemcpySrcAccessOrderStream};
    PRINT_UNBOUND_CALL(cudaMemcpyWithAttributesAsync(memory, memory + 32, 32, &attributes, stream));
    PRINT_CALL(cudaMemcpyWithAttributesAsync_ptsz(memory, memory + 32, 32, &attributes, NULL));
    PRINT_UNBOUND_CALL(cudaMemcpy3DWithAttributesAsync(&op, 0, stream));
    PRINT_CALL(cudaMemcpy3DWithAttributesAsync_ptsz(&op, 0, NULL));
    PRINT_CALL(cudaMemcpy3DWithAttributesAsync(&op, 1, stream));
    PRINT_CALL(cudaMemcpyWithAttributesAsync(NULL, NULL, 0, &attributes, stream));
    PRINT_CALL(cudaMemcpy3DWithAttributesAsync(NULL, 0, stream));
    PRINT_CALL(cudaMemcpyWithAttributesAsync(memory, memory + 32, 32, NULL, stream));
}

static void count_parameters(void)
{
    size_t count = 0;
    cudaLibrary_t library;
    cudaKernel_t kernel;
    const char *code = ".version 8.0\n.target sm_75\n.address_size 64\n"
                       ".visible .entry two(.param .u32 a, .param .u64 b) { ret; }\n";
    ASSERT_SUCCESS(cudaLibraryLoadData(&library, code, NULL, NULL, 0, NULL, NULL, 0));
    ASSERT_SUCCESS(cudaLibraryGetKernel(&kernel, library, "two"));
    PRINT_UNBOUND_CALL(cudaFuncGetParamCount(kernel, &count));
    PRINT_VALUE(count);
    PRINT_CALL(cudaFuncGetParamCount(kernel, NULL));
    PRINT_CALL(cudaFuncGetParamCount(NULL, &count));
}

GPU_SCENARIO(newer_driver)
{
    PRINT_UNBOUND_CALL(cudaStreamGetDevResource_ptsz(NULL, &resource, cudaDevResourceTypeSm));
    PRINT_CALL(cudaStreamGetDevResource(NULL, NULL, cudaDevResourceTypeSm));
    PRINT_CALL(cudaStreamGetDevResource(NULL, &resource, cudaDevResourceTypeWorkqueue));
    PRINT_CALL(cudaStreamGetDevResource(NULL, &resource, cudaDevResourceTypeInvalid));
    launch_host_functions();
    count_parameters();
    copy_with_attributes();
}
