#include "runtime/api/copy_3d.h"

#include "runtime/api/copy.h"
#include "runtime/api/formats.h"
#include "runtime/context/context.h"

#include <sys/param.h>

static bool is_empty(struct cudaExtent extent)
{
    return !extent.width || !extent.height || !extent.depth;
}

/* Sets *element only for an array. */
static cudaError_t describe_endpoint(struct copy_endpoint *endpoint, CUmemorytype type,
                                     cudaArray_t array, struct cudaPitchedPtr pointer,
                                     struct element *element)
{
    REQUIRE(!array != !pointer.ptr, cudaErrorInvalidValue);
    if (array) {
        *endpoint = endpoint_from_array((CUarray)array, (struct copy_position){0});
        return array_get_element(endpoint->array, element);
    }
    *endpoint = endpoint_from_memory(type, pointer.ptr, pointer.pitch, pointer.ysize);
    return cudaSuccess;
}

/* A position counts texels in an array. In memory it counts elements of the other endpoint's array,
 * although NVIDIA's manual says bytes. */
static void set_position(struct copy_endpoint *endpoint, struct cudaPos position,
                         struct element unit)
{
    if (!endpoint_is_array(endpoint))
        unit.width = unit.height = 1;
    endpoint->position = (struct copy_position){position.x / unit.width * unit.bytes,
                                                position.y / unit.height, position.z};
}

/* The pitch is compared with a width in texels, so the driver rejects some that pass here. */
static cudaError_t check_pitch(const struct copy_endpoint *endpoint, struct cudaExtent texels,
                               size_t row_count)
{
    if (endpoint_is_array(endpoint))
        return cudaSuccess;
    REQUIRE((texels.height <= 1 && texels.depth <= 1) || endpoint->pitch >= texels.width,
            cudaErrorInvalidPitchValue);
    REQUIRE(texels.depth <= 1 || endpoint->height >= row_count, cudaErrorInvalidPitchValue);
    return cudaSuccess;
}

cudaError_t copy_3d_describe(const struct cudaMemcpy3DParms *p, union copy_descriptor *copy)
{
    struct direction direction;
    struct element src = {0}, dst = {0};
    REQUIRE(p, cudaErrorInvalidValue);
    TRY(copy_get_direction(p->kind, &direction));
    REQUIRE(!p->srcArray || direction.src != CU_MEMORYTYPE_HOST, cudaErrorInvalidValue);
    TRY(describe_endpoint(&copy->src, direction.src, p->srcArray, p->srcPtr, &src));
    TRY(describe_endpoint(&copy->dst, direction.dst, p->dstArray, p->dstPtr, &dst));
    REQUIRE(!src.bytes || !dst.bytes || src.bytes == dst.bytes, cudaErrorInvalidValue);

    const struct element unit = src.bytes ? src : dst.bytes ? dst : (struct element){1, 1, 1};
    set_position(&copy->src, p->srcPos, unit);
    set_position(&copy->dst, p->dstPos, dst.bytes ? dst : unit);
    copy->extent = (struct copy_extent){howmany(p->extent.width, unit.width) * unit.bytes,
                                        howmany(p->extent.height, unit.height), p->extent.depth};
    TRY(check_pitch(&copy->src, p->extent, copy->extent.height));
    TRY(check_pitch(&copy->dst, p->extent, copy->extent.height));

    /* The products above must not have wrapped around. */
    const size_t max_x = MAX(p->srcPos.x, p->dstPos.x), max_width = MAX(max_x, p->extent.width);
    REQUIRE(max_width <= SIZE_MAX / unit.bytes && p->extent.height <= SIZE_MAX - (unit.height - 1),
            cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t copy_3d_submit(const union copy_descriptor *copy, struct stream_mode mode)
{
    return CALL_IN_MODE(mode, cuMemcpy3D, cuMemcpy3DAsync, &copy->local);
}

cudaError_t copy_3d(const struct cudaMemcpy3DParms *parameters, struct stream_mode mode)
{
    union copy_descriptor copy;
    TRY(context_ensure());
    if (parameters && is_empty(parameters->extent))
        return cudaSuccess;
    TRY(copy_3d_describe(parameters, &copy));
    return copy_3d_submit(&copy, mode);
}

cudaError_t copy_3d_peer(const struct cudaMemcpy3DPeerParms *p, struct stream_mode mode)
{
    union copy_descriptor copy;
    CUcontext src_context, dst_context;
    TRY(context_ensure());
    REQUIRE(p, cudaErrorInvalidValue);
    TRY(context_get_primary(p->srcDevice, &src_context));
    TRY(context_get_primary(p->dstDevice, &dst_context));
    if (is_empty(p->extent))
        return cudaSuccess;

    TRY(copy_3d_describe(&(struct cudaMemcpy3DParms){p->srcArray, p->srcPos, p->srcPtr, p->dstArray,
                                                     p->dstPos, p->dstPtr, p->extent,
                                                     cudaMemcpyDeviceToDevice},
                         &copy));
    copy.src.context = src_context;
    copy.dst.context = dst_context;
    return CALL_IN_MODE(mode, cuMemcpy3DPeer, cuMemcpy3DPeerAsync, &copy.peer);
}
