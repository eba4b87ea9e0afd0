/* Executable graphs. Each is a sorted copy of a graph, whose nodes remember their originals. */
#include "conditional.h"

static void retire(void *object)
{
    CUgraphExec executable = object;
    object_retire(executable->graph);
    object_release(executable->last_launch);
}

static KIND(executable_kind, struct CUgraphExec_st, .retire = retire);

CUresult executable_check(CUgraphExec executable)
{
    return UNLESS(object_is_live(executable, &executable_kind), CUDA_ERROR_INVALID_VALUE);
}

bool graph_is_memory_in_use(CUgraph graph, CUgraphExec except)
{
    if (graph_owns_memory(graph) || graph_has_conditional_nodes(graph))
        FOR_EACH(struct CUgraphExec_st, executable, executable_kind)
            if (executable != except && executable->original == graph->object.id)
                return true;
    return false;
}

static CUresult check_request(CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
    CUstream stream = params->hUploadStream;
    VALID(params->flags < 2 * CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY);
    TRY(graph_check(graph));
    TRY(capture_reject_unsafe_call());
    REQUIRE(!graph->is_child && !graph_is_memory_in_use(graph, NULL), CUDA_ERROR_NOT_SUPPORTED);
    params->hErrNode_out = graph_sort(graph);
    if (params->hErrNode_out) {
        params->result_out = CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE;
        return CUDA_ERROR_INVALID_VALUE;
    }
    TRY(graph_check_conditional_nodes(graph, params));
    REQUIRE_SUPPORTED(!(params->flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH),
                      "launching graphs from the device");
    if (params->flags & CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD)
        TRY(stream_prepare_uncaptured(&stream));
    return CUDA_SUCCESS;
}

static CUresult instantiate(CUgraphExec *out, CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
    VALID(out);
    TRY(check_request(graph, params));
    CUgraphExec executable = object_create(&executable_kind, NULL);
    ALLOCATED(executable);
    TRY(object_retire_on_error(executable, graph_copy(&executable->graph, graph)));
    graph_sort(executable->graph);
    executable->original = graph->object.id;
    executable->flags = params->flags & ~(cuuint64_t)CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD;
    return PUT(out, executable);
}

CUresult executable_create_with(CUgraphExec *out, CUgraph graph,
                                CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
    VALID(params);
    params->hErrNode_out = NULL;
    params->result_out = CUDA_GRAPH_INSTANTIATE_ERROR;
    TRY(instantiate(out, graph, params));
    return PUT(&params->result_out, CUDA_GRAPH_INSTANTIATE_SUCCESS);
}

CUresult executable_create(CUgraphExec *out, CUgraph graph, cuuint64_t flags)
{
    VALID(!(flags & CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD));
    return instantiate(out, graph, &(CUDA_GRAPH_INSTANTIATE_PARAMS){.flags = flags});
}
