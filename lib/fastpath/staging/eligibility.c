#include "fastpath/staging/eligibility.h"

#include "driver/capture_mode.h"
#include "driver/pointer_info.h"
#include "fastpath/staging/rings.h"
#include "util/macros.h"
#include "util/thread_pool.h"

#include <limits.h>
#include <sys/param.h>

static bool may_have_type(const struct copy_endpoint *endpoint, CUmemorytype type)
{
    return endpoint->type == type || endpoint->type == CU_MEMORYTYPE_UNIFIED;
}

static bool is_pageable_transfer(const struct copy_endpoint *host,
                                 const struct copy_endpoint *other)
{
    return may_have_type(host, CU_MEMORYTYPE_HOST) && endpoint_get_base(host) &&
           (endpoint_is_array(other) || may_have_type(other, CU_MEMORYTYPE_DEVICE)) &&
           pointer_is_pageable(endpoint_get_base(host));
}

static bool is_host_range_pageable(const struct region *region)
{
    const char *start = endpoint_get_base(&region->host);
    return pointer_is_pageable(start) &&
           pointer_is_pageable(start + region_get_span(region, &region->host) - 1);
}

/* The driver decides whether it accepts a larger pitch. */
static bool is_shape_eligible(const struct region *region)
{
    return region->extent.width >= MIN_ROW_BYTES &&
           (region_is_linear(region) || MAX(region->host.pitch, region->device.pitch) <= INT_MAX);
}

/* Returns 0 for block-compressed, packed and planar formats. */
static size_t get_channel_bytes(CUarray_format format)
{
#define NORMALIZED(bits)                   \
    case CU_AD_FORMAT_UNORM_INT##bits##X1: \
    case CU_AD_FORMAT_UNORM_INT##bits##X2: \
    case CU_AD_FORMAT_UNORM_INT##bits##X4: \
    case CU_AD_FORMAT_SNORM_INT##bits##X1: \
    case CU_AD_FORMAT_SNORM_INT##bits##X2: \
    case CU_AD_FORMAT_SNORM_INT##bits##X4
    switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
        NORMALIZED(8) : return 1;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF:
        NORMALIZED(16) : return 2;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT:
        return 4;
    default:
        return 0;
    }
}

/* Whether a fully backed array of two or three dimensions contains the region. */
static bool is_array_eligible(const struct region *region)
{
    CUDA_ARRAY3D_DESCRIPTOR array;
    const struct copy_position position = region->device.position;
    const struct copy_extent extent = region->extent;
    if (!region->device.array || driver_direct.cuArray3DGetDescriptor(&array, region->device.array))
        return false;
    const size_t element_bytes = get_channel_bytes(array.Format) * array.NumChannels;
    return element_bytes &&
           !(array.Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING)) &&
           position.x % element_bytes == 0 && extent.width % element_bytes == 0 &&
           is_within(position.x, extent.width, array.Width * element_bytes) &&
           is_within(position.y, extent.height, array.Height) &&
           is_within(position.z, extent.depth, MAX(array.Depth, 1));
}

/* A reserved range may be mapped in parts, with holes. */
static bool is_fully_mapped(CUdeviceptr start, size_t span)
{
    CUdeviceptr base = start;
    for (size_t size = 0; base + size < start + span;)
        if (driver_direct.cuMemGetAddressRange(&base, &size, base + size))
            return false;
    return true;
}

static bool is_device_memory_eligible(struct staging_plan *plan, bool is_blocking)
{
    const struct region *region = &plan->region;
    /* No query returns an array's device. */
    if (endpoint_is_array(&region->device))
        return is_array_eligible(region) && devices_is_only_active(plan->context.device);

    const CUdeviceptr start = region->device.device;
    const size_t span = region_get_span(region, &region->device);
    const struct pointer_info info = pointer_get_info(to_pointer(start));
    plan->may_detach &= !(is_blocking && info.has_sync_memops);
    return info.type == CU_MEMORYTYPE_DEVICE && !info.is_managed &&
           info.device == plan->context.device && is_within(start - info.start, span, info.size) &&
           is_fully_mapped(start, span);
}

static bool reads_pageable_memory(CUdevice device)
{
    return devices_get_flag(device, CU_DEVICE_ATTRIBUTE_INTEGRATED, true) ||
           devices_get_flag(device,
                            CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES, true);
}

static bool is_stream_eligible(CUstream stream, CUcontext context)
{
    CUcontext owner;
    return stream_is_outside_capture(stream) && !driver_direct.cuStreamGetCtx(stream, &owner) &&
           owner == context;
}

static bool plan_waits(struct staging_plan *plan, bool is_blocking)
{
    unsigned flags;
    if (driver_direct.cuCtxGetFlags(&flags))
        return false;
    plan->has_blocking_sync = (flags & CU_CTX_SCHED_MASK) == CU_CTX_SCHED_BLOCKING_SYNC;
    plan->may_wait =
        !plan->region.is_upload || region_get_size(&plan->region) >= BLOCKING_UPLOAD_BYTES;
    plan->may_detach = !plan->may_wait && !(is_blocking && flags & CU_CTX_SYNC_MEMOPS);
    return true;
}

enum staging_reason eligibility_plan_copy(const union copy_descriptor *copy, CUstream stream,
                                          bool is_blocking, struct staging_plan *plan)
{
    const bool is_upload = is_pageable_transfer(&copy->src, &copy->dst);
    if (!is_upload && !is_pageable_transfer(&copy->dst, &copy->src))
        return STAGING_NOT_PAGEABLE;
    plan->stream = stream;
    if (!devices_get_current_context(&plan->context))
        return STAGING_UNSUPPORTED_STREAM;
    /* Checked early, so that a program which copies little reads no cgroup file. */
    if (!ring_is_worthwhile(plan->context.device, extent_get_size(copy->extent)))
        return STAGING_WARMING_UP;
    plan->worker_count = thread_pool_get_capacity();
    if (!plan->worker_count)
        return STAGING_NO_WORKERS;
    if (!region_from_copy(copy, is_upload, &plan->region) || !is_shape_eligible(&plan->region))
        return STAGING_UNSUPPORTED_SHAPE;
    if (!is_host_range_pageable(&plan->region))
        return STAGING_NOT_PAGEABLE;
    if (!is_stream_eligible(stream, plan->context.handle) || !plan_waits(plan, is_blocking))
        return STAGING_UNSUPPORTED_STREAM;
    if (!is_device_memory_eligible(plan, is_blocking))
        return STAGING_UNSUPPORTED_MEMORY;
    return reads_pageable_memory(plan->context.device) ? STAGING_UNSUPPORTED_DEVICE : STAGING_DONE;
}
