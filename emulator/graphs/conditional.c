/* Conditional handles and nodes, and the restrictions on graphs that have them. */
#include "conditional.h"

#include <stdlib.h>

static void destroy_condition(void *object)
{
    struct condition *condition = object;
    object_retire(condition->block);
    object_release(condition->block);
}

static KIND(condition_kind, struct condition, .destroy = destroy_condition);

CUresult condition_create(CUgraphConditionalHandle *out, CUgraph graph, CUcontext context,
                          unsigned default_value, unsigned flags)
{
    struct block *block;
    VALID(out && flags <= CU_GRAPH_COND_ASSIGN_DEFAULT);
    TRY(context_resolve(&context));
    struct condition *condition = object_create(&condition_kind, context);
    ALLOCATED(condition);
    TRY(object_retire_on_error(condition, block_create_variable(&block, "(conditional handle)",
                                                                sizeof default_value, context)));
    condition->block = object_retain(block);
    condition->graph_id = graph->object.id;
    condition->default_value = default_value;
    condition->assigns_default = flags;
    return PUT(out, block->address);
}

void conditions_retire(CUgraph graph)
{
    FOR_EACH(struct condition, condition, condition_kind)
        if (condition->graph_id == graph->object.id)
            object_retire(condition);
}

static struct condition *find_condition(CUgraphConditionalHandle handle)
{
    FOR_EACH(struct condition, condition, condition_kind)
        if (condition->block->address == handle)
            return condition;
    return NULL;
}

static void destroy_conditional(void *object)
{
    struct conditional *conditional = object;
    for (unsigned i = 0; i < conditional->body_count; i++)
        object_retire(conditional->bodies[i]);
    free(conditional->bodies);
    object_release(conditional->condition);
}

static KIND(conditional_kind, struct conditional, .destroy = destroy_conditional);

/* NOLINTBEGIN(misc-no-recursion): bodies may have conditional nodes. */
static CUresult create_bodies(struct conditional *conditional, const CUgraph *originals,
                              unsigned count)
{
    ALLOCATED(conditional->bodies = calloc(count, sizeof(CUgraph)));
    for (unsigned i = 0; i < count; i++) {
        CUgraph *body = &conditional->bodies[i];
        TRY(originals ? graph_copy(body, originals[i]) : graph_create(body, 0));
        (*body)->is_child = true;
        conditional->body_count++;
    }
    return CUDA_SUCCESS;
}

/* The bodies are empty if originals is NULL. */
static CUresult create_conditional(struct content *content, struct condition *condition,
                                   const CUgraph *originals)
{
    CUDA_CONDITIONAL_NODE_PARAMS *parameters = &content->parameters.conditional;
    struct conditional *conditional = object_create(&conditional_kind, NULL);
    ALLOCATED(conditional);
    conditional->condition = object_retain(condition);
    TRY(object_retire_on_error(conditional,
                               create_bodies(conditional, originals, parameters->size)));
    parameters->phGraph_out = conditional->bodies;
    content->held = object_retain(conditional);
    return object_retire(conditional);
}

CUresult conditional_initialize(struct content *content)
{
    static const unsigned max_body_counts[] = {[CU_GRAPH_COND_TYPE_IF] = 2,
                                               [CU_GRAPH_COND_TYPE_WHILE] = 1,
                                               [CU_GRAPH_COND_TYPE_SWITCH] = UINT32_MAX};
    CUDA_CONDITIONAL_NODE_PARAMS *parameters = &content->parameters.conditional;
    struct condition *condition = find_condition(parameters->handle);
    VALID((size_t)parameters->type < COUNT_OF(max_body_counts) && parameters->size &&
          parameters->size <= max_body_counts[parameters->type]);
    TRY(context_resolve(&parameters->ctx));
    VALID(condition && !condition->has_node && condition->object.context == parameters->ctx);
    TRY(create_conditional(content, condition, NULL));
    return PUT(&condition->has_node, true);
}

CUresult conditional_copy_bodies(struct content *content)
{
    const struct conditional *original = content->held;
    return create_conditional(content, original->condition, original->bodies);
}

bool graph_has_conditional_nodes(CUgraph graph)
{
    CUgraphNode node;
    TAILQ_FOREACH(node, &graph->nodes, link)
        if (is_conditional_node(node) ||
            (node_get_child(node) && graph_has_conditional_nodes(node_get_child(node))))
            return true;
    return false;
}

static bool is_allowed_in_body(CUgraphNode node, CUcontext context)
{
    switch (node_get_type(node)) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
        return content_get_context(&node->content) == context;
    case CU_GRAPH_NODE_TYPE_CONDITIONAL:
        return node->content.parameters.conditional.ctx == context;
    case CU_GRAPH_NODE_TYPE_MEMCPY:
    case CU_GRAPH_NODE_TYPE_MEMSET:
    case CU_GRAPH_NODE_TYPE_EMPTY:
    case CU_GRAPH_NODE_TYPE_GRAPH:
        return true;
    default:
        return false;
    }
}

/* body_context is that of the enclosing conditional node, or NULL outside any body. */
static CUgraphNode find_disallowed_node(CUgraph graph, CUcontext body_context)
{
    CUgraphNode node, inner;
    TAILQ_FOREACH(node, &graph->nodes, link) {
        CUcontext context =
            is_conditional_node(node) ? node->content.parameters.conditional.ctx : body_context;
        if (body_context && !is_allowed_in_body(node, body_context))
            return node;
        for (unsigned i = 0; i < node_count_subgraphs(node); i++)
            if ((inner = find_disallowed_node(node_get_subgraph(node, i), context)))
                return inner;
    }
    return NULL;
}
/* NOLINTEND(misc-no-recursion) */

static bool has_unused_condition(CUgraph graph)
{
    FOR_EACH(struct condition, condition, condition_kind)
        if (condition->graph_id == graph->object.id && !condition->has_node)
            return true;
    return false;
}

CUresult graph_check_conditional_nodes(CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
    if ((params->hErrNode_out = find_disallowed_node(graph, NULL)))
        params->result_out = CUDA_GRAPH_INSTANTIATE_NODE_OPERATION_NOT_SUPPORTED;
    else if (has_unused_condition(graph))
        params->result_out = CUDA_GRAPH_INSTANTIATE_CONDITIONAL_HANDLE_UNUSED;
    else
        return CUDA_SUCCESS;
    return CUDA_ERROR_INVALID_VALUE;
}
