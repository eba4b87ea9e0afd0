/* Adding, changing and removing a graph's nodes and edges. */
#include "graphs.h"

#include <string.h>

static CUresult make_content(struct content *content, CUgraph graph,
                             const CUgraphNodeParams *parameters)
{
    if (parameters->type == CU_GRAPH_NODE_TYPE_GRAPH)
        TRY(graph_check_child(graph, parameters->graph.graph));
    return content_make(content, parameters);
}

static CUresult initialize_node(CUgraphNode node, const CUgraphNode *dependencies,
                                const CUgraphEdgeData *data, size_t count,
                                CUgraphNodeParams *parameters)
{
    for (size_t i = 0; i < count; i++)
        TRY(edge_add(dependencies[i], node, data ? &data[i] : NULL));
    TRY(make_content(&node->content, node->graph, parameters));
    if (is_memory_node(node))
        TRY(node_check_memory_ownership(node));
    if (parameters->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC)
        parameters->alloc.dptr = node->content.parameters.alloc.dptr;
    if (is_conditional_node(node))
        parameters->conditional.phGraph_out = node->content.parameters.conditional.phGraph_out;
    return CUDA_SUCCESS;
}

CUresult node_add(CUgraphNode *out, CUgraph graph, const CUgraphNode *dependencies,
                  const CUgraphEdgeData *data, size_t count, CUgraphNodeParams *parameters)
{
    CUgraphNode node;
    VALID(out);
    TRY(graph_check(graph));
    TRY(nodes_check(graph, dependencies, data, count));
    TRY(node_create(&node, graph));
    TRY(object_retire_on_error(node, initialize_node(node, dependencies, data, count, parameters)));
    return PUT(out, node);
}

CUresult node_add_allocation(CUgraphNode *out, CUgraph graph, const CUgraphNode *dependencies,
                             size_t count, CUDA_MEM_ALLOC_NODE_PARAMS *request)
{
    VALID(request);
    CUgraphNodeParams *parameters = ALLOCATION_NODE(
        {request->poolProps, request->accessDescs, request->accessDescCount, request->bytesize, 0});
    TRY(node_add(out, graph, dependencies, NULL, count, parameters));
    return PUT(&request->dptr, parameters->alloc.dptr);
}

CUresult node_make_replacement(struct content *content, CUgraphNode node,
                               const CUgraphNodeParams *parameters)
{
    TRY(node_check_type(node, parameters->type));
    REQUIRE(!is_memory_node(node) && !is_conditional_node(node), CUDA_ERROR_NOT_SUPPORTED);
    if (node_get_child(node)) {
        TRY(graph_check(parameters->graph.graph));
        REQUIRE(!graph_owns_memory(node_get_child(node)) &&
                    !graph_owns_memory(parameters->graph.graph),
                CUDA_ERROR_NOT_SUPPORTED);
    }
    TRY(make_content(content, node->graph, parameters));
    const CUresult result = parameters->type == CU_GRAPH_NODE_TYPE_KERNEL
                                ? kernel_node_copy_attributes(content, &node->content)
                                : CUDA_SUCCESS;
    if (result)
        content_release(content);
    return result;
}

CUresult node_replace(CUgraphNode node, const struct content *content)
{
    content_release(&node->content);
    return PUT(&node->content, *content);
}

CUresult node_set(CUgraphNode node, const CUgraphNodeParams *parameters)
{
    struct content content;
    TRY(node_make_replacement(&content, node, parameters));
    return node_replace(node, &content);
}

CUresult node_get(void *out, size_t size, CUgraphNode node)
{
    VALID(out);
    memcpy(out, node->content.parameters.reserved1, size);
    return CUDA_SUCCESS;
}

CUresult node_destroy(CUgraphNode node)
{
    REQUIRE(!graph_owns_memory(node->graph), CUDA_ERROR_NOT_SUPPORTED);
    return object_retire(node);
}

CUresult edges_add(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                   const CUgraphEdgeData *data, size_t count)
{
    TRY(nodes_check(graph, from, data, count));
    TRY(nodes_check(graph, to, NULL, count));
    for (size_t i = 0; i < count; i++) {
        const CUresult result = edge_add(from[i], to[i], data ? &data[i] : NULL);
        if (result) {
            edges_remove_each(from, to, i);
            return result;
        }
    }
    return CUDA_SUCCESS;
}

CUresult edges_remove(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                      const CUgraphEdgeData *data, size_t count)
{
    TRY(nodes_check(graph, from, data, count));
    TRY(nodes_check(graph, to, NULL, count));
    REQUIRE(!count || !graph_owns_memory(graph), CUDA_ERROR_NOT_SUPPORTED);
    return edges_remove_each(from, to, count);
}
