/* User objects, and graphs' references to them. */
#include "graphs.h"

#include <limits.h>
#include <stdlib.h>

struct CUuserObject_st {
    struct object object;
    size_t references; /* the program's own; each graph_reference retains the object instead */
    struct task *destructor;
};

struct graph_reference {
    CUuserObject object;
    size_t references;
    SLIST_ENTRY(graph_reference) link;
};

static KIND(user_object_kind, struct CUuserObject_st, .retire = NULL);

static CUresult check(CUuserObject object, unsigned count)
{
    VALID(object_is_live(object, &user_object_kind) && count && count <= INT_MAX);
    return CUDA_SUCCESS;
}

/* The destructor's task and its worker are created now, while a failure can still be reported. */
CUresult user_object_create(CUuserObject *out, void *data, CUhostFn destructor, unsigned count,
                            unsigned flags)
{
    VALID(out && destructor && count && count <= INT_MAX &&
          flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    TRY(workers_ensure());
    CUuserObject object = object_create(&user_object_kind, NULL);
    ALLOCATED(object);
    object->references = count;
    const struct job job = host_make_job(destructor, data);
    TRY(object_retire_on_error(object, task_create(&object->destructor, NULL, &job)));
    return PUT(out, object);
}

CUresult user_object_retain(CUuserObject object, unsigned count)
{
    TRY(check(object, count));
    object->references += count;
    return CUDA_SUCCESS;
}

static void destroy_if_unused(CUuserObject object)
{
    if (object->references || object->object.reference_count > 1)
        return;
    task_start(object->destructor);
    object_release(object->destructor);
    object_retire(object);
}

CUresult user_object_release(CUuserObject object, unsigned count)
{
    TRY(check(object, count));
    VALID(count <= object->references);
    object->references -= count;
    destroy_if_unused(object);
    return CUDA_SUCCESS;
}

static struct graph_reference *find_reference(CUgraph graph, CUuserObject object)
{
    struct graph_reference *graph_reference;
    SLIST_FOREACH(graph_reference, &graph->user_object_references, link)
        if (graph_reference->object == object)
            return graph_reference;
    return NULL;
}

static CUresult add_references(CUgraph graph, CUuserObject object, size_t count)
{
    struct graph_reference *graph_reference = find_reference(graph, object);
    if (!graph_reference) {
        ALLOCATED(graph_reference = calloc(1, sizeof *graph_reference));
        graph_reference->object = object_retain(object);
        SLIST_INSERT_HEAD(&graph->user_object_references, graph_reference, link);
    }
    graph_reference->references += count;
    return CUDA_SUCCESS;
}

static void release_reference(struct graph_reference *graph_reference)
{
    object_release(graph_reference->object);
    destroy_if_unused(graph_reference->object);
    free(graph_reference);
}

CUresult graph_retain_user_object(CUgraph graph, CUuserObject object, unsigned count,
                                  unsigned flags)
{
    TRY(check(object, count));
    VALID(flags == 0 || (flags == CU_GRAPH_USER_OBJECT_MOVE && count <= object->references));
    TRY(add_references(graph, object, count));
    return flags ? user_object_release(object, count) : CUDA_SUCCESS;
}

CUresult graph_release_user_object(CUgraph graph, CUuserObject object, unsigned count)
{
    TRY(check(object, count));
    struct graph_reference *released = find_reference(graph, object);
    VALID(released && count <= released->references);
    released->references -= count;
    if (!released->references) {
        SLIST_REMOVE(&graph->user_object_references, released, graph_reference, link);
        release_reference(released);
    }
    return CUDA_SUCCESS;
}

CUresult graph_copy_user_objects(CUgraph copy, CUgraph graph)
{
    struct graph_reference *graph_reference;
    SLIST_FOREACH(graph_reference, &graph->user_object_references, link)
        TRY(add_references(copy, graph_reference->object, graph_reference->references));
    return CUDA_SUCCESS;
}

void graph_release_user_objects(CUgraph graph)
{
    for (struct graph_reference *graph_reference;
         (graph_reference = SLIST_FIRST(&graph->user_object_references));) {
        SLIST_REMOVE_HEAD(&graph->user_object_references, link);
        release_reference(graph_reference);
    }
}
