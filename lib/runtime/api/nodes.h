/* Nodes of any kind, through cudaGraphNodeParams. */
#pragma once

#include "runtime/api/node_target.h"

/* False for a kind of node that only the driver has. */
bool node_type_is_known(unsigned type);

cudaError_t node_get_type(cudaGraphNode_t node, enum cudaGraphNodeType *type);
cudaError_t node_put(const struct node_target *target, struct cudaGraphNodeParams *parameters);
