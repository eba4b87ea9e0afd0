/* Conditional nodes. A handle is the device address of its condition's 32-bit value, which
   cudaGraphSetConditional stores to. */
#pragma once

#include "graphs.h"

/* It is live until its graph is destroyed. */
struct condition {
    struct object object;
    struct block *block;
    unsigned long long graph_id;
    unsigned default_value;
    bool assigns_default, has_node;
};

/* What a conditional node holds. No two nodes share one. */
struct conditional {
    struct object object;
    struct condition *condition;
    CUgraph *bodies;
    unsigned body_count;
};

/* conditional.c */
CUresult condition_create(CUgraphConditionalHandle *out, CUgraph graph, CUcontext context,
                          unsigned default_value, unsigned flags);
void conditions_retire(CUgraph graph);
CUresult conditional_initialize(struct content *content);
/* Gives a bitwise copy of a node's content its own copies of the bodies. */
CUresult conditional_copy_bodies(struct content *content);
bool graph_has_conditional_nodes(CUgraph graph);
/* The rules of instantiation. On failure it sets params->result_out. */
CUresult graph_check_conditional_nodes(CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS *params);

/* conditional_launch.c */
/* Queues the assignment of the default values that a launch of graph begins with. */
CUresult conditions_assign_defaults(CUgraph graph, CUstream stream);
/* The caller releases job->held[0]. */
CUresult conditional_make_job(struct job *job, CUgraphNode node);
