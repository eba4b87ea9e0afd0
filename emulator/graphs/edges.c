/* The dependencies between nodes. */
#include "graphs.h"

#include <stdlib.h>

/* The edge is in both lists, so the search ends with the shorter one. */
struct edge *edge_find(CUgraphNode from, CUgraphNode to)
{
    for (struct edge *incoming = TAILQ_FIRST(&to->incoming),
                     *outgoing = TAILQ_FIRST(&from->outgoing);
         incoming && outgoing;
         incoming = TAILQ_NEXT(incoming, in_to), outgoing = TAILQ_NEXT(outgoing, in_from))
        if (incoming->from == from || outgoing->to == to)
            return incoming->from == from ? incoming : outgoing;
    return NULL;
}

CUresult edge_add(CUgraphNode from, CUgraphNode to, const CUgraphEdgeData *data)
{
    VALID(from != to && !edge_find(from, to));
    struct edge *edge = malloc(sizeof *edge);
    ALLOCATED(edge);
    *edge = (struct edge){.from = from, .to = to, .data = data ? *data : (CUgraphEdgeData){0}};
    TAILQ_INSERT_TAIL(&to->graph->edges, edge, in_graph);
    TAILQ_INSERT_TAIL(&from->outgoing, edge, in_from);
    TAILQ_INSERT_TAIL(&to->incoming, edge, in_to);
    return CUDA_SUCCESS;
}

size_t node_count_dependencies(CUgraphNode node)
{
    size_t count = 0;
    const struct edge *edge;
    TAILQ_FOREACH(edge, &node->incoming, in_to)
        count++;
    return count;
}

static void edge_remove(struct edge *edge)
{
    TAILQ_REMOVE(&edge->to->graph->edges, edge, in_graph);
    TAILQ_REMOVE(&edge->from->outgoing, edge, in_from);
    TAILQ_REMOVE(&edge->to->incoming, edge, in_to);
    free(edge);
}

void edges_remove_all(CUgraphNode node)
{
    for (struct edge *edge = TAILQ_FIRST(&node->incoming), *next; edge; edge = next) {
        next = TAILQ_NEXT(edge, in_to);
        edge_remove(edge);
    }
    for (struct edge *edge = TAILQ_FIRST(&node->outgoing), *next; edge; edge = next) {
        next = TAILQ_NEXT(edge, in_from);
        edge_remove(edge);
    }
}

CUresult edges_remove_each(const CUgraphNode *from, const CUgraphNode *to, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct edge *edge = edge_find(from[i], to[i]);
        VALID(edge);
        edge_remove(edge);
    }
    return CUDA_SUCCESS;
}
