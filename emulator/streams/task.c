/* The order among tasks, and waiting for them. */
#include "task.h"

#include "device_output.h"
#include "task_order.h"

#include <stdlib.h>

struct dependent {
    struct task *task;
    SLIST_ENTRY(dependent) link;
};

STAILQ_HEAD(tasks, task);

static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;

static void run_task(void *argument);
static void finish_task(void *task);

static void release_resources(void *object)
{
    struct job *job = &((struct task *)object)->job;
    for (size_t i = 0; i < COUNT_OF(job->held); i++)
        object_release(job->held[i]);
    free(job->owned);
    if (job_has_reader(job))
        reclamation_remove_reader(&job->reader);
}

static void destroy(void *task)
{
    if (options.sanitize)
        sanitizer_destroy_task(((struct task *)task)->job.sanitizer_task);
}

static KIND(task_kind, struct task, .retire = release_resources, .destroy = destroy);

CUresult task_create(struct task **out, CUcontext context, const struct job *job)
{
    struct task *task = *out = object_retain(object_create(&task_kind, context));
    if (!task) {
        free(job->owned);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    task->job = *job;
    task->job.sanitizer_task = options.sanitize ? sanitizer_create_task() : NULL;
    task->work_item = (struct work_item){run_task, finish_task, .argument = task};
    task->mode = STREAM_MODE_NON_BLOCKING;
    task->pending_dependency_count = 1;
    for (size_t i = 0; i < COUNT_OF(job->held); i++)
        object_retain(job->held[i]);
    if (job_has_reader(job))
        reclamation_add_reader(&task->job.reader);
    return CUDA_SUCCESS;
}

bool task_is_pending(const struct task *task)
{
    return task && task->object.live;
}

void task_add_dependency(struct task *task, struct task *earlier)
{
    if (options.sanitize && earlier)
        sanitizer_add_dependency(task->job.sanitizer_task, earlier->job.sanitizer_task);
    if (!task_is_pending(earlier))
        return;
    struct dependent *dependent = malloc(sizeof *dependent);
    task->out_of_memory |= !dependent;
    if (!dependent)
        return;
    dependent->task = task;
    SLIST_INSERT_HEAD(&earlier->dependents, dependent, link);
    task->pending_dependency_count++;
}

static bool matches_filter(const struct task *task, CUcontext context, enum stream_mode max_mode)
{
    CUcontext own = task->object.context;
    return own && (!context || own == context) && task->mode <= max_mode;
}

/* A task of the legacy stream already depends on all earlier blocking work. */
void task_add_blocking_dependencies(struct task *task)
{
    if (options.sanitize)
        sanitizer_add_dependency(task->job.sanitizer_task,
                                 task_order_get_set(task->object.context, STREAM_MODE_BLOCKING));
    for (struct object *object = &task->object; (object = TAILQ_PREV(object, objects, link));) {
        struct task *earlier = (struct task *)object;
        if (!matches_filter(earlier, task->object.context, STREAM_MODE_BLOCKING))
            continue;
        task_add_dependency(task, earlier);
        if (earlier->mode == STREAM_MODE_LEGACY)
            break;
    }
}

static void resolve_dependency(struct task *task, struct tasks *finished)
{
    if (--task->pending_dependency_count)
        return;
    if (!task->job.run)
        STAILQ_INSERT_TAIL(finished, task, queue);
    else if (!task->job.runs_in_caller)
        workers_submit(&task->work_item);
}

static void finish_one(struct task *task, struct tasks *finished)
{
    clock_gettime(CLOCK_MONOTONIC, &task->finished);
    if (task->job.fault)
        context_set_device_fault(task->object.context, task->job.fault);
    for (struct dependent *dependent; (dependent = SLIST_FIRST(&task->dependents));) {
        SLIST_REMOVE_HEAD(&task->dependents, link);
        resolve_dependency(dependent->task, finished);
        free(dependent);
    }
    object_retire(task);
}

/* A list, not recursion: a chain may have a million markers. */
static void finish_all(struct tasks *finished)
{
    for (struct task *task; (task = STAILQ_FIRST(finished));) {
        STAILQ_REMOVE_HEAD(finished, queue);
        finish_one(task, finished);
    }
    pthread_cond_broadcast(&progress);
}

static void finish_task(void *task)
{
    struct tasks finished = STAILQ_HEAD_INITIALIZER(finished);
    finish_one(task, &finished);
    finish_all(&finished);
}

static void record_order(const struct task *task)
{
    struct sanitizer_task *order = task->job.sanitizer_task;
    sanitizer_submit_task(order, task->job.run);
    for (enum stream_mode mode = task->mode; mode <= STREAM_MODE_NON_BLOCKING; mode++) {
        sanitizer_add_dependency(task_order_get_set(task->object.context, mode), order);
        sanitizer_add_dependency(task_order_get_set(NULL, mode), order);
    }
}

CUresult task_start(struct task *task)
{
    struct tasks finished = STAILQ_HEAD_INITIALIZER(finished);
    const bool needs_worker = task->job.run && !task->job.runs_in_caller;
    const CUresult result = task->out_of_memory ? CUDA_ERROR_OUT_OF_MEMORY
                            : needs_worker      ? workers_ensure()
                                                : CUDA_SUCCESS;
    if (result) {
        task->job.run = NULL;
        task->job.fault = CUDA_SUCCESS;
        task->mode = STREAM_MODE_NON_BLOCKING;
    }
    if (options.sanitize)
        record_order(task);
    resolve_dependency(task, &finished);
    finish_all(&finished);
    return result;
}

/* A user object's destructor has no context. */
static CUresult get_fault(CUcontext context)
{
    return context ? context->fault : CUDA_SUCCESS;
}

static void run_task(void *argument)
{
    struct task *task = argument;
    struct job *job = &task->job;
    job->status = get_fault(task->object.context);
    if (job->status && !job->runs_after_fault)
        return;
    if (options.sanitize)
        sanitizer_begin_task(job->sanitizer_task);
    /* A host function can tell any thread that its stream has come this far. */
    if (job->runs_in_caller || !(job->held[0] || job->held[1]))
        task_order_observe_task(task);
    pthread_mutex_unlock(&global_lock);
    job->run(job);
    pthread_mutex_lock(&global_lock);
    if (options.sanitize)
        sanitizer_end_task();
}

static void flush_device_output(void)
{
    if (!device_output_is_pending())
        return;
    pthread_mutex_unlock(&global_lock);
    device_output_flush();
    pthread_mutex_lock(&global_lock);
}

CUresult task_run_in_caller(struct task *task)
{
    while (task->pending_dependency_count)
        pthread_cond_wait(&progress, &global_lock);
    flush_device_output();
    run_task(task);
    finish_task(task);
    return task->job.status;
}

/* Runs a kernel that no worker has taken yet in the waiting thread, which saves two context
   switches. A host function must run on a worker, where driver calls are rejected. */
static void wait_for_progress(struct task *awaited)
{
    if (awaited->job.is_kernel && workers_cancel(&awaited->work_item)) {
        run_task(awaited);
        finish_task(awaited);
    } else {
        pthread_cond_wait(&progress, &global_lock);
    }
}

CUresult task_wait(struct task *task)
{
    if (!object_retain(task))
        return CUDA_SUCCESS;
    task_order_observe_task(task);
    while (task_is_pending(task))
        wait_for_progress(task);
    flush_device_output();
    const CUresult fault = task->object.context->fault;
    object_release(task);
    return fault;
}

static struct task *find_oldest_pending(CUcontext context, enum stream_mode max_mode)
{
    FOR_EACH(struct task, task, task_kind)
        if (matches_filter(task, context, max_mode))
            return task;
    return NULL;
}

bool tasks_are_pending(CUcontext context, enum stream_mode max_mode)
{
    return find_oldest_pending(context, max_mode);
}

CUresult tasks_wait(CUcontext context, enum stream_mode max_mode)
{
    const unsigned long long now = object_allocate_id();
    task_order_observe_tasks(context, max_mode);
    object_retain(context);
    for (struct task *task;
         (task = find_oldest_pending(context, max_mode)) && task->object.id < now;)
        wait_for_progress(task);
    flush_device_output();
    const CUresult fault = get_fault(context);
    object_release(context);
    return fault;
}
