/* The types of node: what makes one's parameters valid, what it retains, and its job. */
#include "../memory/operations.h"
#include "conditional.h"

#include <string.h>

static struct memory_owner get_memory_owner(const struct block *block)
{
    if (!block)
        return (struct memory_owner){.kind = PAGEABLE};
    CUcontext context = block->object.context; /* NULL for a managed variable */
    if (!block->pool)
        return (struct memory_owner){OF_CONTEXT, block->device, context ? context->object.id : 0};
    return (struct memory_owner){block->pool->role == POOL_GRAPHS ? OF_GRAPH : OF_POOL,
                                 block->device, 0};
}

static CUresult make_job(struct job *job, const CUgraphNodeParams *parameters)
{
    switch (parameters->type) {
    case CU_GRAPH_NODE_TYPE_MEMCPY:
        VALID(!parameters->memcpy.flags && !parameters->memcpy.reserved);
        return copy_make_job(job, &parameters->memcpy.copyParams, FOR_GRAPH);
    case CU_GRAPH_NODE_TYPE_MEMSET:
        return fill_make_job(job, &parameters->memset, FOR_GRAPH);
    case CU_GRAPH_NODE_TYPE_HOST:
        VALID(parameters->host.fn);
        return PUT(job, host_make_job(parameters->host.fn, parameters->host.userData));
    default:
        return PUT(job, (struct job){0});
    }
}

/* It fails if the memory or the function that the node names has been freed since. */
CUresult content_make_job(struct job *job, const struct content *content)
{
    if (content->parameters.type == CU_GRAPH_NODE_TYPE_KERNEL) {
        struct launch *launch = content->held;
        VALID(launch->function->object.live);
        return PUT(job, execution_make_job(launch));
    }
    if (content->parameters.type == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP)
        return PUT(job, operation_batch_make_job(content->held));
    TRY(make_job(job, &content->parameters));
    for (int end = TO; end <= FROM; end++)
        VALID(job->held[end] || content->memory_owners[end].kind == PAGEABLE);
    return CUDA_SUCCESS;
}

static CUresult initialize_work(struct content *content)
{
    struct job job;
    TRY(make_job(&job, &content->parameters));
    VALID(job.run);
    for (int end = TO; end <= FROM; end++)
        content->memory_owners[end] = get_memory_owner(job.held[end]);
    return CUDA_SUCCESS;
}

/* The driver checks only where a graph's memset starts. One that runs over faults when launched. */
static CUresult initialize_fill(struct content *content)
{
    struct job job;
    CUDA_MEMSET_NODE_PARAMS_v2 start = content->parameters.memset;
    start.width = start.width > 0;
    start.height = start.height > 0;
    TRY(fill_make_job(&job, &start, FOR_GRAPH));
    return PUT(&content->memory_owners[TO], get_memory_owner(job.held[TO]));
}

static CUresult initialize_empty(struct content *content)
{
    (void)content;
    return CUDA_SUCCESS;
}

static CUresult initialize_child(struct content *content)
{
    CUDA_CHILD_GRAPH_NODE_PARAMS *child = &content->parameters.graph;
    if (child->ownership == CU_GRAPH_CHILD_GRAPH_OWNERSHIP_CLONE)
        TRY(graph_clone(&child->graph, child->graph));
    else
        VALID(child->ownership == CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE &&
              graph_is_user_owned(child->graph));
    child->graph->is_child = true;
    return CUDA_SUCCESS;
}

/* A record node and a wait node have the same parameters. */
static CUresult initialize_event(struct content *content)
{
    VALID(object_is_live(content->parameters.eventRecord.event, &event_kind));
    REQUIRE_SUPPORTED(!(content->parameters.eventRecord.event->flags & CU_EVENT_INTERPROCESS),
                      "interprocess events in graph nodes");
    content->held = object_retain(content->parameters.eventRecord.event);
    return CUDA_SUCCESS;
}

static CUresult initialize_operations(struct content *content)
{
    struct operation_batch *batch;
    TRY(operation_batch_create(&batch, &content->parameters.memOp));
    content->parameters.memOp.ctx = batch->object.context;
    content->parameters.memOp.paramArray = batch->operations;
    return PUT(&content->held, batch);
}

#define TYPE(name, initialize, size) [CU_GRAPH_NODE_TYPE_##name] = {#name, initialize, size}

static const struct type {
    const char *name;
    CUresult (*initialize)(struct content *content);
    size_t size;
} types[] = {
    TYPE(KERNEL, kernel_node_initialize, sizeof(CUDA_KERNEL_NODE_PARAMS_v3)),
    TYPE(MEMCPY, initialize_work, sizeof(CUDA_MEMCPY_NODE_PARAMS)),
    TYPE(MEMSET, initialize_fill, sizeof(CUDA_MEMSET_NODE_PARAMS_v2)),
    TYPE(HOST, initialize_work, sizeof(CUDA_HOST_NODE_PARAMS_v2)),
    TYPE(GRAPH, initialize_child, sizeof(CUDA_CHILD_GRAPH_NODE_PARAMS)),
    TYPE(EMPTY, initialize_empty, 0),
    TYPE(WAIT_EVENT, initialize_event, sizeof(CUDA_EVENT_WAIT_NODE_PARAMS)),
    TYPE(EVENT_RECORD, initialize_event, sizeof(CUDA_EVENT_RECORD_NODE_PARAMS)),
    TYPE(MEM_ALLOC, reservation_create, sizeof(CUDA_MEM_ALLOC_NODE_PARAMS_v2)),
    TYPE(MEM_FREE, reservation_find, sizeof(CUDA_MEM_FREE_NODE_PARAMS)),
    TYPE(BATCH_MEM_OP, initialize_operations, sizeof(CUDA_BATCH_MEM_OP_NODE_PARAMS_v2)),
    TYPE(CONDITIONAL, conditional_initialize, sizeof(CUDA_CONDITIONAL_NODE_PARAMS)),
};

const char *content_get_name(const struct content *content)
{
    return types[content->parameters.type].name;
}

CUresult content_check_padding(const CUgraphNodeParams *parameters)
{
    static const char zeros[sizeof *parameters];
    VALID(parameters && (size_t)parameters->type < COUNT_OF(types));
    const struct type *type = &types[parameters->type];
    const size_t end = offsetof(CUgraphNodeParams, reserved1) + type->size;
    VALID(!memcmp(parameters->reserved0, zeros, sizeof parameters->reserved0));
    VALID(!type->initialize ||
          !memcmp((const char *)parameters + end, zeros, sizeof *parameters - end));
    return CUDA_SUCCESS;
}

CUresult content_make(struct content *content, const CUgraphNodeParams *parameters)
{
    struct content result = {.parameters = *parameters};
    const struct type *type = &types[parameters->type];
    REQUIRE_SUPPORTED(type->initialize, "external semaphore nodes of graphs");
    TRY(type->initialize(&result));
    return PUT(content, result);
}
