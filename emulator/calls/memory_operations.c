/* Stream memory operations in a stream's order, or as a node of its capture. */
#include "../memory/operations.h"
#include "calls.h"

CUresult stream_run_operations(CUstream stream, unsigned count,
                               CUstreamBatchMemOpParams *operations, unsigned flags)
{
    struct operation_batch *batch;
    CUgraphNodeParams *node =
        NODE(BATCH_MEM_OP, .memOp = {stream->object.context, count, operations, flags});
    if (is_captured(stream))
        return capture_add(stream, node);
    TRY(operation_batch_create(&batch, &node->memOp));
    const struct job job = operation_batch_make_job(batch);
    const CUresult result = stream_submit(stream, &job, NULL);
    object_release(batch);
    return result;
}
