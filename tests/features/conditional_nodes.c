/* Conditional graph nodes. */
#include "feature_test.h"

/* Sets the condition to ++*counter < limit. */
static const char text[] =
    PTX_HEADER ".extern .func cudaGraphSetConditional(.param .b64 handle, .param .b32 value);\n"
               ".entry count(.param .u64 counter, .param .u32 limit, .param .u64 handle) {\n"
               "    .reg .u64 p; .reg .u32 a, b; .param .b64 first; .param .b32 second;\n"
               "    ld.param.u64 p, [counter];\n"
               "    ld.u32 a, [p];\n"
               "    add.u32 a, a, 1;\n"
               "    st.u32 [p], a;\n"
               "    ld.param.u32 b, [limit];\n"
               "    set.lt.u32.u32 a, a, b;\n"
               "    ld.param.u64 p, [handle];\n"
               "    st.param.b64 [first], p;\n"
               "    st.param.b32 [second], a;\n"
               "    call cudaGraphSetConditional, (first, second);\n"
               "}\n";

static CUcontext context;
static CUfunction count;
static CUgraph graph;
static CUdeviceptr counter;

static void initialize(void)
{
    count = get_function(load_module(text), "count");
    context = activate_primary_context(0);
    graph = create_graph();
    ASSERT_SUCCESS(cuMemAllocAsync(&counter, 4, NULL));
    ASSERT_SUCCESS(cuMemsetD32(counter, 0, 1));
}

static CUDA_CONDITIONAL_NODE_PARAMS add_conditional(CUgraph parent, CUgraphConditionalNodeType type,
                                                    unsigned body_count, unsigned default_value)
{
    CUgraphNodeParams node = {.type = CU_GRAPH_NODE_TYPE_CONDITIONAL};
    node.conditional = (CUDA_CONDITIONAL_NODE_PARAMS){0, type, body_count, NULL, context};
    ASSERT_SUCCESS(cuGraphConditionalHandleCreate(&node.conditional.handle, graph, context,
                                                  default_value, CU_GRAPH_COND_ASSIGN_DEFAULT));
    ASSERT_SUCCESS(cuGraphAddNode(&(CUgraphNode){0}, parent, NULL, NULL, 0, &node));
    return node.conditional;
}

static void add_loop(CUgraph parent, uint32_t limit)
{
    CUDA_CONDITIONAL_NODE_PARAMS loop = add_conditional(parent, CU_GRAPH_COND_TYPE_WHILE, 1, 1);
    const CUDA_KERNEL_NODE_PARAMS kernel = {
        count, 1, 1, 1, 1, 1, 1, .kernelParams = (void *[]){&counter, &limit, &loop.handle}};
    ASSERT_SUCCESS(cuGraphAddKernelNode(&(CUgraphNode){0}, *loop.phGraph_out, NULL, 0, &kernel));
}

static const struct selection {
    CUgraphConditionalNodeType type;
    unsigned body_count, value, expected_body_number; /* from 1; 0 for none */
} selections[] = {
    {CU_GRAPH_COND_TYPE_IF, 1, 0, 0},     {CU_GRAPH_COND_TYPE_IF, 1, 7, 1},
    {CU_GRAPH_COND_TYPE_IF, 2, 0, 2},     {CU_GRAPH_COND_TYPE_IF, 2, 1, 1},
    {CU_GRAPH_COND_TYPE_WHILE, 1, 0, 0},  {CU_GRAPH_COND_TYPE_SWITCH, 3, 0, 1},
    {CU_GRAPH_COND_TYPE_SWITCH, 3, 2, 3}, {CU_GRAPH_COND_TYPE_SWITCH, 3, 3, 0},
};

TEST_LOOP(the_value_selects_a_body, 0, COUNT_OF(selections))
{
    const struct selection *test = &selections[_i];
    initialize();
    const CUgraph *bodies =
        add_conditional(graph, test->type, test->body_count, test->value).phGraph_out;
    for (unsigned i = 0; i < test->body_count; i++)
        ASSERT_SUCCESS(cuGraphAddMemsetNode(&(CUgraphNode){0}, bodies[i], NULL, 0,
                                            &(CUDA_MEMSET_NODE_PARAMS){counter, 0, i + 1, 4, 1, 1},
                                            context));
    ASSERT_SUCCESS(run_executable(instantiate_graph(graph)));
    ck_assert_uint_eq(read_word(counter), test->expected_body_number);
}

TEST(a_nested_loop_starts_from_its_default_at_each_launch)
{
    initialize();
    add_loop(*add_conditional(graph, CU_GRAPH_COND_TYPE_IF, 1, 1).phGraph_out, 5);
    CUgraphExec executable = instantiate_graph(graph);
    ASSERT_SUCCESS(run_executable(executable));
    ck_assert_uint_eq(read_word(counter), 5);
    ASSERT_SUCCESS(run_executable(executable));
    ck_assert_uint_eq(read_word(counter), 6);
}

TEST(a_queued_loop_outlives_its_graph_and_a_later_free)
{
    uint32_t *result;
    sem_t gate;
    initialize();
    ASSERT_SUCCESS(cuMemAllocHost((void **)&result, sizeof *result));
    add_loop(graph, 100);
    CUgraphExec executable = instantiate_graph(graph);
    block_stream(NULL, &gate);
    ASSERT_SUCCESS(cuGraphLaunch(executable, NULL));
    ASSERT_SUCCESS(cuMemcpyDtoHAsync(result, counter, sizeof *result, NULL));
    ASSERT_SUCCESS(cuMemFreeAsync(counter, NULL));
    ASSERT_SUCCESS(cuGraphExecDestroy(executable));
    ASSERT_SUCCESS(cuGraphDestroy(graph));
    sem_post(&gate);
    ASSERT_SUCCESS(cuCtxSynchronize());
    ck_assert_uint_eq(*result, 100);
}

TEST(an_update_replaces_the_bodies)
{
    initialize();
    add_loop(graph, 3);
    CUgraphExec executable = instantiate_graph(graph);
    add_loop(graph = create_graph(), 9);
    ASSERT_SUCCESS(cuGraphExecUpdate(executable, graph, &(CUgraphExecUpdateResultInfo){0}));
    ASSERT_SUCCESS(run_executable(executable));
    ck_assert_uint_eq(read_word(counter), 9);
}

TEST(the_documented_restrictions_apply)
{
    CUDA_GRAPH_INSTANTIATE_PARAMS request = {0};
    CUgraphExec executable;
    CUgraphNode host_node;
    initialize();
    CUgraphNodeParams node = {.type = CU_GRAPH_NODE_TYPE_CONDITIONAL};
    node.conditional = add_conditional(graph, CU_GRAPH_COND_TYPE_IF, 1, 0);
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE,
                   cuGraphAddNode(&(CUgraphNode){0}, graph, NULL, NULL, 0, &node));
    ASSERT_RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuGraphClone(&(CUgraph){0}, graph));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuGraphDestroy(*node.conditional.phGraph_out));
    executable = instantiate_graph(graph);
    ASSERT_RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuGraphInstantiate(&(CUgraphExec){0}, graph, 0));
    ASSERT_SUCCESS(cuGraphExecDestroy(executable));
    ASSERT_SUCCESS(cuGraphAddHostNode(&host_node, *node.conditional.phGraph_out, NULL, 0,
                                      &(CUDA_HOST_NODE_PARAMS){count_call, NULL}));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE,
                   cuGraphInstantiateWithParams(&executable, graph, &request));
    ck_assert_ptr_eq(request.hErrNode_out, host_node);
}
