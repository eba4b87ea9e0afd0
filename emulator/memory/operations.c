/* A batch finds its memory when it runs, as a kernel does, so it retains no block. */
#include "operations.h"

#include "../streams/polling.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_OPERATION_COUNT = 255, WAIT_CONDITION_MASK = 3 };

/* The members of a write and of a wait have the same offsets. */
struct operation {
    CUdeviceptr address;
    uint64_t value;
    unsigned flags;
    size_t size; /* 0 if it accesses no memory */
    bool is_write;
};

static struct operation decode_operation(const CUstreamBatchMemOpParams *parameters)
{
    const CUstreamBatchMemOpType type = parameters->operation;
    const bool is_32_bit =
        type == CU_STREAM_MEM_OP_WAIT_VALUE_32 || type == CU_STREAM_MEM_OP_WRITE_VALUE_32;
    const bool is_64_bit =
        type == CU_STREAM_MEM_OP_WAIT_VALUE_64 || type == CU_STREAM_MEM_OP_WRITE_VALUE_64;
    if (!is_32_bit && !is_64_bit)
        return (struct operation){0};
    return (struct operation){
        parameters->waitValue.address,
        is_32_bit ? parameters->waitValue.value : parameters->waitValue.value64,
        parameters->waitValue.flags, is_32_bit ? 4 : 8,
        type == CU_STREAM_MEM_OP_WRITE_VALUE_32 || type == CU_STREAM_MEM_OP_WRITE_VALUE_64};
}

static bool is_accessible(const struct block *block, struct operation operation, CUcontext context)
{
    return block && block_covers(block, operation.address, operation.size) &&
           access_is_permitted(block, context, operation.is_write);
}

static CUresult check_operation(const CUstreamBatchMemOpParams *parameters, CUcontext context)
{
    const struct operation operation = decode_operation(parameters);
    /* CU_DEVICE_ATTRIBUTE_CAN_FLUSH_REMOTE_WRITES is 0. */
    REQUIRE(parameters->operation != CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES &&
                (operation.is_write || !(operation.flags & CU_STREAM_WAIT_VALUE_FLUSH)),
            CUDA_ERROR_NOT_SUPPORTED);
    if (parameters->operation == CU_STREAM_MEM_OP_BARRIER)
        return UNLESS(parameters->memoryBarrier.flags <= CU_STREAM_MEMORY_BARRIER_TYPE_GPU,
                      CUDA_ERROR_INVALID_VALUE);
    VALID(operation.size && operation.address % operation.size == 0);
    VALID(operation.flags <=
          (operation.is_write ? CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER : WAIT_CONDITION_MASK));
    VALID(is_accessible(block_find_overlapping(operation.address, 1), operation, context));
    return CUDA_SUCCESS;
}

static void destroy(void *batch)
{
    free(((struct operation_batch *)batch)->operations);
}

static KIND(batch_kind, struct operation_batch, .destroy = destroy);

CUresult operation_batch_create(struct operation_batch **out,
                                const CUDA_BATCH_MEM_OP_NODE_PARAMS_v2 *parameters)
{
    CUcontext context = parameters->ctx;
    TRY(context_resolve(&context));
    VALID(parameters->paramArray && parameters->count && parameters->count <= MAX_OPERATION_COUNT &&
          !parameters->flags);
    for (unsigned i = 0; i < parameters->count; i++)
        TRY(check_operation(&parameters->paramArray[i], context));
    const size_t size = parameters->count * sizeof *parameters->paramArray;
    struct operation_batch *batch = object_create(&batch_kind, context);
    ALLOCATED(batch);
    batch->count = parameters->count;
    batch->operations = malloc(size);
    TRY(object_retire_on_error(batch, UNLESS(batch->operations, CUDA_ERROR_OUT_OF_MEMORY)));
    memcpy(batch->operations, parameters->paramArray, size);
    *out = object_retain(batch);
    return object_retire(batch);
}

static bool is_condition_met(struct operation operation, void *bytes)
{
    const uint64_t sign_bit = UINT64_C(1) << (8 * operation.size - 1);
    const uint64_t actual =
        operation.size == 4 ? *(_Atomic uint32_t *)bytes : *(_Atomic uint64_t *)bytes;
    switch (operation.flags) {
    case CU_STREAM_WAIT_VALUE_GEQ: /* a cyclic comparison */
        return !((actual - operation.value) & sign_bit);
    case CU_STREAM_WAIT_VALUE_EQ:
        return actual == operation.value;
    case CU_STREAM_WAIT_VALUE_AND:
        return actual & operation.value;
    default:
        return ~(actual | operation.value) & (2 * sign_bit - 1);
    }
}

static void run_operation(struct operation operation, void *bytes, CUcontext context)
{
    if (!operation.is_write)
        for (long interval_ns = 0; !is_condition_met(operation, bytes) && !context->is_faulted;)
            polling_sleep(&interval_ns);
    else if (operation.size == 4)
        *(_Atomic uint32_t *)bytes = (uint32_t)operation.value;
    else
        *(_Atomic uint64_t *)bytes = operation.value;
}

/* Each access is sequentially consistent, so a barrier has nothing to do. */
static void run_batch(const struct job *job)
{
    const struct operation_batch *batch = job->held[0];
    CUcontext context = batch->object.context;
    for (unsigned i = 0; i < batch->count && !context->is_faulted; i++) {
        const struct operation operation = decode_operation(&batch->operations[i]);
        if (!operation.size)
            continue;
        const struct block *block = block_find_for_reader(operation.address, &job->reader);
        if (is_accessible(block, operation, context)) {
            char *bytes = block->bytes + (operation.address - block->address);
            if (job->sanitizer_task && operation.is_write)
                sanitizer_mark_written((struct sanitizer_range){block->shadow, bytes},
                                       operation.size);
            run_operation(operation, bytes, context);
            if (job->sanitizer_task && !operation.is_write)
                sanitizer_assume_order();
        } else {
            pthread_mutex_lock(&global_lock);
            context_set_device_fault(context, CUDA_ERROR_ILLEGAL_ADDRESS);
            pthread_mutex_unlock(&global_lock);
        }
    }
}

struct job operation_batch_make_job(struct operation_batch *batch)
{
    return (struct job){.run = run_batch, .is_reader = true, .held = {batch}};
}
