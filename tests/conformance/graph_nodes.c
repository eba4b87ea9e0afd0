/* Memset, host, child graph and event nodes, and the generic node functions. */
#include "graph_fixtures.h"

static cudaGraph_t graph;
static cudaGraphExec_t executable;
static cudaGraphNode_t node, empty;
static int calls[3];

static void set_up(void)
{
    graph = new_graph();
    empty = new_empty_node(graph);
}

static void test_memset_nodes(void)
{
    char *block = new_zeroed_block(256);
    struct cudaMemsetParams fill = {block, 32, 0x0102, 2, 4, 1}, bad = fill, got = {0};
    bad.elementSize = 3;
    set_up();
    PRINT_CALL(cudaGraphAddMemsetNode(&node, graph, NULL, 0, NULL));
    PRINT_CALL(cudaGraphAddMemsetNode(&node, graph, NULL, 0, &bad));
    PRINT_CALL(cudaGraphAddMemsetNode(&node, graph, NULL, 0, &got));
    bad = fill, bad.dst = freed_block();
    PRINT_CALL(cudaGraphAddMemsetNode(&node, graph, NULL, 0, &bad));
    PRINT_CALL(cudaGraphAddMemsetNode(NULL, graph, NULL, 0, &fill));
    PRINT_UNBOUND_CALL(cudaGraphAddMemsetNode(&node, graph, &empty, 1, &fill));
    fill.value = 0x0304;
    PRINT_CALL(cudaGraphMemsetNodeSetParams(node, NULL));
    PRINT_CALL(cudaGraphMemsetNodeSetParams(node, &bad));
    PRINT_CALL(cudaGraphMemsetNodeSetParams(empty, &fill));
    PRINT_UNBOUND_CALL(cudaGraphMemsetNodeSetParams(node, &fill));
    PRINT_CALL(cudaGraphMemsetNodeGetParams(node, NULL));
    PRINT_CALL(cudaGraphMemsetNodeGetParams(empty, &got));
    PRINT_UNBOUND_CALL(cudaGraphMemsetNodeGetParams(node, &got));
    PRINT_VALUE(memcmp(&got, &fill, sizeof got));
    run_executable(executable = instantiated(graph));
    PRINT_VALUE(int_at(block + 4)), PRINT_VALUE(int_at(block + 8));
    fill.value = 5;
    PRINT_CALL(cudaGraphExecMemsetNodeSetParams(executable, node, NULL));
    PRINT_CALL(cudaGraphExecMemsetNodeSetParams(executable, empty, &fill));
    PRINT_UNBOUND_CALL(cudaGraphExecMemsetNodeSetParams(executable, node, &fill));
    run_executable(executable);
    PRINT_VALUE(int_at(block));
}

static void test_disabling(void)
{
    unsigned enabled = 7;
    PRINT_CALL(cudaGraphNodeSetEnabled(NULL, node, 0));
    PRINT_CALL(cudaGraphNodeSetEnabled(executable, empty, 0));
    PRINT_CALL(cudaGraphNodeGetEnabled(executable, node, NULL));
    PRINT_CALL(cudaGraphNodeGetEnabled(executable, empty, &enabled));
    PRINT_UNBOUND_CALL(cudaGraphNodeGetEnabled(executable, node, &enabled));
    PRINT_VALUE(enabled);
    PRINT_UNBOUND_CALL(cudaGraphNodeSetEnabled(executable, node, 0));
    PRINT_CALL(cudaGraphNodeGetEnabled(executable, node, &enabled));
    PRINT_VALUE(enabled);
}

static void test_host_nodes(void)
{
    struct cudaHostNodeParams host = {count_call, calls}, got = {0};
    set_up();
    PRINT_CALL(cudaGraphAddHostNode(&node, graph, NULL, 0, NULL));
    PRINT_CALL(cudaGraphAddHostNode(&node, graph, NULL, 0, &got));
    PRINT_UNBOUND_CALL(cudaGraphAddHostNode(&node, graph, NULL, 0, &host));
    host.userData = calls + 1;
    PRINT_CALL(cudaGraphHostNodeSetParams(node, NULL));
    PRINT_CALL(cudaGraphHostNodeSetParams(empty, &host));
    PRINT_UNBOUND_CALL(cudaGraphHostNodeSetParams(node, &host));
    PRINT_CALL(cudaGraphHostNodeGetParams(node, NULL));
    PRINT_CALL(cudaGraphHostNodeGetParams(empty, &got));
    PRINT_UNBOUND_CALL(cudaGraphHostNodeGetParams(node, &got));
    PRINT_VALUE(got.fn == count_call && got.userData == calls + 1);
    run_executable(executable = instantiated(graph));
    host.userData = calls + 2;
    PRINT_CALL(cudaGraphExecHostNodeSetParams(executable, node, NULL));
    PRINT_CALL(cudaGraphExecHostNodeSetParams(NULL, node, &host));
    PRINT_UNBOUND_CALL(cudaGraphExecHostNodeSetParams(executable, node, &host));
    run_executable(executable);
    PRINT_VALUE(calls[0]), PRINT_VALUE(calls[1]), PRINT_VALUE(calls[2]);
}

static void test_child_graphs(void)
{
    cudaGraph_t child = new_graph(), sibling = new_graph(), inner;
    create_counting_node(child, calls);
    create_counting_node(sibling, calls + 1);
    set_up();
    PRINT_CALL(cudaGraphAddChildGraphNode(&node, graph, NULL, 0, NULL));
    PRINT_UNBOUND_CALL(cudaGraphAddChildGraphNode(&node, graph, NULL, 0, child));
    PRINT_CALL(cudaGraphChildGraphNodeGetGraph(node, NULL));
    PRINT_CALL(cudaGraphChildGraphNodeGetGraph(empty, &inner));
    PRINT_UNBOUND_CALL(cudaGraphChildGraphNodeGetGraph(node, &inner));
    PRINT_VALUE(inner == child), PRINT_VALUE(node_count(inner));
    run_executable(executable = instantiated(graph));
    PRINT_CALL(cudaGraphExecChildGraphNodeSetParams(executable, node, NULL));
    PRINT_CALL(cudaGraphExecChildGraphNodeSetParams(executable, node, new_graph()));
    PRINT_UNBOUND_CALL(cudaGraphExecChildGraphNodeSetParams(executable, node, sibling));
    run_executable(executable);
    PRINT_VALUE(calls[0]), PRINT_VALUE(calls[1]);
}

static void test_event_nodes(void)
{
    cudaEvent_t first, second, got;
    cudaGraphNode_t record, wait;
    ASSERT_SUCCESS(cudaEventCreate(&first));
    ASSERT_SUCCESS(cudaEventCreate(&second));
    set_up();
    PRINT_CALL(cudaGraphAddEventRecordNode(&record, graph, NULL, 0, NULL));
    PRINT_CALL(cudaGraphAddEventWaitNode(&wait, graph, NULL, 0, NULL));
    PRINT_UNBOUND_CALL(cudaGraphAddEventRecordNode(&record, graph, NULL, 0, first));
    PRINT_UNBOUND_CALL(cudaGraphAddEventWaitNode(&wait, graph, &record, 1, second));
    PRINT_VALUE(type_of(record)), PRINT_VALUE(type_of(wait));
    PRINT_CALL(cudaGraphEventRecordNodeSetEvent(record, NULL));
    PRINT_CALL(cudaGraphEventWaitNodeSetEvent(record, first));
    PRINT_UNBOUND_CALL(cudaGraphEventRecordNodeSetEvent(record, second));
    PRINT_UNBOUND_CALL(cudaGraphEventWaitNodeSetEvent(wait, first));
    PRINT_CALL(cudaGraphEventRecordNodeGetEvent(wait, &got));
    PRINT_CALL(cudaGraphEventWaitNodeGetEvent(wait, NULL));
    PRINT_UNBOUND_CALL(cudaGraphEventRecordNodeGetEvent(record, &got));
    PRINT_VALUE(got == second);
    PRINT_UNBOUND_CALL(cudaGraphEventWaitNodeGetEvent(wait, &got));
    PRINT_VALUE(got == first);
    executable = instantiated(graph);
    PRINT_CALL(cudaGraphExecEventRecordNodeSetEvent(executable, wait, first));
    PRINT_CALL(cudaGraphExecEventWaitNodeSetEvent(executable, wait, NULL));
    PRINT_UNBOUND_CALL(cudaGraphExecEventRecordNodeSetEvent(executable, record, first));
    PRINT_UNBOUND_CALL(cudaGraphExecEventWaitNodeSetEvent(executable, wait, second));
}

static void add_generic(const char *label, struct cudaGraphNodeParams params)
{
    puts(label);
    if (PRINT_CALL(cudaGraphAddNode(&node, graph, &empty, NULL, 1, &params)) != cudaSuccess)
        return;
    PRINT_VALUE(type_of(node));
    PRINT_CALL(cudaGraphNodeSetParams(node, &params));
    PRINT_CALL(cudaGraphExecNodeSetParams(instantiated(graph), node, &params));
}

#define ADD_GENERIC(...) add_generic(#__VA_ARGS__, (struct cudaGraphNodeParams){__VA_ARGS__})

static void test_generic_nodes(void)
{
    struct cudaGraphNodeParams host = {cudaGraphNodeTypeHost, .host = {count_call, calls}};
    char *block = new_zeroed_block(256);
    cudaEvent_t event;
    ASSERT_SUCCESS(cudaEventCreate(&event));
    set_up();
    ADD_GENERIC(.type = cudaGraphNodeTypeEmpty);
    ADD_GENERIC(cudaGraphNodeTypeMemset, .memset = {block, 0, 9, 4, 2, 1});
    ADD_GENERIC(cudaGraphNodeTypeGraph, .graph.graph = new_graph());
    ADD_GENERIC(cudaGraphNodeTypeEventRecord, .eventRecord = {event});
    ADD_GENERIC(cudaGraphNodeTypeWaitEvent, .eventWait = {event});
    ADD_GENERIC(cudaGraphNodeTypeHost, .host = {count_call, calls + 2});
    run_graph(graph);
    PRINT_VALUE(int_at(block + 4)), PRINT_VALUE(calls[2]);
    PRINT_CALL(cudaGraphNodeSetParams(node, NULL));
    PRINT_CALL(cudaGraphNodeSetParams(empty, &host));
    PRINT_CALL(cudaGraphExecNodeSetParams(instantiated(graph), node, NULL));
    PRINT_CALL(cudaGraphExecNodeSetParams(NULL, node, &host));
    PRINT_CALL(cudaGraphAddNode(&node, graph, NULL, NULL, 0, NULL));
    PRINT_CALL(cudaGraphAddNode(NULL, graph, NULL, NULL, 0, &host));
    PRINT_CALL(cudaGraphAddNode(&node, NULL, NULL, NULL, 0, &host));
    ADD_GENERIC(cudaGraphNodeTypeMemset, .memset = {freed_block(), 0, 9, 4, 2, 1});
    ADD_GENERIC(.type = 12);
    ADD_GENERIC(.type = cudaGraphNodeTypeCount);
    ADD_GENERIC(cudaGraphNodeTypeEmpty, .reserved0[1] = 1);
    ADD_GENERIC(cudaGraphNodeTypeEmpty, .reserved2 = 1);
    ADD_GENERIC(cudaGraphNodeTypeEmpty, .reserved1[0] = 1);
    ADD_GENERIC(cudaGraphNodeTypeEmpty, .reserved1[28] = 1);
}

SCENARIO(kinds)
{
    test_memset_nodes();
    test_disabling();
    test_host_nodes();
    test_child_graphs();
    test_event_nodes();
    test_generic_nodes();
}
