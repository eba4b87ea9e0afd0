/* Changing an executable graph, as a whole or node by node. */
#include "graphs.h"

/* Copies each counterpart's identity, state and order to the graph's nodes. */
/* NOLINTNEXTLINE(misc-no-recursion): child graphs */
static void inherit(CUgraph graph, CUgraph old)
{
    CUgraphNode counterpart;
    TAILQ_FOREACH(counterpart, &old->nodes, link) {
        CUgraphNode node = counterpart->counterpart;
        node->original = counterpart->original;
        node->disabled = counterpart->disabled;
        TAILQ_REMOVE(&graph->nodes, node, link);
        TAILQ_INSERT_TAIL(&graph->nodes, node, link);
        for (unsigned i = 0; i < node_count_subgraphs(node); i++)
            inherit(node_get_subgraph(node, i), node_get_subgraph(counterpart, i));
    }
}

static CUresult replace(CUgraph *old, CUgraph graph, enum match_by by)
{
    CUgraph copy;
    TRY(graph_copy(&copy, graph));
    TRY(object_retire_on_error(copy, graph_match(copy, *old, by, NULL)));
    inherit(copy, *old);
    graph_sort(copy);
    object_retire(*old);
    return PUT(old, copy);
}

/* The driver reports a success for what it rejects before it compares the graphs, although its
   documentation promises CU_GRAPH_EXEC_UPDATE_ERROR. */
CUresult executable_update(CUgraphExec executable, CUgraph graph,
                           CUgraphExecUpdateResultInfo *report)
{
    PUT_OPTIONAL(report, (CUgraphExecUpdateResultInfo){0});
    TRY(executable_check(executable));
    TRY(graph_check(graph));
    VALID(!graph->is_child);
    REQUIRE(!graph_is_memory_in_use(graph, executable), CUDA_ERROR_NOT_SUPPORTED);
    /* Before the copy is paired, so that the report names the program's own nodes. */
    TRY(graph_match(graph, executable->graph, BY_EDGES, report));
    TRY(replace(&executable->graph, graph, BY_EDGES));
    return PUT(&executable->original, graph->object.id);
}

static CUresult find_copy(CUgraphExec executable, CUgraphNode *node)
{
    TRY(executable_check(executable));
    TRY(node_check(*node));
    VALID(*node = graph_find_copy(executable->graph, *node));
    return CUDA_SUCCESS;
}

/* It copies the graph, whatever ownership the program asks for. */
static CUresult set_child(CUgraphNode node, CUgraph child)
{
    TRY(graph_check(child));
    REQUIRE(!graph_owns_memory(child), CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
    return replace(&node->content.parameters.graph.graph, child, BY_ORDER);
}

CUresult executable_set(CUgraphExec executable, CUgraphNode node,
                        const CUgraphNodeParams *parameters)
{
    struct content content;
    TRY(find_copy(executable, &node));
    if (parameters->type == CU_GRAPH_NODE_TYPE_GRAPH && node_get_child(node))
        return set_child(node, parameters->graph.graph);
    TRY(node_make_replacement(&content, node, parameters));
    if (content_is_change_allowed(&node->content, &content))
        return node_replace(node, &content);
    content_release(&content);
    return CUDA_ERROR_INVALID_VALUE;
}

CUresult executable_find_switchable_node(CUgraphExec executable, CUgraphNode *node)
{
    TRY(find_copy(executable, node));
    VALID(node_get_type(*node) == CU_GRAPH_NODE_TYPE_KERNEL ||
          node_get_type(*node) == CU_GRAPH_NODE_TYPE_MEMCPY ||
          node_get_type(*node) == CU_GRAPH_NODE_TYPE_MEMSET);
    return CUDA_SUCCESS;
}
