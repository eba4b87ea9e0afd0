#include "observe/resources/tracking.h"

#include "observe/resources/liveness.h"
#include "observe/resources/resource_table.h"
#include "util/options.h"

#include <stdlib.h>

static const void *get_handle(const struct resource_request *request)
{
    const void *handle = request->handle;
    if (request->output)
        memcpy(&handle, request->output, sizeof handle);
    return handle;
}

static size_t get_bytes(const struct resource_request *request)
{
    if (!request->pitch)
        return request->bytes;
    const size_t depth = request->dimension_count == 3 ? request->extent[2] : 1;
    return *request->pitch * request->extent[1] * depth;
}

static void record_context(struct resource *resource, const struct call *call)
{
    const struct driver_access *access = call_get_driver(call);
    resource->context = driver_query_context(access);
    resource->is_context_observed = resource->front_end->functions->is_driver_api &&
                                    resource->context.handle &&
                                    !liveness_is_primary_context(access, &resource->context);
}

static void record_identity(struct resource *resource, const struct call *call)
{
    const struct driver_access *access = call_get_driver(call);
    liveness_start();
    resource->site = call_sites_get(call, MAX_STACK_DEPTH);
    /* A captured allocation has only an address until its graph is launched. */
    if (access && resource->kind <= RESOURCE_LAST_MEMORY && !driver_query_capture_graph(call))
        resource->buffer_id = access->get_buffer_id(resource->handle);
}

static void add_resource(const struct call *call)
{
    const struct resource_request *request = &call->traits->resource;
    const void *handle = get_handle(request);
    struct resource *resource = handle ? malloc(sizeof *resource) : NULL;
    if (!resource)
        return;
    *resource = (struct resource){.handle = handle,
                                  .kind = request->kind,
                                  .bytes = get_bytes(request),
                                  .front_end = call->traits->front_end};
    if (request->kind > RESOURCE_LAST_MEMORY)
        record_context(resource, call);
    if (options.leaks)
        record_identity(resource, call);
    resource_table_put(resource);
}

static void reinsert_as(struct resource *resource, enum resource_kind kind)
{
    resource->kind = kind;
    resource_table_put(resource);
}

/* A record of any other kind may remain from a graph that a failed capture destroyed. */
static void begin_capture_to_graph(const struct call *call)
{
    struct resource *graph = resource_table_take(get_handle(&call->traits->resource));
    if (!graph)
        add_resource(call);
    else if (graph->kind == RESOURCE_GRAPH)
        reinsert_as(graph, RESOURCE_OWNED_CAPTURE_GRAPH);
    else
        reinsert_as(graph, RESOURCE_UNOWNED_CAPTURE_GRAPH);
}

static void end_capture(const struct call *call)
{
    struct resource *graph = resource_table_take(get_handle(&call->traits->resource));
    if (!graph)
        add_resource(call);
    else if (graph->kind == RESOURCE_UNOWNED_CAPTURE_GRAPH)
        free(graph);
    else
        reinsert_as(graph, RESOURCE_GRAPH);
}

/* The record is removed before the call: afterwards, another thread may get the same handle. */
void tracking_begin_call(struct call *call)
{
    const enum call_action action = call->traits->action;
    if ((action == ACTION_FREE || action == ACTION_RELEASE) && !call->injected_by)
        call->pending_release = resource_table_take(call->traits->resource.handle);
}

void tracking_end_call(const struct call *call)
{
    if (call->error) {
        if (call->pending_release)
            resource_table_put(call->pending_release);
        return;
    }
    free(call->pending_release);
    switch (call->traits->action) {
    case ACTION_CREATE:
        add_resource(call);
        break;
    case ACTION_BEGIN_CAPTURE:
        /* The new graph may have the handle of one that a failed capture destroyed. */
        free(resource_table_take(driver_query_capture_graph(call)));
        break;
    case ACTION_BEGIN_CAPTURE_TO_GRAPH:
        begin_capture_to_graph(call);
        break;
    case ACTION_END_CAPTURE:
        end_capture(call);
        break;
    case ACTION_DESTROY_CONTEXT:
        liveness_remove_destroyed(call->traits->resource.handle);
        break;
    case ACTION_RELEASE_CONTEXT:
        /* NVIDIA's runtime releases its contexts at exit, which must not hide the leaks in them. */
        if (!liveness_is_exiting())
            liveness_remove_destroyed(NULL);
        break;
    default:
        break;
    }
}
