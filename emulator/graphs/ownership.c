/* Which graph may hold an allocation node, a free node or another graph. */
#include "graphs.h"

static bool is_second_free(CUgraphNode node)
{
    CUgraphNode other;
    TAILQ_FOREACH(other, &node->graph->nodes, link)
        if (other != node && node_get_type(other) == CU_GRAPH_NODE_TYPE_MEM_FREE &&
            other->content.held == node->content.held)
            return true;
    return false;
}

/* Either its owner frees an allocation or other graphs do, each once. */
CUresult node_check_memory_ownership(CUgraphNode node)
{
    struct reservation *reservation = node->content.held;
    const unsigned long long graph = node->graph->object.id;
    REQUIRE(!node->graph->is_child, CUDA_ERROR_NOT_SUPPORTED);
    if (node_get_type(node) == CU_GRAPH_NODE_TYPE_MEM_ALLOC)
        return PUT(&reservation->owner, graph);
    const enum freed_by freed_by =
        graph == reservation->owner ? FREED_BY_OWNER : FREED_BY_OTHER_GRAPHS;
    VALID((reservation->freed_by == FREED_BY_NONE || reservation->freed_by == freed_by) &&
          !is_second_free(node));
    return PUT(&reservation->freed_by, freed_by);
}

CUresult graph_check_child(CUgraph graph, CUgraph child)
{
    TRY(graph_check(child));
    /* Moving a graph into itself would create infinite nesting. */
    VALID(!graph_contains(child, graph));
    REQUIRE(!child->is_child && !graph_is_memory_in_use(child, NULL), CUDA_ERROR_NOT_SUPPORTED);
    return UNLESS(!graph->is_child || !graph_owns_memory(child), CUDA_ERROR_NOT_SUPPORTED);
}
