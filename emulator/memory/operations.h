/* Stream memory operations: writes of a value, waits for one, and batches of them. */
#pragma once

#include "memory.h"

struct operation_batch {
    struct object object;
    unsigned count;
    CUstreamBatchMemOpParams *operations;
};

/* Validates and copies the operations. The caller releases the result. */
CUresult operation_batch_create(struct operation_batch **out,
                                const CUDA_BATCH_MEM_OP_NODE_PARAMS_v2 *parameters);
struct job operation_batch_make_job(struct operation_batch *batch);
