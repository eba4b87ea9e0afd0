/* The graph functions of CUDA 13.1 and 13.2, on a mock driver that supports them. */
#include "compiler_abi.h"
#include "mock_driver.h"
#include "suite.h"

#include <string.h>

#define GRAPH ((cudaGraph_t)0x100)
#define EXECUTABLE ((cudaGraphExec_t)0x200)
#define NODE ((cudaGraphNode_t)0x300)
#define KERNEL ((CUkernel)0x400)
#define FUNCTION ((CUfunction)0x500)
#define CONTEXT ((cudaExecutionContext_t)0x600)

static int driver_version = 13020;

MOCK(cuDriverGetVersion)(int *version)
{
    *version = driver_version;
    return CUDA_SUCCESS;
}

#define MOCK_GETTER(name, handle, type, value)                            \
    MOCK(name)(__typeof__(handle) input, type * out)                      \
    {                                                                     \
        *out = value;                                                     \
        return input == handle ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; \
    }

/* The mock driver's only node. */
static CUgraphNodeParams stored_node;

MOCK_GETTER(cuGraphGetId, GRAPH, unsigned, 1)
MOCK_GETTER(cuGraphExecGetId, EXECUTABLE, unsigned, 2)
MOCK_GETTER(cuGraphNodeGetLocalId, NODE, unsigned, 3)
MOCK_GETTER(cuGraphNodeGetToolsId, NODE, unsigned long long, 4ULL << 32)
MOCK_GETTER(cuGraphNodeGetContainingGraph, NODE, CUgraph, GRAPH)
MOCK_GETTER(cuGraphNodeGetParams, NODE, CUgraphNodeParams, stored_node)

MOCK(cuGraphNodeSetParams)(CUgraphNode node, CUgraphNodeParams *parameters)
{
    ck_assert(node == NODE);
    stored_node = *parameters;
    return CUDA_SUCCESS;
}

MOCK(cuGraphConditionalHandleCreate)
(CUgraphConditionalHandle *handle, CUgraph graph, CUcontext context, unsigned value, unsigned flags)
{
    ck_assert(graph == GRAPH && context == (CUcontext)CONTEXT && value == 3 && flags == 1);
    *handle = 77;
    return CUDA_SUCCESS;
}

MOCK(cuLibraryLoadData)(CUlibrary *library)
{
    *library = (CUlibrary)0x700;
    return CUDA_SUCCESS;
}

MOCK(cuLibraryUnload)(void)
{
    return CUDA_SUCCESS;
}

MOCK(cuLibraryGetKernel)(CUkernel *kernel)
{
    *kernel = KERNEL;
    return CUDA_SUCCESS;
}

TEST(ids_come_from_the_driver)
{
    unsigned graph_id, executable_id, local_id;
    unsigned long long tools_id;
    cudaGraph_t graph;
    ASSERT_SUCCESS(cudaGraphGetId(GRAPH, &graph_id));
    ASSERT_SUCCESS(cudaGraphExecGetId(EXECUTABLE, &executable_id));
    ASSERT_SUCCESS(cudaGraphNodeGetLocalId(NODE, &local_id));
    ASSERT_SUCCESS(cudaGraphNodeGetToolsId(NODE, &tools_id));
    ASSERT_SUCCESS(cudaGraphNodeGetContainingGraph(NODE, &graph));
    ck_assert(graph_id == 1 && executable_id == 2 && local_id == 3 && tools_id == 4ULL << 32);
    ck_assert(graph == GRAPH);
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaGraphGetId(NULL, &graph_id));
}

TEST(the_getters_require_a_newer_driver)
{
    struct cudaGraphNodeParams parameters;
    unsigned id;
    driver_version = 13000;
    ASSERT_RETURNS(cudaErrorCallRequiresNewerDriver, cudaGraphGetId(GRAPH, &id));
    ASSERT_RETURNS(cudaErrorCallRequiresNewerDriver, cudaGraphNodeGetParams(NODE, &parameters));
}

TEST(a_conditional_handle_forwards_its_context)
{
    cudaGraphConditionalHandle handle;
    ASSERT_SUCCESS(cudaGraphConditionalHandleCreate_v2(&handle, GRAPH, CONTEXT, 3, 1));
    ck_assert_uint_eq(handle, 77);
}

/* Struct assignment leaves the padding unspecified. */
static void clear_padding(struct cudaKernelNodeParamsV2 *kernel)
{
    char *padding = (char *)&kernel->sharedMemBytes + sizeof kernel->sharedMemBytes;
    memset(padding, 0, (size_t)((char *)&kernel->kernelParams - padding));
}

static void expect_round_trip(struct cudaGraphNodeParams *input)
{
    struct cudaGraphNodeParams actual;
    memset(&actual, 0xff, sizeof actual);
    ASSERT_SUCCESS(cudaGraphNodeSetParams(NODE, input));
    ASSERT_SUCCESS(cudaGraphNodeGetParams(NODE, &actual));
    if (actual.type == cudaGraphNodeTypeKernel)
        clear_padding(&actual.kernel);
    ck_assert_mem_eq(&actual, input, sizeof actual);
}

TEST(simple_nodes_preserve_their_new_fields)
{
    static struct cudaGraphNodeParams fill = {cudaGraphNodeTypeMemset,
                                              .memset = {&stored_node, 8, 1, 2, 3, 4, CONTEXT}};
    static struct cudaGraphNodeParams condition = {
        cudaGraphNodeTypeConditional,
        .conditional = {77, cudaGraphCondTypeSwitch, 3, NULL, CONTEXT}};
    static struct cudaGraphNodeParams host = {cudaGraphNodeTypeHost,
                                              .host = {NULL, &stored_node, cudaHostTaskSpinWait}};
    expect_round_trip(&fill);
    ck_assert(stored_node.memset.ctx == (CUcontext)CONTEXT);
    expect_round_trip(&condition);
    ck_assert(stored_node.conditional.ctx == (CUcontext)CONTEXT);
    expect_round_trip(&host);
}

TEST(a_memcpy_node_preserves_its_context)
{
    static struct cudaGraphNodeParams copy = {.type = cudaGraphNodeTypeMemcpy};
    struct cudaMemcpy3DParms *copy_parameters = &copy.memcpy.copyParams;
    copy.memcpy.ctx = CONTEXT;
    copy_parameters->srcPtr = (struct cudaPitchedPtr){&stored_node, 64, 0, 8};
    copy_parameters->dstPtr = (struct cudaPitchedPtr){&copy, 128, 0, 4};
    copy_parameters->srcPos = (struct cudaPos){1, 2, 3};
    copy_parameters->extent = (struct cudaExtent){16, 3, 2};
    copy_parameters->kind = cudaMemcpyDeviceToHost;
    expect_round_trip(&copy);
    ck_assert(stored_node.memcpy.copyCtx == (CUcontext)CONTEXT);
}

static void expect_kernel_node_round_trip(void *func, enum cudaKernelFunctionType type)
{
    static struct cudaGraphNodeParams launch;
    static void *arguments[1];
    launch.kernel.func = func;
    launch.kernel.functionType = type;
    launch.kernel.gridDim = (dim3){1, 2, 3};
    launch.kernel.blockDim = (dim3){4, 5, 6};
    launch.kernel.sharedMemBytes = 7;
    launch.kernel.kernelParams = arguments;
    launch.kernel.ctx = CONTEXT;
    expect_round_trip(&launch);
    ck_assert(!stored_node.kernel.func && stored_node.kernel.kern == KERNEL);
    ck_assert(stored_node.kernel.ctx == (CUcontext)CONTEXT && stored_node.kernel.blockDimY == 5);
}

TEST(an_unregistered_kernel_is_identified_by_handle)
{
    expect_kernel_node_round_trip(KERNEL, cudaKernelFunctionTypeKernel);
}

TEST(a_registered_kernel_is_identified_by_host_address)
{
    static char wrapper[24], host[1];
    void **module = __cudaRegisterFatBinary(wrapper);
    __cudaRegisterFunction(module, host, host, "kernel", -1, NULL, NULL, NULL, NULL, NULL);
    __cudaRegisterFatBinaryEnd(module);
    expect_kernel_node_round_trip(host, cudaKernelFunctionTypeDeviceEntry);

    /* After unregistration, the driver may reuse the handle for another library's kernel. */
    __cudaUnregisterFatBinary(module);
    expect_kernel_node_round_trip(KERNEL, cudaKernelFunctionTypeKernel);
}

TEST(a_module_function_is_identified_by_handle)
{
    struct cudaGraphNodeParams actual;
    stored_node.kernel.func = FUNCTION;
    ASSERT_SUCCESS(cudaGraphNodeGetParams(NODE, &actual));
    ck_assert(actual.kernel.cuFunc == FUNCTION);
    ck_assert_int_eq(actual.kernel.functionType, cudaKernelFunctionTypeFunction);
}

TEST(a_driver_only_node_type_is_rejected)
{
    struct cudaGraphNodeParams actual;
    stored_node.type = CU_GRAPH_NODE_TYPE_BATCH_MEM_OP;
    ASSERT_RETURNS(cudaErrorNotSupported, cudaGraphNodeGetParams(NODE, &actual));
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaGraphNodeGetParams(NULL, &actual));
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaGraphNodeGetParams(NODE, NULL));
}
