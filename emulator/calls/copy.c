/* Copies and memsets in a stream, and the driver's rules on which of them the caller waits for.
   Every copy is first put in the form of a 3D one. */
#include "calls.h"

/* The largest pageable source that the driver stages without waiting for the stream. */
enum { MAX_STAGING_BYTES = 2 << 20 };

/* The fields that all of the driver's descriptions of a copy have. */
#define PLANE(copy, side)                                                           \
    .side##XInBytes = (copy)->side##XInBytes, .side##Y = (copy)->side##Y,           \
    .side##MemoryType = (copy)->side##MemoryType, .side##Host = (copy)->side##Host, \
    .side##Device = (copy)->side##Device, .side##Array = (copy)->side##Array,       \
    .side##Pitch = (copy)->side##Pitch
#define PLANES(copy)                                                          \
    PLANE(copy, src), PLANE(copy, dst), .WidthInBytes = (copy)->WidthInBytes, \
                                        .Height = (copy)->Height

static bool is_on_device(const struct block *block)
{
    return block && block->type == MEMORY_DEVICE;
}

static bool is_on_host(const struct block *block)
{
    return !block || is_host_block(block);
}

static bool can_stage(const struct job *job, enum call call)
{
    return call == ASYNC && !job->held[FROM] && !is_on_host(job->held[TO]) &&
           job->extent.width * job->extent.height * job->extent.depth <= MAX_STAGING_BYTES;
}

static bool caller_waits(const struct block *to, const struct block *from, enum call call)
{
    if (call == SYNC)
        return !is_on_device(to) || !is_on_device(from);
    return !to || !from || (is_on_host(to) && is_on_host(from));
}

static CUresult submit_copy(const CUDA_MEMCPY3D *copy, CUstream stream, enum call call,
                            bool is_peer_copy)
{
    struct job job;
    VALID(copy);
    TRY(stream_prepare(&stream));
    TRY(copy_make_job(&job, copy, is_captured(stream) ? FOR_GRAPH : FOR_STREAM));
    if (!job.run)
        return CUDA_SUCCESS;
    if (is_captured(stream))
        return call == SYNC ? capture_reject_stream(stream) : capture_add(stream, COPY_NODE(*copy));
    if (!is_peer_copy)
        TRY(access_check_transfer(&job, stream->object.context));
    if (can_stage(&job, call))
        TRY(copy_stage(&job));
    else
        job.runs_in_caller = caller_waits(job.held[TO], job.held[FROM], call);
    return stream_submit(stream, &job, NULL);
}

CUresult copy_3d(const CUDA_MEMCPY3D *copy, CUstream stream, enum call call)
{
    return submit_copy(copy, stream, call, false);
}

CUresult copy_2d(const CUDA_MEMCPY2D *copy, CUstream stream, enum call call)
{
    VALID(copy);
    return copy_3d(&(CUDA_MEMCPY3D){PLANES(copy), .Depth = 1}, stream, call);
}

CUresult copy_3d_peer(const CUDA_MEMCPY3D_PEER *copy, CUstream stream, enum call call)
{
    VALID(copy);
    const CUDA_MEMCPY3D plain = {
        PLANES(copy),       .srcZ = copy->srcZ,           .srcHeight = copy->srcHeight,
        .dstZ = copy->dstZ, .dstHeight = copy->dstHeight, .Depth = copy->Depth};
    return submit_copy(&plain, stream, call, true);
}

CUDA_MEMCPY3D copy_make_linear(CUmemorytype to_type, CUdeviceptr to, CUmemorytype from_type,
                               CUdeviceptr from, size_t size)
{
    const bool to_host = to_type == CU_MEMORYTYPE_HOST, from_host = from_type == CU_MEMORYTYPE_HOST;
    return (CUDA_MEMCPY3D){.dstMemoryType = to_type,
                           .dstHost = to_host ? as_pointer(to) : NULL,
                           .dstDevice = to_host ? 0 : to,
                           .srcMemoryType = from_type,
                           .srcHost = from_host ? as_pointer(from) : NULL,
                           .srcDevice = from_host ? 0 : from,
                           .WidthInBytes = size,
                           .Height = 1,
                           .Depth = 1};
}

CUresult copy_1d(CUDA_MEMCPY3D copy, CUstream stream, enum call call)
{
    return copy_3d(&copy, stream, call);
}

CUresult copy_1d_peer(CUDA_MEMCPY3D copy, CUstream stream, enum call call)
{
    return submit_copy(&copy, stream, call, true);
}

CUresult fill_2d(CUDA_MEMSET_NODE_PARAMS_v2 fill, CUstream stream, enum call call)
{
    struct job job;
    TRY(stream_prepare(&stream));
    if (!fill.width || !fill.height)
        return CUDA_SUCCESS;
    if (is_captured(stream))
        return capture_add(stream, FILL_NODE(fill));
    TRY(fill_make_job(&job, &fill, FOR_STREAM));
    job.runs_in_caller = call == SYNC && !is_on_device(job.held[TO]);
    return stream_submit(stream, &job, NULL);
}
