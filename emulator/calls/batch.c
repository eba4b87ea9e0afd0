/* Batches of copies. As with the real driver, the copies before an invalid one still run. */
#include "../memory/arrays.h"
#include "calls.h"

struct item {
    CUDA_MEMCPY3D copy;
    CUmemcpySrcAccessOrder order;
    unsigned flags;
};

static CUresult submit(struct item item, CUstream stream)
{
    struct job job;
    VALID(item.order >= CU_MEMCPY_SRC_ACCESS_ORDER_STREAM &&
          item.order <= CU_MEMCPY_SRC_ACCESS_ORDER_ANY &&
          item.flags <= CU_MEMCPY_FLAG_PREFER_OVERLAP_WITH_COMPUTE);
    TRY(copy_make_job(&job, &item.copy, FOR_STREAM));
    VALID(job.run);
    if (item.order == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL && !job.held[FROM])
        TRY(copy_stage(&job));
    return stream_submit(stream, &job, NULL);
}

static CUresult begin(CUstream *stream, size_t *failed)
{
    PUT_OPTIONAL(failed, SIZE_MAX);
    TRY(stream_prepare_uncaptured(stream));
    return UNLESS((*stream)->mode != STREAM_MODE_LEGACY, CUDA_ERROR_INVALID_VALUE);
}

static CUresult set_failed_index(CUresult result, size_t *failed, size_t index)
{
    if (result)
        PUT_OPTIONAL(failed, index);
    return result;
}

CUresult copy_batch(const CUdeviceptr *to, const CUdeviceptr *from, const size_t *sizes,
                    size_t count, const CUmemcpyAttributes *attributes, const size_t *first_indices,
                    size_t attribute_count, size_t *failed, CUstream stream)
{
    TRY(begin(&stream, failed));
    VALID(to && from && sizes && attributes &&
          batch_runs_are_valid(first_indices, attribute_count, count));
    for (size_t i = 0, run = 0; i < count; i++) {
        run += run + 1 < attribute_count && first_indices[run + 1] == i;
        const struct item item = {copy_make_linear(CU_MEMORYTYPE_UNIFIED, to[i],
                                                   CU_MEMORYTYPE_UNIFIED, from[i], sizes[i]),
                                  attributes[run].srcAccessOrder, attributes[run].flags};
        TRY(set_failed_index(submit(item, stream), failed, i));
    }
    return CUDA_SUCCESS;
}

static CUarray get_array(const CUmemcpy3DOperand *operand)
{
    return operand->type == CU_MEMCPY_OPERAND_TYPE_ARRAY ? operand->op.array.array : NULL;
}

/* Sizes count the elements of an array, if the copy has one. *element_bytes starts at 0. */
static CUresult check_operand(size_t *element_bytes, const CUmemcpy3DOperand *operand)
{
    if (operand->type == CU_MEMCPY_OPERAND_TYPE_POINTER)
        return CUDA_SUCCESS;
    VALID(operand->type == CU_MEMCPY_OPERAND_TYPE_ARRAY);
    TRY(array_check(get_array(operand)));
    VALID(!*element_bytes || *element_bytes == get_array(operand)->format.element_bytes);
    return PUT(element_bytes, get_array(operand)->format.element_bytes);
}

/* Saturates, so that the bounds check rejects an overflow. */
static size_t convert_to_bytes(size_t element_count, size_t element_bytes)
{
    size_t size;
    return __builtin_mul_overflow(element_count, element_bytes, &size) ? SIZE_MAX : size;
}

static size_t get_value_or_default(size_t value, size_t default_value)
{
    return value ? value : default_value;
}

#define SET_ENDPOINT(copy, side, operand, extent, unit_bytes)                                   \
    do {                                                                                        \
        if (get_array(operand)) {                                                               \
            (copy).side##MemoryType = CU_MEMORYTYPE_ARRAY;                                      \
            (copy).side##Array = get_array(operand);                                            \
            (copy).side##XInBytes = convert_to_bytes((operand)->op.array.offset.x, unit_bytes); \
            (copy).side##Y = (operand)->op.array.offset.y;                                      \
            (copy).side##Z = (operand)->op.array.offset.z;                                      \
        } else {                                                                                \
            (copy).side##MemoryType = CU_MEMORYTYPE_UNIFIED;                                    \
            (copy).side##Device = (operand)->op.ptr.ptr;                                        \
            (copy).side##Pitch = convert_to_bytes(                                              \
                get_value_or_default((operand)->op.ptr.rowLength, (extent).width), unit_bytes); \
            (copy).side##Height =                                                               \
                get_value_or_default((operand)->op.ptr.layerHeight, (extent).height);           \
        }                                                                                       \
    } while (0)

static CUresult submit_3d(const CUDA_MEMCPY3D_BATCH_OP *operation, CUstream stream)
{
    const CUextent3D extent = operation->extent;
    size_t element_bytes = 0;
    TRY(check_operand(&element_bytes, &operation->dst));
    TRY(check_operand(&element_bytes, &operation->src));
    const size_t unit_bytes = get_value_or_default(element_bytes, 1);
    CUDA_MEMCPY3D copy = {.WidthInBytes = convert_to_bytes(extent.width, unit_bytes),
                          .Height = extent.height,
                          .Depth = extent.depth};
    SET_ENDPOINT(copy, dst, &operation->dst, extent, unit_bytes);
    SET_ENDPOINT(copy, src, &operation->src, extent, unit_bytes);
    return submit((struct item){copy, operation->srcAccessOrder, operation->flags}, stream);
}

CUresult copy_batch_3d(size_t count, const CUDA_MEMCPY3D_BATCH_OP *copies, size_t *failed,
                       unsigned long long flags, CUstream stream)
{
    TRY(begin(&stream, failed));
    VALID(count && copies && flags == 0);
    for (size_t i = 0; i < count; i++)
        TRY(set_failed_index(submit_3d(&copies[i], stream), failed, i));
    return CUDA_SUCCESS;
}
