/* A copy between pageable memory and a device, addressed as one sequence of bytes. */
#pragma once

#include "driver/copy_descriptor.h"

/* An endpoint in memory has position 0: its base is its first byte. */
struct region {
    struct copy_endpoint host, device;
    struct copy_extent extent;
    bool is_upload;
};

/* Returns false if rows or layers overlap, if an address overflows, or if a reserved field is set.
 */
bool region_from_copy(const union copy_descriptor *copy, bool is_upload, struct region *region);

static inline size_t region_get_size(const struct region *region)
{
    return region->extent.width * region->extent.height * region->extent.depth;
}

static inline bool region_is_linear(const struct region *region)
{
    return region_get_size(region) == region->extent.width && !endpoint_is_array(&region->device);
}

/* The bytes from the first of an endpoint in memory to past its last. */
size_t region_get_span(const struct region *region, const struct copy_endpoint *endpoint);

/* Equally spaced rows of host memory. */
struct host_rows {
    char *start;
    size_t width, count, pitch;
};

/* Returns the longest prefix of bytes [offset, offset + size) that has this form. */
struct host_rows region_get_host_rows(const struct region *region, size_t offset, size_t size);

/* Enqueues the transfer between buffer and the device's bytes from offset on. Reduces *size to what
 * one driver call can transfer. */
CUresult region_enqueue_transfer(const struct region *region, size_t offset, size_t *size,
                                 char *buffer, CUstream stream);
