/* Where a node's parameters go. One function implements the three calls that take them. */
#pragma once

#include "runtime/core/status.h"

struct node_target {
    enum { NEW_NODE, EXISTING_NODE, EXECUTABLE_NODE } kind;

    /* For a new node. */
    CUgraphNode *added;
    CUgraph graph;
    const CUgraphNode *dependencies;
    const cudaGraphEdgeData *edges;
    size_t count;

    /* For the others. */
    CUgraphExec executable;
    CUgraphNode node;
};

/* The first arguments of the driver's functions. */
#define NEW_NODE_ARGUMENTS(target) \
    (target)->added, (target)->graph, (target)->dependencies, (target)->count
#define EXECUTABLE_NODE_ARGUMENTS(target) (target)->executable, (target)->node
