#include "fastpath/copy_forms.h"

#define ENDPOINT_2D(copy, end)                                                                   \
    {                                                                                            \
        .position = {(copy)->end##XInBytes, (copy)->end##Y, 0}, .type = (copy)->end##MemoryType, \
        .host = (copy)->end##Host, .device = (copy)->end##Device, .array = (copy)->end##Array,   \
        .pitch = (copy)->end##Pitch                                                              \
    }

union copy_descriptor describe_2d_copy(const CUDA_MEMCPY2D *copy)
{
    if (!copy)
        return (union copy_descriptor){0};
    return (union copy_descriptor){.src = ENDPOINT_2D(copy, src),
                                   .dst = ENDPOINT_2D(copy, dst),
                                   .extent = {copy->WidthInBytes, copy->Height, 1}};
}

union copy_descriptor describe_3d_copy(const CUDA_MEMCPY3D *copy)
{
    return copy ? (union copy_descriptor){.local = *copy} : (union copy_descriptor){0};
}

size_t batch_get_count(const struct batch *batch)
{
    return batch->operations || (batch->dsts && batch->srcs && batch->sizes) ? batch->count : 0;
}

/* A rowLength or layerHeight of 0 means packed. */
static struct copy_endpoint describe_operand(const CUmemcpy3DOperand *operand, CUextent3D extent)
{
    if (operand->type != CU_MEMCPY_OPERAND_TYPE_POINTER)
        return endpoint_from_array(NULL, (struct copy_position){0});
    const size_t pitch = operand->op.ptr.rowLength, height = operand->op.ptr.layerHeight;
    return endpoint_from_memory(CU_MEMORYTYPE_UNIFIED, to_pointer(operand->op.ptr.ptr),
                                pitch ? pitch : extent.width, height ? height : extent.height);
}

union copy_descriptor describe_batch_item(const struct batch *batch, size_t index)
{
    if (!batch->operations)
        return describe_linear_copy(CU_MEMORYTYPE_UNIFIED, to_pointer(batch->dsts[index]),
                                    CU_MEMORYTYPE_UNIFIED, to_pointer(batch->srcs[index]),
                                    batch->sizes[index]);
    const CUDA_MEMCPY3D_BATCH_OP *operation = &batch->operations[index];
    const CUextent3D extent = operation->extent;
    return (union copy_descriptor){.src = describe_operand(&operation->src, extent),
                                   .dst = describe_operand(&operation->dst, extent),
                                   .extent = {extent.width, extent.height, extent.depth}};
}
