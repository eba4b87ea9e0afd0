/* Every path that allocates, with a fault injected at each driver or libc call in turn. */
#include "fault_injection.h"
#include "mock_driver.h"
#include "registered_module.h"
#include "suite.h"

/* Defines a script's `run`, and a test that runs it with FAULT_SINGLE and FAULT_OUT_OF_MEMORY. */
#define SCRIPT(name, ...)                                                         \
    static void run_##name(void);                                                 \
    TEST_LOOP(name, FAULT_SINGLE, FAULT_OUT_OF_MEMORY + 1)                        \
    {                                                                             \
        fault_injection_run((struct script){.run = run_##name, __VA_ARGS__}, _i); \
    }                                                                             \
    static void run_##name(void)

static void initialize_runtime(void)
{
    ASSERT_SUCCESS(cudaGetDeviceCount(&(int){0}));
}

static void create_context(void)
{
    ASSERT_SUCCESS(cudaFree(NULL));
}

static bool is_active(int device)
{
    int active;
    return !cuDevicePrimaryCtxGetState(device, &(unsigned){0}, &active) && active;
}

/* As in NVIDIA's runtime, an initialization failure is permanent. */
SCRIPT(initialization, .required_call = "cuInit")
{
    int count = 0;
    const int error = CALL_WITH_FAULTS(cudaGetDeviceCount(&count));
    ASSERT_TRUE(error || count == 2);
    ASSERT_TRUE((int)cudaFree(NULL) == error);
    if (error)
        fault_injection_end_trial();
}

SCRIPT(contexts, .prepare = initialize_runtime, .required_call = "cuDevicePrimaryCtxReset")
{
    int device;
    ASSERT_RECOVERS(cudaSetDevice(0));
    ASSERT_RECOVERS(cudaSetDevice(1));
    ASSERT_RECOVERS(cudaDeviceReset());
    ASSERT_TRUE(is_active(0) && !is_active(1));
    ASSERT_RECOVERS(cudaDeviceSynchronize());
    ASSERT_RECOVERS(cudaGetDevice(&device));
    ASSERT_TRUE(device == 1 && is_active(1));
}

SCRIPT(contexts_created_with_the_driver_api, .prepare = initialize_runtime,
       .required_call = "cuCtxGetDevice")
{
    CUcontext primary, user_context;
    ASSERT_TRUE(!cuDevicePrimaryCtxRetain(&primary, 1) && !cuCtxSetCurrent(primary));
    ASSERT_RECOVERS(cudaDeviceReset());
    ASSERT_TRUE(!is_active(1));
    ASSERT_SUCCESS(cuCtxCreate(&user_context, NULL, 0, 0));
    ASSERT_RECOVERS(cudaDeviceSynchronize());
    ASSERT_RECOVERS(cudaDeviceReset());
    ASSERT_TRUE(!cuCtxSynchronize() && !cuCtxDestroy(user_context) && !is_active(0));
    ASSERT_TRUE(!cuDevicePrimaryCtxRetain(&primary, 0) && !cuCtxSetCurrent(primary));
    ASSERT_RECOVERS(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    ASSERT_SUCCESS(cudaDeviceReset());
}

SCRIPT(properties, .prepare = initialize_runtime, .required_call = "cuDeviceGetName")
{
    struct cudaDeviceProp properties;
    ASSERT_RECOVERS(cudaGetDeviceProperties(&properties, 0));
    ASSERT_TRUE(properties.warpSize == 32 && properties.totalGlobalMem && *properties.name);
}

static void launch_and_access_variable(void)
{
    const int launches = last_launch.count, written = 7;
    int read = 1;
    ASSERT_RECOVERS(code_launch(1, NULL));
    ASSERT_TRUE(last_launch.count == launches + 1 && last_launch.kernel == 1);
    ASSERT_RECOVERS(cudaMemcpyFromSymbol(&read, &variable, sizeof read, 0, cudaMemcpyDeviceToHost));
    ASSERT_TRUE(read == 0);
    ASSERT_RECOVERS(
        cudaMemcpyToSymbol(&variable, &written, sizeof written, 0, cudaMemcpyHostToDevice));
}

/* Registration returns no result. Kernels whose registration ran out of memory fail to launch, and
 * the others must work. */
SCRIPT(code_registration, .prepare = create_context, .required_call = "calloc")
{
    void **module;
    int rejected_count = 0;
    CALL_WITH_FAULTS((module = code_register(), cudaSuccess));
    for (int kernel = 0; kernel < KERNEL_COUNT; kernel++) {
        const bool launched = !code_launch(kernel, NULL);
        ASSERT_TRUE(!launched || last_launch.kernel == kernel);
        rejected_count += !launched;
    }
    ASSERT_TRUE(!rejected_count || fault_was_injected(NULL));
    cudaGetLastError();
    __cudaUnregisterFatBinary(module);
}

SCRIPT(module_loading, .prepare = create_context, .required_call = "cuLibraryGetManaged")
{
    void **module = code_register();
    managed[0] = managed[1] = NULL;
    if (CALL_WITH_FAULTS(code_launch(0, NULL)))
        ASSERT_TRUE(loaded_library_count || (!managed[0] && !managed[1]));
    ASSERT_RECOVERS(
        cudaGetSymbolAddress(&(void *){0}, managed[1] ? (void *)managed[1] : &variable));
    ASSERT_TRUE(managed[0] && managed[1]);
    CALL_WITH_FAULTS((__cudaUnregisterFatBinary(module), cudaSuccess));
}

static void register_code(void)
{
    create_context();
    code_register();
}

/* Functions and variables must be resolved again after a context is reset or destroyed. */
SCRIPT(kernel_launches, .prepare = register_code, .required_call = "cuLaunchKernel")
{
    CUcontext context;
    ASSERT_SUCCESS(cudaSetDevice(0));
    launch_and_access_variable();
    ASSERT_TRUE(!cuDevicePrimaryCtxReset(0) && !cuDevicePrimaryCtxRetain(&context, 0));
    launch_and_access_variable();
    for (int generation = 0; generation < 2; generation++) {
        ASSERT_SUCCESS(cuCtxCreate(&context, NULL, 0, 0));
        launch_and_access_variable();
        ASSERT_SUCCESS(cuCtxDestroy(context));
    }
    ASSERT_SUCCESS(cudaDeviceReset());
}

SCRIPT(nested_launch_configurations, .required_call = "malloc")
{
    dim3 grid = {1, 1, 1};
    size_t shared;
    for (size_t depth = 0; depth < 3; depth++)
        ASSERT_RECOVERS(__cudaPushCallConfiguration(grid, grid, depth, NULL));
    for (size_t depth = 3; depth--;)
        ASSERT_TRUE(!__cudaPopCallConfiguration(&grid, &grid, &shared, &(void *){0}) &&
                    shared == depth);
}

static void use_and_free(char *block, size_t size, cudaError_t (*release)(void *))
{
    static char value;
    char last_byte;
    ASSERT_RECOVERS(cudaMemset(block + size - 1, ++value, 1));
    ASSERT_RECOVERS(cudaMemcpy(&last_byte, block + size - 1, 1, cudaMemcpyDefault));
    ASSERT_TRUE(last_byte == value);
    ASSERT_RECOVERS(release(block));
}

/* Each free caches the block, and the next allocation reuses it. */
static void reallocate_block(cudaError_t (*allocate)(void **, size_t),
                             cudaError_t (*release)(void *))
{
    void *block;
    for (int i = 0; i < 3; i++) {
        ASSERT_RECOVERS(allocate(&block, 2 * MIB));
        use_and_free(block, 2 * MIB, release);
    }
    ASSERT_TRUE(cudaMemset(block, 1, 1) == cudaErrorInvalidValue && cudaGetLastError());
    ASSERT_RECOVERS(cudaMemGetInfo(&(size_t){0}, &(size_t){0}));
}

SCRIPT(cached_device_memory, .prepare = create_context, .required_call = "cuMemFreeAsync")
{
    reallocate_block(cudaMalloc, cudaFree);
}

SCRIPT(cached_pinned_memory, .prepare = create_context, .required_call = "cuMemFree")
{
    reallocate_block(cudaMallocHost, cudaFreeHost);
}

SCRIPT(uncached_memory, .prepare = create_context, .required_call = "cuMemAllocPitch",
       .is_idempotent = true)
{
    static char registered[100];
    void *block;
    ASSERT_RECOVERS(cudaMalloc(&block, 65 * MIB));
    use_and_free(block, 65 * MIB, cudaFree);
    ASSERT_RECOVERS(cudaMallocPitch(&block, &(size_t){0}, 100, 3));
    use_and_free(block, 100, cudaFree);
    ASSERT_RECOVERS(cudaMallocManaged(&block, 100, cudaMemAttachGlobal));
    use_and_free(block, 100, cudaFree);
    ASSERT_RECOVERS(cudaHostRegister(registered, sizeof registered, 0));
    ASSERT_RECOVERS(cudaHostUnregister(registered));
}

static void count_callback(cudaStream_t stream, cudaError_t status, void *count)
{
    *(int *)count += stream && !status;
}

SCRIPT(callbacks, .prepare = create_context, .required_call = "cuStreamAddCallback",
       .is_idempotent = true)
{
    cudaStream_t stream;
    cudaEvent_t event;
    int count = 0;
    ASSERT_RECOVERS(cudaStreamCreate(&stream));
    ASSERT_RECOVERS(cudaEventCreate(&event));
    ASSERT_RECOVERS(cudaStreamAddCallback(stream, count_callback, &count, 0));
    ASSERT_RECOVERS(cudaEventRecord(event, stream));
    ASSERT_RECOVERS(cudaEventSynchronize(event));
    ASSERT_TRUE(count == 1);
    ASSERT_RECOVERS(cudaEventDestroy(event));
    ASSERT_RECOVERS(cudaStreamDestroy(stream));
}

SCRIPT(graphs, .prepare = create_context, .required_call = "cuGraphLaunch", .is_idempotent = true)
{
    cudaStream_t stream = cudaStreamPerThread;
    cudaGraph_t graph;
    cudaGraphNode_t first;
    cudaGraphExec_t executable;
    size_t nodes = 2;
    int written = 7, read = 0, *block;
    ASSERT_SUCCESS(cuMemAlloc((CUdeviceptr *)&block, sizeof *block));
    ASSERT_RECOVERS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASSERT_RECOVERS(
        cudaMemcpyAsync(block, &written, sizeof written, cudaMemcpyHostToDevice, stream));
    ASSERT_RECOVERS(cudaStreamEndCapture(stream, &graph));
    ASSERT_TRUE(!cudaGraphGetNodes(graph, (cudaGraphNode_t[2]){0}, &nodes) && nodes == 1);
    ASSERT_RECOVERS(cudaGraphGetNodes(graph, &first, &nodes));
    ASSERT_RECOVERS(cudaGraphAddMemcpyNode1D(&(cudaGraphNode_t){0}, graph, &first, 1, &read, block,
                                             sizeof read, cudaMemcpyDeviceToHost));
    ASSERT_RECOVERS(cudaGraphInstantiate(&executable, graph, 0));
    ASSERT_RECOVERS(cudaGraphLaunch(executable, stream));
    ASSERT_RECOVERS(cudaStreamSynchronize(stream));
    ASSERT_TRUE(read == written);
    ASSERT_RECOVERS(cudaGraphExecDestroy(executable));
    ASSERT_RECOVERS(cudaGraphDestroy(graph));
    ASSERT_SUCCESS(cuMemFree((CUdeviceptr)block));
}

#if OPENCUDART_MAJOR == 12
#define BATCH_TRAILING_ARGUMENTS &(size_t){0}, cudaStreamPerThread
#else
#define BATCH_TRAILING_ARGUMENTS cudaStreamPerThread
#endif

SCRIPT(batches, .prepare = create_context, .required_call = "cuMemcpyBatchAsync",
       .is_idempotent = true)
{
    struct cudaMemcpyAttributes attributes = {.srcAccessOrder = cudaMemcpySrcAccessOrderStream};
    int written[] = {7, 8}, read[] = {0, 0}, *block;
    size_t sizes[] = {sizeof *block, sizeof *block};
    ASSERT_RECOVERS(cudaMallocAsync((void **)&block, sizeof written, cudaStreamPerThread));
    void *to[] = {block + 1, block}, *from[] = {written, written + 1};
    ASSERT_RECOVERS(cudaMemcpyBatchAsync(to, (void *)from, sizes, 2, &attributes, &(size_t){0}, 1,
                                         BATCH_TRAILING_ARGUMENTS));
    ASSERT_RECOVERS(cudaMemcpy(read, block, sizeof read, cudaMemcpyDeviceToHost));
    ASSERT_TRUE(read[0] == 8 && read[1] == 7);
    ASSERT_RECOVERS(cudaFreeAsync(block, cudaStreamPerThread));
}

#if OPENCUDART_MAJOR == 12
MOCK(cuSignalExternalSemaphoresAsync)(void)
{
    return CUDA_SUCCESS;
}

MOCK(cuWaitExternalSemaphoresAsync)(void)
{
    return CUDA_SUCCESS;
}

/* The exports from before CUDA 11.2, which convert their parameter arrays on the heap. */
typedef cudaError_t legacy_export(const void *, const void *, unsigned, cudaStream_t);
legacy_export legacy_signal __asm__("cudaSignalExternalSemaphoresAsync");
legacy_export legacy_wait __asm__("cudaWaitExternalSemaphoresAsync");

SCRIPT(legacy_semaphores, .prepare = create_context, .required_call = "calloc",
       .is_idempotent = true)
{
    static const long zeros[64];
    ASSERT_RECOVERS(legacy_signal(zeros, zeros, 2, NULL));
    ASSERT_RECOVERS(legacy_wait(zeros, zeros, 2, NULL));
}
#endif
