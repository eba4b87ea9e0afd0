#include "runtime/entry/trait_values.h"

#include "runtime/api/formats.h"

#include <sys/param.h>

size_t get_array_bytes(const struct cudaChannelFormatDesc *desc, size_t width, size_t height,
                       size_t depth)
{
    CUarray_format format;
    unsigned channel_count;
    struct element element;
    if (!desc || format_to_driver(desc, &format, &channel_count) ||
        format_get_element(format, channel_count, &element))
        return 0;
    return element.bytes * (width / element.width) * MAX(height / element.height, 1) *
           MAX(depth, 1);
}

const size_t *get_pitch_address(const struct cudaPitchedPtr *pointer)
{
    return pointer ? &pointer->pitch : NULL;
}

struct launch_shape get_launch_shape(dim3 grid, dim3 block, size_t shared_bytes)
{
    return (struct launch_shape){
        true, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes};
}

struct launch_shape get_config_shape(const cudaLaunchConfig_t *config)
{
    return config ? get_launch_shape(config->gridDim, config->blockDim, config->dynamicSmemBytes)
                  : (struct launch_shape){0};
}

struct launch_shape get_node_shape(const struct cudaKernelNodeParams *params)
{
    return params ? get_launch_shape(params->gridDim, params->blockDim, params->sharedMemBytes)
                  : (struct launch_shape){0};
}

const void *get_node_kernel(const struct cudaKernelNodeParams *params)
{
    return params ? params->func : NULL;
}

cudaGraph_t get_moved_graph(const struct cudaGraphNodeParams *params)
{
    const bool is_moved = params && params->type == cudaGraphNodeTypeGraph &&
                          params->graph.ownership == cudaGraphChildGraphOwnershipMove;
    return is_moved ? params->graph.graph : NULL;
}

static struct operand make_operand(cudaArray_t array, const void *pointer)
{
    return array ? (struct operand){.type = OPERAND_ARRAY, .handle = array}
                 : (struct operand){.type = OPERAND_POINTER, .handle = pointer};
}

/* If either operand is an array, extent counts its elements. */
static struct transfer make_3d_transfer(struct operand dst, struct operand src,
                                        struct cudaExtent extent, enum cudaMemcpyKind kind)
{
    const struct operand *array = dst.type == OPERAND_ARRAY ? &dst : &src;
    const size_t texel_count = extent.width * extent.height * extent.depth;
    struct element element = {1, 1, 1};
    if (texel_count > 0 && array->type == OPERAND_ARRAY &&
        array_get_element((CUarray)array->handle, &element) != cudaSuccess)
        return (struct transfer){0};
    return (struct transfer){
        dst, src, texel_count * element.bytes / (element.width * element.height), 1, kind};
}

#define MAKE_3D_TRANSFER(params, kind)                                                         \
    make_3d_transfer(make_operand((params)->dstArray, (params)->dstPtr.ptr),                   \
                     make_operand((params)->srcArray, (params)->srcPtr.ptr), (params)->extent, \
                     kind)

struct transfer get_3d_transfer(const void *const arguments[], size_t index)
{
    const struct cudaMemcpy3DParms *list = arguments[0];
    return list ? MAKE_3D_TRANSFER(&list[index], list[index].kind) : (struct transfer){0};
}

struct transfer get_3d_peer_transfer(const void *const arguments[], size_t index)
{
    const struct cudaMemcpy3DPeerParms *list = arguments[0];
    return list ? MAKE_3D_TRANSFER(&list[index], cudaMemcpyDeviceToDevice) : (struct transfer){0};
}

static struct operand convert_operand(const struct cudaMemcpy3DOperand *operand)
{
    return operand->type == cudaMemcpyOperandTypeArray ? make_operand(operand->op.array.array, NULL)
                                                       : make_operand(NULL, operand->op.ptr.ptr);
}

struct transfer get_3d_batch_transfer(const void *const arguments[], size_t index)
{
    const struct cudaMemcpy3DBatchOp *list = arguments[0];
    if (!list)
        return (struct transfer){0};
    return make_3d_transfer(convert_operand(&list[index].dst), convert_operand(&list[index].src),
                            list[index].extent, cudaMemcpyDefault);
}
