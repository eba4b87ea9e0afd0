/* A graph's nodes and edges, written to the caller's arrays or to a DOT file. */
#include "graphs.h"

#include <stdio.h>

/* Without arrays a listing only counts. With them it fills as much as fits, and clears the rest. */
struct listing {
    CUgraphNode *nodes, *others;
    CUgraphEdgeData *data;
    size_t *capacity, length;
    bool is_lossy; /* an edge has data, and the caller passed no array for it */
};

static CUresult begin(const struct listing *listing)
{
    VALID(listing->capacity && (listing->nodes ? *listing->capacity > 0 : !listing->data));
    return CUDA_SUCCESS;
}

static void append(struct listing *listing, CUgraphNode node, CUgraphNode other,
                   CUgraphEdgeData data)
{
    if (listing->nodes && listing->length == *listing->capacity)
        return;
    if (listing->nodes)
        listing->nodes[listing->length] = node;
    if (listing->others)
        listing->others[listing->length] = other;
    if (listing->data)
        listing->data[listing->length] = data;
    listing->is_lossy |= listing->nodes && !listing->data && (data.from_port || data.type);
    listing->length++;
}

static CUresult end(struct listing *listing)
{
    const size_t length = listing->length;
    while (listing->nodes && listing->length < *listing->capacity)
        append(listing, NULL, NULL, (CUgraphEdgeData){0});
    *listing->capacity = length;
    return UNLESS(!listing->is_lossy, CUDA_ERROR_LOSSY_QUERY);
}

CUresult list_nodes(CUgraph graph, CUgraphNode *nodes, size_t *count, bool only_roots)
{
    struct listing listing = {.nodes = nodes, .capacity = count};
    CUgraphNode node;
    TRY(begin(&listing));
    TAILQ_FOREACH(node, &graph->nodes, link)
        if (!only_roots || TAILQ_EMPTY(&node->incoming))
            append(&listing, node, NULL, (CUgraphEdgeData){0});
    return end(&listing);
}

CUresult list_edges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, CUgraphEdgeData *data,
                    size_t *count)
{
    struct listing listing = {.nodes = from, .others = to, .data = data, .capacity = count};
    struct edge *edge;
    VALID(!from == !to);
    TRY(begin(&listing));
    TAILQ_FOREACH(edge, &graph->edges, in_graph)
        append(&listing, edge->from, edge->to, edge->data);
    return end(&listing);
}

CUresult list_dependencies(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *data,
                           size_t *count)
{
    struct listing listing = {.nodes = nodes, .data = data, .capacity = count};
    struct edge *edge;
    TRY(begin(&listing));
    TAILQ_FOREACH(edge, &node->incoming, in_to)
        append(&listing, edge->from, NULL, edge->data);
    return end(&listing);
}

CUresult list_dependents(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *data, size_t *count)
{
    struct listing listing = {.nodes = nodes, .data = data, .capacity = count};
    struct edge *edge;
    TRY(begin(&listing));
    TAILQ_FOREACH(edge, &node->outgoing, in_from)
        append(&listing, edge->to, NULL, edge->data);
    return end(&listing);
}

CUresult graph_print(CUgraph graph, const char *path)
{
    CUgraphNode node;
    struct edge *edge;
    VALID(path);
    FILE *file = fopen(path, "we");
    REQUIRE(file, CUDA_ERROR_OPERATING_SYSTEM);
    fputs("digraph dot {\n", file);
    TAILQ_FOREACH(node, &graph->nodes, link)
        fprintf(file, "%llu [label=\"%s\"];\n", node->object.id, content_get_name(&node->content));
    TAILQ_FOREACH(edge, &graph->edges, in_graph)
        fprintf(file, "%llu -> %llu;\n", edge->from->object.id, edge->to->object.id);
    fputs("}\n", file);
    return UNLESS(fclose(file) == 0, CUDA_ERROR_OPERATING_SYSTEM);
}
