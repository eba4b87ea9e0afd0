/* Matches a graph's nodes with those of an executable, as the driver does. By edges, it takes the
 * leaves from last to first, and then each node's dependencies in the order of its edges. */
#include "graphs.h"

struct matching {
    enum match_by by;
    CUgraphExecUpdateResultInfo *report;
    CUgraphNode first, last; /* the paired nodes, in the order in which they are compared */
};

#define MISMATCH(matching, reason, node, from) \
    report_mismatch(                           \
        matching, (CUgraphExecUpdateResultInfo){CU_GRAPH_EXEC_UPDATE_ERROR_##reason, node, from})

static CUresult report_mismatch(const struct matching *matching, CUgraphExecUpdateResultInfo report)
{
    PUT_OPTIONAL(matching->report, report);
    return CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
}

/* Fails if either node already has another counterpart. */
static bool match_nodes(struct matching *matching, CUgraphNode node, CUgraphNode old)
{
    if (node->counterpart || old->counterpart)
        return node->counterpart == old;
    node->counterpart = old;
    old->counterpart = node;
    *(matching->last ? &matching->last->next_to_compare : &matching->first) = node;
    matching->last = node;
    return true;
}

/* Returns the number of nodes. */
static size_t clear_matches(CUgraph graph)
{
    CUgraphNode node;
    size_t count = 0;
    TAILQ_FOREACH(node, &graph->nodes, link) {
        node->counterpart = node->next_to_compare = NULL;
        count++;
    }
    return count;
}

/* The last node before `node` that nothing depends on. With no node, the last of all. */
static CUgraphNode find_previous_leaf(CUgraph graph, CUgraphNode node)
{
    do
        node = node ? TAILQ_PREV(node, nodes, link) : TAILQ_LAST(&graph->nodes, nodes);
    while (node && !TAILQ_EMPTY(&node->outgoing));
    return node;
}

static CUresult match_leaves(struct matching *matching, CUgraph graph, CUgraph old)
{
    CUgraphNode end = find_previous_leaf(graph, NULL), counterpart = find_previous_leaf(old, NULL);
    for (; end && counterpart;
         end = find_previous_leaf(graph, end), counterpart = find_previous_leaf(old, counterpart))
        match_nodes(matching, end, counterpart);
    return end || counterpart ? MISMATCH(matching, TOPOLOGY_CHANGED, end, NULL) : CUDA_SUCCESS;
}

static void match_in_order(struct matching *matching, CUgraph graph, CUgraph old)
{
    CUgraphNode node = TAILQ_FIRST(&graph->nodes), counterpart = TAILQ_FIRST(&old->nodes);
    for (; node && counterpart;
         node = TAILQ_NEXT(node, link), counterpart = TAILQ_NEXT(counterpart, link))
        match_nodes(matching, node, counterpart);
}

static bool match_edge(struct matching *matching, const struct edge *edge, const struct edge *old)
{
    return matching->by == BY_EDGES
               ? match_nodes(matching, edge->from, old->from)
               : edge_find(edge->from->counterpart, edge->to->counterpart) != NULL;
}

static CUresult match_dependencies(struct matching *matching, CUgraphNode node)
{
    const struct edge *edge = TAILQ_FIRST(&node->incoming),
                      *old = TAILQ_FIRST(&node->counterpart->incoming);
    if (node_count_dependencies(node) != node_count_dependencies(node->counterpart))
        return MISMATCH(matching, TOPOLOGY_CHANGED, node, NULL);
    for (; edge && old; edge = TAILQ_NEXT(edge, in_to), old = TAILQ_NEXT(old, in_to))
        if (!match_edge(matching, edge, old))
            return MISMATCH(matching, TOPOLOGY_CHANGED, node, edge->from);
    return CUDA_SUCCESS;
}

/* NOLINTBEGIN(misc-no-recursion): child graphs */
static CUresult compare(const struct matching *matching, CUgraphNode node)
{
    if (node_get_type(node) != node_get_type(node->counterpart))
        return MISMATCH(matching, NODE_TYPE_CHANGED, node, NULL);
    if (!content_is_change_allowed(&node->counterpart->content, &node->content))
        return MISMATCH(matching, PARAMETERS_CHANGED, node, NULL);
    for (unsigned i = 0; i < node_count_subgraphs(node); i++)
        TRY(graph_match(node_get_subgraph(node, i), node_get_subgraph(node->counterpart, i),
                        matching->by, matching->report));
    return CUDA_SUCCESS;
}

CUresult graph_match(CUgraph graph, CUgraph old, enum match_by by,
                     CUgraphExecUpdateResultInfo *report)
{
    struct matching matching = {.by = by, .report = report};
    if (clear_matches(graph) != clear_matches(old))
        return MISMATCH(&matching, TOPOLOGY_CHANGED, NULL, NULL);
    if (by == BY_ORDER)
        match_in_order(&matching, graph, old);
    else
        TRY(match_leaves(&matching, graph, old));
    for (CUgraphNode node = matching.first; node; node = node->next_to_compare) {
        TRY(match_dependencies(&matching, node));
        TRY(compare(&matching, node));
    }
    return CUDA_SUCCESS;
}
/* NOLINTEND(misc-no-recursion) */
