/* Copies of graphs, and finding a node in one. */
#include "conditional.h"

/* NOLINTBEGIN(misc-no-recursion): a child graph is copied with its parent. */
static CUresult content_copy(struct content *copy, const struct content *content)
{
    struct content result = *content;
    if (result.parameters.type == CU_GRAPH_NODE_TYPE_GRAPH) {
        TRY(graph_copy(&result.parameters.graph.graph, result.parameters.graph.graph));
        result.parameters.graph.graph->is_child = true;
    }
    if (result.parameters.type == CU_GRAPH_NODE_TYPE_CONDITIONAL)
        TRY(conditional_copy_bodies(&result));
    else
        object_retain(result.held);
    return PUT(copy, result);
}

static CUresult copy_into(CUgraph copy, CUgraph graph)
{
    CUgraphNode node;
    struct edge *edge;
    TAILQ_FOREACH(node, &graph->nodes, link) {
        TRY(node_create(&node->counterpart, copy));
        TRY(content_copy(&node->counterpart->content, &node->content));
        node->counterpart->original = node->object.id;
    }
    TAILQ_FOREACH(edge, &graph->edges, in_graph)
        TRY(edge_add(edge->from->counterpart, edge->to->counterpart, &edge->data));
    return graph_copy_user_objects(copy, graph);
}

CUresult graph_copy(CUgraph *out, CUgraph graph)
{
    CUgraph copy;
    TRY(graph_create(&copy, 0));
    TRY(object_retire_on_error(copy, copy_into(copy, graph)));
    return PUT(out, copy);
}

CUgraphNode graph_find_copy(CUgraph graph, CUgraphNode original)
{
    CUgraphNode node, inner;
    TAILQ_FOREACH(node, &graph->nodes, link) {
        if (node->original == original->object.id)
            return node;
        for (unsigned i = 0; i < node_count_subgraphs(node); i++)
            if ((inner = graph_find_copy(node_get_subgraph(node, i), original)))
                return inner;
    }
    return NULL;
}
/* NOLINTEND(misc-no-recursion) */

CUresult graph_clone(CUgraph *out, CUgraph graph)
{
    VALID(out);
    REQUIRE(!graph_owns_memory(graph) && !graph_has_conditional_nodes(graph),
            CUDA_ERROR_NOT_SUPPORTED);
    return graph_copy(out, graph);
}

CUresult graph_find_in_clone(CUgraphNode *out, CUgraphNode original, CUgraph clone)
{
    TRY(graph_check(clone));
    CUgraphNode copy = graph_find_copy(clone, original);
    VALID(copy);
    return PUT(out, copy);
}
