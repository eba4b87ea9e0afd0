/* A stream's attributes. They are validated and stored, and have no effect. */
#include "streams.h"

CUresult stream_get_attribute(CUstream stream, CUstreamAttrID attribute, CUstreamAttrValue *out)
{
    const struct stream_attributes *attributes = &stream->attributes;
    VALID(out);
    switch (attribute) {
    case CU_STREAM_ATTRIBUTE_PRIORITY:
        return PUT(&out->priority, attributes->priority);
    case CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW:
        return PUT(&out->accessPolicyWindow, attributes->window);
    case CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY:
        return PUT(&out->syncPolicy, attributes->policy);
    case CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN:
        return PUT(&out->memSyncDomain, attributes->domain);
    case CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
        return PUT(&out->memSyncDomainMap, attributes->domain_map);
    default:
        return CUDA_ERROR_INVALID_VALUE;
    }
}

static bool is_valid_window(const CUaccessPolicyWindow *window)
{
    const int greatest =
        device_get_fixed_attribute(CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE);
    return window->num_bytes <= (size_t)greatest && window->hitRatio >= 0 &&
           window->hitRatio <= 1 && (unsigned)window->hitProp <= CU_ACCESS_PROPERTY_PERSISTING &&
           (unsigned)window->missProp < CU_ACCESS_PROPERTY_PERSISTING;
}

CUresult stream_set_attribute(CUstream stream, CUstreamAttrID attribute,
                              const CUstreamAttrValue *value)
{
    struct stream_attributes *attributes = &stream->attributes;
    const int domains = device_get_fixed_attribute(CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT);
    VALID(value);
    switch (attribute) {
    case CU_STREAM_ATTRIBUTE_PRIORITY:
        return PUT(&attributes->priority, stream_clamp_priority(value->priority));
    case CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW:
        VALID(is_valid_window(&value->accessPolicyWindow));
        return PUT(&attributes->window, value->accessPolicyWindow);
    case CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY:
        VALID(value->syncPolicy >= CU_SYNC_POLICY_AUTO &&
              value->syncPolicy <= CU_SYNC_POLICY_BLOCKING_SYNC);
        return PUT(&attributes->policy, value->syncPolicy);
    case CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN:
        VALID((unsigned)value->memSyncDomain <= CU_LAUNCH_MEM_SYNC_DOMAIN_REMOTE);
        return PUT(&attributes->domain, value->memSyncDomain);
    case CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
        VALID(value->memSyncDomainMap.default_ < domains &&
              value->memSyncDomainMap.remote < domains);
        return PUT(&attributes->domain_map, value->memSyncDomainMap);
    default:
        return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult stream_copy_attributes(CUstream to, CUstream from)
{
    TRY(stream_resolve(&from));
    VALID(to->object.context == from->object.context);
    to->attributes = from->attributes;
    return CUDA_SUCCESS;
}

CUresult stream_get_device(CUstream stream, CUdevice *out)
{
    TRY(capture_reject_stream(stream));
    return PUT(out, stream->object.context->device);
}
