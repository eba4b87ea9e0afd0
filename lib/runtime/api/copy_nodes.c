#include "runtime/api/copy_nodes.h"

#include "runtime/api/copy_3d.h"
#include "runtime/api/formats.h"
#include "runtime/api/symbols.h"
#include "runtime/context/context.h"

ASSERT_SAME_SIZE(struct cudaMemsetParams, CUDA_MEMSET_NODE_PARAMS);

/* Calls the driver's function for the target. Two of the three also take a context. */
#define CALL_FOR_TARGET(target, add, set, update, parameters)                           \
    from_driver(                                                                        \
        (target)->kind == NEW_NODE                                                      \
            ? driver.add(NEW_NODE_ARGUMENTS(target), parameters, thread.context.handle) \
        : (target)->kind == EXISTING_NODE                                               \
            ? driver.set((target)->node, parameters)                                    \
            : driver.update(EXECUTABLE_NODE_ARGUMENTS(target), parameters, thread.context.handle))

cudaError_t copy_node_to_driver(const struct cudaMemcpy3DParms *parameters, CUDA_MEMCPY3D *copy)
{
    const struct cudaExtent extent = parameters->extent;
    REQUIRE(extent.width && extent.height && extent.depth, cudaErrorInvalidValue);
    union copy_descriptor described;
    TRY(copy_3d_describe(parameters, &described));
    *copy = described.local;
    return cudaSuccess;
}

static enum cudaMemcpyKind get_copy_kind(CUmemorytype src, CUmemorytype dst)
{
    if (src == CU_MEMORYTYPE_UNIFIED || dst == CU_MEMORYTYPE_UNIFIED)
        return cudaMemcpyDefault;
    if (src == CU_MEMORYTYPE_HOST)
        return dst == CU_MEMORYTYPE_HOST ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice;
    return dst == CU_MEMORYTYPE_HOST ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

/* Inverts copy_3d_describe for one endpoint. Its unit is the element of its own array, or else of
 * the other endpoint's array, or else a byte. */
static cudaError_t endpoint_from_driver(const struct copy_endpoint *endpoint,
                                        const struct copy_endpoint *other, cudaArray_t *array,
                                        struct cudaPos *position, struct cudaPitchedPtr *pointer,
                                        struct element *unit)
{
    const struct copy_endpoint *with_unit = endpoint_is_array(endpoint) ? endpoint : other;
    *unit = (struct element){1, 1, 1};
    if (endpoint_is_array(with_unit))
        TRY(array_get_element(with_unit->array, unit));

    const struct copy_position at = endpoint->position;
    if (endpoint_is_array(endpoint)) {
        *array = (cudaArray_t)endpoint->array;
        *position = (struct cudaPos){at.x / unit->bytes * unit->width, at.y * unit->height, at.z};
    } else {
        *pointer = (struct cudaPitchedPtr){endpoint_get_base(endpoint), endpoint->pitch, 0,
                                           endpoint->height};
        *position = (struct cudaPos){at.x / unit->bytes, at.y, at.z};
    }
    return cudaSuccess;
}

cudaError_t copy_node_from_driver(const CUDA_MEMCPY3D *copy, struct cudaMemcpy3DParms *parameters)
{
    const union copy_descriptor c = {.local = *copy};
    struct cudaMemcpy3DParms p = {.kind = get_copy_kind(c.src.type, c.dst.type)};
    struct element unit;
    TRY(endpoint_from_driver(&c.dst, &c.src, &p.dstArray, &p.dstPos, &p.dstPtr, &unit));
    TRY(endpoint_from_driver(&c.src, &c.dst, &p.srcArray, &p.srcPos, &p.srcPtr, &unit));
    p.extent = (struct cudaExtent){c.extent.width / unit.bytes * unit.width,
                                   c.extent.height * unit.height, c.extent.depth};
    *parameters = p;
    return cudaSuccess;
}

cudaError_t copy_node_get(cudaGraphNode_t node, struct cudaMemcpy3DParms *parameters)
{
    CUDA_MEMCPY3D copy;
    REQUIRE(parameters, cudaErrorInvalidValue);
    TRY(context_ensure());
    TRY_DRIVER(cuGraphMemcpyNodeGetParams(node, &copy));
    return copy_node_from_driver(&copy, parameters);
}

cudaError_t copy_node_put(const struct node_target *target,
                          const struct cudaMemcpy3DParms *parameters)
{
    CUDA_MEMCPY3D copy;
    REQUIRE(parameters, cudaErrorInvalidValue);
    TRY(context_ensure());
    TRY(copy_node_to_driver(parameters, &copy));
    return CALL_FOR_TARGET(target, cuGraphAddMemcpyNode, cuGraphMemcpyNodeSetParams,
                           cuGraphExecMemcpyNodeSetParams, &copy);
}

cudaError_t copy_node_put_linear(const struct node_target *target, void *dst, const void *src,
                                 size_t count, enum cudaMemcpyKind kind)
{
    const struct cudaMemcpy3DParms parameters = {
        .srcPtr.ptr = (void *)src, .dstPtr.ptr = dst, .extent = {count, 1, 1}, .kind = kind};
    return copy_node_put(target, &parameters);
}

cudaError_t copy_node_put_to_symbol(const struct node_target *target, const void *symbol,
                                    const void *src, size_t count, size_t offset,
                                    enum cudaMemcpyKind kind)
{
    void *dst;
    TRY(symbol_resolve_range(symbol, count, offset, kind, cudaMemcpyHostToDevice, &dst));
    return copy_node_put_linear(target, dst, src, count, kind);
}

cudaError_t copy_node_put_from_symbol(const struct node_target *target, void *dst,
                                      const void *symbol, size_t count, size_t offset,
                                      enum cudaMemcpyKind kind)
{
    void *src;
    TRY(symbol_resolve_range(symbol, count, offset, kind, cudaMemcpyDeviceToHost, &src));
    return copy_node_put_linear(target, dst, src, count, kind);
}

cudaError_t fill_node_put(const struct node_target *target,
                          const struct cudaMemsetParams *parameters)
{
    REQUIRE(parameters, cudaErrorInvalidValue);
    TRY(context_ensure());
    return CALL_FOR_TARGET(target, cuGraphAddMemsetNode, cuGraphMemsetNodeSetParams,
                           cuGraphExecMemsetNodeSetParams,
                           (const CUDA_MEMSET_NODE_PARAMS *)parameters);
}
