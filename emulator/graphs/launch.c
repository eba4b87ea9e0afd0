/* Launching a graph: a task for each node, between two markers in the stream. Allocations, frees
   and events take effect as their tasks are queued, as they do in a stream. */
#include "conditional.h"

struct graph_launch {
    CUcontext context;
    bool frees_first;
};

static CUresult launch_graph(struct task **end, CUgraph graph, struct task *start,
                             struct graph_launch launch);

static CUresult use_memory(CUgraphNode node, struct graph_launch launch)
{
    struct block *block = ((struct reservation *)node->content.held)->block;
    const bool allocates = node_get_type(node) == CU_GRAPH_NODE_TYPE_MEM_ALLOC;
    VALID(allocates ? !block->allocated || launch.frees_first : block->allocated);
    block_free(block);
    return allocates ? block_allocate(block) : CUDA_SUCCESS;
}

CUresult node_make_job(struct job *job, CUgraphNode node)
{
    *job = (struct job){0};
    if (is_conditional_node(node))
        return conditional_make_job(job, node);
    if (!node->disabled && content_make_job(job, &node->content))
        *job = (struct job){.fault = CUDA_ERROR_ILLEGAL_ADDRESS};
    return CUDA_SUCCESS;
}

void node_release_job(const struct job *job, CUgraphNode node)
{
    if (is_conditional_node(node))
        object_release(job->held[0]);
}

static struct job make_memory_job(CUgraphNode node)
{
    struct block *block = ((struct reservation *)node->content.held)->block;
    return node_get_type(node) == CU_GRAPH_NODE_TYPE_MEM_ALLOC ? block_make_reuse_job(block)
                                                               : block_make_free_job(block);
}

static CUresult start_task(CUgraphNode node, struct task *start, struct graph_launch launch)
{
    struct job job;
    struct edge *edge;
    TRY(node_make_job(&job, node));
    if (options.sanitize && is_memory_node(node))
        job = make_memory_job(node);
    /* A kernel runs in its function's context, which may be on another device. */
    CUcontext context = job.is_kernel ? content_get_context(&node->content) : launch.context;
    const CUresult result = task_create(&node->task, context, &job);
    node_release_job(&job, node);
    TRY(result);
    task_add_dependency(node->task, start);
    TAILQ_FOREACH(edge, &node->incoming, in_to)
        task_add_dependency(node->task, edge->from->task);
    if (node_get_type(node) == CU_GRAPH_NODE_TYPE_WAIT_EVENT)
        task_add_dependency(node->task, node->content.parameters.eventWait.event->marker);
    return task_start(node->task);
}

/* NOLINTBEGIN(misc-no-recursion): child graphs */
static CUresult launch_node(CUgraphNode node, struct task *start, struct graph_launch launch)
{
    if (is_memory_node(node))
        TRY(use_memory(node, launch));
    TRY(start_task(node, start, launch));
    CUevent event = node->content.held;
    if (node_get_type(node) == CU_GRAPH_NODE_TYPE_EVENT_RECORD && event->object.live)
        event_set_marker(event, node->task);
    if (!node_get_child(node))
        return CUDA_SUCCESS;
    struct task *before = node->task;
    const CUresult result = launch_graph(&node->task, node_get_child(node), before, launch);
    object_release(before);
    return result;
}

/* Even after a failure the end, unless it is NULL, follows all that was queued. */
static CUresult launch_graph(struct task **end, CUgraph graph, struct task *start,
                             struct graph_launch launch)
{
    CUgraphNode node;
    CUresult result = task_create(end, launch.context, &(struct job){.held = {graph}});
    TRY(result);
    task_add_dependency(*end, start);
    for (node = graph->first_to_run; node && !result; node = node->next_to_run)
        result = launch_node(node, start, launch);
    TAILQ_FOREACH(node, &graph->nodes, link) {
        task_add_dependency(*end, node->task);
        OBJECT_SET(node->task, NULL);
    }
    const CUresult end_result = task_start(*end);
    return result ? result : end_result;
}
/* NOLINTEND(misc-no-recursion) */

CUresult executable_launch(CUgraphExec executable, CUstream stream)
{
    struct task *end;
    TRY(stream_prepare_uncaptured(&stream));
    const struct graph_launch launch = {stream->object.context,
                                        executable->flags &
                                            CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH};
    TRY(stream_submit(stream, &(struct job){0}, executable->last_launch));
    TRY(conditions_assign_defaults(executable->graph, stream));
    const CUresult result = launch_graph(&end, executable->graph, stream->last, launch);
    const CUresult end_result = stream_submit(stream, &(struct job){0}, end);
    object_release(end);
    OBJECT_SET(executable->last_launch, stream->last);
    return result ? result : end_result;
}
