/* Reading the parameters of a node of any kind, which came with CUDA 13.2. */
#pragma once

#include "runtime/core/status.h"

cudaError_t node_get_parameters(cudaGraphNode_t node, struct cudaGraphNodeParams *parameters);
