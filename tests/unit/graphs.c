/* The driver calls that graph functions make for semaphores and for a second device, which cannot
 * be recorded on one GPU. */
#include "mock_driver.h"
#include "suite.h"

#define GRAPH ((cudaGraph_t)0x100)
#define EXECUTABLE ((cudaGraphExec_t)0x200)
#define NODE ((cudaGraphNode_t)0x300)

static const cudaGraphNode_t dependencies[2] = {(cudaGraphNode_t)0x400, (cudaGraphNode_t)0x500};
static cudaExternalSemaphore_t semaphores[2];
static CUcontext received_context;

static CUresult check_added_node(CUgraphNode *node, CUgraph graph,
                                 const CUgraphNode *node_dependencies, size_t count)
{
    ck_assert(graph == GRAPH && node_dependencies == dependencies && count == 2);
    *node = NODE;
    return CUDA_SUCCESS;
}

/* Defines mocks that store one node's parameters, and a test of the four functions that call them.
 * Each setter's mock returns a distinct error, to identify it. */
#define SEMAPHORE_TEST(Kind, KIND)                                                              \
    static CUDA_EXT_SEM_##KIND##_NODE_PARAMS stored_##Kind;                                     \
    MOCK(cuGraphAddExternalSemaphores##Kind##Node)                                              \
    (CUgraphNode * node, CUgraph graph, const CUgraphNode *node_dependencies, size_t count,     \
     const CUDA_EXT_SEM_##KIND##_NODE_PARAMS *parameters)                                       \
    {                                                                                           \
        stored_##Kind = *parameters;                                                            \
        return check_added_node(node, graph, node_dependencies, count);                         \
    }                                                                                           \
    MOCK(cuGraphExternalSemaphores##Kind##NodeGetParams)                                        \
    (CUgraphNode node, CUDA_EXT_SEM_##KIND##_NODE_PARAMS * parameters)                          \
    {                                                                                           \
        ck_assert(node == NODE);                                                                \
        *parameters = stored_##Kind;                                                            \
        return CUDA_SUCCESS;                                                                    \
    }                                                                                           \
    MOCK(cuGraphExternalSemaphores##Kind##NodeSetParams)                                        \
    (CUgraphNode node, const CUDA_EXT_SEM_##KIND##_NODE_PARAMS *parameters)                     \
    {                                                                                           \
        ck_assert(node == NODE && parameters->paramsArray == stored_##Kind.paramsArray);        \
        return CUDA_ERROR_NOT_PERMITTED;                                                        \
    }                                                                                           \
    MOCK(cuGraphExecExternalSemaphores##Kind##NodeSetParams)                                    \
    (CUgraphExec executable, CUgraphNode node,                                                  \
     const CUDA_EXT_SEM_##KIND##_NODE_PARAMS *parameters)                                       \
    {                                                                                           \
        ck_assert(executable == EXECUTABLE && node == NODE &&                                   \
                  parameters->paramsArray == stored_##Kind.paramsArray);                        \
        return CUDA_ERROR_NOT_SUPPORTED;                                                        \
    }                                                                                           \
    TEST(semaphore_##Kind##_nodes_reach_the_driver)                                             \
    {                                                                                           \
        struct cudaExternalSemaphore##Kind##Params values[2] = {                                \
            [1] = {.params = {.fence.value = 7, .keyedMutex.key = 8}, .flags = 9}};             \
        struct cudaExternalSemaphore##Kind##NodeParams input = {semaphores, values, 2}, actual; \
        cudaGraphNode_t node;                                                                   \
        ASSERT_SUCCESS(                                                                         \
            cudaGraphAddExternalSemaphores##Kind##Node(&node, GRAPH, dependencies, 2, &input)); \
        ck_assert((void *)stored_##Kind.extSemArray == semaphores &&                            \
                  stored_##Kind.numExtSems == 2);                                               \
        ck_assert_uint_eq(stored_##Kind.paramsArray[1].params.fence.value, 7);                  \
        ck_assert_uint_eq(stored_##Kind.paramsArray[1].params.keyedMutex.key, 8);               \
        ck_assert_uint_eq(stored_##Kind.paramsArray[1].flags, 9);                               \
        ASSERT_SUCCESS(cudaGraphExternalSemaphores##Kind##NodeGetParams(node, &actual));        \
        ck_assert(actual.extSemArray == semaphores && actual.paramsArray == values &&           \
                  actual.numExtSems == 2);                                                      \
        ASSERT_RETURNS(cudaErrorNotPermitted,                                                   \
                       cudaGraphExternalSemaphores##Kind##NodeSetParams(node, &actual));        \
        ASSERT_RETURNS(                                                                         \
            cudaErrorNotSupported,                                                              \
            cudaGraphExecExternalSemaphores##Kind##NodeSetParams(EXECUTABLE, node, &actual));   \
    }

SEMAPHORE_TEST(Signal, SIGNAL)
SEMAPHORE_TEST(Wait, WAIT)

MOCK(cuGraphAddMemcpyNode)
(CUgraphNode *node, CUgraph graph, const CUgraphNode *node_dependencies, size_t count,
 const CUDA_MEMCPY3D *copy, CUcontext context)
{
    ck_assert_uint_eq(copy->WidthInBytes, sizeof semaphores);
    received_context = context;
    return check_added_node(node, graph, node_dependencies, count);
}

MOCK(cuGraphExecMemsetNodeSetParams)
(CUgraphExec executable, CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS *fill, CUcontext context)
{
    ck_assert(executable == EXECUTABLE && node == NODE && fill->value == 5);
    received_context = context;
    return CUDA_SUCCESS;
}

MOCK(cuGraphConditionalHandleCreate)
(CUgraphConditionalHandle *handle, CUgraph graph, CUcontext context, unsigned value, unsigned flags)
{
    ck_assert(graph == GRAPH && value == 3 && flags == CU_GRAPH_COND_ASSIGN_DEFAULT);
    received_context = context;
    *handle = 77;
    return CUDA_SUCCESS;
}

static CUgraphNodeParams received_parameters;

MOCK(cuGraphNodeSetParams)(CUgraphNode node, CUgraphNodeParams *parameters)
{
    ck_assert(node == NODE);
    received_parameters = *parameters;
    return CUDA_SUCCESS;
}

static CUcontext select_device(int device)
{
    CUcontext context;
    ASSERT_SUCCESS(cudaSetDevice(device));
    ASSERT_SUCCESS(cuCtxGetCurrent(&context));
    return context;
}

TEST(nodes_run_on_the_current_device)
{
    cudaGraphConditionalHandle handle;
    cudaGraphNode_t node;
    CUcontext second = select_device(1);
    ASSERT_SUCCESS(cudaGraphAddMemcpyNode1D(&node, GRAPH, dependencies, 2, semaphores, dependencies,
                                            sizeof semaphores, cudaMemcpyDefault));
    ck_assert(received_context == second);
    CUcontext first = select_device(0);
    ASSERT_SUCCESS(
        cudaGraphExecMemsetNodeSetParams(EXECUTABLE, NODE, &(struct cudaMemsetParams){.value = 5}));
    ck_assert(received_context == first);
    select_device(1);
    ASSERT_SUCCESS(cudaGraphConditionalHandleCreate(&handle, GRAPH, 3, cudaGraphCondAssignDefault));
    ck_assert(received_context == second && handle == 77);
}

TEST(generic_nodes_run_on_the_current_device)
{
    struct cudaGraphNodeParams copy = {.type = cudaGraphNodeTypeMemcpy};
    copy.memcpy.copyParams =
        (struct cudaMemcpy3DParms){.srcPtr.ptr = &copy, .dstPtr.ptr = &copy, .extent = {1, 1, 1}};
    CUcontext second = select_device(1);
    ASSERT_SUCCESS(cudaGraphNodeSetParams(NODE, &copy));
    ck_assert(received_parameters.memcpy.copyCtx == second);
    ASSERT_SUCCESS(cudaGraphNodeSetParams(
        NODE, &(struct cudaGraphNodeParams){.type = cudaGraphNodeTypeMemset}));
    ck_assert(received_parameters.memset.ctx == second);
    ASSERT_SUCCESS(cudaGraphNodeSetParams(
        NODE, &(struct cudaGraphNodeParams){.type = cudaGraphNodeTypeConditional}));
    ck_assert(received_parameters.conditional.ctx == second);
}

TEST(generic_semaphore_nodes_pass_unchanged)
{
    struct cudaExternalSemaphoreWaitParams values[2];
    struct cudaGraphNodeParams wait = {.type = cudaGraphNodeTypeExtSemaphoreWait};
    wait.extSemWait.extSemArray = semaphores;
    wait.extSemWait.paramsArray = values;
    wait.extSemWait.numExtSems = 2;
    ASSERT_SUCCESS(cudaGraphNodeSetParams(NODE, &wait));
    ck_assert_int_eq(received_parameters.type, CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT);
    ck_assert((void *)received_parameters.extSemWait.extSemArray == semaphores);
    ck_assert((const void *)received_parameters.extSemWait.paramsArray == values);
    ck_assert_uint_eq(received_parameters.extSemWait.numExtSems, 2);
}

TEST(null_arguments_are_errors)
{
    const cudaLaunchAttributeID priority = cudaLaunchAttributePriority;
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaThreadExchangeStreamCaptureMode(NULL));
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaGraphKernelNodeGetAttribute(NODE, priority, NULL));
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaGraphKernelNodeSetAttribute(NODE, priority, NULL));
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaGraphExecKernelNodeSetParams(EXECUTABLE, NODE, NULL));
}

MOCK(cuGraphNodeGetType)(CUgraphNode node, CUgraphNodeType *type)
{
    ck_assert(node == NODE);
    *type = CU_GRAPH_NODE_TYPE_CONDITIONAL;
    return CUDA_SUCCESS;
}

TEST(a_conditional_node_has_a_type)
{
    enum cudaGraphNodeType type;
    ASSERT_SUCCESS(cudaGraphNodeGetType(NODE, &type));
    ck_assert_int_eq(type, cudaGraphNodeTypeConditional);
}

MOCK(cuGraphDebugDotPrint)(CUgraph graph, const char *path, unsigned flags)
{
    ck_assert(graph == GRAPH && path[0] == 'p');
    ck_assert_uint_eq(flags,
                      CU_GRAPH_DEBUG_DOT_FLAGS_HANDLES | CU_GRAPH_DEBUG_DOT_FLAGS_RUNTIME_TYPES);
    return CUDA_ERROR_OPERATING_SYSTEM;
}

TEST(dot_output_uses_runtime_types)
{
    ASSERT_RETURNS(cudaErrorOperatingSystem,
                   cudaGraphDebugDotPrint(GRAPH, "p", cudaGraphDebugDotFlagsHandles));
}
