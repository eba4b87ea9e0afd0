/* Kernels in streams and graphs, on several devices, and from a cached link result. */
#include "kernel_test.h"

static CUmodule module;
static unsigned char first = 1;
static unsigned second = 10;
static void *arguments[] = {&first, &second};

static CUgraph capture_additions(unsigned block_count)
{
    CUgraph graph;
    ASSERT_SUCCESS(cuStreamBeginCapture(CU_STREAM_PER_THREAD, CU_STREAM_CAPTURE_MODE_GLOBAL));
    for (int i = 0; i < 2; i++)
        ASSERT_SUCCESS(cuLaunchKernel(get_function(module, "add"), block_count, 1, 1, 1, 1, 1, 0,
                                      CU_STREAM_PER_THREAD, arguments, NULL));
    ASSERT_SUCCESS(cuStreamEndCapture(CU_STREAM_PER_THREAD, &graph));
    return graph;
}

static unsigned run_graph(CUgraphExec executable)
{
    ASSERT_SUCCESS(cuGraphLaunch(executable, NULL));
    return take_total(module);
}

TEST(a_launch_is_asynchronous_and_copies_its_arguments)
{
    module = load_module(module_text);
    struct gate *gate = gate_close(NULL);
    ASSERT_SUCCESS(launch_1d(get_function(module, "add"), 3, 100, 0, arguments));
    second = 0;
    ASSERT_TRUE(gate_is_closed(gate));
    gate_open(gate);
    ck_assert_uint_eq(take_total(module), 3300);
}

TEST(kernel_nodes_can_be_updated_and_disabled)
{
    CUgraphExec executable;
    CUgraphNode node;
    CUDA_KERNEL_NODE_PARAMS parameters;
    module = load_module(module_text);
    CUgraph graph = capture_additions(1);
    second = 20;
    ASSERT_SUCCESS(cuGraphInstantiate(&executable, graph, 0));
    ck_assert_uint_eq(run_graph(executable), 22);
    ASSERT_SUCCESS(cuGraphExecUpdate(executable, capture_additions(2), NULL));
    ck_assert_uint_eq(run_graph(executable), 84);

    ASSERT_SUCCESS(cuGraphGetRootNodes(graph, &node, &(size_t){1}));
    ASSERT_SUCCESS(cuGraphKernelNodeGetParams(node, &parameters));
    parameters.blockDimX = 100;
    ASSERT_SUCCESS(cuGraphExecKernelNodeSetParams(executable, node, &parameters));
    ck_assert_uint_eq(run_graph(executable), 1100 + 42);
    ASSERT_SUCCESS(cuGraphNodeSetEnabled(executable, node, 0));
    ck_assert_uint_eq(run_graph(executable), 42);
}

TEST(a_graph_faults_if_its_module_was_unloaded)
{
    CUgraphExec executable;
    module = load_module(module_text);
    ASSERT_SUCCESS(cuGraphInstantiate(&executable, capture_additions(1), 0));
    ASSERT_SUCCESS(cuModuleUnload(module) || cuGraphLaunch(executable, NULL));
    ASSERT_RETURNS(CUDA_ERROR_ILLEGAL_ADDRESS, cuCtxSynchronize());
}

TEST(a_kernel_node_runs_on_its_functions_device)
{
    CUgraphExec executable;
    ASSERT_SUCCESS(cudaSetDevice(1) || cuModuleLoadData(&module, module_text));
    ASSERT_SUCCESS(cuGraphInstantiate(&executable, capture_additions(1), 0));
    ASSERT_SUCCESS(cudaSetDevice(0) || cuGraphLaunch(executable, NULL) || cuCtxSynchronize());
    ASSERT_SUCCESS(cudaSetDevice(1));
    ck_assert_uint_eq(take_total(module), 22);
}

TEST(a_launch_records_its_completion_event)
{
    CUlaunchAttribute attribute = {.id = CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT};
    CUevent *event = &attribute.value.launchCompletionEvent.event;
    const CUlaunchConfig config = {1, 1, 1, 1, 1, 1, .attrs = &attribute, .numAttrs = 1};
    module = load_module(module_text);
    ASSERT_SUCCESS(cuEventCreate(event, CU_EVENT_DISABLE_TIMING));
    struct gate *gate = gate_close(NULL);
    ASSERT_SUCCESS(cuLaunchKernelEx(&config, get_function(module, "idle"), NULL, NULL));
    ASSERT_RETURNS(CUDA_ERROR_NOT_READY, cuEventQuery(*event));
    gate_open(gate);
    ASSERT_SUCCESS(cuEventSynchronize(*event));
}

TEST(a_link_result_can_be_copied_and_linked_again)
{
    static char caller[] = PTX_HEADER ".extern .func increment();\n"
                                      ".visible .entry caller() { call increment, (); }";
    static char callee[] = PTX_HEADER ".visible .global .u32 total = 5;\n"
                                      ".visible .func increment() { red.add.u32 [total], 1; }";
    CUlinkState state;
    void *image;
    size_t size;
    ASSERT_SUCCESS(cudaSetDevice(0) || cuLinkCreate(0, NULL, NULL, &state));
    ASSERT_SUCCESS(cuLinkAddData(state, CU_JIT_INPUT_PTX, callee, strlen(callee), "", 0, 0, 0));
    ASSERT_SUCCESS(cuLinkComplete(state, &image, &size));
    void *copy = memcpy(allocate_pageable(size), image, size);
    ASSERT_SUCCESS(cuLinkDestroy(state) || cuLinkCreate(0, NULL, NULL, &state));
    ASSERT_SUCCESS(cuLinkAddData(state, CU_JIT_INPUT_PTX, caller, sizeof caller, "", 0, 0, 0));
    ASSERT_SUCCESS(cuLinkAddData(state, CU_JIT_INPUT_CUBIN, copy, size, "", 0, 0, 0));
    ASSERT_SUCCESS(cuLinkComplete(state, &image, NULL));
    module = load_module(image);
    ASSERT_SUCCESS(launch_1d(get_function(module, "caller"), 2, 3, 0, NULL));
    ck_assert_uint_eq(take_total(module), 11);
}

TEST(the_jit_log_has_the_line_of_malformed_ptx)
{
    char log[64];
    CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    ASSERT_SUCCESS(cudaSetDevice(0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_PTX,
                   cuModuleLoadDataEx(&module, PTX_HEADER "\nnonsense;", 2, keys, values));
    ck_assert_ptr_nonnull(strstr(log, "line 5: "));
    ASSERT_SUCCESS(cuCtxSynchronize());
}
