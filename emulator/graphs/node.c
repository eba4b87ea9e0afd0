/* Node lifetime, and checks of their handles. */
#include "graphs.h"

#include <string.h>

void content_release(struct content *content)
{
    if (content->parameters.type == CU_GRAPH_NODE_TYPE_GRAPH)
        object_retire(content->parameters.graph.graph);
    object_release(content->held);
}

static void retire(void *object)
{
    CUgraphNode node = object;
    edges_remove_all(node);
    TAILQ_REMOVE(&node->graph->nodes, node, link);
    content_release(&node->content);
}

static KIND(node_kind, struct CUgraphNode_st, .retire = retire);

CUresult node_check(CUgraphNode node)
{
    return UNLESS(object_is_live(node, &node_kind), CUDA_ERROR_INVALID_VALUE);
}

CUresult node_check_type(CUgraphNode node, CUgraphNodeType type)
{
    TRY(node_check(node));
    return UNLESS(node_get_type(node) == type, CUDA_ERROR_INVALID_VALUE);
}

/* Only a kernel node has other ports than the default one. */
static bool is_valid_edge_data(const CUgraphEdgeData *data, CUgraphNode from)
{
    CUgraphEdgeData allowed = {0};
    if (node_get_type(from) == CU_GRAPH_NODE_TYPE_KERNEL &&
        data->from_port <= CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER &&
        data->type <= CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC)
        allowed = (CUgraphEdgeData){.from_port = data->from_port, .type = data->type};
    return memcmp(data, &allowed, sizeof allowed) == 0;
}

CUresult nodes_check(CUgraph graph, const CUgraphNode *nodes, const CUgraphEdgeData *data,
                     size_t count)
{
    VALID(nodes || !count);
    for (size_t i = 0; i < count; i++) {
        TRY(node_check(nodes[i]));
        VALID(nodes[i]->graph == graph && (!data || is_valid_edge_data(&data[i], nodes[i])));
    }
    return CUDA_SUCCESS;
}

CUresult node_create(CUgraphNode *out, CUgraph graph)
{
    CUgraphNode node = object_create(&node_kind, NULL);
    ALLOCATED(node);
    node->graph = graph;
    node->content.parameters = *EMPTY_NODE;
    TAILQ_INIT(&node->incoming);
    TAILQ_INIT(&node->outgoing);
    TAILQ_INSERT_TAIL(&graph->nodes, node, link);
    return PUT(out, node);
}
