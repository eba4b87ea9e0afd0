/* Graph lifetime and topological order. */
#include "conditional.h"

static void retire(void *object)
{
    CUgraph graph = object;
    while (!TAILQ_EMPTY(&graph->nodes))
        object_retire(TAILQ_FIRST(&graph->nodes));
    conditions_retire(graph);
}

/* A launch holds its graph, so user objects outlive the work that uses them. */
static void destroy(void *graph)
{
    graph_release_user_objects(graph);
}

static KIND(graph_kind, struct CUgraph_st, .retire = retire, .destroy = destroy);

CUresult graph_check(CUgraph graph)
{
    return UNLESS(object_is_live(graph, &graph_kind), CUDA_ERROR_INVALID_VALUE);
}

CUresult graph_create(CUgraph *out, unsigned flags)
{
    VALID(out && flags == 0);
    CUgraph graph = object_create(&graph_kind, NULL);
    ALLOCATED(graph);
    TAILQ_INIT(&graph->nodes);
    TAILQ_INIT(&graph->edges);
    return PUT(out, graph);
}

bool graph_is_user_owned(CUgraph graph)
{
    FOR_EACH(struct capture, capture, capture_kind)
        if (capture->graph == graph)
            return false;
    return !graph->is_child;
}

CUresult graph_destroy(CUgraph graph)
{
    VALID(graph_is_user_owned(graph));
    return object_retire(graph);
}

/* NOLINTBEGIN(misc-no-recursion): these descend into child graphs. */
bool graph_owns_memory(CUgraph graph)
{
    CUgraphNode node;
    TAILQ_FOREACH(node, &graph->nodes, link)
        if (is_memory_node(node) ||
            (node_get_child(node) && graph_owns_memory(node_get_child(node))))
            return true;
    return false;
}

bool graph_contains(CUgraph graph, CUgraph inner)
{
    CUgraphNode node;
    TAILQ_FOREACH(node, &graph->nodes, link)
        for (unsigned i = 0; i < node_count_subgraphs(node); i++)
            if (graph_contains(node_get_subgraph(node, i), inner))
                return true;
    return graph == inner;
}

/* Appends a node to the order once the last of its edges has been passed. */
static CUgraphNode *append_if_ready(CUgraphNode *end, CUgraphNode node)
{
    if (node->mark)
        return end;
    *end = node;
    node->next_to_run = NULL;
    return &node->next_to_run;
}

CUgraphNode graph_sort(CUgraph graph)
{
    CUgraphNode node, blocked_node, *end = &graph->first_to_run;
    struct edge *edge;
    *end = NULL;
    TAILQ_FOREACH(node, &graph->nodes, link) {
        node->mark = node_count_dependencies(node);
        end = append_if_ready(end, node);
    }
    for (node = graph->first_to_run; node; node = node->next_to_run)
        TAILQ_FOREACH(edge, &node->outgoing, in_from) {
            edge->to->mark--;
            end = append_if_ready(end, edge->to);
        }
    TAILQ_FOREACH(node, &graph->nodes, link) {
        if (node->mark)
            return node;
        for (unsigned i = 0; i < node_count_subgraphs(node); i++)
            if ((blocked_node = graph_sort(node_get_subgraph(node, i))))
                return blocked_node;
    }
    return NULL;
}
/* NOLINTEND(misc-no-recursion) */
