/* A conditional node is one task, which runs the jobs of a body in topological order. They are made
   at the launch, since the program may change or destroy the executable while it runs. */
#include "conditional.h"

#include <stdlib.h>

struct job_list {
    struct job *jobs;
    size_t count, capacity;
};

struct conditional_launch {
    struct object object;
    struct condition *condition;
    CUgraphConditionalNodeType type;
    struct job_list *bodies;
    unsigned body_count;
};

static void release_jobs(struct job_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        for (size_t k = 0; k < COUNT_OF(list->jobs[i].held); k++)
            object_release(list->jobs[i].held[k]);
    free(list->jobs);
}

static void destroy(void *object)
{
    struct conditional_launch *launch = object;
    for (unsigned i = 0; i < launch->body_count; i++)
        release_jobs(&launch->bodies[i]);
    free(launch->bodies);
    object_release(launch->condition);
}

static KIND(launch_kind, struct conditional_launch, .destroy = destroy);

/* To --sanitize, the jobs of a body are ordered runs of one task. */
static void restart_checks(struct sanitizer_task *task)
{
    pthread_mutex_lock(&global_lock);
    sanitizer_end_task();
    sanitizer_begin_task(task);
    pthread_mutex_unlock(&global_lock);
}

static void run_body(const struct job_list *body, const struct job *parent, CUcontext context)
{
    for (size_t i = 0; i < body->count && !context->is_faulted; i++) {
        struct job job = body->jobs[i];
        if (job_has_reader(&job))
            job.reader.id = parent->reader.id;
        if ((job.sanitizer_task = parent->sanitizer_task))
            restart_checks(job.sanitizer_task);
        if (job.run) {
            job.run(&job);
        } else {
            pthread_mutex_lock(&global_lock);
            context_set_device_fault(context, job.fault);
            pthread_mutex_unlock(&global_lock);
        }
    }
}

static void run_conditional(const struct job *job)
{
    const struct conditional_launch *launch = job->held[0];
    CUcontext context = launch->condition->object.context;
    const _Atomic uint32_t *value = (void *)launch->condition->block->bytes;
    if (launch->type == CU_GRAPH_COND_TYPE_WHILE) {
        while (*value && !context->is_faulted)
            run_body(launch->bodies, job, context);
        return;
    }
    const uint32_t index = launch->type == CU_GRAPH_COND_TYPE_IF ? !*value : *value;
    if (index < launch->body_count)
        run_body(&launch->bodies[index], job, context);
}

static CUresult append_job(struct job_list *list, const struct job *job)
{
    if (list->count == list->capacity) {
        struct job *jobs = reallocarray(list->jobs, 2 * list->capacity + 1, sizeof *jobs);
        ALLOCATED(jobs);
        list->jobs = jobs;
        list->capacity = 2 * list->capacity + 1;
    }
    for (size_t i = 0; i < COUNT_OF(job->held); i++)
        object_retain(job->held[i]);
    list->jobs[list->count++] = *job;
    return CUDA_SUCCESS;
}

/* NOLINTBEGIN(misc-no-recursion): bodies may have child graphs and conditional nodes. */
static CUresult append_graph(struct job_list *list, CUgraph graph);

static CUresult append_node(struct job_list *list, CUgraphNode node)
{
    struct job job;
    if (node_get_child(node))
        return append_graph(list, node_get_child(node));
    TRY(node_make_job(&job, node));
    const CUresult result = job.run || job.fault ? append_job(list, &job) : CUDA_SUCCESS;
    node_release_job(&job, node);
    return result;
}

static CUresult append_graph(struct job_list *list, CUgraph graph)
{
    for (CUgraphNode node = graph->first_to_run; node; node = node->next_to_run)
        TRY(append_node(list, node));
    return CUDA_SUCCESS;
}

static CUresult make_bodies(struct conditional_launch *launch,
                            const struct conditional *conditional)
{
    ALLOCATED(launch->bodies = calloc(conditional->body_count, sizeof *launch->bodies));
    launch->body_count = conditional->body_count;
    for (unsigned i = 0; i < launch->body_count; i++)
        TRY(append_graph(&launch->bodies[i], conditional->bodies[i]));
    return CUDA_SUCCESS;
}

CUresult conditional_make_job(struct job *job, CUgraphNode node)
{
    const struct conditional *conditional = node->content.held;
    struct conditional_launch *launch = object_create(&launch_kind, NULL);
    ALLOCATED(launch);
    launch->condition = object_retain(conditional->condition);
    launch->type = node->content.parameters.conditional.type;
    TRY(object_retire_on_error(launch, make_bodies(launch, conditional)));
    *job = (struct job){.run = run_conditional, .is_reader = true, .held = {object_retain(launch)}};
    return object_retire(launch);
}

static void assign_default(const struct job *job)
{
    const struct condition *condition = job->held[0];
    *(_Atomic uint32_t *)(void *)condition->block->bytes = condition->default_value;
}

CUresult conditions_assign_defaults(CUgraph graph, CUstream stream)
{
    CUgraphNode node;
    TAILQ_FOREACH(node, &graph->nodes, link) {
        const struct conditional *conditional = node->content.held;
        if (is_conditional_node(node) && conditional->condition->assigns_default)
            TRY(stream_submit(
                stream, &(struct job){.run = assign_default, .held = {conditional->condition}},
                NULL));
        for (unsigned i = 0; i < node_count_subgraphs(node); i++)
            TRY(conditions_assign_defaults(node_get_subgraph(node, i), stream));
    }
    return CUDA_SUCCESS;
}
/* NOLINTEND(misc-no-recursion) */
