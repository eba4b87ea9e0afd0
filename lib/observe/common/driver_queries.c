#include "observe/common/driver_queries.h"

struct memory_info driver_query_memory(const struct driver_access *access, const void *pointer)
{
    if (!access || !pointer)
        return (struct memory_info){0};
    const struct pointer_info info = access->get_pointer_info(pointer);
    if (!info.type)
        return (struct memory_info){0};
    const enum memory_type type = info.is_managed                   ? MEMORY_MANAGED
                                  : info.type == CU_MEMORYTYPE_HOST ? MEMORY_PINNED
                                                                    : MEMORY_DEVICE;
    return (struct memory_info){type, (uintptr_t)pointer - info.start, info.size};
}

struct context_info driver_query_context(const struct driver_access *access)
{
    struct context_info context;
    if (!access || access->table->cuCtxGetCurrent(&context.handle) != CUDA_SUCCESS ||
        !context.handle || access->table->cuCtxGetId(NULL, &context.id) != CUDA_SUCCESS ||
        access->table->cuCtxGetDevice(&context.device) != CUDA_SUCCESS)
        return (struct context_info){0};
    return context;
}

CUgraph driver_query_capture_graph(const struct call *call)
{
    const struct driver_access *access = call_get_driver(call);
    CUstream stream = call->traits->stream;
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    CUgraph graph = NULL;
    if (!stream && call->traits->is_per_thread)
        stream = CU_STREAM_PER_THREAD;
    if (access && stream && stream != CU_STREAM_LEGACY)
        access->table->cuStreamGetCaptureInfoPlain(stream, &status, NULL, &graph, NULL, NULL);
    return status == CU_STREAM_CAPTURE_STATUS_ACTIVE ? graph : NULL;
}
