/* The beginning and the end of a capture. */
#include "graphs.h"

static CUresult initialize_capture(struct capture *capture, CUgraph graph,
                                   const CUgraphNode *dependencies, size_t count)
{
    if (!graph) {
        TRY(graph_create(&graph, 0));
        capture->owns_graph = true;
    }
    capture->graph = object_retain(graph);
    return capture_position_extend(&capture->origin->position, capture, dependencies, count);
}

/* With no graph, it makes one. */
CUresult capture_begin(CUstream stream, CUgraph graph, const CUgraphNode *dependencies,
                       const CUgraphEdgeData *data, size_t count, CUstreamCaptureMode mode)
{
    TRY(stream_resolve(&stream));
    VALID((unsigned)mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
    REQUIRE(stream->mode != STREAM_MODE_LEGACY, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    REQUIRE(!is_captured(stream), CUDA_ERROR_ILLEGAL_STATE);
    TRY(nodes_check(graph, dependencies, data, count));
    TRY(thread_register());
    struct capture *capture = object_create(&capture_kind, NULL);
    ALLOCATED(capture);
    capture->origin = stream;
    capture->mode = mode;
    capture->thread = this_thread.id;
    return object_retire_on_error(capture, initialize_capture(capture, graph, dependencies, count));
}

/* Pushes a node that is not yet marked on a stack that is linked through the nodes. */
static void visit(CUgraphNode *stack, CUgraphNode node)
{
    if (node_check(node) || node->mark)
        return;
    node->mark = 1;
    node->counterpart = *stack;
    *stack = node;
}

static void mark_ancestors(CUgraph graph, const struct capture_position *position)
{
    CUgraphNode node, stack = NULL;
    struct edge *edge;
    TAILQ_FOREACH(node, &graph->nodes, link)
        node->mark = 0;
    for (size_t i = 0; i < position->count; i++)
        visit(&stack, position->nodes[i]);
    while ((node = stack)) {
        stack = node->counterpart;
        TAILQ_FOREACH(edge, &node->incoming, in_to)
            visit(&stack, edge->from);
    }
}

static bool is_joined(const struct capture *capture)
{
    mark_ancestors(capture->graph, &capture->origin->position);
    FOR_EACH(struct CUstream_st, stream, stream_kind) {
        const struct capture_position *position = &stream->position;
        for (size_t i = 0; position->capture == capture && i < position->count; i++)
            if (!node_check(position->nodes[i]) && !position->nodes[i]->mark)
                return false;
    }
    return true;
}

static CUresult check_end_conditions(const struct capture *capture)
{
    REQUIRE(capture->mode == CU_STREAM_CAPTURE_MODE_RELAXED || capture->thread == this_thread.id,
            CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD);
    REQUIRE(!capture->invalidated && capture->graph->object.live,
            CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    return UNLESS(is_joined(capture), CUDA_ERROR_STREAM_CAPTURE_UNJOINED);
}

CUresult capture_end(CUstream stream, CUgraph *out)
{
    struct capture *capture = stream->position.capture;
    PUT_OPTIONAL(out, NULL);
    REQUIRE(capture, CUDA_ERROR_ILLEGAL_STATE);
    if (stream != capture->origin)
        return capture_invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);
    const CUresult result = check_end_conditions(capture);
    if (!result && out) {
        *out = capture->graph;
        capture->owns_graph = false;
    }
    object_retire(capture);
    return result;
}

CUresult capture_get_info(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                          CUgraph *graph, const CUgraphNode **nodes, const CUgraphEdgeData **data,
                          size_t *count)
{
    const struct capture_position *position = &stream->position;
    VALID(status && (nodes || !data));
    REQUIRE(!capture_blocks_legacy(stream), CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (!position->capture)
        return PUT(status, CU_STREAM_CAPTURE_STATUS_NONE);
    if (position->capture->invalidated)
        return PUT(status, CU_STREAM_CAPTURE_STATUS_INVALIDATED);
    PUT_OPTIONAL(id, position->capture->object.id);
    PUT_OPTIONAL(graph, position->capture->graph);
    PUT_OPTIONAL(nodes, position->nodes);
    PUT_OPTIONAL(data, position->edges);
    PUT_OPTIONAL(count, position->count);
    return PUT(status, CU_STREAM_CAPTURE_STATUS_ACTIVE);
}
