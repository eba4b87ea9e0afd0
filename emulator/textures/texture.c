/* The lifetime of texture and surface objects, and the sampling state of a texture. */
#include "textures.h"

#include <string.h>

_Static_assert((int)SIMT_ADDRESS_CLAMP == CU_TR_ADDRESS_MODE_CLAMP &&
                   (int)SIMT_ADDRESS_BORDER == CU_TR_ADDRESS_MODE_BORDER,
               "a descriptor holds the driver's address modes");

static KIND(texture_kind, struct texture, .retire = NULL);

static CUresult create_object(CUtexObject *out, const struct texture *contents)
{
    struct block *block;
    CUcontext context = context_get_current();
    VALID(out);
    pages_delay_address_reuse();
    struct texture *texture = object_create(&texture_kind, NULL);
    ALLOCATED(texture);
    texture->resource = contents->resource;
    texture->settings = contents->settings;
    texture->view = contents->view;
    texture->descriptor = contents->descriptor;
    const CUresult result = block_create_view(
        &block, &(struct block_view){ORIGIN_DESCRIPTOR, 0, sizeof texture->descriptor,
                                     (char *)&texture->descriptor, texture, context->device,
                                     context, NULL});
    object_retire(texture);
    TRY(result);
    block->is_read_only = true;
    return PUT(out, block->address);
}

static CUresult check_settings(const CUDA_TEXTURE_DESC *settings)
{
    const unsigned known_flags = CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES |
                                 CU_TRSF_SRGB | CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION |
                                 CU_TRSF_SEAMLESS_CUBEMAP;
    VALID(settings && !(settings->flags & ~known_flags));
    VALID((unsigned)settings->filterMode <= CU_TR_FILTER_MODE_LINEAR &&
          (unsigned)settings->mipmapFilterMode <= CU_TR_FILTER_MODE_LINEAR);
    for (size_t i = 0; i < COUNT_OF(settings->addressMode); i++)
        VALID((unsigned)settings->addressMode[i] <= CU_TR_ADDRESS_MODE_BORDER);
    return CUDA_SUCCESS;
}

/* 32-bit integers are never promoted. */
static void set_read_mode(struct simt_texture *descriptor, unsigned flags)
{
    if (descriptor->channel_kind <= SIMT_CHANNEL_SIGNED && descriptor->channel_bytes < 4 &&
        !(flags & CU_TRSF_READ_AS_INTEGER))
        descriptor->channel_kind = descriptor->channel_kind == SIMT_CHANNEL_SIGNED
                                       ? SIMT_CHANNEL_SIGNED_NORMALIZED
                                       : SIMT_CHANNEL_UNSIGNED_NORMALIZED;
    descriptor->is_srgb = flags & CU_TRSF_SRGB && descriptor->channel_bytes == 1 &&
                          descriptor->channel_kind == SIMT_CHANNEL_UNSIGNED_NORMALIZED;
}

static void set_sampling(struct simt_texture *descriptor, const CUDA_TEXTURE_DESC *settings)
{
    const bool returns_floats = descriptor->channel_kind > SIMT_CHANNEL_SIGNED;
    descriptor->has_normalized_coordinates = settings->flags & CU_TRSF_NORMALIZED_COORDINATES;
    descriptor->filters_texels = returns_floats && settings->filterMode;
    descriptor->filters_levels = returns_floats && settings->mipmapFilterMode;
    descriptor->level_bias = settings->mipmapLevelBias;
    descriptor->min_level = settings->minMipmapLevelClamp;
    descriptor->max_level = settings->maxMipmapLevelClamp;
    memcpy(descriptor->border_color, settings->borderColor, sizeof descriptor->border_color);
    /* Only normalized coordinates wrap or mirror. */
    for (size_t i = 0; i < COUNT_OF(descriptor->address_modes); i++)
        descriptor->address_modes[i] = descriptor->has_normalized_coordinates ||
                                               settings->addressMode[i] == CU_TR_ADDRESS_MODE_BORDER
                                           ? (uint8_t)settings->addressMode[i]
                                           : SIMT_ADDRESS_CLAMP;
}

CUresult texture_create(CUtexObject *out, const CUDA_RESOURCE_DESC *resource,
                        const CUDA_TEXTURE_DESC *settings, const CUDA_RESOURCE_VIEW_DESC *view)
{
    /* Linear memory is never filtered, and reads as 0 out of range. */
    static const CUDA_TEXTURE_DESC linear_settings = {.addressMode = {CU_TR_ADDRESS_MODE_BORDER}};
    struct texture texture = {.descriptor.magic = SIMT_TEXTURE_MAGIC};
    TRY(check_settings(settings));
    TRY(resource_describe(&texture.descriptor, resource, view));
    set_read_mode(&texture.descriptor, settings->flags);
    set_sampling(&texture.descriptor,
                 resource->resType == CU_RESOURCE_TYPE_LINEAR ? &linear_settings : settings);
    REQUIRE_SUPPORTED(!(settings->flags & CU_TRSF_SEAMLESS_CUBEMAP) ||
                          !texture.descriptor.filters_texels ||
                          texture.descriptor.layer_count % SIMT_CUBE_FACE_COUNT,
                      "seamless filtering of cubemaps");
    texture.resource = *resource;
    texture.settings = *settings;
    if (view)
        texture.view = *view;
    return create_object(out, &texture);
}

CUresult surface_create(CUsurfObject *out, const CUDA_RESOURCE_DESC *resource)
{
    struct texture surface = {.descriptor.magic = SIMT_SURFACE_MAGIC};
    VALID(resource && resource->resType == CU_RESOURCE_TYPE_ARRAY);
    TRY(resource_describe(&surface.descriptor, resource, NULL));
    surface.resource = *resource;
    return create_object(out, &surface);
}

const struct texture *texture_find(CUtexObject handle, uint32_t magic)
{
    const struct block *block = block_find(handle);
    if (!block || block->origin != ORIGIN_DESCRIPTOR || block->address != handle)
        return NULL;
    const struct texture *texture = block->backing;
    return texture->descriptor.magic == magic ? texture : NULL;
}

/* Kernels that were launched earlier can still use the object. */
CUresult texture_destroy(CUtexObject handle, uint32_t magic)
{
    if (!handle)
        return CUDA_SUCCESS;
    VALID(texture_find(handle, magic));
    block_free(block_find(handle));
    return CUDA_SUCCESS;
}
