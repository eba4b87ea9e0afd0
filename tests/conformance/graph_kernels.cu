/* Kernel nodes and their attributes. */
#include "graph_fixtures.h"

#include <cuda_runtime.h>

__global__ void add(int *sum, int term)
{
    atomicAdd(sum, term);
}

__global__ void subtract(int *sum, int term)
{
    atomicSub(sum, term);
}

static const char foreign_ptx[] = ".version 7.0\n.target sm_80\n.address_size 64\n"
                                  ".visible .entry idle(.param .u64 a, .param .u32 b) { ret; }";

static cudaGraph_t graph;
static cudaGraphExec_t executable;
static cudaGraphNode_t node, empty;
static int *sum;
static int term = 1;
static void *arguments[] = {&sum, &term};
static cudaKernel_t add_kernel, foreign_kernel;
static cudaFunction_t add_function, foreign_function, module_function;

static void set_up()
{
    graph = new_graph();
    empty = new_empty_node(graph);
    sum = (int *)new_zeroed_block(sizeof *sum);
}

static void find_handles()
{
    CUlibrary library;
    CUmodule module;
    ASSERT_SUCCESS(cudaGetKernel(&add_kernel, (void *)add));
    ASSERT_SUCCESS(cudaGetFuncBySymbol(&add_function, (void *)add));
    ASSERT_SUCCESS(cuLibraryLoadData(&library, foreign_ptx, NULL, NULL, 0, NULL, NULL, 0));
    ASSERT_SUCCESS(cuLibraryGetKernel(&foreign_kernel, library, "idle"));
    ASSERT_SUCCESS(cuKernelGetFunction(&foreign_function, foreign_kernel));
    ASSERT_SUCCESS(cuModuleLoadData(&module, foreign_ptx));
    ASSERT_SUCCESS(cuModuleGetFunction(&module_function, module, "idle"));
}

static const char *get_handle_name(const void *function)
{
#define RETURN_NAME_IF_EQUAL(handle)  \
    if (function == (void *)(handle)) \
    return #handle
    RETURN_NAME_IF_EQUAL(NULL);
    RETURN_NAME_IF_EQUAL(add);
    RETURN_NAME_IF_EQUAL(subtract);
    RETURN_NAME_IF_EQUAL(add_kernel);
    RETURN_NAME_IF_EQUAL(add_function);
    RETURN_NAME_IF_EQUAL(foreign_kernel);
    RETURN_NAME_IF_EQUAL(foreign_function);
    RETURN_NAME_IF_EQUAL(module_function);
    return "unknown";
}

static void print_node(cudaGraphNode_t target_node)
{
    cudaKernelNodeParams actual = {};
    CUDA_KERNEL_NODE_PARAMS driver_parameters = {};
    PRINT_CALL(cudaGraphKernelNodeGetParams(target_node, &actual));
    printf("    %s, grid %u %u %u, block %u %u %u, shared %u, term %d, extra %d\n",
           get_handle_name(actual.func), actual.gridDim.x, actual.gridDim.y, actual.gridDim.z,
           actual.blockDim.x, actual.blockDim.y, actual.blockDim.z, actual.sharedMemBytes,
           actual.kernelParams ? *(int *)actual.kernelParams[1] : -1, !!actual.extra);
    if (cuGraphKernelNodeGetParams(target_node, &driver_parameters) == CUDA_SUCCESS)
        printf("    to the driver, %s and %s\n", get_handle_name(driver_parameters.func),
               get_handle_name(driver_parameters.kern));
}

static cudaKernelNodeParams create_launch(const void *function)
{
    return {(void *)function, {2, 3, 1}, {4, 1, 2}, 16, arguments, NULL};
}

static cudaGraphNodeParams create_generic_parameters(const cudaKernelNodeParams &launch)
{
    cudaGraphNodeParams params = {};
    memset(params.reserved1, 0, sizeof params.reserved1);
    memcpy((void *)&params.kernel, &launch, sizeof launch);
    return params;
}

/* Passes `launch` to each of the six functions that take kernel node parameters. */
static void try_launch(const char *label, const cudaKernelNodeParams &launch)
{
    const cudaKernelNodeParams valid = create_launch((void *)subtract);
    cudaGraphNodeParams generic = create_generic_parameters(launch);
    printf("%s\n", label);
    graph = new_graph();
    if (PRINT_CALL(cudaGraphAddKernelNode(&node, graph, NULL, 0, &launch)) == cudaSuccess)
        print_node(node);
    if (PRINT_CALL(cudaGraphAddNode(&node, graph, NULL, NULL, 0, &generic)) == cudaSuccess)
        print_node(node);
    ASSERT_SUCCESS(cudaGraphAddKernelNode(&node, graph, NULL, 0, &valid));
    executable = instantiated(graph);
    PRINT_CALL(cudaGraphExecKernelNodeSetParams(executable, node, &launch));
    PRINT_CALL(cudaGraphExecNodeSetParams(executable, node, &generic));
    PRINT_CALL(cudaGraphKernelNodeSetParams(node, &launch));
    PRINT_CALL(cudaGraphNodeSetParams(node, &generic));
}

#define TRY_MODIFIED(...)                                         \
    do {                                                          \
        cudaKernelNodeParams launch = create_launch((void *)add); \
        __VA_ARGS__;                                              \
        try_launch(#__VA_ARGS__, launch);                         \
    } while (0)

static void test_launch_parameters()
{
    struct {
        int *sum, term;
    } packed = {sum, 9};
    size_t size = sizeof sum + sizeof term;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    TRY_MODIFIED(launch.func = (void *)add);
    TRY_MODIFIED(launch.func = add_kernel);
    TRY_MODIFIED(launch.func = foreign_kernel);
    TRY_MODIFIED(launch.func = NULL);
    TRY_MODIFIED(launch.gridDim.y = 0);
    TRY_MODIFIED(launch.blockDim.x = 2048);
    TRY_MODIFIED(launch.sharedMemBytes = 1 << 20);
    TRY_MODIFIED(launch.kernelParams = NULL);
    TRY_MODIFIED(launch.extra = extra);
    TRY_MODIFIED(launch.extra = extra, launch.kernelParams = NULL);
/* CUDA 13 accepts a CUfunction only from 13.2 on. */
#if CUDART_VERSION < 13000
    static void *no_function[64];
    TRY_MODIFIED(launch.func = add_function);
    TRY_MODIFIED(launch.func = module_function);
    TRY_MODIFIED(launch.func = no_function);
#endif
}

static void test_execution()
{
    cudaKernelNodeParams launch = create_launch((void *)add);
    set_up();
    PRINT_CALL(cudaGraphAddKernelNode(&node, graph, NULL, 0, NULL));
    PRINT_CALL(cudaGraphAddKernelNode(NULL, graph, NULL, 0, &launch));
    PRINT_UNBOUND_CALL(cudaGraphAddKernelNode(&node, graph, &empty, 1, &launch));
    term = 2;
    PRINT_CALL(cudaGraphKernelNodeSetParams(node, NULL));
    PRINT_CALL(cudaGraphKernelNodeSetParams(empty, &launch));
    PRINT_UNBOUND_CALL(cudaGraphKernelNodeSetParams(node, &launch));
    PRINT_CALL(cudaGraphKernelNodeGetParams(node, NULL));
    PRINT_UNBOUND_CALL(cudaGraphKernelNodeGetParams(node, &launch));
    print_node(empty);
    run_executable(executable = instantiated(graph));
    PRINT_VALUE(int_at(sum));
    term = 1, launch = create_launch((void *)subtract);
    PRINT_CALL(cudaGraphExecKernelNodeSetParams(executable, empty, &launch));
    PRINT_UNBOUND_CALL(cudaGraphExecKernelNodeSetParams(executable, node, &launch));
    run_executable(executable);
    PRINT_VALUE(int_at(sum));
}

static void test_capture()
{
    ASSERT_SUCCESS(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    add<<<3, 5, 8, cudaStreamPerThread>>>(sum, 7);
    ASSERT_SUCCESS(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    print_node(only_node(graph));
    PRINT_CALL(cudaGraphDebugDotPrint(graph, "/dev/null", cudaGraphDebugDotFlagsVerbose));
    ASSERT_SUCCESS(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    ASSERT_SUCCESS(
        cuLaunchKernel(module_function, 1, 1, 1, 1, 1, 1, 0, CU_STREAM_PER_THREAD, arguments, 0));
    ASSERT_SUCCESS(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    print_node(only_node(graph));
}

static cudaGraphNode_t create_kernel_node()
{
    const cudaKernelNodeParams launch = create_launch((void *)add);
    ASSERT_SUCCESS(cudaGraphAddKernelNode(&node, graph, NULL, 0, &launch));
    return node;
}

static void print_all_attributes()
{
    for (int number = 0; number <= 18; number++) {
        const cudaLaunchAttributeID id = (cudaLaunchAttributeID)number;
        cudaLaunchAttributeValue value;
        memset(&value, 0x55, sizeof value);
        PRINT_VALUE(number);
        if (PRINT_CALL(cudaGraphKernelNodeGetAttribute(create_kernel_node(), id, &value)) !=
            cudaSuccess)
            memset(&value, 0, sizeof value);
        /* The largest value has 28 bytes, and four of padding. */
        for (size_t i = 0; i < 28; i++)
            printf("%02x%s", (unsigned char)value.pad[i], i % 4 == 3 ? " " : "");
        printf("and then %02x\n", (unsigned char)value.pad[32]);
        PRINT_CALL(cudaGraphKernelNodeSetAttribute(node, id, &value));
    }
}

static void test_attributes()
{
    const cudaLaunchAttributeID id = cudaLaunchAttributePriority;
    cudaGraphNode_t first = create_kernel_node(), second = create_kernel_node();
    cudaLaunchAttributeValue value = {};
    value.priority = -1;
    PRINT_CALL(cudaGraphKernelNodeSetAttribute(empty, id, &value));
    PRINT_CALL(cudaGraphKernelNodeSetAttribute(NULL, id, &value));
    PRINT_UNBOUND_CALL(cudaGraphKernelNodeSetAttribute(first, id, &value));
    PRINT_CALL(cudaGraphKernelNodeCopyAttributes(empty, first));
    PRINT_CALL(cudaGraphKernelNodeCopyAttributes(second, NULL));
    PRINT_UNBOUND_CALL(cudaGraphKernelNodeCopyAttributes(second, first));
    PRINT_CALL(cudaGraphKernelNodeGetAttribute(empty, id, &value));
    value.priority = 7;
    PRINT_UNBOUND_CALL(cudaGraphKernelNodeGetAttribute(second, id, &value));
    PRINT_VALUE(value.priority);
}

GPU_SCENARIO(device_updatable_node)
{
    set_up();
    cudaGraphNode_t second = create_kernel_node();
    const cudaLaunchAttributeID updatable = cudaLaunchAttributeDeviceUpdatableKernelNode;
    cudaLaunchAttributeValue value = {};
    value.deviceUpdatableKernelNode.deviceUpdatable = 1;
    PRINT_CALL(cudaGraphKernelNodeSetAttribute(second, updatable, &value));
    PRINT_VALUE(!value.deviceUpdatableKernelNode.devNode);
    PRINT_CALL(cudaGraphKernelNodeGetAttribute(second, updatable, &value));
    PRINT_VALUE(!value.deviceUpdatableKernelNode.devNode);
}

static void test_programmatic_edges()
{
    const cudaGraphEdgeData edge = {cudaGraphKernelNodePortProgrammatic, 0,
                                    cudaGraphDependencyTypeProgrammatic};
    cudaGraphNodeParams generic = create_generic_parameters(create_launch((void *)add));
    cudaGraphEdgeData actual = {};
    size_t count = 1;
    set_up();
    cudaGraphNode_t first = create_kernel_node(), from, to;
    PRINT_CALL(cudaGraphAddNode(&node, graph, &first, &edge, 1, &generic));
    PRINT_CALL(cudaGraphGetEdges(graph, &from, &to, NULL, &count));
    PRINT_CALL(cudaGraphNodeGetDependencies(node, &from, &actual, &count));
    PRINT_VALUE(actual.from_port), PRINT_VALUE(actual.type);
}

UNRECORDED_SCENARIO(kernels)
{
    set_up();
    find_handles();
    test_execution();
    test_capture();
    test_programmatic_edges();
    print_all_attributes();
    test_attributes();
    test_launch_parameters();
}
