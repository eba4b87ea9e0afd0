#include "interposer/trait_values.h"

#include "fastpath/copy_forms.h"

#include <sys/param.h>

/* Returns 0 for the normalized, video and block-compressed formats. */
static size_t get_element_bytes(const CUDA_ARRAY3D_DESCRIPTOR *array)
{
    switch (array->Format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
        return array->NumChannels;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF:
        return (size_t)2 * array->NumChannels;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT:
        return (size_t)4 * array->NumChannels;
    default:
        return 0;
    }
}

struct resource_request describe_3d_array(const void *output, const CUDA_ARRAY3D_DESCRIPTOR *array)
{
    if (!array)
        return (struct resource_request){.kind = RESOURCE_ARRAY, .output = output};
    const size_t element_count = array->Width * MAX(array->Height, 1) * MAX(array->Depth, 1);
    return (struct resource_request){.kind = RESOURCE_ARRAY,
                                     .output = output,
                                     .dimension_count = array->Depth ? 3 : 2,
                                     .extent = {array->Width, array->Height, array->Depth},
                                     .bytes = element_count * get_element_bytes(array)};
}

struct resource_request describe_2d_array(const void *output, const CUDA_ARRAY_DESCRIPTOR *array)
{
    if (!array)
        return describe_3d_array(output, NULL);
    return describe_3d_array(output, &(CUDA_ARRAY3D_DESCRIPTOR){.Width = array->Width,
                                                                .Height = array->Height,
                                                                .Format = array->Format,
                                                                .NumChannels = array->NumChannels});
}

struct launch_shape describe_launch(const CUlaunchConfig *config)
{
    if (!config)
        return (struct launch_shape){0};
    return (struct launch_shape){true,
                                 {config->gridDimX, config->gridDimY, config->gridDimZ},
                                 {config->blockDimX, config->blockDimY, config->blockDimZ},
                                 config->sharedMemBytes};
}

CUgraph find_moved_graph(const CUgraphNodeParams *params)
{
    const bool is_moved = params && params->type == CU_GRAPH_NODE_TYPE_GRAPH &&
                          params->graph.ownership == CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE;
    return is_moved ? params->graph.graph : NULL;
}

static struct operand convert_endpoint(const struct copy_endpoint *endpoint)
{
    return (struct operand){.type = endpoint_is_array(endpoint) ? OPERAND_ARRAY : OPERAND_POINTER,
                            .handle = endpoint_get_base(endpoint)};
}

static struct transfer convert_copy(union copy_descriptor copy)
{
    return (struct transfer){convert_endpoint(&copy.dst), convert_endpoint(&copy.src),
                             extent_get_size(copy.extent), 1, DIRECTION_INFERRED};
}

struct transfer convert_2d_copy(const void *const arguments[], size_t index)
{
    (void)index;
    return convert_copy(describe_2d_copy(arguments[0]));
}

/* CUDA_MEMCPY3D_PEER has the same layout. */
struct transfer convert_3d_copy(const void *const arguments[], size_t index)
{
    (void)index;
    return convert_copy(describe_3d_copy(arguments[0]));
}

/* Where an operand is an array, the extent counts elements. */
static size_t get_operand_element_bytes(const CUmemcpy3DOperand *operand)
{
    CUDA_ARRAY3D_DESCRIPTOR array;
    if (operand->type != CU_MEMCPY_OPERAND_TYPE_ARRAY)
        return 1;
    return driver.cuArray3DGetDescriptor(&array, operand->op.array.array)
               ? 0
               : get_element_bytes(&array);
}

struct transfer convert_3d_batch_item(const void *const arguments[], size_t index)
{
    const struct batch batch = {.count = index + 1,
                                .operations = (CUDA_MEMCPY3D_BATCH_OP *)arguments[0]};
    if (!batch.operations)
        return (struct transfer){0};
    const size_t dst_bytes = get_operand_element_bytes(&batch.operations[index].dst);
    const size_t src_bytes = get_operand_element_bytes(&batch.operations[index].src);
    struct transfer transfer = convert_copy(describe_batch_item(&batch, index));
    transfer.width_bytes *= MAX(dst_bytes, src_bytes);
    return transfer;
}
