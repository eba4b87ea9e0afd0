/* The graph functions of CUDA 13.1 and 13.2. On an older driver, both libraries must return the
 * same error. */
#include "graph_fixtures.h"

static const char ptx[] = ".version 7.0\n.target sm_80\n.address_size 64\n"
                          ".visible .entry idle() { ret; }";

static cudaGraph_t graph;
static cudaGraphNode_t node;
static cudaExecutionContext_t primary, green;

static void create_contexts(void)
{
    cudaDevResource processors;
    cudaDevResourceDesc_t description;
    ASSERT_SUCCESS(cudaDeviceGetExecutionCtx(&primary, 0));
    ASSERT_SUCCESS(cudaDeviceGetDevResource(0, &processors, cudaDevResourceTypeSm));
    ASSERT_SUCCESS(cudaDevResourceGenerateDesc(&description, &processors, 1));
    ASSERT_SUCCESS(cudaGreenCtxCreate(&green, description, 0, 0));
}

static void test_ids(void)
{
    struct cudaGraphNodeParams parameters;
    cudaGraphExec_t executable = instantiated(graph);
    unsigned long long tools_id;
    cudaGraph_t container;
    unsigned id;
    node = new_empty_node(graph);
    PRINT_UNBOUND_CALL(cudaGraphGetId(graph, &id));
    PRINT_CALL(cudaGraphGetId(NULL, &id));
    PRINT_UNBOUND_CALL(cudaGraphExecGetId(executable, &id));
    PRINT_CALL(cudaGraphExecGetId(executable, NULL));
    PRINT_UNBOUND_CALL(cudaGraphNodeGetContainingGraph(node, &container));
    PRINT_UNBOUND_CALL(cudaGraphNodeGetLocalId(node, &id));
    PRINT_UNBOUND_CALL(cudaGraphNodeGetToolsId(node, &tools_id));
    PRINT_UNBOUND_CALL(cudaGraphNodeGetParams(node, NULL));
    PRINT_UNBOUND_CALL(cudaGraphNodeGetParams(node, &parameters));
}

static cudaError_t add_node(struct cudaGraphNodeParams parameters)
{
    return cudaGraphAddNode(&node, graph, NULL, NULL, 0, &parameters);
}

#define ADD_NODE(...) add_node((struct cudaGraphNodeParams){__VA_ARGS__})

static void add_kernel_node(void *handle, enum cudaKernelFunctionType type,
                            cudaExecutionContext_t ctx)
{
    CUDA_KERNEL_NODE_PARAMS driver_parameters;
    if (PRINT_CALL(
            ADD_NODE(.kernel = {{handle}, {1, 1, 1}, {1, 1, 1}, .ctx = ctx, .functionType = type})))
        return;
    ASSERT_SUCCESS(cuGraphKernelNodeGetParams(node, &driver_parameters));
    PRINT_VALUE(driver_parameters.ctx == current_context());
}

static void test_function_handles(void)
{
    static void *no_function[64];
    CUlibrary library;
    CUkernel kernel;
    CUfunction function;
    ASSERT_SUCCESS(cuLibraryLoadData(&library, ptx, NULL, NULL, 0, NULL, NULL, 0));
    ASSERT_SUCCESS(cuLibraryGetKernel(&kernel, library, "idle"));
    ASSERT_SUCCESS(cuKernelGetFunction(&function, kernel));
    add_kernel_node(kernel, cudaKernelFunctionTypeUnspecified, NULL);
    add_kernel_node(kernel, cudaKernelFunctionTypeKernel, primary);
    add_kernel_node(kernel, cudaKernelFunctionTypeFunction, green);
    add_kernel_node(function, cudaKernelFunctionTypeUnspecified, NULL);
    add_kernel_node(function, cudaKernelFunctionTypeFunction, green);
    add_kernel_node(NULL, cudaKernelFunctionTypeKernel, green);
    add_kernel_node(no_function, cudaKernelFunctionTypeUnspecified, NULL);
    const struct cudaKernelNodeParams launch = {function, {1, 1, 1}, {1, 1, 1}, 0, NULL, NULL};
    PRINT_CALL(cudaGraphAddKernelNode(&node, graph, NULL, 0, &launch));
}

static void test_nodes_in_context(cudaExecutionContext_t ctx)
{
    char *block = new_zeroed_block(8);
    const struct cudaMemcpy3DParms copy = {.srcPtr.ptr = block,
                                           .dstPtr.ptr = block + 4,
                                           .extent = {4, 1, 1},
                                           .kind = cudaMemcpyDefault};
    cudaGraphConditionalHandle handle;
    graph = new_graph();
    PRINT_CALL(ADD_NODE(cudaGraphNodeTypeMemset, .memset = {block, 0, 7, 4, 1, 1, ctx}));
    run_graph(graph);
    PRINT_CALL(ADD_NODE(cudaGraphNodeTypeMemcpy, .memcpy = {.ctx = ctx, .copyParams = copy}));
    run_graph(graph);
    PRINT_VALUE(int_at(block + 4));
    PRINT_CALL(cudaGraphConditionalHandleCreate_v2(NULL, graph, ctx, 0, 0));
    PRINT_UNBOUND_CALL(cudaGraphConditionalHandleCreate_v2(&handle, graph, ctx, 0, 0));
    PRINT_CALL(ADD_NODE(cudaGraphNodeTypeConditional,
                        .conditional = {handle, cudaGraphCondTypeIf, 1, NULL, ctx}));
}

GPU_SCENARIO(additions)
{
    cudaGraphConditionalHandle handle;
    int calls;
    graph = new_graph();
    create_contexts();
    test_ids();
    test_function_handles();
    test_nodes_in_context(primary);
    test_nodes_in_context(green);
    PRINT_CALL(ADD_NODE(cudaGraphNodeTypeHost, .host = {count_call, &calls, cudaHostTaskBlocking}));
    PRINT_CALL(ADD_NODE(cudaGraphNodeTypeHost, .host = {count_call, &calls, cudaHostTaskSpinWait}));
    PRINT_CALL(cudaGraphConditionalHandleCreate_v2(&handle, graph, NULL, 0, 0));
    PRINT_UNBOUND_CALL(cudaGraphConditionalHandleCreate_v2(&handle, graph, NULL, 0, 0));
}
