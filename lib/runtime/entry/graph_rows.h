/* The kinds of row that only graphs have. */
#pragma once

#include "runtime/entry/rows.h"

/* The three calls that set a node's parameters. The row omits the parameters that identify the
 * node, and `function` takes them first, as a struct node_target. */
#define NODE(add, set, update, function, ...)                                                      \
    STATUS(add, function(NEW_TARGET(NULL), EACH(ARGUMENT, __VA_ARGS__)), NODE_TRAITS(__VA_ARGS__), \
           NEW_PARAMETERS, (size_t, numDependencies), TUPLES_OF(__VA_ARGS__))                      \
    NODE_SETTERS(set, update, function, __VA_ARGS__)
#define NODE_SETTERS(set, update, function, ...)                                             \
    STATUS(set, function(TARGET(EXISTING_NODE, .node = node), EACH(ARGUMENT, __VA_ARGS__)),  \
           NODE_TRAITS(__VA_ARGS__), (cudaGraphNode_t, node), TUPLES_OF(__VA_ARGS__))        \
    STATUS(update,                                                                           \
           function(TARGET(EXECUTABLE_NODE, .executable = hGraphExec, .node = node),         \
                    EACH(ARGUMENT, __VA_ARGS__)),                                            \
           NODE_TRAITS(__VA_ARGS__), (cudaGraphExec_t, hGraphExec), (cudaGraphNode_t, node), \
           TUPLES_OF(__VA_ARGS__))

/* Adds a node of any kind. Only CUDA 12 has the variant without edge data. */
#define ADD_NODE(name)                                                              \
    STATUS(name, node_put(NEW_TARGET(dependencyData), nodeParams), ADD_NODE_TRAITS, \
           NEW_PARAMETERS, BUFFER(const cudaGraphEdgeData *, dependencyData),       \
           (size_t, numDependencies), (struct cudaGraphNodeParams *, nodeParams))
#define ADD_NODE_PLAIN(name)                                                              \
    STATUS(name, node_put(NEW_TARGET(NULL), nodeParams), ADD_NODE_TRAITS, NEW_PARAMETERS, \
           (size_t, numDependencies), (struct cudaGraphNodeParams *, nodeParams))

/* Shared by the rows above. */

#define NODE_TRAITS(...) TRAITS(IS_GRAPH_NODE, TRAITS_OF(__VA_ARGS__))
#define ADD_NODE_TRAITS TRAITS(TAKES_OWNERSHIP(GRAPH, get_moved_graph(nodeParams)))

#define TARGET(which, ...) (&(const struct node_target){.kind = which, __VA_ARGS__})
#define NEW_TARGET(data)                                                                 \
    TARGET(NEW_NODE, .added = pGraphNode, .graph = graph, .dependencies = pDependencies, \
           .edges = data, .count = numDependencies)
#define NEW_PARAMETERS                                     \
    (cudaGraphNode_t *, pGraphNode), (cudaGraph_t, graph), \
        BUFFER(const cudaGraphNode_t *, pDependencies)
