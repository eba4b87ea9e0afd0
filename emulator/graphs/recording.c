/* How captured work becomes nodes, and how events carry a capture from stream to stream. */
#include "graphs.h"

CUresult capture_add(CUstream stream, CUgraphNodeParams *parameters)
{
    struct capture_position *position = &stream->position;
    CUgraphNode node;
    TRY(node_add(&node, position->capture->graph, position->nodes, NULL, position->count,
                 parameters));
    return capture_position_rebuild(position, position->capture, 0, &node, 1);
}

CUresult capture_update_dependencies(CUstream stream, const CUgraphNode *nodes,
                                     const CUgraphEdgeData *data, size_t count, unsigned flags)
{
    struct capture_position *position = &stream->position;
    VALID(flags <= CU_STREAM_SET_CAPTURE_DEPENDENCIES);
    REQUIRE(position->capture, CUDA_ERROR_ILLEGAL_STATE);
    TRY(nodes_check(position->capture->graph, nodes, data, count));
    return capture_position_rebuild(position, position->capture, flags ? 0 : position->count, nodes,
                                    count);
}

CUresult capture_record(CUstream stream, CUevent event, unsigned flags)
{
    const struct capture_position *position = &stream->position;
    if (flags == CU_EVENT_RECORD_EXTERNAL)
        return capture_add(stream, RECORD_NODE(event));
    event_set_marker(event, NULL);
    return capture_position_extend(&event->position, position->capture, position->nodes,
                                   position->count);
}

CUresult capture_wait(CUstream stream, CUevent event, unsigned flags)
{
    struct capture *own = stream->position.capture, *other = event->position.capture;
    if (flags == CU_EVENT_WAIT_EXTERNAL)
        return own ? capture_add(stream, WAIT_NODE(event)) : CUDA_ERROR_ILLEGAL_STATE;
    if (!other)
        return event->marker ? capture_invalidate(own, CUDA_ERROR_STREAM_CAPTURE_ISOLATION)
                             : CUDA_SUCCESS;
    VALID(other->object.live);
    REQUIRE(!other->invalidated, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    if (stream->mode == STREAM_MODE_LEGACY)
        return capture_invalidate(other, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (own && own != other)
        return capture_invalidate(own, capture_invalidate(other, CUDA_ERROR_STREAM_CAPTURE_MERGE));
    return capture_position_extend(&stream->position, other, event->position.nodes,
                                   event->position.count);
}

CUresult capture_add_launch(CUstream stream, struct launch *launch)
{
    TRY(capture_add(stream, EMPTY_NODE));
    struct content *content = &stream->position.nodes[0]->content;
    content->parameters.type = CU_GRAPH_NODE_TYPE_KERNEL;
    kernel_node_set_launch(content, object_retain(launch));
    return CUDA_SUCCESS;
}
