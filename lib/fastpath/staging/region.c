#include "fastpath/staging/region.h"

#include "util/macros.h"

#include <sys/param.h>

/* Returns false on overflow. */
static bool get_offset(const struct copy_endpoint *endpoint, struct copy_position position,
                       size_t *offset)
{
    return !__builtin_mul_overflow(position.z, endpoint->height, offset) &&
           !__builtin_add_overflow(*offset, position.y, offset) &&
           !__builtin_mul_overflow(*offset, endpoint->pitch, offset) &&
           !__builtin_add_overflow(*offset, position.x, offset);
}

static char *get_address(const struct copy_endpoint *endpoint, struct copy_position position)
{
    return endpoint_get_base(endpoint) +
           (position.z * endpoint->height + position.y) * endpoint->pitch + position.x;
}

/* Returns 0 on overflow. */
size_t region_get_span(const struct region *region, const struct copy_endpoint *endpoint)
{
    const struct copy_extent extent = region->extent;
    const struct copy_position end = {extent.width, extent.height - 1, extent.depth - 1};
    size_t span;
    return get_offset(endpoint, end, &span) ? span : 0;
}

static bool normalize_endpoint(const struct region *region, struct copy_endpoint *endpoint,
                               CUmemorytype type)
{
    const struct copy_position position = endpoint->position;
    const struct copy_extent extent = region->extent;
    if (endpoint->level || endpoint->context)
        return false;
    if (endpoint_is_array(endpoint))
        return true;

    const bool is_flat = !endpoint->height && !position.y && !position.z && extent.depth == 1;
    const size_t span = region_get_span(region, endpoint);
    const CUdeviceptr base = to_address(endpoint_get_base(endpoint));
    size_t offset;
    if (!is_within(position.x, extent.width, endpoint->pitch) ||
        !(is_flat || is_within(position.y, extent.height, endpoint->height)) || !span ||
        !get_offset(endpoint, position, &offset) || !is_within(offset, span, SIZE_MAX - base))
        return false;
    *endpoint =
        endpoint_from_memory(type, to_pointer(base + offset), endpoint->pitch, endpoint->height);
    return true;
}

bool region_from_copy(const union copy_descriptor *copy, bool is_upload, struct region *region)
{
    *region = (struct region){is_upload ? copy->src : copy->dst, is_upload ? copy->dst : copy->src,
                              copy->extent, is_upload};
    if (!normalize_endpoint(region, &region->host, CU_MEMORYTYPE_HOST) ||
        !normalize_endpoint(region, &region->device, CU_MEMORYTYPE_DEVICE))
        return false;

    /* Layers with no gap on either side are one layer. */
    struct copy_extent *extent = &region->extent;
    if (!endpoint_is_array(&region->device) && region->host.height == extent->height &&
        region->device.height == extent->height)
        *extent = (struct copy_extent){extent->width, extent->height * extent->depth, 1};
    return true;
}

/* Part of one row, whole rows of one layer, or whole layers. */
struct segment {
    struct copy_position position;
    struct copy_extent extent;
};

/* Rows with no gap count as one row, up to the end of their layer. */
static struct segment get_segment(const struct region *region, const struct copy_endpoint *endpoint,
                                  size_t offset, size_t size)
{
    const size_t width = region->extent.width, height = region->extent.height;
    const struct copy_position at = {offset % width, offset / width % height,
                                     offset / width / height};
    if (!endpoint_is_array(endpoint) && endpoint->pitch == width)
        return (struct segment){at, {MIN(size, (height - at.y) * width - at.x), 1, 1}};
    if (at.x || size < width)
        return (struct segment){at, {MIN(size, width - at.x), 1, 1}};
    return (struct segment){at, {width, MIN(size / width, height - at.y), 1}};
}

struct host_rows region_get_host_rows(const struct region *region, size_t offset, size_t size)
{
    const struct segment segment = get_segment(region, &region->host, offset, size);
    return (struct host_rows){get_address(&region->host, segment.position), segment.extent.width,
                              segment.extent.height, region->host.pitch};
}

static struct copy_endpoint get_device_endpoint(const struct region *region, struct segment segment)
{
    const struct copy_endpoint *device = &region->device;
    const struct copy_position origin = device->position, at = segment.position;
    if (endpoint_is_array(device))
        return endpoint_from_array(
            device->array,
            (struct copy_position){origin.x + at.x, origin.y + at.y, origin.z + at.z});
    return endpoint_from_memory(CU_MEMORYTYPE_DEVICE, get_address(device, at), device->pitch,
                                segment.extent.depth == 1 ? segment.extent.height : device->height);
}

static CUresult enqueue_segment(const struct region *region, struct segment segment, char *buffer,
                                CUstream stream)
{
    const struct copy_extent extent = segment.extent;
    const struct copy_endpoint device = get_device_endpoint(region, segment);
    if (!endpoint_is_array(&device) && extent.height == 1 && extent.depth == 1)
        return region->is_upload
                   ? driver_direct.cuMemcpyHtoDAsync(device.device, buffer, extent.width, stream)
                   : driver_direct.cuMemcpyDtoHAsync(buffer, device.device, extent.width, stream);

    const struct copy_endpoint host =
        endpoint_from_memory(CU_MEMORYTYPE_HOST, buffer, extent.width, extent.height);
    const union copy_descriptor copy = {.src = region->is_upload ? host : device,
                                        .dst = region->is_upload ? device : host,
                                        .extent = extent};
    return driver_direct.cuMemcpy3DAsync(&copy.local, stream);
}

CUresult region_enqueue_transfer(const struct region *region, size_t offset, size_t *size,
                                 char *buffer, CUstream stream)
{
    const size_t layer_size = region->extent.width * region->extent.height;
    struct segment segment = get_segment(region, &region->device, offset, *size);
    if (offset % layer_size == 0 && *size / layer_size > 1) {
        segment.extent = region->extent;
        segment.extent.depth = *size / layer_size;
    }
    *size = extent_get_size(segment.extent);
    return enqueue_segment(region, segment, buffer, stream);
}
