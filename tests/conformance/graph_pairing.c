/* How cudaGraphExecUpdate pairs a graph's nodes with an executable graph's, and what it reports. */
#include "graph_fixtures.h"

#include <ctype.h>

enum { MAX_NODE_COUNT = 6 };

static cudaGraphNode_t nodes[MAX_NODE_COUNT];
static int calls[MAX_NODE_COUNT];

/* `text` lists the nodes in creation order (h for host, e for empty) and then the edges, as in "hhe
 * 01 12". */
static cudaGraph_t build_graph(const char *text, int *counters)
{
    cudaGraph_t graph = new_graph();
    memset(nodes, 0, sizeof nodes);
    for (int i = 0; isalpha(*text); i++, text++)
        nodes[i] = *text == 'h' ? create_counting_node(graph, counters + i) : new_empty_node(graph);
    for (; *text; text += 3)
        ASSERT_SUCCESS(
            cudaGraphAddDependencies(graph, &nodes[text[1] - '0'], &nodes[text[2] - '0'], NULL, 1));
    return graph;
}

static int get_node_index(cudaGraphNode_t node)
{
    for (int i = 0; node && i < MAX_NODE_COUNT; i++)
        if (nodes[i] == node)
            return i;
    return node ? -2 : -1;
}

/* Redirects the first old node to a separate counter, to show which new node it was paired with. */
static void print_update(const char *old, const char *new)
{
    static int old_calls[MAX_NODE_COUNT], marked;
    cudaGraphExec_t executable = instantiated(build_graph(old, old_calls));
    cudaGraphNode_t first = nodes[0];
    cudaGraphExecUpdateResultInfo info;
    const cudaError_t result = cudaGraphExecUpdate(executable, build_graph(new, calls), &info);
    printf("%s to %s: %d, outcome %d at %d from %d, calls", old, new, result, info.result,
           get_node_index(info.errorNode), get_node_index(info.errorFromNode));
    ASSERT_SUCCESS(cudaGraphExecHostNodeSetParams(
        executable, first, &(struct cudaHostNodeParams){count_call, &marked}));
    memset(calls, 0, sizeof calls);
    run_executable(executable);
    for (int i = 0; i < MAX_NODE_COUNT; i++)
        printf(" %d", calls[i]);
    putchar('\n');
}

SCENARIO(topology)
{
    static const char *const cases[][2] = {
        {"hh 01", "hh 01"},
        {"hh 01", "hh 10"},
        {"he 01", "eh 10"},
        {"he 01", "he 10"},
        {"he", "eh"},
        {"hh", "ee"},
        {"hh 01", "ee 01"},
        {"hh 01", "he 01"},
        {"hh 01", "eh 01"},
        {"hh", "hh 01"},
        {"hh", "hh 10"},
        {"hh 01", "hh"},
        {"hh 01", "ee"},
        {"hhh 01 12", "hhh"},
        {"hhh 01 12", "hhh 21 10"},
        {"hhh 02 12", "hhh 12 02"},
        {"heh 02 12", "heh 12 02"},
        {"hhh 01 02", "hhh 02 01"},
        {"hhh 01 02", "hhh 20 21"},
        {"hhh 01 12", "hhh 01 12 02"},
        {"hhh 01 12 02", "hhh 01 12"},
        {"hhh 01 12 02", "hhh 01 02 12"},
        {"hhh 01 12", "hhh 02 12"},
        {"hhh 01", "hhh 02"},
        {"hhh 01 02", "hhh 01"},
        {"hhhh 02 13", "hhhh 03 12"},
        {"hhhh 02 13 03", "hhhh 02 03 13"},
        {"hhhhh 02 03 14", "hhhhh 02 13 14"},
        {"hhhh 01 02 13 23", "hhhh 32 31 20 10"},
        {"hhh 02", "eeh 02"},
        {"hhhh 01 13 23", "eheh 01 13 23"},
        {"hhh 01 12", "hhe 02 12"},
        {"hhh 01 02", "hhe 02"},
        {"hhhhh 02 13 14", "hhhhh 12 03 14"},
        {"hh 01", "hh 01 10"},
        {"hhh 01 12", "hhh 01 10 12"},
        {"hhh", "hhh 12 21"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        print_update(cases[i][0], cases[i][1]);
}

static void print_driver_update(const char *label, CUgraphExec executable, CUgraph graph)
{
    CUgraphExecUpdateResultInfo info = {77, nodes[0], nodes[0]};
    const CUresult result = cuGraphExecUpdate(executable, graph, &info);
    printf("%s: %d, outcome %d at %d from %d\n", label, result, info.result,
           get_node_index(info.errorNode), get_node_index(info.errorFromNode));
}

static cudaGraph_t wrap_in_parent(cudaGraph_t child)
{
    cudaGraph_t graph = new_graph();
    ASSERT_SUCCESS(cudaGraphAddChildGraphNode(&nodes[MAX_NODE_COUNT - 1], graph, NULL, 0, child));
    return graph;
}

static cudaGraph_t create_memset_graph(size_t height)
{
    cudaGraph_t graph = new_graph();
    const struct cudaMemsetParams fill = {new_zeroed_block(256), 64, 0, 1, 16, height};
    ASSERT_SUCCESS(cudaGraphAddMemsetNode(&nodes[0], graph, NULL, 0, &fill));
    return graph;
}

static void change_child(const char *label, cudaGraph_t old, cudaGraph_t new)
{
    cudaGraph_t parent = wrap_in_parent(old);
    cudaGraphExec_t executable = instantiated(parent);
    print_driver_update(label, executable, wrap_in_parent(new));
    PRINT_CALL(cudaGraphExecChildGraphNodeSetParams(executable, only_node(parent), new));
}

SCENARIO(reports)
{
    cudaGraph_t graph = build_graph("h", calls);
    print_driver_update("no executable", NULL, graph);
    print_driver_update("no graph", instantiated(graph), NULL);
    change_child("a child with more nodes", graph, build_graph("hh", calls));
    change_child("a child with another type", graph, build_graph("e", calls));
    change_child("a child with fewer edges", build_graph("hh 01", calls), build_graph("hh", calls));
    change_child("a child in another order", build_graph("he 01", calls),
                 build_graph("eh 10", calls));
    change_child("a child with its edges in another order", build_graph("hhh 02 12", calls),
                 build_graph("hhh 12 02", calls));
    change_child("a child with a taller fill", create_memset_graph(1), create_memset_graph(2));
}
